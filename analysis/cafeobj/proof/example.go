package proof

import (
	"cmp"
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Bounds on a negative example.
const (
	maxStuckCases = 6
	maxLiterals   = 32
)

// Examples describes the states in which the goal fails, with variables for
// the passage's arbitrary constants. If the property is true, none of them is
// reachable. Each case is one way to fail, and shared is what all have in
// common. A lemma that denies some part of shared closes the goal.
func (g *Goal) Examples() (shared rewrite.Case, cases []rewrite.Case, err error) {
	residue, err := g.Residue()
	if err != nil || g.State == nil {
		return nil, nil, err
	}
	assumed := g.AssumedLiterals()
	failing, few := g.reducer.FailingCases(residue, maxStuckCases)
	if few && len(failing) > 1 {
		for _, c := range failing {
			cases = append(cases, g.generalise(slices.Concat(assumed, c)))
		}
	}
	for _, atom := range g.reducer.Atoms(residue) {
		// The goal holds whenever the atom does, or whenever it does not.
		for _, role := range []term.Role{term.Or, term.Implies} {
			if either, _ := g.reducer.Connect(role, atom, residue); either == g.reducer.True {
				assumed = append(assumed, rewrite.Literal{Atom: atom, Positive: role == term.Or})
			}
		}
	}
	return g.generalise(assumed), cases, nil
}

// AssumedLiterals returns the assumptions that still apply and that say more
// than what a constant stands for.
func (g *Goal) AssumedLiterals() (literals rewrite.Case) {
	signature := g.Signature
	for _, e := range g.Assumptions {
		switch {
		case e.Condition != nil, len(term.Variables(e.Left)) > 0, g.System.IsArbitrary(e.Left.Op), !applies(g.reducer, e):
		case e.Right.Is(term.True), e.Right.Is(term.False):
			literals = append(literals, rewrite.Literal{Atom: e.Left, Positive: e.Right.Is(term.True)})
		default:
			literals = append(literals, rewrite.Literal{Atom: signature.Formula(term.Equal, e.Left, e.Right), Positive: true})
		}
	}
	return literals
}

// generalise turns ground literals into literals about any state.
func (g *Goal) generalise(ground rewrite.Case) (general rewrite.Case) {
	signature := g.Signature
	ground = slices.Clone(ground)
	for i := range ground {
		ground[i].Atom = g.expand(g.reducer.Readable(ground[i].Atom))
	}
	for _, l := range g.withAliases(ground) {
		l.Atom = signature.Replace(l.Atom, func(t *term.Term) *term.Term {
			if t.Equal(g.State) || g.System.IsArbitrary(t.Op) && !g.System.IsState(t) {
				return term.NewVariable(t.Op.Name, t.Sort)
			}
			return nil
		})
		if g.isGeneral(l.Atom) && !slices.ContainsFunc(general, func(old rewrite.Literal) bool { return sameAtom(old.Atom, l.Atom) }) {
			general = append(general, l)
		}
	}
	if len(general) > maxLiterals {
		slices.SortStableFunc(general, func(a, b rewrite.Literal) int { return cmp.Compare(a.Atom.Size(), b.Atom.Size()) })
	}
	return general[:min(len(general), maxLiterals)]
}

// expand replaces each arbitrary constant by what the passage says it is.
func (g *Goal) expand(t *term.Term) *term.Term {
	return g.Signature.Replace(t, func(sub *term.Term) *term.Term {
		if g.System.IsArbitrary(sub.Op) {
			if value, err := g.reducer.Reduce(sub); err == nil {
				return g.reducer.Readable(value)
			}
		}
		return nil
	})
}

// withAliases adds the literals that follow from naming a term: given
// top(queue(s)) = k, whatever is said of k is said of top(queue(s)). That lets
// a lemma do without a variable for k.
func (g *Goal) withAliases(literals rewrite.Case) rewrite.Case {
	signature := g.Signature
	all := slices.Clone(literals)
	for n, naming := range literals {
		if !naming.Positive || !naming.Atom.Is(term.Equal) {
			continue
		}
		for side, constant := range naming.Atom.Args {
			alias := naming.Atom.Args[1-side]
			if !g.System.IsArbitrary(constant.Op) || g.System.IsArbitrary(alias.Op) || alias.Contains(constant.Equal) {
				continue
			}
			for i, l := range all {
				if i != n && l.Atom.Contains(constant.Equal) && len(all) < 4*maxLiterals {
					l.Atom = signature.Substitute(l.Atom, []*term.Term{constant}, []*term.Term{alias})
					all = append(all, l)
				}
			}
		}
	}
	return all
}

// isGeneral reports whether an atom could stand in an invariant.
func (g *Goal) isGeneral(atom *term.Term) bool {
	if atom.Is(term.Equal) && atom.Args[0].Equal(atom.Args[1]) {
		return false
	}
	return !atom.Contains(func(t *term.Term) bool {
		return t.Sort.IsError() || t.Is(term.If) || t.Op.ID >= g.System.Module.Signature().Size() || g.System.IsState(t) && !t.IsVariable()
	})
}

func sameAtom(a, b *term.Term) bool {
	return a.Equal(b) || a.Op == b.Op && a.Op.Comm && a.Args[0].Equal(b.Args[1]) && a.Args[1].Equal(b.Args[0])
}
