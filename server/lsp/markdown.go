package lsp

import (
	"regexp"
	"strings"

	"go.lsp.dev/protocol"

	"lemmata/analysis/workspace"
)

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

// markup matches what means something anywhere, and what does at the start of a line. Its last character is escaped.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|$!#:@]|^[-+=]|^\\d+[.)]|(?i:www)\\.")

// asText returns Markdown that shows a text as it is, on one line.
func asText(text string) string {
	return markup.ReplaceAllStringFunc(strings.Join(strings.Fields(text), " "), func(match string) string {
		return match[:len(match)-1] + `\` + match[len(match)-1:]
	})
}

// asNotice returns a text in which VS Code's notifications find no link. They know no other markup, and no escapes.
func asNotice(text string) string { return strings.ReplaceAll(text, "](", "] (") }

// asCode returns a block in the language of a file, which no line of the code can close.
func asCode(path, code string) string {
	fence, language := "```", "cafeobj"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if workspace.IsPVS(path) {
		language = "pvs"
	}
	return fence + language + "\n" + code + "\n" + fence
}
