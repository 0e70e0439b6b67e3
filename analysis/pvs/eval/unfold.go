package eval

import "lemmata/analysis/pvs/syntax"

// Definition returns the constant that n is or applies, or nil if there is not just one.
func (ev *Evaluator) Definition(n Node) (only *Entry) {
	head, groups := n.Call()
	if head.Kind != syntax.NameExpr || head.Env.lookUp(head.Name) != nil {
		return nil
	}
	candidates := ev.Constants(head)
	if len(candidates) == 1 {
		return candidates[0]
	}
	for _, e := range candidates {
		switch {
		case !ev.takes(e, groups), only != nil && e.IsStandard() && !only.IsStandard():
		case only != nil:
			return nil
		default:
			only = e
		}
	}
	return only
}

// takes reports whether the arguments may suit a definition's parameters.
func (ev *Evaluator) takes(e *Entry, groups [][]Node) bool {
	for g, group := range groups[:min(len(groups), len(e.Params))] {
		if len(group) != len(e.Params[g]) {
			return false
		}
		for i, arg := range group {
			if v := arg.Variable(); v != nil && !ev.Type(v.Type).resembles(ev.Type(e.Env.TypeOf(e.Params[g][i]))) {
				return false
			}
		}
	}
	return true
}

// Unfold returns the body of the definition or the lambda that n applies, with
// the parameters standing for the arguments. The entry is nil for a lambda.
func (ev *Evaluator) Unfold(n Node) (body Node, e *Entry, ok bool) {
	body, groups := n.Call()
	params := [][]syntax.Binding{body.Bindings}
	if e = ev.Definition(n); e != nil && e.Body != nil {
		body, params = Node{e.Body, e.Env}, e.Params
	} else if body.Kind == syntax.Binder && (body.Text == "LAMBDA" || body.Text == "SET") {
		body = body.Arg(0)
	} else {
		return n, nil, false
	}
	for g, group := range params {
		if g >= len(groups) || len(group) != len(groups[g]) {
			return n, nil, false
		}
		for i, b := range group {
			body.Env = body.Env.Alias(b.Name, groups[g][i])
		}
	}
	for _, group := range groups[len(params):] {
		body = body.Apply(group...)
	}
	return body, e, true
}

// Constraints returns what a variable's type says of it, where that is a predicate.
func (ev *Evaluator) Constraints(v *Variable) []Node {
	for t := v.Type; t.Expr != nil; {
		switch {
		case t.Kind == syntax.Tuple && len(t.Args) == 1:
			return []Node{t.Arg(0).Apply(v.At(t))}
		case t.Kind == syntax.Binder:
			return []Node{t.Apply(v.At(t))}
		case t.Kind != syntax.NameExpr:
			return nil
		}
		named := ev.candidates(t, syntax.TypeDecl)
		if len(named) == 0 {
			return nil
		}
		t = Node{named[0].Type, named[0].Env}
	}
	return nil
}
