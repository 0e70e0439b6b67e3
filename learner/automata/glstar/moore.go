package glstar

import (
	"slices"

	"lemmata/learner/automata"
)

// Alphabet counts the atoms and the actions. A letter is one of each, numbered
// atom*Actions + action.
type Alphabet struct{ Atoms, Actions int }

func (a Alphabet) letters() int { return a.Atoms * a.Actions }

// Trace is a guarded string: letters, and then an atom.
type Trace struct {
	Letters []int
	Atom    int
}

// Teacher answers for a set of guarded strings.
type Teacher interface {
	// Member reports whether the set has the trace that follows a prefix of letters.
	Member(prefix []int, rest Trace) bool
	// Counterexample returns a trace that the hypothesis has wrong, or nil.
	Counterexample(hypothesis *Moore) *Trace
}

// nowhere is where a letter leads if nothing is accepted after it.
const nowhere = -1

// Moore is an automaton with every atom listed, which starts in state 0. It is
// an exact Teacher of its own language.
type Moore struct {
	Alphabet
	// Accepts is indexed by state and atom, and Next by state and letter.
	Accepts [][]bool
	Next    [][]int
}

// List spells out an automaton over a few tests, given all its actions. The bits
// of an atom's number are the values of the tests.
func List(a *automata.Automaton, tests int, actions []string) *Moore {
	m := &Moore{Alphabet: Alphabet{1 << tests, len(actions)}}
	values := make(automata.Atom, tests)
	for state := range a.States() {
		accepts, next := make([]bool, m.Atoms), slices.Repeat([]int{nowhere}, m.letters())
		for atom := range m.Atoms {
			for test := range values {
				values[test] = atom>>test&1 == 1
			}
			outcome, to := a.Step(state, values)
			if accepts[atom] = outcome.Accepts; outcome.Action != "" {
				next[atom*m.Actions+slices.Index(actions, outcome.Action)] = to
			}
		}
		m.Accepts, m.Next = append(m.Accepts, accepts), append(m.Next, next)
	}
	return m
}

func (m *Moore) after(state int, letters ...int) int {
	for _, letter := range letters {
		if state == nowhere {
			break
		}
		state = m.Next[state][letter]
	}
	return state
}

func (m *Moore) accepts(state, atom int) bool { return state != nowhere && m.Accepts[state][atom] }

// Member implements [Teacher].
func (m *Moore) Member(prefix []int, rest Trace) bool {
	return m.accepts(m.after(m.after(0, prefix...), rest.Letters...), rest.Atom)
}

// Counterexample implements [Teacher]. It returns the first of the shortest.
func (m *Moore) Counterexample(hypothesis *Moore) *Trace {
	type pair struct{ own, other int }
	words := map[pair][]int{{}: nil}
	for queue := []pair{{}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for atom := range m.Atoms {
			if m.accepts(at.own, atom) != hypothesis.accepts(at.other, atom) {
				return &Trace{words[at], atom}
			}
		}
		for letter := range m.letters() {
			next := pair{m.after(at.own, letter), hypothesis.after(at.other, letter)}
			if _, seen := words[next]; !seen {
				words[next], queue = append(slices.Clip(words[at]), letter), append(queue, next)
			}
		}
	}
	return nil
}
