//go:build acceptance

package acceptance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// binary is the program under test.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "lemmata")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(folder, "lemmata")
	if output, err := exec.Command("go", "build", "-o", binary, "../cmd/lemmata").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, output)
	}
	status := m.Run()
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// project is a private copy of a specification and its proofs.
type project struct {
	t      testing.TB
	folder string
	server int // its process id
	// cited has the lemmas that have been removed from each goal.
	cited map[place][]string
	// Load lists the files in the order that the interpreter reads them.
	Load      []string
	ParseOnly []string `json:"parse_only"`
	Reds      []struct {
		File, Result, Sort, Term string
		Line                     int
	}
}

// corpusCase copies the case whose folder has that name.
func corpusCase(t testing.TB, name string) *project {
	t.Helper()
	found := must(filepath.Glob(filepath.Join(os.Getenv("LEMMATA_CORPUS"), "cafeobj", "*", name, "expected.json")))
	if len(found) != 1 {
		t.Fatalf("LEMMATA_CORPUS has no case %s", name)
	}
	p := copyOf(t, filepath.Dir(found[0]))
	if err := json.Unmarshal([]byte(p.read("expected.json")), p); err != nil {
		t.Fatal(err)
	}
	return p
}

func example(t testing.TB, name string) *project {
	return copyOf(t, filepath.Join("../../examples", name), name+".cafe", "proof.cafe")
}

func copyOf(t testing.TB, folder string, load ...string) *project {
	t.Helper()
	p := &project{t: t, folder: t.TempDir(), Load: load}
	if err := os.CopyFS(p.folder, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.folder, name) }

// proof is the name of the last file.
func (p *project) proof() string { return p.Load[len(p.Load)-1] }

func (p *project) read(name string) string { return string(must(os.ReadFile(p.path(name)))) }

func (p *project) write(name, text string) {
	if err := os.WriteFile(p.path(name), []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

type place struct {
	File string
	Line int
}

// removeLemmas takes the lemma instances out, and returns the goals that had one.
func (p *project) removeLemmas() (goals []place) {
	p.cited = map[place][]string{}
	for _, name := range p.Load {
		if output, err := exec.Command("open_goals.py", p.path(name), p.path(name), p.path("answers.json")).CombinedOutput(); err != nil {
			p.t.Fatalf("%v\n%s", err, output)
		}
		var answers struct {
			Goals []struct {
				Line    int
				Removed []struct{ Instance string }
			}
		}
		if err := json.Unmarshal([]byte(p.read("answers.json")), &answers); err != nil {
			p.t.Fatal(err)
		}
		for _, goal := range answers.Goals {
			at := place{name, goal.Line}
			goals = append(goals, at)
			for _, removed := range goal.Removed {
				lemma, _, _ := strings.Cut(removed.Instance, "(")
				p.cited[at] = append(p.cited[at], strings.TrimSpace(lemma))
			}
		}
	}
	return goals
}

type reduction struct {
	place
	Result, Sort string
}

type diagnostic struct {
	place
	Severity, Code, Message string
}

type suggestion struct {
	Kind, Name, Text, Title string
	Closes                  bool
}

type invariant struct{ Name, Text, Status string }

// answer is what any command prints with --json.
type answer struct {
	Diagnostics []diagnostic
	Goals       []struct {
		place
		Name, Status string
		Suggestions  []suggestion
	}
	Reductions                           []reduction
	Invariants                           []invariant
	Status                               string
	Patterns, Definitions, Lemmas, Trace []string
	Scores                               []struct {
		Query, Selector string
		MRR             float64
	}

	status    int
	cpu       time.Duration
	kilobytes int64 // resident, at most
}

func (p *project) lemmata(args ...string) (a answer) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(background, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, binary, append(args, "--json")...)
	var stderr bytes.Buffer
	command.Dir, command.Stderr = p.folder, &stderr
	output, err := command.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || json.Unmarshal(output, &a) != nil {
		p.t.Fatalf("lemmata %v: %v\n%s%s", args, err, output, &stderr)
	}
	a.status, a.cpu = command.ProcessState.ExitCode(), cpuOf(command)
	a.kilobytes = command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return a
}

func cpuOf(command *exec.Cmd) time.Duration {
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// warnings counts the errors and warnings by their codes.
func (a answer) warnings() map[string]int {
	counts := map[string]int{}
	for _, d := range a.Diagnostics {
		if d.Severity == "error" || d.Severity == "warning" {
			counts[d.Code]++
		}
	}
	return counts
}

func (a answer) open() (goals []place) {
	for _, goal := range a.Goals {
		if goal.Status != "closed" {
			goals = append(goals, goal.place)
		}
	}
	return goals
}

var (
	// The interpreter rejects CafeInMaude's :id(...) and its forms of comment.
	cafeInMaudeOnly = regexp.MustCompile(`(?m):id\(.*?\)|(^|\s)(--|\*\*\*).*$`)
	interpreterSays = regexp.MustCompile(`\n(\((?:.|\n )*\)|\S+):\S+\n\([\d.]+ sec`)
)

// cafeobj gives texts to the real interpreter, and returns the result of each `red`.
func cafeobj(t testing.TB, texts ...string) (results []string, cpu time.Duration) {
	t.Helper()
	results, cpu, finished := cafeobjWithin(t, 3*time.Minute, texts...)
	if !finished {
		t.Fatalf("cafeobj has given only %d results in three minutes", len(results))
	}
	return results, cpu
}

func cafeobjWithin(t testing.TB, limit time.Duration, texts ...string) (results []string, cpu time.Duration, finished bool) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input.cafe")
	if err := os.WriteFile(path, []byte(cafeInMaudeOnly.ReplaceAllString(strings.Join(texts, "\n"), "")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	command := exec.CommandContext(ctx, "cafeobj", "-batch", path)
	output, err := command.CombinedOutput()
	if ctx.Err() == nil && (err != nil || bytes.Contains(output, []byte("[Error]"))) {
		t.Fatalf("cafeobj: %v\n%s", err, output[max(0, len(output)-2000):])
	}
	for _, match := range interpreterSays.FindAllSubmatch(output, -1) {
		results = append(results, strings.TrimSuffix(strings.TrimPrefix(string(match[1]), "("), ")"))
	}
	return results, cpuOf(command), ctx.Err() == nil
}

func (p *project) texts() (texts []string) {
	for _, name := range p.Load {
		texts = append(texts, p.read(name))
	}
	return texts
}

// confirm requires the interpreter to give true for as many `red`s as expected.
func confirm(t testing.TB, reds int, texts ...string) {
	t.Helper()
	results, _ := cafeobj(t, texts...)
	for i, result := range results {
		if result != "true" {
			t.Errorf("cafeobj gives %s for red %d", result, i+1)
		}
	}
	if len(results) != reds || reds == 0 {
		t.Errorf("cafeobj gives %d results, want %d", len(results), reds)
	}
}

// class is what two normal forms can be compared by, however they are printed.
func class(result string) string {
	if result == "true" || result == "false" || result == "" {
		return result
	}
	return "other"
}
