package system

import (
	"cmp"
	"slices"
	"strings"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// maxFunctions bounds the theory's own functions in a signature.
const maxFunctions = 32

// The sorts that every signature has, by their indexes. A numeral is of every type of numbers.
const (
	stateSort = iota
	numeralSort
	otherSort
	boolSort
	intSort
	natSort
)

// meaning is how an operator is computed and written.
type meaning struct {
	compute func(w *World, args []*eval.Value) *eval.Value
	// spell is nil if the operator is written by its name.
	spell func(args []string) string
	// word is set for a built-in operator.
	word string
	// decl is set for a function of the theory.
	decl *syntax.Decl
}

// nameOf returns the name of a type's sort. Numbers keep their subtypes, since those make indexes.
func nameOf(t *eval.Type) string {
	switch t.Kind {
	case eval.Number:
		return t.Name
	case eval.Function:
		return "[" + nameOf(t.Parts[0]) + " -> " + nameOf(t.Parts[1]) + "]"
	default:
		return t.Base
	}
}

// here returns a name as the first claim would read it.
func (s *System) here(name string) eval.Node {
	first := s.Claims[0].formulas[0]
	return eval.Node{Expr: eval.Named(name, first.NameSpan), Env: first.Env}
}

// dataTypes returns the types of all data that a state holds or is indexed by,
// each once and in the same order in every model.
func (s *System) dataTypes(ev *eval.Evaluator, root *place) (types []*eval.Type) {
	var add func(t *eval.Type)
	add = func(t *eval.Type) {
		if slices.ContainsFunc(types, func(known *eval.Type) bool { return nameOf(known) == nameOf(t) }) {
			return
		}
		types = append(types, t)
		for c := range t.Constructors() {
			for _, arg := range ev.Arguments(t, c) {
				add(arg)
			}
		}
		for _, part := range t.Parts {
			add(part)
		}
	}
	for _, name := range []string{"bool", "int", "nat"} {
		types = append(types, eval.Standard(name))
	}
	for _, leaf := range root.leaves() {
		for _, t := range append(slices.Clip(leaf.indexes), leaf.Type) {
			add(t)
		}
	}
	return types
}

// describe makes the outline, and the terms of the claims.
func (s *System) describe(ev *eval.Evaluator) {
	s.root = placeOf(s.state(ev), nil, "")
	types := s.dataTypes(ev, s.root)
	names := []string{cmp.Or(s.root.Base, "state"), "numeral", "other"}
	var subsorts [][2]int
	for _, t := range types {
		if at := len(names); t.Kind == eval.Number {
			if subsorts = append(subsorts, [2]int{numeralSort, at}); at > natSort && t.IsNatural() {
				subsorts = append(subsorts, [2]int{at, natSort})
			} else if at != intSort {
				subsorts = append(subsorts, [2]int{at, intSort})
			}
		}
		names = append(names, nameOf(t))
	}
	sorts := term.NewSorts(names, subsorts)
	sorts[stateSort].Hide()
	s.sorts, s.builders, s.meanings = map[string]*term.Sort{}, map[*term.Sort][]*term.Op{}, map[*term.Op]meaning{}
	for _, sort := range sorts[boolSort:] {
		s.sorts[sort.Name] = sort
	}
	s.operators = map[string]*term.Op{}
	o := &s.outline
	o.Name, o.Signature, o.State = s.scope.Theory.Name, term.NewSignature(sorts), sorts[stateSort]
	o.Signature.Literals = term.LiteralSorts{Zero: sorts[numeralSort], Positive: sorts[numeralSort], Negative: sorts[intSort]}
	s.variable = term.NewVariable(s.stateName(ev), o.State)
	s.addBuiltins(slices.ContainsFunc(s.root.leaves(), func(p *place) bool { return p.Kind == eval.Number }))
	for _, leaf := range s.root.leaves() {
		s.addObserver(leaf)
	}
	for _, t := range types {
		if s.addData(ev, t); t.Kind == eval.Number && !t.IsUnbounded() {
			o.Ranges = append(o.Ranges, s.sorts[nameOf(t)])
		}
	}
	s.addFunctions(ev)
	s.translate(ev)
	// One that only bounds a type is covered by the sizes of the worlds.
	o.Parameters = slices.DeleteFunc(o.Parameters, func(op *term.Op) bool {
		return !slices.ContainsFunc(o.Phrases, func(phrase *term.Term) bool { return phrase.Contains(func(t *term.Term) bool { return t.Op == op }) })
	})
}

// stateName returns the author's first name for a state.
func (s *System) stateName(ev *eval.Evaluator) string {
	var names []string
	for _, e := range s.scope.Entries {
		if e.Kind == syntax.Variable && ev.Type(eval.Node{Expr: e.Type, Env: e.Env}).Base == s.root.Base {
			names = append(names, e.Name)
		}
		if params := slices.Concat(e.Params...); len(params) == 1 && e.Generated == "" && ev.Type(e.Env.TypeOf(params[0])).Base == s.root.Base {
			return params[0].Name
		}
	}
	return cmp.Or(append(names, s.fresh("s", nil))...)
}

// sortsOf has nil for a type that no state holds, unless that is one of whole numbers.
func (s *System) sortsOf(types ...*eval.Type) (sorts []*term.Sort) {
	for _, t := range types {
		switch sort := s.sorts[nameOf(t)]; {
		case sort != nil || t.Kind != eval.Number || t.Dense:
			sorts = append(sorts, sort)
		case t.IsNatural():
			sorts = append(sorts, s.sorts["nat"])
		default:
			sorts = append(sorts, s.sorts["int"])
		}
	}
	return sorts
}

func (s *System) add(name string, args []*term.Sort, result *term.Sort, m meaning) *term.Op {
	op := &term.Op{Name: name, Form: []string{name}, Ranks: []term.Rank{{Args: args, Result: result}}}
	s.outline.Signature.Add(op)
	s.meanings[op] = m
	return op
}

// named returns the meaning that a name has in the theory.
func (s *System) named(name string) meaning {
	function := s.here(name)
	return meaning{compute: func(w *World, args []*eval.Value) *eval.Value {
		if len(args) == 0 {
			return w.ev.Eval(function)
		}
		return w.ev.Apply(w.ev.Eval(function), w.ev.Tuple(args...))
	}}
}

func (s *System) addFunction(name string, args []*term.Sort, result *term.Sort, m meaning) {
	if !slices.ContainsFunc(s.outline.Functions, func(op *term.Op) bool { return op.Name == name && slices.Equal(op.Ranks[0].Args, args) }) {
		s.outline.Functions = append(s.outline.Functions, s.add(name, args, result, m))
	}
}

// addData adds what builds the values of a type and takes them apart.
func (s *System) addData(ev *eval.Evaluator, t *eval.Type) {
	sort, truth := s.sorts[nameOf(t)], s.outline.Signature.Bool()
	whole := []*term.Sort{sort}
	build := func(name string, args []*term.Sort, m meaning) {
		op := s.add(name, args, sort, m)
		op.Ranks[0].Constructor = true
		s.builders[sort], s.outline.Constructors = append(s.builders[sort], op), append(s.outline.Constructors, op)
	}
	if t.Kind == eval.Record || t.Kind == eval.Tuple {
		build(sort.Name, s.sortsOf(t.Parts...), meaning{
			compute: func(w *World, args []*eval.Value) *eval.Value { return w.ev.Build(t, args) },
			spell:   func(args []string) string { return spellRecord(t, args) },
		})
		for i, field := range t.Fields {
			s.addFunction(field, whole, s.sorts[nameOf(t.Parts[i])], meaning{
				compute: func(w *World, args []*eval.Value) *eval.Value { return w.ev.Field(args[0], field) },
				spell:   func(args []string) string { return s.style().field(args[0], field) },
			})
		}
	}
	enumeration := !slices.ContainsFunc(t.Constructors(), func(c syntax.Constructor) bool { return len(c.Fields) > 0 })
	for i, c := range t.Constructors() {
		args := s.sortsOf(ev.Arguments(t, i)...)
		m := meaning{compute: func(w *World, args []*eval.Value) *eval.Value { return w.ev.Construct(w.types[sort], i, args) }}
		if at := strings.IndexByte(t.Base, '['); at >= 0 && len(args) == 0 { // nothing else may say which instance is meant
			m.spell = func([]string) string { return c.Name + t.Base[at:] }
		}
		if build(c.Name, args, m); !enumeration {
			s.addFunction(c.Recogniser, whole, truth, s.named(c.Recogniser))
		}
		for n, field := range c.Fields {
			s.addFunction(field.Name, whole, args[n], s.named(field.Name))
		}
	}
	if t.IsList() {
		s.addFunction("length", whole, s.sorts["nat"], s.named("length"))
		s.addFunction("member", append(s.sortsOf(ev.Arguments(t, 1)[0]), sort), truth, s.named("member"))
		s.addFunction("append", []*term.Sort{sort, sort}, sort, s.named("append"))
	}
}

// addFunctions adds the constants and first-order functions that the first claim sees.
func (s *System) addFunctions(ev *eval.Evaluator) {
	limit := len(s.outline.Functions) + maxFunctions
	for _, scope := range s.scope.Visible() {
		for _, e := range scope.Entries {
			if e == s.Claims[0].formulas[0] {
				break
			}
			if e.Kind != syntax.Constant || e.Generated != "" || e.Keyword == "INDUCTIVE" || len(s.outline.Functions) >= limit || !s.sees(ev, e) {
				continue
			}
			t, m := ev.Signature(e), s.named(e.Name)
			var args []*term.Sort
			if m.decl = e.Decl; t.Kind == eval.Function {
				args, t = s.sortsOf(spread(t.Parts[0])...), t.Parts[1]
				m.compute = func(w *World, args []*eval.Value) *eval.Value {
					if arg := w.ev.Conform(w.ev.Tuple(args...), w.ev.Signature(e).Parts[0]); arg != nil {
						return w.ev.Apply(w.ev.Constant(e), arg)
					}
					return nil
				}
			}
			if result := s.sortsOf(t)[0]; result != nil && !slices.Contains(args, nil) && (args != nil || t.Kind != eval.Boolean || e.Body == nil) {
				known := len(s.outline.Functions)
				if s.addFunction(e.Name, args, result, m); e.Body == nil && (args != nil || t.Kind == eval.Number) {
					s.outline.Parameters = append(s.outline.Parameters, s.outline.Functions[known:]...)
				}
			}
		}
	}
}

// sees reports whether a declaration can be named at the first claim, and is a name and no operator.
func (s *System) sees(ev *eval.Evaluator, e *eval.Entry) bool {
	return syntax.Words(source.NewFile("", e.Name))[0].IsName && slices.Contains(ev.Constants(s.here(e.Name)), e)
}

// spread returns the types of the arguments that make up a domain.
func spread(domain *eval.Type) []*eval.Type {
	if domain.Kind == eval.Tuple {
		return domain.Parts
	}
	return []*eval.Type{domain}
}
