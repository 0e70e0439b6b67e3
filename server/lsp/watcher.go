package lsp

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"

	"lemmata/analysis/workspace"
)

// settling is how long the disk must be quiet: a save is several events.
const settling = 30 * time.Millisecond

// watcher notices changes in the folders that have been looked into. Not every
// editor would tell of them.
type watcher struct {
	log    *zap.Logger
	events *fsnotify.Watcher // nil if the system has none to spare

	lock sync.Mutex
	// deep says for each watched folder whether a new subfolder matters.
	deep map[string]bool
}

func newWatcher(ctx context.Context, log *zap.Logger, changed func()) *watcher {
	events, err := fsnotify.NewWatcher()
	w := &watcher{log: log, events: events, deep: map[string]bool{}}
	if err != nil {
		log.Warn("changes on disk will be seen only at the next edit or save", zap.Error(err))
		return w
	}
	go func() {
		defer events.Close()
		var settled <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case event := <-events.Events:
				if w.matters(event) {
					settled = time.After(settling)
				}
			case <-events.Errors: // some events may have been lost
				settled = time.After(settling)
			case <-settled:
				changed()
			}
		}
	}()
	return w
}

// add is a [workspace.Watcher].
func (w *watcher) add(folder string, deep bool) {
	w.lock.Lock()
	defer w.lock.Unlock()
	was, watched := w.deep[folder]
	if !watched && w.events != nil {
		if err := w.events.Add(folder); errors.Is(err, fs.ErrNotExist) {
			return
		} else if err != nil {
			w.log.Warn("a folder is not watched", zap.String("folder", folder), zap.Error(err))
		}
	}
	w.deep[folder] = was || deep
}

func (w *watcher) matters(event fsnotify.Event) bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	if _, watched := w.deep[event.Name]; watched && event.Has(fsnotify.Remove|fsnotify.Rename) {
		maps.DeleteFunc(w.deep, func(folder string, _ bool) bool { return workspace.IsBelow(folder, event.Name) })
		return true
	}
	if event.Has(fsnotify.Create) && w.deep[filepath.Dir(event.Name)] {
		if info, err := os.Stat(event.Name); err == nil && info.IsDir() {
			return true
		}
	}
	return workspace.Matters(event.Name)
}
