package symbol

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// Mention is a word and what it means.
type Mention struct {
	Span source.Span
	Kind Kind
	// Symbols has several for an operator that is declared on several sorts.
	Symbols []*Symbol
}

// Of returns the mention of some symbols, leaving out any that is nil.
func Of(span source.Span, symbols ...*Symbol) Mention {
	m := Mention{Span: span, Symbols: slices.DeleteFunc(slices.Clone(symbols), func(s *Symbol) bool { return s == nil })}
	if len(m.Symbols) > 0 {
		m.Kind = m.Symbols[0].Kind
	}
	return m
}

// Declares reports whether a mention in a file is the declaration itself.
func (m Mention) Declares(file *source.File) bool {
	return slices.ContainsFunc(m.Symbols, func(s *Symbol) bool { return s.File.Path == file.Path && s.NameSpan.Contains(m.Span) })
}

// Filter says which mentions are wanted. A reader may return more.
type Filter struct {
	Within source.Span
	// Word, unless empty, is how they are spelt.
	Word string
}

// Everywhere returns the filter for a word, or for all words, in a whole file.
func Everywhere(word string) Filter { return Filter{source.Span{End: math.MaxInt}, word} }

// Admits reports whether a span of a file may hold a wanted mention.
func (f Filter) Admits(file *source.File, span source.Span) bool {
	return f.Within.Touches(span) && Occurs(f.Word, file.Slice(span))
}

// Occurs reports whether a text has a word, other than inside a longer run of
// letters and digits.
func Occurs(word, text string) bool {
	joins := func(a, b byte) bool { return isAlphanumeric(a) && isAlphanumeric(b) }
	for at := 0; word != ""; at++ {
		found := strings.Index(text[at:], word)
		if found < 0 {
			return false
		}
		at += found
		if end := at + len(word); (at == 0 || !joins(text[at-1], text[at])) && (end == len(text) || !joins(text[end-1], text[end])) {
			break
		}
	}
	return true
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// Layered lays names over keywords and comments, and returns all in order with
// no overlaps. What is inside a comment cuts it in two.
func Layered(names, lexical []Mention) (words []Mention) {
	all := slices.DeleteFunc(slices.Concat(names, lexical), func(m Mention) bool { return m.Kind == Unknown })
	slices.SortStableFunc(all, func(a, b Mention) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var comment Mention // what is left of the latest
	commentUpTo := func(offset int) {
		if end := min(offset, comment.Span.End); comment.Span.Start < end {
			words = append(words, Mention{Span: source.Span{Start: comment.Span.Start, End: end}, Kind: Comment})
		}
	}
	for _, word := range all {
		if len(words) > 0 && word.Span.Start < words[len(words)-1].Span.End {
			continue
		}
		if commentUpTo(word.Span.Start); word.Kind == Comment {
			comment = word
		} else {
			words, comment.Span.Start = append(words, word), word.Span.End
		}
	}
	commentUpTo(math.MaxInt)
	return words
}

// CommentsBetween returns the comments of a file, given all its tokens in order.
// Each is within one line.
func CommentsBetween[T any](file *source.File, tokens []T, spanOf func(T) source.Span) (comments []Mention) {
	at := len(file.Text) - len(strings.TrimPrefix(file.Text, "\ufeff"))
	upTo := func(end int) {
		for at < end {
			gap := strings.TrimLeft(file.Text[at:end], " \t\r\n\f\v")
			length := len(gap)
			if i := strings.IndexAny(gap, "\r\n"); i >= 0 {
				length = i
			}
			if at = end - len(gap) + length; length > 0 {
				comments = append(comments, Mention{Span: source.Span{Start: at - length, End: at}, Kind: Comment})
			}
		}
	}
	for _, token := range tokens {
		upTo(spanOf(token).Start)
		at = spanOf(token).End
	}
	upTo(len(file.Text))
	return comments
}
