package pvs

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/selectors"
	"lemmata/server/advice"
)

var (
	// openArgument is a command of a script whose first argument is being typed.
	openArgument = regexp.MustCompile(`\(\s*([\w*-]+)\s+"([^"]*)$`)
	argumentRest = regexp.MustCompile(`^[^\s"()]*"?\s*\)?`)
	openName     = regexp.MustCompile(`[\pL\pN_?]*$`)
	openImport   = regexp.MustCompile(`(?i)\bIMPORTING\s+(?:[^\s,]+\s*,\s*)*([\pL\pN_?@]*)$`)
)

func (n *navigator) Complete(ctx context.Context, offset int) (int, iter.Seq[advice.Completion], error) {
	c, err := n.catalogue(ctx, n.holding(), n.folder)
	number := slices.IndexFunc(n.Syntax.Theories, func(t *syntax.Theory) bool { return t.Span.DistanceTo(offset) == 0 })
	if err != nil || number < 0 {
		return 0, nil, err
	}
	t, file := n.linked(c, n.Syntax).theories[number], n.File()
	before := file.Text[file.LineSpan(file.Line(offset)).Start:offset]
	visible := func(kinds ...symbol.Kind) iter.Seq[advice.Completion] {
		return advice.Completions(slices.DeleteFunc(t.Visible(offset), func(s *symbol.Symbol) bool {
			return !slices.Contains(kinds, s.Kind) || openName.FindString(s.Name) != s.Name || s.Name == "O"
		}))
	}
	if parts := openArgument.FindStringSubmatch(before); parts != nil && strings.Contains(before, proof.Marker) {
		step := proof.Strategy{proof.Command(parts[1], "name")}.Steps()
		switch start := offset - len(parts[2]); {
		case len(step) == 1 && len(step[0].Citing()) > 0:
			typed := source.Span{Start: offset - len(parts[0]), End: offset + len(argumentRest.FindString(file.Text[offset:]))}
			lemmas, err := n.lemmas(ctx, number, typed, step[0].Command)
			return start, lemmas, err
		case len(step) == 1 && len(step[0].Expanding()) > 0:
			return start, visible(symbol.Function, symbol.Constant), nil
		}
	} else if strings.Contains(before, "%") {
		return 0, nil, nil
	}
	if parts := openImport.FindStringSubmatch(before); parts != nil {
		return offset - len(parts[1]), c.importable(t), nil
	}
	if word := openName.FindString(before); word != "" || !strings.HasSuffix(before, "(") && !strings.HasSuffix(before, `"`) {
		return offset - len(word), visible(symbol.Function, symbol.Constant, symbol.Variable, symbol.Sort), nil
	}
	return 0, nil, nil
}

// importable returns the theories of its own folder first.
func (c *catalogue) importable(from *theory.Theory) iter.Seq[advice.Completion] {
	return func(yield func(advice.Completion) bool) {
		for _, near := range []bool{true, false} {
			for _, s := range c.shelves {
				if s.Folder == from.Folder != near || s.Library == "" || near && s.Name == from.Name {
					continue
				}
				heading := func() string { return s.File.Slice(s.File.Lines(s.Declaration().NameSpan)) }
				if name := c.ImportName(from, s.Theory); name != "" && !yield(advice.Completion{Text: name, Kind: symbol.Module, Declaration: heading}) {
					return
				}
			}
		}
	}
}

// completing is a step that is being typed: its place, in a text that has (postpone) there.
type completing struct {
	catalogue  *catalogue
	path, text string
	offset     int
}

// lemmas ranks the visible ones for the step that is being typed in a theory.
func (n *navigator) lemmas(ctx context.Context, number int, typed source.Span, command string) (iter.Seq[advice.Completion], error) {
	d, err := n.deskOf(ctx, n.opened)
	blanked := n.File().Apply([]source.Edit{n.File().Replace(typed, "(postpone)")})
	f, path := n.placeOfStep(number, blanked, typed.Start)
	if err != nil || f == nil || f.Body == nil {
		return nil, err
	}
	q := d.askAbout(f)
	q.Unimported = nil
	q.follow(path)
	// Each letter of a name asks the same question.
	asked := completing{d.catalogue, blanked.Path, blanked.Text, typed.Start}
	ranking, known := n.completions.Get(asked)
	if !known {
		ranking = d.library.Rank(selectors.Best, &q.Query)
		n.completions.Add(asked, ranking)
	}
	return func(yield func(advice.Completion) bool) {
		for _, id := range ranking {
			name := d.library.Facts[id].Name
			if !yield(advice.Completion{
				Text: name, Kind: symbol.Lemma, Detail: d.homeOf(id).Name,
				Declaration: func() string { return name + ": " + d.statementOf(id) },
				Spelling:    func() string { return q.spelling(id, command) },
			}) {
				return
			}
		}
	}, nil
}

// placeOfStep returns the formula that a half-typed step is for, and the steps
// that lead to it. Without a script that can be read, it takes the formula above.
func (n *navigator) placeOfStep(number int, blanked *source.File, offset int) (formula *document.Formula, path []proof.Step) {
	scripts, _ := proof.ReadScripts(blanked)
	var names []string
	for _, script := range scripts {
		if script.Span.DistanceTo(offset) == 0 {
			steps := script.Strategy.Steps()
			if i := slices.IndexFunc(steps, func(s proof.Step) bool { return s.Span.Start == offset }); i >= 0 {
				path = proof.Path(steps, i)
			}
			names = script.Names
		}
	}
	for _, f := range n.Formulas {
		if f.Theory == number && slices.Contains(names, f.Name) {
			return f, path
		} else if f.Theory == number && f.Span.Start < offset {
			formula = f
		}
	}
	return formula, path
}
