package eval

import (
	"context"
	"fmt"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

// Limits on one computation.
const (
	maxSteps   = 500_000
	maxNesting = 2000
	maxNumber  = 1 << 31
)

// Error says what cannot be evaluated, and where.
type Error struct {
	File *source.File
	Span source.Span
	// Construct completes "cannot evaluate ...".
	Construct string
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot evaluate %s, in `%s`", e.Construct, source.Excerpt(e.File.Slice(e.Span), 60))
}

// Evaluator is one model of a theory. It belongs to one goroutine. What
// computes a value must be called inside [Evaluator.Try].
type Evaluator struct {
	// Context, unless nil, stops the work when it ends.
	Context context.Context
	// Steps counts all the work so far.
	Steps int

	size int
	seed uint64
	// sized is set if an uninterpreted number is the size wherever it may be.
	sized bool
	// at is the author's expression that is being evaluated.
	at             Node
	deadline       int
	nesting, count int
	key            []byte
	truths         [2]*Value
	shared         map[*syntax.Decl]map[string]*Value
	names          map[syntax.DeclKind]map[use][]*Entry
	meanings       map[use]*Value
	types          map[use]*Type
	constants      map[*Entry]*Value
	variables      map[*Variable]*Value
	choices        []Choice
}

// use is a place in an instance of a theory.
type use struct {
	expr *syntax.Expr
	home *Entry
}

// New returns a model of a theory that has declarations. Each uninterpreted
// type has size elements. It pays no heed to axioms: see [Model].
func New(scope *Scope, size int, seed uint64) *Evaluator {
	first := scope.Entries[0]
	ev := &Evaluator{
		size: size, seed: seed, at: Node{Named(first.Name, first.Span), first.Env}, deadline: maxSteps,
		shared: map[*syntax.Decl]map[string]*Value{}, meanings: map[use]*Value{},
		names: map[syntax.DeclKind]map[use][]*Entry{syntax.Constant: {}, syntax.TypeDecl: {}},
		types: map[use]*Type{}, constants: map[*Entry]*Value{}, variables: map[*Variable]*Value{},
	}
	ev.truths = [2]*Value{ev.share(Value{Kind: Boolean}), ev.share(Value{Kind: Boolean, Number: 1})}
	return ev
}

// Set gives a variable its value.
func (ev *Evaluator) Set(variable *Variable, v *Value) { ev.variables[variable] = v }

// Try runs a computation with a limit on its steps, and returns what stopped it, if anything.
func (ev *Evaluator) Try(compute func()) *Error {
	ev.deadline = ev.Steps + maxSteps
	return ev.catch(compute)
}

func (ev *Evaluator) catch(compute func()) (problem *Error) {
	nesting := ev.nesting
	defer func() {
		if fault := recover(); fault != nil {
			var ours bool
			if problem, ours = fault.(*Error); !ours {
				panic(fault)
			}
			ev.nesting = nesting
		}
	}()
	compute()
	return nil
}

func (ev *Evaluator) errorf(format string, args ...any) *Error {
	return &Error{File: ev.at.Env.home.Scope.File.Source, Span: ev.at.Span, Construct: fmt.Sprintf(format, args...)}
}

func (ev *Evaluator) failf(format string, args ...any) { panic(ev.errorf(format, args...)) }

func (ev *Evaluator) tick(steps int) {
	const between = 1 << 10 // looks at the context
	before := ev.Steps
	if ev.Steps += steps; ev.Steps > ev.deadline {
		ev.failf("what takes more than %d steps", maxSteps)
	}
	if ev.Steps/between != before/between && ev.Context != nil && ev.Context.Err() != nil {
		ev.deadline = 0
		ev.failf("anything more: %v", ev.Context.Err())
	}
}

// visit notes that work has come to an expression.
func (ev *Evaluator) visit(n Node) {
	if home := n.Env.home; !home.IsStandard() && home.Generated == "" {
		ev.at = n
	}
}

// descend counts a step into an expression. The caller lowers nesting again.
func (ev *Evaluator) descend(n Node) {
	ev.visit(n)
	if ev.nesting++; ev.nesting > maxNesting {
		ev.failf("recursion more than %d deep", maxNesting)
	}
	ev.tick(1)
}

// enter descends, and returns what leaves again.
func (ev *Evaluator) enter(n Node) func() {
	ev.descend(n)
	return func() { ev.nesting-- }
}

// Constants returns the declarations that a name may mean, nearest first.
func (ev *Evaluator) Constants(name Node) []*Entry { return ev.candidates(name, syntax.Constant) }

func (ev *Evaluator) candidates(name Node, kind syntax.DeclKind) []*Entry {
	at := use{name.Expr, name.Env.home}
	found, known := ev.names[kind][at]
	if !known {
		found = at.home.candidates(name.Name, kind)
		ev.names[kind][at] = found
	}
	return found
}
