package eval

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

// Type is a type in one model.
type Type struct {
	Kind Kind
	// Name is how it is written, and Base how the type is that it is a subtype or another name of.
	Name, Base string
	// Parts are the types of the components or the fields, or the domain and the range.
	Parts []*Type
	// Fields names those of a record, and numbers the components of a tuple.
	Fields []string
	// Dense is set for rationals and reals, of which only the whole ones are computed with.
	Dense bool

	low, high int
	of        *Entry
	holds     func(*Value) bool // nil unless it is a predicate subtype
	problem   *Error
	values    []*Value
	all       bool
	listed    bool
	// passed is set on an actual parameter, which keeps its own name.
	passed bool
}

// IsSubtype reports whether a predicate restricts the type.
func (t *Type) IsSubtype() bool { return t.holds != nil }

// IsNatural reports whether it is a type of numbers with no negative one.
func (t *Type) IsNatural() bool { return t.Kind == Number && t.low >= 0 }

// IsUnbounded reports whether it is a type of numbers with no end.
func (t *Type) IsUnbounded() bool {
	return t.Kind == Number && (t.low == -unbounded || t.high == unbounded)
}

// Constructors returns those of a datatype or an enumeration.
func (t *Type) Constructors() []syntax.Constructor {
	if t.Kind != Data {
		return nil
	}
	return t.of.Constructors
}

// Arguments returns the types of what one of the constructors takes.
func (ev *Evaluator) Arguments(t *Type, constructor int) (types []*Type) {
	for _, field := range t.of.Constructors[constructor].Fields {
		types = append(types, ev.Type(Node{field.Type, t.of.Env}))
	}
	return types
}

// Construct applies one of the constructors of a type.
func (ev *Evaluator) Construct(t *Type, constructor int, args []*Value) *Value {
	return ev.share(Value{Kind: Data, of: t.of.Decl, Number: constructor, Parts: args})
}

// resembles reports whether two types may have values in common.
func (t *Type) resembles(other *Type) bool {
	return t.Kind == Unclear || other.Kind == Unclear || t.Kind == other.Kind && slices.Equal(t.Fields, other.Fields) &&
		(t.of == nil || t.of.Decl == other.of.Decl) && slices.EqualFunc(t.Parts, other.Parts, (*Type).resembles)
}

// Type evaluates a type. If that fails, the error waits until the type's values are needed.
func (ev *Evaluator) Type(n Node) (t *Type) {
	if n.Expr == nil {
		return &Type{Kind: Unclear, problem: ev.errorf("a variable without a type")}
	}
	at := use{n.Expr, n.Env.home}
	if t = ev.types[at]; t != nil {
		return t
	}
	if problem := ev.catch(func() { t = ev.typeOf(n) }); problem != nil {
		t = &Type{Kind: Unclear, problem: problem}
	}
	named := *t
	if t = &named; t.passed {
		t.passed = false
	} else if n.Env.home.Generated == "" && (!n.Env.home.IsStandard() || t.Name == "") {
		t.Name = source.Excerpt(n.Written(), math.MaxInt)
	}
	if t.Base == "" {
		t.Base = t.Name
	}
	if ev.Steps > ev.deadline { // with more time it may be another
		return t
	}
	if n.Env.outer == nil || !slices.ContainsFunc(n.Free(), func(name string) bool { return n.Env.lookUp(&syntax.Name{ID: name}) != nil }) {
		ev.types[at] = t
	}
	return t
}

func (ev *Evaluator) typeOf(n Node) *Type {
	defer ev.enter(n)()
	switch n.Kind {
	case syntax.NameExpr:
		return ev.namedType(n, n.Name.Actuals)
	case syntax.Apply:
		if n.Operator() != "" {
			return ev.namedType(n.Arg(0), n.Args[1:])
		}
	case syntax.Tuple:
		if len(n.Args) != 1 {
			break
		}
		if set := ev.as(Function, ev.Eval(n.Arg(0))); set.domain != nil {
			return subtype(set.domain(), func(v *Value) bool { return ev.truth(ev.Apply(set, v)) })
		}
	case syntax.Binder:
		return subtype(ev.domainOf(n.Bindings, n.Env), func(v *Value) bool {
			return ev.Holds(Node{n.Args[0], ev.bind(n.Env, n.Bindings, v)})
		})
	case syntax.RecordType, syntax.TupleType, syntax.FunctionType:
		return ev.compound(n)
	default:
	}
	panic(ev.errorf("this type"))
}

