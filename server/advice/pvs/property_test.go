package pvs_test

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
	"lemmata/server/advice/advicetest"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

const beingTyped = `t [ U : TYPE ] : THEORY BEGIN
  IMPORTING reals@sq , box [ int ] , tree , t
  a , b : VAR real ; pair : TYPE = [# l , r : real #]
  big? ( p : pair ) : bool = 1 < sq ( p` + "`l" + ` )
  first : LEMMA FORALL ( p : pair ) : big? ( p WITH [ l := a * b ] ) IMPLIES ok? ( wrap ( wrap ( 1 ) ) )
  second : LEMMA LET c = sq ( a * 2 ) IN CASES leaf OF leaf : 0 < c , node ( x , y ) : FALSE ENDCASES third : THEOREM 1 < a IMPLIES sq ( a ) < sq ( sq ( a ) )
%|- third : PROOF
%|- (spread (case "sq(a * a) < 2" ) ( (then (expand "sq" ) (lemma "sq_pos" ) (postpone) ) (postpone) ) )
%|- QED
END t
`

func errorsIn(report *advice.Report) int {
	return len(slices.DeleteFunc(slices.Clone(report.Diagnostics), func(d source.Diagnostic) bool { return d.Severity != source.Error }))
}

// However a theory is damaged, an edit brings no error and leaves every formula as it was.
func TestEveryEditIsSafe(t *testing.T) {
	p := newProject(t, library)
	options := workspace.Options{Settings: []workspace.Settings{{Libraries: []string{p.root, filepath.Join(p.root, "lib")}}}}
	rapid.Check(t, func(t *rapid.T) {
		check := func(file *source.File) *advice.Report {
			report, err := p.advisor.Check(workspace.New().Snapshot(options, file), file.Path)
			if err != nil {
				t.Fatal(err)
			}
			return report
		}
		words := strings.SplitAfter(beingTyped, " ")
		for range rapid.IntRange(0, 3).Draw(t, "changes") {
			words[rapid.IntRange(0, len(words)-1).Draw(t, "at")] = rapid.SampledFrom(append(words, "")).Draw(t, "word")
		}
		before := check(source.NewFile(filepath.Join(p.root, "mine", "t.pvs"), strings.Join(words, "")))
		for _, goal := range before.OpenGoals() {
			for _, s := range advicetest.Suggestions(t, goal) {
				after := check(before.File.Apply(s.Edits))
				if errorsIn(after) > errorsIn(before) || len(after.OpenGoals()) != len(before.OpenGoals()) || len(after.Claims) != len(before.Claims) {
					t.Fatalf("%s\ngives %v in\n%s", s.Title, after.Diagnostics, after.File.Text)
				}
			}
		}
	})
}
