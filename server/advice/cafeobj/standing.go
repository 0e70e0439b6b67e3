package cafeobj

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// summary says in a few words how far a lemma has been proved.
func summary(v *audit.Verdict) string {
	switch {
	case v == nil || v.Status == audit.Unproved:
		return "no proof"
	case v.Status == audit.Assumed:
		return "assumed"
	case len(v.Cases) == 0:
		return string(v.Status)
	}
	tally := advice.Tally{}
	for _, c := range v.Cases {
		tally[advice.Status(c.Status)]++
	}
	if v.Status == audit.Unfinished && tally[advice.Open] > 0 {
		return tally.String()
	}
	return fmt.Sprintf("%s, %s", v.Status, tally)
}

func claimOf(snapshot *workspace.Snapshot, v *audit.Verdict) advice.Invariant {
	claim := advice.Invariant{Place: advice.Place{Name: v.Name}, Status: string(v.Status), Because: v.Because, RestsOn: []string{}, Closed: v.Closed}
	for _, other := range v.RestsOn {
		claim.RestsOn = append(claim.RestsOn, other.Name)
	}
	if file, span := whereStated(snapshot, v.Lemma.Lemma); file != nil {
		claim.File, claim.Line = file.Path, file.Line(span.Start)
	} else if len(v.Cases) > 0 {
		first := v.Cases[0]
		claim.File, claim.Line = first.File.Source.Path, first.File.Source.Line(first.At(first.Span).Start)
	}
	if open := len(openGoals(v)); open > 0 && v.Status == audit.Unfinished {
		claim.Because = strings.TrimSuffix("it has "+advice.Plural(open, "open goal")+", and "+v.Because, ", and ")
	}
	return claim
}

// whereStated returns the name of a predicate where it is declared, or the start
// of an equation. The file is nil for what is in no module's text.
func whereStated(snapshot *workspace.Snapshot, lemma *proof.Lemma) (*source.File, source.Span) {
	if lemma.Predicate != nil {
		return whereIs(snapshot, lemma.Declared())
	}
	return whereIs(snapshot, lemma.Origin)
}

func whereIs(snapshot *workspace.Snapshot, origin *module.Origin) (*source.File, source.Span) {
	if origin == nil || origin.Module == nil {
		return nil, source.Span{}
	}
	file, decl := snapshot.Declaration(origin.Module)
	if file == nil {
		return nil, source.Span{}
	}
	return file.Source, file.Tokens.Within(source.Span{Start: decl.Start + origin.Offset, End: decl.End})[0].Span()
}

func openGoals(v *audit.Verdict) (open []advice.Location) {
	for _, c := range v.Cases {
		if c.Status == proof.Open {
			open = append(open, advice.Location{File: c.File.Source, Span: c.At(c.Span)})
		}
	}
	return open
}

// invariantsOf returns the lemmas that a file's goals conclude, and those that these rest on.
func invariantsOf(snapshot *workspace.Snapshot, checked *workspace.Checked) (invariants []advice.Invariant) {
	verdicts := slices.DeleteFunc(slices.Clone(checked.Audit.Order), func(v *audit.Verdict) bool {
		return !slices.ContainsFunc(v.Cases, func(c audit.Placed) bool { return c.File == checked.Syntax })
	})
	for _, own := range verdicts {
		verdicts = append(verdicts, slices.DeleteFunc(own.Support(), func(v *audit.Verdict) bool { return slices.Contains(verdicts, v) })...)
	}
	for _, v := range verdicts {
		invariants = append(invariants, claimOf(snapshot, v))
	}
	return invariants
}

// Standings has one for each invariant that the file declares, and each other
// lemma that has a proof. A file of proofs has them at their first passages.
func (n *navigator) Standings(ctx context.Context) (standings []advice.Standing, err error) {
	result, err := n.snapshot.Audit(ctx, n.document)
	if err != nil {
		return nil, err
	}
	add := func(at source.Span, v *audit.Verdict, prefix string) {
		standing := advice.Standing{Name: at, Summary: prefix + summary(v)}
		if v != nil {
			standing.Open = openGoals(v)
		}
		standings = append(standings, standing)
	}
	seen := map[string]bool{}
	for _, item := range n.document.Syntax.Outline {
		if _, isModule := item.(*syntax.Module); !isModule {
			continue
		}
		for _, lemma := range n.snapshot.Theory(n.document.Contexts[item]).Lemmas {
			v := result.Verdicts[lemma.Key]
			if file, name := whereStated(n.snapshot, lemma.Lemma); file == n.File() && !seen[lemma.Key] && (v != nil || lemma.State >= 0 && !lemma.Part) {
				seen[lemma.Key] = true
				add(name, v, lemma.Name+": ")
			}
		}
	}
	for _, v := range result.Order {
		if i := slices.IndexFunc(v.Cases, func(c audit.Placed) bool { return c.File == n.document.Syntax }); i >= 0 && !seen[v.Key] {
			add(v.Cases[i].Keyword(), v, v.Name+": ")
		}
	}
	return standings, nil
}

func (n *navigator) Standing(ctx context.Context, s *symbol.Symbol) (string, error) {
	if s.Kind != symbol.Function && s.Kind != symbol.Lemma || s.IsBuiltIn() {
		return "", nil
	}
	result, err := n.snapshot.Audit(ctx, n.document)
	if err != nil {
		return "", err
	}
	for _, v := range result.Order {
		if v.Name != s.Name {
			continue
		}
		if file, at := whereStated(n.snapshot, v.Lemma.Lemma); file == nil || file.Path == s.File.Path && s.Span.Contains(at) {
			return "It is " + claimOf(n.snapshot, v).String() + ".", nil
		}
	}
	return "", nil
}
