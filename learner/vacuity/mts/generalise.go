package mts

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/scenario"
	"lemmata/learner/ilp"
)

// table turns the traces that come before one event into rows for the search.
// Literal 2i says that fluent i holds, and 2i+1 that it does not.
type table struct {
	event            string
	fluents, trigger []*scenario.Fluent
}

// invent adds, for each other event, the fluents that say which of the two happened last.
func (t *table) invent(events []string) {
	t.fluents = slices.Clone(t.fluents)
	seen := map[string]bool{t.event: true}
	for _, event := range events {
		if own, other := []string{t.event}, []string{event}; !seen[event] {
			seen[event] = true
			t.fluents = append(t.fluents, &scenario.Fluent{On: other, Off: own}, &scenario.Fluent{On: own, Off: other})
		}
	}
}

func (t *table) row(trace []string) *bitset.BitSet {
	row := bitset.New(uint(2 * len(t.fluents)))
	for i, f := range t.fluents {
		value := f.Initially
		for _, event := range trace {
			value = f.After(value, event)
		}
		row.SetTo(uint(2*i), value).SetTo(uint(2*i+1), !value)
	}
	return row
}

const alternatives = 4

// generalise returns alternative sets of rules that require the event after the
// positive traces, and after no negative one that the fluents can tell from those.
func (t *table) generalise(positive, negative [][]string) (choices [alternatives][]Rule) {
	wanted, unwanted := ilp.NewExamples(2*len(t.fluents)), ilp.NewExamples(2*len(t.fluents))
	for _, trace := range positive {
		wanted.Add(t.row(trace))
	}
	for _, trace := range negative {
		if row := t.row(trace); !wanted.Has(row) {
			unwanted.Add(row)
		}
	}
	guided := len(unwanted.Rows) > 0
	// No literal is true of this row, so no condition is empty.
	unwanted.Add(bitset.New(uint(2 * len(t.fluents))))
	declared, relevant := t.bias()
	for _, clause := range wanted.Cover(maxRules, func(_, general *bitset.BitSet) bool { return unwanted.Covered(general).None() }) {
		shortest := unwanted.Separate(clause, maxLiterals, maxSeparating)
		merit := func(b *bitset.BitSet) int {
			return int(2*b.IntersectionCardinality(declared) + b.IntersectionCardinality(relevant))
		}
		slices.SortStableFunc(shortest, func(a, b *bitset.BitSet) int { return merit(b) - merit(a) })
		shortest = append(shortest, clause, clause)
		cautious := clause.Intersection(relevant).Intersection(declared)
		if !unwanted.Covered(cautious).None() {
			cautious.InPlaceUnion(shortest[0])
		}
		conditions := [alternatives]*bitset.BitSet{shortest[0], cautious, shortest[1], clause.Intersection(declared).Union(shortest[0])}
		if !guided { // with nothing to rule out, the shortest is a guess
			conditions[0], conditions[1] = cautious, shortest[0]
		}
		for i, condition := range conditions {
			rule := Rule{Event: t.event}
			for literal := range condition.EachSet() {
				rule.When = append(rule.When, scenario.Formula{Fluent: t.fluents[literal/2], Negated: literal%2 == 1})
			}
			choices[i] = append(choices[i], rule)
		}
	}
	return choices
}

// bias returns the literals of declared fluents, and those of the fluents that the
// event switches or the vacuous scenario tests.
func (t *table) bias() (declared, relevant *bitset.BitSet) {
	declared, relevant = &bitset.BitSet{}, &bitset.BitSet{}
	for literal := range uint(2 * len(t.fluents)) {
		f := t.fluents[literal/2]
		declared.SetTo(literal, f.Name != "")
		relevant.SetTo(literal, slices.Contains(t.trigger, f) || slices.Contains(f.On, t.event) || slices.Contains(f.Off, t.event))
	}
	return declared, relevant
}
