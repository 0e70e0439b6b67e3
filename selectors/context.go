package selectors

import "math"

// How many facts make up a profile.
const profiled = 12

// profile is what some facts speak of. A candidate that is like the facts that
// similar proofs cite may help, though no proof has cited it yet.
type profile struct {
	weights *table[float32]
	mass    [views]float32
}

func (l *Library) newProfile(ids []ID, weight func(place int) float32) *profile {
	room := 0
	for _, id := range ids {
		room += len(l.Facts[id].features)
	}
	p := &profile{weights: newTable[float32](room)}
	for place, id := range ids {
		for v := range views {
			for _, feature := range l.Facts[id].in(v) {
				rarity, w := l.rarity(feature), p.weights.at(feature)
				added := weight(place) * rarity
				p.mass[v] += added * (added + 2**w/rarity)
				*w += added * rarity
			}
		}
	}
	return p
}

func (l *Library) profileSignals(r *row, p *profile, id ID) {
	for _, v := range [...]view{symbols, edges, words} {
		var dot float32
		p.weights.each(l.Facts[id].in(v), func(weight *float32) { dot += *weight })
		r.add(ratio(dot, float32(math.Sqrt(float64(p.mass[v]*l.masses[id][v])))))
	}
}

// theoryStanding is what the candidates of one theory have in common.
type theoryStanding struct {
	// nearer counts the theories before it among the candidates.
	nearer, size, unused      float32
	like, likeFocus, coverage float32
	usesInLibrary, uses       float32
}

// surroundings are what a candidate is seen against.
type surroundings struct {
	theories map[int32]*theoryStanding
	// unusedBelow counts the facts further down its theory that no proof cites.
	unusedBelow map[ID]float32
	// listedBefore counts the facts of its theory that are higher in the shortlist.
	listedBefore map[ID]float32
	profiles     [3]*profile
	teaches      []bool
}

func (p *poll) surroundings(shortlist []ID) *surroundings {
	s := &surroundings{theories: map[int32]*theoryStanding{}, unusedBelow: map[ID]float32{}, listedBefore: map[ID]float32{}, teaches: p.marked(p.q.Teachers)}
	listed := p.marked(shortlist)
	var t *theoryStanding
	for i, candidate := range p.q.Candidates {
		id := candidate.ID
		if theory := p.Facts[id].Theory; i == 0 || theory != p.Facts[p.q.Candidates[i-1].ID].Theory {
			t = &theoryStanding{nearer: float32(len(s.theories))}
			s.theories[theory] = t
		}
		if listed[id] {
			s.unusedBelow[id], t.coverage = t.unused, max(t.coverage, p.coverage(id, unfolded))
		}
		o, tally := &p.overlaps[id], &p.tallies[id]
		t.size, t.unused = t.size+1, t.unused+truth(tally.uses == 0)
		t.like, t.likeFocus = max(t.like, o.like), max(t.likeFocus, o.likeFocus)
		t.usesInLibrary, t.uses = t.usesInLibrary+tally.usesInLibrary, t.uses+tally.uses-tally.usesAtHome
	}
	counts := map[int32]float32{}
	for _, id := range shortlist {
		if theory := p.Facts[id].Theory; s.theories[theory] != nil {
			s.listedBefore[id], counts[theory] = counts[theory], counts[theory]+1
		}
	}
	votes := func(id ID) float32 { return p.tallies[id].votes + p.tallies[id].focusVotes/2 }
	voted := top(profiled, shortlist, votes)
	byPlace := func(place int) float32 { return 1 / float32(2+place) }
	s.profiles = [...]*profile{
		p.newProfile(voted, func(place int) float32 { return votes(voted[place]) }),
		p.newProfile(shortlist[:min(len(shortlist), profiled)], byPlace),
		p.newProfile(p.q.Cited[:min(len(p.q.Cited), profiled)], byPlace),
	}
	return s
}

func (p *poll) contextSignals(r *row, id ID, s *surroundings) {
	fact, o := p.Facts[id], &p.overlaps[id]
	t := s.theories[fact.Theory]
	if t == nil { // it is not imported
		t = &theoryStanding{nearer: float32(len(s.theories) / 2), size: float32(2*fact.Index + 1), like: o.like, likeFocus: o.likeFocus}
	}
	r.add(t.nearer, t.size-float32(fact.Index), ratio(t.unused, t.size), s.unusedBelow[id], s.listedBefore[id],
		t.like, ratio(o.like, t.like), t.likeFocus, ratio(o.likeFocus, t.likeFocus), t.coverage, ratio(p.coverage(id, unfolded), t.coverage),
		t.usesInLibrary, ratio(t.uses, t.size), ratio(p.tallies[id].usesInLibrary, t.usesInLibrary))
	for _, profile := range s.profiles {
		p.profileSignals(r, profile, id)
	}
	// A fact whose own proof used what this one is likely to may do that work again.
	var cites, steps, votes, cited float32
	if s.teaches[id] {
		cites, steps = float32(len(fact.Cites)), float32(len(fact.Steps))
		for _, other := range fact.Cites {
			votes, cited = votes+p.tallies[other].votes, max(cited, p.overlaps[other].like)
		}
	}
	r.add(cites, steps, ratio(votes, cites), cited)
}
