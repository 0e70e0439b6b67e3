package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

// proveInvariant is the command of the action "Prove". Its argument is a [theorem].
const proveInvariant = "lemmata.prove"

// timeToProve is how long the editor's prover goes on by itself.
const timeToProve = 2 * time.Minute

type theorem struct {
	URI      uri.URI `json:"uri"`
	Module   string  `json:"module"`
	Property string  `json:"property"`
}

// proveActions has one for each invariant that is stated on some lines, and is neither proved nor refuted.
func proveActions(u uri.URI, report *advice.Report, span source.Span) (actions []protocol.CommandOrCodeAction) {
	for _, subject := range report.Provables() {
		for _, name := range subject.Unsettled(report.File.Lines(span), report.Invariants) {
			command := protocol.Command{Title: "Prove " + name, Command: proveInvariant, Arguments: []protocol.LSPAny{encode(theorem{u, subject.Name(), name})}}
			actions = append(actions, &protocol.CodeAction{
				Title: command.Title, Kind: new(protocol.CodeActionKindQuickFix), Command: command, Data: encode(actionData{Kind: advice.Prove}),
			})
		}
	}
	return actions
}

// startProof returns at once, since some editors wait for a command, and not for long.
func (s *server) startProof(ctx context.Context, t theorem) error {
	r := s.beginEdit(ctx, t.URI)
	if r == nil {
		return refusal(errors.New("the file of this invariant is no longer open"))
	}
	report, err := s.report(ctx, r)
	if err != nil {
		return err
	}
	subjects := report.Provables()
	i := slices.IndexFunc(subjects, func(subject advice.Provable) bool { return subject.Name() == t.Module })
	if i < 0 {
		return refusal(fmt.Errorf("%s has an error, or is gone", t.Module))
	}
	if _, isRunning := s.proving.LoadOrStore(t, true); !isRunning {
		s.inBackground(func() {
			defer s.proving.Delete(t)
			if err := s.prove(subjects[i], t.Property); err != nil {
				s.tell(protocol.MessageTypeWarning, fmt.Sprintf("No proof of %s was written: %v.", t.Property, err))
			}
		})
	}
	return nil
}

func (s *server) prove(subject advice.Provable, property string) error {
	ctx, end := s.showProgress(s.ctx, "Proving "+property)
	defer end()
	ctx, cancel := context.WithTimeoutCause(ctx, timeToProve, fmt.Errorf("the limit of %v has passed", timeToProve))
	defer cancel()
	proof, err := subject.Prove(ctx, property, true)
	switch {
	case err != nil:
		return err
	case errors.Is(context.Cause(ctx), errStopped):
		return errStopped
	case proof.Insertion == nil:
		return errors.New(proof.Summary)
	}
	end()
	v := s.view() // the user may have typed meanwhile
	edit, err := proof.Insertion(v.snapshot)
	if err != nil {
		return err
	}
	result, err := s.client.ApplyEdit(s.ctx, &protocol.ApplyWorkspaceEditParams{Label: new("Prove " + property), Edit: *s.workspaceEdit(v, []source.Edit{edit})})
	if err != nil || !result.Applied {
		return errors.Join(errors.New("the editor did not take the edit"), err)
	}
	s.tell(protocol.MessageTypeInfo, proof.Summary)
	return nil
}
