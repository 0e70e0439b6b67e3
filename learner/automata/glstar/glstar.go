// Package glstar has GL*, the algorithm of Zetzsche, Silva and Sammartino for
// learning GKAT automata, and Angluin's L*, which they compare it with.
//
// Both list every atom, and ask for every cell of their table, as published. They
// are the baselines that package automata's learner is measured against.
package glstar

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxCells bounds the table.
const maxCells = 50_000_000

// Algorithm is one of the two.
type Algorithm int

// The algorithms.
const (
	// GL has a column for each guarded string, and no state for rows that accept nothing.
	GL Algorithm = iota
	// L learns a Moore automaton: each word has a column for every atom that may end it.
	L
)

// Learn returns the minimal automaton of a teacher's language, and the number of
// membership queries that it took.
func Learn(ctx context.Context, algorithm Algorithm, alphabet Alphabet, teacher Teacher) (_ *Moore, queries int, err error) {
	t := &table{Alphabet: alphabet, algorithm: algorithm, teacher: teacher}
	t.addColumns(nil)
	t.promote(&row{})
	for {
		hypothesis, err := t.close(ctx)
		if err != nil {
			return nil, t.queries, err
		}
		wrong := teacher.Counterexample(hypothesis)
		if wrong == nil {
			return hypothesis, t.queries, nil
		}
		for i := range wrong.Letters {
			if suffix := wrong.Letters[i:]; algorithm == L {
				t.addColumns(suffix)
			} else {
				t.addColumn(Trace{suffix, wrong.Atom})
			}
		}
	}
}

// table is an observation table. Its first columns are the atoms.
type table struct {
	Alphabet
	algorithm Algorithm
	teacher   Teacher
	columns   []Trace
	// upper has a row for each state. They stay distinct, so the table is always consistent.
	upper   []*row
	queries int
}

type row struct {
	word []int
	// cells has a 0 or a 1 for each column that has been asked for.
	cells string
	// successors of an upper row are indexed by letter.
	successors []*row
}

func (t *table) addColumn(column Trace) {
	if !slices.ContainsFunc(t.columns, func(c Trace) bool { return c.Atom == column.Atom && slices.Equal(c.Letters, column.Letters) }) {
		t.columns = append(t.columns, column)
	}
}

func (t *table) addColumns(letters []int) {
	for atom := range t.Atoms {
		t.addColumn(Trace{letters, atom})
	}
}

func (t *table) promote(r *row) {
	t.upper = append(t.upper, r)
	for letter := range t.letters() {
		r.successors = append(r.successors, &row{word: append(slices.Clip(r.word), letter)})
	}
}

func (t *table) fill(r *row) {
	added := make([]byte, len(t.columns)-len(r.cells))
	for i, column := range t.columns[len(r.cells):] {
		if added[i] = '0'; t.teacher.Member(r.word, column) {
			added[i] = '1'
		}
	}
	r.cells, t.queries = r.cells+string(added), t.queries+len(added)
}

// close fills the table, moves up each row that needs a state, and returns the hypothesis.
func (t *table) close(ctx context.Context) (*Moore, error) {
	states := map[string]int{}
	for state, r := range t.upper {
		t.fill(r)
		states[r.cells] = state
	}
	m := &Moore{Alphabet: t.Alphabet}
	for state := 0; state < len(t.upper); state++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if len(t.upper)*t.letters()*len(t.columns) > maxCells {
			return nil, fmt.Errorf("stopped at the limit of %d membership queries", maxCells)
		}
		accepts, next := make([]bool, t.Atoms), make([]int, t.letters())
		for atom := range accepts {
			accepts[atom] = t.upper[state].cells[atom] == '1'
		}
		for letter, r := range t.upper[state].successors {
			t.fill(r)
			to, known := states[r.cells]
			switch {
			case t.algorithm == GL && !strings.Contains(r.cells, "1"):
				to = nowhere
			case !known:
				to, states[r.cells] = len(t.upper), len(t.upper)
				t.promote(r)
			}
			next[letter] = to
		}
		m.Accepts, m.Next = append(m.Accepts, accepts), append(m.Next, next)
	}
	return m, nil
}
