package module

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// addCongruences gives =*= its meaning. If states of a hidden sort that agree on
// each attribute still agree after each method, then that agreement is =*=.
// The interpreter adds this by itself only after the plainest of proofs, and
// otherwise below `set accept =*= proof on`.
func (m *Module) addCongruences(accepted bool) {
	signature := m.Signature()
	var added []*Equation
	for _, decl := range m.sorts {
		if hidden := m.scope.sorts[decl]; hidden.IsHidden() {
			if attributes, methods := m.observations(hidden); len(attributes) > 0 && m.isCongruence(hidden, attributes, methods, accepted) {
				x, y := term.NewVariable("X", hidden), term.NewVariable("Y", hidden)
				added = append(added, &Equation{Home: m, Equation: rewrite.Equation{
					Left: signature.Formula(term.Indistinguishable, x, y), Right: signature.Formula(term.True), Condition: m.agree(attributes, x, y),
				}})
			}
		}
	}
	if len(added) > 0 {
		m.equations, m.imported, m.flattening = append(m.equations, added...), nil, sync.Once{}
	}
}

// observations returns the module's own behavioural operators on a sort.
func (m *Module) observations(hidden *term.Sort) (attributes, methods []*term.Op) {
	for _, decl := range m.ops {
		op := m.scope.op(decl)
		switch {
		case !op.Behavioural || !slices.ContainsFunc(decl.args, func(arg sortRef) bool { return m.scope.sort(arg) == hidden }):
		case !m.scope.sort(decl.result).IsHidden():
			attributes = append(attributes, op)
		case m.scope.sort(decl.result).SameKind(hidden):
			methods = append(methods, op)
		}
	}
	return attributes, methods
}

// around applies an operator to a state, with variables for its other arguments.
func (m *Module) around(op *term.Op, state *term.Term) *term.Term {
	args := make([]*term.Term, op.Arity())
	for i, sort := range op.Ranks[0].Args {
		if args[i] = state; !sort.SameKind(state.Sort) {
			args[i] = term.NewVariable(fmt.Sprint(op.Name, i), sort)
		}
	}
	return m.Signature().Apply(op, args...)
}

func (m *Module) agree(attributes []*term.Op, x, y *term.Term) *term.Term {
	var same []*term.Term
	for _, op := range attributes {
		same = append(same, m.Signature().Formula(term.Identical, m.around(op, x), m.around(op, y)))
	}
	return m.Signature().Join(term.And, same)
}

func (m *Module) isCongruence(hidden *term.Sort, attributes, methods []*term.Op, accepted bool) bool {
	x, y := term.NewElement("x", hidden), term.NewElement("y", hidden)
	var hypotheses []*rewrite.Equation
	for _, op := range attributes {
		hypotheses = append(hypotheses, &rewrite.Equation{Left: m.around(op, x), Right: m.around(op, y)})
	}
	// The reducer's own limits bound this.
	reducer := rewrite.NewReducer(context.Background(), rewrite.NewSystem(m.Signature(), m.System(), hypotheses))
	return !slices.ContainsFunc(methods, func(method *term.Op) bool {
		result, _ := reducer.Reduce(m.agree(attributes, m.around(method, x), m.around(method, y)))
		if result != reducer.True || accepted {
			return result != reducer.True
		}
		value, _ := reducer.Reduce(m.around(attributes[0], m.around(method, x)))
		return len(attributes) > 1 || value.Contains(func(t *term.Term) bool { return t.Op.Assoc || t.Op.Comm || t.Op == term.Decision })
	})
}
