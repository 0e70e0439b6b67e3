package glstar

import (
	"fmt"
	"testing"

	"lemmata/analysis/gkat"
	"lemmata/learner/automata"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var t1, p1, p2 = gkat.Is("t1"), gkat.Do("p1"), gkat.Do("p2")

// families has the published membership queries, for 1 to 9 tests.
var families = []struct {
	program *gkat.Program
	actions []string
	queries [2][9]int
}{
	{gkat.If(t1, p1, p2), []string{"p1", "p2", "p3"}, [2][9]int{
		GL: {26, 100, 392, 1552, 6176, 24640, 98432, 393472, 1573376},
		L:  {114, 444, 1752, 6960, 27744, 110784, 442752, 1770240, 7079424},
	}},
	{gkat.Seq(gkat.While(t1, p1), p2), []string{"p1", "p2"}, [2][9]int{
		GL: {36, 102, 330, 1170, 4386, 16962, 66690, 264450, 1053186},
		L:  {78, 300, 1176, 4656, 18528, 73920, 295296, 1180416, 4720128},
	}},
}

func logicOf(t *testing.T, tests int) *automata.Logic {
	var names []string
	for i := range tests {
		names = append(names, fmt.Sprint("t", i+1))
	}
	return automata.NewLogic(t.Context(), names...)
}

type counter struct {
	*Moore
	asked int
}

func (c *counter) Member(prefix []int, rest Trace) bool {
	c.asked++
	return c.Moore.Member(prefix, rest)
}

func TestThePublishedQueryCounts(t *testing.T) {
	for _, family := range families {
		for algorithm, counts := range family.queries {
			for i, want := range counts {
				teacher := &counter{Moore: List(must(logicOf(t, i+1).Compile(family.program)), i+1, family.actions)}
				learned, queries, err := Learn(t.Context(), Algorithm(algorithm), teacher.Alphabet, teacher)
				// L* has a state for the traces that fail.
				if err != nil || queries != want || teacher.asked != want || len(learned.Next) != 2+algorithm {
					t.Errorf("%v, algorithm %d, %d tests: %d queries, want %d (%v)", family.program, algorithm, i+1, teacher.asked, want, err)
				}
			}
		}
	}
}

func TestTheSymbolicLearnerAsksAHundredthAsMuch(t *testing.T) {
	for _, family := range families {
		l := logicOf(t, 9)
		target := must(l.Compile(family.program))
		learned := must(l.Learn(must(target.Teacher(automata.Finite))))
		t.Logf("%v: %d queries and %d hypotheses", family.program, learned.Queries, learned.Rounds)
		if 100*learned.Queries > family.queries[GL][8] || List(target, 9, family.actions).Counterexample(List(learned.Automaton, 9, family.actions)) != nil {
			t.Errorf("%v: wrong, or %d queries are too many", family.program, learned.Queries)
		}
	}
}

func TestAcceptanceUnderOneAtomIsLearned(t *testing.T) {
	target := List(must(logicOf(t, 2).Compile(gkat.Seq(p1, p1, gkat.Assert(t1)))), 2, []string{"p1"})
	for _, algorithm := range []Algorithm{GL, L} {
		learned, _, err := Learn(t.Context(), algorithm, target.Alphabet, target)
		if err != nil || !learned.Member([]int{0, 0}, Trace{Atom: 1}) || learned.Member([]int{0, 0}, Trace{Atom: 2}) {
			t.Errorf("algorithm %d: %v, %v", algorithm, learned, err)
		}
	}
}
