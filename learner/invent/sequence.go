// Package invent makes up predicates on sequences, for what no formula over a
// system's own operators can say.
//
// It has three metarules: all elements pass a test; a prefix passes one test and
// the rest another, so that there is at most one gap; and each element is related to
// all that follow it. The tests compare the fields of an element with the state,
// and are read off the sequences that states hold.
package invent

import (
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// sequence is a sort of lists.
type sequence struct {
	sort  *term.Sort
	empty *term.Term
	// join puts an element, which is its argument at head, before a list. It may be associative.
	join    *term.Op
	head    int
	element *term.Sort
	// record is the only constructor of the elements, or nil.
	record *term.Op
}

// sequenceOf returns nil unless the values of a sort are lists.
func sequenceOf(o *machine.Outline, sort *term.Sort) *sequence {
	q := &sequence{sort: sort}
	for _, op := range o.Constructors {
		switch args := op.Ranks[0].Args; {
		case !op.Builds(sort) || op.Comm:
		case op.Assoc && op.Identity != nil:
			q.join, q.empty, q.element = op, op.Identity, greatestBelow(o.Signature, sort, op)
		case len(args) == 2 && args[0].SameKind(sort) != args[1].SameKind(sort):
			if q.join = op; args[0].SameKind(sort) {
				q.head = 1
			}
			q.element = args[q.head]
		case len(args) == 0 && q.empty == nil:
			q.empty = o.Signature.Apply(op)
		}
	}
	if q.element == nil || q.empty == nil {
		return nil
	}
	builders := slices.DeleteFunc(slices.Clone(o.Constructors), func(op *term.Op) bool { return !op.Builds(q.element) })
	if len(builders) == 1 && builders[0].Arity() > 0 && builders[0].IsFree() {
		q.record = builders[0]
	}
	return q
}

// greatestBelow returns the sort of the elements of an associative operator, or nil.
func greatestBelow(signature *term.Signature, sort *term.Sort, join *term.Op) (element *term.Sort) {
	for _, sub := range signature.Sorts {
		if sub.Leq(sort) && !join.Builds(sub) && !join.Identity.Sort.Leq(sub) && (element == nil || element.Leq(sub)) {
			element = sub
		}
	}
	return element
}

// membership returns the system's own predicate on an element and a list, or nil.
func (q *sequence) membership(o *machine.Outline) *term.Op {
	for _, op := range o.Functions {
		if args := op.Ranks[0].Args; q.record == nil && op.Arity() == 2 && op.Ranks[0].Result == o.Signature.Bool() && q.sort.Leq(args[0]) != q.sort.Leq(args[1]) &&
			q.element.Leq(args[q.placeOfElement(op)]) {
			return op
		}
	}
	return nil
}

func (q *sequence) placeOfElement(membership *term.Op) int {
	return slices.IndexFunc(membership.Ranks[0].Args, func(sort *term.Sort) bool { return !q.sort.Leq(sort) })
}

func (q *sequence) member(signature *term.Signature, membership *term.Op, element, list *term.Term) *term.Term {
	return signature.Apply(membership, slices.Insert([]*term.Term{list}, q.placeOfElement(membership), element)...)
}

// valuesIn returns the elements of an observation in each of some states, and none where it has no value.
func (q *sequence) valuesIn(w machine.World, states []int, subject *term.Term) [][][]*term.Term {
	lists, store := make([][][]*term.Term, len(states)), w.Store()
	for n, state := range states {
		if value := w.Evaluate(store.Share(store.Signature.Substitute(subject, term.Variables(subject), []*term.Term{w.Constant(state)}))); value != nil {
			lists[n] = q.elements(value)
		}
	}
	return lists
}

// elements returns the fields of each element of a value.
func (q *sequence) elements(value *term.Term) (fields [][]*term.Term) {
	var elements []*term.Term
	for ; value.Op == q.join && !q.join.Assoc; value = value.Args[1-q.head] {
		elements = append(elements, value.Args[q.head])
	}
	if value.Op != q.empty.Op {
		elements = append(elements, value.Operands(q.join)...)
	}
	for i, element := range elements {
		if element.Op == q.record {
			fields = append(fields, element.Args)
		} else {
			fields = append(fields, elements[i:i+1])
		}
	}
	return fields
}

// fields returns a variable for each.
func (q *sequence) fields() (variables []*term.Term) {
	sorts := []*term.Sort{q.element}
	if q.record != nil {
		sorts = q.record.Ranks[0].Args
	}
	for i, sort := range sorts {
		variables = append(variables, variable("field", i, sort))
	}
	return variables
}

// before returns the list of an element, which has these fields, and another list.
func (q *sequence) before(signature *term.Signature, fields []*term.Term, rest *term.Term) *term.Term {
	element := fields[0]
	if q.record != nil {
		element = signature.Apply(q.record, fields...)
	}
	return signature.Apply(q.join, slices.Insert([]*term.Term{rest}, q.head, element)...)
}
