// Package gkat has the programs of guarded Kleene algebra with tests: while-programs
// whose actions and tests are only names. It reads them from .gkat files, and
// reads and prints them in a notation for people.
package gkat

// maxNesting bounds the depth of programs and tests.
const maxNesting = 5000

// Kind is the form of a program.
type Kind int

// The forms.
const (
	Action Kind = iota
	Assertion
	Sequence
	Branch
	Loop
)

// Program is a statement.
type Program struct {
	Kind Kind
	// Name is that of an action.
	Name string
	Test *Test
	// Parts has the statements of a sequence, a branch's two arms or a loop's body.
	Parts []*Program
}

// Do returns the program that performs one action.
func Do(action string) *Program { return &Program{Kind: Action, Name: action} }

// Assert returns the program that fails unless a test holds.
func Assert(t *Test) *Program { return &Program{Kind: Assertion, Test: t} }

// Seq returns programs in sequence. With none it is skip.
func Seq(parts ...*Program) *Program {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Program{Kind: Sequence, Parts: parts}
}

// If returns a choice between two programs.
func If(t *Test, then, otherwise *Program) *Program {
	return &Program{Kind: Branch, Test: t, Parts: []*Program{then, otherwise}}
}

// While returns a loop.
func While(t *Test, body *Program) *Program {
	return &Program{Kind: Loop, Test: t, Parts: []*Program{body}}
}

// Op is the form of a test.
type Op int

// The forms, from the one that binds most loosely.
const (
	Disjunction Op = iota
	Conjunction
	Negation
	Primitive
)

// Test is a Boolean formula.
type Test struct {
	Op Op
	// Name is that of a primitive test.
	Name  string
	Parts []*Test
}

// Is returns a primitive test.
func Is(name string) *Test { return &Test{Op: Primitive, Name: name} }

// Not returns the opposite of a test.
func Not(t *Test) *Test { return &Test{Op: Negation, Parts: []*Test{t}} }

// And returns a conjunction. With no parts it is true.
func And(parts ...*Test) *Test { return join(Conjunction, parts) }

// Or returns a disjunction. With no parts it is false.
func Or(parts ...*Test) *Test { return join(Disjunction, parts) }

func join(op Op, parts []*Test) *Test {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Test{Op: op, Parts: parts}
}
