package system

import (
	"slices"
	"strings"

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

func (r *actionReader) list(formulas []eval.Node) {
	calls := r.all(formulas, []call{{}})
	if r.fuel <= 0 {
		return // some are missing, and others may have the wrong name
	}
	for _, c := range calls {
		if c.Entry != nil {
			r.add(c)
		}
	}
}

// all returns the calls that may name a solution of a conjunction, given those that may before it.
func (r *actionReader) all(formulas []eval.Node, calls []call) []call {
	for _, formula := range formulas {
		var after []call
		for _, before := range calls {
			for _, c := range r.read(formula, before) {
				if !slices.ContainsFunc(after, func(known call) bool { return known.Expr == c.Expr && known.settled == c.settled }) {
					after = append(after, c)
				}
			}
		}
		calls = after
	}
	return calls
}

func (r *actionReader) read(n eval.Node, within call) (calls []call) {
	if r.fuel--; r.fuel <= 0 {
		return nil
	}
	n = n.Plain()
	switch r.noteAliases(n); {
	case n.Kind == syntax.NameExpr && strings.EqualFold(n.Name.ID, "FALSE"):
		return nil
	case n.Connective() == "AND", isBinder(n, "FORALL"), eval.IsCase(n.Expr):
		return r.all(partsOf(n), []call{within})
	case n.Connective() == "IMPLIES":
		return r.read(n.Arg(2), within)
	case n.Connective() == "OR", isBinder(n, "EXISTS"):
		within.settled = false
		fallthrough
	case n.Kind == syntax.Conditional, n.Kind == syntax.Cases:
		for i, part := range partsOf(n) {
			isCondition := n.Kind == syntax.Conditional && i%2 == 0 && i+1 < len(n.Args) || n.Kind == syntax.Cases && i == 0
			if !isCondition {
				calls = append(calls, r.read(part, within)...)
			}
		}
		return calls
	case n.Connective() == "=" && !within.settled:
		for side := 1; side <= 2; side++ {
			other := n.Arg(3 - side)
			if e := r.ev.Definition(other); e != nil && e.Body != nil && !e.IsStandard() && r.isPost(n.Arg(side)) {
				body, _, _ := r.ev.Unfold(other)
				return []call{{other, e, body, true}}
			}
		}
	case n.Connective() == "":
		if body, e, ok := r.ev.Unfold(n); ok && (e == nil || e.Keyword == "" && !e.IsStandard()) {
			if _, groups := n.Call(); e != nil && !within.settled && slices.ContainsFunc(slices.Concat(groups...), r.isPost) {
				within = call{n, e, body, true}
			}
			return r.read(body, within)
		}
	}
	return []call{within}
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
		} else if v != r.post && !r.isState(v) {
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
