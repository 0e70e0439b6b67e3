package lsp

import (
	"context"
	"errors"
	"strings"

	"go.lsp.dev/protocol"

	"lemmata/server/advice"
)

// goalResult answers lemmata/goal and lemmata/suggest.
type goalResult struct {
	Goal        goalInfo         `json:"goal"`
	Assumptions []string         `json:"assumptions"`
	Suggestions []goalSuggestion `json:"suggestions"`
	// Learning is set if there may be more to offer soon.
	Learning bool `json:"learning"`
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
	// Action resolves to the same edit, for as long as that is safe.
	Action *protocol.CodeAction `json:"action,omitempty"`
}

// goalParams are those of lemmata/goal and, with a sequent, of lemmata/suggest.
type goalParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     protocol.Position               `json:"position"`
	Sequent      string                          `json:"sequent"`
	// Wait allows a short wait for the learner.
	Wait bool `json:"wait"`
}

// goal describes the goal of the passage or the script at a position, or returns nil.
func (s *server) goal(ctx context.Context, params goalParams) (*goalResult, error) {
	r := s.beginEdit(ctx, params.TextDocument.URI)
	if r == nil {
		return nil, nil
	}
	report, err := s.report(ctx, r)
	if err != nil {
		return nil, err
	}
	goal := report.GoalNear(spanAt(r.File, params.Position))
	if goal == nil {
		return nil, nil
	}
	if goal.ForSequents != nil {
		if live := goal.ForSequents(params.Sequent); len(live) > 0 {
			goal = live[len(live)-1] // in a transcript, the last is the current one
		} else if strings.TrimSpace(params.Sequent) != "" {
			return nil, refusal(errors.New("this text has no sequent: it needs the line |------- as PVS prints it"))
		}
	}
	result := &goalResult{
		Goal:        goalInfo{goal.Name, goal.Status, rangeOf(r.File, goal.Span), goal.Remaining},
		Assumptions: goal.Assumptions(),
	}
	if goal.Adviser == nil {
		return result, nil
	}
	// Asked first, since a lesson that ends during the advising may have come too late for it.
	learned := goal.Adviser.Lesson().Done
	suggestions, err := s.advise(ctx, goal, panel, params.Wait)
	for i, action := range s.offer(r.view, suggestions) {
		shown := goalSuggestion{Suggestion: suggestions[i], Action: action}
		if action != nil {
			shown.Edit = s.workspaceEdit(r.view, shown.Edits)
		}
		result.Suggestions = append(result.Suggestions, shown)
	}
	closable := len(suggestions) > 0 && suggestions[0].Kind == advice.Lemma && suggestions[0].Closes
	result.Learning = !learned && !closable && !s.tasks.isDeclined(goal.Adviser.Preparation()) && !s.tasks.isDeclined(goal.Adviser.Lesson())
	return result, err
}
