package ots

import (
	"slices"
	"strconv"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// describe reads an action off the equations that observe it.
func (s *System) describe(op *term.Op) *machine.Action {
	signature, step := s.Module.Signature(), s.anyStep(op)
	a := &machine.Action{Name: op.Name, Parameters: slices.DeleteFunc(slices.Clone(step.Args), s.IsState)}
	if guard := s.Guard(step); guard != nil {
		a.Guard, a.IsGuardWhole = s.Unfolded(guard), true
		a.Conditions = append(a.Conditions, a.Guard)
	}
	for _, observer := range s.Observers {
		for _, e := range slices.Backward(s.defining[observer]) {
			written := e.Left.Args[s.StateArgument(observer)]
			if written.Op != op || !isGeneral(written) {
				continue
			}
			add := func(condition *term.Term) {
				// The observer's own variables may have the names of the parameters.
				if !slices.ContainsFunc(term.Variables(condition), func(v *term.Term) bool { return !slices.ContainsFunc(written.Args, v.Equal) }) {
					a.Conditions = append(a.Conditions, s.Unfolded(signature.Substitute(condition, written.Args, step.Args)))
				}
			}
			if e.Condition != nil {
				add(e.Condition)
			}
			for sub := range e.Right.Subterms() {
				if sub.Is(term.If) {
					add(sub.Args[0])
				}
			}
		}
	}
	return a
}

// anyStep applies an action to variables, which are the author's where an equation has them.
func (s *System) anyStep(op *term.Op) *term.Term {
	for _, e := range slices.Backward(s.equations) {
		for sub := range e.Left.Subterms() {
			if sub.Op == op && isGeneral(sub) {
				return sub
			}
		}
	}
	var variables []*term.Term
	for i, sort := range op.Ranks[0].Args {
		variables = append(variables, term.NewVariable("X"+strconv.Itoa(i), sort))
	}
	return s.Module.Signature().Apply(op, variables...)
}

// isGeneral reports whether the arguments of a term are distinct variables that take any value.
func isGeneral(t *term.Term) bool {
	return len(term.Variables(t)) == len(t.Args) &&
		slices.EqualFunc(t.Args, t.Op.Ranks[0].Args, func(arg *term.Term, sort *term.Sort) bool { return arg.IsVariable() && arg.Sort == sort })
}
