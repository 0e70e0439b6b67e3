// Package source holds what every reader shares: the text of a file, spans of
// it, diagnostics about it and edits to it.
//
// Places are byte offsets throughout the program. Only [File] turns them into
// the lines and columns that people and editors count.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf16"
)

// Span is the half-open range of bytes [Start, End).
type Span struct{ Start, End int }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Shift returns s moved by delta bytes.
func (s Span) Shift(delta int) Span { return Span{s.Start + delta, s.End + delta} }

// Touches reports whether the spans overlap or meet.
func (s Span) Touches(other Span) bool { return s.Start <= other.End && other.Start <= s.End }

// Contains reports whether other lies within the span.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// DistanceTo returns how many bytes lie between the span and an offset.
func (s Span) DistanceTo(offset int) int { return max(0, s.Start-offset, offset-s.End) }

// File is an immutable text with an index of its lines.
type File struct {
	Path string
	Text string

	lineStarts []int
	// milestones spare counting a long line from its start for each place in it.
	milestones     []count
	milestonesOnce sync.Once
}

// NewFile indexes text. A line ends with LF, CRLF or a lone CR.
func NewFile(path, text string) *File {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return &File{Path: path, Text: text, lineStarts: starts}
}

// Slice returns the text of a span.
func (f *File) Slice(s Span) string { return f.Text[s.Start:s.End] }

// Line returns the number, from 1, of the line that holds offset.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// Column returns the number, from 1, of the character at offset within its line.
func (f *File) Column(offset int) int { return f.countInLine(offset).runes + 1 }

// LineSpan returns a line, counted from 1, without its line end. A line past
// the last is the empty span at the end of the file.
func (f *File) LineSpan(line int) Span {
	if line > len(f.lineStarts) {
		return Span{len(f.Text), len(f.Text)}
	}
	start, end := f.lineStarts[line-1], len(f.Text)
	if line < len(f.lineStarts) {
		end = f.lineStarts[line]
	}
	return Span{start, start + len(strings.TrimRight(f.Text[start:end], "\r\n"))}
}

// Lines returns the whole lines that s touches, without the last line end.
func (f *File) Lines(s Span) Span { return f.LineSpan(f.Line(s.Start)).To(f.LineSpan(f.Line(s.End))) }

// StartsLine reports whether only blanks precede offset on its line.
func (f *File) StartsLine(offset int) bool { return f.before(offset) == f.Indent(offset) }

// Indent returns the blanks that open the line of offset.
func (f *File) Indent(offset int) string {
	before := f.before(offset)
	return before[:len(before)-len(strings.TrimLeft(before, " \t"))]
}

// Dedented returns the text of a span for showing: moved to the left margin, with
// plain line ends, and as valid UTF-8.
func (f *File) Dedented(s Span) string {
	text := strings.ReplaceAll(strings.ReplaceAll(f.Slice(s), f.LineEnd(), "\n"), "\r", "")
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\n"+f.Indent(s.Start), "\n"), "?")
}

// LineEnd returns the line end that the file uses, judged by its first.
func (f *File) LineEnd() string {
	if len(f.lineStarts) == 1 {
		return "\n"
	}
	return f.Text[f.LineSpan(1).End:f.lineStarts[1]]
}

func (f *File) before(offset int) string { return f.Text[f.lineStarts[f.Line(offset)-1]:offset] }

// UTF16 is a place as editors give it: a line and a count of UTF-16 code
// units, both from 0.
type UTF16 struct{ Line, Unit int }

// UTF16 converts an offset.
func (f *File) UTF16(offset int) UTF16 {
	return UTF16{Line: f.Line(offset) - 1, Unit: f.countInLine(offset).units}
}

// count is the length of a text in three measures.
type count struct{ bytes, runes, units int }

// stride is how many characters lie between two milestones.
const stride = 256

func (c count) plus(text string) count {
	for _, r := range text {
		c.runes, c.units = c.runes+1, c.units+utf16.RuneLen(r)
	}
	c.bytes += len(text)
	return c
}

// countInLine measures what precedes offset on its line.
func (f *File) countInLine(offset int) count {
	before := f.before(offset)
	if len(before) <= 2*stride {
		return count{}.plus(before)
	}
	start, end := f.countTo(offset-len(before)), f.countTo(offset)
	return count{len(before), end.runes - start.runes, end.units - start.units}
}

func (f *File) countTo(offset int) count {
	f.milestonesOnce.Do(func() {
		var c count
		for at, r := range f.Text {
			if c.bytes = at; c.runes%stride == 0 {
				f.milestones = append(f.milestones, c)
			}
			c.runes, c.units = c.runes+1, c.units+utf16.RuneLen(r)
		}
	})
	last := f.milestones[sort.Search(len(f.milestones), func(i int) bool { return f.milestones[i].bytes > offset })-1]
	return last.plus(f.Text[last.bytes:offset])
}

// Offset converts an editor's place. A place past the end of its line means
// that end.
func (f *File) Offset(place UTF16) int {
	line := f.LineSpan(place.Line + 1)
	units := 0
	for i, r := range f.Slice(line) {
		if units >= place.Unit {
			return line.Start + i
		}
		units += utf16.RuneLen(r)
	}
	return line.End
}
