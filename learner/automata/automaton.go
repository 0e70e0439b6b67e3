package automata

import (
	"slices"

	"lemmata/analysis/gkat"
)

// maxEdges bounds an automaton, and the work of building it.
const maxEdges = 4_000_000

// Mode says which behaviour counts.
type Mode int

// The modes.
const (
	// Finite counts only the runs that end by accepting, as GKAT's languages do.
	Finite Mode = iota
	// Endless counts every step, so that processes which never end can differ.
	// Its equivalence is bisimilarity.
	Endless
)

// Outcome is what a state does under an atom. The zero value rejects.
type Outcome struct {
	Accepts bool
	// Action is empty unless it performs one.
	Action string
}

var accept, reject = Outcome{Accepts: true}, Outcome{}

func (o Outcome) acts() bool { return o.Action != "" }

// move is an outcome, with the next state if it is an action.
type move struct {
	Outcome
	to int
}

type edge struct {
	guard guard
	move
}

// Automaton is deterministic, and starts in state 0.
type Automaton struct {
	logic *Logic
	// Each state can be reached. Its edges are possible, share out all atoms and
	// have different moves.
	states [][]edge
}

// build returns the automaton of the states that can be reached from one, which
// it numbers breadth first.
func (l *Logic) build(start int, edgesOf func(state int) []edge) *Automaton {
	a := &Automaton{logic: l}
	queue, numbers, size := []int{start}, map[int]int{start: 0}, 0
	for i := 0; i < len(queue); i++ {
		edges := l.merge(edgesOf(queue[i]))
		for j, e := range edges {
			if !e.acts() {
				continue
			}
			if _, seen := numbers[e.to]; !seen {
				numbers[e.to], queue = len(queue), append(queue, e.to)
			}
			edges[j].to = numbers[e.to]
		}
		a.states, size = append(a.states, edges), size+len(edges)
		l.require(size, maxEdges, "edges")
	}
	return a
}

// merge returns one edge for each possible move.
func (l *Logic) merge(edges []edge) []edge {
	l.spend(edgeEffort * len(edges))
	merged, places := make([]edge, 0, len(edges)), map[move]int{}
	for _, e := range edges {
		if i, seen := places[e.move]; seen {
			merged[i].guard = l.or(merged[i].guard, e.guard)
		} else {
			places[e.move], merged = len(merged), append(merged, e)
		}
	}
	return slices.DeleteFunc(merged, func(e edge) bool { return !l.possible(e.guard) })
}

// restrict returns edges as they are within a guard.
func (l *Logic) restrict(edges []edge, within guard) (kept []edge) {
	for _, e := range edges {
		if e.guard = l.and(within, e.guard); e.guard != l.never() {
			kept = append(kept, e)
		}
	}
	return kept
}

// domain returns the atoms that have one of the edges.
func (l *Logic) domain(edges []edge) guard {
	all := l.never()
	for _, e := range edges {
		all = l.or(all, e.guard)
	}
	return all
}

// taken returns the edge of a state that an atom takes.
func (l *Logic) taken(edges []edge, atom Atom) edge {
	if len(edges) == 1 {
		return edges[0]
	}
	holds := l.valuation(atom)
	return edges[slices.IndexFunc(edges, func(e edge) bool { return holds(e.guard) })]
}

// States returns the number of states.
func (a *Automaton) States() int { return len(a.states) }

// Step returns what a state does under an atom, and after an action the next state.
func (a *Automaton) Step(state int, atom Atom) (Outcome, int) {
	e := a.logic.taken(a.states[state], atom)
	return e.Outcome, e.to
}

// Transition is an edge as people read it.
type Transition struct {
	// Guard is nil if it is always taken.
	Guard *gkat.Test
	Outcome
	From, To int
}

// Transitions returns the edges that accept or act.
func (a *Automaton) Transitions() (all []Transition, err error) {
	defer catch(&err)
	for from, edges := range a.states {
		for _, e := range edges {
			if t := (Transition{Outcome: e.Outcome, From: from, To: e.to}); e.Outcome != reject {
				if len(edges) > 1 {
					t.Guard = a.logic.describe(e.guard, e.guard.Not())
				}
				all = append(all, t)
			}
		}
	}
	return all, nil
}
