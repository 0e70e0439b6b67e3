// Package audit says whether the goals of a project add up to proofs.
//
// Each goal that concludes a lemma is read as a [Case]: a condition on the
// lemma's arguments, and the lemmas that it uses. A base case, a step, a case of
// an induction over data and a derivation in one state differ only in that
// condition. A lemma is proved if its cases are closed, cover all arguments, and
// use only proved lemmas in an order that is well-founded.
//
// The audit searches for nothing. Where it cannot follow a proof, it says so,
// and neither passes nor fails it.
package audit

import (
	"lemmata/analysis/cafeobj/mixfix"
	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Theory is a module as the audit sees it. Goroutines may share it.
type Theory struct {
	*ots.System
	Lemmas []*Lemma

	byPredicate map[*term.Op]*Lemma
	// constrained marks the constants that the module says something about.
	constrained map[*term.Op]bool
}

// Lemma is something that goals may conclude.
type Lemma struct {
	*proof.Lemma
	// Key is the same in every module that has the lemma.
	Key string
	// Local is set if a passage states it.
	Local bool
}

// NewTheory studies a module.
func NewTheory(m *module.Module) *Theory {
	t := &Theory{System: ots.Recognise(m), byPredicate: map[*term.Op]*Lemma{}, constrained: map[*term.Op]bool{}}
	for _, stated := range proof.Statements(t.System) {
		lemma := &Lemma{Lemma: stated, Local: stated.Origin.InPassage()}
		if lemma.Key = stated.Name + " " + stated.Statement.String(); !lemma.Local {
			lemma.Key += " " + stated.Home.Name + " " + stated.Home.Path
		}
		if t.Lemmas = append(t.Lemmas, lemma); stated.Predicate != nil {
			t.byPredicate[stated.Predicate] = lemma
		}
	}
	helpers := t.Helpers()
	for e := range m.Equations() {
		// An abbreviation such as istep mentions s and s', but says nothing about them.
		if m.IsAssumption(e) || t.Definition(e.Left.Op) == e && !helpers[e.Left.Op] && t.byPredicate[e.Left.Op] == nil {
			continue
		}
		for sub := range ots.Statement(m.Signature(), e).Subterms() {
			t.constrained[sub.Op] = true
		}
	}
	return t
}

// isArbitrary reports whether a term is a constant that stands for any value,
// as far as the module goes.
func (t *Theory) isArbitrary(c *term.Term) bool {
	return c.Text == "" && len(c.Args) == 0 && (t.isLocal(c.Op) || !t.constrained[c.Op] && !t.IsConstructor(c.Op) && c.Op.Role == term.NoRole)
}

// isLocal reports whether a passage over the module has declared an operator.
func (t *Theory) isLocal(op *term.Op) bool { return op.ID >= t.Module.Signature().Size() }

// Goals returns the lemmas that a `:goal` of CITP sets out to prove.
func (t *Theory) Goals(tactic *syntax.Tactic) (goals []*Lemma) {
	for _, written := range tactic.Goals {
		left, right, condition, problem := mixfix.ParseEquation(t.Module, written)
		if problem != nil {
			continue
		}
		e := &module.Equation{Equation: rewrite.Equation{Left: left, Right: right, Condition: condition}, Labels: written.Labels.Texts(), NonExec: true, Home: t.Module}
		if known := t.byPredicate[left.Op]; known != nil && right.Is(term.True) {
			goals = append(goals, known)
		}
		for _, stated := range proof.StatedLemmas(t.System, []*module.Equation{e}) {
			goals = append(goals, &Lemma{Lemma: stated, Key: stated.Statement.String()})
		}
	}
	return goals
}
