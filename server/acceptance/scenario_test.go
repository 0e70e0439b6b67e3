//go:build acceptance

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
	"lemmata/learner/vacuity/mts"
)

func scenarioPath(name string) string {
	return filepath.Join(os.Getenv("LEMMATA_CORPUS"), "scenarios", "own", name)
}

func systemOf(t testing.TB, scenarios ...*scenario.Scenario) *mts.System {
	return must(must(mts.NewMerger(t.Context()).Merge(scenarios)).System(1000))
}

// TestExpectedScenarioResults writes the oracle's output again, from its commands.
func TestExpectedScenarioResults(t *testing.T) {
	want := strings.TrimSpace(string(must(os.ReadFile(scenarioPath("expected.txt")))))
	var got []string
	for _, command := range regexp.MustCompile(`(?m)^# .*`).FindAllString(want, -1) {
		args := strings.Fields(command)[2:]
		read := scenario.Read(must(source.Read(scenarioPath(args[0]))))
		if got = append(got, command); len(args) > 1 {
			i := slices.IndexFunc(read.Composites, func(c *scenario.Composite) bool { return c.Name == args[1] })
			got = append(got, verdicts(t, read.Composites[i], args[2:])...)
			continue
		}
		for _, s := range read.Scenarios {
			system := systemOf(t, s)
			required := slices.DeleteFunc(system.Steps, func(step mts.Step) bool { return !step.Required })
			got = append(got, fmt.Sprintf("%s states %d required %d", s.Name, len(system.Triggered), len(required)))
		}
	}
	if diff := cmp.Diff(strings.Split(want, "\n"), got); diff != "" {
		t.Error(diff)
	}
}

func verdicts(t *testing.T, c *scenario.Composite, names []string) []string {
	merged := must(mts.NewMerger(t.Context()).Merge(c.Scenarios))
	if len(merged.Clash) > 0 {
		return []string{c.Name + " inconsistent"}
	}
	lines := []string{fmt.Sprint(c.Name, " states ", len(systemOf(t, c.Scenarios...).Triggered))}
	for i, s := range c.Scenarios {
		if verdict := must(merged.Judge(i, nil)); slices.Contains(names, s.Name) {
			lines = append(lines, fmt.Sprintf("  %s %s ['%s']", s.Name, verdict.Vacuity, strings.Join(verdict.Witness, "', '")))
		}
	}
	return lines
}

// lesson is one round of the paper's loop.
type lesson struct {
	vacuous, choice, typed, expected string
	universalToo                     bool
}

func TestTheLoopLearnsThePapersScenarios(t *testing.T) {
	for name, lessons := range map[string][]lesson{
		"phone.lts":             {{"Receive", "Accept", "// reject: startRing, incomeCall\n// reject: incomeCall, incomeCall\n", "IncomingCalls", true}},
		"phone.lts, no rejects": {{"Receive", "Accept", "", "IncomingCalls", true}},
		"philips.lts": {
			{"Tuning_t1_Active_t1", "Accept", "// reject: set_Active_t2, t1_tune\n// reject: t1_tune, t1_tune\n", "TuneAllowed_t1_Active_NotTuning", true},
			{"NestedTuning_t1_Active_t1", "Reject", "// accept: t1_tune, t1_newValue, t1_dropReq, t1_tune\n", "TuneAllowed_WaitingAck_t1", false},
		},
	} {
		t.Run(name, func(t *testing.T) {
			name, _, _ = strings.Cut(name, ",")
			p, whole := copyOf(t, scenarioPath(""), name), must(source.Read(scenarioPath(name)))
			expected := scenario.Read(whole)
			before := expected.Composites[0]
			p.write(name, whole.Text[:before.Scenarios[1].Span.End]+"\n"+whole.Slice(before.Span)+"\n")
			editor, _ := p.edit()
			path := p.path(name)
			for _, l := range lessons {
				choose := func(words string) (second string) {
					at := editor.Find(path, "||Before")
					at.Character = uint32(regexp.MustCompile(`\b` + l.vacuous).FindStringIndex(whole.Slice(before.Span))[0])
					actions := editor.Actions(path, at, protocol.CodeActionTriggerKindInvoked)
					editor.Apply(actions[slices.IndexFunc(actions, func(a *protocol.CodeAction) bool { return strings.HasPrefix(a.Title, words) })].Edit)
					return actions[min(1, len(actions)-1)].Title
				}
				choose(l.choice)
				editor.Insert(path, editor.Find(path, "||Before"), l.typed)
				if second := choose("Learn existential"); strings.HasPrefix(second, "Learn universal") != l.universalToo {
					t.Errorf("%s: the second action is %s", l.vacuous, second)
				}
				learned := scenario.Read(source.NewFile(path, editor.Text(path))).Composites[0].Scenarios
				got := learned[len(learned)-1]
				want := expected.Scenarios[slices.IndexFunc(expected.Scenarios, func(s *scenario.Scenario) bool { return s.Name == l.expected })]
				if diff := cmp.Diff(systemOf(t, want).Steps, systemOf(t, got).Steps); diff != "" {
					t.Errorf("%s is not learned in\n%s\n%s", l.expected, editor.Text(path), diff)
				}
				for _, d := range editor.Diagnostics(path) {
					if d.Code != protocol.String("vacuous") || strings.HasPrefix(fmt.Sprint(d.Message), l.vacuous+" ") {
						t.Errorf("after %s: %v", l.expected, d.Message)
					}
				}
			}
		})
	}
}

// BenchmarkScenarios times the whole process of `lemmata check`.
func BenchmarkScenarios(b *testing.B) {
	p := copyOf(b, scenarioPath(".."))
	for _, name := range []string{"existential.lts", "universal.lts", "own/phone.lts", "own/philips.lts", "own/conflict.lts"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if len(p.lemmata("check", name).Diagnostics) == 0 {
					b.Fatal("nothing is reported")
				}
			}
		})
	}
}
