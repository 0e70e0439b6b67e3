package system

import (
	"slices"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
)

// maxUnfolded is how many definitions deep a formula is read.
const maxUnfolded = 4

// recogniser reads the formulas of a theory as claims.
type recogniser struct {
	*eval.Evaluator
	scope *eval.Scope
	found []claimed
	// leaves are the clauses that make no claim by themselves.
	leaves []clause
}

// claimed is a claim with its machine.
type claimed struct {
	*Claim
	behaviour
}

// clause is a part of a formula: for all values of its variables, the
// hypotheses imply the conclusion.
type clause struct {
	formula    *eval.Entry
	hypotheses []eval.Node
	conclusion eval.Node
	// implication is the innermost that has been taken apart, if any.
	implication eval.Node
	unfolded    int
}

func (r *recogniser) claims() []claimed {
	for _, e := range r.scope.Entries {
		if isClaimed(e.Decl) {
			// What cannot be read makes no claim.
			_ = r.Try(func() { r.read(clause{formula: e}.within(e.FreeVariables(), eval.Node{Expr: e.Body, Env: e.Env})) })
		}
	}
	_ = r.Try(r.joinLemmas)
	slices.SortStableFunc(r.found, func(a, b claimed) int { return a.Span.Start - b.Span.Start })
	// A formula that makes several claims is known by the first.
	return slices.CompactFunc(r.found, func(a, b claimed) bool { return a.Span == b.Span })
}

// within returns the clause whose conclusion is a body under more variables.
func (c clause) within(bindings []syntax.Binding, body eval.Node) clause {
	for _, b := range bindings {
		if _, body.Env = body.Env.Declare(b); b.Predicate != nil {
			c.hypotheses = append(slices.Clip(c.hypotheses), eval.Node{Expr: b.Predicate, Env: body.Env})
		}
	}
	c.conclusion = body
	return c
}

func isBinder(n eval.Node, binder string) bool { return n.Kind == syntax.Binder && n.Text == binder }

func (r *recogniser) read(c clause) {
	n := c.conclusion.Plain()
	switch {
	case isBinder(n, "FORALL"):
		r.read(c.within(n.Bindings, n.Arg(0)))
	case r.always(c), r.reachable(c):
	case n.Connective() == "IMPLIES" && r.runIn(n.Arg(1)).Expr == nil:
		c.hypotheses, c.implication = append(slices.Clip(c.hypotheses), n.Arg(1).Conjuncts()...), n
		r.read(c.within(nil, n.Arg(2)))
	case r.alongRun(c):
	case n.Connective() == "AND":
		r.read(c.within(nil, n.Arg(1)))
		r.read(c.within(nil, n.Arg(2)))
	default:
		if body, ok := r.scheme(n); ok && c.unfolded < maxUnfolded {
			c.unfolded++
			r.read(c.within(nil, body))
		} else if n.Kind == syntax.Apply && n.Connective() == "" {
			r.leaves = append(r.leaves, c)
		}
	}
}

// scheme unfolds a named formula, or a definition that is given predicates and
// no variable, such as invariant(safe, init, next).
func (r *recogniser) scheme(n eval.Node) (eval.Node, bool) {
	head, groups := n.Call()
	args := slices.Concat(groups...)
	if n.Connective() != "" || head.Kind != syntax.NameExpr || len(args) > 0 && !slices.ContainsFunc(args, r.isPredicate) ||
		slices.ContainsFunc(args, func(arg eval.Node) bool { return arg.Plain().Kind != syntax.Binder && len(eval.Variables(arg)) > 0 }) {
		return n, false
	}
	body, e, ok := r.Unfold(n)
	return body, ok && e.Keyword == "" && !e.IsStandard()
}

// isPredicate reports whether an argument is a lambda, or names a function that gives truth values.
func (r *recogniser) isPredicate(arg eval.Node) bool {
	if arg = arg.Plain(); arg.Kind != syntax.NameExpr {
		return arg.Kind == syntax.Binder
	}
	return slices.ContainsFunc(r.Constants(arg), func(e *eval.Entry) bool {
		t := r.Signature(e)
		return t.Kind == eval.Function && t.Parts[1].Kind == eval.Boolean
	})
}

