package module

import (
	"maps"
	"slices"

	"lemmata/analysis/cafeobj/mixfix"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Definition is a [*Module] or a [*View].
type Definition interface{ definition() }

func (*Module) definition() {}
func (*View) definition()   {}

// Library holds, by name, the modules and views that a declaration may use.
type Library map[string]Definition

// Define elaborates the declaration of a module in the file at path.
func Define(decl *syntax.Module, path string, library Library) (*Module, []source.Diagnostic) {
	b := builder{library: library, module: &Module{Name: decl.Name.Text, Path: path}}
	b.define(decl)
	return b.module, b.diagnostics
}

// Evaluate returns the module that an expression such as A + B(C) stands for.
func Evaluate(expr syntax.ModuleExpr, library Library) (*Module, []source.Diagnostic) {
	b := builder{library: library, module: &Module{}}
	return b.evaluate(expr), b.diagnostics
}

// Extend returns m with more declarations, whose equations are tried first.
// They see the variables of m, as in an open block. The result is nil if one
// of them has an error, which may have been reported before.
func (m *Module) Extend(body []syntax.Node, library Library) (*Module, []source.Diagnostic) {
	b := builder{library: library, module: &Module{Name: m.Name, flaws: m.flaws}, home: &Origin{}}
	b.module.imports = []*Module{m}
	b.fill(body, m)
	if b.failed {
		return nil, b.diagnostics
	}
	return b.module, b.diagnostics
}

// Term parses a term. If it returns neither a term nor a problem, an error
// elsewhere is to blame.
func (m *Module) Term(tokens syntax.Tokens) (*term.Term, *source.Diagnostic) {
	t, problem := mixfix.Parse(m, tokens, nil)
	if problem != nil && m.flaws.excuse(tokens) {
		return nil, nil
	}
	return t, problem
}

// excuse reports whether an earlier error may be why the tokens make no sense.
func (f flaws) excuse(tokens ...syntax.Tokens) bool {
	return f.unbounded || slices.ContainsFunc(slices.Concat(tokens...), func(t syntax.Token) bool {
		return slices.Contains(f.names, t.Text)
	})
}

// builder makes one module.
type builder struct {
	library     Library
	module      *Module
	diagnostics []source.Diagnostic
	failed      bool
	// home is what origins count from.
	home *Origin
}

// report records a problem, unless an earlier error explains the tokens at fault.
func (b *builder) report(problem *source.Diagnostic, culprits ...syntax.Tokens) {
	b.failed = true
	if len(culprits) == 0 || !b.module.flaws.excuse(culprits...) {
		b.diagnostics = append(b.diagnostics, *problem)
	}
}

// lose records the names that a declaration with an error would have given.
func (b *builder) lose(names ...string) {
	b.failed = true
	b.module.flaws = b.module.flaws.with(flaws{names: slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(name) == 1 && slices.Contains([]byte("(),_"), name[0])
	})})
}

func (b *builder) define(decl *syntax.Module) {
	m := b.module
	m.tight, b.home = decl.Tight, &Origin{m, decl.Start}
	if decl.Embeds != nil { // it has the goals that CITP proved, which we do not run
		b.addImport(b.evaluate(decl.Embeds))
		m.flaws.unbounded = true
	}
	b.library = maps.Clone(b.library)
	for _, p := range decl.Parameters {
		parameter := asParameter(p.Name.Text, b.evaluate(p.Theory))
		b.library[p.Name.Text] = parameter
		b.addImport(parameter)
	}
	b.fill(decl.Body, nil)
	m.addCongruences(decl.AcceptsCongruence)
	if decl.Principal != nil {
		ref, _ := b.sort(*decl.Principal)
		m.principal = ref.decl
	}
}

func (b *builder) addImport(imported *Module) {
	if m := b.module; !slices.Contains(m.imports, imported) {
		m.imports, m.flaws = append(m.imports, imported), m.flaws.with(imported.flaws)
	}
}

// fill declares a body in three passes, so that an equation may precede its
// operators. If opened is not nil, its variables are in scope.
func (b *builder) fill(body []syntax.Node, opened *Module) {
	m, hasTransitions := b.module, false
	for _, node := range body {
		switch n := node.(type) {
		case *syntax.Import:
			b.addImport(b.evaluate(n.Module))
		case *syntax.Broken:
			b.loseBroken(n)
		case *syntax.Equation:
			hasTransitions = hasTransitions || n.Transition
		}
	}
	if len(m.imports) == 0 && (!m.builtin || m.Name != "BOOL") {
		b.addImport(b.boolean())
	}
	if hasTransitions {
		b.addImport(Builtin("RWL").(*Module))
	}
	each(body, b.declareSorts)
	b.declareOperators(body)
	m.scope = newScope(m)
	if opened != nil {
		b.inheritNames(opened)
	}
	for _, node := range body {
		switch n := node.(type) {
		case *syntax.Variables:
			b.declareVariables(n)
		case *syntax.Let:
			b.declareLet(n)
		case *syntax.Equation:
			b.declareEquation(n)
		}
	}
}

func each[T syntax.Node](body []syntax.Node, do func(T)) {
	for _, node := range body {
		if n, ok := node.(T); ok {
			do(n)
		}
	}
}

