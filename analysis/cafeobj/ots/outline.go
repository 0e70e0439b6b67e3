package ots

import (
	"slices"
	"sync"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// Outline returns what the learner may say of the states.
func (s *System) Outline() *machine.Outline { return s.outline() }

// Without returns the system as one whose outline owes nothing to some predicates.
func (s *System) Without(predicates []*term.Op) *System {
	other := *s
	other.outline = sync.OnceValue(func() *machine.Outline { return s.newOutline(predicates) })
	return &other
}

func (s *System) newOutline(ignored []*term.Op) *machine.Outline {
	signature, helpers := s.Module.Signature(), s.Helpers()
	o := &machine.Outline{Name: s.Module.Name, Signature: signature, State: s.State, Observers: s.Observers, Constructors: s.Constructors()}
	for _, op := range s.Actions {
		o.Actions = append(o.Actions, s.describe(op))
	}
	used := map[*term.Op]bool{}
	for _, e := range slices.Backward(s.equations) {
		if e.NonExec || slices.Contains(ignored, e.Left.Op) || !e.Left.Contains(func(t *term.Term) bool { return s.IsState(t) && t.IsVariable() }) {
			continue
		}
		for _, side := range sides(e)[1:] {
			phrase := s.Unfolded(side)
			if !phrase.Contains(func(t *term.Term) bool { return s.IsState(t) && !t.IsVariable() }) {
				o.Phrases = append(o.Phrases, phrase)
			}
			for sub := range phrase.Subterms() {
				used[sub.Op] = true
			}
		}
	}
	for op := range signature.Ops() {
		// A predicate that is defined outright and never used is a lemma.
		isOwn := op.Role == term.NoRole && (used[op] || len(s.defining[op]) > 0 && (s.Definition(op) == nil || helpers[op]))
		isNumeric := op.Role == term.Less || op.Role.IsArithmetic() && used[op]
		if (isOwn || isNumeric) && op.Arity() > 0 && s.StateArgument(op) < 0 && !s.IsConstructor(op) && op.Ranks[0].Args[0] != term.Any && op.Ranks[0].Args[0] != signature.Bool() {
			o.Functions = append(o.Functions, op)
		}
		if s.IsParameter(op) {
			o.Parameters = append(o.Parameters, op)
		}
	}
	return o
}

// Unfolded returns a term with the predicates on states, such as guards, written out.
func (s *System) Unfolded(t *term.Term) *term.Term { return s.unfold(t, nil) }

func (s *System) unfold(t *term.Term, within []*term.Op) *term.Term {
	signature := s.Module.Signature()
	return signature.Replace(t, func(sub *term.Term) *term.Term {
		if e := s.Definition(sub.Op); e != nil && s.StateArgument(sub.Op) >= 0 && !slices.Contains(within, sub.Op) {
			return s.unfold(signature.Substitute(e.Right, e.Left.Args, sub.Args), append(within, sub.Op))
		}
		return nil
	})
}

// Guard returns the condition under which a step has an effect, as it is
// written, or nil if no equation says that it may have none.
func (s *System) Guard(step *term.Term) *term.Term {
	signature := s.Module.Signature()
	for _, e := range s.defining[step.Op] {
		if e.Condition == nil || !e.Right.IsVariable() || slices.ContainsFunc(e.Left.Args, func(arg *term.Term) bool { return !arg.IsVariable() }) {
			continue
		}
		idle := signature.Substitute(e.Condition, e.Left.Args, step.Args)
		if idle.Is(term.Not) || idle.Is(term.Equal) && idle.Args[1].Is(term.False) {
			return idle.Args[0]
		}
		return signature.Formula(term.Not, idle)
	}
	return nil
}
