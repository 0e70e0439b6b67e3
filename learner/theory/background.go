// Package theory forms a theory about typed relations, in the manner of HR3.
//
// Production rules make new concepts from old ones. A concept is a table and a
// note of how it was constructed; its formula is built only when asked for. A
// table that is empty, equal to another or within another is a conjecture.
// Random theories then tell which of those say nothing about the data.
//
// All bounds are counts, and results do not depend on the number of processors.
package theory

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// Background is what a theory is about.
type Background struct {
	Types     []Type
	Relations []Relation
}

// Type is a set of constants, numbered from 0. It has at least one.
type Type struct {
	Name string
	Size int
	// Anonymous keeps its constants out of formulas.
	Anonymous bool
	// Subject marks the one type, such as a machine's states, that conjectures
	// are about. A formula has at most one variable of it, and that is free.
	Subject bool
}

// Relation is a named table.
type Relation struct {
	Name string
	// Columns has the index of each one's type. There is at least one.
	Columns []int
	runs    []run
}

// run stands for tuples that differ only in their first column.
type run struct {
	// first is part of a set of constants, from the word of that number on.
	first []uint64
	word  int
	rest  []int
}

// Add makes the relation true of a tuple of constants.
func (r *Relation) Add(tuple ...int) {
	r.runs = append(r.runs, run{[]uint64{1 << (tuple[0] % 64)}, tuple[0] / 64, slices.Clone(tuple[1:])})
}

// AddAll is Add for each constant of a set in the first column, and much faster.
// The set is not copied, and must be no longer than the type.
func (r *Relation) AddAll(first *bitset.BitSet, rest ...int) {
	r.runs = append(r.runs, run{first.Words(), 0, slices.Clone(rest)})
}

// Random returns counterparts of the background, the same on every run, whose
// tuples are drawn at random. Every other one draws as many as there are. In
// the rest each relation is sparser or denser, since a false conjecture often
// has no counterexample at the data's own density.
func (b *Background) Random(count int) []*Background {
	theories := make([]*Background, count)
	for i := range theories {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		theories[i] = &Background{Types: b.Types}
		for _, r := range b.Relations {
			draws := 0
			for _, run := range r.runs {
				draws += table(run.first).count()
			}
			if draws = max(draws, 1); i%2 == 1 {
				draws = draws << random.IntN(7) >> 4
			}
			theories[i].Relations = append(theories[i].Relations, b.draw(r, draws, random))
		}
	}
	return theories
}

func (b *Background) draw(like Relation, draws int, random *rand.Rand) Relation {
	r, tuple := Relation{like.Name, like.Columns, make([]run, 0, draws)}, make([]int, len(like.Columns))
	for range draws {
		for i, column := range r.Columns {
			tuple[i] = random.IntN(b.Types[column].Size)
		}
		r.Add(tuple...)
	}
	return r
}

// mark sets the bits of a table at which an atom of the relation is true.
// strides has the distance between those bits for each variable.
func (r *Relation) mark(into table, arguments []Term, strides []int) {
	place := func(argument Term, constant int) (offset int, matches bool) {
		if argument.IsVariable && argument.Index < len(strides) {
			return constant * strides[argument.Index], true
		}
		return 0, argument.IsVariable || argument.Index == constant
	}
runs:
	for _, run := range r.runs {
		base := 0
		for i, constant := range run.rest {
			offset, matches := place(arguments[i+1], constant)
			if base += offset; !matches {
				continue runs
			}
		}
		if arguments[0] == (Term{true, 0}) {
			into[base/64+run.word:].add(run.first)
			continue
		}
		for i, word := range run.first {
			for ; word != 0; word &= word - 1 {
				if offset, matches := place(arguments[0], (run.word+i)*64+bits.TrailingZeros64(word)); matches {
					into.set(base + offset)
				}
			}
		}
	}
}
