package pvs

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/system"
	"lemmata/analysis/workspace"
	"lemmata/server/advice/inquiry"
)

// subjectsOf returns the state machines of a file, with what has been learned about them. It
// needs no library, and reads only those files of the same folder that it imports.
func (a *Advisor) subjectsOf(snapshot *workspace.Snapshot, file *syntax.File, settings workspace.Settings) []*subject {
	folder, declarations := filepath.Dir(file.Source.Path), declarationsKey(file)
	// Most files are mathematics, and most typing is in their scripts.
	if imports, known := a.machineless.Get(declarations); known && a.areCurrent(snapshot, folder, imports) {
		return nil
	}
	imports, hash := map[string]*syntax.File{}, sha256.New()
	fmt.Fprintln(hash, settings.Size, settings.States, file.Source.Path, file.Source.Text)
	var lock sync.Mutex // worlds may ask later, all at once
	systems := system.Find(file, func(theory string) *syntax.File {
		lock.Lock()
		defer lock.Unlock()
		if _, known := imports[theory]; !known {
			if imports[theory] = a.sibling(snapshot, folder, theory); imports[theory] != nil {
				fmt.Fprintln(hash, imports[theory].Source.Text)
			}
		}
		return imports[theory]
	})
	if len(systems) == 0 {
		a.machineless.Add(declarations, imports)
		return nil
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

// declarationsKey leaves out the comments between them, and so the scripts.
func declarationsKey(file *syntax.File) workspace.Key {
	hash := sha256.New()
	for _, theory := range file.Theories {
		fmt.Fprintln(hash, file.Source.Path, theory.Name)
		for _, decl := range theory.Decls {
			_, _ = io.WriteString(hash, file.Source.Slice(decl.Span)) // writing to a hash cannot fail
		}
	}
	return workspace.Key(hash.Sum(nil))
}

func (a *Advisor) areCurrent(snapshot *workspace.Snapshot, folder string, imports map[string]*syntax.File) bool {
	for theory, tree := range imports {
		if a.sibling(snapshot, folder, theory) != tree {
			return false
		}
	}
	return true
}

// sibling returns the file of a folder that is named after a theory, or nil.
func (a *Advisor) sibling(snapshot *workspace.Snapshot, folder, theory string) *syntax.File {
	for _, name := range []string{theory, strings.TrimSuffix(theory, "_adt")} {
		if imported, err := snapshot.Source(filepath.Join(folder, name+".pvs")); err == nil {
			tree, known := a.trees.Get(imported.Path)
			if !known || tree.Source.Text != imported.Text {
				tree = syntax.Parse(imported)
				a.trees.Add(imported.Path, tree)
			}
			return tree
		}
	}
	return nil
}
