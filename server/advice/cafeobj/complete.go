package cafeobj

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/names"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
	"lemmata/selectors"
	"lemmata/server/advice"
)

var (
	openWord   = regexp.MustCompile(`[^\s()\[\]{},;:]*$`)
	openModule = regexp.MustCompile(`(?:^|\s)(?:(?:open|select)\s+|(?:pr|ex|us|inc|protecting|extending|using|including)\s*\(\s*)(?:\S+\s+\+\s+)*\S*$`)
)

func (n *navigator) Complete(ctx context.Context, offset int) (int, iter.Seq[advice.Completion], error) {
	file := n.File()
	before := file.Text[file.LineSpan(file.Line(offset)).Start:offset]
	start := offset - len(openWord.FindString(before))
	if names.InComment(n.document.Syntax, offset) {
		return 0, nil, nil
	}
	if openModule.MatchString(before) {
		return start, advice.Completions(n.modules()), nil
	}
	var words []*symbol.Symbol
	for _, s := range names.Visible(n.snapshot, n.document, offset) {
		if keywords := strings.Fields(strings.ReplaceAll(s.Name, term.Hole, " ")); len(keywords) > 0 {
			word := *s
			word.Name, words = strings.Trim(keywords[0], "()"), append(words, &word)
		}
	}
	// Arguments are rarely lemmas.
	if strings.Count(before, "(") == strings.Count(before, ")") || !strings.ContainsAny(file.Text[max(0, start-1):start], "(,") {
		order := n.rankedLemmas(ctx, source.Span{Start: start, End: offset})
		place := func(s *symbol.Symbol) uint { return uint(slices.Index(order, s.Name)) } // the others come last
		slices.SortStableFunc(words, func(a, b *symbol.Symbol) int { return cmp.Compare(place(a), place(b)) })
	}
	return start, advice.Completions(words), ctx.Err()
}

func (n *navigator) modules() (symbols []*symbol.Symbol) {
	trees := []*syntax.File{n.document.Syntax}
	for _, path := range n.snapshot.Neighbours(n.File().Path, n.File().Path) {
		if tree, err := n.snapshot.Syntax(path); err == nil && len(tree.Outline) > 0 {
			trees = append(trees, tree)
		}
	}
	for _, tree := range append(trees, module.BuiltinFile()) {
		symbols = append(symbols, slices.DeleteFunc(names.Outline(tree), func(s *symbol.Symbol) bool { return s.Kind != symbol.Module })...)
	}
	return symbols
}

// rankedLemmas returns the selectors' order for the `red` that a word is being typed in.
func (n *navigator) rankedLemmas(ctx context.Context, word source.Span) (order []string) {
	for _, reduction := range n.repairs(word) {
		a := &findings{request: &request{Advisor: n.Advisor, Snapshot: n.snapshot, Goal: reduction}, options: advice.Options{Selector: selectors.Best}}
		if _, ranking, err := a.rankLemmas(ctx); err == nil {
			for _, lemma := range ranking.order {
				order = append(order, lemma.Name)
			}
			return order
		}
	}
	return nil
}

// repairs returns what a half-typed `red` may be about, likeliest first: what
// follows the next `implies`, what follows the word, and its assumptions alone.
func (n *navigator) repairs(word source.Span) (reductions []workspace.Reduction) {
	i := slices.IndexFunc(n.document.Scripts, func(s *workspace.Script) bool { return s.Span.Touches(word) && s.Opened != nil })
	if i < 0 {
		return nil
	}
	script := n.document.Scripts[i]
	above := slices.DeleteFunc(slices.Clone(script.Body), func(node syntax.Node) bool { return node.Span().Start >= word.Start })
	if len(above) == 0 {
		return nil
	}
	red, inRed := above[len(above)-1].(*syntax.Reduce)
	if !inRed {
		return nil
	}
	above = slices.DeleteFunc(above, func(node syntax.Node) bool { return node.Span() == red.Span() })
	rest := syntax.Lex(n.File().Text[word.End:max(word.End, red.End)])
	if len(rest) > 0 && rest[len(rest)-1].Text == "." {
		rest = rest[:len(rest)-1]
	}
	for _, tokens := range []syntax.Tokens{rest[slices.Index(rest.Texts(), "implies")+1:], rest, {{Text: "true"}}} {
		repaired, command := *script, &syntax.Reduce{Extent: red.Extent, Keyword: red.Keyword, Term: tokens}
		repaired.Body = append(slices.Clip(above), command)
		reductions = append(reductions, workspace.Reduction{Script: &repaired, Command: command})
	}
	return reductions
}
