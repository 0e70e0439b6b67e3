package theory

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bits-and-blooms/bitset"
)

// categories is like a table of animals: each individual has one of four values
// under each of eight attributes.
func categories(individuals int) *Background {
	b, random := &Background{Types: []Type{{Size: individuals, Anonymous: true}}}, rand.New(rand.NewPCG(1, 1))
	for i := range 8 {
		r := Relation{Name: fmt.Sprint("a", i), Columns: []int{0, i + 1}}
		for individual := range individuals {
			r.Add(individual, random.IntN(4))
		}
		b.Types, b.Relations = append(b.Types, Type{Size: 4}), append(b.Relations, r)
	}
	return b
}

// BenchmarkSteps has about as many individuals as the paper, first with its
// rules. Run it with -cpu 1 for one core.
func BenchmarkSteps(b *testing.B) {
	for name, options := range map[string]Options{
		"paper":    {Conjunction | Instantiation | Negation, 12, 1, 75_000_000},
		"allRules": {AllRules, 4, 3, 20_000_000},
	} {
		b.Run(name, func(b *testing.B) {
			background, steps, concepts := categories(18), 0, 0
			for b.Loop() {
				formed := form(b, background, options)
				steps, concepts = steps+formed.Steps, len(formed.concepts)
			}
			b.ReportMetric(float64(steps)/1e6/b.Elapsed().Seconds(), "Msteps/s")
			b.ReportMetric(float64(steps/b.N), "steps")
			b.ReportMetric(float64(concepts), "concepts")
		})
	}
}

// BenchmarkPrune includes making the random theories, and keeps all that survive.
func BenchmarkPrune(b *testing.B) {
	for _, size := range [][2]int{{18, 1}, {18, 2}, {200, 2}} {
		b.Run(fmt.Sprintf("individuals=%d/arity=%d", size[0], size[1]), func(b *testing.B) {
			background := categories(size[0])
			formed := form(b, background, Options{AllRules, 4, size[1], 10_000_000})
			conjectures, kept := formed.Conjectures()[:60_000], 0
			for b.Loop() {
				kept = len(prune(b, formed, conjectures, background.Random(100), len(conjectures)))
			}
			b.ReportMetric(float64(kept), "kept")
		})
	}
}

// machine has relations on states and up to two small types. Unless it is to be
// lawless, every fifth lies within the one three before it.
func machine(states, relations int, isLawless bool) *Background {
	b := &Background{Types: []Type{{Size: states, Subject: true}, {Size: 3, Anonymous: true}, {Size: 4}}}
	random, sets := rand.New(rand.NewPCG(2, 2)), map[[2]int]*bitset.BitSet{}
	for i := range relations {
		r := Relation{Name: fmt.Sprint("r", i), Columns: upTo(1 + i%3)}
		for row := range []int{1, 3, 12}[i%3] {
			set := bitset.New(uint(states))
			for state := range uint(states) {
				set.SetTo(state, random.IntN(3) == 0 && (isLawless && int(state)%relations == i || i%5 < 4 || sets[[2]int{i - 3, row}].Test(state)))
			}
			sets[[2]int{i, row}] = set
			r.AddAll(set, []int{row % 3, row / 3}[:i%3]...)
		}
		b.Relations = append(b.Relations, r)
	}
	return b
}

func BenchmarkStates(b *testing.B) {
	for _, size := range [][2]int{{300, 10}, {3000, 30}, {3000, 150}} {
		b.Run(fmt.Sprintf("states=%d/relations=%d", size[0], size[1]), func(b *testing.B) {
			reachable, unreachable, kept := machine(size[0], size[1], false), machine(size[0], size[1], true), 0
			for b.Loop() {
				formed := form(b, reachable, Options{AllRules, 3, 3, 200_000})
				kept = len(prune(b, formed, formed.Conjectures(), []*Background{unreachable}, 25))
			}
			b.ReportMetric(float64(kept), "kept")
		})
	}
}
