// Package vacuity finds what a transition system says in vain, in whatever language
// it is written: actions that never take effect, and invariants that hold because
// their condition never arises or because no state could break them.
//
// A search of finite instances proves none of this. Each finding says how far the
// search went, and whether that is far enough to act on.
package vacuity

import (
	"context"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
	"lemmata/learner/study"
)

// Bounds say where something was looked for and not found.
type Bounds struct {
	// Instances has the widest search at each size, the smallest size first.
	Instances []Instance
	// Firm is set if the search was exhausted at two sizes, or came no nearer as the bounds grew.
	Firm bool
}

// Instance is the search of one world.
type Instance struct {
	Size, States int
	// Exhausted is set if those are all its reachable states.
	Exhausted bool
}

// Search looks through the worlds of a study.
type Search struct {
	ctx     context.Context
	session study.Session
	outline *machine.Outline
	samples []*study.Sample
	// first has, for each action that has taken effect, the first sample in which it did.
	first map[string]int
	// tables are made once something is missed.
	tables    [][]*ilp.Table
	unreached map[*term.Term]bool
	// limit is the work of the worlds at which it gives up.
	limit int
}

// caseBudget is for one case in one world. All cases together may add one part in
// workShare to the work of exploring, and leastWork in any event.
const caseBudget, workShare, leastWork = 400_000, 10, 3_000_000

// NewSearch returns one of all that has been explored to a depth.
func NewSearch(ctx context.Context, session study.Session, outline *machine.Outline, depth study.Depth) *Search {
	return &Search{
		ctx: ctx, session: session, outline: outline, samples: session.Samples(depth),
		limit: session.Work() + max(leastWork, session.Work()/workShare), unreached: map[*term.Term]bool{},
	}
}

// seek returns a case that some reachable state satisfies, or else how many states of each
// sample are known to satisfy none. If the work runs out first, it returns neither.
func (s *Search) seek(cases []rewrite.Case) (found rewrite.Case, excluded []int) {
	for _, c := range cases {
		if s.session.Work() <= s.limit && s.session.Test(c, study.Glimpse).Witness != nil {
			return c, nil
		}
	}
	for i, sample := range s.samples {
		if len(s.tables) == i {
			s.tables = append(s.tables, ilp.Deal(sample.World, sample.States, func(int) bool { return true }))
		}
		excluded = append(excluded, len(sample.States))
		for _, c := range cases {
			if s.session.Work() > s.limit {
				return nil, nil
			}
			verdict := ilp.NewEvidence(s.outline, s.tables[i], caseBudget).Test(s.ctx, c)
			if verdict.Witness != nil {
				return c, nil
			}
			excluded[i] = min(excluded[i], verdict.Excluded)
		}
	}
	return nil, excluded
}

// bounds judges a search that has ruled out so many states of each sample.
// Its formula, which may be nil, is what was sought.
func (s *Search) bounds(excluded []int, formula *term.Term) (b Bounds) {
	tested, missed := 0, 0
	for i, sample := range s.samples {
		tested, missed = tested+excluded[i], missed+len(sample.States)-excluded[i]
		in := Instance{sample.Size, excluded[i], sample.Exhausted && !sample.Cut && excluded[i] == len(sample.States)}
		switch at := slices.IndexFunc(b.Instances, func(known Instance) bool { return known.Size == in.Size }); {
		case in.States == 0:
		case at < 0:
			b.Instances = append(b.Instances, in)
		case in.States > b.Instances[at].States || in.States == b.Instances[at].States && in.Exhausted:
			b.Instances[at] = in
		}
	}
	slices.SortFunc(b.Instances, func(x, y Instance) int { return x.Size - y.Size })
	exhausted := len(slices.DeleteFunc(slices.Clone(b.Instances), func(in Instance) bool { return !in.Exhausted }))
	switch {
	case s.session.Obstacle() != nil:
	case exhausted >= 2:
		b.Firm = !s.picksData(formula) || !s.namesUnreached()
	case formula != nil && !slices.ContainsFunc(term.Variables(formula), s.isStructure):
		b.Firm = len(b.Instances) >= 3 && 2*missed <= tested && s.hasSettled() && !s.namesUnreached()
	}
	return b
}

// hasSettled reports whether wider bounds have stopped showing anything new: states are
// cheap enough to go deep, and each action that takes effect did so in the first world.
func (s *Search) hasSettled() bool {
	for _, sample := range s.fired() {
		if sample > 0 {
			return false
		}
	}
	return !s.session.IsCostly()
}

// picksData reports whether an action or a formula takes numbers or structures, of which only the small are tried.
func (s *Search) picksData(formula *term.Term) bool {
	var variables []*term.Term
	if formula != nil {
		variables = term.Variables(formula)
	}
	for _, action := range s.outline.Actions {
		variables = append(variables, action.Parameters...)
	}
	return slices.ContainsFunc(variables, func(v *term.Term) bool {
		return v != nil && !s.outline.IsState(v) && slices.ContainsFunc(s.samples[0].World.Domain(v.Sort), isUnbounded)
	})
}

func isUnbounded(value *term.Term) bool { return value.Op == term.Literal || len(value.Args) > 0 }

// namesUnreached reports whether the specification names a number or a structure that no
// state has held. Something may then happen beyond the bounds, as when a counter gets to 1000.
func (s *Search) namesUnreached() bool {
	return slices.ContainsFunc(s.outline.Phrases, func(phrase *term.Term) bool {
		if _, known := s.unreached[phrase]; !known {
			s.unreached[phrase] = namesBeyond(phrase, s.samples)
		}
		return s.unreached[phrase]
	})
}

// namesBeyond reports whether a formula names a value that is neither small nor held in some samples.
func namesBeyond(formula *term.Term, samples []*study.Sample) bool {
	if len(term.Variables(formula)) > 0 {
		return slices.ContainsFunc(formula.Args, func(arg *term.Term) bool { return namesBeyond(arg, samples) })
	}
	return !slices.ContainsFunc(samples, func(sample *study.Sample) bool {
		w := sample.World
		value := w.Evaluate(w.Store().Share(formula))
		return value == nil || !isUnbounded(value) || slices.Contains(w.Domain(value.Sort), value) ||
			slices.ContainsFunc(sample.States, func(state int) bool { return slices.Contains(term.Parts(w.Answers(state)...), value) })
	})
}

// conjunction writes a case as a formula.
func conjunction(signature *term.Signature, c rewrite.Case) (formula *term.Term) {
	for _, literal := range c {
		part := literal.Atom
		if !literal.Positive {
			part = signature.Formula(term.Not, part)
		}
		if formula != nil {
			part = signature.Formula(term.And, formula, part)
		}
		formula = part
	}
	return formula
}
