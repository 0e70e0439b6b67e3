package names

import (
	"cmp"
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/term"
)

func (s *scope) heading(m *syntax.Module) {
	if m.Name.Text != "" {
		s.declaration(m.Name)
	}
	for _, p := range m.Parameters {
		s.declaration(p.Name)
		s.expression(p.Theory)
	}
	if m.Principal != nil {
		s.sorts(*m.Principal)
	}
}

func (s *scope) moduleName(name syntax.Token) {
	if m, ok := s.item.(*syntax.Module); ok {
		if i := slices.IndexFunc(m.Parameters, func(p syntax.Parameter) bool { return p.Name.Text == name.Text }); i >= 0 {
			s.add(name.Span(), s.symbolAt(s.home, m.Parameters[i].Name.Offset))
			return
		}
	}
	switch file, item := s.snapshot.Find(s.file, s.item.Span().Start, name.Text); n := item.(type) {
	case *syntax.Module:
		s.add(name.Span(), s.symbolAt(home{file, item}, n.Name.Offset))
	case *syntax.View:
		s.add(name.Span(), s.symbolAt(home{file, item}, n.Name.Offset))
	default:
		s.add(name.Span())
	}
}

// evaluate returns the module of an expression. One that the item has itself, as
// a parameter, is only found in the item's own module.
func (s *scope) evaluate(expr syntax.ModuleExpr) *module.Module {
	m, problems := module.Evaluate(expr, s.snapshot.Library(s.file, s.item))
	if len(problems) > 0 {
		return s.module
	}
	return m
}

func (s *scope) expression(expr syntax.ModuleExpr) {
	switch e := expr.(type) {
	case *syntax.ModuleName:
		s.moduleName(e.Token)
	case *syntax.Sum:
		for _, part := range e.Parts {
			s.expression(part)
		}
	case *syntax.Renaming:
		s.expression(e.Module)
		old := s.in(s.evaluate(e.Module))
		for _, pair := range e.Mapping.Sorts {
			old.sorts(pair[0])
			s.declaration(pair[1])
		}
		for _, pair := range e.Mapping.Ops {
			old.mapped(pair[0])
			s.operatorName(pair[1], []*symbol.Symbol{s.symbolAt(s.home, pair[1][0].Offset)})
		}
	case *syntax.Instance:
		s.expression(e.Module)
		for _, argument := range e.Arguments {
			s.parameter(e.Module, argument.Parameter)
			s.view(argument.View, e.Module)
		}
	}
}

// parameter resolves the X of M(X <= V).
func (s *scope) parameter(generic syntax.ModuleExpr, name syntax.Token) {
	if name.Text == "" {
		return
	}
	if m := s.evaluate(generic); m != nil && s.homeOf(m).file != nil {
		(&scope{resolver: s.resolver, home: s.homeOf(m)}).moduleName(name)
	} else {
		s.add(name.Span())
	}
}

// view takes the names on the left from a generic module, unless it names its theory.
func (s *scope) view(v *syntax.View, generic syntax.ModuleExpr) {
	s.expression(v.From)
	s.expression(v.To)
	if len(v.Mapping.Sorts)+len(v.Mapping.Ops) == 0 {
		return
	}
	from, to := s.in(s.evaluate(cmp.Or(v.From, generic))), s.in(s.evaluate(v.To))
	for _, pair := range v.Mapping.Sorts {
		from.sorts(pair[0])
		to.sorts(pair[1])
	}
	for _, variables := range v.Mapping.Variables {
		from.sorts(variables.Sort)
	}
	for _, pair := range v.Mapping.Ops {
		from.mapped(pair[0])
		to.mapped(pair[1])
	}
}

// mapped adds one side of `op f -> g`: a name, or else a term.
func (s *scope) mapped(tokens syntax.Tokens) {
	var ops []*term.Op
	if s.module != nil {
		ops = s.module.OpsNamed(syntax.Form(tokens))
	}
	if len(ops) > 0 {
		s.operatorName(tokens, s.symbolsOf(ops...))
	} else {
		s.words(tokens, nil)
	}
}
