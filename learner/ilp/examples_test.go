package ilp_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/bits-and-blooms/bitset"
	"pgregory.net/rapid"

	"lemmata/learner/ilp"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

const atoms = 5

// row has, for each atom, either that or its negation.
func row(truths uint) *bitset.BitSet {
	literals := bitset.New(2 * atoms)
	for atom := range uint(atoms) {
		literals.Set(2*atom + truths>>atom&1)
	}
	return literals
}

func examples(t *rapid.T) *ilp.Examples {
	e := ilp.NewExamples(2 * atoms)
	for _, truths := range rapid.SliceOfN(rapid.UintMax(1<<atoms-1), 1, 24).Draw(t, "rows") {
		e.Add(row(truths))
	}
	return e
}

func TestSeparateFindsAllTheShortestClauses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, bottom := examples(t), row(rapid.UintMax(1<<atoms-1).Draw(t, "bottom"))
		byLength := make([][]string, atoms+1)
		for chosen := range uint(1 << atoms) {
			clause := bottom.Clone()
			for literal := range bottom.EachSet() {
				clause.SetTo(literal, chosen>>(literal/2)&1 == 1)
			}
			if !slices.ContainsFunc(e.Rows, func(r *bitset.BitSet) bool { return r.IsSuperSet(clause) }) {
				byLength[clause.Count()] = append(byLength[clause.Count()], clause.String())
			}
		}
		var got, want []string
		if i := slices.IndexFunc(byLength, func(clauses []string) bool { return clauses != nil }); i >= 0 {
			want = slices.Sorted(slices.Values(byLength[i]))
		}
		for _, clause := range e.Separate(bottom, atoms, 1<<20) {
			got = append(got, clause.String())
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestACoverHasEveryExampleAndNoNearMiss(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := examples(t)
		isExact := func(_, general *bitset.BitSet) bool { return e.Covered(general).Count() == 1<<(atoms-general.Count()) }
		cover := e.Cover(1<<atoms, isExact)
		for truths := range uint(1 << atoms) {
			if slices.ContainsFunc(cover, row(truths).IsSuperSet) != e.Has(row(truths)) {
				t.Fatalf("%v is wrong about %v", cover, row(truths))
			}
		}
	})
}
