package syntax

import (
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// Word is a token, as those who show a file need it.
type Word struct {
	// Text is the usual spelling.
	Text string
	Span source.Span
	// Kind is Unknown for a name, an operator or punctuation.
	Kind   symbol.Kind
	IsName bool
}

// Words returns the tokens of a file.
func Words(file *source.File) []Word {
	tokens := lex(file.Text)
	words := make([]Word, len(tokens)-1)
	for i := range words {
		t := &tokens[i]
		switch words[i] = (Word{Text: t.text, Span: t.span(), IsName: t.class == identifier}); {
		case t.class == number:
			words[i].Kind = symbol.Number
		case t.class == quoted:
			words[i].Kind = symbol.String
		case t.class == mark && keywords[t.text] != "":
			words[i].Kind = symbol.Keyword
		}
	}
	return words
}
