package automata

// correct mends one mistake of the hypothesis on a run, and reports whether there was any.
func (s *student) correct(run []Atom) bool {
	var states []int
	var last move
	for _, atom := range run {
		states = append(states, last.to)
		if last = s.states[last.to].decision.leafOf(atom).move; !last.acts() {
			break
		}
	}
	run = run[:len(states)]
	if s.ask(run) == last.Outcome {
		return false
	}
	// As in Rivest and Schapire's algorithm, more and more of the run is replaced
	// by the way to the hypothesis's state, to find the step that changes the outcome.
	i := boundary(len(run), func(i int) bool { return s.ask(s.states[states[i]].access, run[i:]) == last.Outcome })
	from, atom := states[i], run[i]
	leaf, actual := s.states[from].decision.leafOf(atom), s.moveOf(from, atom)
	if actual == leaf.move {
		if i == len(run)-1 {
			panic(stop{errTeacher})
		}
		old := s.states[actual.to].leaf
		s.splitState(actual.to, run[i+1:], last.Outcome)
		if actual.to = s.sift(old, s.after(from, atom)); actual.to == states[i+1] {
			panic(stop{errTeacher})
		}
	}
	if actual != leaf.move {
		s.splitGuard(leaf, atom, actual)
	}
	return true
}

// boundary returns an i where a test fails and at i+1 passes, taking it to fail
// at 0 and to pass at n.
func boundary(n int, passes func(int) bool) int {
	low, high := 0, n
	for high-low > 1 {
		if middle := (low + high) / 2; passes(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// splitState sorts all that led to a state by a suffix, whose outcome from the
// state itself is known.
func (s *student) splitState(index int, suffix []Atom, outcome Outcome) {
	state := s.states[index]
	node, entering := state.leaf, state.entering
	state.leaf, state.entering = &sieve{state: index}, nil
	node.suffix, node.children = suffix, map[Outcome]*sieve{outcome: state.leaf}
	for _, leaf := range entering {
		if leaf.then == nil {
			s.point(leaf, move{leaf.Outcome, s.sift(node, s.after(leaf.from, leaf.atom))})
		}
	}
}

// splitGuard divides a leaf that has the wrong move for an atom. On the way from
// the leaf's own atom to that one, a test at a time, some test changes the move.
func (s *student) splitGuard(leaf *decision, atom Atom, actual move) {
	var differing []int
	for test := range s.inputs {
		if atom.Holds(test) != leaf.atom.Holds(test) {
			differing = append(differing, test)
		}
	}
	if len(differing) == 0 {
		panic(stop{errTeacher})
	}
	near, far := leaf.atom, atom
	i := boundary(len(differing), func(changed int) bool {
		between := make(Atom, len(s.inputs))
		copy(between, leaf.atom)
		for _, test := range differing[:changed] {
			between[test] = atom.Holds(test)
		}
		m := s.moveOf(leaf.from, between)
		if m == leaf.move {
			near = between
		} else {
			far, actual = between, m
		}
		return m != leaf.move
	})
	leaf.test, leaf.then, leaf.otherwise = differing[i], s.newLeaf(leaf.from, far, actual), s.newLeaf(leaf.from, near, leaf.move)
	if !far.Holds(leaf.test) {
		leaf.then, leaf.otherwise = leaf.otherwise, leaf.then
	}
}
