package vacuity

import (
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// Dead is an action that has not been seen to take effect.
type Dead struct {
	*machine.Action
	// Unmet is a part of its guard that no state satisfies, or nil.
	Unmet *term.Term
	Bounds
}

// fired returns the actions that have taken effect, each with the first sample in which it did.
func (s *Search) fired() map[string]int {
	if s.first != nil {
		return s.first
	}
	s.first = map[string]int{}
	for i, sample := range s.samples {
		for _, state := range sample.States {
			if s.allFired() || s.ctx.Err() != nil {
				return s.first
			}
			for _, step := range sample.Steps(state) {
				name := sample.World.Move(state, step.Move).Action
				if _, known := s.first[name]; !known {
					s.first[name] = i
				}
			}
		}
	}
	return s.first
}

func (s *Search) allFired() bool { return !slices.ContainsFunc(s.outline.Actions, s.isMissing) }

func (s *Search) isMissing(action *machine.Action) bool {
	_, fired := s.first[action.Name]
	return !fired
}

// IsLive reports whether every action takes effect somewhere.
func (s *Search) IsLive() bool {
	s.fired()
	return s.allFired()
}

// DeadActions returns those that do not.
func (s *Search) DeadActions() (dead []Dead) {
	if s.IsLive() || !slices.ContainsFunc(s.samples, func(sample *study.Sample) bool { return len(sample.States) > 0 }) {
		return nil
	}
	for _, action := range s.outline.Actions {
		// One that has no guard and changes no state at all is meant to wait, or works on what no observer shows.
		if s.isMissing(action) && (action.Guard != nil || s.couldAct(action)) {
			// An obstacle is reported by itself, and may be the whole cause.
			if d := s.explain(action); d.Unmet != nil || s.session.Obstacle() == nil {
				dead = append(dead, d)
			}
		}
	}
	return dead
}

func (s *Search) explain(action *machine.Action) Dead {
	if action.Guard != nil {
		cases := study.Cases(action.Guard, true)
		if _, excluded := s.seek(cases); excluded != nil {
			d := Dead{Action: action, Unmet: action.Guard, Bounds: s.bounds(excluded, action.Guard)}
			if d.Firm && len(cases) == 1 {
				d.Unmet = conjunction(s.outline.Signature, s.core(cases[0], excluded))
			}
			return d
		}
	}
	var states []int
	for _, sample := range s.samples {
		states = append(states, len(sample.States))
	}
	d := Dead{Action: action, Bounds: s.bounds(states, nil)}
	d.Firm = d.Firm && (action.Guard == nil || s.couldAct(action))
	return d
}

// core drops the literals without which a case is still satisfied nowhere.
func (s *Search) core(c rewrite.Case, excluded []int) rewrite.Case {
	for i := len(c) - 1; i >= 0 && len(c) > 1; i-- {
		fewer := slices.Concat(c[:i], c[i+1:])
		if _, others := s.seek([]rewrite.Case{fewer}); others != nil && slices.CompareFunc(others, excluded, func(a, b int) int { return min(0, a-b) }) == 0 {
			c = fewer
		}
	}
	return c
}

// couldAct reports whether an action changes some state that is not reachable, or is enabled in none.
func (s *Search) couldAct(action *machine.Action) bool {
	const mostStates = 500
	sample := s.samples[slices.IndexFunc(s.samples, func(sample *study.Sample) bool { return len(sample.States) > 0 })]
	w, supposed, enabled := sample.World, s.session.Supposed(sample), false
	for _, state := range supposed[:min(len(supposed), mostStates)] {
		for move := range w.Moves(state) {
			if w.Move(state, move).Action != action.Name {
				continue
			}
			if next, ok := w.Step(state, move); ok && next != state {
				return true
			}
			enabled = true
		}
	}
	return !enabled && len(supposed) > 0
}
