package theory

import (
	"cmp"
	"slices"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// inference types and sketches the expressions of one declaration.
type inference struct {
	home   *entry
	locals []local
	sketch term.Sketch
	// numbers tells the variables apart.
	numbers map[any]uint8
	// applications, unless nil, gathers what each function is applied to.
	applications *[]application
	// meanings, unless nil, gathers what the name at each offset is resolved to.
	meanings map[int]*entry
	// detached is set for an expression that is not from the file.
	detached bool
}

// local is a bound name.
type local struct {
	name string
	kind *kind
	free bool
}

type application struct {
	function *entry
	args     []*syntax.Expr
	kinds    []*kind
}

func newInference(home *entry) *inference { return &inference{home: home} }

func (in *inference) instance() *instance { return &instance{home: in.home, theory: in.home.theory} }

// candidates returns the visible declarations of a name that are types, or that are not.
func (in *inference) candidates(name *syntax.Name, types bool) (entries []*entry) {
	for _, formal := range in.home.formals {
		if formal.decl.Name == name.ID && types {
			return []*entry{formal}
		}
	}
	var elsewhere []*entry
	for _, c := range in.home.theory.scope.lookUp(name.ID) {
		// A recursive definition mentions itself.
		if c.decl.Kind == syntax.TypeDecl != types || c.from > in.home.position && (c.entry != in.home || c.kind == nil) {
			continue
		}
		if (name.Theory == "" || name.Theory == c.in.Name || name.Theory == c.in.CitedName()) && (name.Library == "" || name.Library == c.in.Library) {
			entries = append(entries, c.entry)
		} else {
			elsewhere = append(elsewhere, c.entry)
		}
	}
	if len(entries) == 0 {
		return elsewhere // the qualifier is an abbreviation
	}
	return entries
}

// actuals binds the formals of e to what is written after its name.
func (in *inference) actuals(e *entry, name *syntax.Name) *instance {
	bound := in.instance()
	if len(name.Actuals) == 0 {
		return bound
	}
	formals := e.formals
	if len(formals) != len(name.Actuals) || len(e.theory.Formals) == len(name.Actuals) && e.theory != in.home.theory {
		formals = e.theory.typeFormals()
	}
	for i, actual := range name.Actuals {
		if i < len(formals) && formals[i] != nil {
			bound.bind(formals[i], in.typeOf(actual))
		}
	}
	return bound
}

// kindOf returns the type that a declaration gives its name.
func (in *inference) kindOf(e *entry) *kind {
	decl := e.decl
	switch decl.Kind {
	case syntax.TypeDecl:
		for _, group := range decl.Params {
			in.bind(group, false)
		}
		k := &kind{of: subtype, entry: e, head: e.node, super: in.typeOf(decl.Type)}
		if decl.Formal {
			k.of, k.generic = formalType, true
			return k
		}
		if decl.Type == nil {
			k.of = baseType
		}
		for _, formal := range e.theory.typeFormals() {
			if k.parts = append(k.parts, nil); formal != nil {
				k.parts[len(k.parts)-1], k.generic = formal.kind, true
			}
		}
		k.generic = k.generic || k.super.isGeneric()
		return k
	case syntax.Constant, syntax.Variable:
		var domains [][]*kind
		for _, group := range decl.Params {
			domains = append(domains, in.bind(group, false))
		}
		k := in.typeOf(decl.Type)
		for _, domain := range slices.Backward(domains) {
			k = compound(functionType, append(domain, k)...)
		}
		return k
	default:
		return nil
	}
}

// bind brings names into scope, and returns their types. A name without one
// has that of its VAR declaration.
func (in *inference) bind(bindings []syntax.Binding, free bool) []*kind {
	kinds := make([]*kind, len(bindings))
	for i, b := range bindings {
		if kinds[i] = in.typeOf(b.Type); b.Type == nil {
			for _, e := range in.candidates(&syntax.Name{ID: b.Name}, false) {
				if e.decl.Kind == syntax.Variable {
					kinds[i] = cmp.Or(kinds[i], e.kind)
				}
			}
		}
		in.locals = append(in.locals, local{b.Name, kinds[i], free})
	}
	return kinds
}

// typeOf reads an expression as a type.
func (in *inference) typeOf(e *syntax.Expr) *kind {
	if e == nil {
		return nil
	}
	defer func(outer int) { in.locals = in.locals[:outer] }(len(in.locals))
	switch e.Kind {
	case syntax.NameExpr:
		return in.namedType(e.Name, 0)
	case syntax.Apply:
		if e.Args[0].Kind == syntax.NameExpr {
			return in.asWritten(e, in.namedType(e.Args[0].Name, len(e.Args)-1))
		}
	case syntax.Tuple:
		if len(e.Args) == 1 {
			return in.asWritten(e, in.predicateType(e.Args[0]))
		}
	case syntax.Binder:
		if kinds := in.bind(e.Bindings, false); len(kinds) > 1 {
			return compound(tupleType, kinds...)
		} else if kinds[0] != nil {
			return in.asWritten(e, &kind{of: subtype, head: kinds[0].head, super: kinds[0], generic: kinds[0].generic})
		}
	case syntax.FunctionType, syntax.TupleType:
		in.bind(e.Bindings, false)
		parts := make([]*kind, len(e.Args))
		for i, arg := range e.Args {
			parts[i] = in.typeOf(arg)
		}
		if e.Kind == syntax.FunctionType {
			return compound(functionType, parts...)
		} else if len(parts) == 1 {
			return parts[0]
		}
		return compound(tupleType, parts...)
	case syntax.RecordType:
		return record(e.Bindings, in.bind(e.Bindings, false))
	default:
	}
	return nil
}

func record(fields []syntax.Binding, kinds []*kind) *kind {
	k := compound(recordType, kinds...)
	k.parts = nil
	for _, field := range fields {
		k.fields = append(k.fields, field.Name)
	}
	names := slices.Clone(k.fields)
	slices.Sort(k.fields)
	for _, field := range k.fields {
		k.parts = append(k.parts, kinds[slices.Index(names, field)])
	}
	return k
}

// asWritten keeps the text of a type that its parts could not spell.
func (in *inference) asWritten(e *syntax.Expr, k *kind) *kind {
	if k == nil {
		return nil
	}
	written := *k
	written.text = "?"
	if text := in.home.theory.file.Text; in.home.decl.Generated == "" && e.Span.End <= len(text) && !in.detached {
		written.text, written.writtenIn = source.Excerpt(text[e.Span.Start:e.Span.End], len(text)), in.home.theory
	}
	return &written
}

func (in *inference) namedType(name *syntax.Name, arguments int) *kind {
	entries := in.candidates(name, true)
	if len(entries) == 0 {
		return &kind{of: subtype, head: named(name.ID), text: name.ID, writtenIn: in.home.theory}
	}
	suited := slices.IndexFunc(entries, func(e *entry) bool {
		return len(e.decl.Params) > 0 == (arguments > 0) && (len(name.Actuals) == 0 || len(name.Actuals) == len(e.theory.Formals))
	})
	e := entries[max(suited, 0)]
	in.note(name.Offset, e)
	bound := in.actuals(e, name)
	if len(name.Actuals) == 0 && e.kind.isGeneric() {
		in.bindImported(e.theory, bound)
	}
	return bound.apply(e.kind)
}

// bindImported gives a theory's formals the actuals of its latest import here.
func (in *inference) bindImported(generic *Theory, bound *instance) {
	t := in.home.theory
	for i, imported := range slices.Backward(t.Imports) {
		if t.Imported[i] == generic && imported.Position < in.home.position && len(imported.Actuals) == len(generic.Formals) {
			at := newInference(t.entries[imported.Position])
			for n, formal := range generic.typeFormals() {
				if formal != nil {
					bound.bind(formal, at.typeOf(at.home.decl.Import.Actuals[n]))
				}
			}
			return
		}
	}
}

// predicateType returns the type (p), named after what p applies.
func (in *inference) predicateType(p *syntax.Expr) *kind {
	outer := in.sketch
	in.sketch = nil
	domains, _, _ := in.infer(p, false).signature(1)
	k := &kind{of: subtype, head: term.Node{Symbol: in.sketch[0].Symbol, Name: in.sketch[0].Name}}
	if in.sketch = outer; len(domains) == 1 {
		k.super, k.generic = domains[0], domains[0].isGeneric()
	}
	return k
}

// standard returns a type of the prelude.
func (in *inference) standard(name string) *kind {
	if entries := in.candidates(&syntax.Name{ID: name}, true); len(entries) > 0 {
		return in.instance().apply(entries[len(entries)-1].kind)
	}
	return nil
}

// overload returns the declaration that best takes the groups of arguments,
// and the instance at which it does. Among equals the nearest wins.
func (in *inference) overload(entries []*entry, name *syntax.Name, groups [][]*kind, expected *kind) (best *entry, at *instance) {
	highest := 0
	for _, e := range entries {
		bound := in.actuals(e, name)
		score, k := 0, e.kind
		if len(name.Actuals) > 0 && len(name.Actuals) != len(e.theory.Formals) && len(name.Actuals) != len(e.formals) {
			score += mismatch
		}
		for _, args := range groups {
			domains, result, ok := k.signature(len(args))
			if k = result; !ok || len(domains) != len(args) {
				score += 2 * mismatch
				break
			}
			for i, domain := range domains {
				score += bound.fit(domain, args[i])
			}
		}
		if score += bound.fit(k, expected); best == nil || score > highest {
			best, at, highest = e, bound, score
		}
	}
	return best, at
}
