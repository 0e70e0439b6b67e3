package system_test

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lemmata/analysis/machine"
	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/system"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

const example = "../../../examples/pvs/machines/semaphore.pvs"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func files() []string { return append(must(filepath.Glob("testdata/*.pvs")), example) }

func find(file *source.File) []*system.System {
	tree := syntax.Parse(file)
	if len(tree.Diagnostics) > 0 {
		panic(fmt.Sprint(file.Text, tree.Diagnostics))
	}
	return system.Find(tree, func(theory string) *syntax.File {
		return syntax.Parse(must(source.Read("testdata/" + theory + ".pvs")))
	})
}

// explore searches breadth first, and returns the states and the actions that change them.
func explore(w machine.World) (states []int, actions []string) {
	states, names := w.Initial(), map[string]bool{}
	for i := 0; i < len(states); i++ {
		for move := range w.Moves(states[i]) {
			if next, ok := w.Step(states[i], move); ok && next != states[i] {
				if names[w.Move(states[i], move).Action] = true; !slices.Contains(states, next) {
					states = append(states, next)
				}
			}
		}
	}
	return states, slices.Sorted(maps.Keys(names))
}

// holds reports whether a formula is true of a state for all values of its other variables.
func holds(s *system.System, w machine.World, formula *term.Term, state int) bool {
	variables := term.Variables(formula)
	domains := make([][]*term.Term, len(variables))
	for i, v := range variables {
		if domains[i] = w.Domain(v.Sort); s.Outline().IsState(v) {
			domains[i] = []*term.Term{w.Constant(state)}
		}
	}
	tuples, _ := eval.Product(domains, 1000)
	return !slices.ContainsFunc(tuples, func(values []*term.Term) bool {
		return !w.Evaluate(s.Outline().Signature.Substitute(formula, variables, values)).Is(term.True)
	})
}

