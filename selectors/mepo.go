package selectors

import (
	"maps"
	"math"
	"slices"
)

// passMark is the share of relevant features that a fact first needs.
const passMark = 0.6

// MePo is the relevance filter of Meng and Paulson. A fact's mark is the share
// of its patterns that are relevant, rare ones counting for more; as in
// Sledgehammer, its theory counts as one of them. Facts that
// pass make their own patterns relevant, and the pass mark rises half-way to
// one. Facts come by round and then by mark, those that never pass last; passed
// counts the others. With a pass mark of zero there is one round.
func (l *Library) MePo(q *Query, pass float64) (ranking []ID, passed int) {
	relevant := map[Feature]bool{}
	weights, hits, marks := make([]float64, len(l.Facts)), make([]int, len(l.Facts)), make([]float64, len(l.Facts))
	waiting, fresh := q.candidates(), slices.Collect(maps.Keys(q.weights(patterns, home)))
	for ; ; pass += (1 - pass) / 2 {
		added := newTable[float64](len(fresh))
		for _, feature := range fresh {
			if !relevant[feature] {
				relevant[feature], *added.at(feature) = true, 1+2/math.Log(float64(max(1, *l.count(feature)))+1)
			}
		}
		var passing []ID
		waiting = slices.DeleteFunc(waiting, func(id ID) bool {
			own := l.Facts[id].between(patterns, home)
			added.each(own, func(weight *float64) { weights[id], hits[id] = weights[id]+*weight, hits[id]+1 })
			if hits[id] > 0 {
				marks[id] = weights[id] / (weights[id] + float64(len(own)-hits[id]))
			}
			if marks[id] >= pass {
				passing = append(passing, id)
			}
			return marks[id] >= pass
		})
		if ranking = append(ranking, byScore(passing, marks)...); len(passing) == 0 || len(waiting) == 0 {
			return append(ranking, byScore(waiting, marks)...), len(ranking)
		}
		fresh = nil
		for _, id := range passing {
			fresh = append(fresh, l.Facts[id].between(patterns, home)...)
		}
	}
}
