package lsp

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

// pathOf gives a buffer that has no file a place in the workspace.
func (v *view) pathOf(u uri.URI) string {
	if u.IsFile() {
		return filepath.Clean(u.FsPath())
	}
	return filepath.Join(cmp.Or(cmp.Or(v.folders...), string(filepath.Separator)), u.Scheme()+" "+uri.Basename(u))
}

// identify returns a file by the name that the editor knows, or would give it:
// under another it would open a second buffer. The version is nil unless it is open.
func (v *view) identify(path string) (u uri.URI, version *int32) {
	var alias *document
	resolved := source.Real(path)
	for _, d := range v.documents {
		if d.Path == path {
			return spell(d.uri), &d.version
		} else if d.real == resolved {
			alias = &d
		}
	}
	if alias != nil {
		return spell(alias.uri), &alias.version
	}
	for _, folder := range v.folders {
		if workspace.IsBelow(path, folder) {
			break
		}
		if rest, err := filepath.Rel(source.Real(folder), resolved); err == nil && filepath.IsLocal(rest) {
			path = filepath.Join(folder, rest)
		}
	}
	return spell(uri.File(path)), nil
}

var escapedLetters = regexp.MustCompile(`(%[89A-F][0-9A-F])+`)

// spell leaves letters outside ASCII unescaped. All editors read those, and
// eglot 1.17 reads no others.
func spell(u uri.URI) uri.URI {
	return uri.URI(escapedLetters.ReplaceAllStringFunc(string(u), func(escaped string) string {
		if letters, _ := url.PathUnescape(escaped); utf8.ValidString(letters) {
			return letters
		}
		return escaped
	}))
}

func spanOf(file *source.File, r protocol.Range) source.Span {
	start, end := offsetOf(file, r.Start), offsetOf(file, r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

func offsetOf(file *source.File, p protocol.Position) int {
	return file.Offset(source.UTF16{Line: int(p.Line), Unit: int(p.Character)})
}

func spanAt(file *source.File, p protocol.Position) source.Span {
	return spanOf(file, protocol.Range{Start: p, End: p})
}

func positionOf(file *source.File, offset int) protocol.Position {
	place := file.UTF16(offset)
	return protocol.Position{Line: uint32(place.Line), Character: uint32(place.Unit)}
}

func rangeOf(file *source.File, span source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(file, span.Start), End: positionOf(file, span.End)}
}
