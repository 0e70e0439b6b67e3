// Package symbol describes declarations and the words that mention them, in a
// way that is the same for every language.
package symbol

import (
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// Kind is what a declaration or a word is.
type Kind uint8

// The kinds. Those from Keyword on are of words that nothing declares.
const (
	// Unknown is a name that could not be resolved.
	Unknown Kind = iota
	Module
	Sort
	Function
	Constant
	Variable
	Field
	Lemma
	// Proof is a passage or a script.
	Proof
	Keyword
	Comment
	Number
	String
)

// Symbol is a declaration.
type Symbol struct {
	Name string
	Kind Kind
	// File has no absolute path if it is built into the program.
	File           *source.File
	NameSpan, Span source.Span
	// Definition lists other declarations in the file that say what it means.
	Definition []source.Span
	// Generated is its text, if it is not written out in the file.
	Generated string
	// Container is the name of its module or theory.
	Container string
	// Local is set if no other file can mention it.
	Local    bool
	Children []*Symbol
}

// IsBuiltIn reports whether the symbol is in no file that could be opened.
func (s *Symbol) IsBuiltIn() bool { return !filepath.IsAbs(s.File.Path) }

var commentLine = regexp.MustCompile(`^\s*(--|\*\*|%[^|]).*\pL`)

// Text returns the declaration with its definition and the comment above it,
// moved to the left margin.
func (s *Symbol) Text() string {
	const mostCommentLines = 8
	if s.Generated != "" {
		return s.Generated
	}
	whole, line := s.Span, s.File.Line(s.Span.Start)
	for n := line - 1; n >= max(1, line-mostCommentLines) && s.File.StartsLine(s.Span.Start); n-- {
		above := s.File.LineSpan(n)
		if !commentLine.MatchString(s.File.Slice(above)) {
			break
		}
		whole.Start = above.Start + len(s.File.Indent(above.End))
	}
	parts := []string{s.File.Dedented(whole)}
	for _, span := range s.Definition {
		parts = append(parts, s.File.Dedented(span))
	}
	return strings.Join(parts, "\n")
}

// All yields some symbols and their descendants, parents first.
func All(symbols []*Symbol) iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) { visit(symbols, yield) }
}

func visit(symbols []*Symbol, yield func(*Symbol) bool) bool {
	return !slices.ContainsFunc(symbols, func(s *Symbol) bool { return !yield(s) || !visit(s.Children, yield) })
}
