package eval

import (
	"slices"

	"lemmata/analysis/pvs/syntax"
)

// maxSolutions bounds the solutions of one problem.
const maxSolutions = 1024

// Problem asks for the values of a variable at which some formulas hold.
type Problem struct {
	// Given has its value already, if it is not nil.
	Sought, Given *Variable
	Formulas      []Node
}

// Solution is such a value, with the relation or the function that led to it.
type Solution struct {
	Value *Value
	// Action is empty if none has a name. Args are its arguments, but for the two variables.
	Action string
	Args   []*Value
}

// solver follows the form of a formula, and tries values only for the unknowns
// that no equation gives.
type solver struct {
	*Evaluator
	*Problem
	solutions []Solution
	obstacle  *Error
	stopped   bool
}

// action is the application that names a solution. A later one may take its
// place only if it is one of several alternatives.
type action struct {
	call    Node
	settled bool
}

// Solve returns solutions of a type. If some branch could not be followed, it
// also says why. Where a type is infinite, it tries the small values alone.
func (ev *Evaluator) Solve(p *Problem, t *Type) ([]Solution, *Error) {
	s := &solver{Evaluator: ev, Problem: p}
	others := slices.DeleteFunc(Variables(p.Formulas...), func(v *Variable) bool { return v == p.Sought || v == p.Given })
	problem := ev.Try(func() {
		sought := ev.newCell(t)
		var cells []*Value
		for _, v := range others {
			cells = append(cells, ev.newCell(ev.Type(v.Type)))
			ev.Set(v, cells[len(cells)-1])
		}
		ev.Set(p.Sought, sought)
		s.all(p.Formulas, action{}, func(a action) {
			s.settle(append(cells, sought), func(values []*Value) { s.keep(values[len(cells)], a) })
		})
	})
	for _, v := range append(others, p.Sought) {
		delete(ev.variables, v)
	}
	if s.obstacle != nil {
		problem = s.obstacle
	}
	return s.solutions, problem
}

// then computes something and goes on with it, once for each value of each unknown that it needs.
func then[T any](s *solver, compute func() T, next func(T)) {
	if s.stopped {
		return
	}
	var result T
	var needed *cell
	nesting := s.nesting
	problem := s.catch(func() {
		defer func() {
			if fault := recover(); fault != nil {
				wanted, ours := fault.(need)
				if !ours {
					panic(fault)
				}
				needed, s.nesting = wanted.cell, nesting
			}
		}()
		s.tick(1)
		result = compute()
	})
	switch {
	case problem != nil:
		if s.stopped = s.Steps > s.deadline; s.obstacle == nil {
			s.obstacle = problem
		}
	case needed == nil:
		next(result)
	default:
		then(s, func() []*Value { values, _ := s.Values(needed.Type); return values }, func(values []*Value) {
			for _, needed.value = range values {
				then(s, compute, next)
			}
			needed.value = nil
		})
	}
}

// settle gives values to what is still open in some cells, and goes on if their types allow them.
func (s *solver) settle(cells []*Value, next func([]*Value)) {
	then(s, func() (values []*Value) {
		for _, c := range cells {
			values = append(values, s.Conform(s.force(c), c.cell.Type))
		}
		return values
	}, func(values []*Value) {
		if !slices.Contains(values, nil) {
			next(values)
		}
	})
}

func (s *solver) keep(v *Value, a action) {
	then(s, func() Solution {
		found := Solution{Value: v}
		if a.call.Expr != nil {
			head, groups := a.call.Call()
			found.Action = head.Name.ID
			for _, arg := range slices.Concat(groups...) {
				if arg.Variable() == s.Sought {
					continue
				}
				if value := s.Eval(arg); value.id != 0 && value != s.variables[s.Given] {
					found.Args = append(found.Args, value)
				}
			}
		}
		return found
	}, func(found Solution) {
		if !slices.ContainsFunc(s.solutions, func(known Solution) bool { return known.Value == v && known.Action == found.Action }) {
			s.solutions = append(s.solutions, found)
			s.stopped = len(s.solutions) == maxSolutions
		}
	})
}

func (s *solver) all(formulas []Node, a action, next func(action)) {
	if len(formulas) == 0 {
		next(a)
		return
	}
	s.solve(formulas[0], a, func(a action) { s.all(formulas[1:], a, next) })
}

