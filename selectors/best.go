package selectors

import (
	"math"
	"slices"

	"lemmata/analysis/workspace/parallel"
)

// ShareTrainedOn is the share of wrong candidates that training keeps, by their
// place in the shortlist. Most of the late ones would teach nothing.
func ShareTrainedOn(place int) float64 { return 14 / float64(14+place) }

// correction is how much of the bias from that choice is taken out of a model's
// scores. All of it would suit a model that fitted the odds exactly.
const correction = 0.4

// rounds sift the shortlist: each runs more of one model's trees on fewer facts.
var rounds = []struct{ facts, trees int }{{math.MaxInt, 60}, {200, 200}, {100, math.MaxInt}}

// finalists is how many facts the other models score too.
const finalists = 30

// promoted is how many strong candidates for an import come right after the best fact.
const promoted = 2

// RankWith is [Best] with other models. With none, the shortlist is the ranking.
func (l *Library) RankWith(models []*Model, q *Query) []ID {
	shortlist := l.Shortlist(q)
	order := make([]ID, len(shortlist.IDs))
	for i := range order {
		order[i] = ID(i)
	}
	scores := make([]float32, len(order))
	rerank := func(m *Model, facts, first, last int) {
		best := order[:min(facts, len(order))]
		inParts(best, 2, func(some []ID) { m.addScores(scores, shortlist.Rows, some, first, last) })
		if first == 0 {
			for _, i := range best {
				scores[i] += float32(correction * math.Log(ShareTrainedOn(int(i))))
			}
		}
		copy(best, byScore(best, scores))
	}
	for n, m := range models {
		if n > 0 {
			rerank(m, finalists, 0, math.MaxInt)
			continue
		}
		done := 0
		for _, round := range rounds {
			rerank(m, round.facts, done, round.trees)
			done = round.trees
		}
	}
	ranking := make([]ID, len(order), len(order)+len(q.Candidates))
	for place, i := range order {
		ranking[place] = shortlist.IDs[i]
	}
	// No proof cites what it cannot see, so the trees could not learn to value these.
	for n, id := range shortlist.Strong[:min(len(shortlist.Strong), promoted)] {
		if place := slices.Index(ranking, id); place > n+1 {
			ranking = slices.Insert(slices.Delete(ranking, place, place+1), n+1, id)
		}
	}
	listed := l.marked(ranking)
	for _, candidate := range q.Candidates {
		if !listed[candidate.ID] {
			ranking = append(ranking, candidate.ID)
		}
	}
	return ranking
}

// inParts calls do for some parts of ids at once.
func inParts(ids []ID, parts int, do func([]ID)) {
	var jobs []func()
	for part := range slices.Chunk(ids, len(ids)/parts+1) {
		jobs = append(jobs, func() { do(part) })
	}
	parallel.Do(jobs...)
}

// Similar returns those of the nearer teachers whose goals are most like the
// query's, and how like.
func (l *Library) Similar(q *Query, count int) (ids []ID, likeness []float32) {
	const nearer = 2000
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.overlaps = cleared(w.overlaps, len(l.Facts))
	bare := Query{Goal: q.Goal, Focus: q.Focus, Teachers: q.Teachers[:min(len(q.Teachers), nearer)]}
	s := l.newSurvey(&bare, w.overlaps)
	like := func(id ID) float32 { return s.overlaps[id].like + s.overlaps[id].likeFocus/2 }
	ids = top(count, bare.Teachers, like)
	for _, id := range ids {
		likeness = append(likeness, like(id))
	}
	return ids, likeness
}
