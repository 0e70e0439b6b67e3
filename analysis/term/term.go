package term

import (
	"iter"
	"slices"
)

// Term is an operator applied to arguments. Terms never change.
type Term struct {
	Op   *Op
	Args []*Term
	Sort *Sort
	// Text names a variable, literal or element.
	Text string
	// ID numbers a shared term within its store, from 1, in order of creation.
	// It is 0 in a plain tree.
	ID int32
}

// NewVariable returns a variable.
func NewVariable(name string, sort *Sort) *Term { return &Term{Op: Variable, Text: name, Sort: sort} }

// NewElement returns a constant that no signature declares.
func NewElement(name string, sort *Sort) *Term { return &Term{Op: Element, Text: name, Sort: sort} }

// IsVariable reports whether t is a variable.
func (t *Term) IsVariable() bool { return t.Op == Variable }

// IsConstant reports whether t has no arguments and is no variable.
func (t *Term) IsConstant() bool { return len(t.Args) == 0 && !t.IsVariable() }

// Is reports whether the operator of t has the given role.
func (t *Term) Is(role Role) bool { return t.Op.Role == role }

// Equal reports whether two terms are the same tree.
func (t *Term) Equal(other *Term) bool {
	return t == other || t.Op == other.Op && t.Text == other.Text && t.Sort == other.Sort &&
		slices.EqualFunc(t.Args, other.Args, (*Term).Equal)
}

// Subterms yields t and all that is below it, parents first. A shared
// subterm comes once.
func (t *Term) Subterms() iter.Seq[*Term] {
	return func(yield func(*Term) bool) {
		var seen map[*Term]bool
		var walk func(*Term) bool
		walk = func(t *Term) bool {
			if t.ID != 0 {
				if seen[t] {
					return true
				}
				if seen == nil {
					seen = map[*Term]bool{}
				}
				seen[t] = true
			}
			if !yield(t) {
				return false
			}
			for _, arg := range t.Args {
				if !walk(arg) {
					return false
				}
			}
			return true
		}
		walk(t)
	}
}

// Contains reports whether t or some term below it passes the test.
func (t *Term) Contains(test func(*Term) bool) bool {
	for sub := range t.Subterms() {
		if test(sub) {
			return true
		}
	}
	return false
}

// Size counts the distinct subterms of a shared term, or the nodes of a tree.
func (t *Term) Size() int {
	size := 0
	for range t.Subterms() {
		size++
	}
	return size
}

// Variables returns the distinct variables of the terms, from left to right.
func Variables(terms ...*Term) []*Term {
	var variables []*Term
	for _, t := range terms {
		for sub := range t.Subterms() {
			if sub.IsVariable() && !slices.ContainsFunc(variables, sub.Equal) {
				variables = append(variables, sub)
			}
		}
	}
	return variables
}

// Operands returns the arguments of a chain of op, however it is bracketed.
// Any other term is a chain of one.
func (t *Term) Operands(op *Op) []*Term { return t.appendOperands(nil, op) }

func (t *Term) appendOperands(operands []*Term, op *Op) []*Term {
	if t.Op != op {
		return append(operands, t)
	}
	for _, arg := range t.Args {
		operands = arg.appendOperands(operands, op)
	}
	return operands
}

// Replace returns a tree in which each outermost subterm that with maps to a
// term is that term. Where with returns nil, it looks further down.
func (s *Signature) Replace(t *Term, with func(*Term) *Term) *Term {
	if replacement := with(t); replacement != nil {
		return replacement
	}
	if len(t.Args) == 0 {
		return t
	}
	args := make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = s.Replace(arg, with)
	}
	if t.Op == Decision {
		return &Term{Op: Decision, Args: args, Sort: t.Sort}
	}
	return s.Apply(t.Op, args...)
}

// Substitute returns a tree in which each of from, a variable or any other
// term, is the term at the same index of to.
func (s *Signature) Substitute(t *Term, from, to []*Term) *Term {
	return s.Replace(t, func(sub *Term) *Term {
		if i := slices.IndexFunc(from, sub.Equal); i >= 0 {
			return to[i]
		}
		return nil
	})
}
