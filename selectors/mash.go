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

// nearness returns how like the goal each proof is, and then each fact.
// Proofs come first so that, among equals, experience outweighs resemblance.
func (l *Library) nearness(goal []Feature) []float64 {
	nearness := make([]float64, len(l.facts)+len(l.proofs))
	for _, feature := range goal {
		weight := math.Pow(l.rarity(feature), nearnessPower)
		for _, fact := range l.inFacts[feature] {
			nearness[len(l.proofs)+fact] += weight
		}
		for _, proof := range l.inProofs[feature] {
			nearness[proof] += weight
		}
	}
	return nearness
}

// ProofsCiting returns the indexes of the proofs that cite a fact, those most
// like the goal first.
func (l *Library) ProofsCiting(fact Fact, goal []Feature) (proofs []int) {
	for _, proof := range byScore(l.nearness(goal)[:len(l.proofs)]) {
		if slices.Contains(l.proofs[proof].Cites, fact) {
			proofs = append(proofs, int(proof))
		}
	}
	return proofs
}

// nearestNeighbours lets the facts and proofs most like the goal vote: a fact
// for itself, and a proof for what it cites.
func (l *Library) nearestNeighbours(goal []Feature) []Fact {
	nearness, scores := l.nearness(goal), make([]float64, len(l.facts))
	age, recommended := firstAge, 0
	vote := func(fact Fact, weight float64) {
		if scores[fact] == 0 {
			weight = age
			recommended++
		}
		scores[fact] += weight
	}
	for _, neighbour := range byScore(nearness) {
		if nearness[neighbour] == 0 || recommended >= maxRecommended || age <= agePerNeighbour {
			break
		}
		if fact := neighbour - Fact(len(l.proofs)); fact >= 0 {
			vote(fact, nearness[neighbour])
		} else {
			cites := l.proofs[neighbour].Cites
			for _, cited := range cites {
				vote(cited, citedShare*nearness[neighbour]/float64(len(cites)))
			}
		}
		age -= agePerNeighbour
	}
	return byScore(scores)
}

// bayesCounts is how often a fact was used, in all and for goals with each feature.
type bayesCounts struct {
	uses      float64
	byFeature map[Feature]float64
	// allAbsent is the score that its features add if the goal has none of them.
	allAbsent float64
}

func (l *Library) trainBayes() {
	l.bayes = make([]bayesCounts, len(l.facts))
	count := func(fact Fact, goal []Feature, weight float64) {
		l.bayes[fact].uses += weight
		for _, feature := range goal {
			l.bayes[fact].byFeature[feature] += weight
		}
	}
	for fact, features := range l.facts {
		l.bayes[fact].byFeature = make(map[Feature]float64, len(features))
		count(Fact(fact), features, ownWeight)
	}
	for _, proof := range l.proofs {
		for _, fact := range proof.Cites {
			count(fact, proof.Goal, 1)
		}
	}
	for fact := range l.bayes {
		counts := &l.bayes[fact]
		// In a fixed order, since a sum of floats depends on it.
		for _, feature := range slices.Sorted(maps.Keys(counts.byFeature)) {
			counts.allAbsent += l.rarity(feature) * counts.absent(feature)
		}
	}
}

func (c *bayesCounts) absent(feature Feature) float64 {
	return absentDiscount * math.Log(1-(c.byFeature[feature]-1)/c.uses)
}

// naiveBayes scores a fact by how likely the goal's features are among the
// goals that it has helped.
func (l *Library) naiveBayes(goal []Feature) []Fact {
	scores := make([]float64, len(l.facts))
	for fact := range l.bayes {
		scores[fact] = priorWeight*math.Log(l.bayes[fact].uses) + l.bayes[fact].allAbsent
	}
	for _, feature := range goal {
		rarity := l.rarity(feature)
		for fact := range l.bayes {
			if counts := &l.bayes[fact]; counts.byFeature[feature] > 0 {
				scores[fact] += rarity * (math.Log(presentWeight*counts.byFeature[feature]/counts.uses) - counts.absent(feature))
			} else {
				scores[fact] += rarity * unseenPenalty
			}
		}
	}
	return byScore(scores)
}
