package selectors

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Fact is the index of a fact in its library.
type Fact int

// Proof is a finished proof: the features of its goal and the facts it cites.
type Proof struct {
	Goal  []Feature
	Cites []Fact
}

// Library is a set of facts and the proofs to learn from. It never changes, so
// goroutines may share it.
type Library struct {
	facts  [][]Feature
	proofs []Proof
	// These list, for each feature, the facts and the proofs that have it.
	inFacts, inProofs map[Feature][]int
	bayes             []bayesCounts
}

// NewLibrary indexes facts, each given as its set of features, and proofs.
func NewLibrary(facts [][]Feature, proofs []Proof) *Library {
	l := &Library{facts: facts, proofs: proofs, inFacts: map[Feature][]int{}, inProofs: map[Feature][]int{}}
	for i, features := range facts {
		for _, feature := range features {
			l.inFacts[feature] = append(l.inFacts[feature], i)
		}
	}
	for i, proof := range proofs {
		for _, feature := range proof.Goal {
			l.inProofs[feature] = append(l.inProofs[feature], i)
		}
	}
	l.trainBayes()
	return l
}

// rarity is the inverse document frequency of a feature, over the facts and
// the goals of the proofs. The extra document keeps it above zero in a library
// so small that everything has the feature.
func (l *Library) rarity(feature Feature) float64 {
	return math.Log(float64(len(l.facts)+len(l.proofs)+1) / float64(max(1, len(l.inFacts[feature])+len(l.inProofs[feature]))))
}

// Selector names a way to rank.
type Selector string

// The selectors.
const (
	// Best is the one that the product recommends: MeSh over MePo and both
	// kinds of MaSh.
	Best      Selector = "best"
	MeSh      Selector = "mesh"
	MaSh      Selector = "mash"
	MaShBayes Selector = "mash-bayes"
	MePo      Selector = "mepo"
)

// ParseSelector returns the selector with a name.
func ParseSelector(name string) (Selector, error) {
	all := []Selector{Best, MeSh, MaSh, MaShBayes, MePo}
	if !slices.Contains(all, Selector(name)) {
		return "", fmt.Errorf("there is no selector %q: choose from %v", name, all)
	}
	return Selector(name), nil
}

// Rank returns all facts, the most promising for a goal first.
func (l *Library) Rank(selector Selector, goal []Feature) []Fact {
	switch selector {
	case MePo:
		return l.mepo(goal, passMark)
	case MaSh:
		return l.nearestNeighbours(goal)
	case MaShBayes:
		return l.naiveBayes(goal)
	case MeSh:
		return mesh(l.mepo(goal, 0), l.nearestNeighbours(goal))
	default:
		return mesh(l.mepo(goal, passMark), mesh(l.nearestNeighbours(goal), l.naiveBayes(goal)))
	}
}

// mesh combines rankings of the same facts with equal weight. A place is worth
// 0.62 of one twice as high.
func mesh(rankings ...[]Fact) []Fact {
	scores := make([]float64, len(rankings[0]))
	for _, ranking := range rankings {
		for place, fact := range ranking {
			scores[fact] += math.Pow(0.62, math.Log2(float64(place+1)))
		}
	}
	return byScore(scores)
}

// byScore returns the indexes of scores from the highest down, earlier first
// among equals.
func byScore(scores []float64) []Fact {
	order := make([]Fact, len(scores))
	for i := range order {
		order[i] = Fact(i)
	}
	slices.SortStableFunc(order, func(a, b Fact) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}
