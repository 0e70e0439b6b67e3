package cafeobj

import (
	"context"
	"fmt"
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/progress"
	"lemmata/learner/prove"
	"lemmata/learner/study"
)

// fewLemmas are so few that no other strategy is tried for a shorter proof.
const fewLemmas = 6

// search tries the cheap strategies first. It returns nil if it has refuted the property.
func (s *subject) search(ctx context.Context, d *dossier, property *proof.Lemma) *writer {
	// If ctx ends, there is only less to go by.
	_, _ = d.Testing(study.Data).Run(ctx), d.Testing(study.Glimpse).Run(ctx)
	best := d.attempt(ctx, s.settings(), property, nil, prove.Given)
	if best.IsComplete && !d.claim(property).Refuted() || d.Examination().Run(ctx) != nil {
		return d.writer(ctx, best)
	}
	if d.claim(property).Refutation() != nil {
		return nil
	}
	try := func(strategy prove.Strategy) {
		best = prove.Better(best, d.attempt(ctx, s.settings(), property, nil, strategy))
	}
	// A search that lacks a fact about the built-in numbers would only put it off, lemma after lemma.
	persist := func(quick ...prove.Strategy) {
		for _, strategy := range quick {
			if best.WantsNumbers() && !best.IsConditional {
				try(strategy.Granting())
			}
		}
		if best.IsConditional {
			try(prove.Brief)
		} else if !best.IsComplete {
			try(prove.Thorough)
		}
	}
	isCostly := false
	d.Hold(ctx, func(session study.Session) { isCostly = session.IsCostly() })
	if try(prove.Generalising); isCostly && !best.IsComplete {
		persist(prove.Given, prove.Generalising)
	}
	if best.IsComplete && best.Lemmas() <= fewLemmas || isCostly && (best.IsComplete || best.IsConditional) || d.Lesson(d.claim(property)).Run(ctx) != nil {
		return d.writer(ctx, best)
	}
	learned := d.Findings(d.claim(property))
	if needed := learned.Invariants[:max(0, learned.Needed)]; len(learned.Needs(needed)) == 0 {
		try(prove.Listed(learned))
	} else if w := s.withInventions(ctx, d, property, learned); w != nil && !best.IsComplete {
		return w
	}
	if !best.IsComplete && !isCostly {
		persist(prove.Given, prove.Generalising, prove.Listed(learned))
	}
	return d.writer(ctx, best)
}

// attempt may use the dossier's lemmas that are not known to be false, and some conjectures.
func (d *dossier) attempt(ctx context.Context, settings workspace.Settings, property *proof.Lemma, conjectures []*proof.Lemma, strategy prove.Strategy) (a *prove.Attempt) {
	meter := progress.Expect(ctx, 1)
	defer meter.Step()
	given := slices.DeleteFunc(slices.Clone(d.lemmas), func(lemma *proof.Lemma) bool { return lemma == property || lemma.Part || d.claim(lemma).Refuted() })
	d.Hold(ctx, func(session study.Session) {
		a = prove.New(ctx, session, d.system, settings.Sorts(), append(given, conjectures...)).Attempt(property, strategy)
	})
	return a
}

func (d *dossier) writer(ctx context.Context, a *prove.Attempt) (w *writer) {
	d.Hold(ctx, func(study.Session) { w = newWriter(d, a.Proof()) })
	return w
}

// withInventions proves a property in a module that also has the invented predicates, or returns nil.
func (s *subject) withInventions(ctx context.Context, d *dossier, property *proof.Lemma, learned *study.Findings) *writer {
	n := newNamer(d.system.Module, d.invariants())
	var definitions, statements []string
	for _, predicate := range learned.Needs(learned.Invariants) {
		definitions = append(definitions, n.Define(predicate)...)
	}
	for i, invariant := range learned.Invariants {
		lemma := proof.NewLemma(d.system, "", invariant.Statement)
		left := lemma.Called(fmt.Sprint("learned-invariant-", i), lemma.State)
		statements = append(statements, declaration(left.Op), n.equation(left, invariant.Statement))
	}
	edited, document := s.after(moduleText("INVENTED", s.Name(), slices.Concat(definitions, statements)))
	if document == nil {
		return nil
	}
	system := edited.Theory(document.Contexts[document.Syntax.Items[len(document.Syntax.Items)-1]]).System
	var kept, conjectures []*proof.Lemma
	for _, lemma := range proof.Lemmas(system) {
		if lemma.Home == system.Module && lemma.State >= 0 {
			conjectures = append(conjectures, proof.NewLemma(system, "", lemma.Statement))
		} else if d.claims[identityOf(lemma)] != nil && (lemma.Predicate == nil || lemma.Name == property.Name) {
			kept = append(kept, lemma)
		}
	}
	extended := newDossier(system, s.settings(), kept)
	property = kept[slices.IndexFunc(kept, func(lemma *proof.Lemma) bool { return lemma.Name == property.Name })]
	a := extended.attempt(ctx, s.settings(), property, conjectures, prove.Given)
	if !a.IsComplete {
		return nil
	}
	w := extended.writer(ctx, a)
	w.imported, w.definitions = s.Name(), definitions
	return w
}
