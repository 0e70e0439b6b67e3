package scenario_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
	"lemmata/server/advice/scenario"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func TestALearnedScenarioClearsItsDiagnostic(t *testing.T) {
	path, learned, tried := filepath.Join(t.TempDir(), "a.lts"), 0, 0
	rapid.Check(t, func(t *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
		message := func() string { return " A -> " + pick("a", "b", "c", "d", "e.f") + " -> B " }
		end := pick("\n", "\r\n")
		text, blank := "fluent F = <a, b>"+end, pick(" ", end+"\t")
		for _, name := range []string{"S", "T"} {
			text += strings.Join([]string{
				pick("eTS ", "uTS ") + name + " = {", "instances {A B}", "condition C = (" + pick("F", "!F", "True") + ")",
				"prechart { C[A]" + message() + "}", "mainchart {" + message() + message() + "}",
			}, blank) + "}" + pick(" ", end, " // é"+end, " /* a"+end+"*/")
		}
		file := source.NewFile(path, text+pick("", "||All = (S ++ T).", "||One = S. ||All = (One ++ T)."))
		// remedies returns those for T, and whether it is vacuous.
		remedies := func(prefix string) (found []advice.Suggestion, vacuous bool) {
			report, err := scenario.Check(t.Context(), workspace.New().Snapshot(workspace.Options{}, file), path)
			for _, d := range report.Diagnostics {
				if err != nil || d.Code != source.Vacuous {
					t.Fatalf("%v, %s in\n%s", err, d.Message, file.Text)
				}
				if strings.HasPrefix(d.Message, "T ") {
					found, vacuous = report.Remedies(t.Context(), d), true
				}
			}
			return slices.DeleteFunc(found, func(s advice.Suggestion) bool { return !strings.HasPrefix(s.Title, prefix) }), vacuous
		}
		for _, prefix := range []string{"Accept", "Learn"} {
			found, _ := remedies(prefix)
			if len(found) == 0 {
				return
			}
			if file = file.Apply(rapid.SampledFrom(found).Draw(t, prefix).Edits); prefix == "Accept" {
				tried++
			}
		}
		if _, vacuous := remedies(""); vacuous || end == "\r\n" && strings.Count(file.Text, "\n") != strings.Count(file.Text, end) {
			t.Fatalf("%q", file.Text)
		}
		learned++
	})
	if t.Logf("%d of %d", learned, tried); learned*4 < tried*3 {
		t.Error("too few accepted witnesses are learned")
	}
}
