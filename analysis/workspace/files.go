package workspace

import (
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// How far a search that the user did not ask for may go.
const (
	maxParents  = 3
	maxSearched = 5000 // entries of folders
)

// IsCafeOBJ reports whether a file's name says that it is CafeOBJ.
func IsCafeOBJ(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name != "go.mod" && (strings.HasSuffix(name, ".cafe") || strings.HasSuffix(name, ".mod"))
}

// IsPVS reports whether a file's name says that it is PVS.
func IsPVS(path string) bool { return strings.EqualFold(filepath.Ext(path), ".pvs") }

// IsFacts reports whether a file's name says that it has Prolog facts.
func IsFacts(path string) bool { return strings.EqualFold(filepath.Ext(path), ".pl") }

// IsScenarios reports whether a file's name says that it has triggered scenarios.
func IsScenarios(path string) bool { return strings.EqualFold(filepath.Ext(path), ".lts") }

// IsGKAT reports whether a file's name says that it has GKAT programs.
func IsGKAT(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gkat") }

// DeclaresNames reports whether a file's language has declarations to navigate.
func DeclaresNames(path string) bool { return IsCafeOBJ(path) || IsPVS(path) }

// IsSource reports whether a file's name says that it is in one of our languages.
func IsSource(path string) bool {
	return DeclaresNames(path) || IsFacts(path) || IsScenarios(path) || IsGKAT(path)
}

// Matters reports whether a change to a file, by its name, may change a result.
func Matters(path string) bool {
	name := filepath.Base(path)
	return !strings.HasPrefix(name, ".") && (IsSource(name) || name == SettingsFile || filepath.Ext(name) == ".prf")
}

// FilesBelow returns the source files in a folder and its subfolders, but for
// hidden ones. If part of it cannot be read, it returns the rest and an error.
func FilesBelow(folder string) ([]string, error) {
	return walk(folder, math.MaxInt, func(string, bool) {})
}

func walk(folder string, budget int, watch Watcher) (paths []string, failure error) {
	// The separator makes the walk enter folder even if that is a link.
	root := folder + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch budget--; {
		case budget < 0:
			return filepath.SkipAll
		case err != nil:
			failure = err
		case path == root:
			watch(folder, true)
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return filepath.SkipDir
		case entry.IsDir():
			watch(path, true)
		case isVisibleSource(entry):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, failure
}

// isVisibleSource passes over hidden files, such as the locks that Emacs makes.
func isVisibleSource(entry fs.DirEntry) bool {
	return !entry.IsDir() && IsSource(entry.Name()) && !strings.HasPrefix(entry.Name(), ".")
}

// listing is a folder, with or without its subfolders.
type listing struct {
	folder string
	deep   bool
}

func (l listing) covers(path string) bool {
	return filepath.Dir(path) == l.folder || l.deep && IsBelow(path, l.folder)
}

// IsBelow reports whether a path is in a folder or its subfolders, or is that folder.
func IsBelow(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// list returns the saved and unsaved CafeOBJ files that can be found in a place.
func (s *Snapshot) list(l listing) []string {
	paths, ok := s.listings[l]
	if ok {
		return paths
	}
	if l.deep {
		paths, _ = walk(l.folder, maxSearched, s.workspace.watch)
	} else {
		s.workspace.watch(l.folder, false)
		entries, _ := os.ReadDir(l.folder)
		for _, entry := range entries {
			if isVisibleSource(entry) {
				paths = append(paths, filepath.Join(l.folder, entry.Name()))
			}
		}
	}
	for path := range s.unsaved {
		if l.covers(path) {
			paths = append(paths, path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !IsCafeOBJ(path) })
	slices.Sort(paths)
	s.listings[l] = slices.Compact(paths)
	return s.listings[l]
}

// ancestors returns the folder of a file and those above it, up to the top of
// its project.
func ancestors(path string) []string {
	var folders []string
	for folder := filepath.Dir(path); len(folders) <= maxParents && !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		if folders = append(folders, folder); exists(folder, ".git") || exists(folder, SettingsFile) {
			break
		}
	}
	return folders
}

func exists(folder, name string) bool {
	_, err := os.Stat(filepath.Join(folder, name))
	return err == nil
}

// searchPath returns where a file's specification may be, nearest first: the
// folders above it, then all that is below those of them that are in a root.
func (s *Snapshot) searchPath(path string) []listing {
	var shallow, deep []listing
	for _, folder := range ancestors(path) {
		shallow = append(shallow, listing{folder, false})
		if s.inRoot(folder) {
			deep = append(deep, listing{folder, true})
		}
	}
	return append(shallow, deep...)
}

func (s *Snapshot) inRoot(folder string) bool {
	return slices.ContainsFunc(s.options.Roots, func(root string) bool { return IsBelow(folder, root) })
}

// Neighbours returns the files that may hold proofs about a specification:
// those beside or below it, those beside the proof at hand, and those named
// together with it.
func (s *Snapshot) Neighbours(specification, proof string) []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	paths := slices.Concat([]string{proof}, s.options.Order, s.settingsFor(proof).Load, s.list(listing{filepath.Dir(proof), false}))
	if folder := filepath.Dir(specification); specification != "" {
		paths = append(paths, s.list(listing{folder, s.inRoot(folder)})...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// maxProject is how many entries below a root a search that the user asked for looks at.
const maxProject = 200_000

// Project returns the source files below the roots, the unsaved ones, and some
// more: each once, whatever names it has.
func (s *Snapshot) Project(more ...string) []string {
	paths := append(slices.Sorted(maps.Keys(s.unsaved)), more...)
	for _, root := range s.options.Roots {
		found, _ := walk(root, maxProject, s.workspace.watch) // what cannot be read has no names
		paths = append(paths, found...)
	}
	seen, folders := map[string]bool{}, map[string]string{}
	return slices.DeleteFunc(paths, func(path string) bool {
		folder := filepath.Dir(path)
		if folders[folder] == "" {
			folders[folder] = source.Real(folder)
		}
		resolved := filepath.Join(folders[folder], filepath.Base(path))
		if _, err := os.Readlink(path); err == nil {
			resolved = source.Real(path)
		}
		repeated := seen[resolved]
		seen[resolved] = true
		return repeated
	})
}
