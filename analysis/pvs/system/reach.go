package system

import (
	"slices"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
)

// reachable reads a clause with a hypothesis which says that a state is
// reachable, or that a sequence of states is a run. That may be the variable's type.
func (r *recogniser) reachable(c clause) bool {
	for _, v := range eval.Variables(c.conclusion) {
		about, _ := partition(c.hypotheses, v)
		if typed := r.Constraints(v); len(about)+len(typed) > 0 && (r.sequence(c, v, about, typed) || r.inductive(c, v, append(about, typed...))) {
			return true
		}
	}
	return false
}

// claimGiven notes what a clause says of a state, where some of its hypotheses only say how it is reached.
func (r *recogniser) claimGiven(c clause, reached []eval.Node, state eval.Node, b behaviour, structured bool) bool {
	antecedents := slices.DeleteFunc(slices.Clone(c.hypotheses), func(h eval.Node) bool { return slices.Contains(reached, h) })
	p := c.propertyOf(c.conclusion, state, antecedents)
	if slices.ContainsFunc(p.parameters(), func(v *eval.Variable) bool {
		return slices.Contains(eval.Variables(append(reached, state)...), v) || r.Type(v.Type).Base == b.state(r.Evaluator).Base
	}) {
		return false
	}
	if len(antecedents) > 0 && c.implication.Expr != nil && p.text != nil { // they are part of the property
		whole := site{span: c.implication.Span, after: "(" + state.Plain().Written() + ")"}
		for _, h := range reached {
			if slices.Contains(c.hypotheses, h) && whole.span.Contains(h.Span) {
				whole.before += h.Written() + " IMPLIES "
			}
		}
		p.sites, p.name = []site{whole}, ""
	}
	return r.claim(c, b, p, structured)
}

// sequence reads init(run(0)) AND FORALL n: next(run(n), run(n + 1)).
func (r *recogniser) sequence(c clause, run *eval.Variable, about, typed []eval.Node) bool {
	if t := r.Type(run.Type); t.Kind != eval.Function || !t.Parts[0].IsUnbounded() || !t.Parts[0].IsNatural() {
		return false
	}
	pre, post := &eval.Variable{Name: "%pre"}, &eval.Variable{Name: "%post"}
	first, step := &eval.Problem{Sought: post}, &eval.Problem{Given: pre, Sought: post}
	// at puts variables for the run at some indexes, and fails if it is used at any other.
	at := func(n eval.Node, indexes map[string]*eval.Variable) (eval.Node, bool) {
		for _, state := range applications(n, run) {
			if v := indexes[keyOf(state.Arg(1), nil)]; v != nil {
				n = abstracted(n, state, v)
			}
		}
		return n, !slices.ContainsFunc(eval.Variables(n), func(v *eval.Variable) bool { return v == run || indexes[v.Name] != nil })
	}
	var reached []eval.Node
	for _, h := range slices.Concat(about, typed) {
		if !isBinder(h.Plain(), "FORALL") && slices.ContainsFunc(applications(h, run), func(state eval.Node) bool { return state.Arg(1).Variable() != nil }) {
			continue // an antecedent
		}
		reached = append(reached, h)
		for _, part := range r.conjunctsOf(h, run, maxUnfolded) {
			problem, indexes := first, map[string]*eval.Variable{"(0)": post}
			if n := part.Plain(); isBinder(n, "FORALL") && len(n.Bindings) == 1 && n.Bindings[0].Predicate == nil {
				index, env := n.Env.Declare(n.Bindings[0])
				problem, part = step, eval.Node{Expr: n.Args[0], Env: env}
				indexes = map[string]*eval.Variable{index.Name: pre, "(+ " + index.Name + " (1))": post, "(+ (1) " + index.Name + ")": post}
				if !r.Type(index.Type).IsUnbounded() {
					return false
				}
			}
			formula, ok := at(part, indexes)
			if problem.Formulas = append(problem.Formulas, formula); !ok {
				return false
			}
		}
	}
	states := applications(c.conclusion, run)
	if len(states) == 0 || states[0].Arg(1).Variable() == nil || first.Formulas == nil || !slices.Contains(eval.Variables(step.Formulas...), post) {
		return false
	}
	b := behaviour{func(ev *eval.Evaluator) *eval.Type { return ev.Type(run.Type).Parts[1] }, []*eval.Problem{first}, []*eval.Problem{step}}
	return r.Type(states[0].Arg(1).Variable().Type).IsUnbounded() && r.claimGiven(c, reached, states[0], b, true)
}

// applications returns those of a variable to one argument.
func applications(n eval.Node, v *eval.Variable) (found []eval.Node) {
	n.Walk(func(e *syntax.Expr, _ []string) bool {
		if part := (eval.Node{Expr: e, Env: n.Env}); e.Kind == syntax.Apply && len(e.Args) == 2 && part.Arg(0).Variable() == v {
			found = append(found, part)
		}
		return true
	})
	return found
}

