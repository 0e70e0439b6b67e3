package mts

import (
	"iter"
	"maps"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// state has the state of each scenario of a composite.
type state []rune

// group is the product of some scenarios of a composite. It leaves the others in state 0.
type group struct {
	*Composite
	members *bitset.BitSet
	// observers has, for each event, the members with it in their scope.
	observers map[string][]uint
	events    []string

	// parts, once it is not nil, has the groups that decide which states are dead.
	parts []*group
	// settled has what is known of states: why they are dead, or nil.
	settled map[string]*loss
}

func (c *Composite) group(members *bitset.BitSet) *group {
	key := members.String()
	if g := c.groups[key]; g != nil {
		return g
	}
	g := &group{Composite: c, members: members, observers: map[string][]uint{}, settled: map[string]*loss{}}
	for i := range members.EachSet() {
		for _, event := range c.automata[i].scope {
			g.observers[event] = append(g.observers[event], i)
		}
	}
	c.spend(len(g.observers))
	g.events, c.groups[key] = slices.Sorted(maps.Keys(g.observers)), g
	return g
}

func only(member uint) *bitset.BitSet { return new(bitset.BitSet).Set(member) }

// closure returns the seeds, with each of the candidates that a chain of links leads to.
func closure(seeds, candidates *bitset.BitSet, linked func(from, to uint) bool) *bitset.BitSet {
	all := seeds.Clone()
	for queue := slices.Collect(seeds.EachSet()); len(queue) > 0; queue = queue[1:] {
		for other := range candidates.EachSet() {
			if !all.Test(other) && linked(queue[0], other) {
				queue = append(queue, other)
				all.Set(other)
			}
		}
	}
	return all
}

// blockers returns the members that can forbid another member's duty.
func (g *group) blockers() *bitset.BitSet {
	found := &bitset.BitSet{}
	for i := range g.members.EachSet() {
		if g.blocked[i].IntersectionCardinality(g.members) > 0 {
			found.Set(i)
		}
	}
	return found
}

// around returns the members that decide whether duties can lead one of them to
// a dead state, or to its trigger. Only the blockers, that member and whatever
// drives those can matter, and of them only the ones that duties connect to it.
func (g *group) around(member uint) *group {
	cone := closure(g.blockers().Set(member), g.members, func(from, to uint) bool { return g.drivers[from].Test(to) })
	return g.group(closure(only(member), cone, func(from, to uint) bool { return g.drivers[from].Test(to) || g.drivers[to].Test(from) }))
}

// dead returns why no system can be in a state, or nil if one can.
func (g *group) dead(q state) *loss {
	if g.parts == nil {
		g.parts = []*group{}
		for left := g.blockers(); left.Any(); {
			first, _ := left.NextSet(0)
			part := g.around(first)
			g.parts, left = append(g.parts, part), left.Difference(part.members)
		}
	}
	for _, part := range g.parts {
		own := g.start()
		for i := range part.members.EachSet() {
			own[i] = q[i]
		}
		if lost := part.play(own, part.settled, func(state) bool { return false }, part.harmless); lost != nil {
			return lost
		}
	}
	return nil
}

// ways returns the states after an event, or else blames a member that forbids it.
// choose narrows each member's steps.
func (g *group) ways(q state, event string, blame *bitset.BitSet, choose func(member uint, targets []rune) []rune) []state {
	ways := []state{slices.Clone(q)}
	for _, i := range g.observers[event] {
		targets := g.automata[i].after(q[i], event)
		if len(targets) == 0 {
			blame.Set(i)
			return nil
		}
		targets = choose(i, targets)
		for _, way := range ways {
			way[i] = targets[0]
			for _, target := range targets[1:] {
				if !g.spend(1) {
					return nil
				}
				other := slices.Clone(way)
				other[i], ways = target, append(ways, other)
			}
		}
	}
	g.spend(1 + len(q)/32)
	return ways
}

// lightest keeps an existential scenario from taking on an obligation by choice.
// That would never revive a state, nor help to avoid or to reach a trigger.
func (g *group) lightest(member uint, targets []rune) []rune {
	if g.automata[member].Universal {
		return targets
	}
	return targets[:1]
}

// meet returns the ways to meet a member's duty.
func (g *group) meet(q state, owner uint, d duty, blame *bitset.BitSet) []state {
	return g.ways(q, d.event, blame, func(member uint, targets []rune) []rune {
		if member == owner {
			return []rune{d.target}
		}
		return g.lightest(member, targets)
	})
}

// duties yields each member's duties in a state.
func (g *group) duties(q state) iter.Seq2[uint, duty] {
	return func(yield func(uint, duty) bool) {
		for i := range g.members.EachSet() {
			for _, d := range g.automata[i].states[q[i]].duties {
				if !yield(i, d) {
					return
				}
			}
		}
	}
}

// distinct sorts states and drops the repeated ones.
func distinct(states []state) []state {
	slices.SortFunc(states, slices.Compare)
	return slices.CompactFunc(states, slices.Equal)
}

// follow returns the living states after a trace, and the members that rule out the others.
func (g *group) follow(trace []string) (states []state, blame *bitset.BitSet) {
	states, blame = []state{g.start()}, &bitset.BitSet{}
	for _, event := range trace {
		var next []state
		for _, q := range states {
			next = append(next, g.ways(q, event, blame, g.lightest)...)
		}
		states = slices.DeleteFunc(distinct(next), func(q state) bool {
			lost := g.dead(q)
			if lost != nil {
				blame.InPlaceUnion(lost.blame)
			}
			return lost != nil
		})
	}
	return states, blame
}
