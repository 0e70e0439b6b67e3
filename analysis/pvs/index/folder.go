package index

import (
	"crypto/sha256"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

// maxSavedSize is the size, in bytes, above which a .prf file is not read.
const maxSavedSize = 256 << 20

// SavedPath returns the path of the .prf file that belongs to a .pvs file.
func SavedPath(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".prf" }

// ReadSavedText returns the text of a .prf file, which may be far larger than any source.
func ReadSavedText(path string) (string, error) { return source.ReadText(path, maxSavedSize) }

// file is a record with the text that it was made from.
type file struct {
	*record
	source *source.File
	stamp  source.Stamp
	// parsed is set if the record has just been made, to spare parsing again.
	parsed *syntax.File
}

// folder holds the files of one folder, by name. It is replaced, never changed.
type folder struct {
	path  string
	files []*file
	// stored are the records that the cache has.
	stored []*record
}

func theoryFiles(path string) (names []string) {
	entries, _ := os.ReadDir(path) // an unreadable folder has no theories
	for _, entry := range entries {
		if !entry.IsDir() && workspace.IsPVS(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// isCurrent reports whether nothing in the folder has changed on disk.
func (f *folder) isCurrent() bool {
	return slices.EqualFunc(theoryFiles(f.path), f.files, func(name string, known *file) bool {
		return name == known.Name && known.isCurrent(filepath.Join(f.path, name))
	})
}

func (f *file) isCurrent(path string) bool {
	return source.StampOf(path) == f.stamp && source.StampOf(SavedPath(path)) == f.SavedStamp
}

// readFile brings a file up to date, keeping what still holds of an old
// record, which may be nil.
func readFile(path string, old *record) *file {
	f := &file{record: old, stamp: source.StampOf(path)}
	if old == nil {
		f.record = &record{Name: filepath.Base(path)}
	}
	var err error
	if f.source, err = source.Read(path); err != nil {
		f.source = source.NewFile(path, "")
	}
	updated := *f.record
	if textHash := sha256.Sum256([]byte(f.source.Text)); textHash != updated.TextHash {
		f.record, f.parsed = &updated, syntax.Parse(f.source)
		updated.TextHash, updated.Outlines, updated.Contents, updated.Scripted = textHash, nil, nil, scriptedProofs(f.parsed)
		for _, t := range f.parsed.Theories {
			updated.Outlines = append(updated.Outlines, theory.OutlineOf(f.source, t))
		}
	}
	if now := source.StampOf(SavedPath(path)); now != updated.SavedStamp {
		text, _ := ReadSavedText(SavedPath(path)) // without it there is only less to learn
		digest := sha256.New()
		_, _ = io.Copy(digest, strings.NewReader(text))
		if f.record, updated.SavedStamp = &updated, now; hash(digest.Sum(nil)) != updated.SavedHash {
			updated.Saved, updated.SavedHash = savedProofs(text), hash(digest.Sum(nil))
		}
	}
	return f
}

// parser returns what parses the file once, when one of its theories is first needed.
func (f *file) parser() func() *syntax.File {
	if tree := f.parsed; tree != nil {
		return func() *syntax.File { return tree }
	}
	return sync.OnceValue(func() *syntax.File { return syntax.Parse(f.source) })
}

// Bounds on the search for libraries below a root.
const (
	maxLibraryDepth = 3
	maxLibraries    = 2000
)

// IsSearched reports whether [FoldersBelow] a root would look at a folder.
func IsSearched(root, folder string) bool {
	relative, err := filepath.Rel(root, folder)
	parts := strings.Split(relative, string(filepath.Separator))
	return err == nil && (relative == "." || len(parts) <= maxLibraryDepth && !slices.ContainsFunc(parts, isPassedOver))
}

func isPassedOver(name string) bool { return strings.HasPrefix(name, ".") || name == "pvsbin" }

// FoldersBelow returns the folders at or below root that have theories, nearest first.
func FoldersBelow(root string) (found []string) {
	level, visited := []string{root}, 0
	for range maxLibraryDepth + 1 {
		var next []string
		for _, path := range level[:min(len(level), max(0, maxLibraries-visited))] {
			entries, _ := os.ReadDir(path)
			if visited++; slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return workspace.IsPVS(e.Name()) }) {
				found = append(found, path)
			}
			for _, entry := range entries {
				if entry.IsDir() && !isPassedOver(entry.Name()) {
					next = append(next, filepath.Join(path, entry.Name()))
				}
			}
		}
		level = next
	}
	return found
}
