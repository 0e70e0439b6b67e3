// Package ots recognises the transition system that a CafeOBJ module
// specifies, and runs finite instances of it.
//
// [Recognise] reads the state sort, initial states, actions and observers off
// the signature and the equations, with no annotation. A [World] is one
// instance: it gives open sorts a few elements and unspecified operators a
// seeded meaning, and then steps from state to state by rewriting.
package ots

import (
	"slices"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// System is a module seen as a transition system over data.
type System struct {
	Module *module.Module
	// State is nil if the module has data only.
	State                        *term.Sort
	Initials, Actions, Observers []*term.Op

	equations []*module.Equation
	// defining holds the executable equations by the operator on top of their left side.
	defining map[*term.Op][]*module.Equation
	// inPatterns marks the operators that some left side looks for below its top.
	inPatterns   map[*term.Op]bool
	mentioned    map[*term.Op]bool
	constructors []*term.Op
	outline      func() *machine.Outline
}

// Recognise finds the transition system of a module.
func Recognise(m *module.Module) *System {
	s := &System{
		Module: m, equations: slices.DeleteFunc(slices.Collect(m.Equations()), m.IsAssumption),
		defining: map[*term.Op][]*module.Equation{}, inPatterns: map[*term.Op]bool{}, mentioned: map[*term.Op]bool{},
	}
	for _, e := range s.equations {
		for _, side := range sides(e) {
			for sub := range side.Subterms() {
				s.mentioned[sub.Op] = true
				s.inPatterns[sub.Op] = s.inPatterns[sub.Op] || side == e.Left && sub != side && !e.NonExec
			}
		}
		if !e.NonExec {
			s.defining[e.Left.Op] = append(s.defining[e.Left.Op], e)
		}
	}
	var candidates []*System
	for _, sort := range m.Signature().Sorts {
		if candidate := s.withState(sort); candidate != nil {
			candidates = append(candidates, candidate)
		}
	}
	// A queue has initial values, actions and observers too, but it is part of
	// the state: an observer of the real system returns it.
	for _, candidate := range slices.Backward(candidates) {
		if !slices.ContainsFunc(candidates, func(other *System) bool { return other != candidate && other.observes(candidate.State) }) {
			s = candidate
			break
		}
	}
	s.constructors = append(s.Constructors(), s.stateConstructors()...)
	return s.Without(nil)
}

func sides(e *module.Equation) []*term.Term {
	if e.Condition == nil {
		return []*term.Term{e.Left, e.Right}
	}
	return []*term.Term{e.Left, e.Right, e.Condition}
}

// withState returns the system whose states have the given sort, or nil if
// that sort is data.
func (s *System) withState(sort *term.Sort) *System {
	c := *s
	c.State = sort
	signature := s.Module.Signature()
	compares := func(e *module.Equation) bool { return c.IsState(e.Left.Args[0]) }
	if sort == signature.Bool() || slices.ContainsFunc(s.defining[signature.Builtin(term.Equal)], compares) {
		return nil
	}
	for op := range signature.Ops() {
		if op.Role == term.NoRole && op.Ranks[0].Result.SameKind(sort) && op.Arity() > 0 {
			if c.StateArgument(op) < 0 {
				continue
			}
			c.Actions = append(c.Actions, op)
		}
	}
	for op := range signature.Ops() {
		at := c.StateArgument(op)
		if at < 0 || op.Role != term.NoRole || slices.Contains(c.Actions, op) {
			continue
		}
		if !slices.ContainsFunc(s.defining[op], func(e *module.Equation) bool { return slices.Contains(c.Actions, e.Left.Args[at].Op) }) {
			continue
		}
		c.Observers = append(c.Observers, op)
		for _, e := range slices.Backward(s.defining[op]) {
			if state := e.Left.Args[at]; state.IsConstant() && state.Text == "" && !slices.Contains(c.Initials, state.Op) {
				c.Initials = append(c.Initials, state.Op)
			}
		}
	}
	if len(c.Initials) == 0 || !c.isMachine() && c.isComputedOn() {
		return nil
	}
	return &c
}

// isComputedOn reports whether functions such as append or < take values of the
// state sort apart, which shows it to be data.
func (s *System) isComputedOn() bool {
	return slices.ContainsFunc(s.equations, func(e *module.Equation) bool {
		states := slices.DeleteFunc(slices.Clone(e.Left.Args), func(arg *term.Term) bool { return !s.IsState(arg) })
		return len(states) > 1 || s.IsState(e.Left) && len(states) == 1 && !states[0].IsVariable()
	})
}

// isMachine reports whether the states are plainly no data: their sort is hidden,
// or an action may leave them as they are.
func (s *System) isMachine() bool {
	return s.State != nil && (s.State.IsHidden() || slices.ContainsFunc(s.Actions, func(action *term.Op) bool {
		return slices.ContainsFunc(s.defining[action], func(e *module.Equation) bool {
			return e.Condition != nil && e.Right.IsVariable() && slices.ContainsFunc(e.Left.Args, e.Right.Equal) && s.inPatterns[action]
		})
	}))
}

// stateConstructors returns the initial states and the actions, but for those
// that equations define by others.
func (s *System) stateConstructors() []*term.Op {
	return slices.DeleteFunc(slices.Collect(s.Module.Signature().Ops()), func(op *term.Op) bool {
		if s.State == nil || op.Role != term.NoRole || !op.Ranks[0].Result.SameKind(s.State) {
			return true
		}
		isDerived := slices.ContainsFunc(s.defining[op], func(e *module.Equation) bool { return !e.Right.IsVariable() })
		return !op.IsConstructor() && !s.inPatterns[op] && (op.Arity() == 0 || isDerived)
	})
}

// Defining returns the equations that have an operator on top of their left side.
func (s *System) Defining(op *term.Op) []*module.Equation { return s.defining[op] }

// Recurses reports whether a formula gives a variable to a function where that
// is defined by cases.
func (s *System) Recurses(formula, variable *term.Term) bool {
	return formula.Contains(func(t *term.Term) bool {
		i := slices.IndexFunc(t.Args, variable.Equal)
		return i >= 0 && !t.Is(term.Equal) && s.Inspects(t.Op, min(i, t.Op.Arity()-1))
	})
}

// Inspects reports whether an operator is defined by cases on an argument.
func (s *System) Inspects(op *term.Op, argument int) bool {
	return slices.ContainsFunc(s.defining[op], func(e *module.Equation) bool {
		arg := e.Left.Args[argument]
		return !arg.IsVariable() || !slices.ContainsFunc(op.Ranks, func(r term.Rank) bool { return r.Args[argument].Leq(arg.Sort) }) && !s.IsState(arg)
	})
}

func (s *System) observes(sort *term.Sort) bool {
	return slices.ContainsFunc(s.Observers, func(op *term.Op) bool { return op.Ranks[0].Result.SameKind(sort) })
}

// IsState reports whether t is of the state sort.
func (s *System) IsState(t *term.Term) bool { return s.State != nil && t.Sort.SameKind(s.State) }

// StateArgument returns which argument of op is the state, or -1 if it has
// none or several.
func (s *System) StateArgument(op *term.Op) int {
	at := -1
	if s.State == nil || len(op.Ranks) == 0 {
		return at
	}
	for i, sort := range op.Ranks[0].Args {
		if sort.Kind == s.State.Kind {
			if at >= 0 {
				return -1
			}
			at = i
		}
	}
	return at
}

// IsAction reports whether t is an action applied to a state.
func (s *System) IsAction(t *term.Term) bool { return slices.Contains(s.Actions, t.Op) }

// Definition returns the equation that defines a predicate for all its
// arguments at once, as in `eq p(X,Y) = ...`, or nil.
func (s *System) Definition(op *term.Op) *module.Equation {
	equations := s.defining[op]
	if len(equations) != 1 || op.Role != term.NoRole || equations[0].Left.Sort != s.Module.Signature().Bool() {
		return nil
	}
	e := equations[0]
	if e.Condition != nil || slices.ContainsFunc(e.Left.Args, func(arg *term.Term) bool { return !arg.IsVariable() }) ||
		len(term.Variables(e.Left)) != len(e.Left.Args) {
		return nil
	}
	return e
}

// Helpers returns the operators that the system's own workings use, however
// indirectly: guards and the like, as opposed to claims about the system.
func (s *System) Helpers() map[*term.Op]bool {
	used := map[*term.Op]bool{}
	var use func(*module.Equation)
	use = func(e *module.Equation) {
		for _, side := range sides(e)[1:] {
			for sub := range side.Subterms() {
				if !used[sub.Op] {
					used[sub.Op] = true
					if definition := s.Definition(sub.Op); definition != nil {
						use(definition)
					}
				}
			}
		}
	}
	for _, e := range s.equations {
		if !e.NonExec && s.Definition(e.Left.Op) == nil {
			use(e)
		}
	}
	return used
}
