package selectors

import (
	"slices"
	"sync"
)

// The shortlist fuses several simple rankings: each gives weight/(20 + place).
const (
	shortlisted = 450
	listLength  = 300
	// mostUnimported is how many facts that are not visible join it.
	mostUnimported = 6
	// unimportedDepth is how far away those are taken to be.
	unimportedDepth = 4
)

// lists counts the simple rankings.
const lists = 10

// standing is how a fact fared in the simple rankings.
type standing struct {
	places [lists]float32 // as 1/(place+1), or 0
	fused  float32
	depth  int32
	// order counts the candidates that are declared nearer.
	order int32
}

// Shortlist is the likeliest candidates of a query, with a row of signals each.
type Shortlist struct {
	IDs  []ID
	Rows [][]float32
	// Strong are the unimported facts that are more like the goal than any
	// visible one is, the most like first.
	Strong []ID
}

// workspace holds the tables of one query, which are as long as the library.
type workspace struct {
	overlaps  []overlap
	tallies   []tally
	standings []standing
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func cleared[T any](items []T, length int) []T {
	items = slices.Grow(items[:0], length)[:length]
	clear(items)
	return items
}

// Shortlist returns the candidates that the trees would rank, the likeliest first.
func (l *Library) Shortlist(q *Query) Shortlist {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	size := len(l.Facts)
	w.overlaps, w.tallies, w.standings = cleared(w.overlaps, size), cleared(w.tallies, size), cleared(w.standings, size)
	p := l.newSurvey(q, w.overlaps).newPoll(w.tallies)

	candidates := q.candidates()
	for order, candidate := range q.Candidates {
		w.standings[candidate.ID].depth, w.standings[candidate.ID].order = candidate.Depth, int32(order)
	}
	for n, list := range p.simpleRankings(w.standings) {
		for place, id := range top(listLength, candidates, list.score) {
			s := &w.standings[id]
			s.places[n], s.fused = 1/float32(place+1), s.fused+list.weight/float32(20+place)
		}
	}
	ids := top(shortlisted, candidates, func(id ID) float32 { return w.standings[id].fused })
	unimported, strong := p.unimported(ids, w.standings)
	ids = append(ids, unimported...)
	p.countClosely(ids)
	return Shortlist{ids, p.rows(ids, w.standings), strong}
}

type simpleRanking struct {
	weight float32
	score  func(ID) float32
}

func (p *poll) simpleRankings(standings []standing) [lists]simpleRanking {
	return [lists]simpleRanking{
		{1, func(id ID) float32 { return 1 / float32(1+standings[id].order) }},
		{1, func(id ID) float32 { return p.overlaps[id].like }},
		{1.5, func(id ID) float32 { t := &p.tallies[id]; return t.votes + (t.focusVotes+t.unfoldedVotes)/2 }},
		{.9, func(id ID) float32 { t := &p.tallies[id]; return t.uses + t.usesInLibrary + 12*t.nearUses }},
		{.4, func(id ID) float32 { return p.tallies[id].foreseenSum }},
		{1, func(id ID) float32 { return p.coverage(id, unfolded) }},
		{.5, func(id ID) float32 { t := &p.tallies[id]; return t.byWords + t.bySymbols + t.byOffset }},
		{1, func(id ID) float32 { return p.tallies[id].followsSum + p.tallies[id].withCited }},
		{1, func(id ID) float32 { return p.coverage(id, focus) }},
		{.7, func(id ID) float32 { return p.overlaps[id].likeFocus }},
	}
}

// coverage favours a fact that speaks of nothing but what the query does, and of rare things.
func (p *poll) coverage(id ID, a aspect) float32 {
	covered := p.covered(id, symbols, a)
	return covered * covered * (p.cosine(id, symbols, a) + p.cosine(id, edges, a))
}

// unimported returns the facts beyond the imports that speak of the very things
// that the goal does. Each gets the standing of a visible fact as like the goal.
func (p *poll) unimported(visible []ID, standings []standing) (found, strong []ID) {
	const leastCovered, leastLike = 0.7, 0.35
	p.compare(p.q.Unimported, 2*leastShared)
	like := func(id ID) float32 { return max(p.overlaps[id].like, p.overlaps[id].likeFocus) }
	found = top(mostUnimported, p.q.Unimported, func(id ID) float32 {
		if max(p.covered(id, symbols, statement), p.covered(id, symbols, focus)) < leastCovered {
			return 0
		}
		return like(id) - leastLike
	})
	for _, id := range found {
		place := 0
		for _, other := range visible {
			if like(other) > like(id) {
				place++
			}
		}
		if place == 0 {
			strong = append(strong, id)
		}
		s := standing{depth: unimportedDepth, order: int32(len(p.q.Candidates) / 2), fused: 2 / float32(20+place)}
		s.places[1], s.places[5] = 1/float32(place+1), 1/float32(place+1)
		standings[id] = s
	}
	return found, strong
}
