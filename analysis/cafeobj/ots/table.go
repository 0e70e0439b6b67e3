package ots

import (
	"math/bits"
	"slices"

	"lemmata/analysis/term"
)

// maxValuesPerVariable bounds how many values a table tries for one variable.
const maxValuesPerVariable = 48

// Vocabulary numbers formulas and their variables for the learner, which knows
// only the numbers. Any variable of the state sort is the state.
type Vocabulary struct {
	system    *System
	atoms     []atom
	variables []*term.Term
}

type atom struct {
	formula *term.Term
	// numbers are those of the variables that are not the state.
	numbers []int
	// variables are those, and then the state.
	variables []*term.Term
}

// NewVocabulary returns an empty vocabulary.
func NewVocabulary(system *System) *Vocabulary { return &Vocabulary{system: system} }

// Number returns the number of a formula, which it adds if need be.
func (v *Vocabulary) Number(formula *term.Term) int {
	if i := slices.IndexFunc(v.atoms, func(a atom) bool { return a.formula.Equal(formula) }); i >= 0 {
		return i
	}
	a := atom{formula: formula}
	var states []*term.Term
	for _, variable := range term.Variables(formula) {
		if v.system.IsState(variable) {
			states = append(states, variable)
			continue
		}
		if !slices.ContainsFunc(v.variables, variable.Equal) {
			v.variables = append(v.variables, variable)
		}
		a.numbers, a.variables = append(a.numbers, slices.IndexFunc(v.variables, variable.Equal)), append(a.variables, variable)
	}
	a.variables = append(a.variables, states...)
	v.atoms = append(v.atoms, a)
	return len(v.atoms) - 1
}

// Formula returns the formula with a number.
func (v *Vocabulary) Formula(atom int) *term.Term { return v.atoms[atom].formula }

// Variables returns the numbers of the variables of a formula, but for the state.
func (v *Vocabulary) Variables(atom int) []int { return v.atoms[atom].numbers }

// Table evaluates a vocabulary in up to 64 states of a world. A variable
// ranges over the small values of its sort and those that the states hold.
type Table struct {
	world      *World
	vocabulary *Vocabulary
	states     []*state
	parts      []*term.Term
	cost       int
	domains    map[int][]*term.Term
}

// Table returns the table of some states.
func (w *World) Table(vocabulary *Vocabulary, states []int) *Table {
	t := &Table{world: w, vocabulary: vocabulary, domains: map[int][]*term.Term{}}
	for _, id := range states {
		t.states, t.parts = append(t.states, w.states[id]), append(t.parts, w.states[id].parts...)
	}
	t.cost = len(t.parts) / len(states) / partsPerCost
	slices.SortFunc(t.parts, term.ByID)
	t.parts = slices.Compact(t.parts)
	return t
}

// DataTable returns a table with one row, for formulas that mention no state.
func (w *World) DataTable(vocabulary *Vocabulary) *Table {
	return &Table{world: w, vocabulary: vocabulary, domains: map[int][]*term.Term{}, states: []*state{nil}}
}

// States counts the states.
func (t *Table) States() int { return len(t.states) }

// partsPerCost is how many values in a state add one to the cost of an evaluation.
const partsPerCost = 6

// Cost estimates the time of one evaluation, which grows with the state.
func (t *Table) Cost() int { return 1 + t.cost }

// Values counts the values of a variable.
func (t *Table) Values(variable int) int { return len(t.domain(variable)) }

func (t *Table) domain(variable int) []*term.Term {
	values, ok := t.domains[variable]
	if !ok {
		values = t.world.candidates(t.vocabulary.variables[variable].Sort, t.parts)
		values = values[:min(len(values), maxValuesPerVariable)]
		t.domains[variable] = values
	}
	return values
}

// Evaluate returns in which of the wanted states a formula is true and in
// which it is false, one bit each. assignment picks a value for each variable.
func (t *Table) Evaluate(number int, assignment []int, wanted uint64) (holds, fails uint64) {
	w, a := t.world, t.vocabulary.atoms[number]
	values := make([]*term.Term, len(a.variables))
	for i, variable := range a.numbers {
		values[i] = t.domain(variable)[assignment[variable]]
	}
	for wanted != 0 {
		bit := bits.TrailingZeros64(wanted)
		answered := wanted // all at once, if the formula has no state
		for i := len(a.numbers); i < len(values); i++ {
			values[i], answered = t.states[bit].constant, 1<<bit
		}
		switch w.evaluate(w.instantiate(a.formula, a.variables, values)) {
		case w.reducer.True:
			holds |= answered
		case w.reducer.False:
			fails |= answered
		}
		wanted &^= answered
	}
	return holds, fails
}
