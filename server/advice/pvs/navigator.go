package pvs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/selectors"
	"lemmata/server/advice"
)

// navigator is an [advice.Navigator].
type navigator struct {
	*Advisor
	*opened
	snapshot *workspace.Snapshot
	// visiting is set for a file that is read once, and so is not worth keeping.
	visiting bool
}

// Navigate returns the navigator of the file at an absolute path.
func (a *Advisor) Navigate(snapshot *workspace.Snapshot, path string) (advice.Navigator, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	settings, _ := snapshot.Settings(path) // the check reports bad settings
	return &navigator{a, a.open(snapshot, file, settings.Libraries), snapshot, false}, nil
}

// Outline returns the theories of a file, without reading its proofs.
func Outline(file *source.File) []*symbol.Symbol { return outlineOf(syntax.Parse(file)) }

func outlineOf(tree *syntax.File) (symbols []*symbol.Symbol) {
	for _, t := range tree.Theories {
		symbols = append(symbols, theory.SymbolOf(tree.Source, t))
	}
	return symbols
}

func (n *navigator) File() *source.File        { return n.Syntax.Source }
func (n *navigator) Outline() []*symbol.Symbol { return outlineOf(n.Syntax) }
func (n *navigator) Preparation() advice.Task  { return n.indexing(n.opened) }

// Lexical shows the commands of a script inside its comments.
func (n *navigator) Lexical() (mentions []symbol.Mention) {
	for _, script := range n.Scripts {
		for _, step := range script.Strategy.Steps() {
			mentions = append(mentions, symbol.Mention{Span: step.Items[0].Span, Kind: symbol.Keyword})
		}
	}
	for _, word := range n.words() {
		if word.Kind != symbol.Unknown {
			mentions = append(mentions, symbol.Mention{Span: word.Span, Kind: word.Kind})
		}
	}
	return append(mentions, symbol.CommentsBetween(n.File(), n.words(), func(w syntax.Word) source.Span { return w.Span })...)
}

