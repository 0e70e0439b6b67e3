package audit

import (
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// facts are what is known in one branch of a case analysis. They never change.
type facts struct {
	*analysis
	parent *facts
	newest rewrite.Literal

	// These are worked out on demand.
	reducer *rewrite.Reducer
	rules   []*rewrite.Equation
	// known is the normal form of all the facts together, under the rules.
	known *term.Term
}

// maxRounds bounds how often rules are drawn from the facts of one branch.
const maxRounds = 64

func (f *facts) with(literal rewrite.Literal) *facts {
	return &facts{analysis: f.analysis, parent: f, newest: literal}
}

// all returns them oldest first.
func (f *facts) all() (literals []rewrite.Literal) {
	for ; f.parent != nil; f = f.parent {
		literals = append(literals, f.newest)
	}
	slices.Reverse(literals)
	return literals
}

// settle turns the facts into rules, until none is left that a rule could say.
// Unlike a passage's assumptions, none is then hidden by another.
func (f *facts) settle() {
	if f.reducer != nil {
		return
	}
	for above := f.parent; above != nil && f.rules == nil; above = above.parent {
		f.rules = slices.Clip(above.rules)
	}
	literals := f.all()
	for range maxRounds {
		f.reducer = rewrite.NewReducer(f.ctx, rewrite.NewSystem(f.signature, f.theory.Module.System(), f.rules))
		f.reducer.IsConstructor = f.theory.IsConstructor
		more := f.equalities(literals)
		if len(more) == 0 {
			f.known = f.reducer.True
			for _, literal := range literals {
				f.known = f.connect(term.And, f.known, f.reduce(literal.Formula(f.signature)))
			}
			more = f.consequences()
		}
		if f.rules = append(f.rules, more...); len(more) == 0 {
			return
		}
	}
	panic(&rewrite.Undecided{Reason: "its assumptions do not settle"})
}

// equalities go first, since a specification may define = as something else.
func (f *facts) equalities(literals []rewrite.Literal) (rules []*rewrite.Equation) {
	for _, literal := range literals {
		if literal.Positive && literal.Atom.Is(term.Equal) && f.reduce(literal.Atom) != f.reducer.False {
			rules = f.orient(rules, f.reduce(literal.Atom.Args[0]), f.reduce(literal.Atom.Args[1]))
		}
	}
	return rules
}

// consequences returns a rule for each atom whose truth is known.
func (f *facts) consequences() (rules []*rewrite.Equation) {
	for _, atom := range f.reducer.Atoms(f.known) {
		holds, fails := f.connect(term.Implies, f.known, atom) == f.reducer.True, f.connect(term.And, f.known, atom) == f.reducer.False
		if before := len(rules); holds && atom.Is(term.Equal) {
			if rules = f.orient(rules, atom.Args[0], atom.Args[1]); len(rules) > before {
				continue
			}
		}
		if (holds || fails) && !atom.Contains(isDecision) {
			rules = append(rules, &rewrite.Equation{Left: atom, Right: f.signature.Formula(map[bool]term.Role{true: term.True, false: term.False}[holds])})
		}
	}
	return rules
}

func isDecision(t *term.Term) bool { return t.Op == term.Decision }

// orient adds the rule that makes two normal forms one, if there is one that
// cannot loop, with the others either.
func (f *facts) orient(rules []*rewrite.Equation, a, b *term.Term) []*rewrite.Equation {
	if a == b || a.Contains(isDecision) || b.Contains(isDecision) {
		return rules
	}
	if f.theory.IsBuilt(a) && f.theory.IsBuilt(b) {
		return rules
	}
	rank := func(t, other *term.Term) []int {
		return []int{count(!f.theory.IsBuilt(t)), count(!t.Sort.Leq(other.Sort)), t.Size(), int(t.ID)}
	}
	if slices.Compare(rank(a, b), rank(b, a)) < 0 {
		a, b = b, a
	}
	if b.Contains(a.Equal) || slices.ContainsFunc(rules, func(rule *rewrite.Equation) bool { return b.Contains(rule.Left.Equal) || a.Contains(rule.Left.Equal) }) {
		return rules
	}
	return append(rules, &rewrite.Equation{Left: a, Right: b})
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// reduce gives the analysis up, by a panic that [analysis.run] catches, at a limit.
func (f *facts) reduce(t *term.Term) *term.Term {
	normal, err := f.reducer.Reduce(t)
	if err != nil {
		panic(err)
	}
	return normal
}

func (f *facts) connect(role term.Role, a, b *term.Term) *term.Term {
	joined, err := f.reducer.Connect(role, a, b)
	if err != nil {
		panic(err)
	}
	return joined
}

// valueOf returns a state as it was split, though an equation may say that the
// action does nothing.
func (f *facts) valueOf(t *term.Term) *term.Term {
	f.settle()
	for above := f; above.parent != nil && f.theory.IsState(t); above = above.parent {
		if fact := above.newest; fact.Positive && fact.Atom.Is(term.Equal) && fact.Atom.Args[0].Equal(t) {
			return f.reducer.Store.Share(fact.Atom.Args[1])
		}
	}
	return f.reduce(t)
}

func (f *facts) areContradictory() bool {
	f.settle()
	return f.known == f.reducer.False
}

// decide reports whether the facts show a literal to hold, or to fail.
func (f *facts) decide(literal rewrite.Literal) (holds, fails bool) {
	if atom := literal.Atom; atom.Is(term.Equal) {
		// That constructors differ may go unsaid. To take it so can only cost a case.
		switch a, b := f.valueOf(atom.Args[0]), f.valueOf(atom.Args[1]); {
		case a == b:
			return literal.Positive, !literal.Positive
		case literal.Positive && f.reducer.Clash(a, b):
			return false, true
		}
	}
	value := f.valueOf(literal.Formula(f.signature))
	return f.connect(term.Implies, f.known, value) == f.reducer.True, f.connect(term.And, f.known, value) == f.reducer.False
}
