package cafeobj

import (
	"context"
	"fmt"
	"slices"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
	"lemmata/learner/study"
	"lemmata/server/advice"
	"lemmata/server/advice/inquiry"
)

// subject is a transition system as one file sees it. It is an [advice.Subject].
type subject struct {
	*dossier
	snapshot *workspace.Snapshot
	path     string
	// decl is nil unless the file declares the module.
	decl *syntax.Module
	// places has where the file is to be told that an invariant is false.
	places map[*proof.Lemma]source.Span
	// review is nil unless the file declares the module.
	review *inquiry.Review
}

// subjects returns the systems that a file declares, the last first, and then those
// of other files whose invariants it sets out to prove.
func (a *Advisor) subjects(snapshot *workspace.Snapshot, checked *workspace.Checked) (subjects []*subject) {
	file := checked.Syntax.Source
	on := func(m *module.Module) *subject {
		if i := slices.IndexFunc(subjects, func(s *subject) bool { return s.system.Module == m }); i >= 0 {
			return subjects[i]
		}
		subjects = append(subjects, &subject{dossier: a.dossierOn(snapshot, file.Path, m), snapshot: snapshot, path: file.Path, places: map[*proof.Lemma]source.Span{}})
		return subjects[len(subjects)-1]
	}
	hasVerdict := func(lemma *proof.Lemma) bool {
		return slices.ContainsFunc(checked.Audit.Order, func(v *audit.Verdict) bool { return v.Name == lemma.Name })
	}
	for _, item := range slices.Backward(checked.Syntax.Items) {
		decl, isModule := item.(*syntax.Module)
		if m := checked.Contexts[item]; isModule && checked.IsWhole(decl) && snapshot.Theory(m).State != nil {
			s := on(m)
			s.decl = decl
			for _, lemma := range s.invariants() {
				if _, name := whereStated(snapshot, lemma); lemma.Home == m && (hasVerdict(lemma) || !lemma.Part && !isQuestion(lemma.Statement)) {
					s.places[lemma] = name
				}
			}
		}
	}
	for _, v := range checked.Audit.Order {
		i := slices.IndexFunc(v.Cases, func(c audit.Placed) bool { return c.File == checked.Syntax })
		if i < 0 || !isInvariant(v.Lemma.Lemma) || v.Local || v.Home.Path == file.Path || v.Status == audit.Proved {
			continue
		}
		s := on(checked.Contexts[v.Cases[i].Node])
		if at := slices.IndexFunc(s.lemmas, func(lemma *proof.Lemma) bool { return identityOf(lemma) == identityOf(v.Lemma.Lemma) }); at >= 0 {
			s.places[s.lemmas[at]] = v.Cases[i].Keyword()
		}
	}
	return subjects
}

// isQuestion reports whether a predicate that no proof uses is for finding states, and no claim
// about all: it is a relation between behaviours, or lists what some values are to be part of.
func isQuestion(statement *term.Term) bool {
	if statement.Is(term.And) {
		return !slices.ContainsFunc(statement.Operands(statement.Op), func(part *term.Term) bool {
			return part.Op.Role.IsConnective() || len(term.Variables(part)) < 3
		})
	}
	return statement.Is(term.Identical) && len(term.Variables(statement)) > 2
}

func (s *subject) Name() string { return s.system.Module.Name }

func (s *subject) Heading() (source.Span, bool) {
	if s.decl == nil {
		return source.Span{}, false
	}
	return s.decl.Name.Span(), true
}

func (s *subject) Examination() advice.Task {
	task := s.dossier.Examination()
	if task.Done = task.Done || len(s.places) == 0; s.review != nil {
		return s.review.After(task)
	}
	return task
}

func (s *subject) Diagnostics() (diagnostics []source.Diagnostic) {
	for _, lemma := range s.lemmas {
		if span, wanted := s.places[lemma]; wanted && s.claim(lemma).Refutation() != nil {
			diagnostics = append(diagnostics, s.claim(lemma).Refutation().Diagnostic(span))
		}
	}
	if heading, isOwn := s.Heading(); isOwn && len(s.places) > 0 && s.Obstacle() != nil {
		diagnostics = append(diagnostics, *source.Hintf(heading, source.Undecided, "some steps were not explored: %v", s.Obstacle()))
	}
	if s.review != nil {
		diagnostics = append(diagnostics, s.review.Diagnostics()...)
	}
	return diagnostics
}

// refutes reports whether a trace has been found that breaks an invariant.
func (s *subject) refutes(name string) bool {
	return slices.ContainsFunc(s.lemmas, func(lemma *proof.Lemma) bool { return lemma.Name == name && s.claim(lemma).Refutation() != nil })
}

func (s *subject) Lesson() advice.Task { return s.dossier.Lesson(nil) }

// Additions has one for all the listed invariants that are new, and then one for each.
func (s *subject) Additions(ctx context.Context) (suggestions []advice.Suggestion) {
	found, at := s.Findings(nil), s.siteIn(s.snapshot, s.system.Module)
	if found == nil || at == nil {
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(found.Invariants), func(invariant *study.Invariant) bool {
		return !s.Outline.IsForeign(invariant.Statement) && slices.ContainsFunc(s.invariants(), func(known *proof.Lemma) bool {
			return !known.Part && !s.claim(known).Refuted() && known.Entails(ctx, proof.NewLemma(s.system, "", invariant.Statement))
		})
	})
	add := func(title string, invariants ...*study.Invariant) {
		suggestion := advice.Suggestion{Kind: advice.Conjecture, Theory: s.Name(), Title: title, Text: at.SpellLemma(invariants[0].Statement), States: invariants[0].Support}
		var operators, equations []string
		for _, predicate := range found.Needs(invariants) {
			lines := at.Define(predicate)
			operators, equations = append(operators, lines[0]), append(equations, lines[1:]...)
		}
		for i, name := range at.freshNames(s.snapshot, at.file.Path, len(invariants)) {
			lemma := proof.NewLemma(s.system, name, invariants[i].Statement)
			left := lemma.Called(name, lemma.State)
			operators, equations = append(operators, declaration(left.Op)), append(equations, at.equation(left, invariants[i].Statement))
		}
		suggestion.Edits = at.insert(operators, equations)
		suggestions = append(suggestions, suggestion)
	}
	if len(fresh) > 1 {
		add(fmt.Sprintf("Add all %d conjectured invariants", len(fresh)), fresh...)
	}
	for _, invariant := range fresh {
		add(fmt.Sprintf("Add %s: holds in %s", at.SpellLemma(invariant.Statement), advice.Plural(invariant.Support, "state")), invariant)
	}
	return suggestions
}
