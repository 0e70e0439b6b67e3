package lsp

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/selectors"
	"lemmata/server/advice"
)

// How long a request that the user made waits for the learner.
const (
	patience = 2 * time.Second
	// If a known lemma closes the goal, a conjecture is not worth a delay.
	patienceIfClosable = 30 * time.Millisecond
)

// What a menu of code actions and a panel of an editor show.
var (
	menu  = advice.Options{Selector: selectors.Best, Top: 10, Finishes: true}
	panel = advice.Options{Selector: selectors.Best, Top: 20, Explain: true, Finishes: true}
)

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	r := s.beginEdit(ctx, params.TextDocument.URI)
	if r == nil {
		return nil, nil
	}
	report, err := s.report(ctx, r)
	if err != nil {
		return nil, err
	}
	span, invoked := spanOf(r.File, params.Range), params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic
	var suggestions []advice.Suggestion
	var mended []source.Diagnostic // one for each suggestion
	if goal := report.GoalAt(span); goal != nil && goal.Status == advice.Open {
		if suggestions, err = s.advise(ctx, goal, menu, invoked); err != nil {
			return nil, err
		}
		suggestions = slices.DeleteFunc(suggestions, func(s advice.Suggestion) bool { return len(s.Edits) == 0 })
		i := slices.IndexFunc(report.Diagnostics, func(d source.Diagnostic) bool { return d.Code == source.OpenGoal && d.Span == goal.Span })
		mended = slices.Repeat(report.Diagnostics[i:i+1], len(suggestions))
	}
	ranked := len(suggestions) > 0
	fixes, others := report.Fixes(ctx, span)
	suggestions, mended = append(suggestions, fixes...), append(mended, others...)

	// VS Code sorts by kind, diagnostics and preference. With those alike, and
	// the first preferred, it keeps our order.
	actions := s.menuOf(r.view, suggestions, ranked)
	for i, action := range actions {
		action := action.(*protocol.CodeAction)
		action.Diagnostics, action.IsPreferred = []protocol.Diagnostic{toProtocol(r.File, mended[i])}, new(i == 0 && (suggestions[i].Closes || !ranked))
	}
	additions := s.menuOf(r.view, s.additions(ctx, report, span, invoked), true)
	return slices.Concat(actions, additions, proveActions(r.uri, report, span), programActions(report, span, params.TextDocument)), ctx.Err()
}

// menuOf returns the actions of some suggestions that have edits. Numbers show
// the ranking in an editor that sorts them anew.
func (s *server) menuOf(v *view, suggestions []advice.Suggestion, ranked bool) (actions []protocol.CommandOrCodeAction) {
	for i, action := range s.offer(v, suggestions) {
		if ranked {
			action.Title = fmt.Sprintf("%d. %s", i+1, action.Title)
		}
		if !s.can.resolvesEdits {
			action.Edit = s.workspaceEdit(v, suggestions[i].Edits)
		}
		actions = append(actions, action)
	}
	return actions
}

// additions returns the invariants for a module whose heading is on some lines. They are
// learned only once the user asks.
func (s *server) additions(ctx context.Context, report *advice.Report, span source.Span, invoked bool) []advice.Suggestion {
	for _, subject := range report.Subjects {
		if heading, has := subject.Heading(); has && heading.Touches(report.File.Lines(span)) {
			if invoked {
				select {
				case <-s.tasks.start(subject.Lesson(), true):
				case <-ctx.Done():
				}
			}
			return subject.Additions(ctx)
		}
	}
	return nil
}

// advise returns the best suggestions, and after them any proof commands.
func (s *server) advise(ctx context.Context, goal *advice.Goal, options advice.Options, invoked bool) ([]advice.Suggestion, error) {
	found, err := s.await(ctx, goal.Adviser, options, invoked)
	if err != nil {
		return nil, err
	}
	lemmas, commands := advice.Shown(found.Suggestions(ctx), options.Top)
	return append(lemmas, commands...), ctx.Err()
}

// await waits briefly for the learner if the user asked. What the learner has
// not finished by then goes on in the background.
func (s *server) await(ctx context.Context, adviser advice.Adviser, options advice.Options, invoked bool) (advice.Advice, error) {
	if s.tasks.start(adviser.Preparation(), invoked); !invoked {
		return adviser.Advise(ctx, options)
	}
	start, learned := time.Now(), s.tasks.start(adviser.Lesson(), true)
	await := func(sooner <-chan struct{}, patience time.Duration) {
		select {
		case <-sooner:
		case <-learned:
		case <-time.After(patience - time.Since(start)):
		case <-ctx.Done():
		}
	}
	await(adviser.Glimpsed(), patience)
	for {
		found, err := adviser.Advise(ctx, options)
		if err != nil {
			return nil, err
		}
		if found.Closable() {
			await(nil, patienceIfClosable)
		} else {
			await(nil, patience)
		}
		if !found.Outdated() {
			return found, nil
		}
	}
}
