package module

import (
	"cmp"
	"slices"

	"lemmata/analysis/term"
)

// morphism carries modules and terms over to others. Instantiation, renaming
// and the copying of a theory are all morphisms, and the empty one carries a
// term into the signature of an importer.
type morphism struct {
	modules map[*Module]*Module
	sorts   map[*sortDecl]*sortDecl
	ops     map[*opDecl]*opDecl
	derived map[*opDecl]derivedOp

	// These say what must be copied, besides the importers of what changes.
	sortNames map[*sortDecl]renaming
	opForms   map[*opDecl]renaming
	formal    map[*Module]bool
}

// renaming is a new name, and where it is given.
type renaming struct {
	form   []string
	origin *Origin
}

// derivedOp is an operator that a view maps to a term.
type derivedOp struct {
	parameters []string // a variable for each argument
	body       *term.Term
	scope      *scope
}

func newMorphism() *morphism {
	return &morphism{
		modules: map[*Module]*Module{}, sorts: map[*sortDecl]*sortDecl{}, ops: map[*opDecl]*opDecl{},
		derived: map[*opDecl]derivedOp{}, sortNames: map[*sortDecl]renaming{}, opForms: map[*opDecl]renaming{},
		formal: map[*Module]bool{},
	}
}

// module returns the image of m: m itself, unless something in it changes.
func (f *morphism) module(m *Module) *Module {
	if f.modules[m] != nil {
		return f.modules[m]
	}
	changed := f.formal[m] ||
		slices.ContainsFunc(m.sorts, func(d *sortDecl) bool { return f.sortNames[d].form != nil }) ||
		slices.ContainsFunc(m.ops, func(d *opDecl) bool { return f.opForms[d].form != nil })
	image := &Module{Name: m.Name}
	for _, imported := range m.imports {
		next := f.module(imported)
		changed = changed || next != imported
		if !slices.Contains(image.imports, next) {
			image.imports = append(image.imports, next)
		}
		image.flaws = image.flaws.with(next.flaws)
	}
	if !changed {
		image = m
	} else {
		f.copyInto(image, m)
	}
	f.modules[m] = image
	return image
}

func (f *morphism) copyInto(image, m *Module) {
	image.flaws = image.flaws.with(m.flaws)
	image.tight, image.builtin = m.tight, m.builtin
	image.formal, image.parameter = m.formal || f.formal[m], m.parameter
	for _, decl := range m.sorts {
		f.sorts[decl] = new(*decl)
		if renamed, ok := f.sortNames[decl]; ok {
			f.sorts[decl].name, f.sorts[decl].origin = renamed.form[0], renamed.origin
		}
		image.sorts = append(image.sorts, f.sorts[decl])
	}
	for _, pair := range m.subsorts {
		image.subsorts = append(image.subsorts, [2]*sortDecl{f.sort(pair[0]), f.sort(pair[1])})
	}
	image.principal = f.sort(m.principal)
	for _, decl := range m.ops {
		f.ops[decl] = f.copyOp(decl)
		image.ops = append(image.ops, f.ops[decl])
	}
	for _, decl := range image.ops {
		if derived, ok := f.derived[decl.identity]; ok {
			decl.identity, decl.identityLiteral = nil, derived.body.Text
		}
		decl.identity = cmp.Or(f.ops[decl.identity], decl.identity)
	}
	image.scope = newScope(image)
	for _, equation := range m.equations {
		// A view that maps an operator to a term can lose a variable of a left side.
		if copied := f.equation(equation, m.scope, image.scope); copied.NonExec || copied.Unbound() == nil {
			copied.Home = image
			image.equations = append(image.equations, copied)
		}
	}
	image.names = map[string]*term.Term{}
	for name, t := range m.names {
		image.names[name] = f.term(t, m.scope, image.scope)
	}
}

func (f *morphism) copyOp(decl *opDecl) *opDecl {
	copied := *decl
	copied.result, copied.args = f.ref(decl.result), nil
	for _, arg := range decl.args {
		copied.args = append(copied.args, f.ref(arg))
	}
	if renamed, ok := f.opForms[decl]; ok {
		if copied.form, copied.origin = renamed.form, renamed.origin; decl.attributes.Precedence == precedenceOf(decl.form) {
			copied.attributes.Precedence = precedenceOf(renamed.form)
		}
	}
	return &copied
}

func (f *morphism) sort(decl *sortDecl) *sortDecl { return cmp.Or(f.sorts[decl], decl) }

func (f *morphism) ref(ref sortRef) sortRef { return sortRef{decl: f.sort(ref.decl), error: ref.error} }

func (f *morphism) equation(e *Equation, from, to *scope) *Equation {
	image := *e
	image.Left, image.Right = f.term(e.Left, from, to), f.term(e.Right, from, to)
	if e.Condition != nil {
		image.Condition = f.term(e.Condition, from, to)
	}
	return &image
}

func (f *morphism) term(t *term.Term, from, to *scope) *term.Term {
	if t.Text != "" {
		return &term.Term{Op: t.Op, Text: t.Text, Sort: to.sort(f.ref(from.sortRefs[t.Sort]))}
	}
	args := make([]*term.Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = f.term(arg, from, to)
	}
	decl := from.declOf(t)
	if derived, ok := f.derived[decl]; ok {
		return to.signature.Replace(new(morphism).term(derived.body, derived.scope, to), func(sub *term.Term) *term.Term {
			if i := slices.Index(derived.parameters, sub.Text); i >= 0 && sub.IsVariable() {
				return args[i]
			}
			return nil
		})
	}
	return to.signature.Apply(to.op(cmp.Or(f.ops[decl], decl)), args...)
}

// Translate returns a term of another module as one of m, or nil if m lacks some part of it.
func (m *Module) Translate(t *term.Term, from *Module) *term.Term {
	if m.Shares(from) {
		return t
	}
	if t.Contains(func(sub *term.Term) bool {
		if sub.Text != "" {
			return m.scope.sorts[from.scope.sortRefs[sub.Sort].decl] == nil
		}
		return sub.Op.ID >= from.Signature().Size() || m.scope.op(from.scope.declOf(sub)) == nil
	}) {
		return nil
	}
	return new(morphism).term(t, from.scope, m.scope)
}
