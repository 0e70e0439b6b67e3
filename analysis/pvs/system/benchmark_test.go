package system_test

import (
	"testing"

	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/system"
	"lemmata/analysis/source"
)

func BenchmarkFind(b *testing.B) {
	tree := syntax.Parse(must(source.Read(example)))
	for b.Loop() {
		system.Find(tree, nil)
	}
}

func BenchmarkExplore(b *testing.B) {
	s, work := find(must(source.Read(example)))[0], 0
	for b.Loop() {
		w := must(s.World(b.Context(), 4, 0))
		explore(w)
		work += w.Work()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(work), "ns/work")
}
