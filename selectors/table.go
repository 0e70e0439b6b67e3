package selectors

import "math/bits"

// table maps the few features of a query to values. Nearly every feature that
// is looked up is absent, and one bit, of a set that fits the fastest cache,
// says so.
type table[V any] struct {
	filter [1 << 10]uint64
	keys   []Feature // open addressing
	places []int32   // from 1, into values
	values []V
}

// newTable has room for so many features.
func newTable[V any](room int) *table[V] {
	size := 4 << bits.Len(uint(room))
	return &table[V]{keys: make([]Feature, size), places: make([]int32, size), values: make([]V, 0, room)}
}

func (t *table[V]) mayHave(f Feature) bool { return t.filter[f>>22]>>(f>>16&63)&1 != 0 }

func (t *table[V]) slot(f Feature) int {
	slot := int(f) & (len(t.keys) - 1)
	for t.places[slot] != 0 && t.keys[slot] != f {
		slot = (slot + 1) & (len(t.keys) - 1)
	}
	return slot
}

// find returns nil if the feature is absent.
func (t *table[V]) find(f Feature) *V {
	if place := t.places[t.slot(f)]; place != 0 {
		return &t.values[place-1]
	}
	return nil
}

// at adds the feature if it is absent.
func (t *table[V]) at(f Feature) *V {
	slot := t.slot(f)
	if t.places[slot] == 0 {
		t.values = t.values[:len(t.values)+1]
		t.keys[slot], t.places[slot] = f, int32(len(t.values))
		t.filter[f>>22] |= 1 << (f >> 16 & 63)
	}
	return &t.values[t.places[slot]-1]
}

// each calls do with the value of each of the features that the table has.
func (t *table[V]) each(features []Feature, do func(*V)) {
	for _, f := range features {
		if t.mayHave(f) {
			if value := t.find(f); value != nil {
				do(value)
			}
		}
	}
}
