package system

import (
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/term"
)

// actionReader lists the actions of a transition relation. It names them as the solver
// names its solutions: by the innermost definition that is one of several alternatives.
type actionReader struct {
	*translator
	post *eval.Variable
}

// call is a definition that is applied on the way to the next state.
type call struct {
	eval.Node
	*eval.Entry
	body eval.Node
	// settled is set if no definition inside it can take its place.
	settled bool
}

func (r *actionReader) all(formulas []eval.Node) {
	for _, formula := range formulas {
		r.read(formula, call{})
	}
}

func (r *actionReader) read(n eval.Node, within call) {
	if r.fuel--; r.fuel <= 0 || !slices.Contains(eval.Variables(n), r.post) {
		return
	}
	switch n = n.Plain(); {
	case n.Connective() == "OR", isBinder(n, "EXISTS"):
		within.settled = false
		fallthrough
	case n.Connective() == "AND", n.Connective() == "IMPLIES", n.Kind == syntax.Conditional:
		for _, part := range partsOf(n) {
			r.read(part, within)
		}
		return
	case n.Connective() == "=" && !within.settled:
		for side := 1; side <= 2; side++ {
			other := n.Arg(3 - side)
			if body, e, ok := r.ev.Unfold(other); ok && e != nil && !e.IsStandard() && n.Arg(side).Variable() == r.post {
				within = call{other, e, body, true}
			}
		}
	case n.Connective() == "":
		if body, e, ok := r.ev.Unfold(n); ok && (e == nil || e.Keyword == "" && !e.IsStandard()) {
			if _, groups := n.Call(); e != nil && !within.settled && slices.ContainsFunc(slices.Concat(groups...), r.isPost) {
				within = call{n, e, body, true}
			}
			r.read(body, within)
			return
		}
	}
	// A relation that only lists alternatives is no action itself.
	if within.Entry != nil && (within.settled || !r.hasActions(within)) {
		r.add(within)
	}
}

// hasActions reports whether a definition has been seen to apply others that are actions.
func (r *actionReader) hasActions(c call) bool {
	return slices.ContainsFunc(c.body.Free(), func(name string) bool { return r.Definitions[name] != nil })
}

func (r *actionReader) isPost(n eval.Node) bool { return n.Variable() == r.post }

// partsOf returns the operands of an expression, with any variables that it binds declared.
func partsOf(n eval.Node) (parts []eval.Node) {
	for _, b := range n.Bindings {
		_, n.Env = n.Env.Declare(b)
	}
	for i := range n.Args {
		if n.Kind != syntax.Apply || i > 0 {
			parts = append(parts, n.Arg(i))
		}
	}
	return parts
}

func (r *actionReader) add(c call) {
	name := c.Decl.Name
	if i := slices.IndexFunc(r.outline.Actions, func(a *machine.Action) bool { return a.Name == name }); i >= 0 {
		// Where it is applied to other arguments, it has another guard.
		if guard := r.guardOf(c); guard == nil || r.outline.Actions[i].Guard != nil && !guard.Equal(r.outline.Actions[i].Guard) {
			r.outline.Actions[i].Guard = nil
		}
		return
	}
	a := &machine.Action{Name: name}
	_, groups := c.Call()
	for _, arg := range slices.Concat(groups...) {
		if v := arg.Variable(); v == nil {
			a.Parameters = append(a.Parameters, nil)
		} else if v != r.post && v != r.state {
			a.Parameters = append(a.Parameters, r.variableFor(v))
		}
	}
	a.Guard, a.Conditions = r.guardOf(c), r.conditionsOf(c.body)
	r.outline.Actions, r.Definitions[name] = append(r.outline.Actions, a), c.Entry
}

// guardOf joins those conjuncts of a relation that can be said of the state before.
func (r *actionReader) guardOf(c call) (guard *term.Term) {
	for _, conjunct := range c.body.Conjuncts() {
		if t := r.formula(conjunct); t != nil && guard == nil {
			guard = t
		} else if t != nil {
			guard = r.apply(r.operators["AND"], guard, t)
		}
	}
	return guard
}

func (r *actionReader) formula(n eval.Node) *term.Term {
	if slices.Contains(eval.Variables(n), r.post) {
		return nil
	}
	if t := r.term(n, nil, used); t != nil && t.Sort == r.outline.Signature.Bool() {
		return t
	}
	return nil
}

func (r *actionReader) conditionsOf(n eval.Node) (conditions []*term.Term) {
	if t := r.formula(n); t != nil {
		return []*term.Term{t}
	}
	if n = n.Plain(); n.Kind != syntax.Binder && r.fuel > 0 {
		for _, part := range partsOf(n) {
			conditions = append(conditions, r.conditionsOf(part)...)
		}
	}
	return conditions
}
