package automata

import (
	"errors"
	"slices"

	"lemmata/analysis/gkat"
)

// maxRegionStates bounds the search for a program, by the states of all the regions it tries.
const maxRegionStates = 2_000_000

// Program returns a while-program with the automaton's behaviour, or nil if it
// finds none. Not every automaton has one: a loop can be left only at its head.
func (a *Automaton) Program(mode Mode) (_ *gkat.Program, err error) {
	defer catch(&err)
	l, minimal := a.logic, a.minimal(mode)
	// The search has an allowance of its own, so that the logic is still of use if it fails.
	defer func(before int) { l.effort = before }(l.effort)
	l.effort = 0
	s := &structurer{Logic: l, tests: map[*gkat.Test][2]guard{}}
	p := s.enter(minimal.states[0], minimal.states)
	if p == nil {
		return nil, nil
	}
	if s.writeTests(p); distinguish(a, l.compile(p), mode) != nil {
		return nil, errors.New("the program that was found is not equivalent, which is a fault of lemmata's")
	}
	return p, nil
}

// structurer takes regions apart from the outside in. Its methods return nil
// where they find no program.
type structurer struct {
	*Logic
	work int
	// tests has where each test must be true and where false. Finding words for
	// that is slow, so it waits until the program is known.
	tests map[*gkat.Test][2]guard
}

// between returns a test, yet to be written, that tells some edges from others.
func (s *structurer) between(some, others []edge) *gkat.Test {
	test := &gkat.Test{}
	s.tests[test] = [2]guard{s.domain(some), s.domain(others)}
	return test
}

// writeTests prefers `if t` to `if not t`, unless that would leave the first arm empty.
func (s *structurer) writeTests(p *gkat.Program) {
	if p.Test != nil {
		p.Test = s.describe(s.tests[p.Test][0], s.tests[p.Test][1])
	}
	for _, part := range p.Parts {
		s.writeTests(part)
	}
	if p.Kind == gkat.Branch && p.Test.Op == gkat.Negation && (p.Parts[1].Kind != gkat.Sequence || p.Parts[1].Parts != nil) {
		*p = *gkat.If(p.Test.Parts[0], p.Parts[1], p.Parts[0])
	}
}

func (s *structurer) enter(entry []edge, states [][]edge) *gkat.Program {
	return s.program(s.newRegion(entry, states))
}

// both combines two programs, and looks for the second only if there is a first.
func both(first *gkat.Program, second func() *gkat.Program, combine func(...*gkat.Program) *gkat.Program) *gkat.Program {
	if first == nil {
		return nil
	}
	if rest := second(); rest != nil {
		return combine(first, rest)
	}
	return nil
}

func (s *structurer) program(r *region) *gkat.Program {
	s.work += len(r.states)
	s.require(s.work, maxRegionStates, "steps in the search for a program")
	entry := r.states[0]
	if failing, others := divide(entry, rejects); failing != nil {
		check := gkat.Assert(s.between(others, failing))
		return both(check, func() *gkat.Program { return s.enter(others, r.states) }, gkat.Seq)
	}
	leaving, acting := divide(entry, accepts)
	if acting == nil {
		return gkat.Seq()
	}
	if first, second := r.cut(); first != nil {
		return both(s.program(first), func() *gkat.Program { return s.program(second) }, gkat.Seq)
	}
	if r.startsWithLoop() && s.staysAtHead(r, 0) {
		if p := s.loop(r, 0); p != nil {
			return p
		}
	}
	if leaving != nil {
		return s.choice(r, acting, leaving)
	}
	if joined, others := r.arm(); others != nil {
		return s.choice(r, joined, others)
	}
	if first, others := divide(entry, func(e edge) bool { return r.depth[e.to] == 1 }); others != nil {
		return s.choice(r, first, others)
	}
	if r.startsWithLoop() {
		if p := s.anyLoop(r); p != nil || len(entry) == 1 {
			return p
		}
		return s.choice(r, entry[:1], entry[1:])
	}
	return both(s.actions(entry), func() *gkat.Program { return s.enter(r.states[entry[0].to], r.states) }, gkat.Seq)
}

// actions returns the choice among the actions of some edges.
func (s *structurer) actions(edges []edge) *gkat.Program {
	first := gkat.Do(edges[0].Action)
	if len(edges) == 1 {
		return first
	}
	return gkat.If(s.between(edges[:1], edges[1:]), first, s.actions(edges[1:]))
}

func (s *structurer) choice(r *region, some, others []edge) *gkat.Program {
	return both(s.enter(some, r.states), func() *gkat.Program { return s.enter(others, r.states) },
		func(arms ...*gkat.Program) *gkat.Program { return gkat.If(s.between(some, others), arms[0], arms[1]) })
}

// staysAtHead reports whether a state could be a loop's head as it is: it takes no
// step under an atom where another state leaves the region.
func (s *structurer) staysAtHead(r *region, state int) bool {
	exits, _ := divide(slices.Concat(r.states[1:]...), accepts)
	steps, _ := divide(r.states[state], acts)
	return !s.overlap(s.domain(exits), s.domain(steps))
}

// anyLoop tries as the head the states of the first component, those first that
// need least to be repeated.
func (s *structurer) anyLoop(r *region) *gkat.Program {
	for _, whole := range []bool{true, false} {
		for _, state := range r.components[1] {
			if s.staysAtHead(r, state) == whole {
				if p := s.loop(r, state); p != nil {
					return p
				}
			}
		}
	}
	return nil
}

// loop returns the region as the way to a head, and a loop that starts there.
func (s *structurer) loop(r *region, model int) *gkat.Program {
	s.work += len(r.states)
	head := r.head(model)
	exits, steps := divide(head, accepts)
	if leaving, _ := divide(r.states[0], accepts); s.overlap(s.domain(leaving), s.domain(exits).Not()) {
		return nil // the entry would not get past the loop
	}
	// A state may move as the head does without being at the end of the body, as one
	// in an inner loop can. It is likelier to be there if it can leave as well.
	likely := r.handOver(head, func(state int) bool { return state == 0 || slices.ContainsFunc(r.states[state], accepts) })
	tried := r.states
	for _, states := range [][][]edge{likely, r.handOver(head, func(int) bool { return true })} {
		if !slices.ContainsFunc(r.components[1], func(state int) bool { return !slices.Equal(states[state], tried[state]) }) {
			continue // the body would be no simpler
		}
		if p := both(s.enter(states[0], states), func() *gkat.Program { return s.repeat(steps, exits, states) }, gkat.Seq); p != nil {
			return p
		}
		tried = states
	}
	return nil
}

// repeat returns the loop with a given head. In one that never ends, the steps
// that come straight back to the head read better as a loop of their own: a wait.
func (s *structurer) repeat(steps, exits []edge, states [][]edge) *gkat.Program {
	var body *gkat.Program
	if waits, others := divide(steps, func(e edge) bool { return onlyLeaves(states[e.to]) }); exits == nil && waits != nil && others != nil {
		body = both(s.repeat(waits, others, states), func() *gkat.Program { return s.enter(others, states) }, gkat.Seq)
	} else {
		body = s.enter(steps, states)
	}
	if body == nil {
		return nil
	}
	return gkat.While(s.between(steps, exits), body)
}
