package scenario

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
	"lemmata/learner/vacuity/mts"
	"lemmata/server/advice"
)

// finding is a vacuous scenario of a composite.
type finding struct {
	*checker
	index   int
	witness []string
	// teachable is set if an accepted trace triggers it.
	teachable bool
}

// remedies returns the scenarios that can be learned, and then the ways to classify the witness.
func (f finding) remedies(ctx context.Context) (remedies []advice.Suggestion) {
	if f.teachable {
		remedies = f.learn(ctx)
	}
	if f.witness != nil && !slices.ContainsFunc(f.accepted, func(trace []string) bool { return slices.Equal(trace, f.witness) }) {
		remedies = append(remedies, f.classify("Accept", true), f.classify("Reject", false))
	}
	return remedies
}

// classify puts a comment above the composite, or if that has no name above the scenario.
func (f finding) classify(verb string, accepted bool) advice.Suggestion {
	trace, at, file := scenario.Trace{Accepted: accepted, Events: f.witness}, f.Span.Start, f.report.File
	if f.Name == "" {
		at = f.Scenarios[f.index].Span.Start
	}
	if len(f.specification.Composites) > 1 {
		trace.Composite = f.Name
	}
	return advice.Suggestion{
		Kind:  advice.Fix,
		Title: fmt.Sprintf("%s the witness for %s: %s", verb, f.Scenarios[f.index].Name, source.Excerpt(strings.Join(f.witness, ", "), maxTitle)),
		Edits: []source.Edit{file.Insert(at, trace.Comment()+"\n"+file.Indent(at))},
	}
}

// learn offers nothing that a limit kept from being checked.
func (f finding) learn(ctx context.Context) (learned []advice.Suggestion) {
	merged, err := mts.NewMerger(ctx).Merge(f.Scenarios)
	if err != nil {
		return nil
	}
	for _, solution := range merged.Learn(mts.Lesson{Scenario: f.index, Fluents: f.specification.Fluents, Accepted: f.accepted, Rejected: f.rejected}) {
		learned = append(learned, f.write(solution))
	}
	return learned
}
