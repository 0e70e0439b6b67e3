package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// maxFound is how many symbols a search returns.
const maxFound = 200

// kinds gives each kind of name its look in lists and in the text.
var kinds = map[symbol.Kind]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
	token      string
}{
	symbol.Module:   {protocol.SymbolKindModule, protocol.CompletionItemKindModule, "namespace"},
	symbol.Sort:     {protocol.SymbolKindClass, protocol.CompletionItemKindClass, "type"},
	symbol.Function: {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction, "function"},
	symbol.Constant: {protocol.SymbolKindConstant, protocol.CompletionItemKindConstant, "enumMember"},
	symbol.Variable: {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable, "variable"},
	symbol.Field:    {protocol.SymbolKindField, protocol.CompletionItemKindField, "property"},
	symbol.Lemma:    {protocol.SymbolKindBoolean, protocol.CompletionItemKindReference, "macro"},
	symbol.Proof:    {protocol.SymbolKindEvent, protocol.CompletionItemKindEvent, "macro"},
	symbol.Keyword:  {token: "keyword"},
	symbol.Comment:  {token: "comment"},
	symbol.Number:   {token: "number"},
	symbol.String:   {token: "string"},
}

func (s *server) DocumentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	r, err := s.read(ctx, params.TextDocument.URI)
	switch {
	case r == nil:
		return nil, err
	case s.can.nestsSymbols:
		return nested(r.Outline()), nil
	}
	return r.listed(slices.DeleteFunc(slices.Collect(symbol.All(r.Outline())), isClutter)), nil
}

// isClutter is true of what no one looks for in an outline.
func isClutter(s *symbol.Symbol) bool {
	return s.Generated != "" && s.File.Slice(s.NameSpan) != s.Name || s.Local && s.Container == ""
}

func nested(symbols []*symbol.Symbol) protocol.DocumentSymbolSlice {
	result := protocol.DocumentSymbolSlice{}
	for _, s := range slices.DeleteFunc(slices.Clone(symbols), isClutter) {
		whole := source.Span{Start: min(s.Span.Start, s.NameSpan.Start), End: max(s.Span.End, s.NameSpan.End)}
		result = append(result, protocol.DocumentSymbol{
			Name: s.Name, Kind: kinds[s.Kind].symbol,
			Range: rangeOf(s.File, whole), SelectionRange: rangeOf(s.File, s.NameSpan), Children: nested(s.Children),
		})
	}
	return result
}

func (v *view) listed(symbols []*symbol.Symbol) protocol.SymbolInformationSlice {
	result, locate := protocol.SymbolInformationSlice{}, v.locator()
	for _, s := range symbols {
		result = append(result, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: s.Name, Kind: kinds[s.Kind].symbol, ContainerName: &s.Container},
			Location:              locate(s.File, s.NameSpan),
		})
	}
	return result
}

// Symbols searches the editor's folders, and the libraries of its documents.
func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	v := s.view()
	release(ctx)
	ctx, end := s.showProgress(ctx, "Searching for symbols")
	defer end()
	var more []string
	for _, d := range v.documents {
		if n, err := s.checker.Navigate(v.snapshot, d.Path); err == nil && n != nil {
			paths, _ := n.Surroundings(ctx) // the search fails too if this is cancelled
			more = append(more, paths...)
		}
	}
	snapshot := v.snapshot.With() // as for references
	slices.Sort(more)
	found, err := s.checker.Search(ctx, snapshot, snapshot.Project(slices.Compact(more)...), params.Query)
	return v.listed(found[:min(len(found), maxFound)]), err
}

func (s *server) FoldingRanges(ctx context.Context, params *protocol.FoldingRangeParams) (ranges []protocol.FoldingRange, _ error) {
	r, err := s.read(ctx, params.TextDocument.URI)
	if r == nil {
		return nil, err
	}
	file, folded := r.File(), map[int]bool{}
	fold := func(span source.Span, kind protocol.FoldingRangeKind) {
		if first, last := file.Line(span.Start), file.Line(span.End); first < last && !folded[first] {
			folded[first], ranges = true, append(ranges, protocol.FoldingRange{StartLine: uint32(first - 1), EndLine: uint32(last - 1), Kind: kind})
		}
	}
	for declared := range symbol.All(r.Outline()) {
		fold(declared.Span, "")
		for _, equation := range declared.Definition {
			fold(equation, "")
		}
	}
	var block source.Span
	for _, word := range r.Lexical() {
		if word.Kind != symbol.Comment || !file.StartsLine(word.Span.Start) {
			continue
		}
		if block.End == 0 || file.Line(word.Span.Start) != file.Line(block.End)+1 {
			fold(block, protocol.FoldingRangeKindComment)
			block.Start = word.Span.Start
		}
		block.End = word.Span.End
	}
	fold(block, protocol.FoldingRangeKindComment)
	return ranges, nil
}
