package selectors

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/gob"
	"io"
	"math"
	"slices"
	"sync"
)

//go:embed models.gob.gz
var embedded []byte

// Model is a sum of boosted trees over the signals of a candidate.
type Model struct {
	// Trained names, in order, the theories whose proofs it was trained on.
	Trained []string
	// Signals is the length of the rows that it was trained on.
	Signals int
	// Roots has the first node of each tree.
	Roots []int32
	Nodes []Node
}

// Node is a test of one signal, or a leaf.
type Node struct {
	// Value is the threshold, or a leaf's score.
	Value float32
	// Low is where to go below the threshold; the next node is where to go
	// otherwise. It is 0 in a leaf.
	Low    int32
	Signal uint8
	// ZeroIsHigh is set if a signal of zero goes the second way.
	ZeroIsHigh bool
}

// TrainedModels returns those that are part of the program. There is one for
// each fold of a cross-validation, so that any library can be scored by a model
// that has never seen it. A user gets the sum of all.
var TrainedModels = sync.OnceValue(func() (models []*Model) {
	unzipped, err := gzip.NewReader(bytes.NewReader(embedded))
	if err == nil {
		err = gob.NewDecoder(unzipped).Decode(&models)
	}
	if err != nil {
		panic("selectors/models.gob.gz: " + err.Error())
	}
	return models
})

// WriteModels writes what [TrainedModels] reads.
func WriteModels(w io.Writer, models []*Model) error {
	zipped := gzip.NewWriter(w)
	if err := gob.NewEncoder(zipped).Encode(models); err != nil {
		return err
	}
	return zipped.Close()
}

// Unseen returns those of the models that were not trained on a theory.
func Unseen(models []*Model, theory string) []*Model {
	return slices.DeleteFunc(slices.Clone(models), func(m *Model) bool {
		_, seen := slices.BinarySearch(m.Trained, theory)
		return seen
	})
}

// ShareTrainedOn is the share of wrong candidates that training keeps, by their
// place in the shortlist. Most of the late ones would teach nothing.
func ShareTrainedOn(place int) float64 { return 14 / float64(14+place) }

// correction is how much of the bias from that choice is taken out of a model's
// scores. All of it would suit a model that fitted the odds exactly.
const correction = 0.4

// addScores adds what some of the trees say of each row. It goes tree by tree,
// which keeps each in the fastest cache.
func (m *Model) addScores(scores []float32, rows [][]float32, order []ID, roots []int32) {
	for _, root := range roots {
		for _, i := range order {
			row, n := rows[i], &m.Nodes[root]
			for n.Low != 0 {
				next := n.Low
				if signal := row[n.Signal]; signal != 0 && signal >= n.Value || signal == 0 && n.ZeroIsHigh {
					next++
				}
				n = &m.Nodes[next]
			}
			scores[i] += n.Value
		}
	}
}

// The first trees of one model sift the shortlist, the rest of it ranks what
// they keep, and the other models join in for the very best.
const (
	siftingTrees = 60
	sifted       = 160
	finalists    = 40
)

// RankWith is [Best] with other models. With none, the shortlist is the ranking.
func (l *Library) RankWith(models []*Model, q *Query) []ID {
	shortlist := l.Shortlist(q)
	order := make([]ID, len(shortlist.IDs))
	for i := range order {
		order[i] = ID(i)
	}
	scores := make([]float32, len(order))
	rerank := func(m *Model, count int, roots []int32) {
		best := order[:min(count, len(order))]
		if len(roots) > 0 && roots[0] == 0 {
			for _, i := range best {
				scores[i] += float32(correction * math.Log(ShareTrainedOn(int(i))))
			}
		}
		m.addScores(scores, shortlist.Rows, best, roots)
		copy(best, byScore(best, scores))
	}
	for n, m := range models {
		if first := min(siftingTrees, len(m.Roots)); n == 0 {
			rerank(m, len(order), m.Roots[:first])
			rerank(m, sifted, m.Roots[first:])
		} else {
			rerank(m, finalists, m.Roots)
		}
	}
	ranking := make([]ID, len(order), len(order)+len(q.Candidates))
	for place, i := range order {
		ranking[place] = shortlist.IDs[i]
	}
	listed := l.marked(ranking)
	for _, candidate := range q.Candidates {
		if !listed[candidate.ID] {
			ranking = append(ranking, candidate.ID)
		}
	}
	return ranking
}

// Similar returns the teachers whose goals are most like the query's, and how like.
func (l *Library) Similar(q *Query, count int) (ids []ID, likeness []float32) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.overlaps = cleared(w.overlaps, len(l.Facts))
	bare := Query{Goal: q.Goal, Focus: q.Focus, Teachers: q.Teachers}
	s := l.newSurvey(&bare, w.overlaps)
	like := func(id ID) float32 { return s.overlaps[id].like + s.overlaps[id].likeFocus/2 }
	ids = top(count, q.Teachers, like)
	for _, id := range ids {
		likeness = append(likeness, like(id))
	}
	return ids, likeness
}
