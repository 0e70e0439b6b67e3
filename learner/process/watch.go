package process

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
	"lemmata/learner/automata"
	"lemmata/learner/study"
)

// test is a formula about the state and the process, with the actions that read it.
type test struct {
	formula *term.Term
	readers []string
}

// process gathers the situations at each place, and finds the tests that decide them.
func (w *watcher) process() *Process {
	p, self := &Process{Name: w.observer.Name, choices: map[step]int{}}, w.self()
	if self != nil {
		p.Name += "(" + self.Text + ")"
	}
	tests := w.tests(p, self)
	steps := make([][]step, len(w.sightings))
	for i, s := range w.sightings {
		steps[i] = w.stepsOf(s, self)
		for _, taken := range steps[i] {
			number(&p.Actions, taken.action)
		}
	}
	if !w.isOneAction() {
		for _, a := range w.actions { // though it may be dead
			number(&p.Actions, w.label(a, self))
		}
	}
	// Where no condition tells, or none can be read, it is a test that an action is possible.
	for _, action := range p.Actions {
		p.Tests = append(p.Tests, "can-"+action)
	}
	for _, value := range w.values {
		isLeft := slices.ContainsFunc(w.actions, func(a *machine.Action) bool { return w.compares(required(a.Conditions), value) })
		p.places = append(p.places, &place{mayEnd: !isLeft})
	}
	known := map[string]bool{}
	for i, s := range w.sightings {
		if s.isCut || w.hasMissed(s, steps[i], self) {
			continue
		}
		var atom automata.Atom
		for _, t := range tests {
			atom = append(atom, w.holds(t.formula, s))
		}
		for _, action := range p.Actions {
			atom = append(atom, slices.ContainsFunc(steps[i], func(taken step) bool { return taken.action == action }))
		}
		at := w.placeOf(s.Answers(s.state)[s.question])
		if key := fmt.Sprint(at, atom, steps[i]); !known[key] {
			known[key], p.places[at].situations = true, append(p.places[at].situations, situation{atom, steps[i]})
		}
	}
	p.observed = len(p.Tests)
	for at, place := range p.places {
		if place.decision = p.decide(place.situations, relevant(place, tests, p.Actions), w.names); len(place.situations) == 0 {
			place.decision.steps = []step{{Unexplored, at}}
		}
	}
	p.Actions = append(p.Actions, Wait)
	w.chooseStart(p)
	return p
}

// chooseStart takes the first of the initial places from which there is a step.
func (w *watcher) chooseStart(p *Process) {
	var starts []int
	for _, s := range w.sightings {
		if s.isInitial {
			number(&starts, w.placeOf(s.Answers(s.state)[s.question]))
		}
	}
	if len(starts) > 1 {
		p.start = starts[max(0, slices.IndexFunc(starts, func(at int) bool { return !p.places[at].isStill() }))]
		p.Start = w.names[p.start]
	}
}

// hasMissed reports whether an action is enabled but was not seen, as happens where its further arguments are picked by chance.
func (w *watcher) hasMissed(s sighting, steps []step, self *term.Term) bool {
	return slices.ContainsFunc(w.actions, func(a *machine.Action) bool {
		if !a.IsGuardWhole || len(a.Parameters) < w.observer.Arity() || w.isOneAction() ||
			slices.ContainsFunc(steps, func(taken step) bool { return taken.action == w.label(a, self) }) {
			return false
		}
		guard := w.about(a, a.Guard, self)
		return guard != nil && w.holds(guard, s)
	})
}

// about returns a formula of an action as one about the state and the process alone, or nil.
func (w *watcher) about(a *machine.Action, formula, self *term.Term) *term.Term {
	if at := w.indexIn(a); at >= 0 {
		formula = w.outline.Signature.Substitute(formula, a.Parameters[at:at+1], []*term.Term{self})
	}
	if variables := term.Variables(formula); len(variables) != 1 || !w.outline.IsState(variables[0]) {
		return nil
	}
	return formula
}

// relevant returns the tests of the actions that are done at a place, and then those of which is possible.
func relevant(at *place, tests []test, actions []string) (numbers []int) {
	isDone := func(action string) bool {
		return slices.ContainsFunc(at.situations, func(s situation) bool {
			return slices.ContainsFunc(s.steps, func(taken step) bool {
				return taken.action == action || strings.HasPrefix(taken.action, action+atPlace)
			})
		})
	}
	for i, t := range tests {
		if slices.ContainsFunc(t.readers, isDone) {
			numbers = append(numbers, i)
		}
	}
	for i := range actions {
		numbers = append(numbers, len(tests)+i)
	}
	return numbers
}

