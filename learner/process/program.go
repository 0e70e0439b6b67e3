package process

import (
	"context"
	"fmt"
	"slices"

	"lemmata/analysis/gkat"
	"lemmata/learner/automata"
)

// Learn returns the smallest automaton that does as the process does.
func (p *Process) Learn(ctx context.Context) (*automata.Learned, error) {
	used := p.used()
	var names []string
	for _, test := range used {
		names = append(names, p.Tests[test])
	}
	logic := automata.NewLogic(ctx, names...)
	target, err := automata.Tabulate(logic, p.start, func(at int, atom automata.Atom) (automata.Outcome, int, error) {
		if here := p.places[at]; here.mayEnd && here.isStill() {
			return automata.Outcome{Accepts: true}, at, nil
		}
		s := p.next(at, func(test int) bool { return atom.Holds(slices.Index(used, test)) })
		return automata.Outcome{Action: s.action}, s.to, nil
	})
	if err != nil {
		return nil, err
	}
	teacher, err := target.Teacher(automata.Endless)
	if err != nil {
		return nil, err
	}
	return logic.Learn(teacher)
}

// maxChoices bounds the free choices, all combinations of which are compared.
const maxChoices = 10

// meeting is a place of the process and a state of a program, with the way there.
type meeting struct {
	at, state int
	guards    []*gkat.Test
	actions   []string
}

// Compare returns a shortest trace after which the process, as the first, and a program in its
// words differ, or nil. Only situations that were met count, so a test that always holds there
// may be written or left out. A program that is stuck or has ended is taken to wait.
func (p *Process) Compare(ctx context.Context, program *gkat.Program) (*automata.Difference, error) {
	intended, err := automata.NewLogic(ctx, p.Tests...).Compile(program)
	if err != nil {
		return nil, err
	}
	if len(p.Tests)-p.observed > maxChoices {
		return nil, fmt.Errorf("stopped at the limit of %d free choices", maxChoices)
	}
	seen := map[[2]int]bool{{p.start, 0}: true}
	for todo := []meeting{{at: p.start}}; len(todo) > 0 && ctx.Err() == nil; todo = todo[1:] {
		m := todo[0]
		for _, atom := range p.atomsAt(m.at) {
			own := p.next(m.at, atom.Holds)
			outcome, state := intended.Step(m.state, atom)
			if outcome.Action == "" && own.action == Wait {
				continue
			}
			if pair := [2]int{own.to, state}; outcome.Action != own.action {
				guards := append(slices.Clip(m.guards), p.reason(m, intended, atom))
				return &automata.Difference{Guards: guards, Actions: m.actions, First: automata.Outcome{Action: own.action}, Second: outcome}, nil
			} else if !seen[pair] {
				seen[pair] = true
				todo = append(todo, meeting{own.to, state, append(slices.Clip(m.guards), p.reason(m, intended, atom)), append(slices.Clip(m.actions), own.action)})
			}
		}
	}
	return nil, context.Cause(ctx)
}

// atomsAt returns each situation of a place with each way to make the free choices.
func (p *Process) atomsAt(at int) (atoms []automata.Atom) {
	for _, s := range p.places[at].situations {
		for choices := range 1 << (len(p.Tests) - p.observed) {
			atom := slices.Clone(s.atom)
			for len(atom) < len(p.Tests) {
				atom = append(atom, choices>>(len(atom)-p.observed)&1 == 1)
			}
			atoms = append(atoms, atom)
		}
	}
	return atoms
}

// reason returns the values of the tests that the process reads, or that would change the program's step.
func (p *Process) reason(m meeting, intended *automata.Automaton, atom automata.Atom) *gkat.Test {
	read := map[int]bool{}
	p.next(m.at, func(test int) bool {
		read[test] = true
		return atom.Holds(test)
	})
	outcome, state := intended.Step(m.state, atom)
	var literals []*gkat.Test
	for test, name := range p.Tests {
		flipped := slices.Clone(atom)
		flipped[test] = !atom[test]
		if other, otherState := intended.Step(m.state, flipped); !read[test] && other == outcome && otherState == state {
			continue
		}
		if literals = append(literals, gkat.Is(name)); !atom[test] {
			literals[len(literals)-1] = gkat.Not(gkat.Is(name))
		}
	}
	return gkat.And(literals...)
}
