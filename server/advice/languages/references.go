package languages

import (
	"cmp"
	"context"
	"slices"

	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
	"lemmata/server/advice"
)

// Navigate returns the navigator of the file at an absolute path, or nil for
// a language that declares nothing.
func (c *Checker) Navigate(snapshot *workspace.Snapshot, path string) (advice.Navigator, error) {
	if workspace.IsPVS(path) {
		return c.PVS.Navigate(snapshot, path)
	}
	if !workspace.DeclaresNames(path) {
		return nil, nil
	}
	return c.cafeobj.Navigate(snapshot, path)
}

// Use is a mention in some file.
type Use struct {
	File *source.File
	symbol.Mention
}

// UseAt returns the name that an offset is in or at the end of, if it is resolved.
func UseAt(ctx context.Context, n advice.Navigator, offset int) (found *Use, err error) {
	at := source.Span{Start: offset, End: offset}
	mentions, err := n.Mentions(ctx, symbol.Filter{Within: at})
	for _, mention := range mentions {
		if mention.Span.Touches(at) && len(mention.Symbols) > 0 {
			found = &Use{n.File(), mention}
		}
	}
	return found, err
}

func (u Use) word() string { return u.File.Slice(u.Span) }

// identity tells a symbol apart, however its file was reached.
type identity struct {
	path, name string
	offset     int
}

// identities remembers the real path of each file.
type identities map[*source.File]string

func (known identities) of(s *symbol.Symbol) identity {
	if known[s.File] == "" {
		known[s.File] = source.Real(s.File.Path)
	}
	return identity{known[s.File], s.Name, s.NameSpan.Start}
}

// Same returns those of some uses that mean what one does. An operator that is
// declared again on other sorts is the same operator.
func Same(use Use, among []Use) []Use {
	known, wanted := identities{}, map[identity]bool{}
	isWanted := func(u Use) bool {
		return u.word() == use.word() && slices.ContainsFunc(u.Symbols, func(s *symbol.Symbol) bool { return wanted[known.of(s)] })
	}
	for same, count := []Use{use}, -1; ; {
		for _, u := range same {
			for _, s := range u.Symbols {
				wanted[known.of(s)] = true
			}
		}
		if len(wanted) == count {
			return same
		}
		count, same = len(wanted), slices.DeleteFunc(slices.Clone(among), func(u Use) bool { return !isWanted(u) })
	}
}

// UsesIn returns the names of a file that a filter admits.
func UsesIn(ctx context.Context, n advice.Navigator, filter symbol.Filter) (uses []Use, err error) {
	mentions, err := n.Mentions(ctx, filter)
	for _, mention := range mentions {
		uses = append(uses, Use{n.File(), mention})
	}
	return uses, err
}

// References returns where else a name is used, and what saved proofs use it.
func References(ctx context.Context, snapshot *workspace.Snapshot, n advice.Navigator, use Use) ([]Use, []advice.Location, error) {
	paths, err := filesWith(ctx, snapshot, n, use, use.word())
	if err != nil {
		return nil, nil, err
	}
	uses, err := usesAcross(ctx, snapshot, n, paths, use.word())
	if err != nil || use.Symbols[0].Local {
		return Same(use, uses), nil, err
	}
	citers, err := n.Citers(ctx, use.Symbols[0])
	return Same(use, uses), citers, err
}

// filesWith returns those that could see a name, and have one of some words.
func filesWith(ctx context.Context, snapshot *workspace.Snapshot, n advice.Navigator, use Use, words ...string) ([]string, error) {
	if !slices.ContainsFunc(use.Symbols, func(s *symbol.Symbol) bool { return !s.Local }) {
		return []string{use.File.Path}, nil
	}
	more, err := n.Surroundings(ctx)
	for _, s := range use.Symbols {
		if !s.IsBuiltIn() && !workspace.IsPVS(s.File.Path) {
			more = append(more, snapshot.Neighbours(s.File.Path, use.File.Path)...)
		}
	}
	return slices.DeleteFunc(snapshot.Project(more...), func(path string) bool {
		if !workspace.DeclaresNames(path) || workspace.IsPVS(path) != workspace.IsPVS(use.File.Path) {
			return true
		}
		file, err := snapshot.Source(path)
		return err != nil || !slices.ContainsFunc(words, func(word string) bool { return symbol.Occurs(word, file.Text) })
	}), err
}

func usesAcross(ctx context.Context, snapshot *workspace.Snapshot, n advice.Navigator, paths []string, word string) ([]Use, error) {
	uses, failures, meter := make([][]Use, len(paths)), make([]error, len(paths)), progress.Expect(ctx, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) {
		defer meter.Step()
		if other, err := n.Visit(snapshot, paths[i]); err == nil { // it may have been deleted since
			uses[i], failures[i] = UsesIn(ctx, other, symbol.Everywhere(word))
		}
	})
	return slices.Concat(uses...), cmp.Or(err, cmp.Or(failures...))
}
