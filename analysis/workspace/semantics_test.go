package workspace_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

// In testdata, a reduction is followed by `--> result`, and a line that draws
// a diagnostic by `-- want code: part of the message`. A line `-- verdict name:
// status` is what the audit must say of a lemma.
var (
	wantResult     = regexp.MustCompile(`--> (.*?)(?:  -- want.*)?$`)
	wantVerdict    = regexp.MustCompile(`(?m)^-- verdict (\S+): (\w+)$`)
	wantDiagnostic = regexp.MustCompile(`-- want ([\w-]+): (.*)$`)
)

func check(t rapid.TB, files ...*source.File) *workspace.Checked {
	t.Helper()
	checked, err := workspace.New().Snapshot(workspace.Options{}, files...).Check(background, files[0].Path)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func samples(t *testing.T, pattern string) (files []*source.File) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		file, err := source.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		// In an empty folder, so that no neighbour supplies a missing module.
		files = append(files, source.NewFile(filepath.Join(t.TempDir(), filepath.Base(path)), file.Text))
	}
	return files
}

func TestAnnotatedFiles(t *testing.T) {
	for _, file := range samples(t, "testdata/*/*.cafe") {
		t.Run(filepath.Base(file.Path), func(t *testing.T) {
			checked := check(t, file)
			got, want := map[int]string{}, map[int]string{}
			for _, r := range checked.Reductions {
				if got[r.Line()] = r.Result; r.Result == "" {
					got[r.Line()] = "undecided"
				}
			}
			raised := map[int][]source.Diagnostic{}
			for _, d := range checked.Diagnostics {
				if line := file.Line(d.Span.Start); d.Code != source.OpenGoal {
					raised[line] = append(raised[line], d)
				}
			}
			for i, line := range strings.Split(file.Text, "\n") {
				if m := wantResult.FindStringSubmatch(line); m != nil {
					want[i+1] = m[1]
				}
				m, ds := wantDiagnostic.FindStringSubmatch(line), raised[i+1]
				if m == nil && len(ds) > 0 || m != nil && (len(ds) != 1 || string(ds[0].Code) != m[1] || !strings.Contains(ds[0].Message, m[2])) {
					t.Errorf("line %d: %s\nhas diagnostics %v", i+1, line, ds)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("results by line (-want +got):\n%s", diff)
			}
			for _, m := range wantVerdict.FindAllStringSubmatch(file.Text, -1) {
				i := slices.IndexFunc(checked.Audit.Order, func(v *audit.Verdict) bool { return v.Name == m[1] })
				if i < 0 || string(checked.Audit.Order[i].Status) != m[2] {
					t.Errorf("%s is not %s", m[1], m[2])
				}
			}
		})
	}
}

// summary is all that a user sees of a check, by line and column.
func summary(checked *workspace.Checked) (lines []string) {
	file := checked.Syntax.Source
	for _, d := range checked.Diagnostics {
		lines = append(lines, fmt.Sprintf("%d:%d: %s", file.Line(d.Span.Start), file.Column(d.Span.Start), d.Message))
	}
	for _, r := range checked.Reductions {
		lines = append(lines, fmt.Sprintf("%d: %s %s", r.Line(), r.Status, r.Result))
	}
	return lines
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	variants := map[string]func(string) string{
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"CR":               strings.NewReplacer("\n", "\r").Replace,
		"tabs":             strings.NewReplacer(" . ", "\t.\t").Replace,
		"no final newline": func(text string) string { return strings.TrimRight(text, "\n") },
		"Latin-1 comments": strings.NewReplacer("--> ", "--> caf\xe9 ").Replace,
		"emoji comments":   strings.NewReplacer("--> ", "--> 🙂 証明 ").Replace,
	}
	for _, file := range samples(t, "testdata/[sd]*/*.cafe") {
		clean := summary(check(t, file))
		for name, vary := range variants {
			if diff := cmp.Diff(clean, summary(check(t, source.NewFile(file.Path, vary(file.Text))))); diff != "" {
				t.Errorf("%s with %s:\n%s", filepath.Base(file.Path), name, diff)
			}
		}
	}
}

// Whatever is typed, the caches give what a fresh start does, and nothing fails.
func TestEditsNeverCrashOrLeaveStaleResults(t *testing.T) {
	files := samples(t, "testdata/[sd]*/*.cafe")
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.SampledFrom(files).Draw(t, "file")
		cached := workspace.New()
		for range 4 {
			start := rapid.IntRange(0, len(file.Text)).Draw(t, "start")
			end := min(len(file.Text), start+rapid.IntRange(0, 12).Draw(t, "length"))
			text := rapid.SampledFrom([]string{"", " ", "\n", "(", ")", "{", "}", " . ", ",", "_", " eq ", "\nclose\n", " a ", "\""}).Draw(t, "text")
			file = file.Apply([]source.Edit{file.Replace(source.Span{Start: start, End: end}, text)})

			checked, err := cached.Snapshot(workspace.Options{}, file).Check(background, file.Path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(summary(check(t, file)), summary(checked)); diff != "" {
				t.Fatalf("(-fresh +cached):\n%s", diff)
			}
			noFaults(t, checked)
		}
	})
}

