package rewrite

import (
	"slices"

	"lemmata/analysis/term"
)

// A Boolean normal form is true, false, an atom, or a [term.Decision] on its
// youngest atom. An atom is any other normal term of sort Bool.
//
// The youngest atom is on top so that adding a premise to a formula builds new
// nodes above the old ones and leaves those shared.

// stepConnective is step for not, and, or, xor, implies and iff. Equations on
// and and xor apply to the polynomial. Those on the others apply only to the
// term as it stands, because the interpreter expands it straight afterwards.
func (r *Reducer) stepConnective(t *term.Term, set *ruleSet) (*term.Term, bool) {
	role := t.Op.Role
	if role == term.Not || role == term.Implies || role == term.Iff {
		if next := r.rewrite(t, t.Args, set, 1<<Always); next != nil {
			return next, false
		}
	}
	var pair [2]*term.Term
	args := append(pair[:0], t.Args...)
	r.normalizeArguments(t.Op, args, allArguments)
	if slices.ContainsFunc(args, func(arg *term.Term) bool { return arg.Sort.IsError() }) {
		return r.Store.Apply(t.Op, args...), true
	}
	if role == term.Or && set != noRules {
		if next := r.rewrite(t, args, set, 1<<Always); next != nil {
			return next, false
		}
	}
	formula := r.connect(role, args[0], args[len(args)-1])
	if next := r.rewritePolynomial(formula); next != nil {
		return next, false
	}
	return formula, true
}

func (r *Reducer) connect(role term.Role, a, b *term.Term) *term.Term {
	switch role {
	case term.Not:
		return r.ite(a, r.False, r.True)
	case term.And:
		return r.ite(a, b, r.False)
	case term.Or:
		return r.ite(a, r.True, b)
	case term.Implies:
		return r.ite(a, b, r.True)
	case term.Iff:
		return r.ite(a, b, r.connect(term.Not, b, b))
	default:
		return r.ite(a, r.connect(term.Not, b, b), b)
	}
}

// Connect joins normal forms by a connective, by propositional logic alone.
func (r *Reducer) Connect(role term.Role, formulas ...*term.Term) (joined *term.Term, err error) {
	err = r.guarded(func() { joined = r.connect(role, formulas[0], formulas[len(formulas)-1]) })
	return joined, err
}

// ite returns the normal form of "if f then g else h".
func (r *Reducer) ite(f, g, h *term.Term) *term.Term {
	switch {
	case f == r.True || g == h:
		return g
	case f == r.False:
		return h
	case g == r.True && h == r.False:
		return f
	}
	key := [3]int32{f.ID, g.ID, h.ID}
	if known := r.decisions[key]; known != nil {
		return known
	}
	r.spend(1)
	atom := r.topAtom(f)
	for _, other := range [...]*term.Term{r.topAtom(g), r.topAtom(h)} {
		if other != nil && other.ID > atom.ID {
			atom = other
		}
	}
	f1, f0 := r.cofactors(f, atom)
	g1, g0 := r.cofactors(g, atom)
	h1, h0 := r.cofactors(h, atom)
	result := r.decide(atom, r.ite(f1, g1, h1), r.ite(f0, g0, h0))
	r.decisions[key] = result
	return result
}

func (r *Reducer) decide(atom, whenTrue, whenFalse *term.Term) *term.Term {
	switch {
	case whenTrue == whenFalse:
		return whenTrue
	case whenTrue == r.True && whenFalse == r.False:
		return atom
	}
	return r.Store.Apply(term.Decision, atom, whenTrue, whenFalse)
}

// topAtom returns the atom that f decides first, or nil if f is constant.
func (r *Reducer) topAtom(f *term.Term) *term.Term {
	switch {
	case f == r.True || f == r.False:
		return nil
	case f.Op == term.Decision:
		return f.Args[0]
	}
	return f
}

// cofactors returns f when atom is true and when it is false. No atom of f is
// younger.
func (r *Reducer) cofactors(f, atom *term.Term) (whenTrue, whenFalse *term.Term) {
	switch {
	case f == atom:
		return r.True, r.False
	case f.Op == term.Decision && f.Args[0] == atom:
		return f.Args[1], f.Args[2]
	}
	return f, f
}

// Atoms returns the atoms of a Boolean normal form, oldest first.
func (r *Reducer) Atoms(formula *term.Term) []*term.Term {
	var atoms []*term.Term
	seen := map[*term.Term]bool{r.True: true, r.False: true}
	var walk func(*term.Term)
	walk = func(f *term.Term) {
		switch {
		case seen[f]:
		case f.Op == term.Decision:
			seen[f] = true
			for _, arg := range f.Args {
				walk(arg)
			}
		default:
			seen[f] = true
			atoms = append(atoms, f)
		}
	}
	walk(formula)
	slices.SortFunc(atoms, term.ByID)
	return atoms
}

// Valuation says which atoms are true. The others are false.
type Valuation map[*term.Term]bool

// Witness returns a valuation under which a normal form other than false holds.
func (r *Reducer) Witness(formula *term.Term) Valuation {
	valuation := Valuation{}
	for formula != r.True {
		atom := r.topAtom(formula)
		whenTrue, whenFalse := r.cofactors(formula, atom)
		if formula = whenFalse; whenFalse == r.False {
			formula, valuation[atom] = whenTrue, true
		}
	}
	return valuation
}

// Holds reports whether a normal form is true under a valuation.
func (r *Reducer) Holds(formula *term.Term, valuation Valuation) bool {
	for atom := r.topAtom(formula); atom != nil; atom = r.topAtom(formula) {
		whenTrue, whenFalse := r.cofactors(formula, atom)
		if formula = whenFalse; valuation[atom] {
			formula = whenTrue
		}
	}
	return formula == r.True
}
