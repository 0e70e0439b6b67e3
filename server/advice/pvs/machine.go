package pvs

import (
	"path/filepath"
	"strings"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/system"
	"lemmata/analysis/workspace"
)

// Machines returns the state machines of a file, each with its claims. It needs
// no library, and reads only those files of the same folder that it imports.
func (a *Advisor) Machines(snapshot *workspace.Snapshot, path string) ([]*system.System, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	libraries, _ := snapshot.Libraries(path) // Check reports bad settings
	return system.Find(a.open(snapshot, file, libraries).Syntax, func(theory string) *syntax.File {
		for _, name := range []string{theory, strings.TrimSuffix(theory, "_adt")} {
			if imported, err := snapshot.Source(filepath.Join(filepath.Dir(path), name+".pvs")); err == nil {
				tree, known := a.trees.Get(imported.Path)
				if !known || tree.Source.Text != imported.Text {
					tree = syntax.Parse(imported)
					a.trees.Add(imported.Path, tree)
				}
				return tree
			}
		}
		return nil
	}), nil
}
