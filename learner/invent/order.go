package invent

import (
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Orders returns the atoms which say that a sequence has no element twice, is in some
// order, or stays on one side of another observation: those that hold in all of some states.
func (in *Inventor) Orders(w machine.World, states []int, subject *term.Term, observations []*term.Term) (atoms []*term.Term) {
	q, signature := sequenceOf(in.Outline, subject.Sort), in.Outline.Signature
	if q == nil {
		return nil
	}
	lists := q.valuesIn(w, states, subject)
	if !slices.ContainsFunc(lists, func(elements [][]*term.Term) bool { return len(elements) > 2 }) {
		return nil
	}
	for i, later := range q.fields() {
		earlier := variable("earlier", 0, later.Sort)
		for _, relation := range append(in.comparisons(q, later, earlier), rewrite.Literal{Atom: signature.Formula(term.Equal, later, earlier)}) {
			if !slices.ContainsFunc(lists, func(elements [][]*term.Term) bool { return !areRelated(w, elements, i, relation, earlier, later) }) {
				atoms = append(atoms, signature.Apply(in.pairwise(q, i, relation).Op, subject))
			}
		}
		for _, bound := range observations {
			for _, relation := range in.comparisons(q, later, bound) {
				if allPass(w, states, lists, relation, append(q.fields(), term.Variables(subject)...)) {
					atoms = append(atoms, in.atom(q, subject, []rewrite.Case{{relation}}))
				}
			}
		}
	}
	return atoms
}

// comparisons returns all that the system's own relations can say of two terms.
func (in *Inventor) comparisons(q *sequence, a, b *term.Term) (literals []rewrite.Literal) {
	signature := in.Outline.Signature
	for _, op := range in.Outline.Functions {
		if op.Arity() != 2 || op.Ranks[0].Result != signature.Bool() || slices.ContainsFunc(op.Ranks[0].Args, q.sort.Leq) || !a.Sort.SameKind(b.Sort) ||
			slices.ContainsFunc(op.Ranks[0].Args, func(sort *term.Sort) bool { return !sort.SameKind(a.Sort) }) {
			continue
		}
		for _, positive := range []bool{true, false} {
			literals = append(literals, rewrite.Literal{Atom: signature.Apply(op, a, b), Positive: positive}, rewrite.Literal{Atom: signature.Apply(op, b, a), Positive: positive})
		}
	}
	return literals
}

// allPass tests each element of each list. The variables are the fields, and then the state.
func allPass(w machine.World, states []int, lists [][][]*term.Term, test rewrite.Literal, variables []*term.Term) bool {
	for n, elements := range lists {
		for _, fields := range elements {
			if !passes(w, rewrite.Case{test}, variables, append(slices.Clip(fields), w.Constant(states[n]))) {
				return false
			}
		}
	}
	return true
}

// areRelated tests one field of each element against that of each later one.
func areRelated(w machine.World, elements [][]*term.Term, field int, relation rewrite.Literal, earlier, later *term.Term) bool {
	for i, first := range elements {
		for _, second := range elements[i+1:] {
			if !passes(w, rewrite.Case{relation}, []*term.Term{earlier, later}, []*term.Term{first[field], second[field]}) {
				return false
			}
		}
	}
	return true
}

func (in *Inventor) pairwise(q *sequence, field int, relation rewrite.Literal) *Predicate {
	later, _ := in.predicate(q, []rewrite.Case{{relation}})
	p, name := &Predicate{sequence: q, later: later, passed: q.fields()[field:][:1]}, "ordered"
	if relation.Atom.Is(term.Equal) {
		// The author's own word for membership reads best, and needs no lemma to connect it.
		later.Form[0], name, p.membership = "lacks", "distinct", q.membership(in.Outline)
	}
	if i := slices.IndexFunc(in.predicates, func(old *Predicate) bool { return old.later == later }); i >= 0 {
		return in.predicates[i]
	}
	return in.declare(p, name)
}
