package eval

import (
	"slices"
	"strings"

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

// connectives gives the usual spelling of each operator of logic and arithmetic.
var connectives = func() map[string]string {
	usual := map[string]string{`/\`: "AND", "&&": "AND", "ANDTHEN": "AND", `\/`: "OR", "ORELSE": "OR", "~": "NOT"}
	for operator := range strings.FieldsSeq("NOT AND OR XOR IMPLIES WHEN IFF = /= < <= > >= + - *") {
		usual[operator] = operator
	}
	return usual
}()

// Connective returns the operator of logic or arithmetic that n applies, in its usual spelling, or "".
func (n Node) Connective() string {
	if operator := connectives[n.Operator()]; operator == "NOT" && len(n.Args) == 2 || operator != "NOT" && len(n.Args) == 3 {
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
