//go:build acceptance

package acceptance

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice/languages"
)

// unresolved returns the names of some files that have no declaration, and counts all.
func unresolved(t *testing.T, options workspace.Options, paths []string) (missed []string, total int) {
	checker, snapshot := languages.New(t.Context(), cache.Open(), func(string) {}), workspace.New().Snapshot(options)
	for _, path := range paths {
		n := must(checker.Navigate(snapshot, path))
		for _, mention := range must(n.Mentions(t.Context(), symbol.Everywhere(""))) {
			if total++; mention.Kind == symbol.Unknown {
				missed = append(missed, fmt.Sprintf("%s:%d %s", path, n.File().Line(mention.Span.Start), n.File().Slice(mention.Span)))
			}
			for _, s := range mention.Symbols {
				if word := n.File().Slice(mention.Span); !strings.Contains(s.Name, word) && s.Name != "O" && !workspace.IsPVS(path) {
					t.Errorf("%s:%d: %s is taken for %s", path, n.File().Line(mention.Span.Start), word, s.Name)
				}
			}
		}
	}
	return missed, total
}

func TestEveryNameOfTheProofsIsResolved(t *testing.T) {
	for _, name := range proofProjects {
		p := corpusCase(t, name)
		if missed, total := unresolved(t, workspace.Options{}, workspace.Absolute(p.folder, p.Load)); len(missed) > 0 || total == 0 {
			t.Errorf("%d of %d are not, such as %q", len(missed), total, missed[:min(len(missed), 8)])
		}
	}
}

func TestNearlyEveryNameOfNASALibIsResolved(t *testing.T) {
	var paths []string
	for i, path := range must(workspace.FilesBelow(nasalib(t).folder)) {
		if i%10 == 0 {
			paths = append(paths, path)
		}
	}
	missed, total := unresolved(t, workspace.Options{}, paths)
	if t.Logf("%d of %d are not", len(missed), total); 100*len(missed) > total {
		t.Errorf("such as %q", missed[:20])
	}
}

// After every name of a specification has been changed, its proof still runs.
func TestRenamingEverything(t *testing.T) {
	for _, name := range []string{"Qlock", "IFF"} {
		p := corpusCase(t, name)
		for _, other := range p.ParseOnly {
			must(0, os.Remove(p.path(other)))
		}
		checker, snapshot := languages.New(t.Context(), cache.Open(), func(string) {}), workspace.New().Snapshot(workspace.Options{})
		renamed := 0
		for i := 0; ; i++ {
			n := must(checker.Navigate(snapshot, p.path(p.Load[0])))
			declared := slices.Collect(symbol.All(n.Outline()))
			if i == len(declared) {
				break
			}
			if use := must(languages.UseAt(t.Context(), n, declared[i].NameSpan.Start+1)); use != nil && languages.MayRename(*use) == nil {
				edits, err := checker.Rename(t.Context(), snapshot, n, *use, fmt.Sprint("name", i))
				if err != nil {
					t.Log(declared[i].Name, err)
					continue
				}
				snapshot, renamed = snapshot.Apply(edits), renamed+1
			}
		}
		if renamed < 40 {
			t.Errorf("only %d names of %s were changed", renamed, name)
		}
		confirm(t, len(p.Reds), must(snapshot.Source(p.path(p.Load[0]))).Text, must(snapshot.Source(p.path(p.proof()))).Text)
	}
}
