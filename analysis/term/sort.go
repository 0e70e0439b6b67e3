// Package term defines order-sorted signatures and the terms over them.
//
// A [Signature] is built once and then only read, so goroutines may share it.
// A [Term] is first a plain tree, as it was written. A [Store] turns trees
// into shared terms, which are equal exactly when they are the same pointer,
// modulo associativity, commutativity and identity.
package term

import (
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// Sort is a sort of one signature.
type Sort struct {
	Name string
	// Kind is the error sort of the connected component: the sort above all
	// its sorts, which a term has when no declaration fits its arguments.
	Kind *Sort

	id     uint
	hidden bool
	supers bitset.BitSet // itself included
}

// Any stands in the rank of a polymorphic operator for every sort.
var Any = &Sort{Name: "*"}

// Leq reports whether s is other or a subsort of it.
func (s *Sort) Leq(other *Sort) bool {
	return s == other || other == Any || s.supers.Test(other.id)
}

// Hide marks the sort's kind as one of states, whose behaviour alone counts.
// It is for when the signature is made.
func (s *Sort) Hide() { s.Kind.hidden = true }

// IsHidden reports whether it has been.
func (s *Sort) IsHidden() bool { return s.Kind != nil && s.Kind.hidden }

// IsError reports whether s is the error sort of its component.
func (s *Sort) IsError() bool { return s.Kind == s }

// SameKind reports whether a term of sort s may stand, perhaps ill-sorted,
// where other is expected.
func (s *Sort) SameKind(other *Sort) bool { return s.Kind == other.Kind || other == Any }

func (s *Sort) String() string { return s.Name }

// NewSorts returns a sort for each name, ordered by the pairs of indexes in
// subsorts, subsort first.
func NewSorts(names []string, subsorts [][2]int) []*Sort {
	sorts := make([]*Sort, len(names))
	above := make([][]int, len(names))
	neighbours := make([][]int, len(names))
	for i, name := range names {
		sorts[i] = &Sort{Name: name, id: uint(i)}
	}
	for _, pair := range subsorts {
		sub, super := pair[0], pair[1]
		above[sub] = append(above[sub], super)
		neighbours[sub] = append(neighbours[sub], super)
		neighbours[super] = append(neighbours[super], sub)
	}
	for i, s := range sorts {
		s.supers = *reachable(i, above)
		if s.Kind == nil {
			kind := &Sort{id: uint(len(sorts) + i)}
			kind.Kind = kind
			var tops []string
			for member := range reachable(i, neighbours).EachSet() {
				sorts[member].Kind = kind
				if len(above[member]) == 0 {
					tops = append(tops, names[member])
				}
			}
			kind.Name = "?" + strings.Join(tops, "+")
		}
		s.supers.Set(s.Kind.id)
	}
	return sorts
}

func reachable(start int, edges [][]int) *bitset.BitSet {
	seen := new(bitset.BitSet).Set(uint(start))
	for todo := []int{start}; len(todo) > 0; todo = todo[1:] {
		for _, next := range edges[todo[0]] {
			if !seen.Test(uint(next)) {
				seen.Set(uint(next))
				todo = append(todo, next)
			}
		}
	}
	return seen
}
