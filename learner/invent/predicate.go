package invent

import (
	"cmp"
	"slices"
	"strconv"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Predicate takes a sequence, and the values that its elements are compared with.
type Predicate struct {
	*term.Op
	sequence *sequence
	// rest is what must hold once the prefix has ended, or nil if it may not end.
	rest *Predicate
	// later, unless nil, stands in for the test: it must hold of what follows each element.
	// If that only says that the element is absent, membership may be the author's word for it.
	later      *Predicate
	membership *term.Op
	// test is on the fields of an element and on the parameters, which are variables.
	test       rewrite.Case
	parameters []*term.Term
	// passed has the arguments of rest or of later, but for the sequence.
	passed []*term.Term
}

// Uses returns the invented predicate that its definition needs, or nil.
func (p *Predicate) Uses() *Predicate {
	if p.membership != nil {
		return nil
	}
	return cmp.Or(p.rest, p.later)
}

func variable(stem string, number int, sort *term.Sort) *term.Term {
	return term.NewVariable(stem+strconv.Itoa(number), sort)
}

// Equations defines it. Their variables are yet to be named.
func (p *Predicate) Equations(signature *term.Signature) []*rewrite.Equation {
	of := func(list *term.Term) *term.Term {
		return signature.Apply(p.Op, append([]*term.Term{list}, p.parameters...)...)
	}
	rest := variable("rest", 0, p.sequence.sort)
	whole, test := p.sequence.before(signature, p.sequence.fields(), rest), p.testBefore(signature, rest)
	right := signature.Formula(term.And, test, of(rest))
	if p.rest != nil {
		right = signature.Formula(term.If, test, of(rest), signature.Apply(p.rest.Op, append([]*term.Term{whole}, p.passed...)...))
	}
	return []*rewrite.Equation{{Left: of(p.sequence.empty), Right: signature.Formula(term.True)}, {Left: of(whole), Right: right}}
}

// testBefore returns what it asks of the first element, given the others.
func (p *Predicate) testBefore(signature *term.Signature, rest *term.Term) *term.Term {
	switch {
	case p.membership != nil:
		return signature.Formula(term.Not, p.sequence.member(signature, p.membership, p.passed[0], rest))
	case p.later != nil:
		return signature.Apply(p.later.Op, rest, p.passed[0])
	}
	return p.test.Formula(signature)
}

// World is one in which the predicates of an inventor have their meaning.
type World struct {
	machine.World
	Inventor *Inventor
}

// Evaluate knows an invented predicate only on top of a term.
func (w World) Evaluate(ground *term.Term) *term.Term {
	p := w.Inventor.PredicateOf(ground)
	if p == nil {
		return w.World.Evaluate(ground)
	}
	values := make([]*term.Term, len(ground.Args))
	for i, arg := range ground.Args {
		if values[i] = w.World.Evaluate(arg); values[i] == nil {
			return nil
		}
	}
	truth := term.False
	if p.holds(w.World, p.sequence.elements(values[0]), values[1:]) {
		truth = term.True
	}
	return w.Store().Apply(w.Store().Signature.Builtin(truth))
}

func (p *Predicate) holds(w machine.World, elements [][]*term.Term, values []*term.Term) bool {
	variables := slices.Concat(p.sequence.fields(), p.parameters)
	for i, fields := range elements {
		known, passed := slices.Concat(fields, values), make([]*term.Term, len(p.passed))
		for n, argument := range p.passed {
			passed[n] = known[slices.IndexFunc(variables, argument.Equal)]
		}
		if p.later != nil && !p.later.holds(w, elements[i+1:], passed) {
			return false
		}
		if !passes(w, p.test, variables, known) {
			return p.rest != nil && p.rest.holds(w, elements[i:], passed)
		}
	}
	return true
}

func passes(w machine.World, test rewrite.Case, variables, values []*term.Term) bool {
	return !slices.ContainsFunc(test, func(l rewrite.Literal) bool {
		value := w.Evaluate(w.Store().Share(w.Store().Signature.Substitute(l.Atom, variables, values)))
		return value == nil || value.Is(term.True) != l.Positive
	})
}
