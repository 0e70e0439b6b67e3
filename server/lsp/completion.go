package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

// maxCompletions is how many are sent. The editor asks again at each letter.
const maxCompletions = 50

func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	r, err := s.resolve(ctx, params.TextDocument.URI, false)
	if r == nil {
		return nil, err
	}
	offset := offsetOf(r.File(), params.Position)
	start, all, err := r.Complete(ctx, offset)
	if all == nil {
		return nil, err
	}
	span := source.Span{Start: start, End: offset}
	list, typed := &protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}, r.File().Slice(span)
	for i, c := range advice.Matching(all, typed, maxCompletions) {
		item := protocol.CompletionItem{
			Label: c.Text, Kind: kinds[c.Kind].completion, Detail: protocol.NewOptional(c.Detail),
			Documentation: markdown(asCode(r.Path, c.Declaration())),
			SortText:      protocol.NewOptional(fmt.Sprintf("%03d", i)),
		}
		// VS Code sorts by how well each matches first, so all must match alike.
		if typed != "" {
			item.FilterText = protocol.NewOptional(typed)
		}
		if c.Spelling != nil {
			c.Text = c.Spelling()
		}
		item.TextEdit = &protocol.TextEdit{Range: rangeOf(r.File(), span), NewText: c.Text}
		list.Items = append(list.Items, item)
	}
	return list, err
}
