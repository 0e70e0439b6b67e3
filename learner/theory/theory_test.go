package theory

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bits-and-blooms/bitset"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func form(t interface{ Fatal(...any) }, b *Background, options Options) *Theory {
	formed, err := Form(context.Background(), b, options)
	if err != nil {
		t.Fatal(err)
	}
	return formed
}

func prune(t interface{ Fatal(...any) }, formed *Theory, conjectures []Conjecture, random []*Background, most int) []Conjecture {
	kept, err := formed.Prune(context.Background(), conjectures, random, most)
	if err != nil {
		t.Fatal(err)
	}
	return kept
}

func show(b *Background, f *Formula) string {
	if f == nil {
		return ""
	}
	var parts []string
	for _, part := range f.Parts {
		parts = append(parts, show(b, part))
	}
	for _, argument := range f.Arguments {
		if argument.IsVariable {
			parts = append(parts, string(rune('A'+argument.Index)))
		} else {
			parts = append(parts, fmt.Sprint(argument.Index))
		}
	}
	head := map[Op]string{Atom: b.Relations[f.Relation].Name, And: "and", Or: "or", Not: "not"}[f.Op]
	if head == "" {
		head = fmt.Sprintf("%d%c", f.Count, 'A'+f.Variable)
	}
	return head + "(" + strings.Join(parts, ",") + ")"
}

func texts(formed *Theory, conjectures []Conjecture) (texts []string) {
	for _, c := range conjectures {
		s := formed.State(c)
		texts = append(texts, show(formed.background, s.Left)+[]string{" = ", " > ", " never"}[s.Kind]+show(formed.background, s.Right))
	}
	return texts
}

// written reads relations such as "r 01 23": the first column has eight
// anonymous constants, and the second three.
func written(relations ...string) *Background {
	b := &Background{Types: []Type{{Size: 8, Anonymous: true}, {Size: 3}}}
	for _, text := range relations {
		words := strings.Fields(text)
		r := Relation{Name: words[0], Columns: upTo(len(words[1]))}
		for _, word := range words[1:] {
			var tuple []int
			for _, digit := range word {
				tuple = append(tuple, int(digit-'0'))
			}
			r.Add(tuple...)
		}
		b.Relations = append(b.Relations, r)
	}
	return b
}

