package eval

import (
	"slices"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

// Node is an expression with the meaning of its names.
type Node struct {
	*syntax.Expr
	Env *Env
}

// Env gives names their meaning: first the bound ones, then the theory's.
type Env struct {
	home  *Entry
	outer *Env
	name  string
	// A bound name stands for one of these three.
	value    *Value
	alias    Node
	variable *Variable
}

// Variable stands for a value that an evaluator is given, or solves for.
type Variable struct {
	Name string
	Type Node
}

// Home returns the declaration that the names are read in.
func (e *Env) Home() *Entry { return e.home }

// Alias returns the environment in which a name stands for an expression.
func (e *Env) Alias(name string, n Node) *Env {
	return &Env{home: e.home, outer: e, name: name, alias: n}
}

func (e *Env) with(name string, v *Value) *Env {
	return &Env{home: e.home, outer: e, name: name, value: v}
}

// Declare returns a new variable for a binding, and the environment that has it.
func (e *Env) Declare(b syntax.Binding) (*Variable, *Env) {
	v := &Variable{b.Name, e.TypeOf(b)}
	return v, &Env{home: e.home, outer: e, name: b.Name, variable: v}
}

// TypeOf returns the type of a binding as it is written, there or in a VAR
// declaration. It has no expression if there is neither.
func (e *Env) TypeOf(b syntax.Binding) Node {
	if b.Type == nil {
		if declared := e.home.VariableNamed(b.Name); declared != nil {
			return Node{declared.Type, declared.Env}
		}
	}
	return Node{b.Type, e}
}

func (e *Env) lookUp(name *syntax.Name) *Env {
	for ; e.outer != nil && name.Theory == ""; e = e.outer {
		if e.name == name.ID {
			return e
		}
	}
	return nil
}

// Named returns the expression that is a name.
func Named(name string, span source.Span) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.NameExpr, Name: &syntax.Name{ID: name}, Span: span}
}

// Applied returns the expression that applies a name.
func Applied(name string, span source.Span, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Apply, Args: append([]*syntax.Expr{Named(name, span)}, args...), Span: span}
}

// At returns the variable as an expression that stands where n does.
func (v *Variable) At(n Node) Node {
	return Node{Named(v.Name, n.Span), &Env{home: n.Env.home, outer: n.Env, name: v.Name, variable: v}}
}

// Named returns a name as it would be read where n is.
func (n Node) Named(name string) Node { return Node{Named(name, n.Span), n.Env.home.Env} }

// Apply returns n applied to arguments from any environments.
func (n Node) Apply(args ...Node) Node {
	applied := Node{&syntax.Expr{Kind: syntax.Apply, Span: n.Span, Args: []*syntax.Expr{n.Expr}}, n.Env}
	for _, arg := range args {
		name := "%" + string(rune('a'+len(applied.Args))) // no author can write it
		applied.Args, applied.Env = append(applied.Args, Named(name, n.Span)), applied.Env.Alias(name, arg)
	}
	return applied
}

// Arg returns one of the expression's parts.
func (n Node) Arg(i int) Node { return Node{n.Args[i], n.Env} }

// Written returns the expression as it is written.
func (n Node) Written() string { return n.Env.home.Scope.File.Source.Slice(n.Span) }

// Plain returns n without parentheses, LET, and names that stand for expressions.
func (n Node) Plain() Node {
	for {
		switch n.Expr = n.Bare(); n.Kind {
		case syntax.Let:
			for _, b := range n.Bindings {
				n.Env = n.Env.Alias(b.Name, Node{b.Value, n.Env})
			}
			n.Expr = n.Args[0]
		case syntax.NameExpr:
			bound := n.Env.lookUp(n.Name)
			if bound == nil || bound.alias.Expr == nil {
				return n
			}
			n = bound.alias
		default:
			return n
		}
	}
}

// Variable returns the one that n is, or nil.
func (n Node) Variable() *Variable {
	if n = n.Plain(); n.Kind == syntax.NameExpr {
		if bound := n.Env.lookUp(n.Name); bound != nil {
			return bound.variable
		}
	}
	return nil
}

// Variables returns those that the nodes mention, once each.
func Variables(nodes ...Node) (variables []*Variable) {
	seen := map[*Env]bool{nil: true}
	for todo := slices.Clone(nodes); len(todo) > 0; todo = todo[1:] {
		for _, name := range todo[0].Free() {
			switch bound := todo[0].Env.lookUp(&syntax.Name{ID: name}); {
			case seen[bound]:
			case bound.variable == nil:
				seen[bound], todo = true, append(todo, bound.alias)
			case !slices.Contains(variables, bound.variable):
				variables = append(variables, bound.variable)
			}
		}
	}
	return variables
}

// Call returns what n applies in the end, and each group of arguments.
func (n Node) Call() (head Node, groups [][]Node) {
	for n = n.Plain(); n.Kind == syntax.Apply; n = n.Arg(0).Plain() {
		group := make([]Node, len(n.Args)-1)
		for i := range group {
			group[i] = n.Arg(i + 1)
		}
		groups = slices.Insert(groups, 0, group)
	}
	return n, groups
}

var spellings = map[string]string{`/\`: "AND", "&&": "AND", "ANDTHEN": "AND", `\/`: "OR", "ORELSE": "OR", "~": "NOT"}

// Connective returns the operator that n applies, in its usual spelling, or "".
func (n Node) Connective() string {
	operator := n.Operator()
	if usual, ok := spellings[operator]; ok {
		operator = usual
	}
	if operator == "NOT" && len(n.Args) == 2 || operator != "NOT" && len(n.Args) == 3 {
		return operator
	}
	return ""
}

// Conjuncts returns the formulas that n joins with AND.
func (n Node) Conjuncts() []Node {
	if plain := n.Plain(); plain.Connective() == "AND" {
		return append(plain.Arg(1).Conjuncts(), plain.Arg(2).Conjuncts()...)
	}
	return []Node{n}
}

// Definition returns the constant that n is or applies, or nil if there is not just one.
func (ev *Evaluator) Definition(n Node) (only *Entry) {
	head, groups := n.Call()
	if head.Kind != syntax.NameExpr || head.Env.lookUp(head.Name) != nil {
		return nil
	}
	candidates := ev.candidates(head, syntax.Constant)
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
