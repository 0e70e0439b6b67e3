package theory

import "slices"

// Statement is a conjecture written out.
type Statement struct {
	Kind Kind
	// Right is nil for a non-existence.
	Left, Right *Formula
	// Types has the index of each variable's type. The first Free are universally
	// quantified, and each of the others is bound by one formula.
	Types []int
	Free  int
}

// Op is the kind of a formula.
type Op int

// The kinds of formula.
const (
	Atom    Op = iota // Relation holds of Arguments
	And               // all Parts hold
	Or                // one of the Parts holds
	Not               // the one part does not hold
	Exists            // the one part holds for some value of Variable
	AtLeast           // the one part holds for at least Count values of Variable
)

// Formula is a definition in terms of the background.
type Formula struct {
	Op              Op
	Relation        int
	Arguments       []Term
	Parts           []*Formula
	Variable, Count int
}

// Term is a variable, or a constant of its column's type.
type Term struct {
	IsVariable bool
	Index      int
}

// State builds the definitions of a conjecture's sides.
func (t *Theory) State(c Conjecture) Statement {
	types := t.typesOf(c.left)
	w := writer{t, slices.Clone(types)}
	s := Statement{Kind: c.Kind, Left: w.define(c.left, upTo(len(types))), Free: len(types)}
	if c.Kind != NonExistence {
		s.Right = w.define(c.right, upTo(len(types)))
	} else if c.isNegated {
		s.Left = &Formula{Op: Not, Parts: []*Formula{s.Left}}
	}
	s.Types = w.types
	return s
}

// writer numbers the variables of one statement.
type writer struct {
	theory *Theory
	types  []int
}

func (w *writer) fresh(of int) int {
	w.types = append(w.types, of)
	return len(w.types) - 1
}

// define returns the formula of a construction, with a variable for each column.
func (w *writer) define(c construction, variables []int) *Formula {
	switch c.rule {
	case Instantiation:
		return w.atom(w.theory.atoms[c.left.concept], variables)
	case Conjunction:
		return joined(And, w.operand(c.left, variables), w.operand(c.right, variables))
	case Disjunction:
		return joined(Or, w.operand(c.left, variables), w.operand(c.right, variables))
	case Negation:
		return &Formula{Op: Not, Parts: []*Formula{w.operand(c.left, variables)}}
	case Existential, Count:
		bound := w.fresh(w.theory.concepts[c.left.concept].group.types[c.column])
		return quantify(bound, int(c.least), w.operand(c.left, slices.Insert(slices.Clone(variables), int(c.column), bound)))
	}
	return w.operand(c.left, variables)
}

func (w *writer) operand(o operand, variables []int) *Formula {
	if o.view != 0 {
		variables = pick(variables, w.theory.views[o.view].places)
	}
	return w.define(w.theory.concepts[o.concept].construction, variables)
}

func (w *writer) atom(a atom, variables []int) *Formula {
	arguments := slices.Clone(a.arguments)
	f := &Formula{Op: Atom, Relation: a.relation, Arguments: arguments}
	for column, argument := range arguments {
		switch {
		case !argument.IsVariable:
		case argument.Index < len(variables):
			arguments[column].Index = variables[argument.Index]
		default:
			arguments[column].Index = w.fresh(w.theory.background.Relations[a.relation].Columns[column])
			f = quantify(arguments[column].Index, 1, f)
		}
	}
	return f
}

func quantify(variable, least int, body *Formula) *Formula {
	f := &Formula{Op: Exists, Parts: []*Formula{body}, Variable: variable, Count: least}
	if least > 1 {
		f.Op = AtLeast
	}
	return f
}

// joined takes in the parts of a part that has the same connective.
func joined(op Op, parts ...*Formula) *Formula {
	f := &Formula{Op: op}
	for _, part := range parts {
		if part.Op == op {
			f.Parts = append(f.Parts, part.Parts...)
		} else {
			f.Parts = append(f.Parts, part)
		}
	}
	return f
}