func TestWhatEachRuleFinds(t *testing.T) {
	for name, test := range map[string]struct {
		rules     Rule
		size      int
		relations []string
		want      []string
	}{
		"conjunction":   {Conjunction, 2, []string{"p 0 1 2", "q 1 2 3", "r 1 2"}, []string{"r(A) = and(p(A),q(A))"}},
		"disjunction":   {Disjunction, 2, []string{"p 0 1", "q 1 2", "r 0 1 2"}, []string{"r(A) = or(p(A),q(A))"}},
		"negation":      {Negation, 1, []string{"p 0 1 2", "q 3 4 5 6 7"}, []string{"q(A) = not(p(A))"}},
		"existential":   {Existential, 1, []string{"p 0 1", "r 00 11"}, []string{"p(A) = 1B(r(A,B))"}},
		"instantiation": {Instantiation, 1, []string{"p 0 1", "r 02 12 30 41"}, []string{"p(A) = r(A,2)"}},
		"count":         {Count, 2, []string{"r 00 10 20 30 41 51 61 71 02 12 22"}, []string{"3B(r(A,B)) never", "not(3B(r(B,A))) never"}},
		"non-existence": {Conjunction, 2, []string{"p 0 1", "q 2 3"}, []string{"and(p(A),q(A)) never"}},
		"a join":        {Conjunction, 2, []string{"p 0 1 2", "r 00 11"}, []string{"r(A,B) > p(A)"}},
		"a chain":       {Conjunction, 2, []string{"p 0", "q 0 1", "r 0 1 2"}, []string{"q(A) > r(A)", "p(A) > q(A)"}},
		"tautologies":   {AllRules, 4, []string{"p 0 1 2 3", "q 0 1 4 5", "r 0 2 4 6"}, nil},
	} {
		b := written(test.relations...)
		formed := form(t, b, Options{test.rules, test.size, 2, 1e6})
		if diff := cmp.Diff(test.want, texts(formed, prune(t, formed, formed.Conjectures(), b.Random(100), 20))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// model evaluates formulas from the tuples alone.
type model struct {
	*Background
	facts map[[4]int]bool
}

func modelOf(b *Background) model {
	m := model{b, map[[4]int]bool{}}
	for i, r := range b.Relations {
		for _, run := range r.runs {
			for first := range bitset.From(run.first).EachSet() {
				key := [4]int{i, run.word*64 + int(first)}
				copy(key[2:], run.rest)
				m.facts[key] = true
			}
		}
	}
	return m
}

func (m model) holds(f *Formula, types, values []int) bool {
	count := 0
	switch f.Op {
	case Atom:
		key := [4]int{f.Relation}
		for i, argument := range f.Arguments {
			if key[i+1] = argument.Index; argument.IsVariable {
				key[i+1] = values[argument.Index]
			}
		}
		return m.facts[key]
	case Exists, AtLeast:
		for values[f.Variable] = range m.Types[types[f.Variable]].Size {
			if m.holds(f.Parts[0], types, values) {
				count++
			}
		}
		return count >= f.Count
	}
	for _, part := range f.Parts {
		if m.holds(part, types, values) {
			count++
		}
	}
	return f.Op == And && count == len(f.Parts) || f.Op == Or && count > 0 || f.Op == Not && count == 0
}

func (m model) each(s Statement, visit func(values []int)) {
	values, sizes := make([]int, len(s.Types)), []int{}
	for _, of := range s.Types[:s.Free] {
		sizes = append(sizes, m.Types[of].Size)
	}
	for tuple := range product(sizes) {
		for i, size := range sizes {
			values[i], tuple = tuple%size, tuple/size
		}
		visit(values)
	}
}

func (m model) judge(s Statement) (support, broken int) {
	m.each(s, func(values []int) {
		left := m.holds(s.Left, s.Types, values)
		right := s.Right != nil && m.holds(s.Right, s.Types, values)
		if left || s.Kind == NonExistence {
			support++
		}
		if left && !right || right && !left && s.Kind == Equivalence {
			broken++
		}
	})
	return support, broken
}

func anyTheory(t *rapid.T) *Theory {
	b := &Background{Types: []Type{
		{Size: rapid.SampledFrom([]int{1, 5, 64, 67}).Draw(t, "size"), Anonymous: true, Subject: rapid.Bool().Draw(t, "subject")},
		{Size: 3}, {Size: 2},
	}}
	for i := range rapid.IntRange(1, 4).Draw(t, "relations") {
		columns := rapid.SliceOfN(rapid.IntRange(1, 2), 0, 2).Draw(t, "columns")
		r := Relation{Name: fmt.Sprint("r", i), Columns: slices.Insert(columns, rapid.IntRange(0, len(columns)).Draw(t, "place"), 0)}
		for range rapid.IntRange(0, 2*b.Types[0].Size).Draw(t, "tuples") {
			var tuple []int
			for _, of := range r.Columns {
				tuple = append(tuple, rapid.IntRange(0, b.Types[of].Size-1).Draw(t, "constant"))
			}
			r.Add(tuple...)
		}
		b.Relations = append(b.Relations, r)
	}
	return form(t, b, Options{AllRules, 4, rapid.IntRange(1, 3).Draw(t, "arity"), 10_000})
}

func TestAFormulaGivesItsTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		formed := anyTheory(t)
		m := modelOf(formed.background)
		for id := len(formed.concepts) - 1; id >= 0; id -= 1 + id/4 {
			c := formed.concepts[id]
			s, strides := formed.State(Conjecture{Kind: NonExistence, left: c.construction}), c.group.shape.strides()
			want := make(table, len(c.table))
			m.each(s, func(values []int) {
				bit := 0
				for i, value := range values[:s.Free] {
					bit += value * strides[i]
				}
				if m.holds(s.Left, s.Types, values) {
					want.set(bit)
				}
			})
			if !slices.Equal(want, c.table) {
				t.Fatalf("%s has %x, not %x", show(m.Background, s.Left), c.table, want)
			}
		}
	})
}

