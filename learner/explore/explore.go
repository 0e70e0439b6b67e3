// Package explore samples the reachable states of a transition system, in
// whatever language it is written.
//
// It searches breadth first, which misses nothing near the start, and then
// takes seeded random walks, which reach states that lie deep. Every bound is
// a count, never a time, so a sample is the same on every run.
package explore

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"lemmata/analysis/machine"
)

// Bounds limit one exploration.
type Bounds struct {
	States, Work int
	// Breadth is the share of each that the breadth-first search may use.
	Breadth float64
	Seed    uint64
}

// Sample is a set of reachable states, with the steps seen between them.
type Sample struct {
	// States are in the order found. The initial ones come first.
	States []int
	// Exhausted is set if no move leads out of the sample, and Cut if some could not be followed.
	Exhausted, Cut bool

	initial int
	steps   map[int][]Step
}

// Step is a move, and the states before and after it.
type Step struct{ From, Move, To int }

// Steps returns those that have been seen to change a state.
func (s *Sample) Steps(from int) []Step { return s.steps[from] }

// A random walk makes walkLength moves. After patience walks that find nothing, no more are made.
const walkLength, patience = 60, 24

type explorer struct {
	Sample
	machine machine.Machine
	bounds  Bounds
	random  *rand.Rand
}

// Reach samples the states of a machine, until ctx ends.
func Reach(ctx context.Context, m machine.Machine, bounds Bounds) *Sample {
	e := explorer{Sample: Sample{steps: map[int][]Step{}}, machine: m, bounds: bounds, random: rand.New(rand.NewPCG(bounds.Seed, 0))}
	for _, state := range m.Initial() {
		e.visit(state)
	}
	e.initial = len(e.States)
	expanded := 0
	for ; expanded < len(e.States) && (expanded == 0 || e.within(bounds.Breadth)) && ctx.Err() == nil; expanded++ {
		for move := range m.Moves(e.States[expanded]) {
			e.step(e.States[expanded], move)
		}
	}
	e.Exhausted = expanded == len(e.States)

	for walk, fruitless := 0, 0; !e.Exhausted && fruitless < patience && e.within(1) && ctx.Err() == nil; walk++ {
		// Walks start in turn at the beginning, anywhere, and twice at the newest state.
		starts := [...]int{e.random.IntN(e.initial), e.random.IntN(len(e.States)), len(e.States) - 1, len(e.States) - 1}
		before := len(e.States)
		if e.walk(e.States[starts[walk%len(starts)]]); len(e.States) > before {
			fruitless = 0
		} else {
			fruitless++
		}
	}
	return &e.Sample
}

// within reports whether less than a share of each bound is used.
func (e *explorer) within(share float64) bool {
	return float64(len(e.States)) < share*float64(e.bounds.States) && float64(e.machine.Work()) < share*float64(e.bounds.Work)
}

func (e *explorer) visit(state int) {
	if _, seen := e.steps[state]; !seen {
		e.steps[state], e.States = nil, append(e.States, state)
	}
}

// step returns the state after a move, which is the same one if it has no effect.
func (e *explorer) step(state, move int) int {
	next, ok := e.machine.Step(state, move)
	if e.Cut = e.Cut || !ok; !ok || next == state {
		return state
	}
	if e.visit(next); !slices.ContainsFunc(e.steps[state], func(s Step) bool { return s.Move == move }) {
		e.steps[state] = append(e.steps[state], Step{state, move, next})
	}
	return next
}

// walk has a liking of its own for each move. Walks that treat all alike stay
// near the typical state, where no queue is long and no process is slow.
func (e *explorer) walk(state int) {
	var likings, turns []float64
	for length, moved := 0, true; moved && length < walkLength; length++ {
		moves := e.machine.Moves(state)
		for len(likings) < moves {
			likings = append(likings, math.Pow(0.2+0.8*e.random.Float64(), 2))
		}
		turns = turns[:0]
		for _, liking := range likings[:moves] {
			turns = append(turns, e.random.ExpFloat64()/liking)
		}
		for moved = false; !moved && moves > 0 && e.within(1); moves-- {
			move := slices.Index(turns, slices.Min(turns))
			next := e.step(state, move)
			state, moved, turns[move] = next, next != state, math.Inf(1)
		}
	}
}
