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

	compile sync.Once
	tests   []test
	depths  []uint8 // of each tree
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

// test is a node in a form that needs no branch. Signals are not negative, so
// their bits compare as they do, and zero less one is the highest. A leaf leads to itself.
type test struct {
	threshold    uint32
	low          int32
	signal, less uint8
}

func (m *Model) prepare() {
	m.tests, m.depths = make([]test, len(m.Nodes)), make([]uint8, len(m.Roots))
	depths, tree := make([]uint8, len(m.Nodes)), -1
	for i, n := range m.Nodes {
		if tree+1 < len(m.Roots) && m.Roots[tree+1] == int32(i) {
			tree++
		}
		if n.Low == 0 {
			m.tests[i], m.depths[tree] = test{threshold: math.MaxUint32, low: int32(i)}, max(m.depths[tree], depths[i])
			continue
		}
		less := uint8(truth(n.ZeroIsHigh))
		m.tests[i] = test{math.Float32bits(max(n.Value, math.SmallestNonzeroFloat32)) - uint32(less), n.Low, n.Signal, less}
		depths[n.Low], depths[n.Low+1] = depths[i]+1, depths[i]+1
	}
}

// addScores adds what the trees from first up to last say of some rows. All rows
// go down a tree together, a level at a time, so that none waits for memory.
func (m *Model) addScores(scores []float32, rows [][]float32, some []ID, first, last int) {
	m.compile.Do(m.prepare)
	tests, at, chosen := m.tests, make([]int32, len(some)), make([][]float32, len(some))
	for k, i := range some {
		chosen[k] = rows[i]
	}
	for tree := first; tree < min(last, len(m.Roots)); tree++ {
		for k := range at {
			at[k] = m.Roots[tree]
		}
		for range m.depths[tree] {
			for k, row := range chosen {
				t := &tests[at[k]]
				below := (int64(math.Float32bits(row[t.signal])-uint32(t.less)) - int64(t.threshold)) >> 63
				at[k] = t.low + 1 + int32(below)
			}
		}
		for k, i := range some {
			scores[i] += m.Nodes[at[k]].Value
		}
	}
}
