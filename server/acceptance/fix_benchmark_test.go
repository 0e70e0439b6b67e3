//go:build acceptance

package acceptance

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/selectors"
	"lemmata/server/advice"
	adviser "lemmata/server/advice/cafeobj"
)

// BenchmarkFix times each goal as `fix` does it, with all lemma instances removed.
// The first goal of a project pays for the exploration.
func BenchmarkFix(b *testing.B) {
	var times []time.Duration
	closed := 0
	for b.Loop() {
		for _, name := range proofProjects {
			p, advisor := corpusCase(b, name), adviser.New()
			p.removeLemmas()
			snapshot := workspace.New().Snapshot(workspace.Options{})
			for _, proof := range p.Load {
				report := must(advisor.Check(background, snapshot, p.path(proof)))
				for _, goal := range report.OpenGoals() {
					at, start := place{proof, report.File.Line(goal.Span.Start)}, time.Now()
					if p.cited[at] == nil {
						continue
					}
					if goal.Adviser.Close(background, advice.Derivations{}) != nil {
						closed++
					} else {
						b.Log(name, at, p.cited[at])
					}
					times = append(times, time.Since(start))
				}
			}
		}
	}
	reportPercentiles(b, "", times)
	b.ReportMetric(float64(len(times)/b.N), "goals")
	b.ReportMetric(float64(closed/b.N), "closed")
}

// BenchmarkAuthorsLemmaFirst removes the lemmas from one passage at a time. The
// selectors learn from the others, and their ranks owe nothing to reduction.
func BenchmarkAuthorsLemmaFirst(b *testing.B) {
	for b.Loop() {
		first, goals := map[selectors.Selector]float64{}, 0.0
		for _, name := range proofProjects {
			whole, stripped, advisor, cache := corpusCase(b, name), corpusCase(b, name), adviser.New(), workspace.New()
			for _, at := range stripped.removeLemmas() {
				with, without := must(source.Read(whole.path(at.File))), must(source.Read(stripped.path(at.File)))
				start, end := at.Line, at.Line
				for !strings.HasPrefix(strings.TrimSpace(with.Slice(with.LineSpan(start))), "open") {
					start--
				}
				for !strings.HasPrefix(strings.TrimSpace(with.Slice(with.LineSpan(end))), "close") {
					end++
				}
				passage := func(f *source.File) source.Span {
					return source.Span{Start: f.LineSpan(start).Start, End: f.LineSpan(end).End}
				}
				file := with.Apply([]source.Edit{with.Replace(passage(with), without.Slice(passage(without)))})
				goal := must(advisor.Check(background, cache.Snapshot(workspace.Options{}, file), file.Path)).GoalAt(file.LineSpan(at.Line))
				if goal.Status != advice.Open {
					continue
				}
				goals++
				hits := map[selectors.Selector]bool{}
				for _, s := range must(goal.Adviser.Advise(background, advice.Options{Selector: selectors.Best, Top: 99, Explain: true})).Suggestions(background) {
					for _, reason := range s.Reasons {
						for selector, rank := range reason.Ranks {
							if rank == 1 && slices.Contains(stripped.cited[at], reason.Lemma) && !hits[selector] {
								hits[selector], first[selector] = true, first[selector]+1
							}
						}
					}
				}
			}
		}
		for selector, count := range first {
			b.ReportMetric(100*count/goals, "%-"+string(selector))
		}
		b.ReportMetric(goals, "goals")
	}
}
