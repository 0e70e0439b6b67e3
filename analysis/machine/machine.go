// Package machine says what the learner needs of a transition system, in
// whatever language that is written.
//
// Values and formulas are terms over the system's signature. A state is known
// by what its observers say, and stands in a formula as a constant.
package machine

import (
	"context"
	"slices"

	"lemmata/analysis/term"
)

// System is a transition system. Goroutines may share it.
type System interface {
	Outline() *Outline
	// World returns an instance in which each open sort has size elements.
	// The seed picks a meaning for whatever is unspecified.
	World(ctx context.Context, size int, seed uint64) (World, error)
}

// Outline is what may be said of a system's states.
type Outline struct {
	Name string
	// Signature has operators for true, false, the connectives and equality.
	Signature *term.Signature
	// State is nil if there is only data.
	State *term.Sort
	// Observers take one state, and perhaps data.
	Observers []*term.Op
	// Constructors build the data, and Functions compute on it.
	Constructors, Functions []*term.Op
	// Parameters are the operators that the author has left without a meaning, such as
	// a capacity or a topology. Each world picks one.
	Parameters []*term.Op
	// Ranges are the sorts of numbers that have an end. A numeral is of every sort of numbers,
	// so only a world's domain tells which of them belong.
	Ranges []*term.Sort
	// Phrases are the guards, the updates and the claims, as the author wrote
	// them. Each speaks of at most one state, which is a variable.
	Phrases []*term.Term
	// Actions has those that have a name.
	Actions []*Action
}

// Action is what can be read off the text of one. Its formulas speak of the state
// before it, as a variable, and of its parameters.
type Action struct {
	// Name is the one that its moves have.
	Name string
	// Parameters has a variable for each argument of its moves, or nil where none can stand.
	Parameters []*term.Term
	// Guard holds wherever it is enabled. It is nil if none is known. Unless
	// IsGuardWhole is set, it may hold elsewhere too.
	Guard        *term.Term
	IsGuardWhole bool
	// Conditions are the formulas that its guard and its updates test.
	Conditions []*term.Term
}

// IsState reports whether t is of the state sort.
func (o *Outline) IsState(t *term.Term) bool { return o.State != nil && t.Sort.SameKind(o.State) }

// IsConstructor reports whether an operator builds data.
func (o *Outline) IsConstructor(op *term.Op) bool { return slices.Contains(o.Constructors, op) }

// IsForeign reports whether a term has an operator that the signature lacks, such as an invented one.
func (o *Outline) IsForeign(t *term.Term) bool {
	return t.Contains(func(sub *term.Term) bool { return sub.Op.ID >= o.Signature.Size() })
}

// Machine is a finite instance of a transition system. It numbers its states
// from 0, giving one number to states that cannot be told apart.
type Machine interface {
	Initial() []int
	// Moves counts the moves to try in a state.
	Moves(state int) int
	// Step returns the state after a move, or false if it cannot tell. A move
	// that is not enabled leaves the state as it is.
	Step(state, move int) (next int, ok bool)
	// Work measures all that the machine has computed so far, in units of about
	// a tenth of a microsecond. It is the same on every run.
	Work() int
}

// World is a machine whose states can be asked about. Its answers depend on its
// size and seed alone. It belongs to one goroutine.
type World interface {
	Machine
	// SetContext makes later work stop when ctx ends.
	SetContext(ctx context.Context)
	// Store holds every term that the world takes or returns.
	Store() *term.Store
	// Domain returns a few small values of a sort, the smallest first.
	Domain(sort *term.Sort) []*term.Term
	// Evaluate returns the value of a term without variables, or nil if it has none.
	Evaluate(ground *term.Term) *term.Term

	// Questions lists the observations that tell states apart, once Initial has
	// been called. In each, the state is a variable.
	Questions() []*term.Term
	// Answers has the value of each question in a state.
	Answers(state int) []*term.Term
	// Suppose returns the state with these answers, reachable or not, or false
	// if the state's type rules them out.
	Suppose(answers []*term.Term) (state int, ok bool)
	// Constant returns the term that stands for a state.
	Constant(state int) *term.Term

	// Move returns the action of a move, with its arguments but for the state.
	Move(state, move int) Move
	// Obstacle says what first kept a step from being evaluated, or is nil.
	Obstacle() error
}

// Move is an action with its arguments.
type Move struct {
	Action string
	Args   []*term.Term
}

// Choice is the value that a world has given to a term that has none.
type Choice struct{ Term, Value *term.Term }
