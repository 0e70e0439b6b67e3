package ilp

import (
	"context"
	"math/bits"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Evidence answers questions about some tables. It belongs to one goroutine.
type Evidence struct {
	outline *machine.Outline
	tables  []*Table
	// Budget is what is left to spend on evaluations.
	Budget int

	cells   map[cellKey]cell
	sources map[cellKey][]held
}

// cellKey is a term with a value for each variable but the state.
type cellKey struct {
	table *Table
	term  *term.Term
}

type cell struct{ asked, holds, fails uint64 }

// NewEvidence returns evidence that has evaluated nothing yet.
func NewEvidence(outline *machine.Outline, tables []*Table, budget int) *Evidence {
	return &Evidence{outline: outline, tables: tables, Budget: budget, cells: map[cellKey]cell{}, sources: map[cellKey][]held{}}
}

// Verdict is what the evidence says of a case.
type Verdict struct {
	// Witness is nil unless some state satisfies it.
	Witness *Witness
	// Excluded counts the states that are known not to. A state in which it
	// could not be evaluated, or that the budget did not reach, does not count.
	Excluded int
}

// Witness is where a case holds.
type Witness struct {
	Table *Table
	// Values has one for each of Variables.
	Variables, Values []*term.Term
}

// questionShare is the part of the remaining budget that one question may use.
const questionShare = 4

// Test looks for a state and an assignment that make all literals of a case true.
func (e *Evidence) Test(ctx context.Context, c rewrite.Case) (verdict Verdict) {
	j, plan := join{Evidence: e, floor: e.Budget - e.Budget/questionShare}, e.plan(c)
	for _, table := range e.tables {
		if j.run(plan, table); j.found != 0 {
			return Verdict{Witness: &Witness{table, plan.variables[1:], j.values[1:]}}
		}
		if e.Budget < j.floor || ctx.Err() != nil {
			break
		}
		verdict.Excluded += bits.OnesCount64(table.Counted &^ j.doubtful)
	}
	return verdict
}

// Satisfying returns, for each table, the states that are found to satisfy a case.
func (e *Evidence) Satisfying(ctx context.Context, c rewrite.Case) []uint64 {
	j, plan := join{Evidence: e, floor: e.Budget - e.Budget/questionShare/questionShare, exhaustive: true}, e.plan(c)
	states := make([]uint64, len(e.tables))
	for i := 0; i < len(states) && e.Budget >= j.floor && ctx.Err() == nil; i++ {
		j.run(plan, e.tables[i])
		states[i] = j.found
	}
	return states
}

// join is the search for an assignment that satisfies a case, in one table.
type join struct {
	*Evidence
	*Table
	plan
	values []*term.Term
	// found marks the states that satisfy it, and doubtful those that might.
	found, doubtful uint64
	// exhaustive keeps it going after the first is found.
	exhaustive bool
	floor      int
}

func (j *join) run(p plan, table *Table) {
	if j.Table == nil || j.World != table.World {
		j.plan = p.in(table.World.Store())
	}
	table.gather()
	j.Table, j.found, j.doubtful, j.values = table, 0, 0, make([]*term.Term, len(p.variables))
	j.search(j.steps, table.All(), table.All())
}

// search takes the remaining steps, and reports whether it is done. In the possible
// states no literal so far is false, and in the sure ones all are true.
func (j *join) search(steps []step, possible, sure uint64) bool {
	switch possible &^= j.found; {
	case possible == 0 || j.Budget < j.floor:
		return false
	case len(steps) == 0:
		j.found, j.doubtful = j.found|sure, j.doubtful|possible
		return sure != 0 && !j.exhaustive
	case steps[0].pattern == nil:
		holds, fails := j.lookUp(steps[0].Literal, possible)
		return j.search(steps[1:], possible&^fails, sure&holds)
	}
	s, before := steps[0], slices.Clone(j.values)
	candidates := j.candidates(s)
	if j.Budget -= 1 + len(candidates)/8; len(candidates) == 0 {
		j.doubtful |= possible
	}
	for _, c := range candidates {
		switch {
		case c.states&possible == 0:
		case c.value == nil:
			j.doubtful |= c.states & possible
		case term.Fit(s.pattern, c.value, j.variables, j.values, j.outline.IsConstructor):
			if j.search(steps[1:], possible&c.states, sure&c.states) {
				return true
			}
			fallthrough
		default:
			copy(j.values, before)
		}
	}
	return false
}

func (j *join) keyOf(t *term.Term) cellKey {
	return cellKey{j.Table, j.World.Store().Substitute(t, j.variables, j.values)}
}

func (j *join) candidates(s step) []held {
	if s.source == nil {
		return j.Table.values(s.pattern.Sort, slices.Contains(j.outline.Ranges, s.pattern.Sort))
	}
	key := j.keyOf(s.source)
	values, known := j.sources[key]
	if !known {
		places := map[*term.Term]int{}
		for row, value := range j.column(key.term, j.All()).values[:max(1, len(j.States))] {
			values = include(values, places, value, 1<<row)
			j.Budget -= j.cost
		}
		j.sources[key] = values
	}
	return values
}

func (j *join) lookUp(l rewrite.Literal, wanted uint64) (holds, fails uint64) {
	key := j.keyOf(l.Atom)
	c := j.cells[key]
	j.Budget--
	if missing := wanted &^ c.asked; missing != 0 {
		before := j.World.Work()
		holds, fails = j.Evaluate(key.term, missing)
		c = cell{c.asked | missing, c.holds | holds, c.fails | fails}
		j.cells[key] = c
		j.Budget -= max(bits.OnesCount64(missing)*j.cost, (j.World.Work()-before)/4)
	}
	if l.Positive {
		return c.holds, c.fails
	}
	return c.fails, c.holds
}
