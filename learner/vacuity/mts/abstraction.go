package mts

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// maxAbstract is the most states of one abstraction.
const maxAbstract = 4000

// harmless is true only if duties never lead from a state to a duty that is forbidden.
func (g *group) harmless(q state) bool {
	for blocker := range g.members.EachSet() {
		for owner := range g.blocked[blocker].Intersection(g.members).EachSet() {
			if !g.excludes(q, only(blocker).Set(owner), func(q state) bool { return g.automata[blocker].forbids(q[blocker], g.automata[owner], q[owner]) }) {
				return false
			}
		}
	}
	return true
}

// excludes is true only if duties never lead from a state to a bad one, which
// depends on a few members. It follows those, and lets the others require their
// events at any time. One of the others is followed too when that seems to do harm.
func (g *group) excludes(q state, followed *bitset.BitSet, bad func(state) bool) bool {
	for {
		suspect, excluded := g.group(followed).abstract(q, g.members.Difference(followed), bad)
		if suspect == nil {
			return excluded
		}
		followed = followed.Union(suspect)
	}
}

// abstract searches for a bad state. It returns the last outsiders to act on the way there.
func (g *group) abstract(start state, outsiders *bitset.BitSet, bad func(state) bool) (suspects *bitset.BitSet, excluded bool) {
	owners := make([]*bitset.BitSet, len(g.events))
	for i := range outsiders.EachSet() {
		for _, item := range g.automata[i].Mainchart {
			if e, observed := slices.BinarySearch(g.events, item.Message); observed {
				owners[e] = only(i)
			}
		}
	}
	type path struct {
		at       state
		suspects *bitset.BitSet
	}
	queue, seen, blame := []path{{at: start}}, map[string]bool{string(start): true}, &bitset.BitSet{}
	reach := func(ways []state, suspects *bitset.BitSet) {
		for _, way := range ways {
			if !seen[string(way)] {
				seen[string(way)], queue = true, append(queue, path{way, suspects})
			}
		}
	}
	for ; len(queue) > 0 && len(seen) <= maxAbstract && g.spend(1); queue = queue[1:] {
		p := queue[0]
		if bad(p.at) {
			return p.suspects, false
		}
		for owner, d := range g.duties(p.at) {
			reach(g.meet(p.at, owner, d, blame), p.suspects)
		}
		for e, event := range g.events {
			if owners[e] != nil {
				reach(g.ways(p.at, event, blame, g.lightest), owners[e])
			}
		}
	}
	return nil, len(queue) == 0 && g.err == nil
}
