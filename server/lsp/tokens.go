package lsp

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source/symbol"
)

var legend = protocol.SemanticTokensLegend{
	TokenTypes: []string{
		"namespace", "type", "function", "enumMember", "variable", "property", "macro", "operator", "keyword", "comment", "number", "string",
	},
	TokenModifiers: []string{"declaration"},
}

func (s *server) SemanticTokensFull(ctx context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	r, err := s.resolve(ctx, params.TextDocument.URI, false)
	if r == nil {
		return nil, err
	}
	mentions, err := r.Mentions(ctx, symbol.Everywhere(""))
	if err != nil {
		return nil, err
	}
	file, data := r.File(), []uint32{}
	var last protocol.Position
	for _, word := range symbol.Layered(mentions, r.Lexical()) {
		look, modifiers := kinds[word.Kind].token, uint32(0)
		if word.Kind == symbol.Function && word.Symbols[0].IsBuiltIn() && strings.ContainsFunc(file.Slice(word.Span), unicode.IsLetter) {
			look = "keyword"
		} else if word.Kind == symbol.Function && !strings.ContainsFunc(file.Slice(word.Span), unicode.IsLetter) {
			look = "operator"
		}
		if word.Declares(file) {
			modifiers = 1
		}
		// A token may not go on to another line, as a string can.
		word.Span.End = min(word.Span.End, file.LineSpan(file.Line(word.Span.Start)).End)
		where := rangeOf(file, word.Span)
		if where.Start.Line != last.Line {
			last.Character = 0
		}
		data = append(data, where.Start.Line-last.Line, where.Start.Character-last.Character, where.End.Character-where.Start.Character,
			uint32(slices.Index(legend.TokenTypes, look)), modifiers)
		last = where.Start
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
