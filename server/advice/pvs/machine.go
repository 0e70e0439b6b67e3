package pvs

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/system"
	"lemmata/analysis/workspace"
	"lemmata/server/advice/inquiry"
)

// subjectsOf returns the state machines of a file, with what has been learned about them. It
// needs no library, and reads only those files of the same folder that it imports.
func (a *Advisor) subjectsOf(snapshot *workspace.Snapshot, file *syntax.File, settings workspace.Settings) []*subject {
	var read []*syntax.File
	systems := system.Find(file, func(theory string) *syntax.File {
		for _, name := range []string{theory, strings.TrimSuffix(theory, "_adt")} {
			if imported, err := snapshot.Source(filepath.Join(filepath.Dir(file.Source.Path), name+".pvs")); err == nil {
				tree, known := a.trees.Get(imported.Path)
				if !known || tree.Source.Text != imported.Text {
					tree = syntax.Parse(imported)
					a.trees.Add(imported.Path, tree)
				}
				read = append(read, tree)
				return tree
			}
		}
		return nil
	})
	if len(systems) == 0 {
		return nil
	}
	hash := sha256.New()
	for _, tree := range append(read, file) {
		fmt.Fprintln(hash, settings.Size, settings.States, tree.Source.Path, tree.Source.Text)
	}
	key := workspace.Key(hash.Sum(nil))
	var subjects []*subject
	for _, found := range systems {
		var claims []*inquiry.Claim
		for _, claim := range found.Claims {
			claims = append(claims, &inquiry.Claim{Name: claim.Name, Formula: claim.Property, IsProperty: true})
		}
		subjects = append(subjects, &subject{inquiry.New(found, settings, speller{found}, claims), found, file.Source})
	}
	if known, found, _ := a.subjects.PeekOrAdd(key, subjects); found {
		return known
	}
	return subjects
}
