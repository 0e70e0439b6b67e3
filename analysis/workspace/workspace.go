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
	"cmp"
	"crypto/sha256"
	"io"
	"maps"
	"os"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
)

// Key identifies a module or a passage by its text and that of all it uses.
type Key [sha256.Size]byte

func keyOf(texts []string, dependencies ...Key) Key {
	hash := sha256.New()
	for _, text := range texts {
		_, _ = io.WriteString(hash, text) // writing to a hash cannot fail
		hash.Write([]byte{0})
	}
	for _, dependency := range dependencies {
		hash.Write(dependency[:])
	}
	return Key(hash.Sum(nil))
}

// Workspace holds the caches. Goroutines may share it.
type Workspace struct {
	files       *lru.Cache[string, savedFile]
	trees       *lru.Cache[string, *syntax.File]
	definitions *lru.Cache[Key, *elaborated]
	reports     *lru.Cache[Key, proof.Report] // with spans from the start of the script
}

// New returns a workspace with empty caches.
func New() *Workspace {
	return &Workspace{
		files:       NewCache[string, savedFile](2 * maxSearched),
		trees:       NewCache[string, *syntax.File](2 * maxSearched),
		definitions: NewCache[Key, *elaborated](1 << 10),
		reports:     NewCache[Key, proof.Report](1 << 16),
	}
}

// NewCache returns a cache of the entries used last. The size is positive.
func NewCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, err := lru.New[K, V](size)
	if err != nil {
		panic(err)
	}
	return cache
}

type savedFile struct {
	file *source.File
	info os.FileInfo
}

// read returns a file from disk, read again only if it seems to have changed.
func (w *Workspace) read(path string) (*source.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if old, ok := w.files.Get(path); ok && os.SameFile(old.info, info) && old.info.Size() == info.Size() && old.info.ModTime().Equal(info.ModTime()) {
		return old.file, nil
	}
	file, err := source.Read(path)
	if err == nil {
		w.files.Add(path, savedFile{file, info})
	}
	return file, err
}

// Options say where specifications are. All paths are absolute.
type Options struct {
	// Order lists files that are read in this order: each sees the modules of
	// those before it.
	Order []string
	// Load lists files that are read before any other.
	Load []string
	// Roots are the folders of the user's project.
	Roots []string
	// Libraries are the roots of PVS libraries.
	Libraries []string
}

// Snapshot is one state of all files. Goroutines may share it.
type Snapshot struct {
	workspace *Workspace
	options   Options
	unsaved   map[string]*source.File

	// The lock guards these tables, which fill on demand. Reduction runs outside it.
	lock      sync.Mutex
	read      map[string]*source.File // from disk
	trees     map[string]parsed
	listings  map[listing][]string
	settings  map[string]settings
	found     map[[2]string]place
	entries   map[syntax.Node]*entry
	documents map[string]*Document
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
		workspace: s.workspace, options: s.options, unsaved: map[string]*source.File{},
		read: map[string]*source.File{}, trees: map[string]parsed{}, listings: map[listing][]string{}, settings: map[string]settings{},
		found: map[[2]string]place{}, entries: map[syntax.Node]*entry{}, documents: map[string]*Document{},
	}
	maps.Copy(next.unsaved, s.unsaved)
	for _, file := range unsaved {
		next.unsaved[file.Path] = file
	}
	return next
}

// Apply returns the state after edits.
func (s *Snapshot) Apply(edits []source.Edit) *Snapshot {
	files := source.Edited(edits)
	for i, file := range files {
		files[i] = file.Apply(edits)
	}
	return s.With(files...)
}

// Outdated reports whether a file that the snapshot has read from disk has
// changed there since.
func (s *Snapshot) Outdated() bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	for path, old := range s.read {
		if now, err := s.workspace.read(path); err != nil || now.Text != old.Text {
			return true
		}
	}
	return false
}

// Source returns the text of the file at an absolute path.
func (s *Snapshot) Source(path string) (*source.File, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.source(path)
}

func (s *Snapshot) source(path string) (*source.File, error) {
	if file := cmp.Or(s.unsaved[path], s.read[path]); file != nil {
		return file, nil
	}
	file, err := s.workspace.read(path)
	if err == nil {
		s.read[path] = file
	}
	return file, err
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
		if result.tree, ok = s.workspace.trees.Get(path); !ok || result.tree.Source != file {
			result.tree = syntax.Parse(file)
			s.workspace.trees.Add(path, result.tree)
		}
	}
	s.trees[path] = result
	return result.tree, result.err
}
