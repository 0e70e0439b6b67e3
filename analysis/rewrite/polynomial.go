package rewrite

import (
	"slices"

	"lemmata/analysis/term"
)

// The interpreter's Boolean normal form is a polynomial: an xor of
// conjunctions of atoms. It is built here only for equations that look at it.

// monomials returns the conjunctions of a formula's polynomial. The empty one
// stands for true.
func (r *Reducer) monomials(f *term.Term) [][]*term.Term {
	r.spend(1)
	switch f {
	case r.False:
		return nil
	case r.True:
		return [][]*term.Term{nil}
	}
	atom, without, with := r.davio(f)
	all := r.monomials(without)
	for _, monomial := range r.monomials(with) {
		all = append(all, append(monomial, atom))
	}
	return all
}

// davio splits f into `without xor (atom and with)`.
func (r *Reducer) davio(f *term.Term) (atom, without, with *term.Term) {
	atom = r.topAtom(f)
	whenTrue, whenFalse := r.cofactors(f, atom)
	return atom, whenFalse, r.connect(term.Xor, whenTrue, whenFalse)
}

// Monomials counts the conjunctions in the interpreter's normal form of a
// formula, which is what its time depends on, without building them.
func (r *Reducer) Monomials(formula *term.Term) (total float64, err error) {
	counts := map[*term.Term]float64{r.False: 0, r.True: 1}
	var count func(*term.Term) float64
	count = func(f *term.Term) float64 {
		if _, known := counts[f]; !known {
			_, without, with := r.davio(f)
			counts[f] = count(without) + count(with)
		}
		return counts[f]
	}
	err = r.guarded(func() { total = count(formula) })
	return total, err
}

// polynomialOperands returns a decision as the operands of and, if it is one
// conjunction, or of xor, if it is several.
func (r *Reducer) polynomialOperands(op *term.Op, f *term.Term) ([]*term.Term, bool) {
	if op.Role != term.And && op.Role != term.Xor {
		return []*term.Term{f}, matchesIdentity(op)
	}
	monomials := r.monomials(f)
	if op.Role == term.And {
		return monomials[0], len(monomials) == 1
	}
	return r.conjunctions(monomials), len(monomials) > 1
}

func (r *Reducer) conjunctions(monomials [][]*term.Term) []*term.Term {
	formulas := make([]*term.Term, len(monomials))
	for i, monomial := range monomials {
		formulas[i] = r.True
		for _, atom := range monomial {
			formulas[i] = r.connect(term.And, formulas[i], atom)
		}
	}
	return formulas
}

// rewritePolynomial applies the equations on and to each conjunction of f, or
// else one equation on xor. It returns nil if none applies.
func (r *Reducer) rewritePolynomial(f *term.Term) *term.Term {
	and, xor := r.Store.Signature.Builtin(term.And), r.Store.Signature.Builtin(term.Xor)
	onAnd, onXor := r.rulesFor(and), r.rulesFor(xor)
	if f.Op != term.Decision || onAnd == noRules && onXor == noRules {
		return nil
	}
	monomials := r.monomials(f)
	operands := r.conjunctions(monomials)
	kept := r.False
	var rewritten []*term.Term
	for i, monomial := range monomials {
		if next := r.rewrite(operands[i], monomial, onAnd, 1<<Always); next != nil {
			rewritten = append(rewritten, next)
		} else {
			kept = r.connect(term.Xor, kept, operands[i])
		}
	}
	if len(rewritten) > 0 {
		return r.chain(xor, slices.Concat(rewritten, []*term.Term{kept}))
	}
	return r.rewrite(f, operands, onXor, 1<<Always)
}
