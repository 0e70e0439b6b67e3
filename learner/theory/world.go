package theory

import "slices"

// world is where constructions are carried out: the data, or all random
// theories at once.
type world struct {
	*Theory
	theories []*Background
	concept  func(id int32) table
}

func (w *world) shape(types []int) shape {
	s := make(shape, 0, len(types)+1)
	for _, of := range types {
		s = append(s, w.theories[0].Types[of].Size)
	}
	return append(s, len(w.theories))
}

func (w *world) shapeOf(id int32) shape { return w.shape(w.concepts[id].group.types) }

// build returns the table of a construction, which is not to be changed.
func (w *world) build(c construction) table {
	if c.rule == Instantiation {
		return w.atom(w.atoms[c.left.concept])
	}
	left := w.operand(c.left)
	switch c.rule {
	case Conjunction, Disjunction:
		result := make(table, len(left))
		result.combine(c.rule, left, w.operand(c.right))
		return result
	case Negation:
		return w.shapeOf(c.left.concept).complement(left)
	case Existential, Count:
		return w.shapeOf(c.left.concept).atLeast(left, int(c.column), int(c.least))
	}
	return left
}

func (w *world) operand(o operand) table {
	if o.view == 0 {
		return w.concept(o.concept)
	}
	v := w.views[o.view]
	return w.shapeOf(o.concept).spread(w.concept(o.concept), w.shape(v.group.types), v.places)
}

func (w *world) atom(a atom) table {
	s := w.shape(a.group.types)
	result, strides := make(table, s.words()), s.strides()[:len(a.group.types)]
	for i, part := range slices.Collect(slices.Chunk(result, len(result)/len(w.theories))) {
		w.theories[i].Relations[a.relation].mark(part, a.arguments, strides)
	}
	return result
}
