package study

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
)

// Bounds on a matrix.
const (
	maxAtoms, maxAssignments = 240, 16
	// probes is how many tables of each kind decide which atoms to keep.
	probes = 3
)

// matrix has the truth of each atom in each state, under some assignments. Literal
// 2n says that atom n is true, and 2n+1 that it is false.
type matrix struct {
	*vocabulary
	random *rand.Rand
}

func bitCount(word uint64) int { return bits.OnesCount64(word) }

// block has, for each literal, the states of a table in which it is true.
type block []uint64

// blocks returns one for each of some assignments.
func (m *matrix) blocks(t *ilp.Table) (blocks []block) {
	cells := map[*term.Term][2]uint64{}
	for _, values := range m.assignments(t) {
		blocks = append(blocks, m.block(t, values, cells))
	}
	return blocks
}

func (m *matrix) block(t *ilp.Table, values []*term.Term, cells map[*term.Term][2]uint64) (b block) {
	for _, atom := range m.atoms {
		cell := m.cell(t, atom, values, cells)
		b = append(b, cell[:]...)
	}
	return b
}

// cell returns where an instance of an atom is true, and where it is false.
func (m *matrix) cell(t *ilp.Table, atom *term.Term, values []*term.Term, known map[*term.Term][2]uint64) [2]uint64 {
	instance := t.World.Store().Share(m.Signature.Substitute(atom, m.variables, values))
	cell, isKnown := known[instance]
	if !isKnown {
		cell[0], cell[1] = t.Evaluate(instance, t.All())
		known[instance] = cell
	}
	return cell
}

// assignments returns all, or some at random. Half of those take what one state holds.
func (m *matrix) assignments(t *ilp.Table) (all [][]*term.Term) {
	total := 1
	for _, variable := range m.variables {
		total = min(total*len(t.World.Domain(variable.Sort)), maxAssignments+1)
	}
	for n := range min(total, maxAssignments) {
		values, parts, fromState := []*term.Term{}, term.Parts(t.World.Answers(pick(m.random, t.States))...), n%2 == 0
		for _, variable := range m.variables {
			domain := t.World.Domain(variable.Sort)
			held := slices.DeleteFunc(slices.Clone(parts), func(part *term.Term) bool { return !part.Sort.Leq(variable.Sort) })
			switch {
			case total <= maxAssignments:
				values, n = append(values, domain[n%len(domain)]), n/len(domain)
			case fromState && len(held) > 0 && !slices.Contains(m.Ranges, variable.Sort):
				values = append(values, pick(m.random, held))
			default:
				values = append(values, pick(m.random, domain))
			}
		}
		all = append(all, values)
	}
	return all
}

// row returns the literals that are true of one state.
func (b block) row(state int) *bitset.BitSet {
	words := make([]uint64, (len(b)+63)/64)
	for literal, states := range b {
		words[literal/64] |= states >> state & 1 << (literal % 64)
	}
	return bitset.FromWithLength(uint(len(b)), words)
}

func (m *matrix) addRows(examples *ilp.Examples, t *ilp.Table, blocks ...block) {
	for _, b := range blocks {
		for state := range t.States {
			examples.Add(b.row(state))
		}
	}
}

// prune drops the atoms that say nothing, or the same as an earlier one or its opposite,
// and the made-up equalities that are never true. It looks at as many as it can afford.
func (m *matrix) prune(reachable, supposed []*ilp.Table) {
	reachable = reachable[:min(len(reachable), probes)]
	tables := slices.Concat(reachable, supposed[:min(len(supposed), probes)])
	assignments := make([][][]*term.Term, len(tables))
	for n, t := range tables {
		assignments[n] = m.assignments(t)
	}
	var kept []*term.Term
	seen, budget := map[string]bool{}, 2*workPerKind
	for i := 0; i < len(m.atoms) && len(kept) < maxAtoms && budget > 0; i++ {
		var holds, fails []uint64
		atom := m.atoms[i]
		isWanted := i < m.written || !atom.Is(term.Equal) || len(atom.Args[1].Args) == 0
		for n, t := range tables {
			cells := map[*term.Term][2]uint64{}
			budget += t.World.Work()
			for _, values := range assignments[n] {
				cell := m.cell(t, atom, values, cells)
				holds, fails, isWanted = append(holds, cell[0]), append(fails, cell[1]), isWanted || n < len(reachable) && cell[0] != 0
			}
			budget -= t.World.Work()
		}
		if isWanted && slices.Max(holds) != 0 && slices.Max(fails) != 0 && !seen[fmt.Sprint(holds)] {
			seen[fmt.Sprint(holds)], kept = true, append(kept, atom)
			if !atom.Is(term.Equal) || !atom.Args[1].IsConstant() { // each of two values deserves its name
				seen[fmt.Sprint(fails)] = true
			}
		}
	}
	m.atoms = kept
}

func (m *matrix) literal(number uint) rewrite.Literal {
	return rewrite.Literal{Atom: m.atoms[number/2], Positive: number%2 == 0}
}

func (m *matrix) caseOf(conjunction *bitset.BitSet) (c rewrite.Case) {
	for number := range conjunction.EachSet() {
		c = append(c, m.literal(number))
	}
	return c
}
