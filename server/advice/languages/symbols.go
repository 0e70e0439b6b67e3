package languages

import (
	"context"
	"slices"

	"github.com/sahilm/fuzzy"

	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
	"lemmata/server/advice/cafeobj"
	"lemmata/server/advice/pvs"
)

// outlined is what a file declares for others.
type outlined struct {
	file    *source.File
	symbols []*symbol.Symbol
}

type symbolList []*symbol.Symbol

func (l symbolList) Len() int            { return len(l) }
func (l symbolList) String(i int) string { return l[i].Name }

// Search returns the declarations in some files whose names have the letters of
// a query in order, best first.
func (c *Checker) Search(ctx context.Context, snapshot *workspace.Snapshot, paths []string, query string) ([]*symbol.Symbol, error) {
	found, meter := make([][]*symbol.Symbol, len(paths)), progress.Expect(ctx, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) {
		defer meter.Step()
		if !workspace.DeclaresNames(paths[i]) {
			return
		}
		if file, err := snapshot.Source(paths[i]); err == nil {
			found[i] = c.declaredIn(file)
		}
	})
	all := symbolList(slices.Concat(found...))
	if query == "" {
		return all, err
	}
	var best []*symbol.Symbol
	for _, match := range fuzzy.FindFrom(query, all) {
		best = append(best, all[match.Index])
	}
	return best, err
}

func (c *Checker) declaredIn(file *source.File) []*symbol.Symbol {
	known, ok := c.outlines.Get(file.Path)
	if !ok || known.file != file {
		outline := cafeobj.Outline
		if workspace.IsPVS(file.Path) {
			outline = pvs.Outline
		}
		known = outlined{file, slices.DeleteFunc(slices.Collect(symbol.All(outline(file))), func(s *symbol.Symbol) bool {
			return s.Local || s.Kind == symbol.Variable || s.Kind == symbol.Proof
		})}
		c.outlines.Add(file.Path, known)
	}
	return known.symbols
}