// conjunctsOf splits a formula, unfolding the definitions that are given a whole run.
func (r *recogniser) conjunctsOf(n eval.Node, run *eval.Variable, depth int) (parts []eval.Node) {
	for _, part := range n.Conjuncts() {
		if body, _, ok := r.Unfold(part); ok && depth > 0 && len(applications(part, run)) == 0 {
			parts = append(parts, r.conjunctsOf(body, run, depth-1)...)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// inductive reads a hypothesis whose definition says: the state is initial, or follows one of which I hold.
func (r *recogniser) inductive(c clause, v *eval.Variable, candidates []eval.Node) bool {
	for _, h := range candidates {
		n := h.Plain()
		for range maxUnfolded { // reachable(s) may be EXISTS n: reachable(n, s)
			body, e, ok := r.Unfold(n)
			if isBinder(n, "EXISTS") {
				n = clause{}.within(n.Bindings, n.Arg(0)).conclusion.Plain()
			} else if !ok || n.Connective() != "" {
				break
			} else if e == nil || e.Keyword == "" {
				n = body.Plain()
			} else if b, ok := r.recurrence(n, body, e, v); ok {
				return r.claimGiven(c, []eval.Node{h}, v.At(c.conclusion), b, true)
			} else {
				break
			}
		}
	}
	return false
}

// runIn returns the first call in a formula of a recursive function that gives states.
func (r *recogniser) runIn(n eval.Node) (run eval.Node) {
	n.Walk(func(e *syntax.Expr, _ []string) bool {
		if call := (eval.Node{Expr: e, Env: n.Env}); run.Expr == nil && e.Kind == syntax.Apply && call.Connective() == "" &&
			slices.ContainsFunc(e.Args[1:], func(arg *syntax.Expr) bool { return arg.Kind == syntax.NameExpr }) {
			if d := r.Definition(call); d != nil && d.Keyword == "RECURSIVE" && r.isState(r.Type(eval.Node{Expr: d.Type, Env: d.Env}), true) {
				run = call
			}
		}
		return run.Expr == nil
	})
	return run
}

// alongRun reads safe(run(n)), where run recurs on a number or on a list of inputs.
func (r *recogniser) alongRun(c clause) bool {
	call := r.runIn(c.conclusion)
	if call.Expr == nil {
		return false
	}
	body, e, ok := r.Unfold(call)
	if !ok {
		return false
	}
	state := eval.Node{Expr: e.Type, Env: e.Env}
	_, groups := call.Call()
	args := slices.Concat(groups...)
	start := slices.IndexFunc(slices.Concat(e.Params...), func(b syntax.Binding) bool { return r.Type(e.Env.TypeOf(b)).Base == r.Type(state).Base })
	var starts []eval.Node
	var origin *eval.Variable
	if start >= 0 && args[start].Variable() != nil {
		origin = args[start].Variable()
		starts, _ = partition(c.hypotheses, origin)
	}
	rec := newRecursion(e, body)
	// With an accumulator, the step is in the argument of the recursive call.
	if rec.accumulates = start >= 0 && rec.changes(start); rec.accumulates {
		rec.body.Env = rec.body.Env.Alias(slices.Concat(e.Params...)[start].Name, rec.pre.At(body))
	}
	post := &eval.Variable{Name: "%post"}
	rec.body.Env = rec.body.Env.Alias(post.Name, post.At(body))
	step := rec.cases(true, func(leaf *syntax.Expr) *syntax.Expr {
		return eval.Applied("=", leaf.Span, eval.Named(post.Name, leaf.Span), leaf.Replace(func(part *syntax.Expr) *syntax.Expr {
			if args := rec.arguments(part); args != nil && rec.accumulates {
				return args[start]
			} else if args != nil {
				return eval.Named(rec.pre.Name, part.Span)
			}
			return nil
		}))
	})
	first := &eval.Problem{Sought: post, Formulas: append(starts, rec.cases(false, func(leaf *syntax.Expr) *syntax.Expr {
		return eval.Applied("=", leaf.Span, eval.Named(post.Name, leaf.Span), leaf)
	}))}
	if rec.accumulates {
		first = r.leadingTo(args[start], nil, starts, state)
	}
	b := behaviour{typeOf(state), []*eval.Problem{first}, []*eval.Problem{{Given: rec.pre, Sought: post, Formulas: []eval.Node{step}}}}
	return rec.isMachine(r, args, start) && !slices.Contains(eval.Variables(step), origin) && r.claimGiven(c, starts, call, b, true)
}

// recurrence returns the machine whose reachable states a recursive predicate describes.
func (r *recogniser) recurrence(call, body eval.Node, e *eval.Entry, v *eval.Variable) (behaviour, bool) {
	_, groups := call.Call()
	args, params := slices.Concat(groups...), slices.Concat(e.Params...)
	at := slices.IndexFunc(args, func(arg eval.Node) bool { return arg.Variable() == v })
	rec := newRecursion(e, body)
	if at < 0 || len(args) != len(params) || !rec.isMachine(r, args, at) {
		return behaviour{}, false
	}
	step := rec.cases(true, func(leaf *syntax.Expr) *syntax.Expr {
		return leaf.Replace(func(part *syntax.Expr) *syntax.Expr {
			if args := rec.arguments(part); args != nil {
				return eval.Applied("=", part.Span, args[at], eval.Named(rec.pre.Name, part.Span))
			}
			return nil
		})
	})
	first := rec.cases(false, func(leaf *syntax.Expr) *syntax.Expr { return leaf })
	state := e.Env.TypeOf(params[at])
	if r.Type(state).Kind == eval.Unclear {
		state = v.Type
	}
	return behaviour{typeOf(state), []*eval.Problem{{Sought: v, Formulas: []eval.Node{first}}}, []*eval.Problem{{Given: rec.pre, Sought: v, Formulas: []eval.Node{step}}}}, true
}
