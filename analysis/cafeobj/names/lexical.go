package names

import (
	"strings"
	"unicode"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// Lexical returns the comments of a file, and each word that is a keyword or a
// string unless it is found to be a name.
func Lexical(file *syntax.File) (words []symbol.Mention) {
	for _, t := range file.Tokens {
		switch {
		case t.Text[0] == '"':
			words = append(words, symbol.Mention{Span: t.Span(), Kind: symbol.String})
		case syntax.IsKeyword(t.Text) && unicode.IsLetter(rune(t.Text[0])):
			words = append(words, symbol.Mention{Span: t.Span(), Kind: symbol.Keyword})
		}
	}
	return append(words, symbol.CommentsBetween(file.Source, file.Tokens, syntax.Token.Span)...)
}

// InComment reports whether a comment has begun on a line, before an offset.
func InComment(file *syntax.File, offset int) bool {
	before := source.Span{Start: file.Source.LineSpan(file.Source.Line(offset)).Start, End: offset}
	if tokens := file.Tokens.Within(before); len(tokens) > 0 {
		before.Start = min(offset, tokens.Span().End)
	}
	return strings.TrimSpace(file.Source.Slice(before)) != ""
}
