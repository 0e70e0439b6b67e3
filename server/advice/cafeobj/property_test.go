package cafeobj_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
	"lemmata/server/advice/advicetest"
	"lemmata/server/advice/cafeobj"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func count(checked *advice.Report, test func(source.Diagnostic) bool) int {
	return len(slices.DeleteFunc(slices.Clone(checked.Diagnostics), func(d source.Diagnostic) bool { return !test(d) }))
}

func isOpenGoal(d source.Diagnostic) bool { return d.Code == source.OpenGoal }
func isError(d source.Diagnostic) bool    { return d.Severity == source.Error }

// However an example is damaged, an edit brings no error, and one that says it
// closes its goal does.
func TestEveryEditKeepsItsPromise(t *testing.T) {
	var examples [][]string
	for _, name := range []string{"tas", "qlock"} {
		specification, _ := os.ReadFile(filepath.Join("../../../examples", name, name+".cafe"))
		proof, _ := os.ReadFile(filepath.Join("../../../examples", name, "proof.cafe"))
		examples = append(examples, strings.SplitAfter(string(specification)+string(proof), "\n"))
	}
	path, cached, advisor := filepath.Join(t.TempDir(), "all.cafe"), workspace.New(), cafeobj.New()
	rapid.Check(t, func(t *rapid.T) {
		lines := slices.Clone(rapid.SampledFrom(examples).Draw(t, "example"))
		for range rapid.IntRange(0, 6).Draw(t, "changes") {
			i := len(lines) - 1 - rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			lines[i] = rapid.SampledFrom([]string{"", lines[max(i-1, 0)], strings.Replace(lines[i], "i", "k", 1)}).Draw(t, "replacement")
		}
		snapshot := cached.Snapshot(workspace.Options{}, source.NewFile(path, strings.Join(lines, "")))
		before, _ := advisor.Check(t.Context(), snapshot, path)
		if len(before.OpenGoals()) == 0 {
			t.Skip("no goal is open")
		}
		goal := before.OpenGoals()[rapid.IntRange(0, len(before.OpenGoals())-1).Draw(t, "goal")]
		for _, s := range advicetest.Suggestions(t, goal) {
			after, _ := advisor.Check(t.Context(), snapshot.Apply(s.Edits), path)
			if count(after, isError) > count(before, isError) || s.Closes && count(after, isOpenGoal) != count(before, isOpenGoal)-1 {
				t.Fatalf("%s\ngives %v in\n%s", s.Title, after.Diagnostics, after.File.Text)
			}
		}
	})
}