func (s *solver) solve(n Node, a action, next func(action)) {
	n = n.Plain()
	switch connective := n.Connective(); {
	case s.stopped:
	case connective == "AND":
		s.all([]Node{n.Arg(1), n.Arg(2)}, a, next)
	case connective == "OR":
		s.solve(n.Arg(1), action{call: a.call}, next)
		s.solve(n.Arg(2), action{call: a.call}, next)
	case connective == "IMPLIES":
		then(s, func() bool { return s.Holds(n.Arg(1)) }, func(holds bool) {
			if holds {
				s.solve(n.Arg(2), a, next)
			} else {
				next(a)
			}
		})
	case connective == "=", connective == "IFF":
		s.equate(n, a, next)
	case n.Kind == syntax.Conditional, n.Kind == syntax.Cases:
		then(s, func() Node { return s.branch(n) }, func(taken Node) { s.solve(taken, a, next) })
	case n.Kind == syntax.Binder && n.Text == "EXISTS":
		s.exists(n.Bindings, n.Arg(0), action{call: a.call}, next)
	case n.Kind == syntax.Binder && n.Text == "FORALL":
		then(s, func() []Node { return s.instances(n) }, func(instances []Node) { s.all(instances, a, next) })
	default:
		if body, e, ok := s.Unfold(n); ok && (e == nil || e.Keyword == "" && !e.IsStandard()) && !s.isField(n) {
			s.solve(body, s.named(a, n, e), next)
		} else {
			s.test(n, a, next)
		}
	}
}

// isField reports whether n may select a field that has the name of a definition.
func (s *solver) isField(n Node) bool {
	if n.Operator() == "" || len(n.Args) != 2 || n.Arg(1).Variable() == nil {
		return false
	}
	v := s.variables[n.Arg(1).Variable()]
	return v != nil && (v.index(n.Operator()) >= 0 || v.cell != nil && slices.Contains(v.cell.Fields, n.Operator()))
}

// named returns the action that a call is, if it applies a definition to the sought variable.
func (s *solver) named(a action, call Node, e *Entry) action {
	_, groups := call.Call()
	if a.settled || e == nil || !slices.ContainsFunc(slices.Concat(groups...), func(arg Node) bool { return arg.Variable() == s.Sought }) {
		return a
	}
	return action{call, true}
}

func (s *solver) test(n Node, a action, next func(action)) {
	then(s, func() bool { return s.Holds(n) }, func(holds bool) {
		if holds {
			next(a)
		}
	})
}

func (s *solver) instances(n Node) (instances []Node) {
	_, all := s.search(n.Bindings, n.Env, func(env *Env) bool {
		instances = append(instances, Node{n.Args[0], env})
		return false
	})
	if s.visit(n); !all {
		s.failf(endless)
	}
	return instances
}

func (s *solver) exists(bindings []syntax.Binding, body Node, a action, next func(action)) {
	if len(bindings) == 0 {
		s.solve(body, a, next)
		return
	}
	b := bindings[0]
	then(s, func() *Value { return s.newCell(s.Type(body.Env.TypeOf(b))) }, func(unknown *Value) {
		inner := Node{body.Expr, body.Env.with(b.Name, unknown)}
		rest := func(a action) {
			s.exists(bindings[1:], inner, a, func(a action) { s.settle([]*Value{unknown}, func([]*Value) { next(a) }) })
		}
		if b.Predicate != nil {
			s.solve(Node{b.Predicate, inner.Env}, a, rest)
		} else {
			rest(a)
		}
	})
}

// equate gives an unknown on one side of an equation the value of the other.
func (s *solver) equate(n Node, a action, next func(action)) {
	type outcome struct {
		holds       bool
		assignments []assignment
	}
	for side := 1; side <= 2; side++ {
		if other := n.Arg(3 - side); !a.settled && n.Arg(side).Variable() == s.Sought {
			if e := s.Definition(other); e != nil && e.Body != nil && !e.IsStandard() {
				a = action{other, true}
			}
		}
	}
	then(s, func() (o outcome) {
		unknown, other := s.part(n.Arg(1)), s.part(n.Arg(2))
		if !unknown.isOpen() {
			unknown, other = other, unknown
		}
		if s.visit(n); unknown.isOpen() {
			o.holds = s.match(unknown.cell, s.force(other), &o.assignments)
		} else {
			o.holds = s.Equal(s.force(unknown), s.force(other))
		}
		return o
	}, func(o outcome) {
		if !o.holds {
			return
		}
		for _, made := range o.assignments {
			made.cell.value = made.value
		}
		next(a)
		for _, made := range o.assignments {
			made.cell.value = nil
		}
	})
}
