package eval

import (
	"slices"
	"strings"

	"lemmata/analysis/pvs/syntax"
)

func (ev *Evaluator) name(n Node) *Value {
	v := ev.meaning(n)
	if v == nil {
		ev.visit(n)
		ev.failf("%s, which needs a library or a conversion", n.Name.ID)
	}
	return v
}

// meaning returns the value of a name, or nil if nothing declares it.
func (ev *Evaluator) meaning(n Node) *Value {
	switch bound := n.Env.lookUp(n.Name); {
	case bound == nil:
		return ev.global(n)
	case bound.value != nil:
		return bound.value
	case bound.alias.Expr != nil:
		return ev.part(bound.alias)
	case ev.variables[bound.variable] != nil:
		return ev.variables[bound.variable]
	}
	panic(ev.errorf("a type that depends on %s", n.Name.ID))
}

func (ev *Evaluator) global(n Node) *Value {
	at := use{n.Expr, n.Env.home}
	v, known := ev.meanings[at]
	if !known {
		var meanings []*Value
		for _, e := range ev.Constants(n) {
			meanings = append(meanings, ev.Constant(e))
		}
		if builtin := ev.builtin(n.Name.ID); builtin != nil {
			meanings = append(meanings, builtin)
		}
		v = oneOf(meanings)
		ev.meanings[at] = v
	}
	return v
}

// oneOf returns the value that is any of some meanings, or nil if there are none.
func oneOf(meanings []*Value) *Value {
	var distinct []*Value
	for _, m := range meanings {
		if !slices.Contains(distinct, m) {
			distinct = append(distinct, m)
		}
	}
	switch len(distinct) {
	case 0:
		return nil
	case 1:
		return distinct[0]
	}
	return &Value{Kind: Unclear, Parts: distinct}
}

// Constant returns the value of a declared constant or function.
func (ev *Evaluator) Constant(e *Entry) *Value {
	v := ev.constants[e]
	if v != nil {
		return v
	}
	switch actual, given := e.actual(); {
	case given:
		v = ev.Eval(actual)
	case e.datatype != nil:
		v = ev.operation(e)
	case e.Formal && e.Scope.generic:
		ev.failf("the parameter %s of a theory that is imported without actuals", e.Name)
	case e.Keyword == "INDUCTIVE":
		v = &Value{Kind: Function, domain: func() *Type { return ev.Signature(e).domainOrUnclear() }}
		v.call = func(*Value) *Value { panic(ev.errorf("the inductive definition %s", e.Name)) }
	case e.Body != nil:
		v = ev.lambda(e.Params, Node{e.Body, e.Env})
	default:
		v = ev.choose(e, nil, ev.Signature(e))
	}
	ev.constants[e] = v
	return v
}

func (t *Type) domainOrUnclear() *Type {
	if t.Kind == Function {
		return t.Parts[0]
	}
	return t
}

// Signature returns the type of a declared constant or function.
func (ev *Evaluator) Signature(e *Entry) *Type { return ev.signature(e, e.Params, e.Env) }

func (ev *Evaluator) signature(e *Entry, params [][]syntax.Binding, env *Env) *Type {
	if len(params) == 0 {
		return ev.Type(Node{e.Type, env})
	}
	domain := ev.domainOf(params[0], env)
	for _, b := range params[0] {
		env = env.with(b.Name, nil)
	}
	return &Type{Kind: Function, Parts: []*Type{domain, ev.signature(e, params[1:], env)}}
}

// operation returns a constructor, a recogniser or an accessor.
func (ev *Evaluator) operation(e *Entry) *Value {
	t := ev.declaredType(e.datatype)
	f := &Value{Kind: Function, standard: e.IsStandard(), domain: func() *Type { return t }}
	f.call = func(v *Value) *Value { return ev.Field(ev.narrow(v, t.Fits), e.Name) }
	for i, c := range t.Constructors() {
		switch {
		case c.Recogniser == e.Name:
			f.call = func(v *Value) *Value { return ev.Bool(ev.narrow(v, t.Fits).Number == i) }
		case c.Name == e.Name && len(c.Fields) == 0:
			return ev.Construct(t, i, nil)
		case c.Name == e.Name:
			f.domain = func() *Type { return tupleOf(ev.Arguments(t, i)) }
			f.call = func(arg *Value) *Value { return ev.Construct(t, i, ev.spread(arg, len(c.Fields))) }
		}
	}
	return f
}

// spread returns the arguments in a tuple of them.
func (ev *Evaluator) spread(arg *Value, count int) []*Value {
	if count == 1 {
		return []*Value{arg}
	}
	if arg.Kind != Tuple || len(arg.Parts) != count {
		ev.failf("a function of %d arguments on %s", count, arg)
	}
	return arg.Parts
}

func (ev *Evaluator) application(n Node) *Value {
	// These leave their right side alone if the left one decides.
	if connective := n.Connective(); connective == "AND" || connective == "OR" || connective == "IMPLIES" {
		if left := ev.Eval(n.Arg(1)); left.Kind == Boolean && (left.Number == 1) == (connective == "OR") {
			return ev.Bool(connective != "AND")
		} else if left.Kind == Boolean {
			return ev.Bool(ev.Holds(n.Arg(2)))
		}
	}
	arg := ev.arguments(n.Args[1:], n.Env)
	if name := n.Operator(); name != "" {
		if strings.HasPrefix(name, "proj_") || strings.HasPrefix(name, "PROJ_") {
			name = name[len("proj_"):]
		}
		if arg.cell != nil && slices.Contains(arg.cell.Fields, name) || arg.Kind != Data && arg.index(name) >= 0 {
			return ev.selection(arg, name)
		}
	}
	f, arg := ev.part(n.Arg(0)), ev.force(arg)
	if f.cell != nil && f.cell.Kind == Function {
		if at := ev.find(f.cell.keys, arg); at >= 0 {
			return f.cell.parts[at]
		}
	}
	if f = ev.force(f); f.Kind != Function && f.Kind != Unclear && n.Operator() != "" && ev.global(n.Arg(0)) != nil {
		f = ev.global(n.Arg(0)) // a variable has the function's name
	}
	ev.visit(n)
	return ev.Apply(f, arg)
}

func (ev *Evaluator) selection(v *Value, field string) *Value {
	if v.cell != nil && slices.Contains(v.cell.Fields, field) {
		return v.cell.parts[slices.Index(v.cell.Fields, field)]
	}
	return ev.Field(ev.force(v), field)
}

// Apply returns a function's value at an argument, which is a tuple if it takes several.
func (ev *Evaluator) Apply(f, arg *Value) *Value {
	if f.Kind == Unclear {
		return ev.overloaded(f.Parts, arg)
	}
	switch at := ev.find(ev.as(Function, f).keys, arg); {
	case at >= 0:
		return f.Parts[at]
	case f.otherwise != nil:
		return f.otherwise
	case f.call == nil:
		ev.failf("a function at %s, which is outside its domain", arg)
	}
	return f.call(arg)
}

// overloaded applies each meaning that takes the argument. The author's hide the prelude's.
func (ev *Evaluator) overloaded(meanings []*Value, arg *Value) *Value {
	var results []*Value
	own := false
	for _, f := range meanings {
		if f.Kind == Function && (f.domain == nil || f.domain().Fits(arg)) && (!own || !f.standard) {
			own, results = own || !f.standard, append(results, ev.Apply(f, arg))
		}
	}
	if len(results) == 0 {
		ev.failf("a function on %s, which none of its definitions takes", arg)
	}
	return oneOf(results)
}
