package theory

import "slices"

// index finds a concept by its table. Most of a step is this look-up, and a
// map would need a second one to compare the tables.
type index struct {
	// slots has a length that is a power of two, and is at most a quarter used.
	slots []slot
	used  int
}

// slot is free if it has no table.
type slot struct {
	table   table
	concept int32
	// class is that of an equivalence with the concept.
	class class
}

func newIndex() index { return index{slots: make([]slot, 4)} }

// find returns the slot that has a table, or else the free one for it.
func (x *index) find(wanted table) *slot {
	for at := wanted.hash(); ; at++ {
		if s := &x.slots[at&uint64(len(x.slots)-1)]; s.table == nil || slices.Equal(s.table, wanted) {
			return s
		}
	}
}

func (x *index) add(added slot) {
	*x.find(added.table) = added
	if x.used++; 4*x.used > len(x.slots) {
		old := x.slots
		x.slots = make([]slot, 2*len(old))
		for _, s := range old {
			if s.table != nil {
				*x.find(s.table) = s
			}
		}
	}
}
