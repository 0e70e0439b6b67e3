package lsp

import (
	"cmp"
	"context"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

// showGoal is the command of a lens. Its argument is a location.
const showGoal = "lemmata.showGoal"

// longestHint is how many characters of a result stand beside its `red`.
const longestHint = 60

func (s *server) InlayHint(ctx context.Context, params *protocol.InlayHintParams) (hints []protocol.InlayHint, _ error) {
	r := s.begin(ctx, params.TextDocument.URI)
	if r == nil {
		return nil, nil
	}
	report, err := s.report(ctx, r)
	if err != nil {
		return nil, err
	}
	shown := spanOf(r.File, params.Range)
	for _, reduction := range report.Reductions {
		if shown.DistanceTo(reduction.Span.End) == 0 {
			result := cmp.Or(reduction.Result, string(advice.Undecided))
			hint := protocol.InlayHint{
				Position: positionOf(r.File, reduction.Span.End), Label: protocol.String("⇒ " + source.Excerpt(result, longestHint)), PaddingLeft: new(true),
			}
			if reduction.Sort != "" {
				hint.Tooltip = protocol.String("(" + result + "):" + reduction.Sort)
			}
			hints = append(hints, hint)
		}
	}
	return hints, nil
}

func (s *server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) (lenses []protocol.CodeLens, _ error) {
	r, err := s.read(ctx, params.TextDocument.URI)
	if r == nil {
		return nil, err
	}
	ctx, end := s.showProgress(ctx, "Counting the open goals")
	defer end()
	standings, err := r.Standings(ctx)
	locate := r.locator()
	for _, standing := range standings {
		lens := protocol.CodeLens{Range: rangeOf(r.File(), standing.Name), Command: protocol.Command{Title: standing.Summary}}
		if len(standing.Open) > 0 {
			lens.Command.Command, lens.Command.Arguments = showGoal, []protocol.LSPAny{encode(locate(standing.Open[0].File, standing.Open[0].Span))}
		}
		lenses = append(lenses, lens)
	}
	return lenses, err
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var goal protocol.Location
	var wanted theorem
	var document protocol.TextDocumentIdentifier
	takes := func(command string, argument any) bool {
		return params.Command == command && len(params.Arguments) == 1 && protocol.Unmarshal(params.Arguments[0], argument) == nil
	}
	switch {
	case takes(showGoal, &goal):
		return nil, s.show(ctx, goal)
	case takes(proveInvariant, &wanted):
		return nil, s.startProof(ctx, wanted)
	case takes(showProgram, &document):
		return s.showPrograms(ctx, document)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the commands are %s, with a location, %s, with an invariant, and %s, with a document", showGoal, proveInvariant, showProgram)
}

func (s *server) show(ctx context.Context, goal protocol.Location) error {
	release(ctx)
	if !s.can.showsDocuments {
		s.tell(protocol.MessageTypeInfo, fmt.Sprintf("The first open goal is at %s:%d.", goal.URI.FsPath(), goal.Range.Start.Line+1))
		return nil
	}
	goal.Range.End = goal.Range.Start
	_, err := s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: spell(goal.URI), TakeFocus: new(true), Selection: &goal.Range})
	return err
}
