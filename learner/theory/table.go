package theory

import (
	"math/bits"
	"slices"
)

// table has a bit for each tuple of a shape. It is bare words, since a step
// works on so few that a set's header and growth checks would double its cost.
type table []uint64

func (t table) has(bit int) bool { return t[bit/64]>>(bit%64)&1 == 1 }
func (t table) set(bit int)      { t[bit/64] |= 1 << (bit % 64) }

func (t table) add(other table) {
	for i, word := range other {
		t[i] |= word
	}
}

func (t table) remove(other table) {
	for i, word := range other {
		t[i] &^= word
	}
}

func (t table) within(other table) bool {
	for i, word := range t {
		if word&^other[i] != 0 {
			return false
		}
	}
	return true
}

func (t table) count() (count int) {
	for _, word := range t {
		count += bits.OnesCount64(word)
	}
	return count
}

// firstWord returns the index of the first that has a bit, or -1.
func (t table) firstWord() int {
	return slices.IndexFunc(t, func(word uint64) bool { return word != 0 })
}

// combine makes t the conjunction or the disjunction of two tables.
func (t table) combine(rule Rule, left, right table) {
	left, right = left[:len(t)], right[:len(t)]
	if rule == Conjunction {
		for i := range t {
			t[i] = left[i] & right[i]
		}
		return
	}
	for i := range t {
		t[i] = left[i] | right[i]
	}
}

// hash has no chain from word to word, so the processor overlaps them.
func (t table) hash() (hash uint64) {
	const golden = 0x9e3779b97f4a7c15
	salt := uint64(golden)
	for _, word := range t {
		high, low := bits.Mul64(word, salt)
		hash, salt = hash+(high^low), salt+2*golden%(1<<64)
	}
	return hash
}

// shape has the number of constants in each column, and last the number of
// theories, whose tables lie end to end. A row is the bits of the first column,
// padded to whole words, so that work on the other columns goes by words.
type shape []int

func (s shape) rowWords() int { return (s[0] + 63) / 64 }
func (s shape) words() int    { return s.rowWords() * product(s[1:]) }

func product(sizes []int) int {
	const huge = 1 << 31 // beyond any limit, and short of overflow
	result := 1
	for _, size := range sizes {
		result = min(result*size, huge)
	}
	return result
}

// strides returns the distance in bits between neighbours in each column.
func (s shape) strides() []int {
	strides := []int{1}
	for column := 1; column < len(s); column++ {
		strides = append(strides, 64*s[:column].words())
	}
	return strides
}

func (s shape) full() table {
	t := make(table, s.words())
	s.fill(t)
	return t
}

// fill sets all bits of some rows but their padding.
func (s shape) fill(rows table) {
	for i := range rows {
		rows[i] = ^uint64(0)
	}
	for width, end := s.rowWords(), s.rowWords(); end <= len(rows); end += width {
		rows[end-1] >>= 64*width - s[0]
	}
}

func (s shape) complement(t table) table {
	result := s.full()
	result.remove(t)
	return result
}

// spread returns a table in a shape with the same or more columns, where places
// says which of them each of its own becomes.
func (s shape) spread(t table, to shape, places []int) table {
	strides, own := make([]int, len(to)), s.strides()
	for column, place := range places {
		strides[place] = own[column]
	}
	strides[len(to)-1] = own[len(s)-1]
	result, at, base := make(table, to.words()), make([]int, len(to)), 0
	for row := range slices.Chunk(result, to.rowWords()) {
		switch {
		case strides[0] == 1:
			copy(row, t[base/64:])
		case strides[0] > 1:
			for constant := range to[0] {
				if t.has(base + constant*strides[0]) {
					row.set(constant)
				}
			}
		case t.has(base):
			to.fill(row)
		}
		for column := 1; column < len(to); column++ {
			if at[column], base = at[column]+1, base+strides[column]; at[column] < to[column] {
				break
			}
			at[column], base = 0, base-to[column]*strides[column]
		}
	}
	return result
}

// atLeast drops a column, and keeps the tuples that had so many constants in it.
func (s shape) atLeast(t table, column, least int) table {
	to := shape(without(s, column))
	result := make(table, to.words())
	if column == 0 {
		for row, width := 0, s.rowWords(); row*width < len(t); row++ {
			if t[row*width:][:width].count() >= least {
				result.set(row/to[0]*64*to.rowWords() + row%to[0])
			}
		}
		return result
	}
	inner := s[:column].words()
	for outer := 0; outer < len(result); outer += inner {
		for i := range inner {
			seen := [maxCount + 1]uint64{^uint64(0)} // the bits seen at least so many times
			for constant := range s[column] {
				word := t[outer*s[column]+constant*inner+i]
				for times := least; times > 0; times-- {
					seen[times] |= seen[times-1] & word
				}
			}
			result[outer+i] = seen[least]
		}
	}
	return result
}

// project drops all columns but one.
func (s shape) project(t table, kept int) table {
	for column := len(s) - 2; column >= 0; column-- {
		if column != kept {
			t, s = s.atLeast(t, column, 1), without(s, column)
		}
	}
	return t
}

func without(columns []int, column int) []int {
	return slices.Concat(columns[:column], columns[column+1:])
}
