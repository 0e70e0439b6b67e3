package document

import (
	"path/filepath"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

// Imports remembers which theories of their own folder some files import. Goroutines may share it.
type Imports struct {
	files *lru.Cache[string, importsOf]
}

type importsOf struct {
	file     *source.File
	byTheory map[string][]string
}

// NewImports returns one that knows of no file.
func NewImports() *Imports { return &Imports{workspace.NewCache[string, importsOf](1 << 12)} }

func localImports(t *syntax.Theory) (names []*syntax.Name) {
	for _, decl := range t.Decls {
		if decl.Kind == syntax.Importing && decl.Import.Library == "" {
			names = append(names, decl.Import)
		}
	}
	return names
}

func (x *Imports) remember(tree *syntax.File) importsOf {
	known := importsOf{tree.Source, map[string][]string{}}
	for _, t := range tree.Theories {
		var names []string
		for _, name := range localImports(t) {
			names = append(names, name.ID)
		}
		known.byTheory[t.Name] = names
	}
	x.files.Add(tree.Source.Path, known)
	return known
}

// of returns the imports of the file that has a theory: the importer's, or one of its own name.
func (x *Imports) of(snapshot *workspace.Snapshot, importer importsOf, theory string) importsOf {
	if _, beside := importer.byTheory[theory]; beside {
		return importer
	}
	file, err := snapshot.Source(filepath.Join(filepath.Dir(importer.file.Path), theory+".pvs"))
	if err != nil {
		return importsOf{}
	}
	if known, _ := x.files.Get(file.Path); known.file == file {
		return known
	}
	return x.remember(syntax.Parse(file))
}

// Cycles blames, for each theory of a file, the first import that leads back to it.
func (x *Imports) Cycles(snapshot *workspace.Snapshot, tree *syntax.File) (diagnostics []source.Diagnostic) {
	own := x.remember(tree)
	for _, t := range tree.Theories {
		seen := map[string]bool{}
		var leadsBack func(importer importsOf, theory string) bool
		leadsBack = func(importer importsOf, theory string) bool {
			if theory != t.Name && seen[theory] {
				return false
			}
			seen[theory] = true
			home := x.of(snapshot, importer, theory)
			if theory == t.Name {
				return home.file != nil && home.file.Path == tree.Source.Path
			}
			return slices.ContainsFunc(home.byTheory[theory], func(next string) bool { return leadsBack(home, next) })
		}
		for _, name := range localImports(t) {
			if leadsBack(own, name.ID) {
				span := source.Span{Start: name.Offset, End: name.Offset + len(name.ID)}
				diagnostics = append(diagnostics, *source.Errorf(span, source.UnknownName, "`%s` imports this theory in turn", name.ID))
				break
			}
		}
	}
	return diagnostics
}
