package eval

import (
	"slices"
	"strconv"

	"lemmata/analysis/pvs/syntax"
)

// Eval returns the value of an expression.
func (ev *Evaluator) Eval(n Node) *Value { return ev.force(ev.part(n)) }

// Holds returns the value of a formula.
func (ev *Evaluator) Holds(n Node) bool { return ev.truth(ev.Eval(n)) }

func (ev *Evaluator) truth(v *Value) bool { return ev.as(Boolean, v).Number == 1 }

// part is Eval, but for a part of what is being solved for it returns the cell.
func (ev *Evaluator) part(n Node) *Value {
	ev.descend(n)
	v := ev.compute(n)
	ev.nesting--
	return v
}

func (ev *Evaluator) compute(n Node) *Value {
	switch n.Kind {
	case syntax.NameExpr:
		return ev.name(n)
	case syntax.Number:
		if number, ok := Numeral(n.Text); ok {
			return ev.Int(number)
		}
		ev.failf("a fraction or a huge number")
	case syntax.Apply:
		return ev.application(n)
	case syntax.Tuple:
		return ev.arguments(n.Args, n.Env)
	case syntax.Binder:
		return ev.binder(n)
	case syntax.Let:
		for _, b := range n.Bindings {
			n.Env = n.Env.with(b.Name, ev.part(Node{b.Value, n.Env}))
		}
		return ev.part(n.Arg(0))
	case syntax.Conditional, syntax.Cases:
		return ev.part(ev.branch(n))
	case syntax.Record:
		fields, parts := make([]string, len(n.Bindings)), make([]*Value, len(n.Bindings))
		for i, b := range n.Bindings {
			fields[i], parts[i] = b.Name, ev.Eval(Node{b.Value, n.Env})
		}
		return ev.record(fields, parts)
	case syntax.Update:
		v := ev.Eval(n.Arg(0))
		for _, a := range n.Assignments {
			v = ev.update(v, a.Path, ev.Eval(Node{a.Value, n.Env}), n.Env)
		}
		return v
	case syntax.Field:
		return ev.selection(ev.part(n.Arg(0)), n.Text)
	case syntax.Coercion:
		return ev.narrow(ev.Eval(n.Arg(0)), ev.Type(n.Arg(1)).Fits)
	case syntax.List:
		list := prelude()[0].byName["list"][0].Decl
		v := ev.share(Value{Kind: Data, of: list})
		for i := range slices.Backward(n.Args) {
			v = ev.share(Value{Kind: Data, of: list, Number: 1, Parts: []*Value{ev.Eval(n.Arg(i)), v}})
		}
		return v
	case syntax.Table:
		ev.failf("a TABLE")
	case syntax.String:
		ev.failf("a string")
	default:
	}
	panic(ev.errorf("a type as a value"))
}

// Numeral returns the whole number that a numeral spells, unless it is huge.
func Numeral(text string) (int, bool) {
	base := 10
	if len(text) > 2 && text[1] > '9' {
		base = 0
	}
	number, err := strconv.ParseInt(text, base, 32)
	return int(number), err == nil
}

func (ev *Evaluator) arguments(args []*syntax.Expr, env *Env) *Value {
	if len(args) == 1 {
		return ev.part(Node{args[0], env})
	}
	parts := make([]*Value, len(args))
	for i, arg := range args {
		parts[i] = ev.Eval(Node{arg, env})
	}
	return &Value{Kind: Tuple, Parts: parts}
}

// bind gives the names of some bindings an argument, which is a tuple if they are several.
func (ev *Evaluator) bind(env *Env, bindings []syntax.Binding, arg *Value) *Env {
	for i, v := range ev.spread(arg, len(bindings)) {
		env = env.with(bindings[i].Name, v)
	}
	return env
}

// branch returns the one that IF, COND or CASES takes.
func (ev *Evaluator) branch(n Node) Node {
	if n.Kind == syntax.Conditional {
		for i := 0; i < len(n.Args); i += 2 {
			if i == len(n.Args)-1 {
				return n.Arg(i)
			} else if ev.Holds(n.Arg(i)) {
				return n.Arg(i + 1)
			}
		}
	} else {
		subject := ev.as(Data, ev.Eval(n.Arg(0)))
		for _, c := range n.Args[1:] {
			if !IsCase(c) {
				return Node{c, n.Env}
			} else if c.Text == subject.of.Constructors[subject.Number].Name && len(c.Bindings) == len(subject.Parts) {
				for i, b := range c.Bindings {
					n.Env = n.Env.with(b.Name, subject.Parts[i])
				}
				return Node{c.Args[0], n.Env}
			}
		}
	}
	ev.visit(n)
	panic(ev.errorf("cases of which none applies"))
}