func (n *navigator) Mentions(ctx context.Context, filter symbol.Filter) (mentions []symbol.Mention, err error) {
	c, err := n.catalogue(ctx, n.holding(), n.folder)
	if err != nil {
		return nil, err
	}
	var theories []*theory.Theory
	if n.visiting {
		theories = c.Open(n.Syntax)
	} else {
		theories = n.linked(c, n.Syntax).theories
	}
	for _, t := range theories {
		mentions = append(mentions, t.Mentions(n.words(), filter)...)
	}
	for _, f := range n.Formulas {
		if f.Script != nil && filter.Admits(n.File(), f.Script.Span) {
			mentions = append(mentions, n.scriptMentions(theories[f.Theory], f)...)
		}
	}
	moved := map[*source.File][]*symbol.Symbol{n.File(): nil}
	for _, mention := range mentions {
		for i, s := range mention.Symbols {
			mention.Symbols[i] = n.asEdited(s, moved)
		}
	}
	slices.SortStableFunc(mentions, func(a, b symbol.Mention) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.CompactFunc(mentions, func(a, b symbol.Mention) bool { return a.Span == b.Span }), nil
}

func (n *navigator) scriptMentions(t *theory.Theory, f *document.Formula) (mentions []symbol.Mention) {
	if i := slices.Index(f.Script.Names, f.Name); i >= 0 {
		start := f.Script.Offsets[i]
		mentions = append(mentions, symbol.Of(source.Span{Start: start, End: start + len(f.Name)}, t.Declared(f.Position)))
	}
	add := func(forms []proof.Form, find func(int, syntax.Name) *symbol.Symbol) {
		for _, form := range forms {
			cited := proof.ParseReference(form.Value())
			if at := cited.IndexIn(form.Text); at >= 0 {
				name := syntax.Name{Library: cited.Library, Theory: cited.Theory, ID: cited.Name}
				span := source.Span{Start: at, End: at + len(cited.Name)}.Shift(form.Span.Start)
				mentions = append(mentions, symbol.Of(span, cmp.Or(find(f.Position, name), t.Constant(f.Position, name))))
			}
		}
	}
	for _, step := range f.Script.Strategy.Steps() {
		add(step.Citing(), t.Formula)
		add(step.Expanding(), t.Constant)
	}
	return mentions
}

// asEdited finds a symbol of the libraries, which are read from disk, in the
// editor's text of its file. outlines has those of the files met so far, or nil
// for one that is the same there.
func (n *navigator) asEdited(s *symbol.Symbol, outlines map[*source.File][]*symbol.Symbol) *symbol.Symbol {
	outline, known := outlines[s.File]
	if !known {
		if edited := n.snapshot.Unsaved(s.File.Path); edited != nil && edited.Text != s.File.Text {
			outline = Outline(edited)
		}
		outlines[s.File] = outline
	}
	found := s
	for other := range symbol.All(outline) {
		if other.Name == s.Name && other.Kind == s.Kind && other.Container == s.Container && (found == s || other.Text() == s.Text()) {
			found = other
		}
	}
	return found
}

// Surroundings are all the libraries.
func (n *navigator) Surroundings(ctx context.Context) (paths []string, err error) {
	c, err := n.catalogue(ctx, n.holding(), n.folder)
	if err != nil {
		return nil, err
	}
	for _, s := range c.shelves {
		paths = append(paths, s.File.Path)
	}
	return slices.Compact(paths), nil
}

// Visit sees the file among this one's libraries, and does not read its saved proofs.
func (n *navigator) Visit(snapshot *workspace.Snapshot, path string) (advice.Navigator, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	o := &opened{libraries: n.libraries, folder: n.folder, holding: n.holding}
	o.read(file, &document.Saved{})
	return &navigator{n.Advisor, o, snapshot, true}, nil
}

// Citers looks at the finished proofs in .prf files.
func (n *navigator) Citers(ctx context.Context, target *symbol.Symbol) (citers []advice.Location, err error) {
	c, err := n.catalogue(ctx, n.holding(), n.folder)
	if err != nil {
		return nil, err
	}
	path := source.Real(target.File.Path)
	isHome := func(s *shelf) bool { return s.Name == target.Container && source.Real(s.File.Path) == path }
	cited := slices.DeleteFunc(slices.Clone(c.byName[strings.ToLower(target.Name)]), func(id selectors.ID) bool {
		fact := c.library.Facts[id]
		return target.Kind != symbol.Lemma || fact.Name != target.Name || !isHome(c.shelves[fact.Theory])
	})
	outlines := map[*source.File][]*symbol.Symbol{}
	for _, s := range c.shelves {
		for i, fact := range s.Facts {
			saved := s.Proofs[fact.Name]
			if saved == nil || saved.Scripted {
				continue
			}
			uses := slices.ContainsFunc(cited, func(id selectors.ID) bool { return slices.Contains(c.library.Facts[s.ids[i]].Cites, id) })
			if target.Kind != symbol.Lemma && saved.Expands(target.Name) {
				meant := s.Constant(fact.Position, syntax.Name{ID: target.Name})
				uses = meant != nil && meant.Container == target.Container && source.Real(meant.File.Path) == path
			}
			if uses {
				citer := n.asEdited(&symbol.Symbol{
					Name: fact.Name, Kind: symbol.Lemma, Container: s.Name, File: s.File,
					NameSpan: source.Span{Start: fact.Span.Start, End: fact.Span.Start + len(fact.Name)}, Span: fact.Span,
				}, outlines)
				citers = append(citers, advice.Location{File: citer.File, Span: citer.NameSpan})
			}
		}
	}
	return citers, ctx.Err()
}

func (n *navigator) Standings(context.Context) ([]advice.Standing, error) {
	standings := make([]advice.Standing, len(n.Syntax.Theories))
	for i, t := range n.Outline() {
		tally := advice.Tally{}
		for _, f := range n.Formulas {
			if f.Theory != i {
				continue
			}
			for _, goal := range f.Goals() {
				if tally[statusOf(f)]++; statusOf(f) == advice.Open {
					standings[i].Open = append(standings[i].Open, advice.Location{File: n.File(), Span: goal.Span})
				}
			}
		}
		standings[i].Name, standings[i].Summary = t.NameSpan, tally.String()
	}
	return standings, nil
}

func (n *navigator) Standing(ctx context.Context, s *symbol.Symbol) (string, error) {
	if s.Kind != symbol.Lemma && s.Kind != symbol.Module {
		return "", nil
	}
	home := &navigator{n.Advisor, n.open(n.snapshot, s.File, n.libraries), n.snapshot, false}
	for _, f := range home.Formulas {
		if f.NameSpan == s.NameSpan {
			return describeProof(f), nil
		}
	}
	standings, err := home.Standings(ctx)
	if i := slices.IndexFunc(standings, func(standing advice.Standing) bool { return standing.Name == s.NameSpan }); i >= 0 && s.Kind == symbol.Module {
		return "It has " + standings[i].Summary + ".", err
	}
	return "", err
}

func describeProof(f *document.Formula) string {
	switch postponed := len(proof.Postponed(f.Steps)); {
	case f.Closed:
		return "It has a finished proof, which has not been replayed."
	case f.Undecided:
		return "An error hides whether it has a proof."
	case postponed > 0:
		return "Its proof has " + advice.Plural(postponed, "open goal") + "."
	}
	return "It has no proof."
}
