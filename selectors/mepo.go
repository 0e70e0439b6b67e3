package selectors

import (
	"math"
	"slices"
)

// passMark is the share of relevant features that a fact first needs.
const passMark = 0.6

// mepo is the relevance filter of Meng and Paulson. A fact's mark is the share
// of its features that are relevant, rare ones counting for more. Facts that
// pass make their own features relevant, and the pass mark rises half-way to
// one. Facts come by round and then by mark, those that never pass last. With
// a pass mark of zero there is one round.
func (l *Library) mepo(goal []Feature, pass float64) []Fact {
	relevant := map[Feature]bool{}
	weights, hits := make([]float64, len(l.facts)), make([]int, len(l.facts))
	makeRelevant := func(features []Feature) {
		for _, feature := range features {
			if relevant[feature] {
				continue
			}
			relevant[feature] = true
			weight := 1 + 2/math.Log(float64(len(l.inFacts[feature])+1))
			for _, fact := range l.inFacts[feature] {
				weights[fact], hits[fact] = weights[fact]+weight, hits[fact]+1
			}
		}
	}
	makeRelevant(goal)

	var ranking []Fact
	taken, marks := make([]bool, len(l.facts)), make([]float64, len(l.facts))
	for ; ; pass += (1 - pass) / 2 {
		for fact, features := range l.facts {
			if hits[fact] > 0 {
				marks[fact] = weights[fact] / (weights[fact] + float64(len(features)-hits[fact]))
			}
		}
		waiting := slices.DeleteFunc(byScore(marks), func(fact Fact) bool { return taken[fact] })
		passed := slices.IndexFunc(waiting, func(fact Fact) bool { return marks[fact] < pass })
		if passed <= 0 {
			return append(ranking, waiting...)
		}
		for _, fact := range waiting[:passed] {
			ranking, taken[fact] = append(ranking, fact), true
			makeRelevant(l.facts[fact])
		}
	}
}
