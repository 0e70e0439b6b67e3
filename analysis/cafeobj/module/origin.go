package module

import (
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
