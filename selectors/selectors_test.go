package selectors_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lemmata/selectors"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func apply(symbol string, args ...selectors.Expr) selectors.Expr {
	return selectors.Expr{Symbol: symbol, Args: args}
}

func distinct(patterns []string) []string {
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// The example of Baumler, Moscato and Slagel: g(h(x : nat, a)).
func TestPatterns(t *testing.T) {
	formula := selectors.Expr{Symbol: "not", Logical: true, Args: []selectors.Expr{apply("g", apply("h", apply("nat"), apply("a")))}}
	want := []string{
		"nat", "a", "h(_,_)", "h(nat,_)", "h(_,a)", "h(nat,a)",
		"g(_)", "g(h(_,_))", "g(h(nat,_))", "g(h(_,a))", "g(h(nat,a))",
	}
	if diff := cmp.Diff(distinct(want), distinct(selectors.Patterns(formula))); diff != "" {
		t.Error(diff)
	}
}

func TestAWideTermKeepsOneArgumentAtATime(t *testing.T) {
	wide := apply("f", slices.Repeat([]selectors.Expr{apply("a")}, 10)...)
	if got := distinct(selectors.Patterns(wide)); len(got) != 12 {
		t.Errorf("got %d patterns: %v", len(got), got)
	}
}

type features = []selectors.Feature

func TestRankings(t *testing.T) {
	for name, c := range map[string]struct {
		selector selectors.Selector
		facts    []features
		proofs   []selectors.Proof
		goal     features
		want     []selectors.Fact
	}{
		"MePo follows the features of a fact that passed": {
			selector: selectors.MePo, goal: features{1, 2},
			facts: []features{{1, 6, 7, 8, 9}, {3}, {1, 2, 3}, {5}}, want: []selectors.Fact{2, 1, 0, 3},
		},
		"MePo counts a rare feature for more": {
			selector: selectors.MePo, goal: features{1, 2},
			facts: []features{{1, 7, 8, 9}, {1, 17, 18, 19, 20}, {2, 27, 28, 29}}, want: []selectors.Fact{2, 0, 1},
		},
		"the nearest proof brings up what it cites": {
			selector: selectors.MaSh, goal: features{1, 2},
			facts: []features{{1}, {8}, {9}}, proofs: []selectors.Proof{{Goal: features{1, 2}, Cites: []selectors.Fact{2}}}, want: []selectors.Fact{2, 0, 1},
		},
		"naive Bayes learns which goals a fact helps": {
			selector: selectors.MaShBayes, goal: features{1},
			facts: []features{{7}, {8}, {1}}, proofs: []selectors.Proof{{Goal: features{1}, Cites: []selectors.Fact{1}}}, want: []selectors.Fact{2, 1, 0},
		},
		"MeSh prefers what both like": {
			selector: selectors.MeSh, goal: features{1, 2, 3},
			facts:  []features{{9}, {1, 8, 18, 28}, {2}, {7}},
			proofs: []selectors.Proof{{Goal: features{1, 2, 3}, Cites: []selectors.Fact{2}}, {Goal: features{1, 3}, Cites: []selectors.Fact{3}}},
			want:   []selectors.Fact{2, 1, 3, 0},
		},
	} {
		if diff := cmp.Diff(c.want, selectors.NewLibrary(c.facts, c.proofs).Rank(c.selector, c.goal)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestEverySelectorRanksEveryFactOnce(t *testing.T) {
	set := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) selectors.Feature { return selectors.Feature(rapid.IntRange(0, 9).Draw(t, "f")) }), 0, 6, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		facts := rapid.SliceOfN(set, 1, 8).Draw(t, "facts")
		proofs := []selectors.Proof{{Goal: set.Draw(t, "proved"), Cites: []selectors.Fact{0}}}
		selector := rapid.SampledFrom([]selectors.Selector{selectors.Best, selectors.MeSh, selectors.MaSh, selectors.MaShBayes, selectors.MePo}).Draw(t, "selector")
		ranking := selectors.NewLibrary(facts, proofs).Rank(selector, set.Draw(t, "goal"))
		if slices.Sort(ranking); len(ranking) != len(facts) || len(slices.Compact(ranking)) != len(facts) {
			t.Fatalf("got %v", ranking)
		}
	})
}
