package ots

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/term"
)

// Bounds on one state.
const (
	maxQuestionsPerObserver = 64
	maxMovesPerAction       = 32
	// A state with a longer collection or a deeper value is left out: it would
	// cost much and show little that smaller ones do not.
	maxLength, maxDepth = 10, 16
)

// state is a reachable state. It is known by what the observers say of it, and
// is written as a constant: a term of all the actions that led here would make
// each question cost as much as the whole run.
type state struct {
	constant *term.Term
	// origin is an initial state, or an action on the constant of an earlier one.
	origin *term.Term
	// table has the answer to each of the world's questions.
	table []*term.Term
	// parts are the values in the table, and those inside them.
	parts []*term.Term
	moves []*term.Term
}

// question is an observer with its arguments, but for the state.
type question struct {
	observer *term.Op
	args     []*term.Term
}

// ask applies an observer or an action, filling the state in.
func (w *World) ask(op *term.Op, args []*term.Term, state *term.Term) *term.Term {
	var few [8]*term.Term
	return w.store.Apply(op, slices.Insert(append(few[:0], args...), w.system.StateArgument(op), state)...)
}

// parameters returns the sorts of all arguments but the state.
func (w *World) parameters(op *term.Op) []*term.Sort {
	at := w.system.StateArgument(op)
	return slices.Delete(slices.Clone(op.Ranks[0].Args), at, at+1)
}

// observe answers an observer on the constant of a state by asking its origin.
// What the equations leave open in an initial state is chosen.
func (w *World) observe(t *term.Term) *term.Term {
	at := w.system.StateArgument(t.Op)
	others := slices.Delete(slices.Clone(t.Args), at, at+1)
	switch s := w.byConstant[t.Args[at]]; {
	case !w.areValues(others):
		return nil
	case s != nil:
		return w.ask(t.Op, others, s.origin)
	case slices.Contains(w.system.Initials, t.Args[at].Op):
		return w.choose(t)
	}
	return nil
}

// Initial returns the initial states.
func (w *World) Initial() (states []int) {
	w.questions = nil
	for _, observer := range w.system.Observers {
		var domains [][]*term.Term
		for _, sort := range w.parameters(observer) {
			domains = append(domains, w.domain(sort))
		}
		for _, args := range tuples(domains, maxQuestionsPerObserver, w.random(uint64(observer.ID))) {
			w.questions = append(w.questions, question{observer, args})
		}
	}
	for _, op := range w.system.Initials {
		if s, ok := w.reach(w.store.Apply(op)); ok {
			states = append(states, s)
		}
	}
	return states
}

// reach returns the state that origin is, unless some observer has no small value there.
func (w *World) reach(origin *term.Term) (int, bool) {
	table := make([]*term.Term, len(w.questions))
	key := make([]byte, 0, 4*len(table))
	for i, q := range w.questions {
		if table[i] = w.evaluate(w.ask(q.observer, q.args, origin)); table[i] == nil || !isSmall(table[i], maxDepth) {
			return 0, false
		}
		key = binary.LittleEndian.AppendUint32(key, uint32(table[i].ID))
	}
	if known, ok := w.byTable[string(key)]; ok {
		return known, true
	}
	id := len(w.states)
	s := &state{constant: w.store.Share(term.NewElement("state"+strconv.Itoa(id), w.system.State)), origin: origin, table: table}
	s.parts = partsOf(table...)
	w.states, w.byConstant[s.constant], w.byTable[string(key)] = append(w.states, s), s, id
	return id, true
}

func isSmall(value *term.Term, depth int) bool {
	return depth > 0 && (!value.Op.Assoc || len(value.Args) <= maxLength) &&
		!slices.ContainsFunc(value.Args, func(arg *term.Term) bool { return !isSmall(arg, depth-1) })
}

func partsOf(values ...*term.Term) (parts []*term.Term) {
	for _, value := range values {
		for part := range value.Subterms() {
			parts = append(parts, part)
		}
	}
	slices.SortFunc(parts, term.ByID)
	return slices.Compact(parts)
}

func ofSort(values []*term.Term, sort *term.Sort) []*term.Term {
	return slices.DeleteFunc(slices.Clone(values), func(value *term.Term) bool { return !value.Sort.Leq(sort) })
}

// candidates returns the small values of a sort, then those among parts.
func (w *World) candidates(sort *term.Sort, parts []*term.Term) []*term.Term {
	small := w.domain(sort)
	return slices.Concat(small, slices.DeleteFunc(ofSort(parts, sort), func(part *term.Term) bool { return slices.Contains(small, part) }))
}

// Moves counts the actions, with their arguments, that are tried in a state.
func (w *World) Moves(id int) int {
	s := w.states[id]
	if s.moves != nil {
		return len(s.moves)
	}
	random := w.random(uint64(id))
	for _, action := range w.system.Actions {
		sorts := w.parameters(action)
		domains := make([][]*term.Term, len(sorts))
		for i, sort := range sorts {
			domains[i] = w.candidates(sort, s.parts)
		}
		sampled := product(domains, maxMovesPerAction) > maxMovesPerAction
		for n, args := range tuples(domains, maxMovesPerAction, random) {
			if sampled && n%4 != 0 && len(s.parts) > 0 {
				borrow(args, sorts, s.parts[random.IntN(len(s.parts))], random)
			}
			s.moves = append(s.moves, w.ask(action, args, s.constant))
		}
	}
	return len(s.moves)
}

// borrow replaces arguments by parts of one value of the state. A guard tends
// to ask for the fields of one message, which independent picks would miss.
func borrow(args []*term.Term, sorts []*term.Sort, donor *term.Term, random *rand.Rand) {
	parts := partsOf(donor)
	for i, sort := range sorts {
		if fitting := ofSort(parts, sort); len(fitting) > 0 {
			args[i] = fitting[random.IntN(len(fitting))]
		}
	}
}

// Step returns the state after a move, unless that cannot be evaluated.
func (w *World) Step(id, move int) (int, bool) {
	s := w.states[id]
	origin, err := w.reducer.ReduceObserved(s.moves[move])
	if err != nil || origin == s.constant {
		return id, err == nil
	}
	return w.reach(origin)
}

// Work measures what the world has computed, in a way that is the same on every run.
func (w *World) Work() int { return w.reducer.Steps() + w.store.Len() }

// Describe returns what the observers say of a state. Worlds of one system
// describe the same state alike.
func (w *World) Describe(id int) string {
	var text strings.Builder
	for i, value := range w.states[id].table {
		text.WriteString(w.questions[i].observer.Name)
		for _, arg := range w.questions[i].args {
			text.WriteString(" " + arg.String())
		}
		text.WriteString(" = " + value.String() + "\n")
	}
	return text.String()
}
