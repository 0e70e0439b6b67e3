package automata_test

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/gkat"
	"lemmata/learner/automata"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

var (
	tests = []string{"a", "b", "c"}
	modes = rapid.SampledFrom([]automata.Mode{automata.Finite, automata.Endless})
)

func drawTest(t *rapid.T, depth int) *gkat.Test {
	switch choice := rapid.IntRange(0, 7).Draw(t, "test"); {
	case depth == 0 || choice < 3:
		return gkat.Is(rapid.SampledFrom(tests).Draw(t, "name"))
	case choice < 5:
		return gkat.Not(drawTest(t, depth-1))
	case choice == 5:
		return gkat.And(drawTest(t, depth-1), drawTest(t, depth-1))
	case choice == 6:
		return gkat.Or(drawTest(t, depth-1), drawTest(t, depth-1))
	}
	return gkat.And()
}

func drawProgram(t *rapid.T, depth int) *gkat.Program {
	choice := rapid.IntRange(0, 11).Draw(t, "statement")
	switch {
	case depth > 0 && choice < 3:
		return gkat.Seq(drawProgram(t, depth-1), drawProgram(t, depth-1))
	case depth > 0 && choice < 6:
		return gkat.If(drawTest(t, 2), drawProgram(t, depth-1), drawProgram(t, depth-1))
	case depth > 0 && choice < 8:
		return gkat.While(drawTest(t, 2), drawProgram(t, depth-1))
	case choice == 10:
		return gkat.Assert(drawTest(t, 2))
	case choice == 11:
		return gkat.Seq()
	}
	return gkat.Do(rapid.SampledFrom([]string{"p", "q", "r"}).Draw(t, "action"))
}

func holds(test *gkat.Test, atom int) bool {
	switch test.Op {
	case gkat.Primitive:
		return atom>>slices.Index(tests, test.Name)&1 == 1
	case gkat.Negation:
		return !holds(test.Parts[0], atom)
	case gkat.Conjunction:
		return !slices.ContainsFunc(test.Parts, func(part *gkat.Test) bool { return !holds(part, atom) })
	}
	return slices.ContainsFunc(test.Parts, func(part *gkat.Test) bool { return holds(part, atom) })
}

// stack is what an interpreter has left to run. Equal stacks are equal values.
type stack struct {
	top  *gkat.Program
	rest any
}

// interpret runs up to the next action. It shares nothing with the compiler.
func interpret(state any, atom int) (automata.Outcome, any) {
	for seen := map[any]bool{}; state != nil; {
		s, isRunning := state.(stack)
		if !isRunning || seen[state] {
			return automata.Outcome{}, "failed"
		}
		seen[state], state = true, s.rest
		switch p := s.top; {
		case p.Kind == gkat.Action:
			return automata.Outcome{Action: p.Name}, state
		case p.Kind == gkat.Sequence:
			for _, part := range slices.Backward(p.Parts) {
				state = stack{part, state}
			}
		case p.Kind == gkat.Assertion && !holds(p.Test, atom):
			state = "failed"
		case p.Kind == gkat.Branch && holds(p.Test, atom):
			state = stack{p.Parts[0], state}
		case p.Kind == gkat.Branch:
			state = stack{p.Parts[1], state}
		case p.Kind == gkat.Loop && holds(p.Test, atom):
			state = stack{p.Parts[0], s}
		}
	}
	return automata.Outcome{Accepts: true}, "failed"
}

// shortestDifference tries all atoms, and returns a number of actions or -1.
func shortestDifference(p, q *gkat.Program, mode automata.Mode) int {
	level, seen := [][2]any{{stack{top: p}, stack{top: q}}}, map[[2]any]bool{}
	for length := 0; level != nil; length++ {
		var next [][2]any
		for _, pair := range level {
			for atom := range 1 << len(tests) {
				first, left := interpret(pair[0], atom)
				second, right := interpret(pair[1], atom)
				if first.Accepts != second.Accepts || mode == automata.Endless && first != second {
					return length
				}
				successors := [][2]any{{left, right}}
				if first != second {
					successors = [][2]any{{left, "failed"}, {"failed", right}}
				}
				for _, successor := range successors {
					if !seen[successor] {
						seen[successor], next = true, append(next, successor)
					}
				}
			}
		}
		level = next
	}
	return -1
}

// replay returns how a program ends a difference's trace, under atoms that its guards allow.
func replay(t *rapid.T, p *gkat.Program, d *automata.Difference, mode automata.Mode) (outcome automata.Outcome) {
	var state any = stack{top: p}
	for i, guard := range d.Guards {
		atom := rapid.IntRange(0, 7).Draw(t, "atom")
		for !holds(guard, atom) {
			atom = (atom + 1) % 8
		}
		if outcome, state = interpret(state, atom); i < len(d.Actions) && outcome.Action != d.Actions[i] {
			return automata.Outcome{}
		}
	}
	if mode == automata.Finite {
		outcome.Action = ""
	}
	return outcome
}

func TestComparisonAgreesWithTryingAllAtoms(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		mode, shared, l := modes.Draw(r, "mode"), drawProgram(r, 3), automata.NewLogic(t.Context())
		p, q := gkat.Seq(shared, drawProgram(r, 2)), gkat.Seq(shared, drawProgram(r, 2))
		d, length := must(automata.Compare(must(l.Compile(p)), must(l.Compile(q)), mode)), -1
		if d != nil {
			length = len(d.Actions)
		}
		if want := shortestDifference(p, q, mode); length != want {
			r.Fatalf("%v\n%v\ndiffer after %d actions, not %d", p, q, want, length)
		}
		if d != nil && (d.First == d.Second || replay(r, p, d, mode) != d.First || replay(r, q, d, mode) != d.Second) {
			r.Fatalf("%v\n%v\nthis does not replay: %s", p, q, d.Explain("p", "q"))
		}
	})
}

func TestLearningGivesTheMinimalAutomaton(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		mode, p, l := modes.Draw(r, "mode"), drawProgram(r, 5), automata.NewLogic(t.Context())
		target := must(l.Compile(p))
		learned, minimal := must(l.Learn(must(target.Teacher(mode)))), must(target.Minimise(mode))
		if must(automata.Compare(learned.Automaton, target, mode)) != nil || must(automata.Compare(learned.Automaton, minimal, automata.Endless)) != nil ||
			learned.States() != minimal.States() {
			r.Fatalf("%v: learned %d states of %d", p, learned.States(), minimal.States())
		}
	})
}

func TestARecoveredProgramReadsBackEquivalent(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		mode, p := modes.Draw(r, "mode"), drawProgram(r, 4)
		recovered := must(must(automata.NewLogic(t.Context()).Compile(p)).Program(mode))
		if recovered == nil || shortestDifference(p, parse(recovered.String()), mode) >= 0 {
			r.Fatalf("mode %d: %v\ncame back as\n%v", mode, p, recovered)
		}
	})
}
