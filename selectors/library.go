package selectors

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"lemmata/analysis/term"
)

// ID is the index of a fact in its library.
type ID int32

// Fact is a formula that may be cited, or a goal that has been proved, or both.
type Fact struct {
	*Description
	Place
	Class Class
	// Cites lists what its finished proof uses, each once.
	Cites []ID
	// Steps are the same uses, one for each step.
	Steps []Step
}

// Place says where a fact is declared.
type Place struct {
	// Library and Theory are numbers of the caller's choosing; library 0 is the prelude.
	Library, Theory int32
	// Index counts the facts above it in its theory.
	Index int32
}

// Class is the kind of declaration that states a fact.
type Class uint8

// The classes.
const (
	Lemma Class = iota
	Theorem
	Axiom
	Assumption
	Judgement
	Generated
)

// Step is one use of a fact in a proof.
type Step struct {
	Cites ID
	// After has the names that were last expanded or cited, the latest first.
	After []term.Symbol
}

// Library is a set of facts. It never changes, so goroutines may share it.
type Library struct {
	Facts []*Fact
	// counts has how many facts have each feature. Features that share a place
	// in it share a count, which is rare and harmless.
	counts   []uint16
	rarities []float32 // by count
	// masses has, for each fact and view, the sum of the squared rarities.
	masses [][views]float32
	// glances has the features that a query reads of every fact, next to each
	// other in memory.
	glances []glance
}

type glance struct{ symbols, names []Feature }

// Rarities are scaled to a library of the usual size, so that the trees' thresholds
// mean the same in a small one.
const usualSize = 25_000

// NewLibrary counts the features of some facts.
func NewLibrary(facts []*Fact) *Library {
	total, glanced := 0, 0
	for _, fact := range facts {
		total, glanced = total+len(fact.features), glanced+len(fact.between(symbols, names))
	}
	l := &Library{Facts: facts, counts: make([]uint16, 1<<min(max(bits.Len(uint(total))+2, 16), 22))}
	for _, fact := range facts {
		for _, feature := range fact.features {
			if count := l.count(feature); *count < math.MaxUint16 {
				*count++
			}
		}
	}
	// The extra fact keeps rarity above zero in a library so small that
	// everything has the feature.
	l.rarities = make([]float32, min(len(facts), math.MaxUint16)+1)
	scale := math.Log(usualSize) / math.Log(float64(max(len(facts), 1)+1))
	for count := range l.rarities {
		l.rarities[count] = float32(scale * math.Log(float64(len(facts)+1)/float64(max(count, 1))))
	}
	l.masses, l.glances = make([][views]float32, len(facts)), make([]glance, len(facts))
	packed := make([]Feature, 0, glanced)
	for id, fact := range facts {
		start, middle := len(packed), len(packed)+len(fact.in(symbols))
		packed = append(packed, fact.between(symbols, names)...)
		l.masses[id], l.glances[id] = l.massOf(fact.Description), glance{packed[start:middle], packed[middle:]}
	}
	return l
}

// With returns the library in which some facts are replaced or, where their
// IDs are past the end, added. Unless that is much of it, rarities stay as they
// are, so it costs little.
func (l *Library) With(changed map[ID]*Fact) *Library {
	next := *l
	next.Facts, next.masses, next.glances = slices.Clone(l.Facts), slices.Clone(l.masses), slices.Clone(l.glances)
	for id, fact := range changed {
		for int(id) >= len(next.Facts) {
			next.Facts, next.masses, next.glances = append(next.Facts, nil), append(next.masses, [views]float32{}), append(next.glances, glance{})
		}
		next.Facts[id], next.masses[id], next.glances[id] = fact, l.massOf(fact.Description), glance{fact.in(symbols), fact.in(names)}
	}
	if 10*len(changed) > len(next.Facts) {
		return NewLibrary(next.Facts)
	}
	return &next
}

func (l *Library) count(feature Feature) *uint16 { return &l.counts[int(feature)&(len(l.counts)-1)] }

// rarity is the inverse document frequency. It comes from statements alone.
func (l *Library) rarity(feature Feature) float32 {
	return l.rarities[min(int(*l.count(feature)), len(l.rarities)-1)]
}

func (l *Library) massOf(d *Description) (mass [views]float32) {
	for v := range views {
		for _, feature := range d.in(v) {
			rarity := l.rarity(feature)
			mass[v] += rarity * rarity
		}
	}
	return mass
}

