package mts

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func read(t interface{ Fatal(...any) }, text string) *scenario.Specification {
	specification := scenario.Read(source.NewFile("a.lts", text))
	if len(specification.Diagnostics) > 0 {
		t.Fatal(text, specification.Diagnostics)
	}
	return specification
}

// spell returns a scenario with a condition, unless that is empty, and events on one instance.
func spell(kind, name, condition, prechart, mainchart string) string {
	chart := func(events string) (text string) {
		for _, event := range strings.Fields(events) {
			text += " A -> " + event + " -> A"
		}
		return text
	}
	if prechart = chart(prechart); condition != "" {
		condition, prechart = "condition C = ("+condition+")", "C[A]"+prechart
	}
	return fmt.Sprintf("%s %s = { instances {A} %s prechart {%s} mainchart {%s} }\n", kind, name, condition, prechart, chart(mainchart))
}

func randomScenarios(t *rapid.T) string {
	pick := func(words string) string { return rapid.SampledFrom(strings.Split(words, ",")).Draw(t, "") }
	messages := func(least, most int) (text string) {
		for range rapid.IntRange(least, most).Draw(t, "") {
			text += fmt.Sprintf(" %s -> %s -> %s", pick("A,B"), pick("a,b,c,d,e,f"), pick("A,B"))
		}
		return text
	}
	text := "fluent F = <a, b>\nfluent G = <c, {d, a}> initially True\n"
	for i := range rapid.IntRange(1, 4).Draw(t, "") {
		condition, prechart := "", messages(1, 2)
		if formula := pick(",,F,!F,G,!G,F && G,F || !G"); formula != "" {
			condition, prechart = "condition C = ("+formula+")", "C[A]"+messages(0, 1)
		}
		text += fmt.Sprintf("%s S%d = { instances {A B} %s prechart {%s} mainchart {%s} restricts {%s} }\n", pick("eTS,uTS"), i, condition, prechart, messages(1, 3), messages(0, 1))
	}
	return text
}

// product is the whole product of some automata, with no reduction.
type product struct {
	automata []*automaton
	edges    map[string]map[string][]string
	start    string
}

func productOf(automata []*automaton) *product {
	p := &product{automata, map[string]map[string][]string{}, string(make(state, len(automata)))}
	for queue := []string{p.start}; len(queue) > 0; queue = queue[1:] {
		q := queue[0]
		if p.edges[q] != nil {
			continue
		}
		p.edges[q] = map[string][]string{}
		for _, event := range strings.Split("abcdef", "") {
			ways := []string{""}
			for i, local := range state(q) {
				var longer []string
				for _, way := range ways {
					for _, target := range automata[i].after(local, event) {
						longer = append(longer, way+string(target))
					}
				}
				ways = longer
			}
			p.edges[q][event], queue = ways, append(queue, ways...)
		}
	}
	return p
}

// surviving returns the most states, of those allowed, among which every duty can be met.
func (p *product) surviving(allowed func(state) bool) map[string]bool {
	alive := map[string]bool{}
	for q := range p.edges {
		alive[q] = allowed(state(q))
	}
	for before := map[string]bool(nil); !maps.Equal(before, alive); {
		before = maps.Clone(alive)
		for q := range p.edges {
			for i, local := range state(q) {
				for _, d := range p.automata[i].states[local].duties {
					alive[q] = alive[q] && slices.ContainsFunc(p.edges[q][d.event], func(way string) bool { return alive[way] && state(way)[i] == d.target })
				}
			}
		}
	}
	return alive
}

func (p *product) alive() map[string]bool { return p.surviving(func(state) bool { return true }) }

func (p *product) after(states []string, alive map[string]bool, events ...string) (next []string) {
	for _, q := range states {
		for _, event := range events {
			next = append(next, p.edges[q][event]...)
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(next))), func(q string) bool { return !alive[q] })
}

