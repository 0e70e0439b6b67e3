package module

import (
	"cmp"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
)

// unsupported are the interpreter's modules that builtin.cafe lacks.
var unsupported = []string{"FLOAT", "FOPL-CLAUSE", "METALEVEL", "IDENTICAL", "BOOL+"}

// evaluate returns a stand-in, marked as incomplete, if expr has an error.
func (b *builder) evaluate(expr syntax.ModuleExpr) *Module {
	switch e := expr.(type) {
	case *syntax.ModuleName:
		if m, ok := b.lookup(e.Text).(*Module); ok {
			return m
		}
		if slices.Contains(unsupported, e.Text) {
			b.report(source.Warningf(e.Span(), source.Undecided, "undecided: the built-in module `%s` is not evaluated", e.Text))
			break
		}
		b.report(source.Errorf(e.Span(), source.UnknownName, "no module `%s` is declared in this file or near it", e.Text))
	case *syntax.Sum:
		var parts []*Module
		for _, part := range e.Parts {
			parts = append(parts, b.evaluate(part))
		}
		return sum(parts)
	case *syntax.Renaming:
		return b.rename(b.evaluate(e.Module), e.Mapping)
	case *syntax.Instance:
		if instance := b.instantiate(b.evaluate(e.Module), e.Arguments); instance != nil {
			return instance
		}
	}
	missing := sum([]*Module{b.boolean()})
	missing.flaws.unbounded = true
	return missing
}

func (b *builder) lookup(name string) Definition {
	if definition := b.library[name]; definition != nil {
		return definition
	}
	if b.module.builtin {
		return nil
	}
	return Builtin(name)
}

// boolean returns BOOL, which every module imports unasked.
func (b *builder) boolean() *Module {
	if b.module.builtin {
		return b.library["BOOL"].(*Module)
	}
	return Builtin("BOOL").(*Module)
}

// sum imports the parts in the reverse order of their names, however they are
// written, as the interpreter does.
func sum(parts []*Module) *Module {
	b := builder{module: &Module{}}
	var names []string
	for _, part := range parts {
		names = append(names, part.Name)
	}
	for _, part := range slices.SortedStableFunc(slices.Values(parts), func(a, b *Module) int { return cmp.Compare(b.Name, a.Name) }) {
		b.addImport(part)
	}
	b.module.Name, b.module.scope = strings.Join(names, " + "), newScope(b.module)
	return b.module
}

func (b *builder) rename(m *Module, mapping syntax.Mapping) *Module {
	f := newMorphism()
	complain := func(span source.Span, what, name string) {
		if !m.flaws.unbounded {
			b.report(source.Errorf(span, source.UnknownName, "%s has no %s `%s` to rename", m.Name, what, name))
		}
	}
	for _, pair := range mapping.Sorts {
		if decl := m.findSort(pair[0].Text); decl != nil {
			f.sortNames[decl] = renaming{[]string{pair[1].Text}, b.origin(pair[1].Offset)}
		} else {
			complain(pair[0].Span(), "sort", pair[0].Text)
			b.lose(pair[1].Text)
		}
	}
	for _, pair := range mapping.Ops {
		old, form := syntax.Form(pair[0]), syntax.Form(pair[1])
		ops := m.scope.opsNamed(old)
		if len(ops) == 0 {
			complain(pair[0].Span(), "operator", nameOf(old))
			b.lose(form...)
		}
		for _, op := range ops {
			if holes := countHoles(form); holes > 0 && holes != op.Arity() {
				b.report(source.Errorf(pair[1].Span(), source.Syntax, "`%s` has %d arguments, not %d", op.Name, op.Arity(), holes))
				continue
			}
			for _, decl := range m.scope.declsOf(op) {
				f.opForms[decl] = renaming{form, b.origin(pair[1][0].Offset)}
			}
		}
	}
	return f.module(m)
}

// asParameter copies a theory, with the loose modules that it builds on, so
// that two parameters of one theory have different sorts.
func asParameter(name string, theory *Module) *Module {
	f := newMorphism()
	for _, m := range theory.closure() {
		f.formal[m] = !m.tight
	}
	f.formal[theory] = true
	parameter := f.module(theory)
	parameter.parameter = name
	return parameter
}

// freeParameters lists the module's own parameters, then those it inherits.
func (m *Module) freeParameters() []*Module {
	var free []*Module
	for _, candidate := range slices.Concat(m.imports, m.closure()) {
		if candidate.parameter != "" && candidate != m && !slices.Contains(free, candidate) {
			free = append(free, candidate)
		}
	}
	return free
}

func (b *builder) instantiate(generic *Module, arguments []syntax.Argument) *Module {
	f := newMorphism()
	free := generic.freeParameters()
	for position, argument := range arguments {
		if name, _, _ := strings.Cut(argument.Parameter.Text, "."); name != "" {
			position = slices.IndexFunc(free, func(p *Module) bool { return p.parameter == name })
		}
		view := b.view(argument.View)
		if generic.flaws.unbounded || view.to.flaws.unbounded {
			return nil
		}
		if position < 0 || position >= len(free) {
			b.report(source.Errorf(argument.View.Span(), source.UnknownName, "%s has no parameter for this argument", generic.Name))
			return nil
		}
		if err := view.bind(f, free[position]); err != nil {
			if !view.faulty {
				b.report(source.Errorf(argument.View.Span(), source.UnknownName, "%v", err))
			}
			return nil
		}
	}
	return f.module(generic)
}
