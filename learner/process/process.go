// Package process finds the processes of a transition system, in whatever language it
// is written, and answers for each as a deterministic program would.
//
// A process is known by its place: an observer with a few named values, such as
// pc(S,I). At each place, tests on the shared state decide what it does next.
// The tests are the conditions that its actions have, and the answers come from
// trying every move in reachable states.
package process

import (
	"slices"

	"lemmata/learner/automata"
)

const (
	// Wait is what a process does while none of its actions takes effect.
	Wait = "wait"
	// Unexplored stands for what it does at a place where its steps could not be followed.
	Unexplored = "not-explored"
)

// Process is the control flow of one. It does not change, so goroutines may share it.
type Process struct {
	// Name is that of its place, such as pc(I).
	Name string
	// Tests and Actions are the words that a program for it may use.
	Tests, Actions []string
	// Start names the place that it is taken to start at, if there are several.
	Start string

	places []*place
	start  int
	// The first so many tests are observed. The others stand for free choices among steps.
	observed int
	choices  map[step]int
}

type place struct {
	// situations are the different ones that were met there.
	situations []situation
	decision   *decision
	// mayEnd is set if no action names it. Should there be no step either, the process is over and not stuck.
	mayEnd bool
}

func (p *place) isStill() bool { return p.decision.then == nil && len(p.decision.steps) == 0 }

// situation is the value of each test, and the steps that were possible.
type situation struct {
	atom  automata.Atom
	steps []step
}

// step is an action, and the place after it.
type step struct {
	action string
	to     int
}

// decision is a tree. A leaf has the steps to choose from.
type decision struct {
	test            int
	then, otherwise *decision
	steps           []step
}

// decide splits situations by the first test that tells some apart, until all have the same steps.
func (p *Process) decide(situations []situation, tests []int, names []string) *decision {
	leaf := &decision{}
	for _, s := range situations {
		leaf.steps = append(leaf.steps, s.steps...)
	}
	leaf.steps = sorted(leaf.steps)
	if slices.ContainsFunc(situations, func(s situation) bool { return len(s.steps) < len(leaf.steps) }) {
		for _, test := range tests {
			holding := slices.DeleteFunc(slices.Clone(situations), func(s situation) bool { return !s.atom.Holds(test) })
			failing := slices.DeleteFunc(slices.Clone(situations), func(s situation) bool { return s.atom.Holds(test) })
			if len(holding) > 0 && len(failing) > 0 {
				return &decision{test: test, then: p.decide(holding, tests, names), otherwise: p.decide(failing, tests, names)}
			}
		}
	}
	for i := 0; i+1 < len(leaf.steps); i++ {
		choice := leaf.steps[i]
		name := "picks-" + choice.action
		if leaf.steps[i+1].action == choice.action {
			name = "reaches-" + names[choice.to]
		}
		p.choices[choice] = number(&p.Tests, name)
	}
	return leaf
}

// number returns the index of an item, which it adds if it is new.
func number[T comparable](items *[]T, item T) int {
	if !slices.Contains(*items, item) {
		*items = append(*items, item)
	}
	return slices.Index(*items, item)
}

// next returns what the process does at a place, given the values of the tests.
func (p *Process) next(at int, holds func(test int) bool) step {
	d := p.places[at].decision
	for d.then != nil {
		if holds(d.test) {
			d = d.then
		} else {
			d = d.otherwise
		}
	}
	for i, choice := range d.steps {
		if i == len(d.steps)-1 || holds(p.choices[choice]) {
			return choice
		}
	}
	return step{Wait, at}
}

// used returns the tests that some decision reads.
func (p *Process) used() (tests []int) {
	var walk func(*decision)
	walk = func(d *decision) {
		if d.then != nil {
			tests = append(tests, d.test)
			walk(d.then)
			walk(d.otherwise)
		}
		for i := 0; i+1 < len(d.steps); i++ {
			tests = append(tests, p.choices[d.steps[i]])
		}
	}
	for _, place := range p.places {
		walk(place.decision)
	}
	slices.Sort(tests)
	return slices.Compact(tests)
}
