package ilp

import (
	"context"
	"slices"

	"lemmata/analysis/rewrite"
)

// Bounds on the search for clauses.
const (
	maxLength  = 5
	maxClauses = 8
)

// Clause is an invariant: it denies a conjunction.
type Clause struct {
	Denies rewrite.Case
	// Support counts the states in which it was evaluated to true.
	Support int
}

// Shortest returns the clauses that deny the shortest parts of a negative
// example that no state satisfies, and that wanted accepts. confirm has the last
// word on whether one holds. No literal of one could be dropped, since all its
// parts have been tried and found satisfied.
func (e *Evidence) Shortest(ctx context.Context, example rewrite.Case, wanted, confirm func(*Clause) bool) (clauses []Clause) {
	// Each level holds the satisfied parts of one length, as sets of indexes.
	level := []uint64{0}
	for length := 1; length <= maxLength && len(clauses) == 0; length++ {
		var next []uint64
		for _, part := range extensions(level, len(example)) {
			if ctx.Err() != nil || e.Budget < questionShare || len(clauses) == maxClauses {
				return clauses
			}
			conjunction := partOf(example, part)
			verdict := e.Test(ctx, conjunction)
			switch clause := (Clause{conjunction, verdict.Excluded}); {
			case verdict.Witness == nil && (verdict.Excluded == 0 || !wanted(&clause)):
			case verdict.Witness == nil && confirm(&clause):
				clauses = append(clauses, clause)
			default:
				next = append(next, part)
			}
		}
		level = next
	}
	return clauses
}

// extensions returns the sets that have one member more than those of a
// level, and all of whose subsets of that size are in it.
func extensions(level []uint64, members int) (sets []uint64) {
	slices.Sort(level)
	for _, set := range level {
		for member := range members {
			larger := set | 1<<member
			if set>>member == 0 && allSubsetsIn(level, larger) {
				sets = append(sets, larger)
			}
		}
	}
	return sets
}

func allSubsetsIn(level []uint64, set uint64) bool {
	for rest := set; rest != 0; rest &= rest - 1 {
		if _, found := slices.BinarySearch(level, set&^(rest&-rest)); !found {
			return false
		}
	}
	return true
}

func partOf(c rewrite.Case, set uint64) (part rewrite.Case) {
	for i, literal := range c {
		if set>>i&1 == 1 {
			part = append(part, literal)
		}
	}
	return part
}
