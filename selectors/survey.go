package selectors

import (
	"math"
	"slices"

	"lemmata/analysis/term"
)

// aspect is one of the things that a fact is compared with.
type aspect int

const (
	statement aspect = iota
	// unfolded is the statement with its definitions, the deeper the lighter.
	unfolded
	focus
	aspects
)

var unfoldingWeights = []float32{0.7, 0.45, 0.25}

// maxUnfolded bounds the definitions that are unfolded at one depth.
const maxUnfolded = 40

// wanted is a feature that the query has.
type wanted struct {
	// weights are in each aspect, and times the squared rarity.
	weights [aspects]float32
	// cue numbers the symbols, from 1, whose past use is counted.
	cue uint8
}

// overlap is what one fact shares with the query.
type overlap struct {
	dots [views][aspects]float32
	// cues has a bit for each cue that it has.
	cues uint64
	// These blend the cosines of each aspect.
	like, likeUnfolded, likeFocus float32
	seen                          bool
}

// survey compares all that a query may see with it.
type survey struct {
	*Library
	q        *Query
	wanted   *table[wanted]
	mass     [views][aspects]float32
	subterms [aspects]subterms
	// cues has the weight of each in the statement, and in the focus.
	cues     [][2]float32
	overlaps []overlap // by ID
}

func (l *Library) newSurvey(q *Query, overlaps []overlap) *survey {
	s := &survey{Library: l, q: q, overlaps: overlaps}
	type part struct {
		*Description
		aspect aspect
		weight float32
	}
	all := []part{{q.Goal, statement, 1}, {q.Goal, unfolded, 1}}
	roots := slices.Clone(q.Goal.Sketches)
	for _, f := range q.Focus {
		all = append(all, part{Describe("", "", f.Sketch), focus, f.Weight})
		if q.IsSequent {
			roots = append(roots, f.Sketch)
		}
	}
	for depth, bodies := range unfold(q, roots) {
		all = append(all, part{Describe("", "", bodies...), unfolded, unfoldingWeights[depth]})
	}
	room := 0
	for _, p := range all {
		room += 2 * len(p.features)
	}
	s.wanted = newTable[wanted](room)
	for a := range aspects {
		s.subterms[a] = subterms{}
	}
	for _, p := range all {
		for _, sketch := range p.Sketches {
			s.subterms[p.aspect].add(sketch, p.weight)
			for _, node := range sketch { // lemmas are named after what they speak of
				if word := words.feature(node.Name); p.aspect != statement && !node.IsLogical() && *l.count(word) > 0 {
					s.want(words, word, p.aspect, p.weight)
				}
			}
		}
		for v := range views {
			for _, feature := range p.in(v) {
				s.want(v, feature, p.aspect, p.weight)
			}
		}
	}
	s.compare(q.candidates(), 0)
	s.compare(q.Teachers, leastShared)
	return s
}

// unfold returns the definitions that some formulas use, depth by depth.
func unfold(q *Query, level []term.Sketch) (levels [][]term.Sketch) {
	seen := map[term.Symbol]bool{}
	for len(levels) < len(unfoldingWeights) && q.Definition != nil {
		var next []term.Sketch
		for _, sketch := range level {
			for _, node := range sketch {
				if !seen[node.Symbol] && len(next) < maxUnfolded {
					seen[node.Symbol] = true
					if body := q.Definition(node.Symbol); body != nil {
						next = append(next, body)
					}
				}
			}
		}
		level, levels = next, append(levels, next)
	}
	return levels
}

func (s *survey) want(v view, feature Feature, a aspect, weight float32) {
	w, rarity := s.wanted.at(feature), s.rarity(feature)
	if scaled := weight * rarity * rarity; scaled > w.weights[a] {
		s.mass[v][a] += scaled*weight - w.weights[a]*w.weights[a]/(rarity*rarity)
		w.weights[a] = scaled
	}
	if v != symbols || a == unfolded {
		return
	}
	if w.cue == 0 && len(s.cues) < 64 {
		s.cues = append(s.cues, [2]float32{})
		w.cue = uint8(len(s.cues))
	}
	if w.cue != 0 {
		cue := &s.cues[w.cue-1][a/focus]
		*cue = max(*cue, weight)
	}
}

// leastShared is how like the query, by names alone, a teacher that is no
// candidate must be to get a closer look.
const leastShared = 0.2

// dot is the inner loop of a query.
func (s *survey) dot(o *overlap, v view, features []Feature) {
	var dots [aspects]float32
	for _, feature := range features {
		if !s.wanted.mayHave(feature) {
			continue
		}
		if w := s.wanted.find(feature); w != nil {
			dots[0], dots[1], dots[2] = dots[0]+w.weights[0], dots[1]+w.weights[1], dots[2]+w.weights[2]
			o.cues |= 1 << w.cue >> 1
		}
	}
	o.dots[v] = dots
}

func (s *survey) compare(ids []ID, least float32) {
	inParts(ids, 8, func(some []ID) { s.compareEach(some, least) })
}

func (s *survey) compareEach(ids []ID, least float32) {
	for _, id := range ids {
		o := &s.overlaps[id]
		if o.seen {
			continue
		}
		o.seen = true
		s.dot(o, symbols, s.glances[id].symbols)
		if s.dot(o, names, s.glances[id].names); least > 0 && max(s.cosine(id, names, statement), s.cosine(id, names, focus)) < least {
			continue
		}
		for _, v := range [...]view{patterns, edges, words} {
			s.dot(o, v, s.Facts[id].in(v))
		}
		o.likeUnfolded = .3*s.cosine(id, patterns, unfolded) + .4*s.cosine(id, symbols, unfolded) + .3*s.cosine(id, edges, unfolded)
		o.like = .3*s.cosine(id, patterns, statement) + .15*s.cosine(id, symbols, statement) + .1*s.cosine(id, names, statement) +
			.25*s.cosine(id, edges, statement) + .2*s.cosine(id, words, statement)
		o.likeFocus = .35*s.cosine(id, patterns, focus) + .3*s.cosine(id, symbols, focus) + .35*s.cosine(id, edges, focus)
	}
}

func (s *survey) cosine(id ID, v view, a aspect) float32 {
	dot := s.overlaps[id].dots[v][a]
	if dot == 0 {
		return 0
	}
	return dot / float32(math.Sqrt(float64(s.masses[id][v]*s.mass[v][a])))
}

// covered is the share of a fact that the query has.
func (s *survey) covered(id ID, v view, a aspect) float32 {
	return ratio(s.overlaps[id].dots[v][a], s.masses[id][v])
}

func ratio(part, whole float32) float32 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// top returns up to n of the ids that score above zero, the highest first.
func top(n int, ids []ID, score func(ID) float32) []ID {
	type scored struct {
		id    ID
		score float32
		order int32
	}
	best := make([]scored, 0, 2*n)
	var floor float32
	trim := func() {
		slices.SortFunc(best, func(a, b scored) int {
			switch {
			case a.score > b.score:
				return -1
			case a.score < b.score:
				return 1
			}
			return int(a.order - b.order)
		})
		if len(best) >= n {
			best, floor = best[:n], best[n-1].score
		}
	}
	for i, id := range ids {
		if value := score(id); value > floor {
			if best = append(best, scored{id, value, int32(i)}); len(best) == cap(best) {
				trim()
			}
		}
	}
	trim()
	ranking := make([]ID, len(best))
	for i, b := range best {
		ranking[i] = b.id
	}
	return ranking
}
