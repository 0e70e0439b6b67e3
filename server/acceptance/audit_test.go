//go:build acceptance

package acceptance

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

func TestMistakes(t *testing.T) {
	p := copyOf(t, filepath.Join(os.Getenv("LEMMATA_CORPUS"), "mistakes"))
	var expected map[string]string
	if err := json.Unmarshal([]byte(p.read("expected.json")), &expected); err != nil || len(expected) == 0 {
		t.Fatal(err)
	}
	for name, code := range expected {
		// Alone, since the files prove and misprove the same invariants.
		alone := &project{t: t, folder: t.TempDir()}
		alone.write(name, p.read(name))
		if answer := alone.lemmata("check", "--no-explore", name); answer.warnings()[code] == 0 || answer.status != 1 {
			t.Errorf("%s draws %v, want %s", name, answer.Diagnostics, code)
		}
	}
}

// Each warning on the corpus has been read, and is a real hole.
func TestAuditOfTheCorpus(t *testing.T) {
	holes := map[string]map[string]int{
		"TLS":  {"missing-equation": 1}, // an observer is updated whether or not the guard holds
		"MCS":  {"missing-case": 2},
		"SDS":  {"unproved-lemma": 1},
		"ABP":  {"unsound-step": 3, "dead-assumption": 1}, // owise decides the equality of channels
		"PACE": {"missing-case": 22, "dead-assumption": 7, "missing-equation": 4, "open-goal": 1},
	}
	for _, name := range proofProjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := corpusCase(t, name)
			answer, want := p.lemmata(append([]string{"check", "--no-explore"}, p.Load...)...), map[string]int{}
			maps.Copy(want, holes[name])
			if diff := cmp.Diff(want, answer.warnings()); diff != "" || len(answer.Invariants) == 0 {
				t.Errorf("warnings (-want +got):\n%s", diff)
			}
			for _, invariant := range answer.Invariants {
				if invariant.Status != "proved" && len(want) == 0 {
					t.Errorf("%s is %s", invariant.Name, invariant.Status)
				}
			}
			if open := answer.open(); name == "PACE" && !slices.Equal(open, []place{{"proof150.mod", 4}}) {
				t.Errorf("%v are open", open)
			}
		})
	}
}

// generated are the proof scores that a program wrote.
var generated = []string{"IFF", "A-Anderson", "SDS", "TLS"}

// deletePassages takes out some passages of a proof, one at a time, and counts
// those whose loss is reported.
func deletePassages(t testing.TB, name string, most int) (caught, tried int) {
	p, cache := corpusCase(t, name), workspace.New()
	missing := func(file *source.File) (count int) {
		for _, d := range must(cache.Snapshot(workspace.Options{}, file).Check(background, file.Path)).Diagnostics {
			if d.Code == source.MissingCase {
				count++
			}
		}
		return count
	}
	var deletions []source.Edit
	for _, proof := range p.Load[1:] {
		file := must(source.Read(p.path(proof)))
		for _, at := range passagePattern.FindAllStringIndex(file.Text, -1) {
			deletions = append(deletions, file.Replace(source.Span{Start: at[0], End: at[1]}, ""))
		}
	}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(deletions))[:min(most, len(deletions))] {
		file := deletions[i].File
		if tried++; missing(file.Apply(deletions[i:i+1])) > 0 {
			caught++
		} else {
			t.Logf("%s:%d is not missed", filepath.Base(file.Path), file.Line(deletions[i].Span.Start))
		}
	}
	return caught, tried
}

func TestDeletedPassagesAreMissed(t *testing.T) {
	all, missed := 0, 0
	for _, name := range generated[:3] {
		caught, tried := deletePassages(t, name, 100)
		all, missed = all+tried, missed+tried-caught
	}
	if all == 0 || 100*missed > all {
		t.Errorf("%d of %d go unnoticed", missed, all)
	}
}

func BenchmarkDeletedPassages(b *testing.B) {
	for _, name := range generated {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				caught, tried := deletePassages(b, name, 400)
				b.ReportMetric(float64(caught), "caught")
				b.ReportMetric(float64(tried), "tried")
			}
		})
	}
}

// What `fix` makes of inductions over data is a proof, here and in the interpreter.
func TestFixedInductionsPassTheAudit(t *testing.T) {
	p := example(t, "lists")
	p.lemmata("fix", "--write", p.proof())
	answer := p.lemmata("check", p.proof())
	if answer.status != 0 || len(answer.Invariants) != 5 || slices.ContainsFunc(answer.Invariants, func(i invariant) bool { return i.Status != "proved" }) {
		t.Errorf("%v\n%v", answer.Diagnostics, answer.Invariants)
	}
	confirm(t, strings.Count(p.read(p.proof()), "red "), p.texts()...)
}
