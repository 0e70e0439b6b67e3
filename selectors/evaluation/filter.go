package evaluation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
	"lemmata/selectors"
)

// FilterScore is a row of the table in which MePo, MaSh and MeSh were first
// compared on NASALib. There a method filters all formulas, visible or not.
// Each fact used counts once.
type FilterScore struct {
	Method string `json:"method"`
	// Accuracy is the share of the facts used that pass.
	Accuracy float64 `json:"accuracy"`
	// RelativeRank is their mean place among those that pass, over how many do.
	RelativeRank float64 `json:"relativeRank"`
	PassingSet   float64 `json:"passingSet"`
	// Area is that under the ROC curve of the whole ranking.
	Area    float64 `json:"area"`
	Seconds float64 `json:"seconds"`
}

// filter returns all candidates in order, and how many of them pass.
type filter struct {
	name string
	run  func(*selectors.Query) (ranking []selectors.ID, passed int)
}

func (c *Corpus) filters(q Question, models []*selectors.Model) (all []filter) {
	l := c.Library
	for _, pass := range []float64{.9, .6, .3, 0} {
		all = append(all, filter{fmt.Sprintf("MePo (p = %v)", pass), func(q *selectors.Query) ([]selectors.ID, int) { return l.MePo(q, pass) }})
	}
	first := func(most int, selector selectors.Selector) func(*selectors.Query) ([]selectors.ID, int) {
		return func(q *selectors.Query) ([]selectors.ID, int) {
			return l.Rank(selector, q), min(most, len(q.Candidates))
		}
	}
	return append(all,
		filter{"MaSh (max 1000)", first(1000, selectors.MaSh)},
		filter{"MaSh (no cutoff)", first(len(l.Facts), selectors.MaSh)},
		filter{"MeSh (p = 0, no cutoff)", first(len(l.Facts), selectors.MeSh)},
		filter{"best (visible first)", func(wide *selectors.Query) ([]selectors.ID, int) {
			ranking := c.Rank(q, Contender{selectors.Best, selectors.VisibleProofs}, models)
			for _, candidate := range wide.Candidates[len(ranking):] {
				ranking = append(ranking, candidate.ID)
			}
			return ranking, len(ranking)
		}})
}

// widened returns the query with every other fact after its own candidates.
// Those come in no order, so that a tie says nothing of where a fact is.
func (c *Corpus) widened(q Question) *selectors.Query {
	wide := q.Ask(selectors.VisibleProofs)
	listed := make([]bool, len(c.Library.Facts))
	listed[q.Goal] = true
	for _, candidate := range wide.Candidates {
		listed[candidate.ID] = true
	}
	for _, id := range random(int(q.Goal)).Perm(len(listed)) {
		if !listed[id] {
			wide.Candidates = append(wide.Candidates, selectors.Candidate{ID: selectors.ID(id)})
		}
	}
	return wide
}

// ScoreFilters is like [Corpus.Score]. Only visible proofs are learned from.
func (c *Corpus) ScoreFilters(ctx context.Context, questions []Question, models []*selectors.Model) (scores []FilterScore) {
	type result struct {
		outcome
		passed int
	}
	results, meter := make([][]result, len(questions)), progress.Expect(ctx, len(questions))
	_ = parallel.Each(ctx, len(questions), func(i int) {
		wide := c.widened(questions[i])
		shuffled := *wide
		shuffled.Candidates = slices.Clone(wide.Candidates)
		random(i).Shuffle(len(wide.Candidates), func(a, b int) {
			shuffled.Candidates[a], shuffled.Candidates[b] = shuffled.Candidates[b], shuffled.Candidates[a]
		})
		filters := c.filters(questions[i], models)
		for n, f := range filters {
			start, query := time.Now(), &shuffled // the classic methods do not know what is visible
			if n == len(filters)-1 {
				query = wide
			}
			ranking, passed := f.run(query)
			results[i] = append(results[i], result{outcome{placesOf(questions[i].Used, ranking), time.Since(start)}, passed})
		}
		meter.Step()
	})
	if results = slices.DeleteFunc(results, func(r []result) bool { return r == nil }); len(results) == 0 {
		return nil
	}
	for n, f := range c.filters(Question{}, models) {
		score, used, passing := FilterScore{Method: f.name}, 0.0, 0.0
		for _, all := range results {
			r := all[n]
			score.PassingSet += float64(r.passed) / float64(len(results))
			score.Seconds += r.time.Seconds() / float64(len(results))
			for _, place := range r.places {
				used, score.Area = used+1, score.Area+1-float64(place)/float64(max(len(c.Library.Facts)-2, 1))
				if place < r.passed {
					passing, score.RelativeRank = passing+1, score.RelativeRank+float64(place+1)/float64(r.passed)
				}
			}
		}
		score.Accuracy, score.RelativeRank, score.Area = passing/max(used, 1), score.RelativeRank/max(passing, 1), score.Area/max(used, 1)
		scores = append(scores, score)
	}
	return scores
}
