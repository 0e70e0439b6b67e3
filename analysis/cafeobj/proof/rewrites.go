package proof

import (
	"context"
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Bounds on the search for equations to assume.
const (
	maxRewrites = 4
	maxTrials   = 400
)

// trialLimits keep a trial that loops cheap.
var trialLimits = rewrite.Limits{Steps: 20_000, Depth: 2_000}

// equation returns what a lemma says as one, or nil if it says something else.
func (l *Lemma) equation() *rewrite.Equation {
	e, statement := &rewrite.Equation{}, l.Statement
	if statement.Is(term.Implies) {
		e.Condition, statement = statement.Args[0], statement.Args[1]
	}
	if l.State >= 0 || !statement.Is(term.Equal) {
		return nil
	}
	e.Left, e.Right = statement.Args[0], statement.Args[1]
	return e
}

// rewriting returns the fewest instances of equational lemmas that close the goal
// when they are assumed as equations, or nil. As premises they would say less:
// `a = b implies p(a) = p(b)` does not reduce to true.
func (g *Goal) rewriting(ctx context.Context, lemmas []*Lemma) []*Instance {
	lemmas = slices.DeleteFunc(slices.Clone(lemmas), func(l *Lemma) bool { return l.equation() == nil })
	tried := map[string]bool{}
	for todo, trials := [][]*Instance{nil}, 0; len(todo) > 0 && len(lemmas) > 0 && trials < maxTrials && ctx.Err() == nil; todo, trials = todo[1:], trials+1 {
		var assumed []*rewrite.Equation
		for _, instance := range todo[0] {
			assumed = append(assumed, instance.Equation)
		}
		reducer := rewrite.NewReducer(ctx, rewrite.NewSystem(g.Signature, g.Context.System(), assumed))
		reducer.Limits = trialLimits
		residue, err := reducer.Reduce(g.Formula)
		if residue == reducer.True {
			return todo[0]
		}
		if err != nil || len(todo[0]) == maxRewrites || tried[reducer.Readable(residue).String()] {
			continue
		}
		tried[reducer.Readable(residue).String()] = true
		for _, lemma := range lemmas {
			for _, instance := range g.rewritesOf(reducer, residue, lemma) {
				todo = append(todo, append(slices.Clip(todo[0]), instance))
			}
		}
	}
	return nil
}

// rewritesOf returns the instances of a lemma that have a side in a residue.
func (g *Goal) rewritesOf(reducer *rewrite.Reducer, residue *term.Term, lemma *Lemma) (instances []*Instance) {
	signature, e := g.Signature, lemma.equation()
	for _, sides := range [][2]*term.Term{{e.Left, e.Right}, {e.Right, e.Left}} {
		if sides[0].IsVariable() {
			continue
		}
		pattern := rewrite.NewPattern(sides[0], lemma.Variables)
		for sub := range residue.Subterms() {
			for _, args := range reducer.Matches(pattern, sub) {
				if slices.ContainsFunc(args, func(arg *term.Term) bool { return arg == nil || arg.Contains(isDecision) }) {
					continue
				}
				at := func(t *term.Term) *term.Term { return signature.Substitute(t, lemma.Variables, args) }
				instance := &Instance{Lemma: lemma, Args: args, Formula: at(lemma.Formula), Equation: &rewrite.Equation{Left: at(sides[0]), Right: at(sides[1])}}
				if e.Condition != nil {
					instance.Equation.Condition = at(e.Condition)
				}
				if g.mayAssume(instance) {
					instances = append(instances, instance)
				}
			}
		}
	}
	return instances
}

func isDecision(t *term.Term) bool { return t.Op == term.Decision }
