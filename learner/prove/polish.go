package prove

import (
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// maxEffort bounds how many pairs of monomials the interpreter has to multiply for
// one `red`. It does that many in about a tenth of a second.
const maxEffort = 320

// Passage is one case, ready to be written.
type Passage struct {
	Assumptions []*rewrite.Equation
	Premises    []*proof.Instance
	// IsOpen is set if it does not reduce to true. Conjecture, unless nil, would close it.
	IsOpen     bool
	Conjecture *term.Term
}

// simplify returns a proof of the branch that has no needless case.
func (b *branch) simplify(t *tree) *tree {
	if t == nil || t.sides == nil {
		return t
	}
	if premises, ok := b.closing(t.instances()); ok && b.effort(premises) <= maxEffort {
		return &tree{premises: premises}
	}
	simpler := &tree{}
	for _, s := range t.sides {
		simpler.sides = append(simpler.sides, side{s.Literal, b.assume(s.Literal).simplify(s.tree)})
	}
	// The proof of one side may do for all.
	for _, s := range simpler.sides {
		if s.tree != nil && s.isClosed() && b.accepts(s.tree) {
			return s.tree
		}
	}
	return simpler
}

// accepts reports whether a tree proves the branch.
func (b *branch) accepts(t *tree) bool {
	switch {
	case b.isEmpty || t == nil:
		return b.isEmpty
	case t.sides == nil:
		_, ok := b.closing(t.premises)
		return ok
	}
	return !slices.ContainsFunc(t.sides, func(s side) bool { return !b.assume(s.Literal).accepts(s.tree) })
}

// passages writes a tree out, with more splits wherever the interpreter would be slow.
func (b *branch) passages(t *tree, conjecture func(*branch) *term.Term) (passages []Passage) {
	if t == nil || b.isEmpty {
		return nil
	}
	sides := t.sides
	if sides == nil {
		premises, ok := b.closing(t.premises)
		if !ok {
			return []Passage{{Assumptions: b.needed(nil), IsOpen: true, Conjecture: conjecture(b)}}
		}
		if sides = b.lighter(premises); sides == nil {
			return []Passage{{Assumptions: b.needed(premises), Premises: premises}}
		}
	}
	for _, s := range sides {
		passages = append(passages, b.assume(s.Literal).passages(s.tree, conjecture)...)
	}
	return passages
}

// needed returns the assumptions, but for restated ones that the goal is closed without.
func (b *branch) needed(premises []*proof.Instance) (equations []*rewrite.Equation) {
	kept := b.assumptions
	for i, a := range slices.Backward(b.assumptions) {
		if a.isRestated {
			fewer := &branch{obligation: b.obligation, assumptions: slices.Delete(slices.Clone(kept), i, i+1)}
			fewer.rebuild()
			if used, ok := fewer.closing(premises); ok && len(used) == len(premises) && fewer.effort(premises) <= maxEffort {
				kept = fewer.assumptions
			}
		}
	}
	for _, a := range kept {
		equations = append(equations, a.Equation)
	}
	return equations
}

func (b *branch) withPremises(premises []*proof.Instance) *term.Term {
	formula := b.Formula
	for _, premise := range slices.Backward(premises) {
		formula = b.signature.Formula(term.Implies, premise.Formula, formula)
	}
	return b.system.Unfolded(formula)
}

// effort estimates the interpreter's work on the goal with some premises.
func (b *branch) effort(premises []*proof.Instance) (total float64) {
	size := func(formula *term.Term) float64 {
		monomials, _ := b.Reducer().Monomials(b.value(formula))
		return max(1, monomials)
	}
	var add func(*term.Term)
	add = func(formula *term.Term) {
		if formula.Op.Role.IsConnective() {
			total += size(formula.Args[0]) * size(formula.Args[len(formula.Args)-1]) * float64(len(formula.Args)-1)
			// It then compares each two monomials of the result, which is about a sixth of the work.
			total += size(formula) * size(formula) / 6
		}
		for _, arg := range formula.Args {
			if arg.Sort == b.signature.Bool() {
				add(arg)
			}
		}
	}
	add(b.withPremises(premises))
	return total
}

// lighter returns the split that most eases a closed goal that is too slow, or nil.
func (b *branch) lighter(premises []*proof.Instance) (best []side) {
	const mostTried = 8
	least := 2 * b.effort(premises)
	if least <= 2*maxEffort || len(b.assumptions) > maxSplits || b.ctx.Err() != nil {
		return nil
	}
	var atoms []*term.Term
	for sub := range b.withPremises(premises).Subterms() {
		if sub.Sort == b.signature.Bool() && !sub.Op.Role.IsConnective() && len(atoms) < mostTried {
			if atom := b.atomIn(b.value(sub), b.Reducer().True); atom != nil && !slices.ContainsFunc(atoms, atom.Equal) {
				atoms = append(atoms, atom)
			}
		}
	}
	for _, atom := range atoms {
		leaf := &tree{premises: premises}
		sides, total := []side{{rewrite.Literal{Atom: atom, Positive: true}, leaf}, {rewrite.Literal{Atom: atom}, leaf}}, 0.0
		for _, s := range sides {
			if next := b.assume(s.Literal); !next.isEmpty {
				if total += next.effort(premises); !next.accepts(leaf) {
					total += least
				}
			}
		}
		if total < least {
			best, least = sides, total
		}
	}
	return best
}
