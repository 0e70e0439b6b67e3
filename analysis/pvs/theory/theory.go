// Package theory gives the names in PVS theories their meaning.
//
// It is no typechecker. It infers enough of the types to tell overloaded names
// apart and to find actual parameters, and it never reports an error: what it
// cannot resolve simply stays a bare name.
//
// An [Outline] is what other theories need to know of one without parsing it.
// [Link] joins outlines by their imports. A [Theory] then parses and types
// itself only when a name is first looked up in it.
package theory

import (
	"crypto/sha256"
	"io"
	"slices"
	"sync"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
)

// Outline is the place of a theory among the others.
type Outline struct {
	Name     string
	Datatype bool
	// Formals are the names of its parameters.
	Formals   []string
	Imports   []Import
	Exporting *syntax.Exporting
	// Libraries maps the names of LIBRARY declarations to their paths.
	Libraries map[string]string
	// Signature changes when the meaning of a name in an importer may. Editing
	// a formula, a proof or a comment leaves it as it is.
	Signature [sha256.Size]byte
}

// Import is one imported theory.
type Import struct {
	Library, Theory string
	// Actuals is nil if the import is of all instances.
	Actuals     []string
	Interpreted bool
	// Position is the index of the declaration.
	Position int
}

// OutlineOf reads the outline off a theory in a file.
func OutlineOf(file *source.File, theory *syntax.Theory) Outline {
	o := Outline{Name: theory.Name, Datatype: theory.Datatype, Exporting: theory.Exporting}
	signature := sha256.New()
	for position, decl := range theory.Decls {
		if decl.Formal && decl.Name != "" && decl.Kind != syntax.Library {
			o.Formals = append(o.Formals, decl.Name)
		}
		switch decl.Kind {
		case syntax.Formula, syntax.Judgement:
			continue
		case syntax.Library:
			if o.Libraries == nil {
				o.Libraries = map[string]string{}
			}
			o.Libraries[decl.Name] = decl.Keyword
		case syntax.Importing:
			imported := Import{Library: decl.Import.Library, Theory: decl.Import.ID, Interpreted: decl.Import.Interpreted, Position: position}
			for _, actual := range decl.Import.Actuals {
				imported.Actuals = append(imported.Actuals, source.Excerpt(file.Slice(actual.Span), len(file.Text)))
			}
			o.Imports = append(o.Imports, imported)
		default:
		}
		span := decl.Span
		if decl.Body != nil && decl.Generated == "" {
			span.End = decl.Body.Span.Start
		}
		_, _ = io.WriteString(signature, file.Slice(span)+decl.Generated+"\n") // writing to a hash cannot fail
	}
	signature.Sum(o.Signature[:0])
	return o
}

// Theory is an outline among those that it imports. Goroutines may share it.
type Theory struct {
	*Outline
	// Library is the name of its folder. It is empty in the prelude.
	Library, Folder string
	// Imported has a theory for each import, or nil if none was found.
	Imported []*Theory
	// Prelude has the theories that are visible without an import.
	Prelude []*Theory
	// Load parses the theory.
	Load func() (*source.File, *syntax.Theory)

	listing, typing, naming sync.Once
	tree                    *syntax.Theory
	file                    *source.File
	decls                   []*syntax.Decl
	entries                 []*entry // by position; nil for what declares no name
	byName                  map[string][]*entry
	scope                   *scope
	whole                   *symbol.Symbol
	declared                []*symbol.Symbol // by position
}

// CitedName is the name that qualifies the theory's formulas.
func (t *Theory) CitedName() string {
	if t.Datatype {
		return t.Name + "_adt"
	}
	return t.Name
}

// Link sets the imports of theories. find resolves one import by itself; one
// that it cannot may still name a theory that an earlier import brought along.
// An import that would close a cycle is left unresolved.
func Link(theories []*Theory, find func(from *Theory, imported Import) *Theory) {
	const linking, linked = 1, 2
	state := map[*Theory]int{}
	for _, t := range theories {
		state[t] = -1
	}
	var link func(*Theory)
	link = func(t *Theory) {
		state[t], t.Imported = linking, make([]*Theory, len(t.Imports))
		for i, imported := range t.Imports {
			found := find(t, imported)
			if found == nil && imported.Library == "" {
				earlier := t.Reach(imported.Position)
				if at := slices.IndexFunc(earlier, func(r Reached) bool { return r.Name == imported.Theory }); at >= 0 {
					found = earlier[at].Theory
				}
			}
			if state[found] < 0 {
				link(found)
			}
			if state[found] != linking {
				t.Imported[i] = found
			}
		}
		state[t] = linked
	}
	for _, t := range theories {
		if state[t] < 0 {
			link(t)
		}
	}
}

// Reached is a theory that is visible from another.
type Reached struct {
	*Theory
	// Depth counts the imports on the shortest way to it.
	Depth int
}

// Reach returns the theories that the imports above a position make visible,
// breadth first and the latest import first.
func (t *Theory) Reach(position int) (reached []Reached) {
	seen := map[*Theory]bool{nil: true, t: true}
	follow := func(from *Theory, depth int) {
		for i, imported := range slices.Backward(from.Imported) {
			if !seen[imported] && (from == t && t.Imports[i].Position < position || from != t && from.passesOn(imported)) {
				seen[imported], reached = true, append(reached, Reached{imported, depth})
			}
		}
	}
	follow(t, 1)
	for i := 0; i < len(reached); i++ {
		follow(reached[i].Theory, reached[i].Depth+1)
	}
	return reached
}

func (t *Theory) passesOn(imported *Theory) bool {
	return t.Exporting == nil || t.Exporting.AllTheories || slices.Contains(t.Exporting.Theories, imported.Name)
}

// Exports reports whether importers see a name of the theory.
func (t *Theory) Exports(name string) bool {
	return t.Exporting == nil || t.Exporting.All != slices.Contains(t.Exporting.Names, name)
}
