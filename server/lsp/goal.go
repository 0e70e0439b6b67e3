package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"lemmata/server/advice"
)

// goalResult answers lemmata/goal and lemmata/suggest.
type goalResult struct {
	Goal        goalInfo         `json:"goal"`
	Assumptions []string         `json:"assumptions"`
	Suggestions []goalSuggestion `json:"suggestions"`
}

type goalInfo struct {
	Name   string         `json:"name"`
	Status advice.Status  `json:"status"`
	Range  protocol.Range `json:"range"`
	// Remaining is what is left to show.
	Remaining string `json:"remaining"`
}

type goalSuggestion struct {
	advice.Suggestion
	Edit *protocol.WorkspaceEdit `json:"edit,omitempty"`
}

// goalParams are those of lemmata/goal and, with a sequent, of lemmata/suggest.
type goalParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     protocol.Position               `json:"position"`
	Sequent      string                          `json:"sequent"`
}

// goal describes the goal of the passage or the script at a position, or returns nil.
func (s *server) goal(ctx context.Context, params goalParams) (*goalResult, error) {
	v, checked, err := s.check(ctx, params.TextDocument.URI)
	if checked == nil || err != nil {
		return nil, err
	}
	goal := checked.GoalNear(spanAt(checked.File, params.Position))
	if goal == nil {
		return nil, nil
	}
	if goal.ForSequents != nil {
		if live := goal.ForSequents(params.Sequent); len(live) > 0 {
			goal = live[len(live)-1] // in a transcript, the last is the current one
		}
	}
	result := &goalResult{
		Goal:        goalInfo{goal.Name, goal.Status, rangeOf(checked.File, goal.Span), goal.Remaining},
		Assumptions: goal.Assumptions(),
	}
	if goal.Adviser == nil {
		return result, nil
	}
	suggestions, err := s.advise(ctx, v, goal, panel, true)
	for _, suggestion := range suggestions {
		shown := goalSuggestion{Suggestion: suggestion}
		if len(suggestion.Edits) > 0 {
			shown.Edit = s.workspaceEdit(v, suggestion.Edits)
		}
		result.Suggestions = append(result.Suggestions, shown)
	}
	return result, err
}
