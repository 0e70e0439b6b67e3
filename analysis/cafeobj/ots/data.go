package ots

import (
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/term"
)

// IsArbitrary reports whether a constant stands for any value of its sort, as
// those that a passage declares do: the specification says nothing about it.
func (s *System) IsArbitrary(op *term.Op) bool {
	if len(op.Ranks) == 0 || op.Arity() > 0 {
		return false
	}
	return op.ID >= s.Module.Signature().Size() || !s.mentioned[op] && !op.IsConstructor()
}

// IsParameter reports whether equations use an operator on data that none defines. A
// constant of an open sort is none: whichever value it has, the system is the same.
func (s *System) IsParameter(op *term.Op) bool {
	if !s.mentioned[op] || op.Role != term.NoRole || len(op.Ranks) == 0 || len(s.defining[op]) > 0 || s.StateArgument(op) >= 0 {
		return false
	}
	result := op.Ranks[0].Result
	return !s.IsConstructor(op) && (s.State == nil || !result.SameKind(s.State)) && (op.Arity() > 0 || !s.IsOpen(result, s.constructors))
}

// Constructors returns the operators that build data values. Many
// specifications mark none, so an operator also counts if no equation defines
// it and some equation takes it apart.
func (s *System) Constructors() []*term.Op {
	signature := s.Module.Signature()
	marked := map[*term.Sort]bool{}
	for _, sort := range []*term.Sort{signature.Literals.Positive, signature.Literals.Quoted, signature.Literals.String} {
		if sort != nil {
			marked[sort.Kind] = true
		}
	}
	ops := slices.Collect(signature.Ops())
	for _, op := range ops {
		marked[op.Ranks[0].Result.Kind] = marked[op.Ranks[0].Result.Kind] || op.IsConstructor()
	}
	return slices.DeleteFunc(ops, func(op *term.Op) bool {
		result := op.Ranks[0].Result
		switch {
		case s.State != nil && result.Kind == s.State.Kind, s.StateArgument(op) >= 0:
			return true
		case op.IsConstructor():
			return false
		case op.Role != term.NoRole, result == signature.Bool(), len(s.defining[op]) > 0 && !op.Assoc:
			return true
		case op.Arity() == 0:
			return !s.inPatterns[op] && (marked[result.Kind] || !s.mentioned[op])
		}
		return !s.inPatterns[op] && op.Identity == nil
	})
}

// IsOpen reports whether a sort has values besides those that its constructors
// build. Neither mod! nor {constr} settles that: specifications declare `enemy`
// as the only constructor of all agents.
func (s *System) IsOpen(sort *term.Sort, constructors []*term.Op) bool {
	signature := s.Module.Signature()
	literals := signature.Literals
	if slices.Contains([]*term.Sort{signature.Bool(), literals.Zero, literals.Positive, literals.Negative, literals.Fraction}, sort) {
		return false
	}
	var constants []*term.Op
	for _, op := range constructors {
		if op.Builds(sort) {
			if op.Arity() > 0 {
				return false
			}
			constants = append(constants, op)
		}
	}
	switch {
	case slices.ContainsFunc(signature.Sorts, func(sub *term.Sort) bool { return sub != sort && sub.Leq(sort) }):
		return false
	case len(constants) == 0:
		return true
	case slices.ContainsFunc(s.Actions, func(op *term.Op) bool { return slices.Contains(op.Ranks[0].Args, sort) }):
		return len(constants) == 1 || !s.hasCasesOn(constants)
	}
	// A lone constant of a subsort marks a special value, as `none` does.
	return len(constants) == 1 && !slices.ContainsFunc(signature.Sorts, func(super *term.Sort) bool { return super != sort && sort.Leq(super) })
}

// hasCasesOn reports whether some operator is defined on each of the constants.
func (s *System) hasCasesOn(constants []*term.Op) bool {
	for op, equations := range s.defining {
		uncovered := func(constant *term.Op) bool {
			return !slices.ContainsFunc(equations, func(e *module.Equation) bool {
				return slices.ContainsFunc(e.Left.Args, func(arg *term.Term) bool { return arg.Op == constant })
			})
		}
		if op.Role == term.NoRole && !slices.ContainsFunc(constants, uncovered) {
			return true
		}
	}
	return false
}

// Statement returns an equation as a formula.
func Statement(signature *term.Signature, e *module.Equation) *term.Term {
	formula := signature.Formula(term.Equal, e.Left, e.Right)
	switch {
	case e.Right.Is(term.True):
		formula = e.Left
	case e.Right.Is(term.False):
		formula = signature.Formula(term.Not, e.Left)
	case e.Left.Sort == signature.Bool():
		formula = signature.Formula(term.Iff, e.Left, e.Right)
	}
	if e.Condition == nil {
		return formula
	}
	return signature.Formula(term.Implies, e.Condition, formula)
}

// AllConstructors returns those of data and of states. The result must not be changed.
func (s *System) AllConstructors() []*term.Op { return s.constructors }

// IsConstructor reports whether an operator is one of those.
func (s *System) IsConstructor(op *term.Op) bool { return slices.Contains(s.constructors, op) }

// IsBuilt reports whether a term shows which kind of value it is.
func (s *System) IsBuilt(value *term.Term) bool {
	return value.Op == term.Literal || value.Is(term.Successor) || value.Is(term.True) || value.Is(term.False) || s.IsConstructor(value.Op) ||
		value.Is(term.Add) && slices.ContainsFunc(value.Args, func(arg *term.Term) bool { return arg.Op == term.Literal })
}

// IsSmaller reports whether constructors build whole around part.
func (s *System) IsSmaller(part, whole *term.Term) bool {
	if !s.IsBuilt(whole) {
		return false
	}
	// What is joined to it must not be able to be nothing.
	isSomething := func(arg *term.Term) bool {
		return whole.Op.Identity == nil || arg != part && !arg.Equal(part) && !whole.Op.Identity.Sort.Leq(arg.Sort)
	}
	return slices.ContainsFunc(whole.Args, func(arg *term.Term) bool {
		return arg.Equal(part) && slices.ContainsFunc(whole.Args, isSomething) || s.IsSmaller(part, arg)
	})
}
