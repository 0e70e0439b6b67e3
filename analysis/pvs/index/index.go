package index

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/pvs/install"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/source"
)

// Index is the theories of some folders. Goroutines may share it.
type Index struct {
	// Entries has the prelude first, then each folder's theories.
	Entries []*Entry
	// Digested counts the files that had to be sketched, not being in the cache.
	Digested int
	// CacheError is why the cache could not be written, if it could not.
	CacheError error

	places install.Places
	// order has the folders below the roots, those that win a name first.
	order   []string
	folders map[string]*folder
	files   []linkedFile
	prelude []*theory.Theory
	// byName has each folder's theories. The prelude's folder is "".
	byName map[[2]string]*theory.Theory
}

// Entry is one theory of an index.
type Entry struct {
	*theory.Theory
	*Content
	File *source.File
	// Proofs are the finished ones, by the formula's name.
	Proofs map[string]*Proof
}

type linkedFile struct {
	file     *file
	theories []*theory.Theory
}

// IsCurrent reports whether a folder is as the index has it or, given none,
// whether all are.
func (x *Index) IsCurrent(paths ...string) bool {
	if len(paths) == 0 {
		paths = slices.Collect(maps.Keys(x.folders))
	}
	return !slices.ContainsFunc(paths, func(path string) bool { return !cmp.Or(x.folders[path], &folder{path: path}).isCurrent() })
}

func (x *Index) isPrelude(path string) bool {
	return filepath.Dir(path) == x.places.Prelude && slices.Contains(install.PreludeFiles, filepath.Base(path))
}

// link makes a theory of each outline and resolves their imports.
func (x *Index) link() {
	x.Entries, x.files, x.prelude, x.byName = nil, nil, nil, map[[2]string]*theory.Theory{}
	var files []*file
	for _, path := range slices.Sorted(maps.Keys(x.folders)) {
		files = append(files, x.folders[path].files...)
	}
	others := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return x.isPrelude(f.source.Path) })
	var all []*theory.Theory
	for _, f := range append(slices.DeleteFunc(files, func(f *file) bool { return !x.isPrelude(f.source.Path) }), others...) {
		theories := x.theoriesOf(f.source.Path, f.Outlines, f.parser())
		if x.isPrelude(f.source.Path) {
			x.prelude = append(x.prelude, theories...)
		}
		x.files, all = append(x.files, linkedFile{f, theories}), append(all, theories...)
		for _, t := range theories {
			x.register(t)
		}
	}
	theory.Link(all, x.find)
	for _, linked := range x.files {
		for i, t := range linked.theories {
			// What PVS generated from a datatype would only repeat it.
			if i < len(linked.file.Contents) && x.byName[[2]string{t.Folder, t.Name}] == t {
				x.Entries = append(x.Entries, &Entry{t, linked.file.Contents[i], linked.file.source, proofsOf(linked.file.record, t.Name)})
			}
		}
	}
}

func proofsOf(r *record, name string) map[string]*Proof {
	proofs := map[string]*Proof{}
	for _, list := range [][]Proof{r.Scripted, r.Saved} {
		for i := range list {
			if list[i].Theory == name {
				proofs[list[i].Formula] = &list[i]
			}
		}
	}
	return proofs
}

func (x *Index) theoriesOf(path string, outlines []theory.Outline, parse func() *syntax.File) (theories []*theory.Theory) {
	for i := range outlines {
		t := &theory.Theory{
			Outline: &outlines[i], Folder: filepath.Dir(path), Library: filepath.Base(filepath.Dir(path)), Prelude: x.prelude,
			Load: func() (*source.File, *syntax.Theory) { return parse().Source, parse().Theories[i] },
		}
		if x.isPrelude(path) {
			// It sees the prelude up to the first theory of its file.
			first := slices.IndexFunc(x.prelude, func(other *theory.Theory) bool { return other.Name == outlines[0].Name })
			if t.Folder, t.Library = "", ""; first >= 0 {
				t.Prelude = x.prelude[:first]
			}
			t.Prelude = slices.Concat(t.Prelude, theories)
		}
		theories = append(theories, t)
	}
	return theories
}

