package term

import (
	"iter"
	"slices"
)

// Signature is a set of sorts and operators. An extension adds operators to
// its parent without copying it.
type Signature struct {
	Sorts []*Sort
	// Literals holds the sorts of the literals that are in scope.
	Literals LiteralSorts

	parent    *Signature
	ops       []*Op
	nextID    int
	byKeyword map[string][]*Op // by the first keyword
	keywords  map[string]bool  // whether some form ends with the keyword
	roles     *[roleCount]*Op
}

// NewSignature returns a signature with no operators yet.
func NewSignature(sorts []*Sort) *Signature {
	return &Signature{Sorts: sorts, nextID: firstDeclaredID, roles: new([roleCount]*Op)}
}

// Extend returns a signature that has all of s, and to which operators with
// no role can be added.
func (s *Signature) Extend() *Signature {
	return &Signature{Sorts: s.Sorts, Literals: s.Literals, parent: s, nextID: s.nextID, roles: s.roles}
}

// Add gives op its ID and makes it part of the signature.
func (s *Signature) Add(op *Op) {
	if s.ops == nil {
		s.byKeyword, s.keywords = map[string][]*Op{}, map[string]bool{}
	}
	op.ID = s.nextID
	s.nextID++
	s.ops = append(s.ops, op)
	s.byKeyword[op.Keyword()] = append(s.byKeyword[op.Keyword()], op)
	for i, part := range op.Form {
		s.keywords[part] = s.keywords[part] || i == len(op.Form)-1
	}
	if op.Role != NoRole && s.roles[op.Role] == nil {
		s.roles[op.Role] = op
	}
}

// Size is one more than the greatest ID of an operator.
func (s *Signature) Size() int { return s.nextID }

// Ops yields every operator, in the order of declaration.
func (s *Signature) Ops() iter.Seq[*Op] {
	if s.parent == nil {
		return slices.Values(s.ops)
	}
	var layers [][]*Op
	for ; s != nil; s = s.parent {
		layers = append(layers, s.ops)
	}
	slices.Reverse(layers)
	return slices.Values(slices.Concat(layers...))
}

// WithKeyword returns the operators whose first keyword is word, newest
// layer first. The result must not be changed.
func (s *Signature) WithKeyword(word string) []*Op {
	var ops []*Op
	for ; s != nil; s = s.parent {
		if own := s.byKeyword[word]; ops == nil {
			ops = own
		} else if own != nil {
			ops = slices.Concat(ops, own)
		}
	}
	return ops
}

// IsKeyword reports whether some operator is written with word.
func (s *Signature) IsKeyword(word string) bool {
	if s == nil {
		return false
	}
	_, own := s.keywords[word]
	return own || s.parent.IsKeyword(word)
}

// Keywords yields the words that operators are written with, in no order.
func (s *Signature) Keywords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for layer := s; layer != nil; layer = layer.parent {
			for word := range layer.keywords {
				if !yield(word) {
					return
				}
			}
		}
	}
}

// SortNames yields those of the sorts.
func (s *Signature) SortNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = slices.ContainsFunc(s.Sorts, func(sort *Sort) bool { return !yield(sort.Name) })
	}
}

// EndsForm reports whether some operator is written with word last.
func (s *Signature) EndsForm(word string) bool {
	return s != nil && (s.keywords[word] || s.parent.EndsForm(word))
}

// Builtin returns the operator with the given role, or nil.
func (s *Signature) Builtin(role Role) *Op { return s.roles[role] }

// Bool returns the sort of formulas.
func (s *Signature) Bool() *Sort { return s.roles[True].Ranks[0].Result }

// Apply returns the tree op(args) with its least sort.
func (s *Signature) Apply(op *Op, args ...*Term) *Term {
	return &Term{Op: op, Args: args, Sort: s.sortOf(op, args)}
}

// Formula returns the tree of a built-in operator applied to args.
func (s *Signature) Formula(role Role, args ...*Term) *Term { return s.Apply(s.roles[role], args...) }

// Join returns one or more formulas joined by a connective.
func (s *Signature) Join(connective Role, formulas []*Term) *Term {
	if len(formulas) == 1 {
		return formulas[0]
	}
	return s.Formula(connective, formulas[0], s.Join(connective, formulas[1:]))
}

func (s *Signature) sortOf(op *Op, args []*Term) *Sort {
	if op.Role == If {
		return s.leastAbove(args[1].Sort, args[2].Sort)
	}
	return op.sortFor(args)
}

func (s *Signature) leastAbove(a, b *Sort) *Sort {
	if a == b {
		return a
	}
	least := a.Kind
	for _, sort := range s.Sorts {
		if a.Leq(sort) && b.Leq(sort) && sort.Leq(least) {
			least = sort
		}
	}
	return least
}
