package ilp

import (
	"encoding/binary"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// Examples are distinct rows, each the set of the literals that are true of it. Such
// a set is also a conjunction: the most specific one that covers the row, its bottom
// clause. Each subset generalises it.
type Examples struct {
	Rows []*bitset.BitSet

	numbers map[string]int
	// columns has, for each literal, the rows that it is true of.
	columns []*bitset.BitSet
}

// NewExamples returns none, over so many literals.
func NewExamples(literals int) *Examples {
	e := &Examples{numbers: map[string]int{}}
	for range literals {
		e.columns = append(e.columns, &bitset.BitSet{})
	}
	return e
}

func keyOf(row *bitset.BitSet) string {
	var key []byte
	for _, word := range row.Words() {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return string(key)
}

// Has reports whether a row is among them. All rows must be equally long.
func (e *Examples) Has(row *bitset.BitSet) bool {
	_, has := e.numbers[keyOf(row)]
	return has
}

// Add keeps a row, unless it is among them.
func (e *Examples) Add(row *bitset.BitSet) {
	if !e.Has(row) {
		for literal := range row.EachSet() {
			e.columns[literal].Set(uint(len(e.Rows)))
		}
		e.numbers[keyOf(row)], e.Rows = len(e.Rows), append(e.Rows, row)
	}
}

// Covered returns the rows that satisfy a conjunction.
func (e *Examples) Covered(conjunction *bitset.BitSet) *bitset.BitSet {
	rows := bitset.New(uint(len(e.Rows))).SetAll()
	for literal := range conjunction.EachSet() {
		if rows.InPlaceIntersection(e.columns[literal]); rows.None() {
			break
		}
	}
	return rows
}

// Separate returns the shortest generalisations of a bottom clause that cover none
// of the rows, if it finds any within a length and a number of steps.
func (e *Examples) Separate(bottom *bitset.BitSet, longest, steps int) (found []*bitset.BitSet) {
	var extend func(chosen, allowed, covered *bitset.BitSet, room int)
	extend = func(chosen, allowed, covered *bitset.BitSet, room int) {
		if covered.None() {
			found = append(found, chosen.Clone())
			return
		}
		if room == 0 {
			return
		}
		// Some literal must exclude each row, and the likest row leaves the least choice.
		const compared = 16
		var options *bitset.BitSet
		n := 0
		for row := range covered.EachSet() {
			if options == nil || allowed.DifferenceCardinality(e.Rows[row]) < options.Count() {
				options = allowed.Difference(e.Rows[row])
			}
			if n++; n == compared {
				break
			}
		}
		allowed = allowed.Clone()
		for literal := range options.EachSet() {
			if steps--; steps > 0 && (room > 1 || covered.IntersectionCardinality(e.columns[literal]) == 0) {
				extend(chosen.Set(literal), allowed, covered.Intersection(e.columns[literal]), room-1)
				chosen.Clear(literal)
			}
			allowed.Clear(literal)
		}
	}
	for length := 0; length <= longest && len(found) == 0; length++ {
		extend(bitset.New(bottom.Len()), bottom, e.Covered(&bitset.BitSet{}), length)
	}
	return found
}

// Cover returns conjunctions that together cover all the rows, by inverse entailment.
// Each starts as the bottom clause of a row that is not covered yet, and gives up
// literals to take in other rows, the likest first, while it stays acceptable. If
// there would be too many, the last one takes all that is left.
func (e *Examples) Cover(most int, acceptable func(bottom, general *bitset.BitSet) bool) (cover []*bitset.BitSet) {
	// A row of which much is true by default, as of an empty channel, is a poor start.
	left := slices.SortedStableFunc(slices.Values(e.Rows), func(a, b *bitset.BitSet) int { return int(a.Count()) - int(b.Count()) })
	for len(left) > 0 {
		bottom, clause := left[0], left[0]
		unlikeness := map[*bitset.BitSet]int{}
		for _, row := range left {
			unlikeness[row] = int(bottom.DifferenceCardinality(row))
		}
		for _, row := range slices.SortedStableFunc(slices.Values(left), func(a, b *bitset.BitSet) int { return unlikeness[a] - unlikeness[b] }) {
			if general := clause.Intersection(row); !general.Equal(clause) && (len(cover) == most-1 || acceptable(bottom, general)) {
				clause = general
			}
		}
		cover = append(cover, clause)
		left = slices.DeleteFunc(left, func(row *bitset.BitSet) bool { return row.IsSuperSet(clause) })
	}
	// A later one may have taken in all that an earlier one was for.
	for i, full := 0, len(cover) == most; i < len(cover) && !full; i++ {
		own := e.Covered(cover[i])
		for _, other := range slices.Concat(cover[:i], cover[i+1:]) {
			own.InPlaceDifference(e.Covered(other))
		}
		if own.None() {
			cover, i = slices.Delete(cover, i, i+1), i-1
		}
	}
	return cover
}