// Query is a goal, and what may be used for it.
type Query struct {
	Goal *Description
	Place
	// Candidates are the facts to rank, those declared nearest first.
	Candidates []Candidate
	// Teachers are the facts whose proofs may be learned from, the nearest first.
	Teachers []ID
	// Unimported are facts that [Best] may suggest too, if it is sure.
	Unimported []ID
	// Definition returns the body of a symbol, or nil. It may be nil itself.
	Definition func(term.Symbol) term.Sketch

	// The rest describes a proof that has begun.
	Focus []Focus
	// IsSequent is set if the focus is the very goal that is left.
	IsSequent bool
	// Depth counts the steps so far. Recent has the names that were last
	// expanded or cited, and Cited the facts that were, the latest first.
	Depth  int
	Recent []term.Symbol
	Cited  []ID
}

// Reach says whose proofs are a query's teachers.
type Reach int

// The reaches.
const (
	NoProofs Reach = iota
	// VisibleProofs are those of the facts that the goal may cite.
	VisibleProofs
	// IndependentProofs are also those of the theories that do not import the goal's.
	IndependentProofs
)

// Candidate is a fact that is visible from the goal.
type Candidate struct {
	ID ID
	// Depth counts the imports between them. It is 0 in the goal's theory and in the prelude.
	Depth int32
}

// Focus is a term that the proof has brought up, and how much it matters, up to 1.
type Focus struct {
	Sketch term.Sketch
	Weight float32
}

// weights returns the features of the goal and of its focus, as the classic
// selectors take them.
func (q *Query) weights(first, last view) map[Feature]float32 {
	weights := map[Feature]float32{}
	for _, focus := range q.Focus {
		for _, feature := range Describe("", "", focus.Sketch).between(first, last) {
			weights[feature] = max(weights[feature], focus.Weight)
		}
	}
	for _, feature := range q.Goal.between(first, last) {
		weights[feature] = 1
	}
	return weights
}

// Selector names a way to rank.
type Selector string

// The selectors.
const (
	// Best is the trained ranker.
	Best      Selector = "best"
	MeSh      Selector = "mesh"
	MaSh      Selector = "mash"
	MaShBayes Selector = "mash-bayes"
	MePo      Selector = "mepo"
	// Ensemble is MeSh over MePo and both kinds of MaSh. It stands in for Best
	// in a language that the trees were not trained on.
	Ensemble Selector = "ensemble"
)

// Selectors lists those that users may choose.
var Selectors = []Selector{Best, MeSh, MaSh, MaShBayes, MePo}

// ParseSelector returns the selector with a name.
func ParseSelector(name string) (Selector, error) {
	if !slices.Contains(Selectors, Selector(name)) {
		return "", fmt.Errorf("there is no selector %q: choose from %v", name, Selectors)
	}
	return Selector(name), nil
}

// Rank returns all candidates, the most promising first.
func (l *Library) Rank(selector Selector, q *Query) []ID {
	mepo := func(pass float64) []ID {
		ranking, _ := l.MePo(q, pass)
		return ranking
	}
	switch selector {
	case MePo:
		return mepo(passMark)
	case MaSh:
		return l.nearestNeighbours(q)
	case MaShBayes:
		return l.naiveBayes(q)
	case MeSh:
		return Mesh(mepo(0), l.nearestNeighbours(q))
	case Ensemble:
		return Mesh(mepo(passMark), Mesh(l.nearestNeighbours(q), l.naiveBayes(q)))
	default:
		return l.RankWith(TrainedModels(), q)
	}
}

// Mesh combines rankings of the same facts with equal weight. A place is worth
// 0.62 of one twice as high.
func Mesh(rankings ...[]ID) []ID {
	scores := make([]float64, slices.Max(append([]ID{0}, rankings[0]...))+1)
	for _, ranking := range rankings {
		for place, id := range ranking {
			scores[id] += math.Pow(float64(place+1), math.Log2(0.62))
		}
	}
	return byScore(rankings[0], scores)
}

// byScore returns ids from the highest score down, in their order among equals.
func byScore[S cmp.Ordered](ids []ID, scores []S) []ID {
	type scored struct {
		score S
		order int
	}
	all := make([]scored, len(ids))
	for i, id := range ids {
		all[i] = scored{scores[id], i}
	}
	slices.SortFunc(all, func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return a.order - b.order
	})
	ranking := make([]ID, len(ids))
	for i, s := range all {
		ranking[i] = ids[s.order]
	}
	return ranking
}

func (q *Query) candidates() []ID {
	ids := make([]ID, len(q.Candidates))
	for i, candidate := range q.Candidates {
		ids[i] = candidate.ID
	}
	return ids
}
