package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/server/advice"
)

// goalResult answers lemmata/goal.
type goalResult struct {
	Goal        goalInfo         `json:"goal"`
	Assumptions []string         `json:"assumptions"`
	Suggestions []goalSuggestion `json:"suggestions"`
}

type goalInfo struct {
	Name   string         `json:"name"`
	Status proof.Status   `json:"status"`
	Range  protocol.Range `json:"range"`
	// Remaining is what the goal reduces to.
	Remaining string `json:"remaining"`
}

type goalSuggestion struct {
	advice.Suggestion
	Edit *protocol.WorkspaceEdit `json:"edit"`
}

// goal describes the goal of the passage at a position, or returns nil.
func (s *server) goal(ctx context.Context, params *protocol.TextDocumentPositionParams) (*goalResult, error) {
	v, checked, err := s.check(ctx, params.TextDocument.URI)
	if checked == nil || err != nil {
		return nil, err
	}
	file := checked.Syntax.Source
	goal, ok := checked.GoalNear(spanOf(file, protocol.Range{Start: params.Position, End: params.Position}))
	if !ok {
		return nil, nil
	}
	result := &goalResult{
		Goal:        goalInfo{goal.Name, goal.Status, rangeOf(file, goal.Command.Span()), goal.Result},
		Assumptions: goal.Assumptions(),
	}
	if goal.Status != proof.Open {
		return result, nil
	}
	found, err := s.advise(ctx, v, v.request(checked, goal), true)
	if err != nil {
		return nil, err
	}
	for _, suggestion := range found.Suggestions(ctx) {
		result.Suggestions = append(result.Suggestions, goalSuggestion{suggestion, s.workspaceEdit(v, suggestion.Edits)})
	}
	return result, ctx.Err()
}
