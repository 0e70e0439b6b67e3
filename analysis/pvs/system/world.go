package system

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"lemmata/analysis/machine"
	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/term"
)

// World is a machine in one model of its theory.
type World struct {
	// Doubts names the axioms and assumptions that could not be evaluated. If
	// there are any, the world may be no model, and a trace in it refutes nothing.
	Doubts []string

	system *System
	ev     *eval.Evaluator
	size   int
	store  *term.Store
	root   *place
	types  map[*term.Sort]*eval.Type

	questions []*term.Term
	states    []*state
	numbers   map[*eval.Value]int
	obstacle  *eval.Error

	// results is by a term's ID, and values has what each result stands for.
	results []result
	values  map[*term.Term]*eval.Value
	terms   map[sorted]*term.Term
	domains map[*term.Sort][]*term.Term
}

type state struct {
	value    *eval.Value
	constant *term.Term
	answers  []*term.Term
	// moves is nil until it is asked for. One without a value stands for all that could not be found.
	moves []eval.Solution
}

// World returns the machine in a model that satisfies the theory's axioms. It
// is a [*World]. An error in the theory is an [*eval.Error].
func (s *System) World(ctx context.Context, size int, seed uint64) (machine.World, error) {
	ev, doubts, err := eval.Model(ctx, s.scope, size, seed)
	if err != nil {
		return nil, err
	}
	w := &World{
		system: s, ev: ev, size: size, store: term.NewStore(s.outline.Signature), types: map[*term.Sort]*eval.Type{},
		terms:   map[sorted]*term.Term{},
		numbers: map[*eval.Value]int{}, values: map[*term.Term]*eval.Value{}, domains: map[*term.Sort][]*term.Term{},
	}
	for _, doubt := range doubts {
		w.Doubts = append(w.Doubts, doubt.Name)
	}
	if problem := ev.Try(func() {
		w.root = placeOf(s.state(ev), nil, "")
		for _, t := range s.dataTypes(ev, w.root) {
			w.types[s.sorts[nameOf(t)]] = t
		}
		w.types[s.outline.Signature.Sorts[numeralSort]] = eval.Standard("nat")
		w.ask(w.root, s.root, []*term.Term{w.store.Share(s.variable)})
	}); problem != nil {
		return nil, problem
	}
	return w, nil
}

// SetContext makes later work stop when ctx ends.
func (w *World) SetContext(ctx context.Context) {
	if w.ev.Context.Err() != nil { // some of what is known may have been cut short
		w.obstacle = nil
		clear(w.domains)
		for _, s := range w.states {
			s.answers, s.moves = nil, nil
		}
	}
	w.ev.Context = ctx
}

// Store holds every term that the world takes or returns.
func (w *World) Store() *term.Store { return w.store }

// Work measures what the world has computed, in a way that is the same on every run.
func (w *World) Work() int { return w.ev.Steps + w.store.Len() }

// Obstacle returns the [*eval.Error] that first kept a step from being evaluated, or nil.
func (w *World) Obstacle() error {
	if w.obstacle == nil {
		return nil
	}
	return w.obstacle
}

// solve returns the solutions of some problems, and whether nothing was in the way.
func (w *World) solve(problems []*eval.Problem, given *eval.Value) (solutions []eval.Solution, whole bool) {
	whole = true
	for _, p := range problems {
		if p.Given != nil {
			w.ev.Set(p.Given, given)
		}
		found, obstacle := w.ev.Solve(p, w.root.Type)
		if solutions = append(solutions, found...); obstacle != nil {
			whole, w.obstacle = false, cmp.Or(w.obstacle, obstacle)
		}
	}
	return solutions, whole
}

// Initial returns the initial states.
func (w *World) Initial() (states []int) {
	solutions, _ := w.solve(w.system.initial, nil)
	for _, solution := range solutions {
		if id := w.number(solution.Value); !slices.Contains(states, id) {
			states = append(states, id)
		}
	}
	return states
}

