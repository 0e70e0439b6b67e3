package selectors

import (
	"maps"
	"math"
	"slices"
)

// The constants of MaSh are those that were tuned for Isabelle.
const (
	nearnessPower = 6
	// A neighbour shares this much of its nearness among the facts it cites.
	citedShare = 2.7
	// A fact's first vote is replaced by an age, so that facts come roughly in
	// the order in which the neighbours bring them up.
	firstAge, agePerNeighbour = 5e8, 1e4
	maxRecommended            = 1024

	// A fact counts as used this often in the proof of its own statement.
	ownWeight      = 1000
	priorWeight    = 30
	presentWeight  = 5
	unseenPenalty  = -18
	absentDiscount = 0.2
)

// neighbours returns the teachers and the candidates, the most like the goal
// first. Among equals a teacher goes first: experience outweighs resemblance.
func (l *Library) neighbours(q *Query) (ids []ID, nearness []float64) {
	weights := q.weights(patterns, home)
	powers := newTable[float64](len(weights))
	for feature, weight := range weights {
		*powers.at(feature) = math.Pow(float64(weight*l.rarity(feature)), nearnessPower)
	}
	nearness = make([]float64, len(l.Facts))
	for _, id := range slices.Concat(q.Teachers, q.candidates()) {
		if nearness[id] == 0 {
			if powers.each(l.Facts[id].between(patterns, home), func(power *float64) { nearness[id] += *power }); nearness[id] > 0 {
				ids = append(ids, id)
			}
		}
	}
	return byScore(ids, nearness), nearness
}

func (l *Library) marked(ids []ID) []bool {
	marks := make([]bool, len(l.Facts))
	for _, id := range ids {
		marks[id] = true
	}
	return marks
}

// Precedents returns, for each of some facts, the teachers that cite it, those
// most like the goal first.
func (l *Library) Precedents(q *Query, ids []ID) map[ID][]ID {
	precedents, wanted, teaches := map[ID][]ID{}, l.marked(ids), l.marked(q.Teachers)
	neighbours, _ := l.neighbours(q)
	for _, neighbour := range neighbours {
		for _, cited := range l.Facts[neighbour].Cites {
			if wanted[cited] && teaches[neighbour] {
				precedents[cited] = append(precedents[cited], neighbour)
			}
		}
	}
	return precedents
}

// nearestNeighbours lets the facts most like the goal vote, each for itself
// and for what its proof cites.
func (l *Library) nearestNeighbours(q *Query) []ID {
	candidates := q.candidates()
	isCandidate, teaches, scores := l.marked(candidates), l.marked(q.Teachers), make([]float64, len(l.Facts))
	age, recommended := firstAge, 0
	vote := func(id ID, weight float64) {
		if scores[id] == 0 && isCandidate[id] {
			weight = age
			recommended++
		}
		scores[id] += weight
	}
	neighbours, nearness := l.neighbours(q)
	for _, neighbour := range neighbours {
		if recommended >= maxRecommended || age <= agePerNeighbour {
			break
		}
		if vote(neighbour, nearness[neighbour]); teaches[neighbour] {
			cites := l.Facts[neighbour].Cites
			for _, cited := range cites {
				vote(cited, citedShare*nearness[neighbour]/float64(len(cites)))
			}
		}
		age -= agePerNeighbour
	}
	return byScore(candidates, scores)
}

// naiveBayes scores a fact by how likely the goal's features are among the
// goals that it has helped. Of the features that the goal lacks, only the
// fact's own are charged: the others' terms are a thousandth of those.
func (l *Library) naiveBayes(q *Query) []ID {
	weights := q.weights(patterns, home)
	features := slices.Sorted(maps.Keys(weights)) // in a fixed order, since a sum of floats depends on it
	indexes := newTable[int](len(features))
	for i, feature := range features {
		*indexes.at(feature) = i
	}
	helped := make([][]ID, len(l.Facts))
	for _, teacher := range q.Teachers {
		for _, cited := range l.Facts[teacher].Cites {
			helped[cited] = append(helped[cited], teacher)
		}
	}
	candidates, scores := q.candidates(), make([]float64, len(l.Facts))
	counts := make([]float64, len(features))
	var seen []int
	count := func(id ID, weight float64) {
		indexes.each(l.Facts[id].between(patterns, home), func(i *int) {
			if counts[*i] == 0 {
				seen = append(seen, *i)
			}
			counts[*i] += weight
		})
	}
	for _, id := range candidates {
		uses := float64(ownWeight + len(helped[id]))
		count(id, ownWeight)
		for _, teacher := range helped[id] {
			count(teacher, 1)
		}
		// All scores leave out the penalty for having none of the goal's features.
		scores[id] = priorWeight*math.Log(uses) + absentDiscount*l.absence(id, helped[id], indexes)
		for _, i := range seen {
			scores[id] += float64(weights[features[i]]*l.rarity(features[i])) * (math.Log(presentWeight*counts[i]/uses) - unseenPenalty)
			counts[i] = 0
		}
		seen = seen[:0]
	}
	return byScore(candidates, scores)
}

// absence is the log-likelihood that a goal which a fact helps lacks those of
// the fact's features that this goal does.
func (l *Library) absence(id ID, helped []ID, goal *table[int]) (sum float64) {
	uses := float64(ownWeight + len(helped))
	for v := patterns; v <= home; v++ {
		for _, feature := range l.Facts[id].in(v) {
			if goal.find(feature) != nil {
				continue
			}
			with := ownWeight
			for _, teacher := range helped {
				if _, has := slices.BinarySearch(l.Facts[teacher].in(v), feature); has {
					with++
				}
			}
			sum += float64(l.rarity(feature)) * math.Log(1-float64(with-1)/uses)
		}
	}
	return sum
}