func (ev *Evaluator) compound(n Node) *Type {
	var parts []*Type
	var fields []string
	for _, b := range n.Bindings {
		if n.Kind == syntax.RecordType {
			parts, fields = append(parts, ev.Type(Node{b.Type, n.Env})), append(fields, b.Name)
		}
		n.Env = n.Env.with(b.Name, nil)
	}
	for i := range n.Args {
		parts = append(parts, ev.Type(n.Arg(i)))
	}
	switch last := len(parts) - 1; n.Kind {
	case syntax.RecordType:
		return &Type{Kind: Record, Parts: parts, Fields: fields}
	case syntax.FunctionType:
		return &Type{Kind: Function, Parts: []*Type{tupleOf(parts[:last]), parts[last]}}
	default:
		return tupleOf(parts)
	}
}

func tupleOf(parts []*Type) *Type {
	if len(parts) == 1 {
		return parts[0]
	}
	t := &Type{Kind: Tuple, Parts: parts}
	var names []string
	for i, part := range parts {
		t.Fields, names = append(t.Fields, strconv.Itoa(i+1)), append(names, part.Name)
	}
	t.Name = "[" + strings.Join(names, ", ") + "]"
	t.Base = t.Name
	return t
}

func subtype(super *Type, holds func(*Value) bool) *Type {
	t := *super
	t.listed, t.holds = false, func(v *Value) bool { return (super.holds == nil || super.holds(v)) && holds(v) }
	return &t
}

// domainOf returns the type of what some bindings take together. A type that
// depends on an earlier binding is unclear.
func (ev *Evaluator) domainOf(bindings []syntax.Binding, env *Env) *Type {
	parts, inner := make([]*Type, len(bindings)), env
	for i, b := range bindings {
		parts[i], inner = ev.Type(inner.TypeOf(b)), inner.with(b.Name, nil)
	}
	t := tupleOf(parts)
	for _, b := range bindings {
		if b.Predicate != nil {
			t = subtype(t, func(v *Value) bool { return ev.Holds(Node{b.Predicate, ev.bind(env, bindings, v)}) })
		}
	}
	return t
}

func (ev *Evaluator) namedType(n Node, args []*syntax.Expr) *Type {
	values := func() (all []*Value) {
		for _, arg := range args {
			all = append(all, ev.Eval(Node{arg, n.Env}))
		}
		return all
	}
	name := n.Name.ID
	if found := ev.candidates(n, syntax.TypeDecl); len(found) > 0 {
		e := found[0]
		if len(e.Params) > 0 {
			return ev.Type(Node{e.Type, ev.bind(e.Env, e.Params[0], ev.Tuple(values()...))})
		}
		return ev.declaredType(e)
	}
	if t := Standard(name); t != nil {
		return t
	}
	bound := func(i int) int { return ev.as(Number, values()[i]).Number }
	switch name + "/" + strconv.Itoa(len(args)) {
	case "below/1":
		return &Type{Kind: Number, high: bound(0) - 1}
	case "upto/1":
		return &Type{Kind: Number, high: bound(0)}
	case "above/1":
		return &Type{Kind: Number, low: bound(0) + 1, high: unbounded}
	case "upfrom/1":
		return &Type{Kind: Number, low: bound(0), high: unbounded}
	case "subrange/2":
		return &Type{Kind: Number, low: bound(0), high: bound(1)}
	}
	panic(ev.errorf("the type %s, which is not declared in this folder", name))
}

func (ev *Evaluator) declaredType(e *Entry) *Type {
	if actual, given := e.actual(); given {
		t := *ev.Type(actual)
		t.passed = true
		return &t
	}
	switch {
	case e.Constructors != nil:
		name := e.Name
		if e.Scope.Theory.Datatype && len(e.Scope.actuals) > 0 {
			var actuals []string
			for _, actual := range e.Scope.actuals {
				actuals = append(actuals, ev.Type(actual).Name)
			}
			name += "[" + strings.Join(actuals, ", ") + "]"
		}
		return &Type{Kind: Data, of: e, Name: name, Base: name}
	case e.Generated != "", e.Formal && e.Scope.generic:
		panic(ev.errorf("the type %s, whose values only a typechecker knows", e.Name))
	case e.Type == nil:
		return &Type{Kind: Element, of: e, Name: e.Name, Base: e.Name}
	case e.Keyword == "FROM":
		super := ev.Type(Node{e.Type, e.Env})
		values, _ := ev.Values(super)
		t := subtype(super, func(v *Value) bool { return slices.Contains(values[:min(len(values), ev.size)], v) })
		t.values, t.all, t.listed = values[:min(len(values), ev.size)], true, true
		return t
	}
	t := *ev.Type(Node{e.Type, e.Env})
	if t.Base == t.Name && (t.Kind == Record || t.Kind == Tuple) {
		t.Base = e.Name
	}
	return &t
}
