package selectors

import (
	"math/bits"
	"slices"

	"lemmata/analysis/workspace/parallel"
)

// How many of the most similar proofs are heard.
const (
	voters      = 60
	analogues   = 20
	favourites  = 10
	otherVoters = 30
)

// tally is what the teachers' proofs say of one fact.
type tally struct {
	// Uses, by whose proof.
	uses, usesInLibrary, usesInTheory, usesAtHome float32
	// recentUse weighs uses in the goal's theory by how near they are.
	recentUse, latestUse float32
	// nearUses and nearVotes weigh each proof by how near it is declared.
	nearUses, nearVotes float32
	// company sums its share of what each of those proofs cites.
	company float32
	// The likeness of all the goals that it has helped.
	likeSum, likeMost, likeFocusMost float32

	// Votes of the nearest proofs.
	votes, sharpVotes, sharedVotes, placeVotes, focusVotes, unfoldedVotes float32
	// Votes for what is to this goal as a cited fact is to its neighbour.
	byWords, bySymbols, byOffset, byNamesake float32
	// followsMost and followsSum are the chance that it is cited after one of
	// the recent names, and followsLast after the very last.
	followsMost, followsSum, followsLast float32
	withCited                            float32
	// foreseenMost and foreseenSum are the same chance after a name that the
	// proof may yet expand.
	foreseenMost, foreseenSum float32

	// These are counted for the shortlist only.
	withFavourites, byFavourites float32
	cues                         *[64]uint16
}

// poll gathers the tallies for one query.
type poll struct {
	*survey
	tallies []tally // by ID
	// voters are the teachers nearest to the statement.
	voters []ID
	// theoryVotes and theoryUses are by the theory of what is cited.
	theoryVotes, theoryUses map[int32]float32
	teachersInTheory        float32
	cueCounts               [64]float32
}

func (s *survey) newPoll(tallies []tally) *poll {
	p := &poll{survey: s, tallies: tallies, theoryVotes: map[int32]float32{}, theoryUses: map[int32]float32{}}
	parallel.Do(func() {
		if p.countUses(); len(s.q.Recent) > 0 {
			p.followPath()
		}
	}, func() {
		p.vote()
		p.drawAnalogies()
		p.foresee()
	})
	return p
}

func (p *poll) countUses() {
	q := p.q
	for order, id := range q.Teachers {
		teacher, o := p.Facts[id], &p.overlaps[id]
		near := 10 / float32(10+order)
		inTheory := teacher.Theory == q.Theory
		if inTheory {
			p.teachersInTheory++
		}
		for _, cited := range teacher.Cites {
			t, home := &p.tallies[cited], p.Facts[cited].Theory
			t.uses, t.company = t.uses+1, t.company+1/float32(len(teacher.Cites))
			t.likeSum, t.likeMost, t.likeFocusMost = t.likeSum+o.like, max(t.likeMost, o.like), max(t.likeFocusMost, o.likeFocus)
			t.nearUses, t.nearVotes = t.nearUses+near, t.nearVotes+near*o.like*o.like
			if teacher.Library == q.Library {
				t.usesInLibrary++
			}
			if teacher.Theory == home {
				t.usesAtHome++
			}
			if inTheory {
				nearness := 1 / float32(max(1, q.Index-teacher.Index))
				t.usesInTheory, t.recentUse, t.latestUse = t.usesInTheory+1, t.recentUse+nearness, max(t.latestUse, nearness)
				p.theoryUses[home]++
			}
		}
	}
}

func (p *poll) vote() {
	p.voters = top(voters, p.q.Teachers, func(id ID) float32 { return p.overlaps[id].like })
	for place, id := range p.voters {
		like, cites := p.overlaps[id].like, p.Facts[id].Cites
		for _, cited := range cites {
			t := &p.tallies[cited]
			t.votes += like * like
			t.sharpVotes += like * like * like * like * like
			t.sharedVotes += like * like / float32(len(cites))
			t.placeVotes += 1 / float32(place+1)
			p.theoryVotes[p.Facts[cited].Theory] += like * like
		}
	}
	p.voteBy(func(id ID) float32 { return p.overlaps[id].likeFocus }, func(t *tally) *float32 { return &t.focusVotes })
	p.voteBy(func(id ID) float32 { return p.overlaps[id].likeUnfolded }, func(t *tally) *float32 { return &t.unfoldedVotes })
}

func (p *poll) voteBy(like func(ID) float32, votes func(*tally) *float32) {
	for _, id := range top(otherVoters, p.q.Teachers, like) {
		for _, cited := range p.Facts[id].Cites {
			*votes(&p.tallies[cited]) += like(id) * like(id)
		}
	}
}

func sumOf(features []Feature) (sum Feature) {
	for _, feature := range features {
		sum += feature
	}
	return sum
}

func has(features []Feature, feature Feature) bool {
	_, found := slices.BinarySearch(features, feature)
	return found
}

// analogue changes a cited fact's features as the neighbour's differ from the
// goal's, and returns their sum. It is false if the difference does not touch them.
func analogue(cited, neighbour, goal []Feature) (sum Feature, touched bool) {
	for _, feature := range cited {
		if has(neighbour, feature) && !has(goal, feature) {
			touched = true
		} else {
			sum += feature
		}
	}
	for _, feature := range goal {
		if !has(neighbour, feature) && !has(cited, feature) {
			sum += feature
		}
	}
	return sum, touched
}

