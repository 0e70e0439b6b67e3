package workspace

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"

	"lemmata/analysis/source"
)

type savedFile struct {
	file  *source.File
	stamp source.Stamp
	// real is its path without links.
	real string
	info os.FileInfo
}

// read returns a file from disk, read again only if it seems to have changed.
func (w *Workspace) read(path string) (savedFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return savedFile{}, err
	}
	old, ok := w.files.Get(path)
	if ok && os.SameFile(old.info, info) && old.stamp == source.StampFrom(info) {
		return old, nil
	}
	file, err := source.Read(path)
	if err != nil {
		return savedFile{}, err
	}
	saved := savedFile{file, source.StampFrom(info), source.Real(path), info}
	w.files.Add(path, saved)
	if saved.real != path {
		w.watch(filepath.Dir(saved.real), false)
	}
	return saved, nil
}

// Source returns the text of the file at an absolute path.
func (s *Snapshot) Source(path string) (*source.File, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.source(path)
}

func (s *Snapshot) source(path string) (*source.File, error) {
	if file := s.basis.texts[path]; file != nil {
		return file, nil
	}
	s.workspace.watch(filepath.Dir(path), false)
	file := s.unsaved[path]
	if file == nil {
		saved, err := s.workspace.read(path)
		if err != nil {
			return nil, err
		}
		// The editor may have opened it by another of its names.
		if file = saved.file; s.unsavedByRealPath()[saved.real] != nil {
			file = source.NewFile(path, s.unsavedByRealPath()[saved.real].Text)
		}
	}
	if len(file.Text) > source.MaxFileSize && s.Unsaved(path) != nil {
		return nil, source.TooLarge(path, source.MaxFileSize)
	}
	s.basis.texts[path] = file
	return file, nil
}

// Unsaved returns the editor's text of a file, by whichever name, or nil.
func (s *Snapshot) Unsaved(path string) *source.File {
	return cmp.Or(s.unsaved[path], s.unsavedByRealPath()[source.Real(path)])
}

// Stamp returns that of a file which matters to the snapshot, but which it does not read.
func (s *Snapshot) Stamp(path string) source.Stamp {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.workspace.watch(filepath.Dir(path), false)
	if _, known := s.basis.stamps[path]; !known {
		s.basis.stamps[path] = source.StampOf(path)
	}
	return s.basis.stamps[path]
}

// Basis is the files that some results rest on.
type Basis struct {
	texts  map[string]*source.File
	stamps map[string]source.Stamp
}

// Basis returns the files that the snapshot has looked at so far.
func (s *Snapshot) Basis() Basis {
	s.lock.Lock()
	defer s.lock.Unlock()
	return Basis{maps.Clone(s.basis.texts), maps.Clone(s.basis.stamps)}
}

// Changed returns a file of the basis that is different in the snapshot's
// unsaved texts, or on disk at this moment. It returns "" if there is none.
func (s *Snapshot) Changed(basis Basis) string {
	now := s.With()
	for path, old := range basis.texts {
		if file, err := now.source(path); err != nil || file.Text != old.Text {
			return path
		}
	}
	for path, old := range basis.stamps {
		if source.StampOf(path) != old {
			return path
		}
	}
	return ""
}
