package workspace

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/cafeobj/module"
)

const (
	// keptVersions is how many texts of one declaration stay cached, for undoing.
	keptVersions = 8
	// sweepAfter is how many modules are forgotten before the results that hold on to them are.
	sweepAfter = 32
)

// versions keeps memory flat while a module is typed in: each keystroke makes
// a new one, and the caches would otherwise fill up with its past.
type versions struct {
	lock sync.Mutex
	// recent has the keys of each declaration, the latest last.
	recent *lru.Cache[lineage, []Key]
	// forgotten is what has left the cache of definitions since the last sweep.
	forgotten map[*module.Module]bool
}

// lineage is a declaration. The versions that trial edits make of it are counted
// apart, so that they cannot push out the user's.
type lineage struct {
	path, name string
	trial      bool
}

// used notes that a version of a declaration is in use, and drops the oldest.
func (w *Workspace) used(l lineage, key Key) {
	v := &w.versions
	v.lock.Lock()
	keys, _ := v.recent.Get(l)
	keys = append(slices.DeleteFunc(keys, func(k Key) bool { return k == key }), key)
	v.recent.Add(l, keys[max(0, len(keys)-keptVersions):])
	others, _ := v.recent.Peek(lineage{l.path, l.name, !l.trial})
	oldest := keys[0]
	drop := len(keys) > keptVersions && !slices.Contains(others, oldest)
	v.lock.Unlock()
	if drop {
		w.definitions.Remove(oldest)
	}
}

// forget drops all that is cached about a definition.
func (w *Workspace) forget(_ Key, e *elaborated) {
	m, ok := e.definition.(*module.Module)
	if !ok {
		return
	}
	w.theories.Remove(m)
	w.inspections.Remove(m)
	v := &w.versions
	v.lock.Lock()
	defer v.lock.Unlock()
	if v.forgotten[m] = true; len(v.forgotten) < sweepAfter {
		return
	}
	for _, key := range w.results.Keys() {
		if r, _ := w.results.Peek(key); v.forgotten[r.opened] {
			w.results.Remove(key)
		}
	}
	clear(v.forgotten)
}
