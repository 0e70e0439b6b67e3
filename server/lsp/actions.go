package lsp

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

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
	menu  = advice.Options{Selector: selectors.Best, Top: 10}
	panel = advice.Options{Selector: selectors.Best, Top: 20, Explain: true}
)

// actionData lets a client tell actions apart without reading their titles.
type actionData struct {
	Kind   advice.Kind `json:"kind"`
	Closes bool        `json:"closes"`
}

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	v, checked, err := s.check(ctx, params.TextDocument.URI)
	if checked == nil || err != nil {
		return nil, err
	}
	file := checked.File
	goal := checked.GoalAt(spanOf(file, params.Range))
	if goal == nil || goal.Status != advice.Open {
		return nil, nil
	}
	suggestions, err := s.advise(ctx, v, goal, menu, params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic)
	if err != nil {
		return nil, err
	}
	var diagnostics []protocol.Diagnostic
	for _, d := range checked.Diagnostics {
		if d.Code == source.OpenGoal && d.Span == goal.Span {
			diagnostics = append(diagnostics, toProtocol(file, d))
		}
	}
	// VS Code sorts by kind, diagnostics and preference. With those alike, and
	// the first preferred, it keeps our order; the numbers show it elsewhere.
	var actions []protocol.CommandOrCodeAction
	for i, suggestion := range slices.DeleteFunc(suggestions, func(s advice.Suggestion) bool { return len(s.Edits) == 0 }) {
		data, err := protocol.Marshal(actionData{suggestion.Kind, suggestion.Closes})
		if err != nil {
			return nil, err
		}
		actions = append(actions, &protocol.CodeAction{
			Title: fmt.Sprintf("%d. %s", i+1, suggestion.Title), Kind: new(protocol.CodeActionKindQuickFix),
			Diagnostics: diagnostics, IsPreferred: new(i == 0 && suggestion.Closes),
			Edit: s.workspaceEdit(v, suggestion.Edits), Data: data,
		})
	}
	return actions, ctx.Err()
}

// check begins a request that takes time. The result is nil if the document is
// not open.
func (s *server) check(ctx context.Context, u uri.URI) (*view, *advice.Report, error) {
	v := s.view()
	d, ok := v.documents[u]
	if !ok {
		return nil, nil, nil
	}
	release(ctx)
	// An edit to a file that has changed on disk would damage it.
	if v.snapshot.Outdated() {
		if v = s.update(focus{uri: u}, nil); v.documents[u] != d {
			return nil, nil, protocol.ErrContentModified
		}
	}
	checked, err := s.checker.Check(ctx, v.snapshot, d.Path)
	return v, checked, err
}

// advise returns the best suggestions, and after them any proof commands.
func (s *server) advise(ctx context.Context, v *view, goal *advice.Goal, options advice.Options, invoked bool) ([]advice.Suggestion, error) {
	found, err := s.await(ctx, v, goal.Adviser, options, invoked)
	if err != nil {
		return nil, err
	}
	lemmas, commands := advice.Shown(found.Suggestions(ctx), options.Top)
	return append(lemmas, commands...), ctx.Err()
}

// await waits briefly for the learner if the user asked. What the learner has
// not finished by then goes on in the background.
func (s *server) await(ctx context.Context, v *view, adviser advice.Adviser, options advice.Options, invoked bool) (advice.Advice, error) {
	if !invoked {
		return adviser.Advise(ctx, options)
	}
	start := time.Now()
	learned := s.inBackground(func() { _ = adviser.Learn(v.ctx) }) // a failure means only less to offer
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

func (s *server) workspaceEdit(v *view, edits []source.Edit) *protocol.WorkspaceEdit {
	result := &protocol.WorkspaceEdit{}
	for _, file := range source.Edited(edits) {
		target := protocol.OptionalVersionedTextDocumentIdentifier{}
		target.URI = uri.File(file.Path)
		for _, d := range v.documents {
			if d.Path == file.Path {
				target.URI, target.Version = d.uri, new(d.version)
			}
		}
		var plain []protocol.TextEdit
		var elements []protocol.TextDocumentEditElement
		for _, edit := range edits {
			if edit.File.Path == file.Path {
				change := protocol.TextEdit{Range: rangeOf(file, edit.Span), NewText: edit.Text}
				plain, elements = append(plain, change), append(elements, &change)
			}
		}
		if s.versionedEdits {
			result.DocumentChanges = append(result.DocumentChanges, &protocol.TextDocumentEdit{TextDocument: target, Edits: elements})
			continue
		}
		if result.Changes == nil {
			result.Changes = map[uri.URI][]protocol.TextEdit{}
		}
		result.Changes[target.URI] = plain
	}
	return result
}
