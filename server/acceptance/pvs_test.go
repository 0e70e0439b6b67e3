//go:build acceptance

package acceptance

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func inCorpus(path string) string { return filepath.Join(os.Getenv("LEMMATA_CORPUS"), path) }

// nasalib is the corpus itself, not a copy, with a cache of its own.
func nasalib(t testing.TB) *project {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("PVS_LIBRARY_PATH", inCorpus("pvs/nasalib")+":"+inCorpus("pvs/lib"))
	return &project{t: t, folder: inCorpus("pvs/nasalib")}
}

func TestThePVSCorpusParses(t *testing.T) {
	got := nasalib(t).lemmata("check", "--no-explore", ".", "../lib", "../examples")
	for _, d := range got.Diagnostics {
		if d.Code != "open-goal" {
			t.Errorf("%v: %s", d.place, d.Message)
		}
	}
	if len(got.Goals) < 20_000 {
		t.Errorf("only %d formulas were found", len(got.Goals))
	}
}

// used is a row of a file of ground truth. Ours has Name, and the corpus's Formula.
type used struct {
	File, Theory, Formula, Name string
	Line                        int
	Uses                        []struct{ Library, Theory, Name string }
}

func readTruth(path string) (rows []used) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		var row used
		rows = append(rows, *must(&row, json.Unmarshal([]byte(line), &row)))
	}
	return rows
}

func pairs(rows []used) map[[6]string]bool {
	all := map[[6]string]bool{}
	for _, row := range rows {
		for _, use := range row.Uses {
			all[[6]string{row.File, row.Theory, cmp.Or(row.Formula, row.Name), use.Library, use.Theory, use.Name}] = true
		}
	}
	return all
}

func TestEvaluation(t *testing.T) {
	truth := filepath.Join(t.TempDir(), "truth.jsonl")
	got := nasalib(t).lemmata("eval", ".", "--sample", "150", "--truth", truth, "--sequents", inCorpus("selection/sequents.jsonl"),
		"--selector", "best", "--selector", "mesh")
	ours, theirs, shared := pairs(readTruth(truth)), pairs(readTruth(inCorpus("selection/truth.jsonl"))), 0
	for pair := range ours {
		if theirs[pair] {
			shared++
		}
	}
	if t.Logf("%d pairs are shared, of our %d and their %d", shared, len(ours), len(theirs)); shared < max(len(ours), len(theirs))*997/1000 {
		t.Error("the ground truth differs")
	}
	mrr := map[string]float64{}
	for _, score := range got.Scores {
		mrr[score.Query+" "+score.Selector] = score.MRR
	}
	for _, query := range []string{"statement", "mid-proof", "sequent"} {
		if best, mesh := mrr[query+" best"], mrr[query+" mesh"]; mesh < 0.2 || best < mesh+0.15 {
			t.Errorf("%s: the MRR is %.3f for best and %.3f for MeSh", query, best, mesh)
		}
	}
}

func TestTraining(t *testing.T) {
	p := nasalib(t)
	p.folder = t.TempDir()
	for _, library := range []string{"topology", "scott", "extended_nnreal"} {
		if err := os.CopyFS(p.path(library), os.DirFS(inCorpus("pvs/nasalib/"+library))); err != nil {
			t.Fatal(err)
		}
	}
	if got := p.lemmata("eval", ".", "--train", "models", "--selector", "best").Scores[0]; got.MRR < 0.4 || len(p.read("models")) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestTheCacheSurvives(t *testing.T) {
	p, goal := nasalib(t), []string{"suggest", "trig/atan.pvs", "--line", "200"}
	want := p.lemmata(goal...).Goals
	if len(want) != 1 || len(want[0].Suggestions) != 10 {
		t.Fatalf("got %+v", want)
	}
	same := func(after string) {
		if got := p.lemmata(goal...).Goals; len(got) != 1 || !slices.Equal(got[0].Suggestions, want[0].Suggestions) {
			t.Errorf("after %s: got %+v, want %+v", after, got, want)
		}
	}
	entries := func() []string {
		return must(filepath.Glob(filepath.Join(os.Getenv("XDG_CACHE_HOME"), "lemmata", "*")))
	}
	same("a warm start")

	for i, path := range entries() {
		if data := must(os.ReadFile(path)); i%3 == 0 {
			must(0, os.WriteFile(path, data[:len(data)/(1+i%2)-1], fs.ModePerm))
		}
	}
	same("corruption")

	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	killed := exec.Command(binary, goal...)
	killed.Dir = p.folder
	for must(0, killed.Start()); len(entries()) == 0; {
		time.Sleep(time.Millisecond)
	}
	_, _ = killed.Process.Kill(), killed.Wait()
	var editors sync.WaitGroup
	for range 2 {
		editors.Go(func() { same("a kill, beside another process") })
	}
	editors.Wait()
}
