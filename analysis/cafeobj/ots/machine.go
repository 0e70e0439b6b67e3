package ots

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Bounds on one state.
const (
	maxQuestionsPerObserver = 64
	// A state with a longer collection or a deeper value is left out: it would
	// cost much and show little that smaller ones do not.
	maxLength, maxDepth = 12, 16
)

// state is known by what the observers say of it, and is written as a constant: a
// term of all the actions that led here would make each question cost as much as
// the whole run.
type state struct {
	constant *term.Term
	// origin is an initial state, or an action on the constant of an earlier one.
	// It is nil if the state is only supposed.
	origin *term.Term
	// answers has one for each of the world's questions.
	answers []*term.Term
}

// ask applies an observer or an action, filling the state in.
func (w *World) ask(op *term.Op, args []*term.Term, state *term.Term) *term.Term {
	var few [8]*term.Term
	return w.store.Apply(op, slices.Insert(append(few[:0], args...), w.system.StateArgument(op), state)...)
}

// at returns an observation as it would be made in another state.
func (w *World) at(observation, state *term.Term) *term.Term {
	var few [8]*term.Term
	args := append(few[:0], observation.Args...)
	args[w.system.StateArgument(observation.Op)] = state
	return w.store.Apply(observation.Op, args...)
}

// observe answers an observer on the constant of a state, from its answers or else
// by asking its origin. What the equations leave open in an initial state is chosen.
func (w *World) observe(t *term.Term) *term.Term {
	subject := t.Args[w.system.StateArgument(t.Op)]
	s := w.byConstant[subject]
	if s != nil {
		if i, asked := w.numbers[w.at(t, w.anyState)]; asked {
			return s.answers[i]
		}
	}
	switch {
	case slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return arg != subject && !w.isValue(arg) }):
		return nil
	case s != nil && s.origin != nil:
		return w.at(t, s.origin)
	case slices.Contains(w.system.Initials, subject.Op):
		return w.choose(t)
	}
	return nil
}

// Initial returns the initial states.
func (w *World) Initial() (states []int) {
	if w.anyState == nil {
		w.listQuestions()
		w.listMoves()
	}
	for _, op := range w.system.Initials {
		if s, ok := w.reach(w.store.Apply(op)); ok {
			states = append(states, s)
		}
	}
	return states
}

func (w *World) listQuestions() {
	w.anyState = w.store.Share(term.NewVariable("S", w.system.State))
	for _, observer := range w.system.Observers {
		var domains [][]*term.Term
		for i, sort := range observer.Ranks[0].Args {
			if i != w.system.StateArgument(observer) {
				domains = append(domains, w.Domain(sort))
			}
		}
		for _, args := range tuples(domains, maxQuestionsPerObserver, w.random(uint64(observer.ID))) {
			question := w.ask(observer, args, w.anyState)
			if _, repeated := w.numbers[question]; !repeated {
				w.numbers[question], w.questions = len(w.questions), append(w.questions, question)
			}
		}
	}
}

// reach returns the state that origin is, unless some observer has no small value there.
func (w *World) reach(origin *term.Term) (int, bool) {
	answers := make([]*term.Term, len(w.questions))
	for i, question := range w.questions {
		if answers[i] = w.Evaluate(w.at(question, origin)); answers[i] == nil && w.obstacle == nil {
			normal, err := w.reducer.Reduce(w.at(question, origin))
			if err == nil {
				err = fmt.Errorf("`%s` has no value after `%s`: it is stuck at `%s`", question.Op.Name, origin.Op.Name, source.Excerpt(w.reducer.Readable(normal).String(), 100))
			}
			w.obstruct(err)
		}
		if answers[i] == nil || !isSmall(answers[i], maxDepth) {
			return 0, false
		}
	}
	id, _ := w.Suppose(answers)
	w.states[id].origin = cmp.Or(w.states[id].origin, origin)
	return id, true
}

// Suppose returns the state with some answers, unless one is of the wrong sort.
func (w *World) Suppose(answers []*term.Term) (int, bool) {
	key := make([]byte, 0, 4*len(answers))
	for _, answer := range answers {
		key = binary.LittleEndian.AppendUint32(key, uint32(answer.ID))
	}
	id, known := w.byAnswers[string(key)]
	if !known {
		id = len(w.states)
		s := &state{constant: w.store.Share(term.NewElement("state"+strconv.Itoa(id), w.system.State)), answers: answers}
		w.states, w.byConstant[s.constant], w.byAnswers[string(key)] = append(w.states, s), s, id
	}
	return id, slices.EqualFunc(answers, w.questions, func(answer, question *term.Term) bool { return answer.Sort.Leq(question.Sort) })
}

func isSmall(value *term.Term, depth int) bool {
	return depth > 0 && (!value.Op.Assoc || len(value.Args) <= maxLength) &&
		!slices.ContainsFunc(value.Args, func(arg *term.Term) bool { return !isSmall(arg, depth-1) })
}

func (w *World) obstruct(err error) {
	if w.obstacle == nil {
		w.obstacle = err
	}
}

// Obstacle says what first kept a step from being evaluated, or is nil.
func (w *World) Obstacle() error { return w.obstacle }

// Questions lists each observer with each of its arguments.
func (w *World) Questions() []*term.Term { return w.questions }

// Answers has the value of each question in a state.
func (w *World) Answers(id int) []*term.Term { return w.states[id].answers }

// Constant returns the term that stands for a state.
func (w *World) Constant(id int) *term.Term { return w.states[id].constant }

// Work measures what the world has computed, in a way that is the same on every run.
func (w *World) Work() int { return w.reducer.Steps() + w.store.Len() + w.effort }
