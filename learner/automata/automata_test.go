package automata_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"lemmata/analysis/gkat"
	"lemmata/analysis/source"
	"lemmata/learner/automata"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) *gkat.Program {
	p, problem := gkat.Parse(source.NewFile("", text), source.Span{End: len(text)})
	if problem != nil {
		panic(problem.Message + " in " + text)
	}
	return p
}

func TestDifferences(t *testing.T) {
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprint("t", i))
	}
	all := strings.Join(many, " and ")
	for _, test := range []struct{ first, second, finite, endless string }{
		{"while a { p }", "if a { p; while a { p } }", "", ""},
		{"while a { skip }", "assert not a", "", ""},
		{"while true { p }", "while true { q }", "", "after [true], A does p and B does q"},
		{"p; assert false", "assert false", "", "after [true], A does p and B does not"},
		{"p; p; assert a", "p; p", "after p p [not a], B ends and A does not", "after p p [not a], B ends and A does not"},
		{"if a { p; p; p } else { q; r }", "if a { r; p; p } else { q; r; r }", "after [not a] q r, A ends and B does not", "after [a], A does p and B does r"},
		{"if " + all + " { p }", "if not (not " + strings.Join(many, " or not ") + ") { p }", "", ""},
		{"assert not (" + all + ")", "skip", "after [" + all + "], B ends and A does not", "after [" + all + "], B ends and A does not"},
	} {
		for mode, want := range map[automata.Mode]string{automata.Finite: test.finite, automata.Endless: test.endless} {
			l, got := automata.NewLogic(t.Context()), ""
			if d := must(automata.Compare(must(l.Compile(parse(test.first))), must(l.Compile(parse(test.second))), mode)); d != nil {
				got = d.Explain("A", "B")
			}
			if got != want {
				t.Errorf("%s against %s in mode %d: %s", test.first, test.second, mode, got)
			}
		}
	}
}

func TestProgramsAreLearnedAsTheyAreWritten(t *testing.T) {
	for _, text := range []string{
		"skip",
		"assert false",
		"p; p; assert a",
		"while a { p }; q",
		"while a { p }; while b { q }",
		"if a { p }; if b { q } else { r }; s",
		"if a and (b or c) { p; q } else { r; s }; t",
		"while a { p; while b { q }; r }",
		"while a { while b { p; p }; q }",
		"if not a { p }; q",
		"p; while not a { q; p }; r",
		"while true { while locked { wait }; acquire; release }",
		"while true { want(I); while not `top(queue) = I` { wait }; try(I); exit(I) }",
		"while true { swap; if queued { link; while held { wait } }; enter; leave }",
	} {
		l := automata.NewLogic(t.Context())
		learned := must(l.Learn(must(must(l.Compile(parse(text))).Teacher(automata.Endless))))
		if got := must(learned.Program(automata.Endless)); got == nil || got.String() != text {
			t.Errorf("%s\ncame back as\n%v", text, got)
		}
	}
}

// process has for each state its action and next state where the first test is false, and where it is true.
type process [][2]struct {
	action string
	next   int
}

func (p process) step(state int, atom automata.Atom) (automata.Outcome, int, error) {
	move := p[state][0]
	if atom.Holds(0) {
		move = p[state][1]
	}
	return automata.Outcome{Action: move.action, Accepts: move.action == ""}, move.next, nil
}

func TestProcesses(t *testing.T) {
	for want, p := range map[string]process{
		"while true { while locked { wait }; acquire; release }": {{{"acquire", 1}, {"wait", 0}}, {{"release", 2}, {"release", 2}}, {{"acquire", 1}, {"wait", 2}}},
		// A loop that is left under opposite atoms in two places has no head.
		"<nil>": {{{}, {"p", 1}}, {{"q", 0}, {}}},
	} {
		l := automata.NewLogic(t.Context(), "locked", "idle", "other")
		learned := must(l.Learn(must(must(automata.Tabulate(l, 0, p.step)).Teacher(automata.Endless))))
		if got := fmt.Sprint(must(learned.Program(automata.Endless))); got != want || learned.States() != 2 {
			t.Errorf("got %d states and %s, want %s", learned.States(), got, want)
		}
	}
}

// fickle finds fault with every hypothesis.
type fickle struct{ automata.Teacher }

func (fickle) Counterexample(*automata.Automaton) ([]automata.Atom, error) {
	return []automata.Atom{nil}, nil
}

func TestWorkThatCannotFinishSaysWhy(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l := automata.NewLogic(ctx, "a")
	if _, err := automata.Tabulate(l, 0, func(int, automata.Atom) (automata.Outcome, int, error) {
		return automata.Outcome{}, 0, errors.ErrUnsupported
	}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a failing step: %v", err)
	}
	if _, err := automata.Tabulate(automata.NewLogic(ctx, strings.Split("abcdefghijklmnopq", "")...), 0, process{}.step); fmt.Sprint(err) != "stopped at the limit of 16 tests" {
		t.Errorf("many tests: %v", err)
	}
	teacher := must(must(l.Compile(parse("p"))).Teacher(automata.Finite))
	if _, err := l.Learn(fickle{teacher}); !strings.Contains(fmt.Sprint(err), "contradict") {
		t.Errorf("a fickle teacher: %v", err)
	}
	cancel()
	if _, err := l.Learn(teacher); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