func TestConjecturesHoldOfTheDataAndListedOnesNotOfAllRandomTheories(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		formed := anyTheory(t)
		m, all, random := modelOf(formed.background), formed.Conjectures(), formed.background.Random(4)
		for i := len(all) - 1; i >= 0; i -= 1 + i/3 {
			if support, broken := m.judge(formed.State(all[i])); broken > 0 || support != all[i].Support {
				t.Fatalf("%s: %d against, support %d, not %d", texts(formed, all[i:i+1]), broken, support, all[i].Support)
			}
		}
		for _, c := range prune(t, formed, all, random, 5) {
			if !slices.ContainsFunc(random, func(b *Background) bool { _, broken := modelOf(b).judge(formed.State(c)); return broken > 0 }) {
				t.Fatalf("%s is listed", texts(formed, []Conjecture{c}))
			}
		}
	})
}

// lockStates has the states of three processes and a lock that a test accepts.
func lockStates(accept func(critical, locked int) bool) *Background {
	pc, lock, states := Relation{Name: "pc", Columns: []int{0, 1, 2}}, &bitset.BitSet{}, 0
	for code := range 54 {
		places := []int{code % 3, code / 3 % 3, code / 9 % 3}
		if accept(places[0]/2+places[1]/2+places[2]/2, code/27) {
			for process, place := range places {
				pc.Add(states, process, place)
			}
			lock.SetTo(uint(states), code/27 == 1)
			states++
		}
	}
	locked := Relation{Name: "locked", Columns: []int{0}}
	locked.AddAll(lock)
	return &Background{[]Type{{Size: states, Subject: true}, {Size: 3, Anonymous: true}, {Size: 3}}, []Relation{pc, locked}}
}

func TestUnreachableStatesSelectTheInvariants(t *testing.T) {
	formed := form(t, lockStates(func(critical, locked int) bool { return critical == locked }), Options{AllRules, 3, 3, 1e5})
	unreachable := lockStates(func(critical, locked int) bool { return critical != locked })
	got := texts(formed, prune(t, formed, formed.Conjectures(), []*Background{unreachable}, 10))
	if diff := cmp.Diff([]string{"1B(pc(A,B,2)) = locked(A)", "2B(pc(A,B,2)) never"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestResultsDoNotDependOnTheProcessors(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	b := categories(20)
	results := func(processors int) []string {
		runtime.GOMAXPROCS(processors)
		formed := form(t, b, Options{AllRules, 4, 2, 400_000})
		all := formed.Conjectures()[:20_000]
		return append(texts(formed, append(prune(t, formed, all, b.Random(20), 50), all...)), fmt.Sprint(formed.Steps, len(formed.concepts)))
	}
	if !slices.Equal(results(1), results(7)) {
		t.Error("they differ")
	}
}

func TestASearchEndsWithItsBudgetOrItsContext(t *testing.T) {
	b := categories(20)
	if formed := form(t, b, Options{AllRules, 9, 2, 50_000}); !formed.Limited || formed.Steps > 50_000 || formed.Steps < 25_000 {
		t.Errorf("%d steps, limited: %v", formed.Steps, formed.Limited)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if formed, err := Form(ctx, b, Options{AllRules, 9, 2, 1e9}); !errors.Is(err, context.Canceled) || len(formed.concepts) > 0 {
		t.Errorf("%d concepts, %v", len(formed.concepts), err)
	}
}
