package workspace

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
)

// place is the declaration of a module or a view. The zero place is nowhere.
type place struct {
	file *syntax.File
	node syntax.Node
}

// elaborated is a module or a view with its diagnostics, whose spans count
// from the start of its declaration.
type elaborated struct {
	definition  module.Definition
	diagnostics []source.Diagnostic
}

// entry is a declaration as one snapshot sees it.
type entry struct {
	*elaborated // nil while it is being elaborated
	uses
	key  Key
	file *syntax.File
}

// uses is what a declaration or a script refers to.
type uses struct {
	library module.Library
	keys    []Key
	// trouble says where the first error among them is, if there is one.
	trouble string
	// commentLike lists the keywords such as ** that their files declare.
	commentLike []string
	// cycles holds the references that lead back to the declaration.
	cycles []syntax.Token
	// awaited holds the declarations that were still being elaborated when it reached them.
	awaited []*entry
}

// resolve elaborates all that node refers to from a place in file.
func (s *Snapshot) resolve(file *syntax.File, node syntax.Node) uses {
	u := uses{library: module.Library{}}
	for _, name := range syntax.References(node) {
		if u.library[name.Text] != nil || isParameter(node, name.Text) {
			continue
		}
		at := s.find(file, node.Span().Start, name.Text)
		if at.node == nil {
			continue
		}
		used := s.entry(at)
		// Every member of a cycle lacks the next, whichever was reached first.
		awaited := slices.DeleteFunc(append(slices.Clone(used.awaited), used), func(e *entry) bool { return e.elaborated != nil })
		if len(awaited) > 0 {
			u.cycles = append(u.cycles, name)
			u.awaited = append(slices.DeleteFunc(u.awaited, func(e *entry) bool { return slices.Contains(awaited, e) }), awaited...)
			continue
		}
		u.library[name.Text], u.keys = used.definition, append(u.keys, used.key)
		u.trouble = cmp.Or(u.trouble, used.trouble)
		u.commentLike = slices.Concat(u.commentLike, used.commentLike, at.file.CommentLike)
		slices.Sort(u.commentLike)
		u.commentLike = slices.Compact(u.commentLike)
	}
	return u
}

func isParameter(node syntax.Node, name string) bool {
	m, ok := node.(*syntax.Module)
	return ok && slices.ContainsFunc(m.Parameters, func(p syntax.Parameter) bool { return p.Name.Text == name })
}

func (s *Snapshot) entry(at place) *entry {
	if e := s.entries[at.node]; e != nil {
		return e
	}
	e := &entry{file: at.file}
	s.entries[at.node] = e
	e.uses = s.resolve(at.file, at.node)
	file, span := at.file.Source, at.node.Span()
	declared, _ := at.node.(*syntax.Module)
	e.key = keyOf(append([]string{file.Path, file.Slice(span), strconv.FormatBool(declared != nil && declared.AcceptsCongruence)}, at.file.CommentLike...), e.keys...)
	result, ok := s.workspace.definitions.Get(e.key)
	if !ok {
		result = elaborate(at, e.library)
		if first, found, _ := s.workspace.definitions.PeekOrAdd(e.key, result); found { // by another snapshot, meanwhile
			result = first
		}
	}
	e.elaborated = result
	s.workspace.used(lineage{file.Path, nameOf(at.node), s.trial}, e.key)
	for _, d := range slices.Concat(at.file.Diagnostics, source.Shifted(result.diagnostics, span.Start)) {
		if e.trouble == "" && d.Severity == source.Error && d.Span.Touches(span) {
			e.trouble = fmt.Sprintf("%s:%d: %s", filepath.Base(file.Path), file.Line(d.Span.Start), d.Message)
		}
	}
	return e
}

func elaborate(at place, library module.Library) *elaborated {
	var result elaborated
	switch decl := at.node.(type) {
	case *syntax.Module:
		result.definition, result.diagnostics = module.Define(decl, at.file.Source.Path, library)
	case *syntax.View:
		result.definition, result.diagnostics = module.DefineView(decl, library)
	}
	result.diagnostics = source.Shifted(result.diagnostics, -at.node.Span().Start)
	return &result
}

// Declaration returns where a module is declared, or nil if it is neither built
// in nor in a file that this snapshot has elaborated.
func (s *Snapshot) Declaration(m *module.Module) (*syntax.File, *syntax.Module) {
	if module.Builtin(m.Name) == module.Definition(m) {
		return module.BuiltinFile(), builtin(m.Name).(*syntax.Module)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	for node, e := range s.entries {
		if e.definition == module.Definition(m) {
			return e.file, node.(*syntax.Module)
		}
	}
	return nil, nil
}

func builtin(name string) syntax.Node {
	items := module.BuiltinFile().Items
	if i := slices.IndexFunc(items, func(item syntax.Node) bool { return declares(item, name) }); i >= 0 {
		return items[i]
	}
	return nil
}

// Find returns the module or the view that a name means at an offset, or nil.
func (s *Snapshot) Find(file *syntax.File, offset int, name string) (*syntax.File, syntax.Node) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if at := s.find(file, offset, name); at.node != nil {
		return at.file, at.node
	}
	return module.BuiltinFile(), builtin(name)
}

