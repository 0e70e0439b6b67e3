package ots

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// Bounds on the moves of one action.
const (
	// An action is tried with all its arguments if there are no more than
	// maxListed, and else with maxSought that are sought in each state.
	maxListed, maxSought = 32, 12
	// triesPerMove bounds the search for arguments that satisfy a guard.
	triesPerMove = 12
)

// action is one with a variable for each argument.
type action struct {
	step *term.Term
	// parameters are the variables but for the state.
	parameters []*term.Term
	state      *term.Term
	// conditions are the conjuncts of its guard.
	conditions []*term.Term
}

// move has the arguments of an action, or none if they depend on the state.
type move struct {
	*action
	args []*term.Term
}

func (w *World) listMoves() {
	for _, op := range w.system.Actions {
		a := &action{}
		var variables []*term.Term
		for i, sort := range op.Ranks[0].Args {
			if variables = append(variables, w.store.Share(term.NewVariable(strconv.Itoa(i), sort))); i == w.system.StateArgument(op) {
				a.state = variables[i]
			} else {
				a.parameters = append(a.parameters, variables[i])
			}
		}
		a.step = w.store.Apply(op, variables...)
		if guard := w.system.Guard(a.step); guard != nil {
			a.conditions = w.store.Share(w.system.Unfolded(guard)).Operands(w.store.Signature.Builtin(term.And))
		}
		domains := w.domainsOf(a.parameters)
		grows := slices.ContainsFunc(a.parameters, func(p *term.Term) bool { return !w.isFlat(p.Sort) })
		if !grows && product(domains, maxListed) <= maxListed {
			for _, args := range tuples(domains, maxListed, nil) {
				w.moves = append(w.moves, move{a, append([]*term.Term{}, args...)})
			}
		} else {
			w.moves = append(w.moves, slices.Repeat([]move{{action: a}}, maxSought)...)
		}
	}
}

// isFlat reports whether a state can hold no value of a sort that is not in its domain.
func (w *World) isFlat(sort *term.Sort) bool {
	return !slices.ContainsFunc(w.Domain(sort), func(value *term.Term) bool { return len(value.Args) > 0 || value.Op == term.Literal })
}

// Moves counts the actions, with their arguments, that are tried in any state.
func (w *World) Moves(int) int { return len(w.moves) }

// Move has no arguments if none were found that enable it.
func (w *World) Move(id, number int) machine.Move {
	m := w.moves[number]
	if m.args == nil {
		s := seeker{World: w, action: m.action, from: w.states[id], random: w.random(uint64(id)<<20 + uint64(number)), tries: triesPerMove}
		m.args = s.seek(m.conditions, make([]*term.Term, len(m.parameters)))
	}
	return machine.Move{Action: m.step.Op.Name, Args: m.args}
}

// Step returns the state after a move, unless that cannot be evaluated.
func (w *World) Step(id, number int) (int, bool) {
	s, args := w.states[id], w.Move(id, number).Args
	if w.effort += 4; args == nil {
		return id, true
	}
	origin, err := w.reducer.ReduceObserved(w.ask(w.moves[number].step.Op, args, s.constant))
	if err != nil || origin == s.constant {
		w.obstruct(err)
		return id, err == nil
	}
	return w.reach(origin)
}

// seeker looks for arguments that satisfy a guard. Independent picks would
// seldom hit the fields of a message that has been sent.
type seeker struct {
	*World
	*action
	from   *state
	random *rand.Rand
	tries  int
}

func (s *seeker) seek(conditions, args []*term.Term) []*term.Term {
	if len(conditions) == 0 {
		s.fill(s.step, args)
		if slices.Contains(args, nil) {
			return nil
		}
		return args
	}
	for attempt := 0; attempt < triesPerMove/3 && s.tries > 0; attempt++ {
		more := slices.Clone(args)
		s.fill(conditions[0], more)
		if s.Evaluate(s.store.Substitute(conditions[0], append(slices.Clip(s.parameters), s.state), append(more, s.from.constant))) == s.reducer.True {
			if found := s.seek(conditions[1:], more); found != nil {
				return found
			}
		}
		if s.tries--; slices.Equal(more, args) {
			break
		}
	}
	return nil
}

// held returns the values of a sort that the state holds.
func (s *seeker) held(sort *term.Sort) []*term.Term {
	if s.inventory.state != s.from {
		s.inventory = inventory{s.from, term.Parts(s.from.answers...), map[*term.Sort][]*term.Term{}}
		s.effort += len(s.inventory.parts)
	}
	if _, known := s.inventory.bySort[sort]; !known {
		s.inventory.bySort[sort] = slices.DeleteFunc(slices.Clone(s.inventory.parts), func(part *term.Term) bool { return !part.Sort.Leq(sort) })
	}
	return s.inventory.bySort[sort]
}

// inventory is the values in the state whose moves were last sought.
type inventory struct {
	state  *state
	parts  []*term.Term
	bySort map[*term.Sort][]*term.Term
}

// fill gives a value to each parameter in a term that has none. It mostly takes
// them from the state, and whole patterns at a time.
func (s *seeker) fill(t *term.Term, args []*term.Term) {
	if s.effort++; !slices.Contains(args, nil) {
		return
	}
	if i := slices.Index(s.parameters, t); i >= 0 && args[i] == nil {
		values := s.Domain(t.Sort)
		if held := s.held(t.Sort); len(held) > 0 && s.random.IntN(3) > 0 {
			values = held
		}
		if len(values) > 0 {
			args[i] = values[s.random.IntN(len(values))]
		}
	} else if s.isBuilder[t.Op] && len(t.Args) > 0 && s.random.IntN(8) > 0 {
		parts := s.held(t.Sort)
		for n, first := 0, s.random.IntN(1+len(parts)); n < len(parts); n++ {
			var few [12]*term.Term
			if bound := append(few[:0], args...); term.Fit(t, parts[(first+n)%len(parts)], s.parameters, bound, s.isConstructor) {
				copy(args, bound)
				break
			}
		}
	}
	for _, arg := range t.Args {
		s.fill(arg, args)
	}
}
