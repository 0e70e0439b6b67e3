package theory

import (
	"cmp"
	"slices"
	"strconv"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/term"
)

// connectives are the operators that are logic when their operands are formulas.
var connectives = map[string]term.NodeKind{
	"NOT": term.Connective, "OR": term.Connective, `\/`: term.Connective, "XOR": term.Connective, "WHEN": term.Connective,
	"AND": term.Conjunction, `/\`: term.Conjunction, "IMPLIES": term.Implication, "IFF": term.Equivalence,
}

var mirrors = map[string]string{">": "<", ">=": "<="}

// open starts a node, and returns what ends it once its arguments are there.
func (in *inference) open(node term.Node) (at int, end func()) {
	at, in.sketch = len(in.sketch), append(in.sketch, node)
	return at, func() { in.sketch[at].Size = int32(len(in.sketch) - at) }
}

// node appends a node over some expressions, and returns their types.
func (in *inference) node(name string, of term.NodeKind, args ...*syntax.Expr) []*kind {
	node := named(name)
	node.Kind = of
	_, end := in.open(node)
	defer end()
	kinds := make([]*kind, len(args))
	for i, arg := range args {
		kinds[i] = in.infer(arg, false)
	}
	return kinds
}

// infer appends the sketch of e and returns its type. On the spine of a formula,
// the variables of a FORALL are as good as free.
func (in *inference) infer(e *syntax.Expr, spine bool) *kind {
	switch e.Kind {
	case syntax.NameExpr, syntax.Apply:
		return in.application(e, spine)
	case syntax.Number:
		in.node(e.Text, term.Function)
		return in.numberType(e.Text)
	case syntax.String:
		in.node(`""`, term.Function)
		return in.standard("string")
	case syntax.Tuple:
		if len(e.Args) == 1 {
			return in.infer(e.Args[0], spine)
		}
		return compound(tupleType, in.node("(,)", term.Function, e.Args...)...)
	case syntax.Binder, syntax.Let:
		return in.binder(e, spine)
	case syntax.Conditional:
		kinds := in.node("IF", term.Connective, e.Args...)
		return cmp.Or(kinds[min(1, len(kinds)-1)], kinds[len(kinds)-1])
	case syntax.Cases:
		return in.cases(e)
	case syntax.Record:
		values := make([]*syntax.Expr, len(e.Bindings))
		for i, field := range e.Bindings {
			values[i] = field.Value
		}
		return record(e.Bindings, in.node("(##)", term.Function, values...))
	case syntax.Update:
		return in.node("WITH", term.Function, e.Args...)[0]
	case syntax.Field:
		subject := in.node("`"+e.Text, term.Function, e.Args...)[0]
		for k := subject; k != nil; k = k.super {
			in.note(e.Span.End-len(e.Text), k.entry)
		}
		return subject.field(e.Text)
	case syntax.Coercion:
		in.infer(e.Args[0], false)
		return in.typeOf(e.Args[1])
	case syntax.List:
		in.node("(::)", term.Function, e.Args...)
		return in.standard("list")
	case syntax.Typed:
		in.bind(e.Bindings, true)
		return in.application(&syntax.Expr{Name: &syntax.Name{ID: e.Bindings[0].Name}}, false)
	default: // a table, or a type that a judgement speaks of
		in.node("", term.Connective, e.Args...)
		return nil
	}
}

func (in *inference) numberType(numeral string) *kind {
	switch n, err := strconv.Atoi(numeral); {
	case err != nil:
		return in.standard("posrat")
	case n == 0:
		return in.standard("nat")
	}
	return in.standard("posnat")
}

func (k *kind) field(name string) *kind {
	if k = k.top(); k == nil {
		return nil
	}
	if n, err := strconv.Atoi(name); err == nil && k.of == tupleType && 0 < n && n <= len(k.parts) {
		return k.parts[n-1]
	}
	if i := slices.Index(k.fields, name); i >= 0 {
		return k.parts[i]
	}
	return nil
}

func (in *inference) binder(e *syntax.Expr, spine bool) *kind {
	node := named(e.Text)
	switch {
	case e.Kind == syntax.Let, e.Text == "FORALL":
		node.Kind = term.Prefix
	case e.Text == "EXISTS":
		node.Kind = term.Connective
	}
	_, end := in.open(node)
	defer func(outer int) {
		in.locals = in.locals[:outer]
		end()
	}(len(in.locals))
	spine = spine && node.Kind == term.Prefix
	var kinds []*kind
	for i, b := range e.Bindings {
		if b.Value != nil {
			value := in.infer(b.Value, false)
			in.locals = append(in.locals, local{name: b.Name, kind: cmp.Or(in.typeOf(b.Type), value)})
			continue
		}
		kinds = append(kinds, in.bind(e.Bindings[i:i+1], spine)...)
		in.constraints(b)
	}
	body := in.infer(e.Args[0], spine)
	switch {
	case e.Kind == syntax.Let:
		return body
	case node.IsLogical():
		return in.standard("bool")
	case e.Text == "LAMBDA", e.Text == "SET":
		return compound(functionType, append(kinds, body)...)
	}
	return nil
}

// constraints appends what a binding says of its variable besides its type's name.
func (in *inference) constraints(b syntax.Binding) {
	if b.Predicate != nil {
		in.infer(b.Predicate, false)
	}
	if t := b.Type; t != nil && (t.Kind == syntax.Binder || t.Kind == syntax.Tuple && len(t.Args) == 1 && t.Args[0].Kind == syntax.Apply) {
		in.infer(t, false)
	}
}

func (in *inference) cases(e *syntax.Expr) (result *kind) {
	_, end := in.open(term.Node{Kind: term.Connective})
	defer end()
	subject := in.infer(e.Args[0], false)
	for _, selection := range e.Args[1:] {
		outer := len(in.locals)
		if name := (&syntax.Name{ID: selection.Text}); selection.Kind == syntax.Binder && selection.Text != "" && !isBinderWord(selection.Text) {
			var groups [][]*kind
			if len(selection.Bindings) > 0 {
				groups = append(groups, make([]*kind, len(selection.Bindings)))
			}
			var fields []*kind
			if constructor, at := in.overload(in.candidates(name, false), name, groups, subject); constructor != nil {
				fields, _, _ = at.apply(constructor.kind).signature(len(selection.Bindings))
				in.sketch = append(in.sketch, term.Node{Symbol: constructor.node.Symbol, Name: constructor.node.Name, Size: 1})
			}
			for i, b := range selection.Bindings {
				if in.locals = append(in.locals, local{name: b.Name}); i < len(fields) {
					in.locals[len(in.locals)-1].kind = fields[i]
				}
			}
			selection = selection.Args[0]
		}
		result = cmp.Or(result, in.infer(selection, false))
		in.locals = in.locals[:outer]
	}
	return result
}

func isBinderWord(word string) bool {
	return word == "FORALL" || word == "EXISTS" || word == "LAMBDA" || word == "SET"
}
