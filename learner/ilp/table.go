// Package ilp learns clauses that hold in the reachable states of a system.
//
// [Evidence] evaluates formulas over states and assignments, one word of bits for
// 64 states, and only as far as some question needs. [Evidence.Shortest] takes a
// stuck case as a negative example and finds the shortest parts of it that no
// state satisfies; their negations are invariants.
//
// [Examples] are the same facts as rows of bits, for searches that know nothing of
// terms: generalising a bottom clause, covering, and separating.
package ilp

import (
	"math"
	"math/bits"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// TableSize is how many states a table may have.
const TableSize = 64

// Table is some states of one world. With none, it has one row for formulas about data.
type Table struct {
	World  machine.World
	States []int
	// Counted marks the states that add to the support of a clause. Any can refute it.
	Counted uint64

	// parts are the values that the states hold, and bySort those of a sort with its small ones.
	parts   []held
	bySort  map[*term.Sort][]held
	cost    int
	columns map[*term.Term]*column
}

// held is a value, and the states in which it is worth trying.
type held struct {
	value  *term.Term
	states uint64
}

// Deal returns tables that each have early and late states alike, so that the
// first one refutes most of what is false.
func Deal(w machine.World, states []int, counted func(state int) bool) []*Table {
	tables := make([]*Table, (len(states)+TableSize-1)/TableSize)
	for n, state := range states {
		if n < len(tables) {
			tables[n] = &Table{World: w}
		}
		t := tables[n%len(tables)]
		if t.States = append(t.States, state); counted(state) {
			t.Counted |= 1 << (len(t.States) - 1)
		}
	}
	return tables
}

// All has a bit for each row.
func (t *Table) All() uint64 { return math.MaxUint64 >> (TableSize - max(1, len(t.States))) }

// partsPerCost is how many values in a state add one to the cost of an evaluation.
const partsPerCost = 8

func (t *Table) gather() {
	if t.bySort != nil {
		return
	}
	places := map[*term.Term]int{}
	for row, state := range t.States {
		for _, part := range term.Parts(t.World.Answers(state)...) {
			t.parts = include(t.parts, places, part, 1<<row)
			t.cost++
		}
	}
	t.bySort, t.cost = map[*term.Sort][]held{}, 1+t.cost/max(1, len(t.States))/partsPerCost
}

func include(values []held, places map[*term.Term]int, value *term.Term, states uint64) []held {
	if _, known := places[value]; !known {
		places[value], values = len(values), append(values, held{value: value})
	}
	values[places[value]].states |= states
	return values
}

// values returns the small values of a sort and then, unless it is a range, those that the states hold.
func (t *Table) values(sort *term.Sort, isRange bool) []held {
	values, known := t.bySort[sort]
	if !known {
		places := map[*term.Term]int{}
		for _, value := range t.World.Domain(sort) {
			values = include(values, places, value, t.All())
		}
		for _, part := range t.parts {
			if part.value.Sort.Leq(sort) && !isRange {
				values = include(values, places, part.value, part.states)
			}
		}
		t.bySort[sort] = values
	}
	return values
}

// column has the value of a term, or nil, in each state that it is known for.
type column struct {
	known  uint64
	values [TableSize]*term.Term
}

// maxColumns is how many a table keeps.
const maxColumns = 512

// column returns that of a shared term, whose only variable, if any, is the state. It
// works on the values of the arguments, which recur, and not on the states, which do not.
func (t *Table) column(formula *term.Term, wanted uint64) *column {
	c := t.columns[formula]
	if c == nil {
		if c = new(column); t.columns == nil || len(t.columns) == maxColumns {
			t.columns = map[*term.Term]*column{}
		}
		t.columns[formula] = c
	}
	t.fill(c, formula, wanted&^c.known)
	return c
}

func (t *Table) fill(c *column, formula *term.Term, wanted uint64) {
	if c.known |= wanted; wanted == 0 {
		return
	}
	var columns [6]*column
	var values [6]*term.Term
	below, args, store := columns[:0], values[:0], t.World.Store()
	for _, arg := range formula.Args {
		below, args = append(below, t.column(arg, wanted)), append(args, nil)
	}
	var value *term.Term
	for first := true; wanted != 0; wanted, first = wanted&(wanted-1), false {
		row, changed := bits.TrailingZeros64(wanted), first
		for i, arg := range below {
			args[i], changed = arg.values[row], changed || args[i] != arg.values[row]
		}
		switch {
		case formula.IsVariable():
			value = t.World.Constant(t.States[row])
		case len(args) == 0 && first:
			value = t.World.Evaluate(formula)
		case slices.Contains(args, nil): // it may have a value all the same
			value = t.World.Evaluate(t.at(formula, row))
		case changed:
			value = t.World.Evaluate(store.Apply(formula.Op, args...))
		}
		c.values[row] = value
	}
}

func (t *Table) at(formula *term.Term, row int) *term.Term {
	if states := term.Variables(formula); len(states) > 0 {
		return t.World.Store().Substitute(formula, states, []*term.Term{t.World.Constant(t.States[row])})
	}
	return formula
}

// Evaluate returns the wanted states in which a shared formula is true, and those in
// which it is false. Its only variable, if any, is the state.
func (t *Table) Evaluate(formula *term.Term, wanted uint64) (holds, fails uint64) {
	var c column
	t.fill(&c, formula, wanted)
	for row, value := range c.values {
		if value != nil && value.Is(term.True) {
			holds |= 1 << row
		} else if value != nil && value.Is(term.False) {
			fails |= 1 << row
		}
	}
	return holds, fails
}

// Interleave returns the tables of several samples, which take turns.
func Interleave(samples ...[]*Table) (tables []*Table) {
	for turn := 0; slices.ContainsFunc(samples, func(s []*Table) bool { return turn < len(s) }); turn++ {
		for _, sample := range samples {
			if turn < len(sample) {
				tables = append(tables, sample[turn])
			}
		}
	}
	return tables
}
