// Package module gives CafeOBJ declarations their meaning.
//
// A [Module] is immutable. It lists its own declarations and its imports, and
// has a signature over them all. A module that adds only operators and
// equations to one other, as a passage does, shares that one's signature and
// rules instead of copying them.
//
// [Define], [Evaluate] and [Module.Extend] always return a module. What has an
// error is left out, and the names that it would have declared raise no
// further errors.
package module

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Module is a module with all its names resolved.
type Module struct {
	Name string
	// Path is the file that declares the module. It is empty if the module is
	// built in or is an expression, an instance or a passage.
	Path string

	declarations
	scope *scope
	// names holds the variables, which importers do not see, and the lets.
	names map[string]*term.Term
	flaws flaws

	flattening sync.Once
	imported   []*Equation // of all imports, if the scope is not shared
	system     *rewrite.System
}

// declarations is what a module says itself.
type declarations struct {
	imports   []*Module
	sorts     []*sortDecl
	subsorts  [][2]*sortDecl
	ops       []*opDecl
	equations []*Equation // over the module's own signature
	principal *sortDecl

	tight, builtin bool
	// formal is set in a copy of a theory that stands for a parameter, and
	// parameter is that parameter's name if this is the theory itself.
	formal    bool
	parameter string
}

// sortDecl is a sort, whichever signatures it is part of.
type sortDecl struct {
	name string
	// literals names the built-in sort whose literals this one has, if any.
	literals string
	hidden   bool
	origin   *Origin
}

// opDecl is one declaration of an operator.
type opDecl struct {
	form        []string
	args        []sortRef
	result      sortRef
	constructor bool
	attributes  term.Attributes
	// The identity is a constant or a literal, since a term needs a signature.
	identity        *opDecl
	identityLiteral string
	origin          *Origin
}

func (d *opDecl) name() string { return nameOf(d.form) }

func nameOf(form []string) string {
	if slices.Contains(form, term.Hole) {
		return strings.Join(form, "")
	}
	return strings.Join(form, " ")
}

// sortRef is a sort, its error sort or, with a nil decl, any sort.
type sortRef struct {
	decl  *sortDecl
	error bool
}

// Equation is an equation with what its declaration says about it.
type Equation struct {
	rewrite.Equation
	Labels []string
	// NonExec equations are stated but never used to rewrite.
	NonExec bool
	// Home is the module that states the equation.
	Home *Module
	// Origin is where it starts, or nil if it is not written.
	Origin *Origin
}

// flaws records what errors have kept out of a module and its imports.
type flaws struct {
	// unbounded is set if an import is missing, so that any name may be.
	unbounded bool
	names     []string
}

func (f flaws) with(other flaws) flaws {
	for _, name := range other.names {
		if !slices.Contains(f.names, name) {
			f.names = append(slices.Clip(f.names), name)
		}
	}
	f.unbounded = f.unbounded || other.unbounded
	return f
}

// Incomplete reports whether an import is missing, here or further down.
func (m *Module) Incomplete() bool { return m.flaws.unbounded }

// Signature returns the sorts and operators in scope.
func (m *Module) Signature() *term.Signature { return m.scope.signature }

// Sort returns the sort that a name such as S, ?S or S.M means, or nil.
func (m *Module) Sort(name string) *term.Sort {
	if ref, ok := m.resolveSort(name); ok {
		return m.scope.sort(ref)
	}
	return nil
}

// Named returns the variable, let or qualified constant that word means, or nil.
func (m *Module) Named(word string) *term.Term {
	if named := m.names[word]; named != nil {
		return named
	}
	for _, home := range m.qualifiedBy(word) {
		for _, decl := range home.ops {
			if len(decl.args) == 0 && decl.name() == word[:strings.LastIndexByte(word, '.')] {
				return m.Signature().Apply(m.scope.op(decl))
			}
		}
	}
	return nil
}

func (m *Module) resolveSort(name string) (sortRef, bool) {
	if decl := m.findSort(name); decl != nil {
		return sortRef{decl: decl}, true
	}
	if plain, ok := strings.CutPrefix(name, "?"); ok && m.findSort(plain) != nil {
		return sortRef{decl: m.findSort(plain), error: true}, true
	}
	return sortRef{}, false
}

