package module

import (
	"fmt"
	"slices"

	"lemmata/analysis/cafeobj/mixfix"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// View says how a module satisfies a theory. It maps names, so that it fits
// every copy of the theory.
type View struct {
	to      *Module
	mapping syntax.Mapping
	// faulty is set if the declaration has an error, reported there.
	faulty bool
}

// DefineView elaborates the declaration of a view.
func DefineView(decl *syntax.View, library Library) (*View, []source.Diagnostic) {
	b := builder{library: library, module: &Module{}}
	theory, view := b.evaluate(decl.From), b.view(decl)
	if !theory.flaws.unbounded && !view.to.flaws.unbounded {
		if err := view.bind(newMorphism(), asParameter(decl.Name.Text, theory)); err != nil {
			b.report(source.Errorf(decl.Name.Span(), source.UnknownName, "%v", err))
		}
	}
	view.faulty = b.failed
	return view, b.diagnostics
}

func (b *builder) view(decl *syntax.View) *View {
	if name, ok := decl.To.(*syntax.ModuleName); ok {
		if named, ok := b.lookup(name.Text).(*View); ok {
			return named
		}
	}
	return &View{to: b.evaluate(decl.To), mapping: decl.Mapping}
}

// bind extends f so that it replaces a parameter by the view's target.
func (v *View) bind(f *morphism, parameter *Module) error {
	formal := slices.DeleteFunc(parameter.closure(), func(m *Module) bool { return !m.formal })
	for _, pair := range v.mapping.Sorts {
		from, to := parameter.findSort(pair[0].Text), v.to.findSort(pair[1].Text)
		if from == nil {
			return fmt.Errorf("%s has no sort `%s`", parameter.Name, pair[0].Text)
		}
		if to == nil {
			return fmt.Errorf("%s has no sort `%s`", v.to.Name, pair[1].Text)
		}
		f.sorts[from] = to
	}
	for _, m := range formal {
		f.modules[m] = v.to
		for _, decl := range m.sorts {
			if f.sorts[decl] == nil {
				if f.sorts[decl] = v.defaultSort(decl, parameter); f.sorts[decl] == nil {
					return fmt.Errorf("no sort of %s is given for `%s`: write {sort %s -> ...}", v.to.Name, decl.name, decl.name)
				}
			}
		}
	}
	for _, pair := range v.mapping.Ops {
		if err := v.mapOp(f, parameter, pair[0], pair[1]); err != nil {
			return err
		}
	}
	for _, m := range formal {
		for _, decl := range m.ops {
			if _, derived := f.derived[decl]; f.ops[decl] == nil && !derived {
				if f.ops[decl] = v.defaultOp(f, decl); f.ops[decl] == nil {
					return fmt.Errorf("no operator of %s is given for `%s`: write {op %s -> ...}", v.to.Name, decl.name(), decl.name())
				}
			}
		}
	}
	return nil
}

func (v *View) defaultSort(decl *sortDecl, parameter *Module) *sortDecl {
	isPrincipal := decl == parameter.principalSort()
	if isPrincipal && v.to.principal != nil {
		return v.to.principal
	}
	if namesake := v.to.findSort(decl.name); namesake != nil || !isPrincipal {
		return namesake
	}
	return v.to.principalSort()
}

// principalSort is the one declared so, or else the only one.
func (m *Module) principalSort() *sortDecl {
	switch {
	case m.principal != nil:
		return m.principal
	case len(m.sorts) == 1:
		return m.sorts[0]
	case len(m.sorts) == 0 && len(m.imports) == 1:
		return m.imports[0].principalSort()
	}
	return nil
}

// defaultOp is the operator of the same name, or else the only one that fits.
func (v *View) defaultOp(f *morphism, decl *opDecl) *opDecl {
	if namesakes := v.fitting(f, decl, v.to.scope.opsNamed(decl.form)); len(namesakes) > 0 {
		return namesakes[0]
	}
	if others := v.fitting(f, decl, slices.Collect(v.to.Signature().Ops())); len(others) == 1 {
		return others[0]
	}
	return nil
}

// fitting returns a declaration of each of the target's ops that has the
// kinds of the image of decl.
func (v *View) fitting(f *morphism, decl *opDecl, ops []*term.Op) (decls []*opDecl) {
	fits := func(ref sortRef, sort *term.Sort) bool {
		image := f.ref(ref)
		return v.to.scope.sorts[image.decl] != nil && v.to.scope.sort(image).SameKind(sort)
	}
	for _, op := range ops {
		if rank := op.Ranks[0]; fits(decl.result, rank.Result) && slices.EqualFunc(decl.args, rank.Args, fits) {
			decls = append(decls, v.to.scope.declsOf(op)[0])
		}
	}
	return decls
}

// mapOp handles `op f -> g` and `op f(X) -> term`.
func (v *View) mapOp(f *morphism, parameter *Module, from, to syntax.Tokens) error {
	mapped := false
	for _, op := range parameter.scope.opsNamed(syntax.Form(from)) {
		for _, decl := range parameter.scope.declsOf(op) {
			if images := v.fitting(f, decl, v.to.scope.opsNamed(syntax.Form(to))); len(images) > 0 {
				f.ops[decl], mapped = images[0], true
			}
		}
	}
	if mapped {
		return nil
	}
	head, problem := mixfix.Parse(v.withVariables(parameter), from, nil)
	if problem != nil || head.Text != "" {
		return fmt.Errorf("`%s` of %s cannot be mapped to `%s` of %s", nameOf(syntax.Form(from)), parameter.Name, nameOf(syntax.Form(to)), v.to.Name)
	}
	derived := derivedOp{scope: v.to.scope}
	for _, arg := range head.Args {
		derived.parameters = append(derived.parameters, arg.Text)
	}
	like := v.to.scope.sorts[f.sort(parameter.scope.sortRefs[head.Sort].decl)]
	target := viewScope{v.to, map[string]*term.Term{}}
	for _, variable := range term.Variables(head) {
		if sort := v.to.scope.sorts[f.sort(parameter.scope.sortRefs[variable.Sort].decl)]; sort != nil {
			target.variables[variable.Text] = term.NewVariable(variable.Text, sort)
		}
	}
	if derived.body, problem = mixfix.Parse(target, to, like); problem != nil {
		return fmt.Errorf("in the image of `%s`: %s", head.Op.Name, problem.Message)
	}
	for _, variable := range term.Variables(derived.body) {
		if !slices.Contains(derived.parameters, variable.Text) {
			return fmt.Errorf("`%s` is no argument of `%s`", variable.Text, head.Op.Name)
		}
	}
	for _, decl := range parameter.scope.declsOf(head.Op) {
		f.derived[decl] = derived
	}
	return nil
}

// viewScope is a module seen with the variables of a view instead of its own.
type viewScope struct {
	*Module
	variables map[string]*term.Term
}

func (s viewScope) Named(word string) *term.Term { return s.variables[word] }

func (v *View) withVariables(theory *Module) viewScope {
	s := viewScope{theory, map[string]*term.Term{}}
	for _, decl := range v.mapping.Variables {
		if sort := theory.Sort(decl.Sort.Text); sort != nil {
			for _, name := range decl.Names {
				s.variables[name.Text] = term.NewVariable(name.Text, sort)
			}
		}
	}
	return s
}