// drawAnalogies: if sin_neg cites sin_def, then cos_neg will want cos_def.
func (p *poll) drawAnalogies() {
	q := p.q
	byWords, bySymbols, byName := map[Feature]float32{}, map[Feature]float32{}, map[string]float32{}
	byOffset := map[int32]float32{}
	for _, id := range p.voters[:min(len(p.voters), analogues)] {
		neighbour, like := p.Facts[id], p.overlaps[id].like
		for _, citedID := range neighbour.Cites {
			cited := p.Facts[citedID]
			if sum, ok := analogue(cited.in(words), neighbour.in(words), q.Goal.in(words)); ok {
				byWords[sum] += like * like
			}
			if sum, ok := analogue(cited.in(names), neighbour.in(names), q.Goal.in(names)); ok {
				bySymbols[sum] += like * like
			}
			if byName[cited.Name] += like * like; cited.Theory == neighbour.Theory {
				byOffset[q.Index-(neighbour.Index-cited.Index)] += like * like * like
			}
		}
	}
	for _, candidate := range q.Candidates {
		fact, t := p.Facts[candidate.ID], &p.tallies[candidate.ID]
		t.byWords, t.bySymbols, t.byNamesake = byWords[sumOf(fact.in(words))], bySymbols[sumOf(fact.in(names))], byName[fact.Name]
		if fact.Theory == q.Theory {
			t.byOffset = byOffset[fact.Index]
		}
	}
}

// followPath counts what other proofs cited after the same names, and together
// with the same facts.
func (p *poll) followPath() {
	q := p.q
	counts, totals := make([]map[ID]float32, len(q.Recent)), make([]float32, len(q.Recent))
	for i := range counts {
		counts[i] = map[ID]float32{}
	}
	wasCited := p.marked(q.Cited)
	for _, id := range q.Teachers {
		teacher := p.Facts[id]
		heard := (1 + 3*p.overlaps[id].like) / float32(1+len(teacher.Steps)/16) // a long proof repeats itself
		for _, step := range teacher.Steps {
			for distance, name := range step.After {
				if i := slices.Index(q.Recent, name); i >= 0 {
					weight := heard / float32(1+max(distance-i, i-distance))
					counts[i][step.Cites], totals[i] = counts[i][step.Cites]+weight, totals[i]+weight
				}
			}
		}
		p.shareAmong(teacher, wasCited, func(t *tally, share float32) { t.withCited += share })
	}
	for i, count := range counts {
		for id, times := range count {
			t, chance := &p.tallies[id], times/(totals[i]+2)
			t.followsMost, t.followsSum = max(t.followsMost, chance), t.followsSum+chance/float32(i+1)
			if i == 0 {
				t.followsLast = chance
			}
		}
	}
}

// foresee counts what other proofs cited after expanding one of the goal's names.
func (p *poll) foresee() {
	type sighting struct {
		*wanted
		cited ID
	}
	counts, totals := map[sighting]float32{}, map[*wanted]float32{}
	var order []sighting // so that sums do not depend on the order of a map
	for _, id := range p.q.Teachers {
		if o := &p.overlaps[id]; o.dots[names][unfolded] == 0 || o.likeUnfolded == 0 {
			continue
		}
		teacher := p.Facts[id]
		heard := (1 + 3*p.overlaps[id].like) / float32(1+len(teacher.Steps)/4)
		for _, step := range teacher.Steps {
			for _, name := range step.After {
				if feature := names.feature(name); p.wanted.mayHave(feature) && p.wanted.find(feature) != nil {
					seen := sighting{p.wanted.find(feature), step.Cites}
					if counts[seen] == 0 {
						order = append(order, seen)
					}
					counts[seen], totals[seen.wanted] = counts[seen]+heard, totals[seen.wanted]+heard
				}
			}
		}
	}
	for _, seen := range order {
		t, chance := &p.tallies[seen.cited], max(seen.weights[unfolded], seen.weights[focus])*counts[seen]/(totals[seen.wanted]+2)
		t.foreseenMost, t.foreseenSum = max(t.foreseenMost, chance), t.foreseenSum+chance
	}
}

// shareAmong credits each fact that a proof cites for the other marked ones that it does.
func (p *poll) shareAmong(teacher *Fact, marked []bool, credit func(*tally, float32)) {
	var share float32
	for _, cited := range teacher.Cites {
		if marked[cited] {
			share += 1 / (1 + p.tallies[cited].uses)
		}
	}
	if share == 0 {
		return
	}
	for _, cited := range teacher.Cites {
		if marked[cited] {
			credit(&p.tallies[cited], max(0, share-1/(1+p.tallies[cited].uses)))
		} else {
			credit(&p.tallies[cited], share)
		}
	}
}

// countClosely takes the counts that are too dear for all candidates.
func (p *poll) countClosely(shortlist []ID) {
	counts := make([][64]uint16, len(shortlist))
	for i, id := range shortlist {
		p.tallies[id].cues = &counts[i]
	}
	isFavourite := p.marked(shortlist[:min(len(shortlist), favourites)])
	for _, id := range p.q.Teachers {
		teacher, cues := p.Facts[id], p.overlaps[id].cues
		p.shareAmong(teacher, isFavourite, func(t *tally, share float32) { t.withFavourites += share })
		for rest := cues; rest != 0; rest &= rest - 1 {
			p.cueCounts[bits.TrailingZeros64(rest)]++
		}
		for _, cited := range teacher.Cites {
			t := &p.tallies[cited]
			if isFavourite[id] {
				t.byFavourites++
			}
			for rest := cues; rest != 0 && t.cues != nil; rest &= rest - 1 {
				t.cues[bits.TrailingZeros64(rest)]++
			}
		}
	}
}