// Each file says in lines that open with %= what its machines are.
func TestMachinesAndTheirClaims(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.pvs")) {
		file := must(source.Read(path))
		var want, got []string
		for line := range strings.Lines(file.Text) {
			if rest, ok := strings.CutPrefix(line, "%= "); ok {
				want = append(want, strings.TrimSpace(rest))
			}
		}
		for _, s := range find(file) {
			w := must(s.World(t.Context(), 2, 0))
			states, actions := explore(w)
			got = append(got, strings.TrimSpace(fmt.Sprintf("%d states by %s", len(states), strings.Join(actions, " "))))
			if w.Obstacle() != nil {
				got[len(got)-1] += ", " + w.Obstacle().Error()
			}
			for _, c := range s.Claims {
				line := strings.TrimSpace(c.Name + " " + c.Predicate)
				if c.Inductive {
					line += ", inductive"
				}
				if c.StepOnly {
					line += ", step only"
				}
				always := !slices.ContainsFunc(states, func(state int) bool { return !holds(s, w, c.Property, state) })
				got = append(got, fmt.Sprintf("%s, %t: %s", line, always, s.Spell(c.Property)))
			}
			for _, state := range states {
				if again, ok := w.Suppose(w.Answers(state)); !ok || again != state {
					t.Errorf("%s: the answers %v give another state", path, w.Answers(state))
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

// isInductive tries every state of the type, reachable or not.
func isInductive(s *system.System, w machine.World, property *term.Term) bool {
	var domains [][]*term.Term
	for _, q := range w.Questions() {
		domains = append(domains, w.Domain(q.Sort))
	}
	tuples, _ := eval.Product(domains, 1000)
	for _, answers := range tuples {
		if state, ok := w.Suppose(answers); ok && holds(s, w, property, state) {
			for move := range w.Moves(state) {
				if next, ok := w.Step(state, move); ok && !holds(s, w, property, next) {
					return false
				}
			}
		}
	}
	return true
}

func TestStrengtheningTheExample(t *testing.T) {
	text := strings.ReplaceAll(must(source.Read(example)).Text, "\n", "\r\n")
	file := source.NewFile("semaphore.pvs", text)
	s := find(file)[0]
	w, o := must(s.World(t.Context(), 3, 0)), s.Outline()
	if states, _ := explore(w); len(states) != 20 || isInductive(s, w, s.Claims[0].Property) || fmt.Sprint(w.(*system.World).Choices()) != "[{N 3}]" {
		t.Errorf("%d states with %v, or the property is inductive already", len(states), w.(*system.World).Choices())
	}
	state, p := term.NewVariable("S", o.State), term.NewVariable("N", o.Observers[0].Ranks[0].Args[1])
	critical := o.Signature.Formula(term.Equal, o.Signature.Apply(o.Observers[0], state, p), o.Signature.Apply(o.Constructors[2]))
	taken := o.Signature.Formula(term.Implies, critical, o.Signature.Formula(term.Not, o.Signature.Apply(o.Observers[1], state)))
	edited := file.Apply(s.Strengthen(s.Claims[0], []*term.Term{taken}, "Tested,\nnot proved."))
	want := strings.Replace(text, "  mutex_invariant:", strings.ReplaceAll(`  % Tested,
  % not proved.
  mutex_inv1(s): bool = FORALL (p: process): s'pc(p) = critical IMPLIES NOT s'free

  mutex_strong(s): bool = mutex(s) AND mutex_inv1(s)

  mutex_invariant_strong: LEMMA invariant(mutex_strong)

  mutex_invariant:`, "\n", "\r\n"), 1)
	if diff := cmp.Diff(strings.ReplaceAll(want, "s'", "s`"), edited.Text); diff != "" {
		t.Fatal(diff)
	}
	if s = find(edited)[0]; !isInductive(s, must(s.World(t.Context(), 3, 0)), s.Claims[0].Property) {
		t.Error("the stronger property is not inductive")
	}
}

func TestARestatedClaimIsFoundAgain(t *testing.T) {
	for _, path := range files() {
		file := must(source.Read(path))
		for _, s := range find(file) {
			for _, c := range s.Claims {
				edited, found := file.Apply(s.Strengthen(c, []*term.Term{c.Property}, "Tested.")), false
				for _, again := range find(edited) {
					found = found || slices.ContainsFunc(again.Claims, func(other *system.Claim) bool {
						return other.Name == c.Name+"_strong" && other.Inductive == c.Inductive && strings.HasSuffix(other.Predicate, "_strong")
					})
				}
				if !found {
					t.Errorf("%s is not restated in\n%s", c.Name, edited.Text)
				}
			}
		}
	}
}

// randomTerm returns one of a sort with no variable but the state, or nil.
func randomTerm(t *rapid.T, o *machine.Outline, sort *term.Sort, depth int) *term.Term {
	if sort == o.State {
		return term.NewVariable("S", sort)
	}
	var ops []*term.Op
	for op := range o.Signature.Ops() {
		if result := op.Ranks[0].Result; (result == term.Any || result.Leq(sort)) && (depth > 0 || op.Arity() == 0 || slices.Contains(o.Observers, op)) {
			ops = append(ops, op)
		}
	}
	if numeral := o.Signature.Literals.Read(fmt.Sprint(rapid.IntRange(-1, 2).Draw(t, "numeral"))); numeral.Sort.Leq(sort) && rapid.Bool().Draw(t, "literal") {
		return numeral
	} else if len(ops) == 0 || depth < -2 {
		return nil
	}
	op, shared := rapid.SampledFrom(ops).Draw(t, "operator"), sort
	if op.Role == term.Equal {
		shared = rapid.SampledFrom(o.Observers).Draw(t, "like").Ranks[0].Result
	}
	var args []*term.Term
	for _, wanted := range op.Ranks[0].Args {
		if wanted == term.Any {
			wanted = shared
		}
		if args = append(args, randomTerm(t, o, wanted, depth-1)); args[len(args)-1] == nil {
			return nil
		}
	}
	if op.Role == term.Equal && !slices.ContainsFunc(args, func(arg *term.Term) bool { return arg.Contains(o.IsState) }) {
		return nil // in `rem = rem`, nothing tells a label from the prelude's remainder
	}
	return o.Signature.Apply(op, args...)
}

// The spelt formula is declared in the theory, and is then read and evaluated as the author's own.
func TestSpellingAgreesWithEvaluate(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		file := must(source.Read(rapid.SampledFrom([]string{example, "testdata/lemmas.pvs", "testdata/queue.pvs"}).Draw(r, "file")))
		s := find(file)[0]
		o := s.Outline()
		formula := randomTerm(r, o, o.Signature.Bool(), 3)
		if formula == nil {
			return
		}
		w := must(s.World(t.Context(), 2, 0))
		states, _ := explore(w)
		at := rapid.IntRange(0, len(states)-1).Draw(r, "state")
		want := w.Evaluate(o.Signature.Substitute(formula, []*term.Term{term.NewVariable("S", o.State)}, []*term.Term{w.Constant(states[at])}))
		// The EXISTS keeps it from being translated back into a term.
		edits := s.Strengthen(s.Claims[0], []*term.Term{formula}, "")
		edits[0].Text = strings.Replace(edits[0].Text, "_inv1(s): bool = ", "_inv1(s): bool = EXISTS (unused: bool): ", 1)
		s = find(file.Apply(edits))[0]
		w = must(s.World(t.Context(), 2, 0))
		states, _ = explore(w)
		if want != nil && holds(s, w, s.Claims[0].Property, states[at]) != want.Is(term.True) {
			r.Errorf("%s is %s in %v", edits[0].Text, want, w.Answers(states[at]))
		}
	})
}