func TestAgainstThePlainProduct(t *testing.T) {
	met := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		text := randomScenarios(t)
		t.Log(text)
		c, err := NewMerger(t.Context()).Merge(read(t, text).Scenarios)
		if err != nil {
			t.Fatal(err)
		}
		p := productOf(c.automata)
		alive := p.alive()
		if alive[p.start] != (len(c.Clash) == 0) {
			t.Fatalf("the clash is %v", c.Clash)
		}
		// These games are too short for the abstractions to be asked.
		for q := range p.edges {
			if !alive[q] && c.whole.harmless(state(q)) {
				t.Fatalf("%v is dead", state(q))
			}
		}
		if len(c.Clash) > 0 {
			met["inconsistent"]++
			checkClash(t, c)
			return
		}
		for i := range c.automata {
			met[checkVerdict(t, c, p, alive, i).String()]++
		}
	})
	if len(met) != 4 {
		t.Errorf("the scenarios were only %v", met)
	}
}

func checkClash(t *rapid.T, c *Composite) {
	for mask := range 1 << len(c.automata) {
		var automata []*automaton
		var scenarios []*scenario.Scenario
		for i, a := range c.automata {
			if mask>>i&1 == 1 {
				automata, scenarios = append(automata, a), append(scenarios, a.Scenario)
			}
		}
		p := productOf(automata)
		if consistent := p.alive()[p.start]; consistent && slices.Equal(scenarios, c.Clash) || !consistent && len(scenarios) < len(c.Clash) {
			t.Fatalf("the clash is %v, but the consistency of %b is %v", c.Clash, mask, consistent)
		}
	}
}

func checkVerdict(t *rapid.T, c *Composite, p *product, alive map[string]bool, i int) Vacuity {
	fires := func(q string) bool { return c.fires(uint(i), state(q)) }
	want, distance, near := Always, 0, []string{p.start}
	for size := 0; size < len(near) && !slices.ContainsFunc(near, fires); distance++ {
		size = len(near)
		near = slices.Compact(slices.Sorted(slices.Values(append(p.after(near, alive, strings.Split("abcdef", "")...), near...))))
	}
	if !p.surviving(func(q state) bool { return !fires(string(q)) })[p.start] {
		if want = Never; c.whole.excludes(c.start(), only(uint(i)), func(q state) bool { return fires(string(q)) }) {
			t.Fatalf("the trigger of S%d is excluded", i)
		}
	} else if slices.ContainsFunc(near, fires) {
		want = Sometimes
	}
	var rejected [][]string
	for range 3 {
		got, err := c.Judge(i, rejected)
		if err != nil || got.Vacuity != want || want == Sometimes && rejected == nil && len(got.Witness) != distance {
			t.Fatalf("S%d is %v (%v), and not %v at distance %d", i, got, err, want, distance)
		}
		if got.Witness == nil {
			break
		}
		states := []string{p.start}
		for _, event := range got.Witness {
			states = p.after(states, alive, event)
		}
		if !slices.ContainsFunc(states, fires) || slices.ContainsFunc(rejected, func(r []string) bool { return slices.Equal(r, got.Witness) }) {
			t.Fatalf("%v is no witness for S%d, with %v rejected", got.Witness, i, rejected)
		}
		if want == Never {
			break
		}
		rejected = append(rejected, got.Witness)
	}
	return want
}

func TestSystem(t *testing.T) {
	for _, test := range []struct {
		text string
		most int
		want string
	}{
		{spell("uTS", "S", "", "a", "b"), 9, "[{0 1 a false} {0 0 b false} {1 0 b true}] false"},
		{spell("eTS", "S", "", "a", "b"), 9, "[{0 1 a false} {0 0 b false} {1 1 a false} {1 0 b true}] false"},
		{spell("eTS", "S", "", "a", "b"), 1, "[{0 0 b false}] true"},
		// No system can do a: each scenario would forbid what the other requires.
		{spell("uTS", "S", "", "a", "b c") + spell("uTS", "T", "", "a", "c b"), 9, "[{0 0 b false} {0 0 c false}] false"},
	} {
		c, _ := NewMerger(t.Context()).Merge(read(t, test.text).Scenarios)
		system, err := c.System(test.most)
		if got := fmt.Sprint(system.Steps, system.Partial); err != nil || got != test.want {
			t.Errorf("%sgives %s, %v", test.text, got, err)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c, _ := NewMerger(ctx).Merge(read(t, spell("eTS", "S", "", "a", "b")).Scenarios)
	cancel()
	if _, err := c.Judge(0, nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