// Library returns the modules and views that an item of a file uses.
func (s *Snapshot) Library(file *syntax.File, item syntax.Node) module.Library {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.resolve(file, item).library
}

// find returns the declaration that name means at an offset in file. It looks
// where the interpreter would: above that offset, then in the files that were
// read before. Most proof files load nothing, so it then searches nearby.
func (s *Snapshot) find(file *syntax.File, offset int, name string) place {
	if at := s.declaredIn(file, offset, name, map[*syntax.File]bool{}); at.node != nil {
		return at
	}
	query := [2]string{file.Source.Path, name}
	at, ok := s.found[query]
	if !ok {
		if at = s.declaredBefore(file.Source.Path, name); at.node == nil && module.Builtin(name) == nil {
			at = s.search(file, name)
		}
		s.found[query] = at
	}
	return at
}

// declaredIn returns the last declaration of name above offset, in file or in
// what that reads. seen holds the files that have been entered.
func (s *Snapshot) declaredIn(file *syntax.File, offset int, name string, seen map[*syntax.File]bool) place {
	if seen[file] {
		return place{}
	}
	seen[file] = true
	for _, item := range slices.Backward(file.Outline) {
		if item.Span().Start >= offset {
			continue
		}
		if declares(item, name) {
			return place{file, item}
		}
		if input, ok := item.(*syntax.Input); ok {
			if read := s.input(file, input); read != nil {
				if at := s.declaredIn(read, math.MaxInt, name, seen); at.node != nil {
					return at
				}
			}
		}
	}
	return place{}
}

// nameOf returns the name of a module or a view, and "" for any other item.
func nameOf(item syntax.Node) string {
	switch decl := item.(type) {
	case *syntax.Module:
		return decl.Name.Text
	case *syntax.View:
		return decl.Name.Text
	}
	return ""
}

func declares(item syntax.Node, name string) bool { return name != "" && nameOf(item) == name }

// input returns the file that a command reads, or nil. The interpreter starts
// from its working folder, which is most likely the file's or one above it.
func (s *Snapshot) input(file *syntax.File, command *syntax.Input) *syntax.File {
	for _, folder := range ancestors(file.Source.Path) {
		path := command.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		for _, extension := range []string{"", ".cafe", ".mod"} {
			if read, err := s.parse(path + extension); err == nil {
				return read
			}
		}
	}
	return nil
}

// readBefore returns the files that the user has said are read before path.
func (s *Snapshot) readBefore(path string) []*syntax.File {
	paths := slices.Clone(s.settingsFor(path).Load)
	if i := slices.Index(paths, path); i >= 0 {
		paths = paths[:i]
	}
	if i := slices.Index(s.options.Order, path); i >= 0 {
		paths = append(paths, s.options.Order[:i]...)
	}
	return s.parseAll(paths)
}

func (s *Snapshot) parseAll(paths []string) (files []*syntax.File) {
	for _, path := range paths {
		if file, err := s.parse(path); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func (s *Snapshot) declaredBefore(path, name string) place {
	for _, file := range slices.Backward(s.readBefore(path)) {
		if at := s.declaredIn(file, math.MaxInt, name, map[*syntax.File]bool{}); at.node != nil {
			return at
		}
	}
	return place{}
}

func (s *Snapshot) search(from *syntax.File, name string) place {
	for _, where := range s.searchPath(from.Source.Path) {
		var candidates []place
		for _, file := range s.parseAll(s.list(where)) {
			for _, item := range slices.Backward(file.Outline) {
				if file.Source.Path != from.Source.Path && declares(item, name) {
					candidates = append(candidates, place{file, item})
					break
				}
			}
		}
		if len(candidates) > 0 {
			return likeliest(from, candidates)
		}
	}
	return place{}
}

// likeliest chooses among modules of one name, as when a folder holds two
// versions of a protocol: the file that has most of the words that from uses,
// then the one whose path is most like from's.
func likeliest(from *syntax.File, candidates []place) place {
	if len(candidates) == 1 {
		return candidates[0]
	}
	wanted, shared := from.Words(), map[*syntax.File]int{}
	for _, candidate := range candidates {
		for word := range candidate.file.Words() {
			if wanted[word] {
				shared[candidate.file]++
			}
		}
	}
	return slices.MaxFunc(candidates, func(a, b place) int {
		pathA, pathB := a.file.Source.Path, b.file.Source.Path
		return cmp.Or(
			cmp.Compare(shared[a.file], shared[b.file]),
			cmp.Compare(commonPrefix(pathA, from.Source.Path), commonPrefix(pathB, from.Source.Path)),
			cmp.Compare(len(pathB), len(pathA)))
	})
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
