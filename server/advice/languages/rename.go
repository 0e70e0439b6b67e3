package languages

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// MayRename returns why a name cannot be changed, whatever to, or nil.
func MayRename(use Use) error {
	switch {
	case workspace.IsPVS(use.File.Path):
		return errors.New("a PVS name is not renamed, since saved proofs would still use the old one")
	case slices.ContainsFunc(use.Symbols, (*symbol.Symbol).IsBuiltIn):
		return fmt.Errorf("`%s` is built in", use.word())
	}
	return nil
}

// Rename returns the edits that change a name throughout the project. It makes
// them on trial first, and refuses unless every name then means what it did and
// every reduction ends as it did.
func (c *Checker) Rename(ctx context.Context, snapshot *workspace.Snapshot, n advice.Navigator, use Use, name string) ([]source.Edit, error) {
	if err := MayRename(use); err != nil || name == use.word() {
		return nil, err
	}
	if tokens := syntax.Lex(name); len(tokens) != 1 || tokens[0].Text != name {
		return nil, fmt.Errorf("`%s` is not one word", name)
	}
	paths, err := filesWith(ctx, snapshot, n, use, use.word(), name)
	if err != nil {
		return nil, err
	}
	before, err := usesAcross(ctx, snapshot, n, paths, "")
	if err != nil {
		return nil, err
	}
	var edits []source.Edit
	for _, u := range Same(use, before) {
		if err := MayRename(u); err != nil {
			return nil, err
		}
		edits = append(edits, u.File.Replace(u.Span, name))
	}
	if u := unresolved(use, before, n.Outline()); u != nil {
		return nil, fmt.Errorf("it is not clear whether `%s` at %s means the same; mend the error there first", use.word(), placeOf(u.File, u.Span))
	}
	edited := snapshot.Apply(edits)
	after, err := usesAcross(ctx, edited, n, paths, "")
	if err != nil {
		return nil, err
	}
	if u := firstChanged(before, after); u != nil {
		return nil, fmt.Errorf("`%s` would change what `%s` means at %s", name, u.word(), placeOf(u.File, u.Span))
	}
	for _, path := range paths {
		if err := c.compare(ctx, snapshot, edited, path); err != nil {
			return nil, fmt.Errorf("`%s` %w", name, err)
		}
	}
	return edits, nil
}

func placeOf(file *source.File, span source.Span) string {
	return fmt.Sprintf("%s:%d", filepath.Base(file.Path), file.Line(span.Start))
}

// unresolved returns a word that is spelt like a name, may be in its scope, and has no known meaning.
func unresolved(use Use, all []Use, outline []*symbol.Symbol) *Use {
	home, seeing := use.Symbols[0].File, map[*source.File]bool{}
	for _, u := range all {
		seeing[u.File] = seeing[u.File] || slices.ContainsFunc(u.Symbols, func(s *symbol.Symbol) bool { return s.File.Path == home.Path })
	}
	inScope := func(u Use) bool {
		return !use.Symbols[0].Local || slices.ContainsFunc(outline, func(item *symbol.Symbol) bool { return item.Span.Contains(use.Span) && item.Span.Contains(u.Span) })
	}
	for _, u := range all {
		if u.Kind == symbol.Unknown && u.word() == use.word() && seeing[u.File] && inScope(u) {
			return &u
		}
	}
	return nil
}

// firstChanged returns the first of the earlier uses that the later ones give
// another meaning. A declaration is told by its place among those mentioned.
func firstChanged(before, after []Use) *Use {
	numbers := func(uses []Use) (meanings [][]int) {
		known, numbered := identities{}, map[identity]int{}
		for _, u := range uses {
			meaning := []int{int(u.Kind)}
			for _, s := range u.Symbols {
				if numbered[known.of(s)] == 0 {
					numbered[known.of(s)] = len(numbered) + 1
				}
				meaning = append(meaning, numbered[known.of(s)])
			}
			meanings = append(meanings, meaning)
		}
		return meanings
	}
	old, now := numbers(before), numbers(after)
	for i := range old {
		if i >= len(now) || !slices.Equal(old[i], now[i]) {
			return &before[i]
		}
	}
	return nil
}

// compare returns what an edit makes worse in a file.
func (c *Checker) compare(ctx context.Context, snapshot, edited *workspace.Snapshot, path string) error {
	old, err := c.Check(ctx, snapshot, path)
	if err != nil {
		return err
	}
	now, err := c.Check(ctx, edited, path)
	if err != nil {
		return err
	}
	type fault struct {
		line int
		code source.Code
	}
	known := map[fault]bool{}
	for _, d := range old.Diagnostics {
		known[fault{old.File.Line(d.Span.Start), d.Code}] = true
	}
	for _, d := range now.Diagnostics {
		if !known[fault{now.File.Line(d.Span.Start), d.Code}] {
			return fmt.Errorf("would break %s: %s", placeOf(now.File, d.Span), d.Message)
		}
	}
	if !slices.EqualFunc(old.Claims, now.Claims, func(a, b advice.Claim) bool { return a.Status == b.Status }) {
		return fmt.Errorf("would change the result of a goal in %s", filepath.Base(path))
	}
	return nil
}