// IsCase reports whether a part of CASES is for one constructor, and not its ELSE.
func IsCase(e *syntax.Expr) bool {
	return e.Kind == syntax.Binder && !slices.Contains([]string{"FORALL", "EXISTS", "LAMBDA", "SET"}, e.Text)
}

func (ev *Evaluator) binder(n Node) *Value {
	switch n.Text {
	case "LAMBDA", "SET":
		return ev.lambda([][]syntax.Binding{n.Bindings}, n.Arg(0))
	case "FORALL", "EXISTS":
		decisive := n.Text == "EXISTS"
		found, all := ev.search(n.Bindings, n.Env, func(env *Env) bool { return ev.Holds(Node{n.Args[0], env}) == decisive })
		if ev.visit(n); !found && !all {
			ev.failf(endless)
		}
		return ev.Bool(found == decisive)
	}
	panic(ev.errorf("the binder %s!", n.Text))
}

const endless = "a quantifier over a type that is infinite or too large"

// search tries values for some bindings until one passes the test. If none
// does, it says whether it has tried all.
func (ev *Evaluator) search(bindings []syntax.Binding, env *Env, test func(*Env) bool) (found, all bool) {
	if len(bindings) == 0 {
		return test(env), true
	}
	b := bindings[0]
	values, all := ev.Values(ev.Type(env.TypeOf(b)))
	for _, v := range values {
		if inner := env.with(b.Name, v); b.Predicate == nil || ev.Holds(Node{b.Predicate, inner}) {
			found, whole := ev.search(bindings[1:], inner, test)
			if all = all && whole; found {
				return true, all
			}
		}
	}
	return false, all
}

// lambda returns the function of some groups of parameters. One that ignores
// them is a constant, which can be compared even on an infinite type.
func (ev *Evaluator) lambda(params [][]syntax.Binding, body Node) *Value {
	if len(params) == 0 {
		return ev.Eval(body)
	}
	var domain *Type
	f := &Value{Kind: Function, standard: body.Env.home.IsStandard(), domain: func() *Type {
		if domain == nil {
			domain = ev.domainOf(params[0], body.Env)
		}
		return domain
	}}
	if len(params) == 1 && ignores(body.Expr, params[0]) && ev.catch(func() { f.otherwise = ev.Eval(body) }) == nil {
		return f
	}
	f.call = func(arg *Value) *Value {
		return ev.lambda(params[1:], Node{body.Expr, ev.bind(body.Env, params[0], arg)})
	}
	return f
}

func ignores(body *syntax.Expr, params []syntax.Binding) bool {
	used := false
	body.Walk(func(e *syntax.Expr, _ []string) bool {
		used = used || e.Kind == syntax.NameExpr && slices.ContainsFunc(params, func(b syntax.Binding) bool { return b.Name == e.Name.ID })
		return !used
	})
	return !used
}

// update returns a value with another at the end of a path.
func (ev *Evaluator) update(v *Value, path []*syntax.Expr, value *Value, env *Env) *Value {
	if len(path) == 0 {
		return value
	}
	step, field := path[0], path[0].Text
	if v.Kind == Function {
		var key *Value
		if step.Kind == syntax.Tuple {
			key = ev.force(ev.arguments(step.Args, env))
		} else if number, ok := Numeral(field); ok {
			key = ev.Int(number)
		} else {
			key = ev.Eval(Node{Named(field, step.Span), env})
		}
		if len(path) > 1 {
			value = ev.update(ev.Apply(v, key), path[1:], value, env)
		}
		updated := *v
		updated.id, updated.Parts = 0, slices.Clone(v.Parts)
		if at := ev.find(v.keys, key); at >= 0 {
			updated.Parts[at] = value
		} else {
			updated.keys, updated.Parts = append(slices.Clip(v.keys), key), append(updated.Parts, value)
		}
		return &updated
	}
	if len(step.Args) == 1 { // (x) for the field x, or (1) for the first component
		if field = step.Args[0].Text; step.Args[0].Kind == syntax.NameExpr {
			field = step.Args[0].Name.ID
		}
	}
	value = ev.update(ev.Field(v, field), path[1:], value, env)
	parts := slices.Clone(v.Parts)
	parts[v.index(field)] = value
	return ev.withParts(v, parts)
}
