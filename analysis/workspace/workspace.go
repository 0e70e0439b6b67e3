// Package workspace finds files and remembers what has been worked out about
// them.
//
// A [Snapshot] is one consistent state of all files: the editor's unsaved
// texts over what is on disk. It is cheap to make, and never changes. The
// [Workspace] behind all snapshots caches modules and the results of passages
// by a hash of everything that they depend on, so an edit costs what it
// touches and nothing ever has to be invalidated.
package workspace

import (
	"context"
	"crypto/sha256"
	"maps"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace/parallel"
)

// Key identifies a module or a passage by its text and that of all it uses.
type Key [sha256.Size]byte

func keyOf(texts []string, dependencies ...Key) Key {
	data := make([]byte, 0, 4096) // most passages fit, and then it stays on the stack
	for _, text := range texts {
		data = append(append(data, text...), 0)
	}
	for _, dependency := range dependencies {
		data = append(data, dependency[:]...)
	}
	return sha256.Sum256(data)
}

// Workspace holds the caches. Goroutines may share it.
type Workspace struct {
	watch Watcher

	files       *lru.Cache[string, savedFile]
	trees       *lru.Cache[string, *syntax.File]
	definitions *lru.Cache[Key, *elaborated]
	versions    versions
	theories    *lru.Cache[*module.Module, func() *audit.Theory]
	auditor     *audit.Auditor
	// These have spans from the start of the module or the script.
	inspections *lru.Cache[*module.Module, []source.Diagnostic]
	results     *lru.Cache[Key, result]
}

// Watcher hears of each folder before a snapshot looks into it, and whether new
// subfolders would matter too.
type Watcher func(folder string, deep bool)

// New returns a workspace with empty caches.
func New() *Workspace { return NewWatched(func(string, bool) {}) }

// NewWatched returns one for files that change.
func NewWatched(watch Watcher) *Workspace {
	w := &Workspace{
		watch:       watch,
		files:       NewCache[string, savedFile](2 * maxSearched),
		trees:       NewCache[string, *syntax.File](2 * maxSearched),
		versions:    versions{recent: NewCache[lineage, []Key](1 << 11), forgotten: map[*module.Module]bool{}},
		theories:    NewCache[*module.Module, func() *audit.Theory](1 << 8),
		auditor:     audit.NewAuditor(),
		inspections: NewCache[*module.Module, []source.Diagnostic](1 << 10),
		results:     NewCache[Key, result](1 << 14),
	}
	w.definitions, _ = lru.NewWithEvict(1<<10, w.forget) // the size is positive
	return w
}

// NewCache returns a cache of the entries used last. The size is positive.
func NewCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, err := lru.New[K, V](size)
	if err != nil {
		panic(err)
	}
	return cache
}

// Options say where specifications are. All paths are absolute.
type Options struct {
	// Order lists files that are read in this order: each sees the modules of
	// those before it.
	Order []string
	// Roots are the folders of the user's project.
	Roots []string
	// Settings are those of the command line, or of each folder of an editor. The
	// first also applies outside all their folders.
	Settings []Settings
}

// Snapshot is one state of all files. Goroutines may share it.
type Snapshot struct {
	workspace         *Workspace
	options           Options
	unsaved           map[string]*source.File
	unsavedByRealPath func() map[string]*source.File
	// trial is set if it has edits that the user has not made.
	trial bool

	// The lock guards these tables, which fill on demand. Reduction runs outside it.
	lock      sync.Mutex
	basis     Basis
	trees     map[string]parsed
	listings  map[listing][]string
	settings  map[string]folderSettings
	found     map[[2]string]place
	entries   map[syntax.Node]*entry
	documents map[string]*Document

	auditing *semaphore.Weighted // guards audits
	audits   map[string]*audit.Result
}

type parsed struct {
	tree *syntax.File
	err  error
}

// Snapshot returns the state in which the unsaved files, by their absolute
// paths, replace those on disk.
func (w *Workspace) Snapshot(options Options, unsaved ...*source.File) *Snapshot {
	return (&Snapshot{workspace: w, options: options}).With(unsaved...)
}

// With returns a later state, with more unsaved files.
func (s *Snapshot) With(unsaved ...*source.File) *Snapshot {
	next := &Snapshot{
		workspace: s.workspace, options: s.options, trial: s.trial, unsaved: map[string]*source.File{},
		basis: Basis{map[string]*source.File{}, map[string]source.Stamp{}},
		trees: map[string]parsed{}, listings: map[listing][]string{}, settings: map[string]folderSettings{},
		found: map[[2]string]place{}, entries: map[syntax.Node]*entry{}, documents: map[string]*Document{},
		auditing: semaphore.NewWeighted(1), audits: map[string]*audit.Result{},
	}
	maps.Copy(next.unsaved, s.unsaved)
	for _, file := range unsaved {
		next.unsaved[file.Path] = file
	}
	next.unsavedByRealPath = sync.OnceValue(func() map[string]*source.File {
		files := map[string]*source.File{}
		for path, file := range next.unsaved {
			files[source.Real(path)] = file
		}
		return files
	})
	return next
}

// Apply returns the state after edits.
func (s *Snapshot) Apply(edits []source.Edit) *Snapshot {
	files := source.Edited(edits)
	for i, file := range files {
		files[i] = file.Apply(edits)
	}
	next := s.With(files...)
	next.trial = true
	return next
}

// Syntax returns the parsed CafeOBJ file at an absolute path.
func (s *Snapshot) Syntax(path string) (*syntax.File, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.parse(path)
}

func (s *Snapshot) parse(path string) (*syntax.File, error) {
	result, ok := s.trees[path]
	if ok {
		return result.tree, result.err
	}
	file, err := s.source(path)
	if result.err = err; err == nil {
		result.tree = s.workspace.parse(file)
	}
	s.trees[path] = result
	return result.tree, result.err
}

func (w *Workspace) parse(file *source.File) *syntax.File {
	tree, ok := w.trees.Get(file.Path)
	if !ok || tree.Source != file {
		tree = syntax.Parse(file)
		w.trees.Add(file.Path, tree)
	}
	return tree
}

// parseAhead parses files on all cores, which under the lock would take one.
func (s *Snapshot) parseAhead(paths []string) {
	_ = parallel.Each(context.Background(), len(paths), func(i int) { // it is never cancelled
		if file, err := s.Source(paths[i]); err == nil {
			s.workspace.parse(file)
		}
	})
}
