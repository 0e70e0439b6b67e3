//go:build acceptance

package acceptance

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
	"lemmata/server/advice/advicetest"
	adviser "lemmata/server/advice/cafeobj"
)

// agree compares every result with the interpreter's, and counts those that are not true.
func (p *project) agree() (untrue int) {
	ours := p.lemmata(append([]string{"check"}, p.Load...)...).Reductions
	theirs, _ := cafeobj(p.t, p.texts()...)
	if len(ours) != len(theirs) {
		p.t.Fatalf("%d results, and cafeobj has %d", len(ours), len(theirs))
	}
	bare := strings.NewReplacer("(", "", ")", "", " ", "", "\n", "").Replace
	for i, r := range ours {
		if class(r.Result) != class(theirs[i]) || r.Sort != "Bool" && bare(r.Result) != bare(theirs[i]) {
			p.t.Errorf("%v gives %s, and cafeobj %s", r.place, r.Result, theirs[i])
		}
		if r.Result != "true" {
			untrue++
		}
	}
	return untrue
}

// The unit tests' expectations are the interpreter's too.
func TestAnnotatedFilesAgreeWithTheInterpreter(t *testing.T) {
	const folder = "../../analysis/workspace/testdata/standard"
	for _, path := range must(filepath.Glob(folder + "/*.cafe")) {
		t.Run(filepath.Base(path), func(t *testing.T) { copyOf(t, folder, filepath.Base(path)).agree() })
	}
}

var assumptionPattern = regexp.MustCompile(`(?m)^\s*eq [^\[\n].* \.\s*$`)

// damage keeps some of a proof's passages, and drops or swaps assumptions in them.
func (p *project) damage(passages int, random *rand.Rand) {
	p.removeLemmas()
	all := passagePattern.FindAllString(commentPattern.ReplaceAllString(p.read(p.proof()), ""), -1)
	all = slices.DeleteFunc(all, func(passage string) bool { return !assumptionPattern.MatchString(passage) })
	var kept []string
	for range passages {
		passage := all[random.IntN(len(all))]
		assumptions := assumptionPattern.FindAllString(passage, -1)
		i, j := random.IntN(len(assumptions)), random.IntN(len(assumptions))
		assumptions[i], assumptions[j] = assumptions[j], assumptions[i]
		assumptions[len(assumptions)-1-random.IntN(min(2, len(assumptions)))] = ""
		kept = append(kept, assumptionPattern.ReplaceAllStringFunc(passage, func(string) (next string) {
			next, assumptions = assumptions[0], assumptions[1:]
			return next
		}))
	}
	p.write(p.proof(), strings.Join(kept, "\n")+"\n")
}

// Nearly every recorded result is true, which shows little. These goals are
// not, and whatever claims to close one is put to the interpreter.
func TestDamagedProofs(t *testing.T) {
	t.Parallel()
	slow := []string{"IFF", "A-Anderson", "SDS"}
	for seed, name := range append([]string{"TAS", "Qlock", "SCP", "Cloud"}, slow...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, passages := corpusCase(t, name), 24
			if slices.Contains(slow, name) {
				passages = 8
			}
			p.damage(passages, rand.New(rand.NewPCG(uint64(seed), 0)))
			if untrue := p.agree(); untrue < passages/4 {
				t.Errorf("only %d goals are open", untrue)
			}
			p.confirmSuggestions()
		})
	}
}

func TestExamples(t *testing.T) {
	for _, name := range []string{"tas", "qlock", "scp", "lists"} {
		t.Run(name, func(t *testing.T) {
			p := example(t, name)
			p.agree()
			p.confirmSuggestions()
		})
	}
}

// confirmSuggestions has the interpreter run each suggestion that claims to close its goal.
func (p *project) confirmSuggestions() {
	snapshot, advisor := workspace.New().Snapshot(workspace.Options{}), adviser.New()
	checked := must(advisor.Check(background, snapshot, p.path(p.proof())))
	specification := must(snapshot.Syntax(p.path(p.Load[0]))).Source
	known, reds, kinds := []string{specification.Text}, 0, map[advice.Kind]int{}
	for _, goal := range checked.OpenGoals() {
		for _, s := range advicetest.Suggestions(p.t, goal) {
			if !s.Closes {
				continue
			}
			kinds[s.Kind]++
			// All that follows the passage is the same before and after the edit.
			edited := checked.File.Apply(s.Edits).Text
			passages := edited[goal.Context.Start : len(edited)-len(checked.File.Slice(source.Span{Start: goal.Context.End, End: len(checked.File.Text)}))]
			if s.Kind == advice.Conjecture {
				confirm(p.t, 1, specification.Apply(s.Edits).Text, passages)
			} else {
				known, reds = append(known, passages), reds+strings.Count(passages, "red ")
			}
		}
	}
	confirm(p.t, reds, known...)
	p.t.Log("confirmed:", kinds)
}
