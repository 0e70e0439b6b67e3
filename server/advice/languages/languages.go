// Package languages sends each file to the adviser for its language, and does
// what is the same for all: references, renaming and the search for symbols.
package languages

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice"
	"lemmata/server/advice/cafeobj"
	"lemmata/server/advice/facts"
	"lemmata/server/advice/gkat"
	"lemmata/server/advice/pvs"
	"lemmata/server/advice/scenario"
)

// Checker remembers what has been learned about all files. Goroutines may share it.
type Checker struct {
	cafeobj  *cafeobj.Advisor
	PVS      *pvs.Advisor
	outlines *lru.Cache[string, outlined]
}

// New returns a checker whose background work ends with ctx. It calls tell
// with what the user should hear once, such as that no PVS was found.
func New(ctx context.Context, store *cache.Store, tell func(string)) *Checker {
	return &Checker{cafeobj: cafeobj.New(), PVS: pvs.New(ctx, store, tell), outlines: workspace.NewCache[string, outlined](1 << 14)}
}

// Check returns the report on the file at an absolute path. If ctx ends first,
// it returns that error too, and what was not reached is undecided.
func (c *Checker) Check(ctx context.Context, snapshot *workspace.Snapshot, path string) (*advice.Report, error) {
	if workspace.IsPVS(path) {
		return c.PVS.Check(snapshot, path)
	}
	if workspace.IsFacts(path) {
		return facts.Check(snapshot, path)
	}
	if workspace.IsScenarios(path) {
		return scenario.Check(ctx, snapshot, path)
	}
	if workspace.IsGKAT(path) {
		return gkat.Check(snapshot, path)
	}
	return c.cafeobj.Check(ctx, snapshot, path)
}
