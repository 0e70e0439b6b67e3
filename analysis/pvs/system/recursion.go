package system

import (
	"slices"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
)

// earlierState is the name, which no author can write, for what a recursive call stands for.
const earlierState = "%pre"

// recursion is a recursive definition, whose cases without a recursive call
// start a machine and whose others move it.
type recursion struct {
	*eval.Entry
	body        eval.Node
	pre         *eval.Variable
	accumulates bool
}

func newRecursion(e *eval.Entry, body eval.Node) *recursion {
	pre := &eval.Variable{Name: earlierState}
	body.Env = body.Env.Alias(pre.Name, pre.At(body))
	return &recursion{Entry: e, body: body, pre: pre}
}

// arguments returns those of a recursive call, or nil if e is none.
func (rec *recursion) arguments(e *syntax.Expr) []*syntax.Expr {
	head, groups := e.Curried()
	if args := slices.Concat(groups...); head.Kind == syntax.NameExpr && head.Name.ID == rec.Name && len(args) == len(slices.Concat(rec.Params...)) {
		return args
	}
	return nil
}

// calls returns the arguments of each recursive call in e.
func (rec *recursion) calls(e *syntax.Expr) (calls [][]*syntax.Expr) {
	e.Walk(func(part *syntax.Expr, _ []string) bool {
		args := rec.arguments(part)
		if args != nil {
			calls = append(calls, args)
		}
		return args == nil
	})
	return calls
}

// changes reports whether some recursive call passes anything but the parameter at an index.
func (rec *recursion) changes(at int) bool {
	return slices.ContainsFunc(rec.calls(rec.Body), func(args []*syntax.Expr) bool {
		return !isName(args[at], slices.Concat(rec.Params...)[at].Name)
	})
}

func isName(e *syntax.Expr, name string) bool { return e.Kind == syntax.NameExpr && e.Name.ID == name }

// cases returns the body with only the cases that recur, or only the others, each made a formula.
func (rec *recursion) cases(recurring bool, formula func(leaf *syntax.Expr) *syntax.Expr) eval.Node {
	var keep func(e *syntax.Expr) *syntax.Expr
	keep = func(e *syntax.Expr) *syntax.Expr {
		e = e.Bare()
		if at := branchesOf(e); at != nil {
			kept := *e
			kept.Args = slices.Clone(e.Args)
			for _, i := range at {
				kept.Args[i] = keep(e.Args[i])
			}
			return &kept
		}
		if len(rec.calls(e)) > 0 != recurring {
			return eval.Named("FALSE", e.Span)
		}
		return formula(e)
	}
	return eval.Node{Expr: keep(rec.body.Expr), Env: rec.body.Env}
}

// branchesOf returns the indexes of the parts that are alternatives, or the body of a binder of them.
func branchesOf(e *syntax.Expr) (at []int) {
	for i := range e.Args {
		last := i == len(e.Args)-1
		switch {
		case e.Kind == syntax.Conditional && (i%2 == 1 || last), e.Kind == syntax.Cases && i > 0, e.Kind == syntax.Let,
			eval.IsCase(e), e.Kind == syntax.Binder && e.Text == "EXISTS", (eval.Node{Expr: e}).Connective() == "OR" && i > 0:
			at = append(at, i)
		}
	}
	return at
}

// isLinear reports whether each case of e recurs once at most, and relies on the call.
func (rec *recursion) isLinear(e *syntax.Expr, predicate bool) bool {
	e = e.Bare()
	calls, at := len(rec.calls(e)), branchesOf(e)
	for _, i := range at {
		if calls -= len(rec.calls(e.Args[i])); !rec.isLinear(e.Args[i], predicate) {
			return false
		}
	}
	switch {
	case calls == 0, at != nil:
		return calls == 0
	case !predicate:
		return true
	case (eval.Node{Expr: e}).Connective() == "AND":
		return calls == 1 && rec.isLinear(e.Args[1], true) && rec.isLinear(e.Args[2], true) &&
			!slices.ContainsFunc(e.Args[1:], func(side *syntax.Expr) bool { return len(rec.calls(side)) > 0 && len(branchesOf(side.Bare())) > 1 })
	}
	return rec.arguments(e) != nil
}

// isMachine reports whether the definition, at some arguments, describes every
// run of a machine. But for the state, what its calls change must only count the
// steps or list their inputs, and must be free to be as great as it likes.
func (rec *recursion) isMachine(r *recogniser, args []eval.Node, state int) bool {
	params := slices.Concat(rec.Params...)
	predicate := r.Type(eval.Node{Expr: rec.Type, Env: rec.Env}).Kind == eval.Boolean
	if len(args) != len(params) || len(rec.calls(rec.Body)) == 0 || !rec.isLinear(rec.Body, predicate) {
		return false
	}
	// A predicate that computes the earlier state takes data apart.
	if predicate && slices.ContainsFunc(rec.calls(rec.Body), func(args []*syntax.Expr) bool { return args[state].Kind != syntax.NameExpr }) {
		return false
	}
	counted := rec.Keyword == "INDUCTIVE"
	for at := range params {
		if at == state || !rec.changes(at) {
			continue
		}
		counter := args[at].Variable()
		if counter == nil {
			return false
		}
		t := r.Type(counter.Type)
		if t.IsSubtype() || !t.IsUnbounded() && !t.IsList() || !rec.onlyCounts(at) || !rec.fallsAlike(at) {
			return false
		}
		counted = true
	}
	return counted
}

// fallsAlike reports whether all recursive calls have the same argument at an
// index, so that they speak of one earlier state.
func (rec *recursion) fallsAlike(at int) bool {
	calls := rec.calls(rec.Body)
	text := func(args []*syntax.Expr) string { return keyOf(eval.Node{Expr: args[at], Env: rec.Env}, nil) }
	return !slices.ContainsFunc(calls, func(args []*syntax.Expr) bool { return text(args) != text(calls[0]) })
}

// onlyCounts reports whether, but to pass on the rest of it, the body asks no more
// of the parameter at an index than whether it is at its end and what its first item is.
func (rec *recursion) onlyCounts(at int) bool {
	name := slices.Concat(rec.Params...)[at].Name
	ok, names := true, []string{name}
	var visit func(e *syntax.Expr, _ []string) bool
	visit = func(e *syntax.Expr, _ []string) bool {
		switch operator := e.Operator(); {
		case rec.arguments(e) != nil:
			for _, arg := range slices.Delete(rec.arguments(e), at, at+1) {
				arg.Walk(visit)
			}
			return false
		case e.Kind == syntax.Cases && isName(e.Args[0], name):
			for _, c := range e.Args[1:] {
				if c.Text == "cons" && len(c.Bindings) == 2 {
					names = append(names, c.Bindings[1].Name)
				}
				c.Walk(visit)
			}
			return false
		case operator != "" && len(e.Args) > 1 && isName(e.Args[1], name):
			tests := len(e.Args) == 3 && slices.Contains([]string{"=", "/=", ">"}, operator) && (e.Args[2].Text == "0" || isName(e.Args[2], "null"))
			ok = ok && (tests || slices.Contains([]string{"null?", "cons?", "car"}, operator))
			return false
		}
		ok = ok && (e.Kind != syntax.NameExpr || !slices.Contains(names, e.Name.ID))
		return true
	}
	rec.Body.Walk(visit)
	return ok
}
