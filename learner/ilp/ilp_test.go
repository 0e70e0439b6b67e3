package ilp_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"lemmata/learner/ilp"
)

// Each state of a lock is a row: whether processes 0 and 1 are inside, then
// whether the lock is free. A ? cannot be evaluated.
type rows []string

const (
	insideI = iota
	insideJ
	free
	same
)

func variables(atom int) []int { return [][]int{{0}, {1}, nil, {0, 1}}[atom] }

func (r rows) States() int    { return len(r) }
func (r rows) Cost() int      { return 1 }
func (r rows) Values(int) int { return 2 }
func (r rows) Evaluate(atom int, assignment []int, wanted uint64) (holds, fails uint64) {
	for state, row := range r {
		value := byte('n')
		switch {
		case atom == free:
			value = row[2]
		case atom != same:
			value = row[assignment[atom]]
		case assignment[0] == assignment[1]:
			value = 'y'
		}
		switch value {
		case 'y':
			holds |= 1 << state
		case 'n':
			fails |= 1 << state
		}
	}
	return holds & wanted, fails & wanted
}

func evidence(budget int, tables ...rows) *ilp.Evidence {
	e := ilp.NewEvidence(variables, budget)
	for _, table := range tables {
		e.Add(table, 1<<len(table)-1)
	}
	return e
}

var (
	lock       = rows{"nny", "ynn", "nyn"}
	whileFree  = ilp.Conjunction{{Atom: insideJ, Positive: true}, {Atom: free, Positive: true}}
	twoInside  = ilp.Conjunction{{Atom: insideI, Positive: true}, {Atom: insideJ, Positive: true}, {Atom: same}}
	everything = func(ilp.Clause) bool { return true }
)

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		evidence    *ilp.Evidence
		conjunction ilp.Conjunction
		want        ilp.Verdict
	}{
		"no state has it":                    {evidence(1000, lock), twoInside, ilp.Verdict{Excluded: 3}},
		"a later table has it":               {evidence(1000, lock, rows{"yyn"}), twoInside, ilp.Verdict{Satisfied: true}},
		"an unknown value does not count":    {evidence(1000, lock, rows{"ny?", "nn?"}), whileFree, ilp.Verdict{Excluded: 4}},
		"nor does what the budget left over": {evidence(60, lock, lock, lock, lock), whileFree, ilp.Verdict{Excluded: 3}},
	} {
		if got := c.evidence.Test(t.Context(), c.conjunction); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestShortest(t *testing.T) {
	stuck := ilp.Conjunction{{Atom: insideI}, {Atom: same}, whileFree[0], whileFree[1]}
	if diff := cmp.Diff([]ilp.Clause{{Denies: whileFree, Support: 3}}, evidence(1000, lock).Shortest(t.Context(), stuck, everything)); diff != "" {
		t.Error(diff)
	}
	if got := evidence(1000, lock).Shortest(t.Context(), stuck[:3], everything); got != nil {
		t.Errorf("a reachable case gives %v", got)
	}
	// Nothing that contains an unwanted clause is offered in its place.
	if got := evidence(1000, lock).Shortest(t.Context(), stuck, func(c ilp.Clause) bool { return len(c.Denies) > 2 }); got != nil {
		t.Errorf("got %v", got)
	}
}
