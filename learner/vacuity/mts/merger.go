// Package mts synthesises modal transition systems from triggered scenarios,
// merges them, judges which scenarios are vacuous, and learns scenarios that
// end the vacuity.
//
// A step that a scenario requires is a duty. A state of the product is dead if
// some duty has no way to a state that is not, and the merge is the rest. The
// product is never built: each question looks at the states that it needs, of
// the scenarios that can affect its answer.
package mts

import (
	"context"
	"fmt"

	"lemmata/analysis/scenario"
)

// Limits, in counts so that a result is the same on every machine.
const (
	maxOrders = 2000   // of the items of a chart
	maxStates = 20_000 // of one scenario; below the surrogates, so that runes can number them
	// A step is about the work of making one state of a product.
	maxSteps      = 500_000 // for one question
	maxTotalSteps = 5_000_000
)

// LimitError says that a question is undecided.
type LimitError struct {
	Limit int
	// Unit is what is counted, in the singular, and Of what it is counted for.
	Unit, Of string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("past the limit of %d %ss %s", e.Limit, e.Unit, e.Of)
}

// Merger keeps what composites can share, and bounds their work. It is for one goroutine.
type Merger struct {
	ctx      context.Context
	automata map[*scenario.Scenario]*automaton
	blocking map[[2]*automaton]bool

	steps, totalSteps int
	// err is why the current question has been given up. Once it is set, loops
	// end early, their results mean nothing, and nothing is remembered.
	err error
}

// NewMerger returns one whose work ends with ctx.
func NewMerger(ctx context.Context) *Merger {
	return &Merger{ctx: ctx, automata: map[*scenario.Scenario]*automaton{}, blocking: map[[2]*automaton]bool{}}
}

// begin starts a question.
func (m *Merger) begin() {
	m.steps, m.err = 0, m.ctx.Err()
}

// spend counts work, and reports whether it may go on.
func (m *Merger) spend(steps int) bool {
	const betweenLooks = 1024
	before := m.steps
	m.steps, m.totalSteps = m.steps+steps, m.totalSteps+steps
	switch {
	case m.err != nil:
	case m.steps > maxSteps:
		m.err = &LimitError{maxSteps, "step", "for one search"}
	case m.totalSteps > maxTotalSteps:
		m.err = &LimitError{maxTotalSteps, "step", "for all searches in a file"}
	case before/betweenLooks != m.steps/betweenLooks:
		m.err = m.ctx.Err()
	}
	return m.err == nil
}
