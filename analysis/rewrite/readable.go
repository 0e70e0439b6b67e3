package rewrite

import (
	"slices"

	"lemmata/analysis/term"
)

// Literal is an atom or its negation.
type Literal struct {
	Atom     *term.Term
	Positive bool
}

// Case is a conjunction of literals.
type Case []Literal

// FailingCases returns conjunctions that together say when a normal form is
// false. None has a literal that could be dropped, and none follows from the
// others. It returns false if there would be more than limit.
func (r *Reducer) FailingCases(formula *term.Term, limit int) (cases []Case, ok bool) {
	err := r.guarded(func() {
		failing := r.connect(term.Not, formula, formula)
		cases, _ = r.cover(failing, failing, limit)
	})
	return cases, err == nil && len(cases) <= limit
}

// cover is the irredundant sum of products of Minato and Morreale: it returns
// cases whose disjunction, also returned, lies between lower and upper. It
// gives up, with more than limit cases, as soon as it has that many.
func (r *Reducer) cover(lower, upper *term.Term, limit int) ([]Case, *term.Term) {
	r.spend(1)
	switch {
	case lower == r.False:
		return nil, r.False
	case upper == r.True || limit < 1:
		return []Case{nil}, r.True
	}
	atom := slices.MaxFunc([]*term.Term{r.topAtom(lower), r.topAtom(upper)}, term.ByID)
	lower1, lower0 := r.cofactors(lower, atom)
	upper1, upper0 := r.cofactors(upper, atom)
	except := func(f, g *term.Term) *term.Term { return r.ite(g, r.False, f) }

	positive, covered1 := r.cover(except(lower1, upper0), upper1, limit)
	negative, covered0 := r.cover(except(lower0, upper1), upper0, limit-len(positive))
	var cases []Case
	for _, c := range positive {
		cases = append(cases, append(c, Literal{atom, true}))
	}
	for _, c := range negative {
		cases = append(cases, append(c, Literal{atom, false}))
	}
	if len(cases) > limit {
		return cases, r.True
	}
	rest := r.connect(term.Or, except(lower1, covered1), except(lower0, covered0))
	either, covered := r.cover(rest, r.connect(term.And, upper1, upper0), limit-len(cases))
	return append(cases, either...), r.connect(term.Or, r.decide(atom, covered1, covered0), covered)
}

// Readable returns a normal form as a plain tree in which decisions are
// written with not, and, or and implies.
func (r *Reducer) Readable(normal *term.Term) *term.Term {
	signature := r.Store.Signature
	done := map[*term.Term]*term.Term{}
	var readable func(*term.Term) *term.Term
	readable = func(t *term.Term) *term.Term {
		switch {
		case len(t.Args) == 0:
			return t
		case done[t] != nil:
		case t.Op == term.Decision:
			done[t] = r.spell(t, readable)
		default:
			args := make([]*term.Term, len(t.Args))
			for i, arg := range t.Args {
				args[i] = readable(arg)
			}
			if t.Is(term.Equal) && readsBetter(args[1], args[0]) {
				slices.Reverse(args)
			}
			done[t] = signature.Apply(t.Op, args...)
		}
		return done[t]
	}
	return readable(normal)
}

// readsBetter reports whether a belongs on the left of b in an equality: what
// is asked about goes before the value that it is compared with.
func readsBetter(a, b *term.Term) bool {
	isValue := func(t *term.Term) bool { return t.Op == term.Literal || t.Op.IsConstructor() }
	switch {
	case isValue(a) != isValue(b):
		return isValue(b)
	case (len(a.Args) == 0) != (len(b.Args) == 0):
		return len(b.Args) == 0
	}
	return a.Op.Name+a.Text < b.Op.Name+b.Text
}

func (r *Reducer) spell(f *term.Term, readable func(*term.Term) *term.Term) *term.Term {
	const mostClauses = 24
	signature := r.Store.Signature
	cases, ok := r.FailingCases(f, mostClauses)
	if !ok {
		return signature.Formula(term.If, readable(f.Args[0]), readable(f.Args[1]), readable(f.Args[2]))
	}
	// What all cases share is written once, as premises.
	var shared Case
	if len(cases) > 1 {
		shared = slices.DeleteFunc(slices.Clone(cases[0]), func(l Literal) bool {
			return slices.ContainsFunc(cases[1:], func(c Case) bool { return !slices.Contains(c, l) })
		})
	}
	spelt := func(c Case) Case {
		c = slices.Clone(c)
		for i := range c {
			c[i].Atom = readable(c[i].Atom)
		}
		return c
	}
	var clauses []*term.Term
	for _, c := range cases {
		own := slices.DeleteFunc(c, func(l Literal) bool { return slices.Contains(shared, l) })
		clauses = append(clauses, spelt(own).Denial(signature))
	}
	if len(shared) == 0 {
		return signature.Join(term.And, clauses)
	}
	return signature.Formula(term.Implies, spelt(shared).Formula(signature), signature.Join(term.And, clauses))
}

// Formula returns the literal as a tree.
func (l Literal) Formula(signature *term.Signature) *term.Term {
	if l.Positive {
		return l.Atom
	}
	return signature.Formula(term.Not, l.Atom)
}

// Formula returns the conjunction as a tree.
func (c Case) Formula(signature *term.Signature) *term.Term {
	literals := make([]*term.Term, len(c))
	for i, l := range c {
		literals[i] = l.Formula(signature)
	}
	return signature.Join(term.And, literals)
}

// Denial returns the formula that says the case never arises, with as few
// negations as it can.
func (c Case) Denial(signature *term.Signature) *term.Term {
	var premises, conclusions []*term.Term
	for _, l := range c {
		if l.Positive {
			premises = append(premises, l.Atom)
		} else {
			conclusions = append(conclusions, l.Atom)
		}
	}
	switch {
	case len(premises) == 0:
		return signature.Join(term.Or, conclusions)
	case len(conclusions) == 0:
		return signature.Formula(term.Not, signature.Join(term.And, premises))
	}
	return signature.Formula(term.Implies, signature.Join(term.And, premises), signature.Join(term.Or, conclusions))
}
