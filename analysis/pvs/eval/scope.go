// Package eval computes with the executable part of PVS.
//
// It works on syntax trees, and tells overloaded names apart by the values
// that they meet. An [Evaluator] is one model of a theory: its uninterpreted
// types are finite and its uninterpreted constants have seeded values. Every
// answer is exact in that model. Where it could not be, as for a quantifier
// over all numbers that no small one decides, there is an [Error] instead.
package eval

import (
	_ "embed" // for the prelude
	"slices"
	"sync"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

// maxImported bounds the instances of theories that one theory may reach.
const maxImported = 256

//go:embed prelude.pvs
var preludeText string

var prelude = sync.OnceValue(func() (scopes []*Scope) {
	file := syntax.Parse(source.NewFile("prelude.pvs", preludeText))
	for _, theory := range file.Theories {
		scopes = append(scopes, (&Scope{File: file, Theory: theory, standard: true, generic: true}).list())
	}
	return scopes
})

// Finder returns the file of a folder that is named after a theory, or nil.
type Finder func(theory string) *syntax.File

// Scope is an instance of a theory. Goroutines may share it.
type Scope struct {
	File   *syntax.File
	Theory *syntax.Theory
	// Entries has one for each declaration.
	Entries []*Entry

	find    Finder
	actuals []Node
	// The parameters of a generic instance have no meaning. Those of the theory
	// at hand are uninterpreted.
	generic, standard bool
	byName            map[string][]*Entry
	imports           func() []imported
}

// imported is an instance that is visible after a position.
type imported struct {
	*Scope
	after int
}

// Entry is a declaration in an instance.
type Entry struct {
	*syntax.Decl
	Scope    *Scope
	position int
	// Env has the names that the declaration sees.
	Env *Env
	// datatype is what a constructor, recogniser or accessor belongs to.
	datatype *Entry
	// imported returns the instance that an importing names, or nil. All that reach it share that.
	imported func() *Scope
}

// NewScope returns a theory of a file. It reads the imports only when it needs them.
func NewScope(file *syntax.File, theory *syntax.Theory, find Finder) *Scope {
	return (&Scope{File: file, Theory: theory, find: find}).list()
}

func (s *Scope) list() *Scope {
	s.byName, s.imports = make(map[string][]*Entry, len(s.Theory.Decls)/2), sync.OnceValue(s.reach)
	var datatype *Entry
	entries, envs := make([]Entry, len(s.Theory.Decls)), make([]Env, len(s.Theory.Decls))
	for position, decl := range s.Theory.Decls {
		e := &entries[position]
		*e = Entry{Decl: decl, Scope: s, position: position, Env: &envs[position]}
		if e.Env.home = e; decl.Constructors != nil {
			datatype = e
		} else if decl.Generated != "" {
			e.datatype = datatype
		}
		if decl.Kind == syntax.Importing {
			e.imported = sync.OnceValue(e.instantiate)
		}
		if s.Entries = append(s.Entries, e); decl.Kind == syntax.TypeDecl || decl.Kind == syntax.Constant || decl.Kind == syntax.Variable {
			s.byName[decl.Name] = append(s.byName[decl.Name], e)
		}
	}
	return s
}

// instance returns the theory with the actuals that are written at a declaration.
func (s *Scope) instance(actuals []*syntax.Expr, at *Entry) *Scope {
	made := &Scope{File: s.File, Theory: s.Theory, find: s.find, standard: s.standard, generic: len(actuals) == 0}
	for _, actual := range actuals {
		made.actuals = append(made.actuals, Node{actual, at.Env})
	}
	return made.list()
}

// reach lists the imports, and theirs. An instance without actuals comes once.
func (s *Scope) reach() (all []imported) {
	seen := map[*syntax.Theory]bool{s.Theory: true}
	var follow func(from *Scope, after int)
	follow = func(from *Scope, after int) {
		for _, e := range from.Entries {
			if e.Kind != syntax.Importing || e.Import.Library != "" || e.Import.Interpreted || len(all) >= maxImported {
				continue
			}
			if from == s {
				after = e.position
			}
			if found := e.imported(); found != nil && (!seen[found.Theory] || len(e.Import.Actuals) > 0) {
				seen[found.Theory], all = true, append(all, imported{found, after})
				follow(found, after)
			}
		}
	}
	follow(s, 0)
	return all
}

func (e *Entry) instantiate() *Scope {
	if found := e.Scope.theoryNamed(e.Import.ID); found != nil {
		return found.instance(e.Import.Actuals, e)
	}
	return nil
}

func (s *Scope) theoryNamed(name string) *Scope {
	in := func(file *syntax.File) *Scope {
		if file != nil {
			for _, t := range file.Theories {
				if t.Name == name || t.Datatype && t.Name+"_adt" == name {
					return &Scope{File: file, Theory: t, find: s.find}
				}
			}
		}
		return nil
	}
	if own := in(s.File); own != nil {
		return own
	}
	return in(s.find(name))
}

// Visible returns the theory and those that it imports.
func (s *Scope) Visible() []*Scope {
	scopes := []*Scope{s}
	for _, other := range s.imports() {
		scopes = append(scopes, other.Scope)
	}
	return scopes
}

// Declares reports whether the theory or an import has a declaration of a name.
func (s *Scope) Declares(name string) bool {
	return slices.ContainsFunc(s.Visible(), func(s *Scope) bool {
		return slices.ContainsFunc(s.Entries, func(e *Entry) bool { return e.Name == name })
	})
}

// IsStandard reports whether the declaration is the prelude's.
func (e *Entry) IsStandard() bool { return e.Scope.standard }

// actual returns what a parameter of the theory stands for, if that is given.
func (e *Entry) actual() (Node, bool) {
	index := 0
	for _, earlier := range e.Scope.Entries[:e.position] {
		if earlier.Name != "" {
			index++
		}
	}
	if !e.Formal || index >= len(e.Scope.actuals) {
		return Node{}, false
	}
	return e.Scope.actuals[index], true
}

// VariableNamed returns the VAR declaration of a name that a declaration sees, or nil.
func (e *Entry) VariableNamed(name string) *Entry {
	for _, other := range slices.Backward(e.Scope.byName[name]) {
		if other.Kind == syntax.Variable && other.position < e.position {
			return other
		}
	}
	return nil
}

// candidates returns the declarations of one kind that a name may mean here, nearest first.
func (e *Entry) candidates(name *syntax.Name, kind syntax.DeclKind) (found []*Entry) {
	var instantiated []*syntax.Theory
	add := func(s *Scope, before int) {
		if name.Library != "" || name.Theory != "" && name.Theory != s.Theory.Name && name.Theory != s.Theory.Name+"_adt" && !s.standard {
			return
		}
		if len(name.Actuals) > 0 && len(s.byName[name.ID]) > 0 && s != e.Scope {
			// A theory may be imported many times over, and the actuals make each the same.
			if slices.Contains(instantiated, s.Theory) {
				return
			}
			instantiated, s = append(instantiated, s.Theory), s.instance(name.Actuals, e)
		}
		for _, other := range slices.Backward(s.byName[name.ID]) {
			same := func(known *Entry) bool { return known.Decl == other.Decl && (s.generic || len(name.Actuals) > 0) }
			if other.Kind == kind && other.position < before && (s == e.Scope || !other.Formal) && !slices.ContainsFunc(found, same) {
				found = append(found, other)
			}
		}
	}
	if e.Keyword == "RECURSIVE" || e.Keyword == "INDUCTIVE" || e.Constructors != nil {
		add(e.Scope, e.position+1)
	} else {
		add(e.Scope, e.position)
	}
	for _, other := range slices.Backward(e.Scope.imports()) {
		if other.after < e.position {
			add(other.Scope, len(other.Entries))
		}
	}
	for _, s := range prelude() {
		if s.Theory != e.Scope.Theory {
			add(s, len(s.Entries))
		}
	}
	return found
}