// always reads init(s) IMPLIES AG(next, safe)(s), with the prelude's AG.
func (r *recogniser) always(c clause) bool {
	head, groups := c.conclusion.Call()
	if head.Kind != syntax.NameExpr || head.Name.ID != "AG" || len(groups) != 2 || len(groups[0]) != 2 || len(groups[1]) != 1 ||
		head.Variable() != nil || r.Definition(head) != nil {
		return false
	}
	next, safe, start := groups[0][0], groups[0][1], groups[1][0]
	var b behaviour
	first := start.Variable()
	starts, sides := partition(c.hypotheses, first)
	if first != nil {
		b.state, b.initial = typeOf(first.Type), []*eval.Problem{{Sought: first, Formulas: starts}}
	} else if e := r.Definition(start); e != nil && start.Plain().Kind == syntax.NameExpr {
		b.state, b.initial = typeOf(eval.Node{Expr: e.Type, Env: e.Env}), []*eval.Problem{yielding(nil, start, nil)}
	} else {
		return false
	}
	pre, post := &eval.Variable{Name: "%pre"}, &eval.Variable{Name: "%post"}
	b.steps = []*eval.Problem{{Given: pre, Sought: post, Formulas: []eval.Node{next.Apply(pre.At(next), post.At(next))}}}
	return r.claim(c, b, c.propertyOf(safe.Apply(pre.At(safe)), pre.At(safe), sides), false)
}

func typeOf(n eval.Node) func(*eval.Evaluator) *eval.Type {
	return func(ev *eval.Evaluator) *eval.Type { return ev.Type(n) }
}

// partition returns the formulas that mention a variable, and the others.
func partition(formulas []eval.Node, v *eval.Variable) (with, without []eval.Node) {
	for _, formula := range formulas {
		if slices.Contains(eval.Variables(formula), v) {
			with = append(with, formula)
		} else {
			without = append(without, formula)
		}
	}
	return with, without
}

// yielding returns the problem whose solution is a value, where some guards hold.
func yielding(given *eval.Variable, value eval.Node, guards []eval.Node) *eval.Problem {
	post := &eval.Variable{Name: "%post"}
	return &eval.Problem{Given: given, Sought: post, Formulas: append(slices.Clip(guards), value.Named("=").Apply(post.At(value), value))}
}

// claim notes that a property holds in all reachable states, unless the machine
// is none or shares a parameter with the property, which no state would show.
func (r *recogniser) claim(c clause, b behaviour, p property, structured bool) bool {
	if !r.isState(b.state(r.Evaluator), structured) || !b.isApartFrom(p) {
		return false
	}
	r.found = append(r.found, claimed{newClaim(p, c.formula), b})
	return true
}

func (b behaviour) isApartFrom(p property) bool {
	own := p.parameters()
	return !slices.ContainsFunc(slices.Concat(b.initial, b.steps), func(problem *eval.Problem) bool {
		return slices.ContainsFunc(eval.Variables(problem.Formulas...), func(v *eval.Variable) bool { return slices.Contains(own, v) })
	})
}

func newClaim(p property, formulas ...*eval.Entry) *Claim {
	last := formulas[len(formulas)-1]
	c := &Claim{Name: last.Name, Span: last.NameSpan, Predicate: p.name, property: p, formulas: formulas}
	for _, e := range formulas {
		c.Formulas = append(c.Formulas, e.Name)
	}
	return c
}

// isState reports whether a type may be that of states. Mathematics is full of
// closure lemmas and inductive sets, so where the claim has no form that only
// machines have, the type must be structured: a record, a tuple or an array of
// discrete things.
func (r *recogniser) isState(t *eval.Type, structured bool) bool {
	if !structured {
		return t.Kind != eval.Unclear
	}
	if t.Kind == eval.Function {
		// Sets, bags and sequences are no arrays.
		return t.Parts[1].Kind != eval.Boolean && !slices.ContainsFunc(t.Parts, (*eval.Type).IsUnbounded) && isDiscrete(t)
	}
	return (t.Kind == eval.Record || t.Kind == eval.Tuple) && isDiscrete(t)
}

func isDiscrete(t *eval.Type) bool {
	return !t.Dense && t.Kind != eval.Unclear && !slices.ContainsFunc(t.Parts, func(part *eval.Type) bool { return !isDiscrete(part) })
}
