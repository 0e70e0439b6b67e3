package theory

import (
	"iter"
	"slices"
)

// atom is a background relation with some arguments fixed or quantified, which
// is done on its tuples: the relation itself may be far too wide for a table.
// Variables past the group's columns are the quantified ones.
type atom struct {
	relation  int
	arguments []Term
	group     *group
}

// step is a construction, with the group of its result.
type step struct {
	construction
	group *group
}

// role is what becomes of a relation's column in an atom.
type role int

const (
	free role = iota
	quantified
	fixed
)

// instantiations yields the atoms. Constants go only there, since fixing a
// column of a compound concept gives a compound of such atoms.
func (t *Theory) instantiations(yield func(step) bool) {
	for relation, r := range t.background.Relations {
		var choose func(roles []role, counts [3]int) bool
		choose = func(roles []role, counts [3]int) bool {
			if len(roles) == len(r.Columns) {
				return counts[free] == 0 || t.spend(&t.budget, 1) && t.atomsWith(relation, roles, yield)
			}
			of := t.background.Types[r.Columns[len(roles)]]
			for next, allowed := range []bool{
				free:       counts[free] < t.options.Arity,
				quantified: t.uses(Existential) && !of.Subject,
				fixed:      t.uses(Instantiation) && !of.Subject && !of.Anonymous && counts[fixed] < maxConstants,
			} {
				more := counts
				if more[next]++; allowed && !choose(append(roles, role(next)), more) {
					return false
				}
			}
			return true
		}
		if !choose(nil, [3]int{}) {
			return
		}
	}
}

// atomsWith yields an atom for each choice of constants in the fixed columns.
func (t *Theory) atomsWith(relation int, roles []role, yield func(step) bool) bool {
	r := &t.background.Relations[relation]
	var kept, sizes []int
	for column, of := range r.Columns {
		switch roles[column] {
		case free:
			kept = append(kept, of)
		case fixed:
			sizes = append(sizes, t.background.Types[of].Size)
		}
	}
	types, places := t.ordered(kept)
	g := t.group(types)
	for choice := 0; g != nil && choice < product(sizes); choice++ {
		a, places, rest, unused := atom{relation, make([]Term, len(roles)), g}, places, choice, len(types)
		for column, of := range r.Columns {
			switch size := t.background.Types[of].Size; roles[column] {
			case free:
				a.arguments[column], places = Term{true, places[0]}, places[1:]
			case quantified:
				a.arguments[column], unused = Term{true, unused}, unused+1
			case fixed:
				a.arguments[column], rest = Term{false, rest % size}, rest/size
			}
		}
		if !t.spend(&t.budget, len(r.runs)/4) || !t.spend(&t.room, conceptWords) {
			return false
		}
		t.atoms = append(t.atoms, a)
		if !yield(step{construction{rule: Instantiation, left: operand{concept: int32(len(t.atoms) - 1)}}, g}) {
			return false
		}
	}
	return true
}

// ofSize yields the concepts of a size that there are when it starts.
func (t *Theory) ofSize(size int) iter.Seq2[int32, concept] {
	return func(yield func(int32, concept) bool) {
		for id, c := range t.concepts {
			if int(c.size) == size && !yield(int32(id), c) {
				return
			}
		}
	}
}

// negations comes before the binary rules, which so work on negated parts and
// need no negating themselves.
func (t *Theory) negations(size int) iter.Seq[step] {
	return func(yield func(step) bool) {
		for id, c := range t.ofSize(size) {
			if t.uses(Negation) && !yield(step{construction{rule: Negation, left: operand{concept: id}}, c.group}) {
				return
			}
		}
	}
}

// quantifications yields the steps that drop a column of a concept of some size.
func (t *Theory) quantifications(size int) iter.Seq[step] {
	return func(yield func(step) bool) {
		narrower := map[*group][]*group{}
		for id, c := range t.ofSize(size) {
			if narrower[c.group] == nil {
				narrower[c.group] = t.narrower(c.group)
			}
			for column, g := range narrower[c.group] {
				for least := 1; g != nil && least <= min(maxCount, c.group.shape[column]); least++ {
					s := step{construction{rule: Count, left: operand{concept: id}, column: uint8(column), least: uint8(least)}, g}
					if least == 1 {
						s.rule = Existential
					}
					isAtom := least == 1 && c.rule == Instantiation
					if t.uses(s.rule) && !isAtom && (!t.spend(&t.budget, least*len(c.table)/stepWords) || !yield(s)) {
						return
					}
				}
			}
		}
	}
}

// narrower returns the group without each column, or nil where that must stay.
func (t *Theory) narrower(g *group) []*group {
	groups := make([]*group, len(g.types))
	for column, of := range g.types {
		if len(g.types) > 1 && !t.background.Types[of].Subject {
			groups[column] = t.group(without(g.types, column))
		}
	}
	return groups
}

// singly makes tasks of steps that each build a table of their own.
func (t *Theory) singly(steps iter.Seq[step]) iter.Seq[task] {
	const perTask = 32
	return func(yield func(task) bool) {
		var batch []step
		flush := func() bool {
			own := slices.Clone(batch)
			batch = batch[:0]
			return yield(func(n *notes) {
				for _, s := range own {
					n.judge(&s, t.data.build(s.construction))
				}
			})
		}
		for s := range steps {
			if !t.spend(&t.budget, s.group.stepCost()) {
				break
			}
			if batch, t.Steps = append(batch, s), t.Steps+1; len(batch) == perTask && !flush() {
				return
			}
		}
		flush()
	}
}

func (g *group) stepCost() int { return 1 + len(g.full)/stepWords }
