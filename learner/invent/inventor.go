package invent

import (
	"fmt"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// maxAtoms bounds how many are proposed for one sequence.
const maxAtoms = 24

// Inventor keeps the predicates of one system. It belongs to one goroutine.
type Inventor struct {
	Outline    *machine.Outline
	predicates []*Predicate
}

// PredicateOf returns the invented one that an atom applies, or nil.
func (in *Inventor) PredicateOf(atom *term.Term) *Predicate {
	if i := atom.Op.ID - in.Outline.Signature.Size(); i >= 0 && i < len(in.predicates) {
		return in.predicates[i]
	}
	return nil
}

// Propose returns atoms that describe what an observation holds in some states, if it
// is a sequence of at most two runs of like elements. The elements are compared with
// other observations. All have no variable but the state.
func (in *Inventor) Propose(w machine.World, states []int, subject *term.Term, observations []*term.Term) (atoms []*term.Term) {
	q := sequenceOf(in.Outline, subject.Sort)
	if q == nil {
		return nil
	}
	tests, variables := in.tests(w, q, observations), append(q.fields(), term.Variables(subject)...)
	seen := map[string]bool{}
	for n, elements := range q.valuesIn(w, states, subject) {
		var runs [][]int
		for _, fields := range elements {
			var passed []int
			for i, t := range tests {
				if passes(w, rewrite.Case{t.Literal}, variables, append(slices.Clip(fields), w.Constant(states[n]))) {
					passed = append(passed, i)
				}
			}
			runs = append(runs, passed)
		}
		if runs = slices.CompactFunc(runs, slices.Equal); len(runs) > 2 {
			return nil
		}
		if key := fmt.Sprint(runs); !seen[key] && len(runs) > 0 {
			seen[key] = true
			atoms = append(atoms, in.describe(q, subject, tests, runs)...)
		}
	}
	var distinct []*term.Term
	for _, atom := range atoms {
		if !slices.ContainsFunc(distinct, atom.Equal) && len(distinct) < maxAtoms {
			distinct = append(distinct, atom)
		}
	}
	return distinct
}

// Absences returns atoms which say that variables are not in a sequence, unless the
// system has a way of its own to say that.
func (in *Inventor) Absences(subject *term.Term, variables []*term.Term) (atoms []*term.Term) {
	q, signature := sequenceOf(in.Outline, subject.Sort), in.Outline.Signature
	if q == nil || q.record != nil || q.membership(in.Outline) != nil {
		return nil
	}
	for _, v := range variables {
		if v.Sort == q.element {
			p, _ := in.predicate(q, []rewrite.Case{{{Atom: signature.Formula(term.Equal, q.fields()[0], v)}}})
			p.Form[0], atoms = "lacks", append(atoms, signature.Apply(p.Op, subject, v))
		}
	}
	return atoms
}

// test compares one field with an observation.
type test struct {
	rewrite.Literal
	field int
}

// tests says that a field is an observation, or one constructor away from one, or the
// other of two values.
func (in *Inventor) tests(w machine.World, q *sequence, observations []*term.Term) (tests []test) {
	signature := in.Outline.Signature
	for i, field := range q.fields() {
		add := func(left, right *term.Term, positive bool) {
			tests = append(tests, test{rewrite.Literal{Atom: signature.Formula(term.Equal, left, right), Positive: positive}, i})
		}
		for _, observed := range observations {
			if !observed.Sort.Leq(field.Sort) {
				continue
			}
			if add(field, observed, true); len(w.Domain(field.Sort)) == 2 {
				add(field, observed, false)
			}
			for _, op := range append(slices.Clip(in.Outline.Constructors), signature.Builtin(term.Successor)) {
				if op != nil && op.Arity() == 1 && field.Sort.Leq(op.Ranks[0].Args[0]) && op.Builds(field.Sort) {
					add(signature.Apply(op, field), observed, true)
					add(field, signature.Apply(op, observed), true)
				}
			}
		}
	}
	return tests
}

// describe returns an atom for each way to say what some runs are, given the tests that each passes.
func (in *Inventor) describe(q *sequence, subject *term.Term, tests []test, runs [][]int) (atoms []*term.Term) {
	ways := [][]rewrite.Case{nil}
	for _, passed := range runs {
		var longer [][]rewrite.Case
		for _, way := range ways {
			for _, description := range descriptions(tests, passed) {
				longer = append(longer, append(slices.Clip(way), description))
			}
		}
		ways = longer
	}
	for _, way := range ways[:min(len(ways), maxAtoms)] {
		atoms = append(atoms, in.atom(q, subject, way))
	}
	return atoms
}

// atom says that a sequence consists of some runs.
func (in *Inventor) atom(q *sequence, subject *term.Term, runs []rewrite.Case) *term.Term {
	p, observed := in.predicate(q, runs)
	return in.Outline.Signature.Apply(p.Op, append([]*term.Term{subject}, observed...)...)
}

// descriptions have one passed test for each field that has any: an equality, if there is one.
func descriptions(tests []test, passed []int) (all []rewrite.Case) {
	for len(passed) > 0 {
		field := tests[passed[0]].field
		own := slices.DeleteFunc(slices.Clone(passed), func(i int) bool { return tests[i].field != field })
		passed = passed[len(own):]
		if slices.ContainsFunc(own, func(i int) bool { return tests[i].Positive }) {
			own = slices.DeleteFunc(own, func(i int) bool { return !tests[i].Positive })
		}
		shorter := all
		if all = nil; shorter == nil {
			shorter = []rewrite.Case{nil}
		}
		for _, description := range shorter {
			for _, i := range own {
				all = append(all, append(slices.Clip(description), tests[i].Literal))
			}
		}
	}
	return all
}

// predicate returns the one for some runs, and the observations that are its parameters.
func (in *Inventor) predicate(q *sequence, runs []rewrite.Case) (_ *Predicate, observed []*term.Term) {
	signature, p := in.Outline.Signature, &Predicate{sequence: q}
	abstract := func(t *term.Term) *term.Term {
		if !slices.Contains(in.Outline.Observers, t.Op) && (!t.IsVariable() || slices.ContainsFunc(q.fields(), t.Equal)) {
			return nil
		}
		if !slices.ContainsFunc(observed, t.Equal) {
			observed, p.parameters = append(observed, t), append(p.parameters, variable("parameter", len(observed), t.Sort))
		}
		return p.parameters[slices.IndexFunc(observed, t.Equal)]
	}
	for _, l := range runs[0] {
		p.test = append(p.test, rewrite.Literal{Atom: signature.Replace(l.Atom, abstract), Positive: l.Positive})
	}
	name := "all"
	if len(runs) > 1 {
		var needed []*term.Term
		p.rest, needed = in.predicate(q, runs[1:])
		for _, t := range needed {
			name, p.passed = "gap", append(p.passed, abstract(t))
		}
	}
	for _, old := range in.predicates {
		if old.sequence.sort == q.sort && old.later == nil && old.rest == p.rest && slices.EqualFunc(old.passed, p.passed, (*term.Term).Equal) &&
			old.test.Formula(signature).Equal(p.test.Formula(signature)) {
			return old, observed
		}
	}
	return in.declare(p, name), observed
}

func (in *Inventor) declare(p *Predicate, name string) *Predicate {
	signature := in.Outline.Signature
	rank := term.Rank{Args: []*term.Sort{p.sequence.sort}, Result: signature.Bool()}
	for _, parameter := range p.parameters {
		rank.Args = append(rank.Args, parameter.Sort)
	}
	p.Op = &term.Op{Name: name, Form: []string{name}, Ranks: []term.Rank{rank}, ID: signature.Size() + len(in.predicates)}
	in.predicates = append(in.predicates, p)
	return p
}

// Name numbers the predicates that some formulas need, past the words that the
// signature has, and returns them in an order in which they can be defined.
func (in *Inventor) Name(formulas []*term.Term) (needed []*Predicate) {
	counts := map[string]int{}
	var need func(*Predicate)
	need = func(p *Predicate) {
		if p == nil || slices.Contains(needed, p) {
			return
		}
		need(p.Uses())
		for stem, first := p.Form[0], true; first || in.Outline.Signature.IsKeyword(p.Name); first = false {
			counts[stem]++
			p.Name = fmt.Sprint(stem, counts[stem])
		}
		needed = append(needed, p)
	}
	for _, formula := range formulas {
		for sub := range formula.Subterms() {
			need(in.PredicateOf(sub))
		}
	}
	return needed
}
