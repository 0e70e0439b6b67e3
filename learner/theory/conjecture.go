package theory

import (
	"cmp"
	"math"
	"slices"
)

// Kind is what a conjecture says of its sides, for all values of their variables.
type Kind uint8

// The kinds. A NonExistence has only a left side, which is never true.
const (
	Equivalence Kind = iota
	Implication
	NonExistence
	// universality is shown as the non-existence of its negation.
	universality
)

// finding is all that is stored of a conjecture while the theory forms.
type finding struct {
	kind        Kind
	left, right construction
}

// Conjecture is true of all the data.
type Conjecture struct {
	Kind Kind
	// Support counts the tuples that its left side is true of, or for a
	// non-existence all tuples.
	Support int

	left, right construction
	isNegated   bool
	measure
	// surprise is how likely a tuple would be to break it, were its parts independent.
	surprise float32
}

// Conjectures returns them all, best first: the shortest, and among those the
// least likely to be true by chance.
func (t *Theory) Conjectures() []Conjecture {
	// Sorting keys moves a fifth of the bytes.
	type key struct {
		rank  uint64
		index int
	}
	keys := make([]key, len(t.findings))
	for i := range keys {
		c := t.assess(t.findings[i])
		keys[i] = key{uint64(c.size)<<48 | uint64(c.negations)<<32 | uint64(^math.Float32bits(c.surprise)), i}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.index-b.index) })
	sorted := make([]Conjecture, len(keys))
	for i, k := range keys {
		sorted[i] = t.assess(t.findings[k.index])
	}
	return sorted
}

func (t *Theory) assess(f finding) Conjecture {
	c := Conjecture{Kind: f.kind, left: f.left, right: f.right}
	tuples := 1.0
	for _, of := range t.typesOf(c.left) {
		tuples *= float64(t.background.Types[of].Size)
	}
	left := t.chance(c.left)
	surprise, support := left, 1.0
	switch c.measure = t.measure(c.left); c.Kind {
	case Equivalence:
		surprise, support, c.measure = 2*left*(1-left), left, c.plus(t.measure(c.right))
	case Implication:
		surprise, support, c.measure = left*(1-t.chance(c.right)), left, c.plus(t.measure(c.right))
	case universality:
		surprise, c.Kind, c.isNegated = 1-left, NonExistence, true
	}
	c.surprise, c.Support = float32(surprise), int(math.Round(support*tuples))
	return c
}

// chance guesses the density of a construction from those of its operands.
func (t *Theory) chance(c construction) float64 {
	if c.rule == Instantiation {
		return 0.5
	}
	left := t.concepts[c.left.concept].density
	switch c.rule {
	case Conjunction:
		return left * t.concepts[c.right.concept].density
	case Disjunction:
		return 1 - (1-left)*(1-t.concepts[c.right.concept].density)
	case Negation:
		return 1 - left
	case Existential, Count:
		some := 1 - math.Pow(1-left, float64(t.concepts[c.left.concept].group.shape[c.column]))
		return math.Pow(some, float64(c.least))
	}
	return left
}