func (b *builder) loseBroken(broken *syntax.Broken) {
	b.failed = true
	for _, t := range broken.Names {
		b.lose(syntax.Form(syntax.Tokens{t})...)
		switch t.Text {
		case "pr", "protecting", "ex", "extending", "us", "using", "inc", "including", "::":
			b.module.flaws.unbounded = true
		}
	}
}

func (b *builder) declareSorts(decl *syntax.Sorts) {
	m := b.module
	for _, chain := range decl.Chains {
		var below []*sortDecl
		for _, names := range chain {
			var level []*sortDecl
			for _, name := range names {
				sort := m.findSort(name.Text)
				if sort == nil {
					sort = &sortDecl{name: name.Text, hidden: decl.Hidden, origin: b.origin(name.Offset)}
					if m.builtin {
						sort.literals = name.Text
					}
					m.sorts = append(m.sorts, sort)
				}
				for _, sub := range below {
					m.subsorts = append(m.subsorts, [2]*sortDecl{sub, sort})
				}
				level = append(level, sort)
			}
			below = level
		}
	}
}

func (b *builder) sort(name syntax.Token) (sortRef, bool) {
	ref, ok := b.module.resolveSort(name.Text)
	if !ok && b.module.builtin && name.Text == term.Any.Name {
		return sortRef{}, true
	}
	if !ok {
		b.report(source.Errorf(name.Span(), source.UnknownName, "no sort `%s` is declared", name.Text).Suggest(name.Text, b.module.sortNames()), syntax.Tokens{name})
		b.lose(name.Text)
	}
	return ref, ok
}

// inheritNames carries variables into a passage, but for those that it
// declares again as constants.
func (b *builder) inheritNames(opened *Module) {
	m := b.module
	shadowed := func(d *opDecl) bool { return len(d.args) == 0 && opened.names[d.name()] != nil }
	if m.names = opened.names; m.Shares(opened) && !slices.ContainsFunc(m.ops, shadowed) {
		return
	}
	m.names = map[string]*term.Term{}
	for name, t := range opened.names {
		m.names[name] = new(morphism).term(t, opened.scope, m.scope)
	}
	for _, decl := range m.ops {
		if shadowed(decl) {
			delete(m.names, decl.name())
		}
	}
}

// name binds a word in a table of its own: the old one may be shared.
func (b *builder) name(words syntax.Tokens, meaning func(word string) *term.Term) {
	names := make(map[string]*term.Term, len(b.module.names)+len(words))
	maps.Copy(names, b.module.names)
	for _, word := range words {
		names[word.Text] = meaning(word.Text)
	}
	b.module.names = names
}

func (b *builder) declareVariables(decl *syntax.Variables) {
	if ref, ok := b.sort(decl.Sort); ok {
		b.name(decl.Names, func(word string) *term.Term { return term.NewVariable(word, b.module.scope.sort(ref)) })
		return
	}
	for _, name := range decl.Names {
		b.lose(name.Text)
	}
}

func (b *builder) declareLet(decl *syntax.Let) {
	t, problem := mixfix.Parse(b.module, decl.Term, nil)
	if problem != nil {
		b.report(problem, decl.Term)
		b.lose(decl.Name.Text)
		return
	}
	b.name(syntax.Tokens{decl.Name}, func(string) *term.Term { return t })
}

func (b *builder) declareEquation(decl *syntax.Equation) {
	left, right, condition, problem := mixfix.ParseEquation(b.module, decl)
	if problem != nil {
		b.report(problem, decl.Left, decl.Right, decl.Condition)
		return
	}
	equation := &Equation{
		Equation: rewrite.Equation{Left: left, Right: right, Condition: condition},
		Labels:   decl.Labels.Texts(), NonExec: decl.NonExec, Home: b.module, Origin: b.origin(decl.Start),
	}
	switch {
	case decl.Transition:
		equation.Use = rewrite.Transition
	case decl.Behavioural && (!rewrite.IsObservable(left) || !rewrite.IsObservable(right)):
		b.diagnostics = append(b.diagnostics, *source.Hintf(decl.Span(), source.Syntax,
			"CafeOBJ never applies this equation: an operator in it takes a state, but is neither `bop` nor `coherent`"))
		return
	case decl.Behavioural:
		equation.Use = rewrite.Behavioural
	case decl.Otherwise:
		equation.Use = rewrite.Otherwise
	}
	if !decl.NonExec {
		// `ceq X = Y if X = Y` is how 1.4 specifications say what their _=_ means.
		if left.IsVariable() && condition != nil && condition.Is(term.Equal) {
			return
		}
		if left.IsVariable() {
			b.warn(decl, "CafeOBJ ignores this equation: its left side is a variable")
			return
		}
		if loose := equation.Unbound(); loose != nil {
			b.warn(decl, "CafeOBJ ignores this equation: `"+loose.Text+"` does not occur on its left side")
			return
		}
	}
	b.module.equations = append(b.module.equations, equation)
}

func (b *builder) warn(decl *syntax.Equation, message string) {
	b.diagnostics = append(b.diagnostics, *source.Warningf(decl.Span(), source.Syntax, "%s", message))
}
