package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/selectors"
	"lemmata/server/advice"
)

var hover = advice.Options{Selector: selectors.Best, Top: 5, Explain: true}

// patienceForWitness is how long a hover on a declaration waits for the states to be explored.
const patienceForWitness = time.Second

// Hover shows the declaration of a name and how far it has been proved, for an invariant
// with a witness that it is not vacuous. On an open goal it explains the best suggestions.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	r, use, err := s.useAt(ctx, params.TextDocumentPositionParams, false)
	if r == nil || err != nil {
		return nil, err
	}
	var sections []string
	var span source.Span
	if use != nil {
		described, err := r.describe(ctx, use.Symbols)
		if err != nil {
			return nil, err
		}
		sections, span = append(sections, described), use.Span
	}
	report, err := s.report(ctx, r.request)
	if err != nil {
		return nil, err
	}
	if use != nil && report.Witness != nil && use.Symbols[0].Kind != symbol.Variable {
		sections = append(sections, s.witness(ctx, report.Witness(use.Symbols[0].Name), use.Declares(r.File()))...)
	}
	at := spanAt(r.File(), params.Position)
	if goal := report.GoalAt(at); goal != nil && goal.Status == advice.Open && goal.Span.Touches(at) {
		suggestions, err := s.advise(ctx, goal, hover, false)
		if err != nil {
			return nil, err
		}
		if len(suggestions) > 0 {
			sections, span = append(sections, explanation(r.Path, suggestions)), cmp.Or(span, goal.Span)
		}
	}
	if len(sections) == 0 {
		return nil, nil
	}
	return &protocol.Hover{Contents: markdown(strings.Join(sections, "\n\n---\n\n")), Range: new(rangeOf(r.File(), span))}, nil
}

// witness returns a section with its trace, if that is found soon. The search goes on for the next time.
func (s *server) witness(ctx context.Context, w *advice.Witness, waits bool) []string {
	if w == nil {
		return nil
	}
	if done := s.tasks.start(w.Search, false); waits {
		select {
		case <-done:
		case <-time.After(patienceForWitness):
		case <-ctx.Done():
		}
	}
	summary, trace, found := strings.Cut(w.Text(), "\n")
	if !found {
		return nil
	}
	return []string{asText(strings.ReplaceAll(summary, "`", "")) + "\n\n" + asCode("", trace)}
}

func (r *reading) describe(ctx context.Context, symbols []*symbol.Symbol) (string, error) {
	var texts []string
	for _, s := range symbols {
		texts = append(texts, s.Text())
	}
	first := symbols[0]
	standing, err := r.Standing(ctx, first)
	if first.Container != "" {
		standing = "In " + first.Container + ". " + standing
	}
	return strings.TrimSpace(asCode(r.Path, strings.Join(slices.Compact(texts), "\n")) + "\n\n" + asText(standing)), err
}

func explanation(path string, suggestions []advice.Suggestion) string {
	var blocks []string
	for i, suggestion := range suggestions {
		blocks = append(blocks, fmt.Sprintf("**%d.** %s", i+1, asText(suggestion.Title)))
		for _, reason := range suggestion.Reasons {
			blocks = append(blocks, asCode(path, reason.Lemma+": "+reason.Statement), asText(reason.Why))
		}
	}
	return strings.Join(blocks, "\n\n")
}
