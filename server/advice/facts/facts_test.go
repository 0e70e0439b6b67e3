package facts_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lemmata/analysis/source"
	"lemmata/server/advice/facts"
)

func TestLearn(t *testing.T) {
	for name, test := range map[string]struct{ texts, first []string }{
		"no facts": {[]string{"% none"}, nil},
		"files are read together": {
			[]string{"pet(a). pet(b). pet(c). pet(d). purrs(a). purrs(b).", "barks(c). barks(d)."},
			[]string{`purrs(Pet) <=> \+ barks(Pet).`},
		},
		"constants and counts": {
			[]string{"legs(a,4). legs(b,4). legs(c,2). legs(d,0). legs(e,2). 'Walks'(a). 'Walks'(b)."},
			[]string{"'Walks'(X) <=> legs(X, 4).", "legs(X, _).", "false :- at_least(2, X, legs(X2, X))."},
		},
	} {
		var files []*source.File
		for _, text := range test.texts {
			files = append(files, source.NewFile("a.pl", text))
		}
		learned, err := facts.Learn(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, finding := range learned.Invariants {
			got = append(got, finding.Text)
		}
		if diff := cmp.Diff(test.first, got[:min(len(got), max(len(test.first), 1))]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestTooManyFactsAreRefused(t *testing.T) {
	_, err := facts.Learn(t.Context(), []*source.File{source.NewFile("a.pl", strings.Repeat("p(a).\n", 200_001))})
	if err == nil || !strings.Contains(err.Error(), "limit of 200,000 facts") {
		t.Error(err)
	}
}
