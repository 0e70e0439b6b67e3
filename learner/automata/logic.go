// Package automata compares and learns control flow, as the automata of guarded
// Kleene algebra with tests, and turns them back into while-programs.
//
// An atom is one truth assignment to the tests. Under each atom a state accepts,
// rejects, or performs an action and moves on. Edges carry formulas, so that
// nothing here but [Tabulate] lists atoms.
package automata

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"lemmata/analysis/gkat"
)

// Limits on one Logic.
const (
	maxGates  = 4_000_000
	maxEffort = 200_000_000
)

// What an edge that is merged and a gate in the solver cost, in visits to gates.
const edgeEffort, solverEffort = 10, 100

// Atom has the value of each test, by its number. Those past its end are false.
type Atom []bool

// Holds reports whether the test of some number is true.
func (a Atom) Holds(test int) bool { return test < len(a) && a[test] }

// guard is a set of atoms, as a wire of the logic's circuit.
type guard = z.Lit

// Logic holds the guards of the automata of one job, on one goroutine.
type Logic struct {
	ctx     context.Context
	circuit *logic.C
	// names and inputs are those of the tests, by number.
	names   []string
	inputs  []guard
	numbers map[string]int
	gates   []gate
	random  *rand.Rand
	// solved has the solver's answers: an atom of the guard, or nil.
	solved map[guard]Atom
	// shared has a guard of a program's for each pattern of samples.
	shared map[uint64]guard
	walk   int32
	// effort counts the visits to gates.
	effort int
}

// gate is what is known of one variable of the circuit.
type gate struct {
	// samples are its values under 64 random atoms, which show most guards to be
	// possible without the solver.
	samples uint64
	// test is the number of an input.
	test int32
	// note is a walk's own, and is valid during the walk that wrote it.
	walk, note int32
}

// NewLogic returns a logic whose work stops when ctx ends. Tests are numbered
// in order, and programs may add more.
func NewLogic(ctx context.Context, tests ...string) *Logic {
	l := &Logic{
		ctx: ctx, circuit: logic.NewC(), numbers: map[string]int{}, solved: map[guard]Atom{}, shared: map[uint64]guard{},
		random: rand.New(rand.NewPCG(1, 1)), gates: []gate{{}, {samples: ^uint64(0)}},
	}
	for _, name := range tests {
		l.input(name)
	}
	return l
}

// stop unwinds the work in hand, up to the exported function that defers catch.
type stop struct{ error }

func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case stop:
		*err = caught.error
	default:
		panic(caught)
	}
}

// require stops the work if it has been cancelled, or a count is past its limit.
func (l *Logic) require(count, limit int, what string) {
	if l.ctx.Err() != nil {
		panic(stop{context.Cause(l.ctx)})
	}
	if count > limit {
		panic(stop{fmt.Errorf("stopped at the limit of %d %s", limit, what)})
	}
}

func (l *Logic) spend(effort int) {
	l.effort += effort
	l.require(l.effort, maxEffort, "steps of work on guards")
}

func (l *Logic) input(name string) guard {
	number, known := l.numbers[name]
	if !known {
		number = len(l.names)
		l.numbers[name], l.names, l.inputs = number, append(l.names, name), append(l.inputs, l.circuit.Lit())
		l.gates = append(l.gates, gate{samples: l.random.Uint64(), test: int32(number)})
	}
	return l.inputs[number]
}

func (l *Logic) always() guard { return l.circuit.T }

func (l *Logic) never() guard { return l.circuit.F }

func (l *Logic) and(a, b guard) guard {
	both := l.circuit.And(a, b)
	if int(both.Var()) == len(l.gates) {
		l.require(len(l.gates), maxGates, "connectives in guards")
		l.gates = append(l.gates, gate{samples: l.samples(a) & l.samples(b)})
	}
	return both
}

func (l *Logic) or(a, b guard) guard { return l.and(a.Not(), b.Not()).Not() }

func (l *Logic) choose(test, then, otherwise guard) guard {
	if then == otherwise {
		return then
	}
	return l.or(l.and(test, then), l.and(test.Not(), otherwise))
}

func (l *Logic) guardOf(t *gkat.Test) guard {
	switch t.Op {
	case gkat.Primitive:
		return l.input(t.Name)
	case gkat.Negation:
		return l.guardOf(t.Parts[0]).Not()
	}
	whole, join := l.always(), l.and
	if t.Op == gkat.Disjunction {
		whole, join = l.never(), l.or
	}
	for _, part := range t.Parts {
		whole = join(whole, l.guardOf(part))
	}
	return whole
}

func (l *Logic) samples(g guard) uint64 {
	if g.IsPos() {
		return l.gates[g.Var()].samples
	}
	return ^l.gates[g.Var()].samples
}

// valuation returns the function that tells which guards hold of an atom. It is
// good until the next walk over the circuit.
func (l *Logic) valuation(atom Atom) func(guard) bool {
	l.walk++
	return func(g guard) bool { return l.holds(g, atom) }
}

func (l *Logic) holds(g guard, atom Atom) bool {
	if g.Var() == l.always().Var() {
		return g == l.always()
	}
	at := &l.gates[g.Var()]
	if at.walk != l.walk {
		at.walk, at.note, l.effort = l.walk, 0, l.effort+1
		if a, b := l.circuit.Ins(g); a == z.LitNull && atom.Holds(int(at.test)) || a != z.LitNull && l.holds(a, atom) && l.holds(b, atom) {
			at.note = 1
		}
	}
	return (at.note == 1) == g.IsPos()
}