func (w *World) number(v *eval.Value) int {
	id, known := w.numbers[v]
	if !known {
		id = len(w.states)
		constant := w.store.Share(term.NewElement("state"+strconv.Itoa(id), w.system.outline.State))
		w.states, w.numbers[v], w.values[constant] = append(w.states, &state{value: v, constant: constant}), id, v
	}
	return id
}

// Moves counts the transitions that leave a state.
func (w *World) Moves(id int) int {
	s := w.states[id]
	if s.moves == nil {
		solutions, whole := w.solve(w.system.steps, s.value)
		if s.moves = append([]eval.Solution{}, solutions...); !whole {
			s.moves = append(s.moves, eval.Solution{})
		}
	}
	return len(s.moves)
}

// Step returns the state after a move, unless that cannot be evaluated or is beyond the world's bounds.
func (w *World) Step(id, move int) (int, bool) {
	w.Moves(id)
	next := w.states[id].moves[move].Value
	if _, known := w.numbers[next]; next == nil || !known && !w.isSmall(next, w.size+2) {
		return id, false
	}
	return w.number(next), true
}

// isSmall reports whether a value has no great number, and no data nested beyond a depth.
func (w *World) isSmall(v *eval.Value, depth int) bool {
	if v.Kind == eval.Number {
		return max(v.Number, -v.Number) <= 2*w.size+2+w.system.largest()
	}
	return !slices.ContainsFunc(v.Parts, func(part *eval.Value) bool {
		if part.IsLike(v) {
			return depth == 0 || !w.isSmall(part, depth-1)
		}
		return !w.isSmall(part, w.size+2)
	})
}

// Move returns the named relation or function that a move is, with its arguments.
func (w *World) Move(id, move int) machine.Move {
	w.Moves(id)
	solution := w.states[id].moves[move]
	return machine.Move{Action: cmp.Or(solution.Action, "step"), Args: w.termsOf(solution.Args, nil)}
}

// Questions lists the observations that tell states apart.
func (w *World) Questions() []*term.Term { return w.questions }

// Constant returns the term that stands for a state.
func (w *World) Constant(id int) *term.Term { return w.states[id].constant }

// Answers has the value of each question in a state.
func (w *World) Answers(id int) []*term.Term {
	s := w.states[id]
	for _, q := range w.questions[len(s.answers):] {
		s.answers = append(s.answers, w.Evaluate(w.store.Apply(q.Op, append([]*term.Term{s.constant}, q.Args[1:]...)...)))
	}
	return s.answers
}

// Suppose returns the state with some answers, or false if its type rules them out.
func (w *World) Suppose(answers []*term.Term) (int, bool) {
	var values []*eval.Value
	for _, answer := range answers {
		values = append(values, w.valueOf(answer))
	}
	var v *eval.Value
	if len(values) != len(w.questions) || slices.Contains(values, nil) || w.ev.Try(func() {
		v = w.ev.Conform(w.assemble(w.root, func() (next *eval.Value) { next, values = values[0], values[1:]; return next }), w.root.Type)
	}) != nil || v == nil {
		return 0, false
	}
	return w.number(v), true
}

// Choices returns the values that uninterpreted constants have been given so far.
func (w *World) Choices() (choices []machine.Choice) {
	for _, c := range w.ev.Choices() {
		args := c.Args
		if len(args) == 1 && args[0].Kind == eval.Tuple {
			args = args[0].Parts
		}
		functions := w.system.outline.Functions
		at := slices.IndexFunc(functions, func(op *term.Op) bool {
			return w.system.meanings[op].decl == c.Constant.Decl && op.Arity() == len(args)
		})
		if at >= 0 {
			rank := functions[at].Ranks[0]
			choices = append(choices, machine.Choice{Term: w.store.Apply(functions[at], w.termsOf(args, rank.Args)...), Value: w.termOf(c.Value, rank.Result)})
			continue
		}
		name := c.Constant.Name
		for _, arg := range c.Args {
			name += "(" + arg.String() + ")"
		}
		value := w.termOf(c.Value, nil)
		choices = append(choices, machine.Choice{Term: w.store.Share(term.NewElement(name, value.Sort)), Value: value})
	}
	return choices
}
