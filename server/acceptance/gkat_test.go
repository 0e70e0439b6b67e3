//go:build acceptance

package acceptance

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lemmata/analysis/gkat"
	"lemmata/analysis/source"
	"lemmata/learner/automata"
)

var gkatSets = []string{"input", "e250b5p10eq", "e250b5p10ne", "e500b5p50eq", "e500b5p50ne"}

func gkatFiles(set string) []string {
	return must(filepath.Glob(filepath.Join(os.Getenv("LEMMATA_CORPUS"), "gkat", set, "*.txt")))
}

// gkatPairs copies a set without its answers, and returns those by file name.
func gkatPairs(t testing.TB, set string) (folder string, equivalent map[string]bool) {
	folder, equivalent = t.TempDir(), map[string]bool{}
	for _, path := range gkatFiles(set) {
		name := filepath.Base(path) + ".gkat"
		programs, answer, _ := strings.Cut(string(must(os.ReadFile(path))), "(equiv ")
		if err := os.WriteFile(filepath.Join(folder, name), []byte(programs), 0o600); err != nil {
			t.Fatal(err)
		}
		equivalent[name] = answer[0] == '1'
	}
	return folder, equivalent
}

// compareAll runs the model command, checks each answer, and returns its CPU time.
func compareAll(t testing.TB, folder string, equivalent map[string]bool) time.Duration {
	command := exec.CommandContext(t.Context(), binary, "model", "--json", "--timeout", "1m", folder)
	output, err := command.Output()
	var answer struct {
		Models []struct {
			File, Witness string
			Equivalent    bool
		}
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		t.Fatal(err)
	}
	if len(answer.Models) != len(equivalent) {
		t.Fatalf("%d answers for %d pairs: %v", len(answer.Models), len(equivalent), err)
	}
	for _, m := range answer.Models {
		if m.Equivalent != equivalent[filepath.Base(m.File)] || m.Equivalent != (m.Witness == "") {
			t.Errorf("%+v", m)
		}
	}
	return cpuOf(command)
}

func TestEveryGKATPair(t *testing.T) {
	pairs := 0
	for _, set := range gkatSets {
		folder, equivalent := gkatPairs(t, set)
		compareAll(t, folder, equivalent)
		pairs += len(equivalent)
	}
	if pairs != 220 {
		t.Errorf("there are %d pairs", pairs)
	}
}

func BenchmarkGKATPairs(b *testing.B) {
	for _, set := range gkatSets {
		b.Run(set, func(b *testing.B) {
			folder, equivalent := gkatPairs(b, set)
			var times []time.Duration
			var cpu time.Duration
			for b.Loop() {
				start := time.Now()
				cpu += compareAll(b, folder, equivalent)
				times = append(times, time.Since(start))
			}
			reportPercentiles(b, "", times)
			b.ReportMetric(milliseconds(cpu)/float64(b.N), "ms-cpu")
		})
	}
}

// relearn learns the first program of a pair. It reports whether the automaton
// became a program again, which must read back as equivalent.
func relearn(t testing.TB, path string) (queries int, recovered bool) {
	programs, _ := gkat.Read(must(source.Read(path)))
	l := automata.NewLogic(t.Context())
	target := must(l.Compile(programs[0]))
	learned, err := l.Learn(must(target.Teacher(automata.Finite)))
	if err != nil {
		t.Logf("%s: not learned: %v", path, err)
		return 0, false
	}
	if d := must(automata.Compare(target, learned.Automaton, automata.Finite)); d != nil {
		t.Fatalf("%s: %s", path, d.Explain("the program", "what was learned"))
	}
	program, err := learned.Program(automata.Finite)
	if program == nil {
		t.Logf("%s: no program: %v", path, err)
		return learned.Queries, false
	}
	text := program.String()
	read, problem := gkat.Parse(source.NewFile("", text), source.Span{End: len(text)})
	if problem != nil || must(automata.Compare(target, must(l.Compile(read)), automata.Finite)) != nil {
		t.Fatalf("%s: %v\n%s", path, problem, text)
	}
	return learned.Queries, true
}

func TestGKATProgramsAreLearnedAndRecovered(t *testing.T) {
	for _, path := range gkatFiles("input") {
		if _, recovered := relearn(t, path); !recovered {
			t.Errorf("%s is a program", path)
		}
	}
}

func BenchmarkGKATLearning(b *testing.B) {
	for _, set := range gkatSets {
		b.Run(set, func(b *testing.B) {
			var times []time.Duration
			var queries []int
			var programs float64
			for b.Loop() {
				for _, path := range gkatFiles(set) {
					start := time.Now()
					asked, recovered := relearn(b, path)
					if times = append(times, time.Since(start)); asked > 0 {
						queries = append(queries, asked)
					}
					if recovered {
						programs++
					}
				}
			}
			reportPercentiles(b, "", times)
			slices.Sort(queries)
			b.ReportMetric(float64(queries[len(queries)/2]), "queries-median")
			b.ReportMetric(100*float64(len(queries))/float64(len(times)), "%-learned")
			b.ReportMetric(100*programs/float64(len(times)), "%-recovered")
		})
	}
}
