//go:build acceptance

package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lemmata/analysis/source"
	"lemmata/server/advice"
	"lemmata/server/advice/facts"
)

func TestTheClassicILPFiles(t *testing.T) {
	for _, test := range []struct{ files, wanted []string }{
		{[]string{"animals.b", "animals.f"}, []string{
			"class(Animal, bird) <=> has_covering(Animal, feathers).",
			"has_milk(Animal) :- class(Animal, mammal).",
			"false :- at_least(2, Class, class(Animal, Class)).",
		}},
		{[]string{"train.b", "train.f"}, []string{"eastbound(Train) <=> exists(Car, (closed(Car), short(Car), has_car(Train, Car)))."}},
		// As facts, the negative examples say that the other trains go east too.
		{[]string{"train.b", "train.f", "train.n"}, []string{"eastbound(Train).", `short(Car) <=> \+ long(Car).`}},
	} {
		p := copyOf(t, filepath.Join(os.Getenv("LEMMATA_CORPUS"), "ilp", "classic"))
		var files []*source.File
		for _, name := range test.files {
			p.write(name+".pl", p.read(name))
			files = append(files, must(source.Read(p.path(name+".pl"))))
		}
		if status := p.lemmata("check", ".").status; status != 0 {
			t.Errorf("%v: check exits with %d", test.files, status)
		}
		learned := must(facts.Learn(t.Context(), files))
		for _, text := range test.wanted {
			if !slices.Contains(learned.Invariants, advice.Finding{Text: text, Status: "tested"}) {
				t.Errorf("%v: %s is not in %v", test.files, text, learned.Invariants)
			}
		}
	}
}
