package rewrite

import (
	"slices"

	"lemmata/analysis/term"
)

// Obstacles returns the atoms whose unknown truth keeps a normal form from
// reducing further: those in the condition of a stuck `if`, or of a rule that
// matches but cannot be decided. Innermost atoms come first, and none has an
// obstacle inside it.
func (r *Reducer) Obstacles(normal *term.Term) []*term.Term {
	search := obstacleSearch{Reducer: r, blocked: map[*term.Term]bool{}}
	_ = r.guarded(func() { search.visit(normal) }) // at a limit, those found so far will do
	return search.found
}

type obstacleSearch struct {
	*Reducer
	blocked map[*term.Term]bool
	found   []*term.Term
}

// visit reports whether there is an obstacle in t.
func (s *obstacleSearch) visit(t *term.Term) bool {
	if blocked, seen := s.blocked[t]; seen {
		return blocked
	}
	s.blocked[t] = false
	s.spend(1)
	if t.Is(term.If) {
		s.blocked[t] = s.undecided(t.Args[0])
		return s.blocked[t]
	}
	for _, arg := range t.Args {
		s.blocked[t] = s.visit(arg) || s.blocked[t]
	}
	if !s.blocked[t] {
		s.blocked[t] = slices.ContainsFunc(s.conditionsAt(t), s.undecided)
	}
	return s.blocked[t]
}

// undecided reports whether a condition has atoms, and records them.
func (s *obstacleSearch) undecided(condition *term.Term) bool {
	atoms := s.Atoms(condition)
	for _, atom := range atoms {
		if !s.visit(atom) && !slices.Contains(s.found, atom) {
			s.found = append(s.found, atom)
		}
	}
	return len(atoms) > 0
}

// conditionsAt returns the reduced condition of each rule that matches t.
func (s *obstacleSearch) conditionsAt(t *term.Term) (conditions []*term.Term) {
	if t.Op.Role.IsConnective() {
		return nil
	}
	for set := s.rulesFor(t.Op); set != nil; set = set.older {
		for _, rule := range set.rules {
			if len(rule.conditions) == 0 || rule.equation.Use == Transition || rule.conditions[0].binds != nil {
				continue
			}
			b, trail := make(bindings, rule.slots), len(s.trail)
			s.match(rule.left, t, b, func() bool {
				conditions = append(conditions, s.normalize(s.build(rule.conditions[0].value, b)))
				return true
			})
			s.trail = s.trail[:trail]
		}
	}
	return conditions
}
