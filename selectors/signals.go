package selectors

import (
	"context"
	"math"
	"slices"
	"strings"

	"lemmata/analysis/term"
	"lemmata/analysis/workspace/parallel"
)

// A row holds the signals of one candidate. The trees know them by their
// places, so any change here needs the models trained again.
type row []float32

func (r *row) add(values ...float32) { *r = append(*r, values...) }

func truth(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func (p *poll) rows(ids []ID, standings []standing) [][]float32 {
	const roomPerRow = 200
	var shared row
	p.querySignals(&shared)
	room, rows := make(row, roomPerRow*len(ids)), make([][]float32, len(ids))
	goal := partsOf(p.q.Goal.Sketches[0])
	around := p.surroundings(ids)
	_ = parallel.Each(context.Background(), len(ids), func(i int) {
		id, r := ids[i], room[i*roomPerRow:][:0:roomPerRow]
		r.add(shared...)
		r.add(standings[id].places[:]...)
		r.add(standings[id].fused, float32(i))
		p.likenessSignals(&r, id)
		p.placeSignals(&r, id, &standings[id], ids[:min(len(ids), favourites)])
		p.proofSignals(&r, id)
		p.matchSignals(&r, id, goal)
		p.contextSignals(&r, id, around)
		relative := p.relativeSignals(id, &standings[id])
		rows[i] = append(r, relative[:]...)
	})
	for back := 1; back <= relatives; back++ {
		var most float32
		for _, r := range rows {
			most = max(most, r[len(r)-back])
		}
		for _, r := range rows {
			r[len(r)-back] = ratio(r[len(r)-back], most)
		}
	}
	return rows
}

const relatives = 19

// relativeSignals come last, as shares of the most that any candidate has.
func (p *poll) relativeSignals(id ID, s *standing) [relatives]float32 {
	t, o := &p.tallies[id], &p.overlaps[id]
	return [...]float32{
		o.like, o.likeFocus, o.likeUnfolded, p.coverage(id, statement), p.coverage(id, unfolded), p.coverage(id, focus), p.cosine(id, words, statement),
		t.votes, t.sharpVotes, t.focusVotes, t.unfoldedVotes, t.followsSum, t.withCited, t.usesInLibrary, t.likeMost, s.fused,
		t.nearUses, t.nearVotes, t.foreseenSum,
	}
}

// querySignals are the same for all candidates. They let the trees weigh the
// others by the situation.
func (p *poll) querySignals(r *row) {
	q := p.q
	var nearest float32
	if len(p.voters) > 0 {
		nearest = p.overlaps[p.voters[0]].like
	}
	r.add(truth(q.IsSequent), float32(q.Depth), float32(len(q.Focus)), float32(len(q.Cited)),
		float32(q.Index), p.teachersInTheory, nearest, float32(len(q.Goal.Sketches[0])))
}

func (p *poll) likenessSignals(r *row, id ID) {
	fact, o := p.Facts[id], &p.overlaps[id]
	r.add(o.like, o.likeFocus, o.likeUnfolded)
	for _, v := range [...]view{patterns, symbols, names, edges} {
		for a := range aspects {
			r.add(p.cosine(id, v, a), p.covered(id, v, a))
		}
		r.add(ratio(o.dots[v][statement], p.mass[v][statement]))
	}
	// The rarest symbol that it shares, and the rarest that it brings in.
	var shared, foreign [aspects]float32
	var strangest, strangers float32
	for _, feature := range fact.in(symbols) {
		w, rarity := p.wanted.find(feature), p.rarity(feature)
		if w == nil {
			w, strangest, strangers = &wanted{}, max(strangest, rarity), strangers+1
		}
		for a, weight := range w.weights {
			if shared[a] = max(shared[a], ratio(weight, rarity)); weight == 0 {
				foreign[a] = max(foreign[a], rarity)
			}
		}
	}
	r.add(shared[:]...)
	r.add(foreign[:]...)
	r.add(strangest, strangers)

	own, other := p.q.Goal.Name, fact.Name
	prefix, suffix := 0, 0
	for suffix < min(len(own), len(other)) && own[len(own)-1-suffix] == other[len(other)-1-suffix] {
		suffix++
	}
	r.add(p.covered(id, words, unfolded), p.covered(id, words, focus), float32(suffix), float32(len(other)))
	for prefix < min(len(own), len(other)) && own[prefix] == other[prefix] {
		prefix++
	}
	r.add(p.cosine(id, words, statement), p.covered(id, words, statement), ratio(o.dots[words][statement], p.mass[words][statement]),
		float32(prefix), ratio(float32(prefix), float32(len(own))), truth(strings.Contains(other, own))+2*truth(strings.Contains(own, other)))
}

func (p *poll) placeSignals(r *row, id ID, s *standing, favourites []ID) {
	q, fact := p.q, p.Facts[id]
	// How near it is declared to some other facts.
	beside := func(others []ID) (nearness float32) {
		for place, other := range others {
			if o := p.Facts[other]; o.Theory == fact.Theory && other != id {
				nearness += 1 / float32(max(o.Index-fact.Index, fact.Index-o.Index, 1)) / float32(2+place)
			}
		}
		return nearness
	}
	var distance float32
	if fact.Theory == q.Theory {
		distance = float32(q.Index - fact.Index)
	}
	var citedAgo float32
	if i := slices.Index(q.Cited, id); i >= 0 {
		citedAgo = 1 / float32(i+1)
	}
	r.add(distance, float32(s.depth), float32(s.order), truth(fact.Library == q.Library), truth(fact.Library == 0), float32(fact.Index),
		float32(fact.Class), p.theoryVotes[fact.Theory], ratio(p.theoryUses[fact.Theory], p.teachersInTheory),
		beside(favourites), beside(q.Cited), citedAgo)
}

func (p *poll) proofSignals(r *row, id ID) {
	t := &p.tallies[id]
	r.add(t.uses, t.usesInLibrary, t.usesInTheory, t.uses-t.usesAtHome, ratio(t.usesInTheory, p.teachersInTheory), t.recentUse, t.latestUse,
		ratio(t.likeSum, t.uses), t.likeMost, t.likeFocusMost,
		t.votes, t.sharpVotes, t.sharedVotes, t.placeVotes, t.focusVotes, t.unfoldedVotes, ratio(t.votes, t.uses), ratio(t.company, t.uses),
		t.byWords, t.bySymbols, t.byOffset, t.byNamesake,
		t.followsMost, t.followsSum, t.followsLast, t.withCited, t.withFavourites, t.byFavourites,
		t.nearUses, t.nearVotes, t.foreseenMost, t.foreseenSum)
	// The chance that a proof about one of the query's symbols cites it.
	var most, sum [2]float32
	for cue, weights := range p.cues {
		if count := float32(t.cues[cue]); count > 0 {
			for i, weight := range weights {
				chance := weight * count / (p.cueCounts[cue] + 3)
				most[i], sum[i] = max(most[i], chance), sum[i]+chance
			}
		}
	}
	r.add(most[0], sum[0], most[1], sum[1])
}

// alike is the share of one term's names, by rarity, that another has.
func (p *poll) alike(one, other term.Sketch) float32 {
	const longest = 48
	var shared, all float32
	for _, node := range one[:min(len(one), longest)] {
		if !node.IsLogical() && !node.IsVariable() {
			rarity := p.rarity(names.feature(node.Name))
			all, shared = all+rarity, shared+rarity*truth(slices.ContainsFunc(other[:min(len(other), longest)], func(n term.Node) bool { return n.Name == node.Name }))
		}
	}
	return ratio(shared, all)
}

func (p *poll) matchSignals(r *row, id ID, goal parts) {
	m := &matcher{}
	sketch := p.Facts[id].Sketches[0]
	lemma := partsOf(sketch)
	// A match says the more, the more and the rarer the symbols that it takes.
	specific := func(t term.Sketch) (sum float32) {
		for _, node := range t {
			if !node.IsVariable() && !node.IsLogical() {
				sum += p.rarity(symbols.feature(node.Symbol))
			}
		}
		return sum
	}
	for a := range aspects {
		terms := p.subterms[a]
		if len(terms) == 0 {
			r.add(0, 0, 0, 0, 0, 0)
			continue
		}
		weighed := func(t term.Sketch) float32 {
			if weight := terms.match(m, t); weight > 0 {
				return weight * specific(t)
			}
			return 0
		}
		var met, largest, matched, all float32
		for _, hypothesis := range lemma.hypotheses {
			met += terms.match(m, hypothesis)
		}
		for i, node := range sketch[:min(len(sketch), 96)] {
			if node.Size > 1 && !node.IsVariable() && !node.IsLogical() && node.Kind != term.Equation {
				weight := weighed(sketch.At(i))
				largest, matched, all = max(largest, weight), matched+truth(weight > 0), all+1
			}
		}
		r.add(weighed(lemma.left), weighed(lemma.right), weighed(lemma.conclusion), ratio(met, float32(len(lemma.hypotheses))), largest, ratio(matched, all))
	}
	var latest term.Sketch // what the proof has brought up last
	if len(p.q.Focus) > 0 {
		latest = p.q.Focus[0].Sketch
	}
	r.add(p.alike(sketch, latest), p.alike(latest, sketch))
	r.add(p.alike(lemma.conclusion, goal.conclusion), p.alike(goal.conclusion, lemma.conclusion), p.alike(lemma.left, goal.left))
	variables := 0
	for _, node := range sketch {
		if node.Kind == term.Free {
			variables = max(variables, int(node.Number)+1)
		}
	}
	r.add(truth(m.matches(lemma.conclusion, goal.conclusion)), truth(lemma.conclusion[0].Name == goal.conclusion[0].Name),
		truth(lemma.left[0].Symbol == goal.left[0].Symbol), truth(lemma.right != nil), float32(len(lemma.hypotheses)),
		float32(variables), float32(len(sketch)), float32(math.Sqrt(float64(p.masses[id][symbols]))))
}
