package vacuity

import (
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// Vacuity is a way in which an invariant says nothing.
type Vacuity int

// The ways.
const (
	// None is for one that has something to say, as far as is known.
	None Vacuity = iota
	// Unconditioned is for one whose conditions never arise, and Partly for a conjunction
	// of which that is true of some parts.
	Unconditioned
	Partly
	// Trivial is for one that no state could break, reachable or not.
	Trivial
)

// Judgement is what has been found of an invariant.
type Judgement struct {
	Vacuity
	// Condition is one that never arises or, if there is none, one that does. It may be nil.
	Condition *term.Term
	// Excludes is set if each conjunct of a condition that never arises does so by itself.
	// That they exclude each other may be just what a lemma is for.
	Excludes bool
	// A trivial invariant has no instances, and is firm unless it is a fact about data.
	Bounds

	formula *term.Term
	met     rewrite.Case
}

// Judge says whether an invariant is vacuous.
func (s *Search) Judge(formula *term.Term) Judgement {
	if trivial, firm := s.isTrivial(formula); trivial {
		return Judgement{Vacuity: Trivial, Bounds: Bounds{Firm: firm}}
	}
	signature := s.outline.Signature
	var vacuous []Judgement
	sound, parts := Judgement{formula: formula}, formula.Operands(signature.Builtin(term.And))
	for _, part := range parts {
		for _, condition := range s.conditionsOf(part) {
			found, excluded := s.seek(study.Cases(condition, true))
			if found == nil {
				if slices.ContainsFunc(excluded, func(states int) bool { return states > 0 }) {
					vacuous = append(vacuous, Judgement{Vacuity: Unconditioned, Condition: condition, Bounds: s.bounds(excluded, condition)})
				}
				break
			}
			if sound.met == nil {
				sound.Condition, sound.met = condition, found
			}
		}
	}
	if len(vacuous) == 0 {
		return sound
	}
	j := vacuous[0]
	if j.Firm = !slices.ContainsFunc(vacuous, func(other Judgement) bool { return !other.Firm }); len(vacuous) < len(parts) {
		j.Vacuity, j.Firm = Partly, false
	}
	j.Excludes = j.Firm && !slices.ContainsFunc(j.Condition.Operands(signature.Builtin(term.And)), func(part *term.Term) bool {
		found, _ := s.seek(study.Cases(part, true))
		return found == nil
	})
	return j
}

// conditionsOf returns what must each arise for a formula to have something to say: the antecedent
// of an implication, or each of several things that are said never to hold together.
func (s *Search) conditionsOf(formula *term.Term) (conditions []*term.Term) {
	if formula.Is(term.Implies) && !isExclusion(formula.Args[1]) {
		return formula.Args[:1]
	}
	if cases := study.Failures(formula); len(cases) == 1 {
		for _, literal := range cases[0] {
			if literal.Atom.Contains(s.outline.IsState) {
				conditions = append(conditions, conjunction(s.outline.Signature, rewrite.Case{literal}))
			}
		}
	}
	switch {
	case len(conditions) >= 2:
		return conditions
	case formula.Is(term.Implies) && !formula.Args[1].Is(term.False):
		return formula.Args[:1]
	}
	return nil // that one thing never arises is all that it says
}

// isExclusion reports whether a consequent only says that the antecedent is impossible, for any values or for different ones.
func isExclusion(consequent *term.Term) bool {
	return consequent.Is(term.False) || consequent.Is(term.Equal) && consequent.Args[0].IsVariable() && consequent.Args[1].IsVariable()
}

// Witness returns a shortest run to where an invariant's condition holds or, if it has
// none, to where something that it speaks of has changed. It may be nil.
func (s *Search) Witness(j Judgement) *study.Run {
	if j.met != nil {
		if runs := s.session.Reaching(j.met); len(runs) > 0 {
			return runs[0]
		}
		return nil
	}
	for _, sample := range s.samples {
		if j.Vacuity != None || len(sample.States) == 0 {
			continue
		}
		w := sample.World
		trace, found := sample.Nearest(func(state int) bool {
			for i, question := range w.Questions() {
				if w.Answers(state)[i] != w.Answers(sample.States[0])[i] && j.formula.Contains(func(t *term.Term) bool { return t.Op == question.Op }) {
					return true
				}
			}
			return false
		})
		if found {
			run := &study.Run{Sample: sample, States: []int{trace.Start}}
			for _, step := range trace.Steps {
				run.States, run.Moves = append(run.States, step.To), append(run.Moves, w.Move(step.From, step.Move))
			}
			return run
		}
	}
	return nil
}