func noFaults(t rapid.TB, checked *workspace.Checked) {
	for _, d := range checked.Diagnostics {
		if strings.Contains(d.Message, "lemmata failed") || d.Span.Start < 0 || d.Span.End > len(checked.Syntax.Source.Text) {
			t.Fatalf("%+v", d)
		}
	}
}

func FuzzCheck(f *testing.F) {
	paths, _ := filepath.Glob("testdata/[sd]*/*.cafe")
	for _, path := range paths {
		if file, err := source.Read(path); err == nil {
			f.Add(file.Text)
		}
	}
	path := filepath.Join(f.TempDir(), "fuzz.cafe")
	f.Fuzz(func(t *testing.T, text string) { noFaults(t, check(t, source.NewFile(path, text))) })
}

// What is printed for a term parses back to the same term, and a readable
// residue means what the formula does.
func TestResultsReadBack(t *testing.T) {
	const module = `mod M { [A] ops a b : -> A . ops p q r : -> Bool .
		op _+_ : A A -> A . op _,_ : A A -> A {assoc} . op -_ : A -> A . op _! : A -> A .
		op _^_ : A A -> A {r-assoc prec: 20} . op <_;_> : A A -> A . op f : A A -> A . op _in_ : A A -> Bool . }`
	var data, formula func(t *rapid.T, depth int) string
	grow := func(t *rapid.T, depth int, leaves, forms []string) string {
		if depth == 0 {
			return rapid.SampledFrom(leaves).Draw(t, "leaf")
		}
		return regexp.MustCompile(`[DF]`).ReplaceAllStringFunc(rapid.SampledFrom(forms).Draw(t, "form"), func(hole string) string {
			part := map[string]func(*rapid.T, int) string{"D": data, "F": formula}[hole]
			return "(" + part(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) + ")"
		})
	}
	data = func(t *rapid.T, depth int) string {
		return grow(t, depth, []string{"a", "b"}, []string{"D + D", "D , D", "- D", "D !", "D ^ D", "< D ; D >", "f(D,D)", "if F then D else D fi"})
	}
	formula = func(t *rapid.T, depth int) string {
		return grow(t, depth, []string{"p", "q", "r", "true"}, []string{"not F", "F and F", "F or F", "F xor F", "F implies F", "F iff F", "D = D", "D in D", "F = F"})
	}
	path := filepath.Join(t.TempDir(), "m.cafe")
	reduce := func(t *rapid.T, text string) string {
		checked := check(t, source.NewFile(path, module+"\nred in M : "+text+" ."))
		if len(checked.Diagnostics) > 0 {
			t.Fatalf("%s: %v", text, checked.Diagnostics)
		}
		return checked.Reductions[0].Result
	}
	rapid.Check(t, func(t *rapid.T) {
		original := formula(t, 5)
		printed := reduce(t, original)
		if same := reduce(t, "("+original+") iff ("+printed+")"); same != "true" {
			t.Fatalf("%s is printed as %s", original, printed)
		}
	})
}
