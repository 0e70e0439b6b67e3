package automata

import (
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/gkat"
)

// Difference is a shortest trace that tells two automata apart.
type Difference struct {
	// Guards[i] is enough for Actions[i] to be the next step. There is one guard
	// more, under which the outcomes are First and Second.
	Guards  []*gkat.Test
	Actions []string
	// In the Finite mode one accepts the trace, and the other is said to reject
	// it, though it may have left the trace earlier.
	First, Second Outcome
}

// Explain returns the trace and its end, given what the two automata are called.
func (d *Difference) Explain(first, second string) string {
	var trace []string
	for i, g := range d.Guards {
		if text := g.String(); text != "true" || len(d.Actions) == 0 {
			trace = append(trace, "["+text+"]")
		}
		if i < len(d.Actions) {
			trace = append(trace, gkat.Spell(d.Actions[i]))
		}
	}
	if d.First == reject {
		return explain(trace, second, d.Second, first, d.First)
	}
	return explain(trace, first, d.First, second, d.Second)
}

func explain(trace []string, one string, does Outcome, other string, instead Outcome) string {
	phrase := func(o Outcome) string {
		switch {
		case o.acts():
			return "does " + gkat.Spell(o.Action)
		case o.Accepts:
			return "ends"
		}
		return "does not"
	}
	return fmt.Sprintf("after %s, %s %s and %s %s", strings.Join(trace, " "), one, phrase(does), other, phrase(instead))
}

// Compare returns how two automata of one logic differ, or nil if they are equivalent.
func Compare(first, second *Automaton, mode Mode) (_ *Difference, err error) {
	defer catch(&err)
	path := distinguish(first, second, mode)
	if path == nil {
		return nil, nil
	}
	l, last := first.logic, path[len(path)-1]
	d := &Difference{First: last.outcomes[0], Second: last.outcomes[1]}
	for _, s := range path {
		d.Guards = append(d.Guards, l.factor([]cube{l.reason(s.guard, l.example(s.guard))}, false))
		if s.action != "" {
			d.Actions = append(d.Actions, s.action)
		}
	}
	return d, nil
}

// visit is a step of two automata at once. The last of a path has outcomes, and
// the others have an action and the states that it leads to.
type visit struct {
	parent   int
	guard    guard
	action   string
	states   [2]int
	outcomes [2]Outcome
}

// distinguish is Hopcroft and Karp's algorithm. It goes breadth first, which
// makes the path that it returns a shortest one.
func distinguish(first, second *Automaton, mode Mode) []visit {
	l := first.logic
	// The states of both are numbered together, and then one that only rejects.
	offset, sink := len(first.states), len(first.states)+len(second.states)
	states := slices.Concat(first.states, second.states, [][]edge{{{guard: l.always()}}})
	same := newPartition(len(states))
	queue := []visit{{states: [2]int{0, offset}}}
	same.join(0, offset)
	for i := 0; i < len(queue); i++ {
		l.require(i, maxEdges, "states")
		pair := queue[i].states
		for _, e := range states[pair[0]] {
			// Only the edges that meet e are looked at, not all pairs.
			for rest := e.guard; l.possible(rest); {
				f := l.meeting(states[pair[1]], rest)
				rest = l.and(rest, f.guard.Not())
				enter := func(action string, left, right int) {
					if action != "" && same.join(left, right) {
						queue = append(queue, visit{parent: i, guard: l.and(e.guard, f.guard), action: action, states: [2]int{left, right}})
					}
				}
				switch outcomes := [2]Outcome{e.Outcome, f.Outcome}; {
				case e.Outcome == f.Outcome:
					enter(e.Action, e.to, offset+f.to)
				case mode == Finite && !e.Accepts && !f.Accepts:
					enter(e.Action, e.to, sink)
					enter(f.Action, sink, offset+f.to)
				default:
					if mode == Finite {
						outcomes[0].Action, outcomes[1].Action = "", ""
					}
					return pathTo(queue, visit{parent: i, guard: l.and(e.guard, f.guard), outcomes: outcomes})
				}
			}
		}
	}
	return nil
}

// meeting returns an edge of a state that overlaps a guard, which is possible.
func (l *Logic) meeting(edges []edge, g guard) edge {
	if i := slices.IndexFunc(edges, func(e edge) bool { return e.guard == g || l.samples(e.guard)&l.samples(g) != 0 }); i >= 0 {
		return edges[i]
	}
	return l.taken(edges, l.example(g))
}

func pathTo(visits []visit, last visit) []visit {
	path := []visit{last}
	for i := last.parent; i > 0; i = visits[i].parent {
		path = append(path, visits[i])
	}
	slices.Reverse(path)
	return path
}

// partition is a forest of disjoint sets.
type partition []int

func newPartition(size int) partition {
	p := make(partition, size)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) find(i int) int {
	for p[i] != i {
		p[i], i = p[p[i]], p[i]
	}
	return i
}

// join reports whether two members were in different sets until now.
func (p partition) join(i, j int) bool {
	i, j = p.find(i), p.find(j)
	p[i] = j
	return i != j
}
