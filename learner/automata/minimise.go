package automata

import (
	"cmp"
	"fmt"
	"slices"
)

// Minimise returns the smallest automaton with the same behaviour. In the
// Finite mode it is normal too: it takes no step after which it cannot accept.
func (a *Automaton) Minimise(mode Mode) (_ *Automaton, err error) {
	defer catch(&err)
	return a.minimal(mode), nil
}

func (a *Automaton) minimal(mode Mode) *Automaton {
	if mode == Finite {
		a = a.normal()
	}
	classes := make([]int, len(a.states))
	for count := 1; ; {
		finer, edges := a.refine(classes)
		if len(edges) == count { // classes are numbered by their first states, so none has changed
			return a.logic.build(0, func(class int) []edge { return edges[class] })
		}
		classes, count = finer, len(edges)
	}
}

// refine divides states by their edges into classes. It returns each state's
// new class, and the edges of each of those into the old classes.
func (a *Automaton) refine(classes []int) (finer []int, edgesOf [][]edge) {
	l := a.logic
	alike := map[string][]int{}
	for _, own := range a.states {
		l.require(len(edgesOf), maxEdges, "states")
		edges := slices.Clone(own)
		for i, e := range edges {
			if e.acts() {
				edges[i].to = classes[e.to]
			}
		}
		edges = l.merge(edges)
		slices.SortFunc(edges, func(e, f edge) int { return cmp.Or(cmp.Compare(e.Action, f.Action), e.to-f.to, e.rank()-f.rank()) })
		var key []byte
		for _, e := range edges {
			key = fmt.Appendf(key, "%d %q %d %x,", e.rank(), e.Action, e.to, l.samples(e.guard))
		}
		candidates := alike[string(key)]
		i := slices.IndexFunc(candidates, func(class int) bool {
			return slices.EqualFunc(edges, edgesOf[class], func(e, f edge) bool { return !l.overlap(e.guard, f.guard.Not()) })
		})
		if i < 0 {
			i, candidates, edgesOf = len(candidates), append(candidates, len(edgesOf)), append(edgesOf, edges)
			alike[string(key)] = candidates
		}
		finer = append(finer, candidates[i])
	}
	return finer, edgesOf
}

// rank tells accepting from rejecting.
func (o Outcome) rank() int {
	if o.Accepts {
		return 1
	}
	return 0
}

// normal returns the automaton that rejects instead of entering a dead state.
func (a *Automaton) normal() *Automaton {
	var accepting []int
	for state, edges := range a.states {
		if slices.ContainsFunc(edges, func(e edge) bool { return e.Accepts }) {
			accepting = append(accepting, state)
		}
	}
	live := make([]bool, len(a.states))
	mark(live, a.predecessors(), accepting...)
	return a.logic.build(0, func(state int) []edge {
		edges := slices.Clone(a.states[state])
		for i, e := range edges {
			if e.acts() && !live[e.to] {
				edges[i].move = move{}
			}
		}
		return edges
	})
}

func (a *Automaton) predecessors() [][]int {
	before := make([][]int, len(a.states))
	for state, edges := range a.states {
		for _, e := range edges {
			if e.acts() {
				before[e.to] = append(before[e.to], state)
			}
		}
	}
	return before
}

// mark marks some states and all that links lead to from them, and returns those
// that were not marked before.
func mark(marked []bool, links [][]int, states ...int) (added []int) {
	for pending := slices.Clone(states); len(pending) > 0; pending = pending[1:] {
		if state := pending[0]; !marked[state] {
			marked[state], added, pending = true, append(added, state), append(pending, links[state]...)
		}
	}
	return added
}
