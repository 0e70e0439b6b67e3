package system

import (
	"slices"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
)

// step is a clause which says that some transitions keep a property.
type step struct {
	clause
	property property
	problem  *eval.Problem
	state    eval.Node // the type
	// The state is the argument at an index. key is the predicate, with the other arguments.
	at  int
	key string
}

// keyAt returns the argument of a call at an index, and the key of all else.
func keyAt(call eval.Node, at int) (arg eval.Node, key string) {
	head, groups := call.Call()
	key = keyOf(head, nil)
	for i, other := range slices.Concat(groups...) {
		if i == at {
			arg, key = other, key+" %"
		} else {
			key += " " + keyOf(other, nil)
		}
	}
	return arg, key
}

// stepOf reads safe(pre) AND next(pre, post) IMPLIES safe(post), or safe(pre) IMPLIES safe(f(pre)).
func (r *recogniser) stepOf(c clause) (s step, ok bool) {
	head, groups := c.conclusion.Call()
	if len(c.hypotheses) == 0 || head.Variable() != nil {
		return s, false
	}
	var guards []eval.Node
	var assumed eval.Node
	for _, h := range c.hypotheses {
		if other, _ := h.Call(); other.Kind != head.Kind || keyOf(other, nil) != keyOf(head, nil) {
			guards = append(guards, h)
		} else if assumed.Expr != nil {
			return s, false
		} else {
			assumed = h
		}
	}
	if assumed.Expr == nil {
		return s, false
	}
	for at := range slices.Concat(groups...) {
		before, key := keyAt(assumed, at)
		after, same := keyAt(c.conclusion, at)
		if key != same || before.Variable() == nil || after.Variable() == before.Variable() {
			continue
		}
		pre := before.Variable()
		s = step{clause: c, at: at, key: key, state: pre.Type, property: c.propertyOf(assumed, before, nil)}
		e := r.Definition(assumed)
		if head.Kind == syntax.NameExpr && (e == nil || e.Body == nil) {
			return s, false
		} else if e != nil && at < len(slices.Concat(e.Params...)) {
			s.state = e.Env.TypeOf(slices.Concat(e.Params...)[at])
		}
		if s.state.Expr == nil || r.Type(s.state).Kind == eval.Unclear {
			s.state = pre.Type
		}
		s.property.sites = append(s.property.sites, c.siteOf(c.conclusion, after)...)
		s.problem = r.leadingTo(after, pre, append(guards, r.narrowing(pre, s.state)...), s.state)
		return s, slices.Contains(eval.Variables(s.problem.Formulas...), pre) && r.isState(r.Type(s.state), c.unfolded == 0 || c.isElsewhere(head))
	}
	return s, false
}

// narrowing returns what a variable's type says of it beyond its being a state.
func (r *recogniser) narrowing(v *eval.Variable, state eval.Node) []eval.Node {
	if r.Type(v.Type).Name == r.Type(state).Name {
		return nil
	}
	return r.Constraints(v)
}

// leadingTo returns the problem of finding a state, which is a variable or is computed.
func (r *recogniser) leadingTo(target eval.Node, given *eval.Variable, guards []eval.Node, state eval.Node) *eval.Problem {
	if v := target.Variable(); v != nil {
		return &eval.Problem{Given: given, Sought: v, Formulas: append(slices.Clip(guards), r.narrowing(v, state)...)}
	}
	return yielding(given, target, guards)
}

// joinLemmas makes a claim of the steps that keep one property, with its base case.
func (r *recogniser) joinLemmas() {
	var steps []step
	var others []clause
	for _, c := range r.leaves {
		if s, ok := r.stepOf(c); ok {
			steps = append(steps, s)
		} else {
			others = append(others, c)
		}
	}
	// A formula that has its own base case stands alone.
	var groups [][]step
	alone := func(s step) bool { return len(basesOf(s, others, s.formula)) > 0 }
	for _, s := range steps {
		at := slices.IndexFunc(groups, func(g []step) bool {
			return g[0].key == s.key && (g[0].formula == s.formula || !alone(s) && !alone(g[0]))
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], s)
	}
	var unfounded []claimed
	for _, group := range groups {
		if c := r.join(group, others, steps); c.initial == nil {
			unfounded = append(unfounded, c)
		} else if c.isApartFrom(c.property) {
			r.found = append(r.found, c)
		}
	}
	for _, c := range unfounded {
		if c.initial, c.StepOnly = r.guessInitial(c.behaviour), true; c.initial != nil && c.isApartFrom(c.property) {
			r.found = append(r.found, c)
		}
	}
}

// basesOf returns the clauses that conclude the property of a step, in one formula or, given nil, in any.
func basesOf(s step, clauses []clause, formula *eval.Entry) (bases []clause) {
	for _, c := range clauses {
		if formula == nil || c.formula == formula {
			if _, key := keyAt(c.conclusion, s.at); key == s.key {
				bases = append(bases, c)
			}
		}
	}
	return bases
}

func (r *recogniser) join(group []step, others []clause, all []step) claimed {
	first := group[0]
	b, p := behaviour{state: typeOf(first.state)}, first.property
	var formulas []*eval.Entry
	for _, s := range group {
		b.steps, p.sites, formulas = append(b.steps, s.problem), append(p.sites, s.property.sites...), append(formulas, s.formula)
	}
	bases := basesOf(first, others, first.formula)
	if bases == nil {
		// That one invariant implies another is no base case.
		bases = slices.DeleteFunc(basesOf(first, others, nil), func(c clause) bool {
			return slices.ContainsFunc(c.hypotheses, func(h eval.Node) bool {
				return slices.ContainsFunc(all, func(s step) bool { _, key := keyAt(h, s.at); return key == s.key })
			})
		})
		bases = bases[:min(len(bases), 1)]
	}
	for _, base := range bases {
		start, _ := keyAt(base.conclusion, first.at)
		b.initial = append(b.initial, r.leadingTo(start, nil, base.hypotheses, first.state))
		p.sites, formulas = append(p.sites, base.siteOf(base.conclusion, start)...), append(formulas, base.formula)
	}
	slices.SortFunc(formulas, func(a, b *eval.Entry) int { return a.NameSpan.Start - b.NameSpan.Start })
	c := newClaim(p, slices.Compact(formulas)...)
	c.Inductive = true
	return claimed{c, b}
}

// guessInitial returns the initial states of another claim about the same
// steps, or else the theory's only state, or predicate on states, that nothing uses.
func (r *recogniser) guessInitial(b behaviour) (initial []*eval.Problem) {
	for _, c := range r.found {
		if keyOfProblems(c.steps) == keyOfProblems(b.steps) {
			return c.initial
		}
	}
	used := map[string]bool{}
	for _, e := range r.scope.Entries {
		for _, name := range e.Body.Free() {
			used[name] = true
		}
	}
	state := b.state(r.Evaluator).Base
	for _, e := range r.scope.Entries {
		if e.Kind != syntax.Constant || e.Body == nil || used[e.Name] {
			continue
		}
		name := eval.Node{Expr: eval.Named(e.Name, e.NameSpan), Env: r.scope.Entries[len(r.scope.Entries)-1].Env}
		if t := r.Signature(e); t.Base == state {
			initial = append(initial, yielding(nil, name, nil))
		} else if t.Kind == eval.Function && t.Parts[0].Base == state && t.Parts[1].Kind == eval.Boolean {
			first := &eval.Variable{Name: "%post"}
			initial = append(initial, &eval.Problem{Sought: first, Formulas: []eval.Node{name.Apply(first.At(name))}})
		}
	}
	if len(initial) != 1 {
		return nil
	}
	return initial
}
