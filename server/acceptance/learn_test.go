//go:build acceptance

package acceptance

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"lemmata/analysis/workspace"
	adviser "lemmata/server/advice/cafeobj"
)

func TestNoTrueInvariantIsFlagged(t *testing.T) {
	t.Parallel()
	projects := map[string]*project{}
	for _, name := range proofProjects {
		projects[name] = corpusCase(t, name)
	}
	for _, th := range ordinary {
		if th.published == 0 {
			projects[th.path] = th.project(t)
		}
	}
	for name, p := range projects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p.t = t
			for _, d := range p.lemmata(append([]string{"check"}, p.Load...)...).Diagnostics {
				isTrulyFalse := name == "PACE" && strings.HasPrefix(d.Message, "`inv740`") // see TestAPublishedInvariantIsFalse
				if d.Code == "false-invariant" && !isTrulyFalse || strings.Contains(d.Message, "not explored") {
					t.Errorf("%v: %s", d.place, d.Message)
				}
			}
		})
	}
}

// addConjectures declares all that the learner lists, as the action on a module does, and returns how many.
func (p *project) addConjectures() int {
	report := must(adviser.New().Check(background, workspace.New().Snapshot(workspace.Options{}), p.path(p.Load[0])))
	if err := report.Subjects[0].Lesson().Run(background); err != nil {
		p.t.Fatal(err)
	}
	additions := report.Subjects[0].Additions(background)
	if len(additions) > 0 {
		p.write(p.Load[0], report.File.Apply(additions[0].Edits).Text)
	}
	return max(len(additions)-1, min(len(additions), 1))
}

// refutedLater counts the invariants that fail with ten times the states and one more element of each open sort.
func (p *project) refutedLater() (refuted int) {
	for _, d := range p.lemmata("check", p.Load[0], "--size", "3", "--states", "3840").Diagnostics {
		if d.Severity == "error" {
			refuted++
			p.t.Log(d.Message)
		}
	}
	return refuted
}

func TestConjecturesSurviveALargerSample(t *testing.T) {
	t.Parallel()
	for _, th := range []theorem{{"examples/scp/scp.cafe", "", 0}, {"examples/qlock/qlock.cafe", "", 0}} {
		t.Run(th.name(), func(t *testing.T) {
			t.Parallel()
			p := th.project(t)
			if added := p.addConjectures(); added < 2 || p.refutedLater() > 0 {
				t.Errorf("%d were added:\n%s", added, p.read(p.Load[0]))
			}
			confirm(t, 1, p.read(p.Load[0]), "red in BOOL : true .")
		})
	}
}

func TestTheBakeryIsMadeInductive(t *testing.T) {
	p := copyOf(t, inCorpus("pvs/examples/fm99"))
	for _, goal := range p.lemmata("suggest", "bakery.pvs", "--line", lineOf(p.read("bakery.pvs"), "first_try")).Goals {
		if first := goal.Suggestions[0]; first.Kind == "conjecture" && !first.Closes && strings.Contains(first.Title, "tested, inductive in all") {
			return
		}
	}
	t.Error("first_try is not strengthened")
}

func lineOf(text, part string) string {
	before, _, _ := strings.Cut(text, part)
	return strconv.Itoa(strings.Count(before, "\n") + 1)
}

// BenchmarkLearn also counts the conjectures that a larger sample refutes.
func BenchmarkLearn(b *testing.B) {
	for _, th := range slices.Concat(ordinary, hard) {
		b.Run(th.name(), func(b *testing.B) {
			p := th.project(b)
			for b.Loop() {
				b.ReportMetric(milliseconds(p.lemmata("learn", p.Load[0]).cpu), "ms-cpu")
			}
			b.ReportMetric(float64(p.addConjectures()), "added")
			b.ReportMetric(float64(p.refutedLater()), "refuted")
		})
	}
}

// BenchmarkWithoutAuxiliaries asks about the main property's goals, with every other invariant deleted.
func BenchmarkWithoutAuxiliaries(b *testing.B) {
	for name, main := range map[string]string{
		"TAS": "inv1", "Qlock": "inv1", "SCP": "inv1", "Cloud": "inv1", "NSLPK": "inv1", "IFF": "inv1", "A-Anderson": "mutex", "MCS": "mutex", "SDS": "keySe",
	} {
		b.Run(name, func(b *testing.B) {
			p := corpusCase(b, name)
			authors := p.removeAuxiliaries(main)
			for b.Loop() {
				var choices []string
				goals := p.lemmata("suggest", "--load", p.Load[0], p.proof()).Goals
				if len(goals) == 0 {
					b.Fatal(p.lemmata("check", "--no-explore", p.Load[0], p.proof()).Diagnostics)
				}
				for _, goal := range goals {
					if i := slices.IndexFunc(goal.Suggestions, func(s suggestion) bool { return s.Kind == "conjecture" && s.Closes }); i >= 0 {
						choices = append(choices, goal.Suggestions[i].Text)
					}
				}
				slices.Sort(choices)
				b.ReportMetric(float64(authors), "authors-lemmas")
				b.ReportMetric(float64(len(goals)), "goals")
				b.ReportMetric(float64(len(choices)), "closed")
				b.ReportMetric(float64(len(slices.Compact(choices))), "first-choices")
			}
		})
	}
}