func (x *Index) register(t *theory.Theory) {
	for _, name := range namesOf(t) {
		if key := [2]string{t.Folder, name}; x.byName[key] == nil || t.Datatype {
			x.byName[key] = t
		}
	}
}

// namesOf returns those that a theory may be imported by.
func namesOf(t *theory.Theory) []string {
	if !t.Datatype {
		return []string{t.Name}
	}
	return []string{t.Name, t.Name + "_adt", t.Name + "_adt_map", t.Name + "_adt_reduce", t.Name + "_codt"}
}

func (x *Index) find(from *theory.Theory, imported theory.Import) *theory.Theory {
	if imported.Library == "" {
		return cmp.Or(x.byName[[2]string{from.Folder, imported.Theory}], x.byName[[2]string{"", imported.Theory}])
	}
	for _, folder := range x.foldersNamed(from.Folder, from.Outline, imported.Library) {
		if found := x.byName[[2]string{folder, imported.Theory}]; found != nil {
			return found
		}
	}
	return nil
}

// foldersNamed returns where a library may be, in the order that PVS looks.
// Last comes the folder beside this one, for libraries that are on no path.
func (x *Index) foldersNamed(from string, outline *theory.Outline, library string) []string {
	folders := []string{filepath.Join(from, library)}
	if path, declared := outline.Libraries[library]; declared {
		if !filepath.IsAbs(path) {
			path = filepath.Join(from, path)
		}
		folders = append(folders, filepath.Clean(path))
	}
	for _, root := range x.places.Roots {
		folders = append(folders, filepath.Join(root, library))
	}
	for _, folder := range x.order {
		if strings.HasSuffix(folder, library) && filepath.Base(folder) == library {
			folders = append(folders, folder)
		}
	}
	return append(folders, filepath.Join(filepath.Dir(from), library))
}

// missingFolders returns the libraries that are imported and exist, but have not been read.
func (x *Index) missingFolders() (missing []string) {
	for path, f := range x.folders {
		asked := map[string]bool{"": true}
		for _, file := range f.files {
			for i := range file.Outlines {
				missing = append(missing, x.missingFor(path, &file.Outlines[i], asked)...)
			}
		}
	}
	return missing
}

func (x *Index) missingFor(path string, outline *theory.Outline, asked map[string]bool) (missing []string) {
	for _, imported := range outline.Imports {
		if asked[imported.Library] && outline.Libraries == nil || imported.Library == "" {
			continue
		}
		asked[imported.Library] = true
		for _, folder := range x.foldersNamed(path, outline, imported.Library) {
			if x.folders[folder] != nil {
				break
			}
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				missing = append(missing, folder)
				break
			}
		}
	}
	return missing
}

// Open returns the theories of a file as an editor has it, linked to the index.
func (x *Index) Open(tree *syntax.File) []*theory.Theory {
	outlines := make([]theory.Outline, len(tree.Theories))
	for i, t := range tree.Theories {
		outlines[i] = theory.OutlineOf(tree.Source, t)
	}
	path := filepath.Join(source.Real(filepath.Dir(tree.Source.Path)), filepath.Base(tree.Source.Path))
	theories := x.theoriesOf(path, outlines, func() *syntax.File { return tree })
	theory.Link(theories, func(from *theory.Theory, imported theory.Import) *theory.Theory {
		if i := slices.IndexFunc(theories, func(t *theory.Theory) bool { return slices.Contains(namesOf(t), imported.Theory) }); i >= 0 && imported.Library == "" {
			return theories[i]
		}
		return x.find(from, imported)
	})
	return theories
}

// ImportName returns how one theory would name another in an IMPORTING, or ""
// if PVS would not find it by any name.
func (x *Index) ImportName(from, other *theory.Theory) string {
	if other.Folder == from.Folder {
		return other.Name
	}
	isOnPath := other.Folder == filepath.Join(from.Folder, other.Library) || slices.Contains(x.places.Roots, filepath.Dir(other.Folder))
	if !isOnPath || x.find(from, theory.Import{Library: other.Library, Theory: other.Name}) != other {
		return ""
	}
	return other.Library + "@" + other.Name
}
