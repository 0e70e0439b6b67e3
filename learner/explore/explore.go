// Package explore samples the reachable states of a transition system, in
// whatever language it is written.
//
// It searches breadth first, which misses nothing near the start, and then
// takes seeded random walks, which reach states that lie deep. Every bound is
// a count, never a time, so a sample is the same on every run.
package explore

import (
	"context"
	"math/rand/v2"
)

// Machine is a finite instance of a transition system. It numbers its states,
// giving one number to states that cannot be told apart.
type Machine interface {
	Initial() []int
	// Moves counts the moves to try in a state.
	Moves(state int) int
	// Step returns the state after a move, or false if it cannot tell. A move
	// that is not enabled leaves the state as it is.
	Step(state, move int) (next int, ok bool)
	// Work measures all that the machine has computed so far.
	Work() int
}

// Bounds limit one exploration. The breadth-first search may use half of each.
type Bounds struct {
	States, Work int
	Seed         uint64
}

// Sample is a set of reachable states.
type Sample struct {
	// States are in the order found.
	States []int
	// Exhausted is set if no move leads out of the sample.
	Exhausted bool
}

// walkLength is how many moves a random walk makes.
const walkLength = 40

type explorer struct {
	machine Machine
	bounds  Bounds
	sample  Sample
	seen    map[int]bool
}

// Reach samples the states of a machine. The only error is that of ctx.
func Reach(ctx context.Context, machine Machine, bounds Bounds) (Sample, error) {
	e := explorer{machine: machine, bounds: bounds, seen: map[int]bool{}}
	initial := machine.Initial()
	for _, state := range initial {
		e.visit(state)
	}
	expanded := 0
	for ; expanded < len(e.sample.States) && e.within(2) && ctx.Err() == nil; expanded++ {
		state := e.sample.States[expanded]
		for move := range machine.Moves(state) {
			if next, ok := machine.Step(state, move); ok {
				e.visit(next)
			}
		}
	}
	e.sample.Exhausted = expanded == len(e.sample.States)

	// Walks start in turn from the beginning and from the newest state.
	random := rand.New(rand.NewPCG(bounds.Seed, 0))
	for walk := 0; !e.sample.Exhausted && walk < bounds.States && e.within(1) && ctx.Err() == nil; walk++ {
		start := initial[random.IntN(len(initial))]
		if walk%4 == 3 {
			start = e.sample.States[len(e.sample.States)-1]
		}
		e.walk(start, random)
	}
	return e.sample, ctx.Err()
}

// within reports whether less than one part in so many of each bound is used.
func (e *explorer) within(parts int) bool {
	return len(e.sample.States)*parts < e.bounds.States && e.machine.Work()*parts < e.bounds.Work
}

func (e *explorer) visit(state int) {
	if !e.seen[state] {
		e.seen[state], e.sample.States = true, append(e.sample.States, state)
	}
}

// walk takes only moves that change the state: most are not enabled.
func (e *explorer) walk(state int, random *rand.Rand) {
	for moved, length := true, 0; moved && length < walkLength && e.within(1); length++ {
		moved = false
		for _, move := range random.Perm(e.machine.Moves(state)) {
			if next, ok := e.machine.Step(state, move); ok && next != state {
				state, moved = next, true
				e.visit(state)
				break
			}
		}
	}
}
