package automata

import "slices"

// region is a part of an automaton that is to become one statement, in which to
// accept is to leave the statement. State 0 is the entry. No edge leads back to
// it, and its edges cover only the atoms that can occur there.
type region struct {
	*Automaton
	before [][]int
	// components are the strongly connected ones, the entry's first, and each
	// ahead of those that it leads to. depth has the index of each state's.
	components [][]int
	depth      []int
}

// newRegion returns the region that some edges into states lead to.
func (l *Logic) newRegion(entry []edge, states [][]edge) *region {
	r := &region{Automaton: l.build(-1, func(state int) []edge {
		if state < 0 {
			return entry
		}
		return states[state]
	})}
	r.before, r.depth = r.predecessors(), make([]int, len(r.states))
	// Kosaraju's algorithm.
	var finished []int
	seen := make([]bool, len(r.states))
	var search func(int)
	search = func(state int) {
		seen[state] = true
		for _, e := range r.states[state] {
			if e.acts() && !seen[e.to] {
				search(e.to)
			}
		}
		finished = append(finished, state)
	}
	search(0)
	clear(seen)
	for _, state := range slices.Backward(finished) {
		if members := mark(seen, r.before, state); members != nil {
			for _, member := range members {
				r.depth[member] = len(r.components)
			}
			slices.Sort(members)
			r.components = append(r.components, members)
		}
	}
	return r
}

// divide returns the edges that pass a test, and the others.
func divide(edges []edge, test func(edge) bool) (passing, others []edge) {
	for _, e := range edges {
		if test(e) {
			passing = append(passing, e)
		} else {
			others = append(others, e)
		}
	}
	return passing, others
}

func acts(e edge) bool { return e.acts() }

func accepts(e edge) bool { return e.Accepts }

func rejects(e edge) bool { return e.Outcome == reject }

// onlyLeaves reports whether all that a state does is to accept.
func onlyLeaves(edges []edge) bool { return len(edges) == 1 && edges[0].Accepts }

// startsWithLoop reports whether the first component after the entry has a cycle.
func (r *region) startsWithLoop() bool {
	return slices.ContainsFunc(r.before[r.components[1][0]], func(state int) bool { return r.depth[state] == 1 })
}

// handOver returns the states as they are if the statement is followed by one that
// starts with next: where they would make one of its moves, they accept instead.
func (r *region) handOver(next []edge, from func(state int) bool) [][]edge {
	l, states := r.logic, slices.Clone(r.states)
	guards := map[move]guard{}
	for _, e := range next {
		guards[e.move] = e.guard
	}
	for state, edges := range states {
		if !from(state) {
			continue
		}
		var kept []edge
		for _, e := range edges {
			if g, shared := guards[e.move]; shared && e.acts() && l.overlap(e.guard, g) {
				leaving := e.guard
				if e.guard = l.and(e.guard, g.Not()); l.possible(e.guard) {
					leaving = l.and(leaving, g)
				}
				kept = append(kept, edge{leaving, move{Outcome: accept}})
			}
			kept = append(kept, e)
		}
		states[state] = l.merge(kept)
	}
	return states
}

// cut divides the region into two in sequence, the first as small as can be. That
// needs all edges from the first to the second to agree on the move for each atom.
func (r *region) cut() (first, second *region) {
	l, upper := r.logic, make([]bool, len(r.states))
	var crossing []edge
	for next := r.components[1][0]; ; {
		for _, state := range mark(upper, r.before, next) {
			crossing = append(crossing, r.states[state]...)
		}
		crossing = l.merge(slices.DeleteFunc(crossing, func(e edge) bool { return rejects(e) || e.acts() && upper[e.to] }))
		if !slices.ContainsFunc(crossing, acts) {
			return nil, nil
		}
		if next = r.firstInConflict(crossing); next < 0 {
			states := r.handOver(crossing, func(state int) bool { return upper[state] })
			return l.newRegion(states[0], states), l.newRegion(crossing, r.states)
		}
	}
}

// firstInConflict returns the earliest target of an edge that overlaps another, or -1.
func (r *region) firstInConflict(edges []edge) int {
	first := -1
	for _, e := range edges {
		if e.acts() && (first < 0 || r.depth[e.to] < r.depth[first]) &&
			slices.ContainsFunc(edges, func(f edge) bool { return f.move != e.move && r.logic.overlap(e.guard, f.guard) }) {
			first = e.to
		}
	}
	return first
}

// head returns a way for a loop to start. It leaves wherever some state does, and
// elsewhere follows a given state or else makes that state's moves for the others.
func (r *region) head(model int) []edge {
	l := r.logic
	inner := slices.Concat(r.states[1:]...)
	head, _ := divide(inner, accepts)
	own := slices.DeleteFunc(slices.Clone(r.states[model]), rejects)
	alike, _ := divide(inner, func(e edge) bool {
		return e.acts() && slices.ContainsFunc(own, func(f edge) bool { return f.move == e.move })
	})
	head = l.merge(head)
	for _, e := range append(own, l.merge(alike)...) {
		head = append(head, l.restrict([]edge{e}, l.domain(head).Not())...)
	}
	return l.merge(head)
}

// arm returns the entry's edges that share states with its first, and the others.
func (r *region) arm() (joined, others []edge) {
	same := newPartition(len(r.states))
	for state, edges := range r.states[1:] {
		for _, e := range edges {
			if e.acts() && !onlyLeaves(r.states[e.to]) {
				same.join(state+1, e.to)
			}
		}
	}
	entry := r.states[0]
	return divide(entry, func(e edge) bool { return same.find(e.to) == same.find(entry[0].to) })
}
