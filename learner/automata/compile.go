package automata

import (
	"fmt"
	"slices"

	"lemmata/analysis/gkat"
)

// Compile returns the automaton of a program. A loop that goes round without an
// action rejects.
func (l *Logic) Compile(p *gkat.Program) (_ *Automaton, err error) {
	defer catch(&err)
	return l.compile(p), nil
}

func (l *Logic) compile(p *gkat.Program) *Automaton {
	c := &compiler{Logic: l}
	end := c.add(start{[]edge{{l.always(), move{Outcome: accept}}}, l.never()}, 0)
	return l.build(c.add(c.enter(p, end), end), c.edgesAt)
}

// start is how a program begins: by one of its edges or, under skips, by ending.
type start struct {
	edges []edge
	skips guard
}

// point is a place in a program: what starts there, and the point after that.
type point struct {
	start
	next int
}

type compiler struct {
	*Logic
	points []point
	size   int
}

func (c *compiler) add(s start, next int) int {
	c.size += len(s.edges)
	c.require(c.size, maxEdges, "edges")
	c.points = append(c.points, point{s, next})
	return len(c.points) - 1
}

// enter returns the start of a program that is followed by a point.
func (c *compiler) enter(p *gkat.Program, next int) start {
	switch p.Kind {
	case gkat.Action:
		return start{[]edge{{c.always(), move{Outcome{Action: p.Name}, next}}}, c.never()}
	case gkat.Assertion:
		test := c.share(c.guardOf(p.Test))
		return start{[]edge{{guard: test.Not()}}, test}
	case gkat.Branch:
		test, then, otherwise := c.share(c.guardOf(p.Test)), c.enter(p.Parts[0], next), c.enter(p.Parts[1], next)
		return start{append(c.restrict(then.edges, test), c.restrict(otherwise.edges, test.Not())...), c.choose(test, then.skips, otherwise.skips)}
	case gkat.Loop:
		test, head := c.share(c.guardOf(p.Test)), c.add(start{}, next)
		body := c.enter(p.Parts[0], head)
		c.points[head].start = start{c.restrict(append(slices.Clip(body.edges), edge{guard: body.skips}), test), test.Not()}
		return c.points[head].start
	}
	rest := start{skips: c.always()}
	for i, part := range slices.Backward(p.Parts) {
		after := next
		if i < len(p.Parts)-1 {
			after = c.add(rest, next)
		}
		rest = c.follow(c.enter(part, after), rest)
	}
	return rest
}

// follow returns the start of one program followed by another.
func (c *compiler) follow(first, second start) start {
	return start{append(slices.Clip(first.edges), c.restrict(second.edges, first.skips)...), c.and(first.skips, second.skips)}
}

func (c *compiler) edgesAt(index int) []edge {
	at := c.points[index]
	for at.skips != c.never() {
		next := c.points[at.next]
		at = point{c.follow(at.start, next.start), next.next}
	}
	return at.edges
}

// Limits on Tabulate.
const (
	maxListedTests = 16
	maxListedSteps = 4_000_000
)

// Tabulate returns the automaton of a deterministic process with few states and
// tests, by taking a step from each reachable state under each atom.
func Tabulate[S comparable](l *Logic, initial S, step func(S, Atom) (Outcome, S, error)) (_ *Automaton, err error) {
	defer catch(&err)
	l.require(len(l.inputs), maxListedTests, "tests")
	states, numbers := []S{initial}, map[S]int{initial: 0}
	// expand tries all values of the tests that the atom does not have yet.
	var expand func(S, Atom) []edge
	expand = func(state S, atom Atom) []edge {
		if len(atom) < len(l.inputs) {
			return l.branch(l.inputs[len(atom)], expand(state, append(slices.Clip(atom), true)), expand(state, append(slices.Clip(atom), false)))
		}
		outcome, next, err := step(state, atom)
		if err != nil {
			panic(stop{fmt.Errorf("a step of the process: %w", err)})
		}
		if !outcome.acts() {
			return []edge{{l.always(), move{Outcome: outcome}}}
		}
		if _, seen := numbers[next]; !seen {
			numbers[next], states = len(states), append(states, next)
		}
		l.require(len(states)<<len(l.inputs), maxListedSteps, "steps of the process")
		return []edge{{l.always(), move{outcome, numbers[next]}}}
	}
	return l.build(0, func(state int) []edge { return expand(states[state], nil) }), nil
}

// branch returns edges that are some where a test holds, and others elsewhere.
func (l *Logic) branch(test guard, then, otherwise []edge) []edge {
	if slices.Equal(then, otherwise) {
		return then
	}
	return l.merge(append(l.restrict(then, test), l.restrict(otherwise, test.Not())...))
}
