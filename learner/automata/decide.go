package automata

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// Limits on deciding one guard.
const (
	maxGuessSteps = 2000
	maxSolveTime  = 2 * time.Second
)

func (l *Logic) possible(g guard) bool { return l.samples(g) != 0 || l.example(g) != nil }

func (l *Logic) overlap(a, b guard) bool { return l.possible(l.and(a, b)) }

// share returns an earlier guard with the same atoms, if one is easy to find.
// Edges that are built from the same wires are then equal without the solver.
func (l *Logic) share(g guard) guard {
	if l.samples(g)&1 == 1 {
		return l.share(g.Not()).Not()
	}
	if earlier, found := l.shared[l.samples(g)]; found && !l.possible(l.choose(g, earlier.Not(), earlier)) {
		return earlier
	}
	l.shared[l.samples(g)] = g
	return g
}

// example returns an atom of a guard, or nil if it has none.
func (l *Logic) example(g guard) Atom {
	if g == l.never() {
		return nil
	}
	if samples := l.samples(g); samples != 0 {
		atom, first := make(Atom, len(l.inputs)), bits.TrailingZeros64(samples)
		for i, input := range l.inputs {
			atom[i] = l.samples(input)>>first&1 == 1
		}
		return atom
	}
	atom, known := l.solved[g]
	if !known {
		if atom = l.guess(g); atom == nil {
			atom = l.solve(g)
		}
		l.solved[g] = atom
	}
	return atom
}

// guess looks for an atom of a guard without going back on a choice that once
// worked. That mostly finds one if there is any, in far less time than the solver
// takes to be set up.
func (l *Logic) guess(g guard) Atom {
	l.walk++
	var made []guard
	steps := 0
	var establish func(guard) bool
	establish = func(g guard) bool {
		at := &l.gates[g.Var()]
		if steps++; at.walk == l.walk {
			return at.note == int32(g)
		}
		before := len(made)
		at.walk, at.note, made = l.walk, int32(g), append(made, g)
		switch a, b := l.circuit.Ins(g); {
		case steps > maxGuessSteps:
		case a == z.LitNull, g.IsPos() && establish(a) && establish(b), !g.IsPos() && (establish(a.Not()) || establish(b.Not())):
			return true
		}
		for _, undone := range made[before:] {
			l.gates[undone.Var()].walk = 0
		}
		made = made[:before]
		return false
	}
	found := establish(g)
	if l.spend(steps); !found {
		return nil
	}
	atom := make(Atom, len(l.inputs))
	for _, g := range made {
		if a, _ := l.circuit.Ins(g); a == z.LitNull {
			atom[l.gates[g.Var()].test] = g.IsPos()
		}
	}
	return atom
}

// solve gives a fresh solver just the gates that a guard depends on.
func (l *Logic) solve(g guard) Atom {
	l.walk++
	solver := gini.NewVc(64, 128)
	add := func(clause ...z.Lit) {
		for _, literal := range clause {
			solver.Add(literal)
		}
		solver.Add(z.LitNull)
	}
	var tests []*gate
	var variables int32
	var encode func(guard) z.Lit
	encode = func(g guard) z.Lit {
		at := &l.gates[g.Var()]
		if at.walk != l.walk {
			variables++
			at.walk, at.note = l.walk, variables
			if a, b := l.circuit.Ins(g); a == z.LitNull {
				tests = append(tests, at)
			} else {
				both, a, b := z.Var(at.note).Pos(), encode(a), encode(b)
				add(both.Not(), a)
				add(both.Not(), b)
				add(both, a.Not(), b.Not())
			}
		}
		if g.IsPos() {
			return z.Var(at.note).Pos()
		}
		return z.Var(at.note).Neg()
	}
	add(encode(g))
	l.spend(solverEffort * int(variables))
	switch solver.Try(maxSolveTime) {
	case -1:
		return nil
	case 0:
		panic(stop{fmt.Errorf("stopped at the limit of %v for deciding one guard", maxSolveTime)})
	}
	atom := make(Atom, len(l.inputs))
	for _, at := range tests {
		atom[at.test] = solver.Value(z.Var(at.note).Pos())
	}
	return atom
}
