package ilp

import (
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// plan is an order in which to give variables values and to test literals.
type plan struct {
	// variables start with the state, whether or not the case has one.
	variables []*term.Term
	steps     []step
}

// step tests a literal or, if it has a pattern, fits that to some values: those of
// a source, or else all of its sort.
type step struct {
	rewrite.Literal
	pattern, source *term.Term
}

// plan tests each literal as soon as its variables have values, and takes the
// literal that needs the fewest guesses first.
func (e *Evidence) plan(c rewrite.Case) plan {
	p := plan{variables: []*term.Term{term.NewVariable("the state", e.outline.Signature.Bool())}}
	for _, l := range c {
		for _, variable := range term.Variables(l.Atom) {
			if e.outline.IsState(variable) {
				p.variables[0] = variable
			}
		}
	}
	for rest := slices.Clone(c); len(rest) > 0; {
		best, least := 0, 0
		for i, l := range rest {
			trial := plan{variables: slices.Clip(p.variables)}
			if cost := e.bind(&trial, l); i == 0 || cost < least {
				best, least = i, cost
			}
		}
		e.bind(&p, rest[best])
		p.steps, rest = append(p.steps, step{Literal: rest[best]}), slices.Delete(rest, best, best+1)
	}
	return p
}

// bind adds the steps that give values to the variables of a literal, and returns how costly they are.
func (e *Evidence) bind(p *plan, l rewrite.Literal) (cost int) {
	isFree := func(t *term.Term) bool { return t.IsVariable() && !slices.ContainsFunc(p.variables, t.Equal) }
	var fitted func(*term.Term) []*term.Term
	fitted = func(t *term.Term) (variables []*term.Term) {
		if isFree(t) {
			return []*term.Term{t}
		}
		for _, arg := range t.Args {
			if t.Op.IsFree() && e.outline.IsConstructor(t.Op) {
				variables = append(variables, fitted(arg)...)
			}
		}
		return variables
	}
	add := func(pattern, source *term.Term) {
		p.steps, p.variables = append(p.steps, step{pattern: pattern, source: source}), append(p.variables, term.Variables(fitted(pattern)...)...)
	}
	var guess func(*term.Term)
	guess = func(t *term.Term) {
		// What is said to be somewhere is looked for among what the state holds.
		if len(fitted(t)) > 0 && (l.Positive || t.IsVariable()) {
			add(t, nil)
			cost += 4
		}
		for _, arg := range t.Args {
			guess(arg)
		}
	}
	if sides := l.Atom.Args; l.Positive && l.Atom.Is(term.Equal) {
		pattern, source := sides[1], sides[0]
		if len(fitted(pattern)) == 0 || len(fitted(source)) > 0 && !source.Contains(e.outline.IsState) && pattern.Contains(e.outline.IsState) {
			pattern, source = source, pattern
		}
		if guess(source); len(fitted(pattern)) > 0 {
			add(pattern, source)
			cost++
		}
	}
	if guess(l.Atom); cost > 0 && (!l.Positive || !l.Atom.Contains(e.outline.IsState)) {
		cost += 6 // it will rule out little
	}
	return cost
}

// in returns the plan in the terms of a store.
func (p plan) in(store *term.Store) plan {
	shared := plan{slices.Clone(p.variables), slices.Clone(p.steps)}
	share := func(t **term.Term) {
		if *t != nil {
			*t = store.Share(*t)
		}
	}
	for i := range shared.variables {
		share(&shared.variables[i])
	}
	for i := range shared.steps {
		share(&shared.steps[i].Atom)
		share(&shared.steps[i].pattern)
		share(&shared.steps[i].source)
	}
	return shared
}
