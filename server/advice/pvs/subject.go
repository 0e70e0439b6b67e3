package pvs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/machine"
	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/system"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/learner/study"
	"lemmata/server/advice"
	"lemmata/server/advice/inquiry"
)

// subject is a state machine of a file. It is an [advice.Subject].
type subject struct {
	*inquiry.Inquiry
	system *system.System
	file   *source.File
}

// speller is PVS as an [inquiry.Language].
type speller struct{ *system.System }

func (s speller) SpellLemma(formula *term.Term) string { return s.SpellClosed(formula) }

// Justify doubts a world that may be no model of the axioms.
func (speller) Justify(_ context.Context, run *study.Run, _ *inquiry.Claim) ([]machine.Choice, bool) {
	w := run.World.(*system.World)
	return w.Choices(), len(w.Doubts) == 0
}

func (s *subject) Name() string { return s.Outline.Name }

// Heading has no place: conjectures are offered on the formula that needs them.
func (s *subject) Heading() (source.Span, bool) { return source.Span{}, false }

func (s *subject) Additions(context.Context) []advice.Suggestion { return nil }

func (s *subject) Lesson() advice.Task { return s.Inquiry.Lesson(nil) }

func (s *subject) Diagnostics() (diagnostics []source.Diagnostic) {
	for i, claim := range s.system.Claims {
		if refutation := s.Claims[i].Refutation(); refutation != nil && !claim.StepOnly {
			diagnostics = append(diagnostics, refutation.Diagnostic(claim.Span))
		}
	}
	if obstacle := s.Obstacle(); obstacle != nil {
		span := s.system.Claims[0].Span
		if at, ok := errors.AsType[*eval.Error](obstacle); ok && at.File != nil && at.File.Path == s.file.Path {
			span = at.Span
		}
		diagnostics = append(diagnostics, *source.Hintf(span, source.Undecided, "some steps were not explored: %v", obstacle))
	}
	return diagnostics
}

// claimAt returns the machine of which a formula claims an invariant, and
// the number of that claim.
func claimAt(subjects []*subject, name source.Span) (*subject, int) {
	for _, s := range subjects {
		if i := slices.IndexFunc(s.system.Claims, func(c *system.Claim) bool { return c.Span == name }); i >= 0 {
			return s, i
		}
	}
	return nil, 0
}

// strengthening returns the declarations that make a claim's property inductive, once they are known.
func (s *subject) strengthening(number int) []advice.Suggestion {
	claim, found := s.system.Claims[number], s.Findings(s.Claims[number])
	if found == nil || found.Needed <= 0 || s.Claims[number].Refuted() {
		return nil
	}
	var conjectures []*term.Term
	var texts []string
	states := found.States
	for _, invariant := range found.Invariants[:found.Needed] {
		conjectures, texts = append(conjectures, invariant.Statement), append(texts, s.system.SpellClosed(invariant.Statement))
		states = min(states, invariant.Support)
	}
	tested := "inductive in a sample of " + advice.Plural(found.Supposed, "state")
	if found.Complete {
		tested = "inductive in all " + advice.Plural(found.Supposed, "state") + " of a bounded instance"
	}
	return []advice.Suggestion{{
		Kind: advice.Conjecture, Name: claim.Predicate, Theory: s.Name(), Text: "(" + strings.Join(texts, ") AND (") + ")", States: states,
		Title: fmt.Sprintf("Strengthen it by %s: tested, %s", advice.Plural(found.Needed, "conjecture"), tested),
		Edits: s.system.Strengthen(claim, conjectures, "Tested, not proved: "+tested+"."),
	}}
}
