package study

import (
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
)

// Run leads from an initial state to one that satisfies a case.
type Run struct {
	*Sample
	// States has the one before each move, and the last.
	States []int
	Moves  []machine.Move
	// Values has one for each of the case's Variables, but for the state.
	Variables, Values []*term.Term
}

// Reaching returns the shortest runs to a case that each world has, the shortest first.
// A world is left out if it can do no better than those before it.
func (s Session) Reaching(c rewrite.Case) (runs []*Run) {
	const budget = 600_000
	for _, sample := range s.Samples(Deep) {
		if ilp.NewEvidence(s.outline, sample.tables, budget).Test(s.ctx, c).Witness == nil {
			continue
		}
		witnesses := map[int]*ilp.Witness{}
		wanted := func(state int) bool {
			if _, known := witnesses[state]; !known {
				table := &ilp.Table{World: sample.World, States: []int{state}}
				witnesses[state] = ilp.NewEvidence(s.outline, []*ilp.Table{table}, budget).Test(s.ctx, c).Witness
			}
			return witnesses[state] != nil
		}
		trace, found := sample.Nearest(wanted)
		if !found || len(runs) > 0 && len(trace.Steps) > 2*len(runs[0].Moves) {
			continue
		}
		trace = trace.Shorten(sample.World, wanted)
		run := &Run{Sample: sample, States: []int{trace.Start}, Variables: witnesses[trace.End()].Variables, Values: witnesses[trace.End()].Values}
		for _, step := range trace.Steps {
			run.States, run.Moves = append(run.States, step.To), append(run.Moves, sample.World.Move(step.From, step.Move))
		}
		runs = append(runs, run)
		slices.SortStableFunc(runs, func(a, b *Run) int { return len(a.Moves) - len(b.Moves) })
	}
	return runs
}

// Instance returns a formula at the last state and at the run's values. Any other
// variable makes no difference, and gets any value.
func (r *Run) Instance(formula *term.Term) *term.Term {
	end := r.World.Constant(r.States[len(r.Moves)])
	return r.World.Store().Signature.Replace(formula, func(t *term.Term) *term.Term {
		switch i := slices.IndexFunc(r.Variables, t.Equal); {
		case i >= 0:
			return r.Values[i]
		case t.IsVariable() && t.Sort.SameKind(end.Sort):
			return end
		case t.IsVariable() && len(r.World.Domain(t.Sort)) > 0:
			return r.World.Domain(t.Sort)[0]
		}
		return nil
	})
}

// Changes returns the questions that a state of the run answers differently from
// the one before it, with their answers. For the first state, that is all.
func (r *Run) Changes(at int) (questions, answers []*term.Term) {
	for i, answer := range r.World.Answers(r.States[at]) {
		if at == 0 || answer != r.World.Answers(r.States[at-1])[i] {
			questions, answers = append(questions, r.World.Questions()[i]), append(answers, answer)
		}
	}
	return questions, answers
}

// Failures returns cases, one of which holds wherever a formula is false. Taking it
// apart lets a search drop an assignment at the first premise that is false.
func Failures(formula *term.Term) []rewrite.Case { return Cases(formula, false) }

// Cases returns some, one of which holds wherever a formula has a truth value.
func Cases(formula *term.Term, truth bool) []rewrite.Case {
	const mostCases = 8
	whole := []rewrite.Case{{{Atom: formula, Positive: truth}}}
	switch {
	case formula.Is(term.Not), formula.Is(term.Equal) && formula.Args[1].Is(term.False):
		return Cases(formula.Args[0], !truth)
	case formula.Is(term.Equal) && formula.Args[1].Is(term.True):
		return Cases(formula.Args[0], truth)
	case !formula.Is(term.And) && !formula.Is(term.Or) && !formula.Is(term.Implies):
		return whole
	}
	left, right := Cases(formula.Args[0], truth != formula.Is(term.Implies)), Cases(formula.Args[1], truth)
	cases := slices.Concat(left, right)
	if truth == formula.Is(term.And) {
		cases = bothOf(left, right)
	}
	if len(cases) > mostCases {
		return whole
	}
	return cases
}

func bothOf(left, right []rewrite.Case) (cases []rewrite.Case) {
	for _, l := range left {
		for _, r := range right {
			cases = append(cases, slices.Concat(l, r))
		}
	}
	return cases
}

// TestClaim looks for a counterexample to a formula, which is one of so many to test.
func (s Session) TestClaim(formula *term.Term, depth Depth, claims int) (verdict ilp.Verdict) {
	parts := 1
	if depth == Deep {
		parts += claims * len(Failures(formula)) / 16
	}
	for i, c := range Failures(formula) {
		if v := s.test(c, depth, parts); v.Witness != nil {
			return v
		} else if i == 0 || v.Excluded < verdict.Excluded {
			verdict = v
		}
	}
	return verdict
}

// Refute returns the runs to a state where a formula is false, the shortest first.
func (s Session) Refute(formula *term.Term) (runs []*Run) {
	for _, c := range Failures(formula) {
		runs = append(runs, s.Reaching(c)...)
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return len(a.Moves) - len(b.Moves) })
	return runs
}