// findSort works before the module has a scope. The nearest declaration wins.
func (m *Module) findSort(name string) *sortDecl {
	if m.scope != nil {
		if decl := m.scope.sortsByName[name]; decl != nil {
			return decl
		}
	} else if i := slices.IndexFunc(m.sorts, func(d *sortDecl) bool { return d.name == name }); i >= 0 {
		return m.sorts[i]
	} else {
		for _, imported := range slices.Backward(m.imports) {
			if decl := imported.scope.sortsByName[name]; decl != nil {
				return decl
			}
		}
	}
	for _, home := range m.qualifiedBy(name) {
		if i := slices.IndexFunc(home.sorts, func(d *sortDecl) bool { return d.name == name[:strings.LastIndexByte(name, '.')] }); i >= 0 {
			return home.sorts[i]
		}
	}
	return nil
}

func (m *Module) sortNames() iter.Seq[string] {
	var names []string
	for _, imported := range m.closure() {
		for _, decl := range imported.sorts {
			names = append(names, decl.name)
		}
	}
	return slices.Values(names)
}

// qualifiedBy returns the modules that the M of name.M covers, nearest first.
func (m *Module) qualifiedBy(word string) []*Module {
	dot := strings.LastIndexByte(word, '.')
	if dot <= 0 {
		return nil
	}
	for _, home := range slices.Backward(m.closure()) {
		if home.Name == word[dot+1:] && home.parameter == "" || home.parameter == word[dot+1:] && home.formal {
			covered := home.closure()
			slices.Reverse(covered)
			return covered
		}
	}
	return nil
}

// closure returns m and all that it imports, each after its own imports.
func (m *Module) closure() []*Module {
	var modules []*Module
	seen := map[*Module]bool{}
	var visit func(*Module)
	visit = func(m *Module) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, imported := range m.imports {
			visit(imported)
		}
		modules = append(modules, m)
	}
	visit(m)
	return modules
}

// Equations yields every equation in scope but the transitions, over the module's signature, in
// the order that they are tried: newest module first, and as written within one.
func (m *Module) Equations() iter.Seq[*Equation] {
	return func(yield func(*Equation) bool) {
		for layer := m; layer != nil; layer = layer.base() {
			layer.flatten()
			for _, equations := range [][]*Equation{layer.equations, layer.imported} {
				for _, equation := range equations {
					if equation.Use != rewrite.Transition && !yield(equation) {
						return
					}
				}
			}
		}
	}
}

// StatedBy returns the equations of m or of one import, over m's signature.
func (m *Module) StatedBy(home *Module) []*Equation {
	if m.Shares(home) && m.Signature().Builtin(term.Search) == nil { // so there is no transition
		return home.equations
	}
	return slices.DeleteFunc(slices.Collect(m.Equations()), func(e *Equation) bool { return e.Home != home })
}

// System returns the module's rewrite rules.
func (m *Module) System() *rewrite.System {
	m.flatten()
	return m.system
}

// Shares reports whether the terms of other are also terms of m.
func (m *Module) Shares(other *Module) bool {
	return m == other || m.base() != nil && m.base().Shares(other)
}

// base returns the import whose signature m extends, or nil.
func (m *Module) base() *Module {
	if m.scope.parent == nil {
		return nil
	}
	return m.imports[0]
}

func (m *Module) flatten() {
	m.flattening.Do(func() {
		var older *rewrite.System
		if base := m.base(); base != nil {
			older = base.System()
		} else {
			closure := m.closure()
			for _, imported := range slices.Backward(closure[:len(closure)-1]) {
				for _, equation := range imported.equations {
					m.imported = append(m.imported, new(morphism).equation(equation, imported.scope, m.scope))
				}
			}
		}
		var rules []*rewrite.Equation
		for _, equation := range slices.Concat(m.equations, m.imported) {
			if !equation.NonExec {
				rules = append(rules, &equation.Equation)
			}
		}
		m.system = rewrite.NewSystem(m.Signature(), older, rules)
	})
}
