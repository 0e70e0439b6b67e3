//go:build acceptance

package acceptance

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lemmata/server/lsp/lsptest"

	"go.lsp.dev/protocol"
)

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func reportPercentiles(b *testing.B, suffix string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(times[len(times)/2]), "ms-median"+suffix)
	b.ReportMetric(milliseconds(times[len(times)*95/100]), "ms-p95"+suffix)
}

// modernised respells what only version 1.4 of the interpreter reads.
func modernised(texts []string) []string {
	text := regexp.MustCompile(`(?m)^(\s*open \S+)\s*$`).ReplaceAllString(strings.Join(texts, "\n"), "$1 .")
	return []string{regexp.MustCompile(`(?m)^\s*op _=_ .*$`).ReplaceAllString(text, "")}
}

// BenchmarkCheck compares CPU time with the interpreter's, turn by turn.
func BenchmarkCheck(b *testing.B) {
	for _, name := range []string{"NSLPK", "SDS", "MCS", "PACE", "TLS"} {
		b.Run(name, func(b *testing.B) {
			p := corpusCase(b, name)
			var ours, theirs time.Duration
			for b.Loop() {
				checked := p.lemmata(append([]string{"check", "--no-explore"}, p.Load...)...)
				// It is stopped once it has taken longer than any ratio that is aimed at.
				results, cpu, _ := cafeobjWithin(b, max(20*time.Second, 130*checked.cpu), modernised(p.texts())...)
				ours, theirs = ours+checked.cpu, theirs+cpu
				b.ReportMetric(100*float64(len(results))/float64(len(checked.Reductions)), "%-done-by-cafeobj")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(ours)/float64(b.N), "ms-cpu")
			b.ReportMetric(milliseconds(theirs)/float64(b.N), "ms-cpu-cafeobj")
			b.ReportMetric(float64(theirs)/float64(ours), "times-less")
		})
	}
}

var withOpenGoals = []string{"TAS", "Qlock", "SCP", "Cloud", "NSLPK", "IFF", "A-Anderson", "SDS", "MCS", "ABP", "TLS"}

// BenchmarkLemmaActions asks once for each open goal of a fresh server, as
// soon as the diagnostics are there, while the learner runs.
func BenchmarkLemmaActions(b *testing.B) {
	for name, trigger := range map[string]protocol.CodeActionTriggerKind{
		"automatic": protocol.CodeActionTriggerKindAutomatic, "invoked": protocol.CodeActionTriggerKindInvoked,
	} {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				for _, name := range withOpenGoals {
					p := corpusCase(b, name)
					goals := p.removeLemmas()
					p.Load = append(p.Load, goals[len(goals)-1].File)
					editor, stop := p.edit()
					for _, d := range lsptest.OpenGoals(editor.Diagnostics(p.path(p.proof()))) {
						start := time.Now()
						if actions := editor.Actions(p.path(p.proof()), d.Range.Start, trigger); !strings.HasSuffix(actions[0].Title, "closes this goal") {
							b.Errorf("%s: %s", name, actions[0].Title)
						}
						times = append(times, time.Since(start))
					}
					stop()
				}
			}
			reportPercentiles(b, "", times)
			b.ReportMetric(milliseconds(slices.Max(times)), "ms-worst")
			b.ReportMetric(float64(len(times)/b.N), "goals")
		})
	}
}

// BenchmarkFirstConjecture times from starting the server to a conjecture in the menu.
func BenchmarkFirstConjecture(b *testing.B) {
	for _, name := range []string{"Qlock", "SCP", "Cloud"} {
		b.Run(name, func(b *testing.B) {
			p := corpusCase(b, name)
			p.removeAuxiliaries("inv1")
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				editor, stop := p.edit()
				at := lsptest.OpenGoals(editor.Diagnostics(p.path(p.proof())))[0].Range.Start
				if title := editor.Actions(p.path(p.proof()), at, protocol.CodeActionTriggerKindInvoked)[0].Title; !strings.Contains(title, "Conjecture") {
					b.Error(title)
				}
				times = append(times, time.Since(start))
				stop()
			}
			reportPercentiles(b, "", times)
		})
	}
}

// BenchmarkCommands times whole commands on proofs without their lemma instances.
func BenchmarkCommands(b *testing.B) {
	for _, name := range []string{"Qlock", "MCS", "SDS", "TLS", "PACE"} {
		p := corpusCase(b, name)
		p.removeLemmas()
		for _, command := range []string{"check", "fix"} {
			b.Run(command+"/"+name, func(b *testing.B) {
				var last answer
				for b.Loop() {
					last = p.lemmata(append([]string{command}, p.Load...)...)
				}
				b.ReportMetric(milliseconds(last.cpu), "ms-cpu")
				b.ReportMetric(float64(len(last.open())), "left-open")
			})
		}
	}
}
