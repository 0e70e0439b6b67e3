package theory

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/term"
)

// entry is a declared type, constant or variable.
type entry struct {
	decl     *syntax.Decl
	theory   *Theory
	position int
	node     term.Node
	// owner is the declaration that this is a type parameter of, if any.
	owner   *entry
	formals []*entry // its own type parameters
	// kind is its type or, for a type, itself. It is set when its theory is typed.
	kind *kind
}

// Formulas, and record types under each of their fields, are listed with a mark
// before the name, where no expression looks.
const formulaMark, fieldMark = "%", "%%"

// list parses the theory and notes its names.
func (t *Theory) list() {
	t.listing.Do(func() {
		file, tree := t.Load()
		t.file, t.tree, t.decls, t.byName = file, tree, tree.Decls, map[string][]*entry{}
		t.entries = make([]*entry, len(t.decls))
		for position, decl := range t.decls {
			e := &entry{decl: decl, theory: t, position: position, node: named(decl.Name)}
			for _, formal := range decl.Formals {
				e.formals = append(e.formals, &entry{decl: formal, theory: t, position: position, node: named(formal.Name), owner: e})
			}
			// A parameter goes by its name alone: related theories give theirs the same.
			if !decl.Formal {
				e.node.Symbol = term.NewSymbol(t.Library, t.Name, decl.Name, strconv.Itoa(len(t.byName[decl.Name])))
			}
			if t.entries[position] = e; decl.Kind == syntax.TypeDecl || decl.Kind == syntax.Constant || decl.Kind == syntax.Variable {
				t.byName[decl.Name] = append(t.byName[decl.Name], e)
			} else if decl.Kind == syntax.Formula || decl.Kind == syntax.Judgement {
				t.byName[formulaMark+decl.Name] = []*entry{e}
			}
			for _, field := range fieldsOf(decl) {
				t.byName[fieldMark+field.Name] = append(t.byName[fieldMark+field.Name], e)
			}
		}
		t.scope = &scope{theory: t, found: map[string][]candidate{}}
	})
}

// typed gives each entry its type. That may type the theories that this one
// imports, but never the other way round, so it cannot deadlock.
func (t *Theory) typed() {
	t.list()
	t.typing.Do(func() {
		for _, e := range t.entries {
			in := newInference(e)
			for _, formal := range e.formals {
				formal.kind = in.kindOf(formal)
			}
			e.kind = in.kindOf(e)
		}
	})
}

// typeFormals returns the theory's parameters, with nil for those that are no types.
func (t *Theory) typeFormals() (formals []*entry) {
	for _, e := range t.entries {
		if e.decl.Formal && e.decl.Name != "" && e.decl.Kind != syntax.Library {
			if e.decl.Kind != syntax.TypeDecl {
				e = nil
			}
			formals = append(formals, e)
		}
	}
	return formals
}

// scope finds what a name may mean in one theory.
type scope struct {
	theory *Theory

	lock sync.Mutex
	// visible has the other theories, nearest first, and from which position on
	// each is visible.
	visible []candidate
	found   map[string][]candidate
}

type candidate struct {
	*entry
	in   *Theory
	from int
}

// lookUp returns the declarations of a name, nearest first.
func (s *scope) lookUp(name string) []candidate {
	s.lock.Lock()
	defer s.lock.Unlock()
	found, ok := s.found[name]
	if ok {
		return found
	}
	for _, e := range slices.Backward(s.theory.byName[name]) {
		found = append(found, candidate{e, s.theory, e.position + 1})
	}
	for _, other := range s.others() {
		for _, e := range slices.Backward(other.in.byName[name]) {
			if e.decl.Kind != syntax.Variable && !e.decl.Formal && other.in.Exports(strings.TrimLeft(name, formulaMark)) {
				other.in.typed()
				found = append(found, candidate{e, other.in, other.from})
			}
		}
	}
	s.found[name] = found
	return found
}

// theories returns the others that are visible, nearest first.
func (s *scope) theories() []candidate {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.others()
}

func (s *scope) others() []candidate {
	if s.visible != nil {
		return s.visible
	}
	t := s.theory
	from := map[*Theory]int{}
	for i, imported := range slices.Backward(t.Imports) {
		if i == len(t.Imports)-1 || t.Imports[i+1].Position != imported.Position+1 { // a run of imports counts as one
			for _, reached := range t.Reach(imported.Position + 1) {
				from[reached.Theory] = imported.Position + 1
			}
		}
	}
	s.visible = []candidate{}
	for _, reached := range t.Reach(math.MaxInt) {
		if reached.Library != "" {
			s.visible = append(s.visible, candidate{in: reached.Theory, from: from[reached.Theory]})
		}
	}
	for _, prelude := range slices.Backward(t.Prelude) {
		s.visible = append(s.visible, candidate{in: prelude})
	}
	for _, other := range s.visible {
		other.in.list()
	}
	return s.visible
}
