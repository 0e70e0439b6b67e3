package term

import (
	"slices"
	"strings"
)

// Role marks an operator whose meaning is built in. Users' operators have none.
type Role uint8

// The roles. Those from Not to Iff are the connectives, those from Concatenate
// to Precedes compute on strings, and those from Add on on numbers.
const (
	NoRole Role = iota
	True
	False
	Not
	And
	Or
	Xor
	Implies
	Iff
	If
	Equal     // _=_, which knows only that a term equals itself
	Identical // _==_, which compares normal forms
	Different // _=/=_
	HasSort   // _:is_
	Match     // _:=_, which binds variables in a condition
	// Indistinguishable is _=*=_, which only equations decide.
	Indistinguishable
	// Search is a predicate on the states that transitions reach.
	Search
	// Unevaluated operators parse, but a result that needs one is undecided.
	Unevaluated
	Concatenate
	Length
	Substring
	UpperCase
	LowerCase
	Quote
	Unquote
	SameText
	Precedes
	Add
	Multiply
	Negate
	Divide
	Quotient
	Remainder
	Distance
	Successor
	Predecessor
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Divides
	roleCount
)

// IsConnective reports whether the role is one of propositional logic.
func (r Role) IsConnective() bool { return Not <= r && r <= Iff }

// IsTextual reports whether the role computes on strings.
func (r Role) IsTextual() bool { return Concatenate <= r && r <= Precedes }

// IsArithmetic reports whether the role computes on numbers.
func (r Role) IsArithmetic() bool { return r >= Add }

// Rank is one declaration of an operator: its argument and result sorts.
type Rank struct {
	Args   []*Sort
	Result *Sort
	// Constructor is set if the declaration says so.
	Constructor bool
}

// Grouping says how a chain of one infix operator is read.
type Grouping uint8

// The groupings.
const (
	Ungrouped Grouping = iota
	ToLeft
	ToRight
)

// Hole is the place of an argument in the form of a mixfix operator.
const Hole = "_"

// Attributes are what an operator's declarations say about it besides ranks.
type Attributes struct {
	Role       Role
	Precedence int // lower binds tighter
	Grouping   Grouping

	Assoc, Comm, Idem bool
	// Identity is dropped from the arguments. Unless IdentityRemovedOnly is
	// set, a variable may also match it where it is not written.
	Identity            *Term
	IdentityRemovedOnly bool

	// Strategy lists the arguments, from 1, in the order they are reduced,
	// with 0 for the operator itself. If nil, the equations decide.
	Strategy []int
	// Behavioural operators admit behavioural equations on their arguments.
	Behavioural bool
}

// Op is an operator with all its overloaded declarations in one signature.
type Op struct {
	Name string
	// Form is the keywords and holes that the operator is written with. A
	// constant or an operator written f(a,b) has no hole.
	Form  []string
	Ranks []Rank
	Attributes
	// ID is unique within a signature and small.
	ID int
}

// The operators of terms that no signature declares.
var (
	// Variable is a variable named by the term's Text.
	Variable = &Op{Name: "variable", ID: 0}
	// Literal is a number, string or quoted name, spelt by the term's Text.
	Literal = &Op{Name: "literal", ID: 1}
	// Element is a constant made up by the program, named by the term's Text.
	Element = &Op{Name: "element", ID: 2}
	// Decision is a node of a decision diagram. Its arguments are an atom and
	// the formulas for when that is true and false.
	Decision = &Op{Name: "decision", ID: 3}
)

const firstDeclaredID = 4

// Arity is the number of arguments that the operator is declared with.
func (op *Op) Arity() int { return len(op.Ranks[0].Args) }

// IsConstructor reports whether some declaration marks the operator as one.
func (op *Op) IsConstructor() bool {
	return slices.ContainsFunc(op.Ranks, func(r Rank) bool { return r.Constructor })
}

// IsFree reports whether applications are equal only if their arguments are, in order.
func (op *Op) IsFree() bool { return !op.Assoc && !op.Comm && op.Identity == nil }

// IsMixfix reports whether the arguments are written among keywords.
func (op *Op) IsMixfix() bool { return slices.Contains(op.Form, Hole) }

// IsOpen reports whether the form begins or ends with an argument, so that
// precedence decides how far an application reaches.
func (op *Op) IsOpen() bool {
	return len(op.Form) > 0 && (op.Form[0] == Hole || op.Form[len(op.Form)-1] == Hole)
}

// Keyword returns the first keyword of the form, or "" for juxtaposition.
func (op *Op) Keyword() string {
	for _, part := range op.Form {
		if part != Hole {
			return part
		}
	}
	return ""
}

// KeywordBefore returns what stands before an argument in the form: a keyword, a hole or "".
func (op *Op) KeywordBefore(argument int) string {
	for i, part := range op.Form {
		if part == Hole {
			if argument--; argument < 0 && i > 0 {
				return op.Form[i-1]
			} else if argument < 0 {
				break
			}
		}
	}
	return ""
}

// IsArrow reports whether a keyword of a search predicate is the one before its pattern.
func IsArrow(keyword string) bool { return strings.Contains(keyword, "=>") }

// Builds reports whether some application of the operator has the given sort
// or a subsort.
func (op *Op) Builds(sort *Sort) bool {
	return sort.IsError() || slices.ContainsFunc(op.Ranks, func(r Rank) bool { return r.Result.Leq(sort) })
}

// Accepts reports whether the rank takes arguments of these terms' sorts.
func (r Rank) Accepts(args []*Term) bool {
	for i, sort := range r.Args {
		if !args[i].Sort.Leq(sort) {
			return false
		}
	}
	return true
}

// sortFor returns the least sort of the operator applied to args, of which an
// associative operator may have more than two.
func (op *Op) sortFor(args []*Term) *Sort {
	if len(args) > op.Arity() {
		rest := Term{Sort: args[len(args)-1].Sort}
		for _, arg := range slices.Backward(args[:len(args)-1]) {
			rest.Sort = op.sortFor([]*Term{arg, &rest})
		}
		return rest.Sort
	}
	var least *Sort
	for _, rank := range op.Ranks {
		if (least == nil || rank.Result.Leq(least)) && (rank.Accepts(args) || op.Comm && rank.Accepts([]*Term{args[1], args[0]})) {
			least = rank.Result
		}
	}
	if least == nil {
		return op.Ranks[0].Result.Kind
	}
	return least
}