// self returns what stands for the process in tests and actions, under the author's name for it, or nil.
func (w *watcher) self() *term.Term {
	if w.sightings[0].self == nil {
		return nil
	}
	for _, a := range w.actions {
		if at := w.indexIn(a); at >= 0 {
			return term.NewElement(a.Parameters[at].Text, a.Parameters[at].Sort)
		}
	}
	return term.NewElement("i", w.sightings[0].self.Sort)
}

// label names an action with the process, and no other argument.
func (w *watcher) label(a *machine.Action, self *term.Term) string {
	if self == nil || w.isOneAction() {
		return a.Name
	}
	return a.Name + "(" + self.Text + ")"
}

// isOneAction reports whether a single relation makes all the steps, which then have the names of their places.
func (w *watcher) isOneAction() bool { return len(w.actions) == 1 && len(w.names) > 2 }

// atPlace joins the two names.
const atPlace = "-at-"

// stepsOf returns the process's own moves, and those of others that take it to another place.
func (w *watcher) stepsOf(s sighting, self *term.Term) (steps []step) {
	here := s.Answers(s.state)[s.question]
	for i, move := range s.moves {
		a, there := w.action(move.Action), s.Answers(s.next[i])[s.question]
		switch isOwn := slices.Contains(w.actions, a) && w.isOwn(s, move); {
		case there == nil:
		case isOwn && w.isOneAction():
			steps = append(steps, step{a.Name + atPlace + w.spell(here), w.placeOf(there)})
		case isOwn:
			steps = append(steps, step{w.label(a, self), w.placeOf(there)})
		case there != here:
			steps = append(steps, step{"moved-by-" + move.Action, w.placeOf(there)})
		}
	}
	return sorted(steps)
}

func sorted(steps []step) []step {
	slices.SortFunc(steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.action, b.action), a.to-b.to) })
	return slices.Compact(steps)
}

// tests returns the atoms of the actions' conditions that speak only of the state and
// the process, and names them. A comparison with one named value brings those with the others.
func (w *watcher) tests(p *Process, self *term.Term) (tests []test) {
	signature, world := w.outline.Signature, w.sightings[0].World
	add := func(formula *term.Term, readers ...string) {
		at := number(&p.Tests, w.spell(formula))
		if at == len(tests) {
			tests = append(tests, test{formula: formula})
		}
		tests[at].readers = append(tests[at].readers, readers...)
	}
	for _, a := range w.actions {
		for _, atom := range atomsOf(a.Conditions) {
			if atom = w.about(a, atom, self); atom != nil {
				add(atom, w.label(a, self))
			}
		}
	}
	for _, t := range tests {
		for side := 0; side < 2 && t.formula.Is(term.Equal); side++ {
			if value, other := t.formula.Args[side], t.formula.Args[1-side]; value.IsConstant() && w.outline.IsConstructor(value.Op) {
				for _, named := range world.Domain(other.Sort) {
					if named.IsConstant() && w.outline.IsConstructor(named.Op) {
						add(signature.Formula(term.Equal, other, signature.Apply(named.Op)))
					}
				}
			}
		}
	}
	return tests
}

// required returns the atoms that some conditions ask to be true.
func required(conditions []*term.Term) (atoms []*term.Term) {
	for _, condition := range conditions {
		for _, literal := range slices.Concat(study.Cases(condition, true)...) {
			if literal.Positive {
				atoms = append(atoms, literal.Atom)
			}
		}
	}
	return atoms
}

func atomsOf(formulas []*term.Term) (atoms []*term.Term) {
	for _, formula := range formulas {
		if formula.Op.Role.IsConnective() {
			atoms = append(atoms, atomsOf(formula.Args)...)
		} else {
			atoms = append(atoms, formula)
		}
	}
	return atoms
}

func (w *watcher) holds(formula *term.Term, s sighting) bool {
	ground := w.outline.Signature.Replace(formula, func(t *term.Term) *term.Term {
		switch {
		case t.IsVariable():
			return s.Constant(s.state)
		case t.Op == term.Element:
			return s.self
		}
		return nil
	})
	value := s.Evaluate(s.Store().Share(ground))
	return value != nil && value.Is(term.True)
}
