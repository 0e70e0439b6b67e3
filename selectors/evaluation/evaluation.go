// Package evaluation scores the selectors on finished proofs, and trains the
// ranker on them.
//
// It knows no language. A [Corpus] says what each proof used, and builds queries
// from which that proof is hidden. The trained ranker answers only with models
// that were not trained on the goal's library.
package evaluation

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
	"lemmata/selectors"
)

// Corpus is a library with the questions that its proofs answer.
type Corpus struct {
	Library   *selectors.Library
	Questions []Question
}

// Kind is how much of a proof a question shows.
type Kind string

// The kinds.
const (
	Statement Kind = "statement"
	// MidProof shows the steps before one that cites something.
	MidProof Kind = "mid-proof"
	Sequent  Kind = "sequent"
)

// Kinds lists them all.
var Kinds = []Kind{Statement, MidProof, Sequent}

// Question is a goal with the facts that were used for it.
type Question struct {
	Kind Kind
	Goal selectors.ID
	// Group is the top-level library, which is trained on whole or not at all.
	// Theory names the theory and its library.
	Group, Theory string
	Used          []selectors.ID
	Ask           func(selectors.Reach) *selectors.Query
}

// random returns numbers that depend only on the seed.
func random(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// written drops the facts that have no source, which published figures leave out.
func (c *Corpus) written(ids []selectors.ID) []selectors.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id selectors.ID) bool { return c.Library.Facts[id].Class == selectors.Generated })
}

// Scored returns the questions that count: of each kind, those about at most
// limit goals, always the same ones.
func (c *Corpus) Scored(limit int) (scored []Question) {
	for _, kind := range Kinds {
		var questions []Question
		var goals []selectors.ID
		for _, q := range c.Questions {
			if q.Used = c.written(q.Used); q.Kind == kind && len(q.Used) > 0 {
				questions, goals = append(questions, q), append(goals, q.Goal)
			}
		}
		slices.Sort(goals)
		goals = slices.Compact(goals)
		chosen := map[selectors.ID]bool{}
		for _, i := range random(0).Perm(len(goals))[:min(limit, len(goals))] {
			chosen[goals[i]] = true
		}
		scored = append(scored, slices.DeleteFunc(questions, func(q Question) bool { return !chosen[q.Goal] })...)
	}
	return scored
}

// Contender is a selector with the proofs that it may learn from.
type Contender struct {
	Selector selectors.Selector
	Reach    selectors.Reach
}

// Name returns the selector's, and the reach unless it is the usual one.
func (c Contender) Name() string {
	return string(c.Selector) + map[selectors.Reach]string{
		selectors.NoProofs: ", no proofs", selectors.IndependentProofs: ", non-dependent proofs too",
	}[c.Reach]
}

// Score is how one contender did on one kind of question. Each goal counts once.
type Score struct {
	Query    Kind   `json:"query"`
	Selector string `json:"selector"`
	Goals    int    `json:"goals"`
	// The recalls are the shares of the facts used that come within so many places.
	Recall1   float64 `json:"recall1"`
	Recall10  float64 `json:"recall10"`
	Recall100 float64 `json:"recall100"`
	// Hit10 is the share of goals with any of them within ten, and MRR the mean
	// of one over the first one's place.
	Hit10        float64 `json:"hit10"`
	MRR          float64 `json:"mrr"`
	Milliseconds float64 `json:"milliseconds"`

	// recalls has the recall within each number of places, from 1.
	recalls [plotted]float64
}

// outcome is where one ranking put the facts used, from 0. Absent ones are left out.
type outcome struct {
	places []int
	time   time.Duration
}

func placesOf(used, ranking []selectors.ID) (places []int) {
	for place, id := range ranking {
		if slices.Contains(used, id) {
			places = append(places, place)
		}
	}
	return places
}

// Score puts each question to each contender. If ctx ends, the scores are of
// the questions answered by then.
func (c *Corpus) Score(ctx context.Context, questions []Question, contenders []Contender, models []*selectors.Model) (scores []Score) {
	meter := progress.Expect(ctx, len(questions))
	outcomes := make([][]outcome, len(questions))
	order := random(0).Perm(len(questions)) // so that any part is a fair sample
	_ = parallel.Each(ctx, len(order), func(n int) {
		i := order[n]
		for _, contender := range contenders {
			start := time.Now()
			ranking := c.Rank(questions[i], contender, models)
			outcomes[i] = append(outcomes[i], outcome{placesOf(questions[i].Used, c.written(ranking)), time.Since(start)})
		}
		meter.Step()
	})
	for _, kind := range Kinds {
		shares := map[selectors.ID]float64{}
		for i, q := range questions {
			if q.Kind == kind && outcomes[i] != nil {
				shares[q.Goal]++
			}
		}
		for n, contender := range contenders {
			score := Score{Query: kind, Selector: contender.Name(), Goals: len(shares)}
			for i, q := range questions {
				if q.Kind == kind && outcomes[i] != nil {
					score.add(outcomes[i][n], len(q.Used), 1/shares[q.Goal]/float64(len(shares)))
				}
			}
			if score.Goals > 0 {
				scores = append(scores, score)
			}
		}
	}
	return scores
}

// Rank returns a contender's answer to a question.
func (c *Corpus) Rank(q Question, contender Contender, models []*selectors.Model) []selectors.ID {
	if contender.Selector == selectors.Best {
		return c.Library.RankWith(selectors.Unseen(models, q.Theory), q.Ask(contender.Reach))
	}
	return c.Library.Rank(contender.Selector, q.Ask(contender.Reach))
}

func (s *Score) add(o outcome, used int, weight float64) {
	for _, place := range o.places {
		for within := place; within < plotted; within++ {
			s.recalls[within] += weight / float64(used)
		}
	}
	s.Recall1, s.Recall10, s.Recall100 = s.recalls[0], s.recalls[9], s.recalls[99]
	if len(o.places) > 0 {
		if s.MRR += weight / float64(o.places[0]+1); o.places[0] < 10 {
			s.Hit10 += weight
		}
	}
	s.Milliseconds += weight * o.time.Seconds() * 1000
}
