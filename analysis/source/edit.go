package source

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a span of a file.
type Edit struct {
	File *File
	Span Span
	Text string
}

// Replace returns an edit of f. The line ends of text, which are LF or the
// file's own, become the file's own.
func (f *File) Replace(span Span, text string) Edit {
	end := f.LineEnd()
	return Edit{File: f, Span: span, Text: strings.NewReplacer(end, end, "\r\n", end, "\n", end).Replace(text)}
}

// Insert returns an edit that adds text at offset.
func (f *File) Insert(offset int, text string) Edit { return f.Replace(Span{offset, offset}, text) }

// Apply returns f after those of the edits that are to f. They must not
// overlap; insertions at one place keep their order.
func (f *File) Apply(edits []Edit) *File {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return e.File.Path != f.Path })
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(f.Text[done:e.Span.Start])
		text.WriteString(e.Text)
		done = e.Span.End
	}
	text.WriteString(f.Text[done:])
	return NewFile(f.Path, text.String())
}

// Edited returns each file that the edits touch, once, in their order.
func Edited(edits []Edit) []*File {
	var files []*File
	for _, e := range edits {
		if !slices.ContainsFunc(files, func(f *File) bool { return f.Path == e.File.Path }) {
			files = append(files, e.File)
		}
	}
	return files
}
