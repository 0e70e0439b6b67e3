package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// covered is a coverage in the theory that it was worked out in.
type covered struct {
	coverage
	theory *Theory
	lemma  *Lemma
	// granted names the goals of CITP that some condition is an instance of.
	granted []string
}

// cover compares the cases of a lemma in the largest module that any of them opens.
func (s *auditing) cover(ctx context.Context, v *Verdict, cases []Placed) *covered {
	hash := sha256.New()
	fmt.Fprintln(hash, v.Key, s.Sorts)
	for _, p := range cases {
		hash.Write(binary.AppendVarint(p.Key[:], int64(p.Span.Start)))
	}
	for _, goal := range s.Goals {
		fmt.Fprintln(hash, goal.Key)
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	if known, ok := s.covered.Get(key); ok {
		return known
	}
	largest := slices.MaxFunc(v.Cases, func(a, b Placed) int {
		return cmp.Compare(a.opened.Module.Signature().Size(), b.opened.Module.Signature().Size())
	})
	c, foreign := &covered{theory: largest.theory, lemma: largest.Lemma}, ""
	if i := slices.IndexFunc(largest.opened.Lemmas, func(lemma *Lemma) bool { return lemma.Key == v.Key }); i >= 0 {
		c.theory, c.lemma = largest.opened, largest.opened.Lemmas[i]
	}
	conditions := make([][]condition, len(cases))
	for i, p := range cases {
		for _, own := range p.conditions {
			if own.Atom = c.theory.Module.Translate(own.Atom, p.theory.Module); own.Atom == nil {
				foreign, conditions[i] = "its passages open modules that do not build on each other", nil
				break
			}
			if goal := s.goalFor(ctx, own, c.theory); goal != nil {
				c.granted = append(c.granted, goal.Name)
			} else {
				conditions[i] = append(conditions[i], own)
			}
		}
	}
	c.coverage = cover(ctx, c.theory, s.Sorts, conditions)
	if c.obscure = cmp.Or(foreign, c.obscure); ctx.Err() == nil {
		s.covered.Add(key, c)
	}
	return c
}

// goalFor returns the goal of CITP that a condition is an instance of, or nil.
func (s *auditing) goalFor(ctx context.Context, c condition, theory *Theory) *Lemma {
	for _, goal := range s.Goals {
		if statement := theory.Module.Translate(goal.Statement, goal.Home); statement != nil && !c.implicit {
			r := rewrite.NewReducer(ctx, theory.Module.System())
			if len(r.Matches(rewrite.NewPattern(statement, term.Variables(statement)), r.Store.Share(c.Formula(theory.Module.Signature())))) > 0 {
				return goal
			}
		}
	}
	return nil
}

// findings has a message for each case whose constants are not arbitrary, one for
// all cases of the induction that are missing, and one for each that has gaps.
func (c *covered) findings(v *Verdict, cases []Placed) (findings []finding) {
	if c.lopsided != nil {
		beside := cases[c.lopsided.of]
		d := source.Hintf(beside.At(c.lopsided.span), source.MissingCase,
			"this is the only split in the proof of `%s` with no passage for its other side; the assumptions rule that side out, so the proof stands", v.Name)
		d.Severity = source.Info
		return []finding{{d, beside}}
	}
	var order []string
	groups := map[string][]*writer{}
	for _, g := range c.gaps {
		w, key := c.writer(g), ""
		if c.sharedArgument(g) != "" {
			key = strconv.Itoa(g.beside.of)
		} else if len(w.assumptions) > 0 {
			key = w.kind
		}
		if groups[key] = append(groups[key], w); len(groups[key]) == 1 {
			order = append(order, key)
		}
	}
	for _, key := range order {
		first := groups[key][0]
		beside := cases[first.beside.of]
		at := beside.At(first.beside.span)
		if shared := c.sharedArgument(first.gap); shared != "" {
			v.lower(Unsound, "its constants are not arbitrary")
			findings = append(findings, finding{source.Warningf(at, source.UnsoundStep,
				"%s, and no passage is for the other values: give each argument an arbitrary constant of its own", shared), beside})
			continue
		}
		if key == "" {
			beside = cases[len(cases)-1]
			at = beside.Keyword()
		}
		var passages []string
		for _, w := range groups[key] {
			passages = append(passages, w.passage(beside))
		}
		v.lower(Unfinished, "a case is missing")
		d := source.Warningf(at, source.MissingCase, "the proof of `%s` lacks %s%s", v.Name, describe(groups[key]), c.whyOpen(first.gap))
		findings = append(findings, finding{beside.withPassages(d, "Write the missing case"+strings.Repeat("s", min(1, len(passages)-1)), passages...), beside})
	}
	return findings
}

// sharedArgument says how a conclusion's constants fail to be arbitrary, if that is what left a gap.
func (c *covered) sharedArgument(g gap) string {
	if !g.beside.implicit || g.beside.open || !g.beside.Atom.Is(term.Equal) {
		return ""
	}
	value := g.beside.Atom.Args[1]
	switch {
	case value.Op == term.Element:
		return "`" + g.names[value.Text] + "` stands for two arguments here"
	case !c.theory.IsBuilt(value):
		return "`" + source.Excerpt(c.writer(g).text(value), 60) + "` is not an arbitrary value"
	}
	return ""
}

// whyOpen explains a gap that the user may have thought empty.
func (c *covered) whyOpen(g gap) string {
	last := g.facts[len(g.facts)-1]
	if !last.Positive && last.Atom.Is(term.Equal) {
		for _, side := range last.Atom.Args {
			if side.Text == "" && side.Op.IsConstructor() && c.theory.IsOpen(side.Sort, c.theory.AllConstructors()) {
				return fmt.Sprintf("; %s may have values besides its constructors, unless the setting `closed` names it", side.Sort)
			}
		}
	}
	return ""
}

// withSkeleton offers a passage for each case of an induction on a lemma.
func (s *auditing) withSkeleton(ctx context.Context, d *source.Diagnostic, lemma *Lemma, in Placed) *source.Diagnostic {
	a := newAnalysis(ctx, in.theory, s.Sorts)
	gaps, at := []gap{{}}, lemma.State
	for i, variable := range slices.Backward(lemma.Variables) {
		if lemma.State < 0 && a.canSplit(variable.Sort) && in.theory.IsRecursive(variable.Sort) &&
			(at < 0 || in.theory.Recurses(lemma.Statement, variable) || !in.theory.Recurses(lemma.Statement, lemma.Variables[at])) {
			at = i
		}
	}
	if at >= 0 {
		gaps = nil
		for _, value := range a.values(lemma.Variables[at].Sort, nil) {
			gaps = append(gaps, gap{facts: []rewrite.Literal{a.equality(argument(lemma, at), value)}})
		}
	}
	c := &covered{theory: in.theory, lemma: lemma}
	var passages []string
	for _, g := range gaps {
		passages = append(passages, c.writer(g).passage(in))
	}
	in.withPassages(d, "Write the skeleton of a proof of "+lemma.Name, passages...)
	end := in.File.Source.LineSpan(in.File.Source.Line(lastPassage(in.File).End)).End
	d.Fix.Span = source.Span{Start: end, End: end}
	return d
}

func lastPassage(file *syntax.File) (last *syntax.Passage) {
	for _, item := range file.Items {
		if passage, ok := item.(*syntax.Passage); ok && (passage.Closed || last == nil) {
			last = passage
		}
	}
	return last
}

// withPassages offers to put passages below that of the case.
func (p Placed) withPassages(d *source.Diagnostic, title string, passages ...string) *source.Diagnostic {
	end := syntax.AfterStatement(p.File.Source, p.Node.End)
	if !p.Node.Closed {
		return d
	}
	return d.With(title, source.Span{Start: end, End: end}, "\n\n"+strings.Join(passages, "\n\n"))
}
