package cafeobj

import (
	"cmp"
	"slices"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
	"lemmata/server/advice/inquiry"
)

// review sets out what a file is to be told of vacuity and of processes.
func review(report *advice.Report, checked *workspace.Checked, subjects []*subject) {
	var reviews []*inquiry.Review
	placed := map[source.Span]bool{}
	// An action is tried in one system: if possible, one that is explored anyway.
	for _, s := range slices.SortedStableFunc(slices.Values(subjects), func(a, b *subject) int { return min(1, len(b.places)) - min(1, len(a.places)) }) {
		if s.decl == nil {
			continue
		}
		r := &inquiry.Review{Inquiry: s.Inquiry, Extent: s.decl.Span(), Title: s.decl.Name.Span(), Actions: map[string]source.Span{}}
		for _, op := range s.system.Actions {
			if file, span := whereIs(s.snapshot, cmp.Or(s.system.Module.Origins(op)...)); file == checked.Syntax.Source && !placed[span] {
				r.Actions[op.Name], placed[span] = span, true
			}
		}
		for _, lemma := range s.lemmas {
			if span, wanted := s.places[lemma]; wanted && lemma.Home == s.system.Module {
				r.Stated = append(r.Stated, inquiry.Stated{Claim: s.claim(lemma), Span: span, IsUsed: isUsed(checked, lemma.Name)})
			}
		}
		r.Shown = len(reviews) == 0 || len(r.Actions) > 0
		s.review, reviews = r, append(reviews, r)
	}
	inquiry.Attach(report, reviews)
	report.Witness = func(name string) *advice.Witness {
		for _, s := range subjects {
			for _, lemma := range s.invariants() {
				if _, wanted := s.places[lemma]; wanted && lemma.Name == name {
					return s.Witness(s.claim(lemma))
				}
			}
		}
		return nil
	}
}

// isUsed reports whether the proof of another lemma rests on one.
func isUsed(checked *workspace.Checked, name string) bool {
	return slices.ContainsFunc(checked.Audit.Order, func(v *audit.Verdict) bool {
		return v.Name != name && slices.ContainsFunc(v.RestsOn, func(other *audit.Verdict) bool { return other.Name == name })
	})
}
