package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"lemmata/analysis/pvs/install"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/workspace/cache"
	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
)

const manyFiles = 200

// Loader makes indexes, and remembers the folders that it has read. Goroutines
// may share it.
type Loader struct {
	store *cache.Store

	lock    sync.Mutex // held for a whole load
	folders map[string]*folder
}

// NewLoader returns a loader that keeps its records in a store.
func NewLoader(store *cache.Store) *Loader {
	return &Loader{store: store, folders: map[string]*folder{}}
}

// Load returns the index of all libraries at some places, of some more
// folders, and of what those import. The only error is that of ctx.
func (l *Loader) Load(ctx context.Context, places install.Places, more ...string) (*Index, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	x := &Index{places: places, folders: map[string]*folder{}}
	for _, root := range places.Roots {
		x.order = append(x.order, FoldersBelow(root)...)
	}
	for wanted := slices.Concat(x.order, more); len(wanted) > 0; wanted = x.missingFolders() {
		slices.Sort(wanted)
		wanted = slices.Compact(wanted)
		folders, err := l.read(ctx, wanted)
		if err != nil {
			return nil, err
		}
		for _, f := range folders {
			x.folders[f.path] = f
		}
	}
	x.link()
	if err := x.sketch(ctx); err != nil {
		return nil, err
	}
	x.CacheError = l.save(x)
	x.link() // afresh, which lets go of every syntax tree
	if x.Digested > manyFiles {
		runtime.GC() // so that what comes next reuses their memory
	}
	return x, nil
}

func (l *Loader) read(ctx context.Context, paths []string) ([]*folder, error) {
	folders := make([]*folder, len(paths))
	jobs := make([][]func(), len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) { folders[i], jobs[i] = l.list(paths[i]) })
	if all := slices.Concat(jobs...); err == nil {
		err = parallel.Each(ctx, len(all), func(i int) { all[i]() })
	}
	return folders, err
}

// list returns a folder with the files that are known, and jobs that fill in the rest.
func (l *Loader) list(path string) (f *folder, jobs []func()) {
	old := l.folders[path]
	if old == nil {
		old = &folder{}
		l.store.Get(path, &old.stored)
	}
	files, records := map[string]*file{}, map[string]*record{}
	for _, r := range old.stored {
		records[r.Name] = r
	}
	for _, known := range old.files {
		files[known.Name], records[known.Name] = known, known.record
	}
	names := theoryFiles(path)
	f = &folder{path: path, files: make([]*file, len(names)), stored: old.stored}
	for i, name := range names {
		if known := files[name]; known != nil && known.isCurrent(filepath.Join(path, name)) {
			f.files[i] = new(*known)
		} else {
			jobs = append(jobs, func() { f.files[i] = readFile(filepath.Join(path, name), records[name]) })
		}
	}
	return f, jobs
}

// sketch makes the contents that are missing, or whose imports have changed.
func (x *Index) sketch(ctx context.Context) error {
	signatures := map[*theory.Theory]hash{nil: {}}
	var signatureOf func(*theory.Theory) hash
	signatureOf = func(t *theory.Theory) hash {
		signature, known := signatures[t]
		if !known {
			parts := append([]byte(t.Library+"@"+t.Name), t.Signature[:]...)
			for _, imported := range append(slices.Clip(t.Imported), t.Prelude[max(0, len(t.Prelude)-1):]...) {
				next := signatureOf(imported)
				parts = append(parts, next[:]...)
			}
			signature = sha256.Sum256(parts)
			signatures[t] = signature
		}
		return signature
	}
	var jobs []func()
	for _, linked := range x.files {
		var all []byte
		for _, t := range linked.theories {
			signature := signatureOf(t)
			all = append(all, signature[:]...)
		}
		if f, context := linked.file, sha256.Sum256(all); f.Context != context || len(f.Contents) != len(f.Outlines) {
			updated := *f.record
			f.record, updated.Context, updated.Contents = &updated, context, make([]*Content, len(f.Outlines))
			x.Digested++
			for i, t := range linked.theories {
				jobs = append(jobs, func() { updated.Contents[i] = ContentOf(t, nil) })
			}
		}
	}
	meter := progress.Expect(ctx, len(jobs))
	return parallel.Each(ctx, len(jobs), func(i int) {
		jobs[i]()
		meter.Step()
	})
}

// save stores the folders whose records are not those in the cache.
func (l *Loader) save(x *Index) error {
	var changed []*folder
	for path, f := range x.folders {
		records := make([]*record, len(f.files))
		for i, file := range f.files {
			records[i], file.parsed = file.record, nil
		}
		if l.folders[path] = f; !slices.Equal(records, f.stored) {
			f.stored, changed = records, append(changed, f)
		}
	}
	failures := make([]error, len(changed))
	_ = parallel.Each(context.Background(), len(changed), func(i int) { failures[i] = l.store.Put(changed[i].path, changed[i].stored) })
	return cmp.Or(failures...)
}
