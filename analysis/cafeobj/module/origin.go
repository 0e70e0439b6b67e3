package module

import (
	"cmp"
	"slices"

	"lemmata/analysis/term"
)

// Origin is where a sort or an operator gets its name. A module may be found
// again further down its file, so the offset counts from the start of the
// module's declaration.
type Origin struct {
	// Module is nil for a passage, in which the offset is that in the file.
	Module *Module
	Offset int
}

// InPassage reports whether there is an origin, and it is in a passage.
func (o *Origin) InPassage() bool { return o != nil && o.Module == nil }

// origin returns nil in a module expression by itself, which has no one place.
func (b *builder) origin(offset int) *Origin {
	if b.home == nil {
		return nil
	}
	return &Origin{b.home.Module, offset - b.home.Offset}
}

// SortOrigin returns that of the sort with a name, or nil.
func (m *Module) SortOrigin(name string) *Origin {
	if ref, ok := m.resolveSort(name); ok {
		return ref.decl.origin
	}
	return nil
}

// Origins returns those of an operator's declarations.
func (m *Module) Origins(op *term.Op) (origins []*Origin) {
	for _, decl := range m.scope.declsOf(op) {
		if decl.origin != nil {
			origins = append(origins, decl.origin)
		}
	}
	return origins
}

// OpsNamed returns the operators that are written in a form.
func (m *Module) OpsNamed(form []string) []*term.Op { return m.scope.opsNamed(form) }

// Imports reports whether other is m or among its imports, however indirectly.
func (m *Module) Imports(other *Module) bool { return slices.Contains(m.closure(), other) }

// IsAssumption reports whether a passage has an equation, other than to define
// a function that it declares.
func (m *Module) IsAssumption(e *Equation) bool {
	if !e.Origin.InPassage() {
		return false
	}
	return e.NonExec || len(e.Left.Args) == 0 || len(term.Variables(e.Left)) == 0 || !cmp.Or(m.Origins(e.Left.Op)...).InPassage()
}
