package index_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/install"
	"lemmata/analysis/workspace/cache"
)

// Each load is a new start, which has only the cache to go by.
func TestAChangeCostsOnlyWhatItTouches(t *testing.T) {
	root, store := t.TempDir(), cache.At(t.TempDir())
	if err := os.CopyFS(root, os.DirFS("../../../examples/pvs")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, file, old, new string
		digested             int
	}{
		{"the first start", "flight/separation.pvs", "", "", 4},
		{"the same text saved again", "geometry/distance.pvs", "", "", 0},
		{"a lemma that all others import", "geometry/distance.pvs", "dist(x, x) = 0", "dist(y, y) <= 0", 1},
		{"a saved proof", "geometry/distance.prf", "", `(distance (dist_self 0 (a nil 1 ("" (grind) nil nil) nil nil)))`, 0},
		{"a declaration that nothing imports", "geometry/clamping.pvs", "END clamping", "c: int END clamping", 1},
		{"a declaration that all others import", "geometry/distance.pvs", "END distance", "c: int END distance", 3},
	} {
		path := filepath.Join(root, c.file)
		text, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(strings.Replace(string(text), c.old, c.new, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		x, err := index.NewLoader(store).Load(t.Context(), install.Places{Roots: []string{root}})
		if err != nil {
			t.Fatal(err)
		}
		if len(x.Entries) != 4 || x.Digested != c.digested {
			t.Errorf("%s: %d of %d files were digested, want %d", c.name, x.Digested, len(x.Entries), c.digested)
		}
	}
}
