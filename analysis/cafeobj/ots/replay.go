package ots

import (
	"context"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Replay is a run written out as one term, with all that it takes for granted.
type Replay struct {
	// Formula is a claim about the last state. It is false, given the choices.
	Formula *term.Term
	// Choices give a meaning to what the equations leave open, in the order met.
	Choices []machine.Choice
	// Elements are the made-up values in those. They all differ.
	Elements []*term.Term
}

// Replay checks by the module's own equations, with no state standing as a
// constant, that a claim is false after a run in one of its worlds.
// states has the state before each move, and the last; the claim has that one's constant.
func (s *System) Replay(ctx context.Context, world machine.World, states []int, moves []machine.Move, claim *term.Term) (*Replay, bool) {
	w := world.(*World)
	reducer, replay := rewrite.NewReducer(ctx, w.system.Module.System()), &Replay{}
	written, constants := []*term.Term{reducer.Store.Share(w.states[states[0]].origin)}, []*term.Term{w.Constant(states[0])}
	for i, m := range moves {
		op := w.system.Actions[slices.IndexFunc(w.system.Actions, func(op *term.Op) bool { return op.Name == m.Action && op.Arity() == len(m.Args)+1 })]
		step := w.store.Signature.Apply(op, slices.Insert(slices.Clone(m.Args), w.system.StateArgument(op), written[i])...)
		written, constants = append(written, reducer.Store.Share(step)), append(constants, w.Constant(states[i+1]))
	}
	reducer.Interpret = func(t *term.Term) *term.Term {
		stuck := w.store.Share(w.store.Signature.Substitute(t, written, constants))
		isAction := func(arg *term.Term) bool { return w.system.IsAction(arg) }
		if w.isValue(stuck) || w.system.IsState(t) || slices.Contains(w.system.Observers, t.Op) && slices.ContainsFunc(t.Args, isAction) {
			return nil
		}
		value := w.interpret(stuck)
		if value == nil {
			return nil
		}
		replay.Choices = append(replay.Choices, machine.Choice{Term: t, Value: value})
		return reducer.Store.Share(value)
	}
	replay.Formula = w.store.Signature.Substitute(claim, constants[len(moves):], written[len(moves):])
	normal, _ := reducer.Reduce(replay.Formula)
	mentioned := []*term.Term{replay.Formula}
	for _, choice := range replay.Choices {
		mentioned = append(mentioned, choice.Term, choice.Value)
	}
	for _, t := range mentioned {
		for sub := range t.Subterms() {
			if sub.Op == term.Element && !slices.ContainsFunc(replay.Elements, sub.Equal) {
				replay.Elements = append(replay.Elements, sub)
			}
		}
	}
	return replay, normal == reducer.False
}
