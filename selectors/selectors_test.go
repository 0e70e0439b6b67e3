package selectors

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lemmata/analysis/term"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func apply(name string, args ...term.Sketch) term.Sketch {
	s := append(term.Sketch{{Symbol: term.NewSymbol(name), Name: term.NewSymbol(name)}}, slices.Concat(args...)...)
	s[0].Size = int32(len(s))
	return s
}

// about describes a conjunction of constants, so that each word is one pattern.
func about(text string) *Description {
	var constants []term.Sketch
	for word := range strings.FieldsSeq(text) {
		constants = append(constants, apply(word))
	}
	s := apply("and", constants...)
	s[0].Kind = term.Conjunction
	return Describe("", "", s)
}

func TestPatterns(t *testing.T) {
	a := apply("a")
	for name, c := range map[string]struct {
		sketch term.Sketch
		want   int
	}{
		// nat, a, four of h, g(_) and four of g(h): the example of Baumler, Moscato and Slagel.
		"g(h(nat, a))": {apply("g", apply("h", apply("nat"), a)), 11},
		"a wide term keeps one argument at a time": {apply("f", slices.Repeat([]term.Sketch{a}, 10)...), 12},
		"connectives are no patterns":              {about("a b").Sketches[0], 2},
	} {
		if got := len(Describe("", "", c.sketch).in(patterns)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

// ask makes candidates of some facts, and teachers of some goals with what they cite.
func ask(goal string, facts []string, proofs map[string]ID) (*Library, *Query) {
	var all []*Fact
	q := &Query{Goal: about(goal)}
	for id, text := range facts {
		all, q.Candidates = append(all, &Fact{Description: about(text)}), append(q.Candidates, Candidate{ID: ID(id)})
	}
	for text, cited := range proofs {
		all, q.Teachers = append(all, &Fact{Description: about(text), Cites: []ID{cited}}), append(q.Teachers, ID(len(all)))
	}
	return NewLibrary(all), q
}

func TestRankings(t *testing.T) {
	for name, c := range map[string]struct {
		selector Selector
		goal     string
		facts    []string
		proofs   map[string]ID
		want     []ID
	}{
		"MePo follows the features of a fact that passed": {MePo, "a b", []string{"a f g h i", "c", "a b c", "e"}, nil, []ID{2, 1, 0, 3}},
		"MePo counts a rare feature for more":             {MePo, "a b", []string{"a c d e", "a f g h i", "b j k l"}, nil, []ID{2, 0, 1}},
		"the nearest proof brings up what it cites":       {MaSh, "a b", []string{"a", "h", "i"}, map[string]ID{"a b": 2}, []ID{2, 0, 1}},
		"naive Bayes learns which goals a fact helps":     {MaShBayes, "a", []string{"g", "h", "a"}, map[string]ID{"a": 1}, []ID{2, 1, 0}},
		"MeSh prefers what both like": {
			MeSh, "a b c", []string{"i", "a h j k", "b", "g"}, map[string]ID{"a b c": 2, "a c": 3}, []ID{2, 1, 3, 0},
		},
	} {
		library, q := ask(c.goal, c.facts, c.proofs)
		if diff := cmp.Diff(c.want, library.Rank(c.selector, q)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestEverySelectorRanksEveryFactOnce(t *testing.T) {
	text := rapid.StringMatching(`[a-j]( [a-j]){0,5}`)
	rapid.Check(t, func(t *rapid.T) {
		facts := rapid.SliceOfN(text, 1, 8).Draw(t, "facts")
		library, q := ask(text.Draw(t, "goal"), facts, map[string]ID{text.Draw(t, "proved"): 0})
		ranking := library.Rank(rapid.SampledFrom(append(Selectors, Ensemble)).Draw(t, "selector"), q)
		if slices.Sort(ranking); !slices.Equal(ranking, q.candidates()) {
			t.Fatalf("got %v", ranking)
		}
	})
}

func TestTheModelsFitTheSignals(t *testing.T) {
	library, q := ask("a", []string{"a"}, nil)
	signals := len(library.Shortlist(q).Rows[0])
	for _, model := range TrainedModels() {
		if model.Signals != signals {
			t.Errorf("a model has %d signals and a row %d: train again, as docs/benchmarks.md says", model.Signals, signals)
		}
		if others := Unseen(TrainedModels(), model.Trained[0]); len(others) != 1 || others[0] == model {
			t.Errorf("%d models have not seen %s, want one other", len(others), model.Trained[0])
		}
	}
	if len(TrainedModels()) == 0 || len(embedded) > 1_500_000 {
		t.Errorf("%d models take %d bytes", len(TrainedModels()), len(embedded))
	}
}
