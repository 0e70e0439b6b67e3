package automata

import (
	"errors"
	"slices"
)

// Limits on learning.
const (
	// maxAsked is for the steps of all queries together.
	maxAsked  = 100_000_000
	maxRounds = 4000
)

// Teacher answers for a deterministic process. A run is given by its atoms alone,
// since they determine its actions.
type Teacher interface {
	// Outcome returns what the process does under the last atom of a run, after a
	// step under each of the others. It rejects if the process stops before that.
	Outcome(run []Atom) (Outcome, error)
	// Counterexample returns a run whose outcome the hypothesis has wrong, or nil.
	Counterexample(hypothesis *Automaton) ([]Atom, error)
}

// Teacher returns an exact teacher of the automaton's behaviour in some mode.
func (a *Automaton) Teacher(mode Mode) (_ Teacher, err error) {
	defer catch(&err)
	if mode == Finite {
		a = a.normal()
	}
	return exactTeacher{a}, nil
}

type exactTeacher struct{ target *Automaton }

func (t exactTeacher) Outcome(run []Atom) (Outcome, error) { return t.target.Outcome(run), nil }

func (t exactTeacher) Counterexample(hypothesis *Automaton) (run []Atom, err error) {
	defer catch(&err)
	for _, step := range distinguish(t.target, hypothesis, Endless) {
		run = append(run, t.target.logic.example(step.guard))
	}
	return run, nil
}

// Outcome returns that of a run, as a [Teacher] would.
func (a *Automaton) Outcome(run []Atom) Outcome {
	var last move
	for i, atom := range run {
		if i > 0 && !last.acts() {
			return reject
		}
		last.Outcome, last.to = a.Step(last.to, atom)
	}
	return last.Outcome
}

// Learned is a minimal automaton, and what it cost.
type Learned struct {
	*Automaton
	// Queries counts the outcomes that were asked for, and Rounds the hypotheses.
	Queries, Rounds int
}

var errTeacher = errors.New("the process is not deterministic: its answers contradict each other")

// Learn returns the automaton of a process over the logic's tests.
//
// States are told apart by a discrimination tree, as in Kearns and Vazirani's
// algorithm. Each state's guards are a decision tree, which splits on a test
// only when two atoms that differ in just that test make different moves.
func (l *Logic) Learn(teacher Teacher) (_ *Learned, err error) {
	defer catch(&err)
	s := &student{Logic: l, teacher: teacher, root: &sieve{}}
	s.addState(s.root, nil)
	for rounds := 1; ; rounds++ {
		l.require(rounds, maxRounds, "hypotheses")
		s.complete()
		hypothesis := l.build(0, s.edgesOf)
		run, err := teacher.Counterexample(hypothesis)
		switch {
		case err != nil:
			return nil, err
		case run == nil:
			return &Learned{hypothesis, s.queries, rounds}, nil
		case !s.correct(run):
			return nil, errTeacher
		}
		for s.complete(); s.correct(run); {
			s.complete()
		}
	}
}

type student struct {
	*Logic
	teacher        Teacher
	queries, asked int
	root           *sieve
	states         []*known
}

// known is a state that has been told from all the others.
type known struct {
	access []Atom
	leaf   *sieve
	// decision is nil until the state is complete, and edges until they are needed.
	decision *decision
	edges    []edge
	// entering has the decisions that have led here. Some may no longer.
	entering []*decision
}

// sieve is a node of the discrimination tree. A leaf is a state, and any other
// node sorts states by the outcome of a suffix.
type sieve struct {
	state    int
	suffix   []Atom
	children map[Outcome]*sieve
}

// decision is a node of a state's decision tree. A leaf has an atom that reaches
// it, and takes that atom's move for all.
type decision struct {
	test            int
	then, otherwise *decision
	from            int
	atom            Atom
	move
}

func (d *decision) leafOf(atom Atom) *decision {
	for d.then != nil {
		if atom.Holds(d.test) {
			d = d.then
		} else {
			d = d.otherwise
		}
	}
	return d
}

func (s *student) ask(parts ...[]Atom) Outcome {
	run := slices.Concat(parts...)
	s.queries, s.asked = s.queries+1, s.asked+len(run)
	s.require(s.asked, maxAsked, "steps in the learner's queries")
	outcome, err := s.teacher.Outcome(run)
	if err != nil {
		panic(stop{err})
	}
	return outcome
}

func (s *student) addState(leaf *sieve, access []Atom) *sieve {
	leaf.state, s.states = len(s.states), append(s.states, &known{access: access, leaf: leaf})
	return leaf
}

// complete gives each new state a first guess: that no test matters.
func (s *student) complete() {
	for i := 0; i < len(s.states); i++ {
		if s.states[i].decision == nil {
			s.states[i].decision = s.newLeaf(i, nil, s.moveOf(i, nil))
		}
	}
}

func (s *student) newLeaf(from int, atom Atom, m move) *decision {
	leaf := &decision{from: from, atom: atom}
	s.point(leaf, m)
	return leaf
}

func (s *student) point(leaf *decision, m move) {
	if leaf.move, s.states[leaf.from].edges = m, nil; m.acts() {
		s.states[m.to].entering = append(s.states[m.to].entering, leaf)
	}
}

func (s *student) after(state int, atom Atom) []Atom {
	return append(slices.Clip(s.states[state].access), atom)
}

// moveOf finds out what a state does under an atom.
func (s *student) moveOf(state int, atom Atom) move {
	run := s.after(state, atom)
	m := move{Outcome: s.ask(run)}
	if m.acts() {
		m.to = s.sift(s.root, run)
	}
	return m
}

// sift returns the state that a run leads to, which is new if it is like no other.
func (s *student) sift(node *sieve, run []Atom) int {
	for node.children != nil {
		outcome := s.ask(run, node.suffix)
		if node.children[outcome] == nil {
			node.children[outcome] = s.addState(&sieve{}, run)
		}
		node = node.children[outcome]
	}
	return node.state
}

func (s *student) edgesOf(index int) []edge {
	state := s.states[index]
	if state.edges == nil {
		state.edges = s.edgesBelow(state.decision)
	}
	return state.edges
}

func (s *student) edgesBelow(d *decision) []edge {
	if d.then == nil {
		return []edge{{s.always(), d.move}}
	}
	return s.branch(s.inputs[d.test], s.edgesBelow(d.then), s.edgesBelow(d.otherwise))
}
