// Package ilp learns clauses that hold in the reachable states of a system.
//
// It sees atoms and variables as numbers and states as bits, so that it serves
// every language. [Evidence] tabulates atoms over states and assignments, one
// word of bits for 64 states, and only as far as some question needs.
// [Evidence.Shortest] takes a stuck case as a negative example and finds the
// shortest parts of it that no state satisfies; their negations are invariants.
package ilp

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// Table evaluates atoms in up to 64 states.
type Table interface {
	States() int
	// Cost is the price, from 1, of evaluating one atom in one state.
	Cost() int
	// Values counts the values that a variable ranges over in these states.
	Values(variable int) int
	// Evaluate returns the wanted states in which an atom is true, and those in
	// which it is false; in the others it could not be evaluated. assignment
	// holds the index of a value for each variable.
	Evaluate(atom int, assignment []int, wanted uint64) (holds, fails uint64)
}

// TableSize is how many states a table may have.
const TableSize = 64

// Literal is an atom or its negation.
type Literal struct {
	Atom     int
	Positive bool
}

// Conjunction is satisfied by a state if some assignment makes all its
// literals true there.
type Conjunction []Literal

// Evidence is a sample of reachable states. It belongs to one goroutine.
type Evidence struct {
	variables func(atom int) []int
	tables    []*table
	// budget is what is left to spend on evaluations.
	budget int
}

type table struct {
	Table
	// counted marks the states that no other table has too.
	counted uint64
	cells   map[cellKey]cell
}

// cellKey is an atom with a value for each of its variables.
type cellKey struct {
	atom   int
	values uint64
}

type cell struct{ asked, holds, fails uint64 }

// NewEvidence returns evidence with no tables yet. variables lists those of an
// atom, and budget bounds the evaluations of atoms in states.
func NewEvidence(variables func(atom int) []int, budget int) *Evidence {
	return &Evidence{variables: variables, budget: budget}
}

// Add takes in more states. Only those marked as counted add to the support of
// a clause, but any of them can refute it.
func (e *Evidence) Add(t Table, counted uint64) {
	e.tables = append(e.tables, &table{Table: t, counted: counted, cells: map[cellKey]cell{}})
}

// Verdict is what the evidence says of a conjunction.
type Verdict struct {
	// Satisfied is set if some state satisfies it.
	Satisfied bool
	// Excluded counts the states that are known not to. A state in which it
	// could not be evaluated, or that the budget did not reach, does not count.
	Excluded int
}

// questionShare is the part of the remaining budget that one question may use.
const questionShare = 4

// Test looks for a state that satisfies a conjunction.
func (e *Evidence) Test(ctx context.Context, conjunction Conjunction) (verdict Verdict) {
	j := join{Evidence: e, floor: e.budget - e.budget/questionShare}
	j.plan(conjunction)
	for _, j.table = range e.tables {
		j.doubtful = 0
		all := uint64(math.MaxUint64) >> (TableSize - j.table.States())
		if j.search(0, all, all) {
			return Verdict{Satisfied: true}
		}
		if e.budget < j.floor || ctx.Err() != nil {
			break
		}
		verdict.Excluded += bits.OnesCount64(j.table.counted &^ j.doubtful)
	}
	return verdict
}

// join is the search for an assignment that satisfies a conjunction.
type join struct {
	*Evidence
	table      *table
	steps      []step
	assignment []int
	// doubtful marks the states that might satisfy it.
	doubtful uint64
	floor    int
}

// step tries each value of a variable or, if that is negative, tests a literal.
type step struct {
	variable int
	literal  Literal
}

// plan tests each literal as soon as its variables have values, and takes the
// literal that needs the fewest more first.
func (j *join) plan(conjunction Conjunction) {
	var bound []int
	unbound := func(l Literal) []int {
		return slices.DeleteFunc(slices.Clone(j.variables(l.Atom)), func(v int) bool { return slices.Contains(bound, v) })
	}
	for rest := slices.Clone(conjunction); len(rest) > 0; {
		next := slices.MinFunc(rest, func(a, b Literal) int { return len(unbound(a)) - len(unbound(b)) })
		for _, variable := range unbound(next) {
			bound, j.steps = append(bound, variable), append(j.steps, step{variable: variable})
		}
		j.steps = append(j.steps, step{variable: -1, literal: next})
		rest = slices.DeleteFunc(rest, func(l Literal) bool { return l == next })
	}
	j.assignment = make([]int, slices.Max(append(bound, 0))+1)
}

// search reports whether the remaining steps can be satisfied. In the possible
// states no literal so far is false, and in the sure ones all are true.
func (j *join) search(at int, possible, sure uint64) bool {
	switch {
	case possible == 0 || j.budget < j.floor:
		return false
	case at == len(j.steps):
		j.doubtful |= possible
		return sure != 0
	}
	s := j.steps[at]
	if s.variable < 0 {
		holds, fails := j.lookUp(s.literal, possible)
		return j.search(at+1, possible&^fails, sure&holds)
	}
	values := j.table.Values(s.variable)
	if values == 0 {
		j.doubtful |= possible
	}
	for j.assignment[s.variable] = range values {
		if j.search(at+1, possible, sure) {
			return true
		}
	}
	return false
}

func (j *join) lookUp(l Literal, wanted uint64) (holds, fails uint64) {
	key := cellKey{atom: l.Atom}
	for _, variable := range j.variables(l.Atom) {
		key.values = key.values*uint64(j.table.Values(variable)) + uint64(j.assignment[variable])
	}
	c := j.table.cells[key]
	j.budget--
	if missing := wanted &^ c.asked; missing != 0 {
		holds, fails = j.table.Evaluate(l.Atom, j.assignment, missing)
		c = cell{c.asked | missing, c.holds | holds, c.fails | fails}
		j.table.cells[key] = c
		j.budget -= bits.OnesCount64(missing) * j.table.Cost()
	}
	if l.Positive {
		return c.holds, c.fails
	}
	return c.fails, c.holds
}
