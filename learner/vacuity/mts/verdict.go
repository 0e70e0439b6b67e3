package mts

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// Vacuity says how many of the systems that satisfy a composite never trigger a scenario.
type Vacuity int

// The verdicts: none, some, all.
const (
	Never Vacuity = iota
	Sometimes
	Always
)

func (v Vacuity) String() string { return [...]string{"never", "sometimes", "always"}[v] + " vacuous" }

// Verdict is the judgement of one scenario.
type Verdict struct {
	Vacuity Vacuity
	// Witness ends with the trigger. If the scenario is sometimes vacuous, it is a
	// shortest such trace that is not rejected, or nil if there is none. If it is
	// never vacuous, its steps are required.
	Witness []string
}

// Judge gives the verdict on a scenario, by its index. A rejected trace rules
// out itself and its extensions as witnesses.
func (c *Composite) Judge(index int, rejected [][]string) (Verdict, error) {
	c.begin()
	member := uint(index)
	g, fires := c.whole.around(member), func(q state) bool { return c.fires(member, q) }
	if lost := g.play(c.start(), map[string]*loss{}, fires, func(q state) bool { return g.excludes(q, only(member), fires) }); lost != nil {
		return Verdict{Never, g.line(lost)}, c.err
	}
	if witness := c.witness(member, rejected); witness != nil || len(rejected) > 0 && c.witness(member, nil) != nil {
		return Verdict{Sometimes, witness}, c.err
	}
	return Verdict{Vacuity: Always}, c.err
}

// line returns the events along one branch of a loss that stays alive.
func (g *group) line(lost *loss) (events []string) {
	for lost.event != "" {
		i := slices.IndexFunc(lost.ways, func(way *loss) bool { return g.dead(way.at) == nil })
		if i < 0 {
			break // the steps have run out
		}
		events, lost = append(events, lost.event), lost.ways[i]
	}
	return events
}

// witness searches the scenario alone, and takes in others only when they rule
// out what it has found. Fewer scenarios allow more traces, so the first witness
// that all of them allow is a shortest one.
func (c *Composite) witness(member uint, rejected [][]string) []string {
	related := c.group(closure(only(member), c.whole.members, func(from, to uint) bool {
		return slices.ContainsFunc(c.automata[from].scope, c.automata[to].observes)
	}))
	for members := only(member); c.err == nil; {
		trace := c.group(members).shortest(member, related.events, rejected)
		states, blame := related.follow(trace)
		if len(states) > 0 {
			return trace
		}
		members = members.Union(blame)
	}
	return nil
}

// shortest returns a trace to a member's trigger, or nil. It is not the empty one.
func (g *group) shortest(member uint, events []string, rejected [][]string) []string {
	type path struct {
		at    state
		trace []string
		// ahead has the rest of each rejected trace that it begins.
		ahead [][]string
	}
	seen := map[string]bool{}
	for queue := []path{{g.start(), nil, rejected}}; len(queue) > 0 && g.err == nil; queue = queue[1:] {
		p := queue[0]
		for _, event := range events {
			ahead, isRejected := advance(p.ahead, event)
			if isRejected || len(p.ahead) == 0 && g.observers[event] == nil {
				continue
			}
			for _, way := range g.ways(p.at, event, &bitset.BitSet{}, g.lightest) {
				// A path that may yet be rejected cannot stand for others to its state.
				if len(ahead) == 0 && seen[string(way)] || g.dead(way) != nil {
					continue
				}
				trace := append(slices.Clip(p.trace), event)
				if g.fires(member, way) {
					return trace
				}
				g.spend(len(trace) / 16)
				seen[string(way)], queue = seen[string(way)] || len(ahead) == 0, append(queue, path{way, trace, ahead})
			}
		}
	}
	return nil
}

// advance returns the rests of the traces that start with an event, and whether one ends there.
func advance(traces [][]string, event string) (rests [][]string, ends bool) {
	for _, trace := range traces {
		if trace[0] == event {
			rests, ends = append(rests, trace[1:]), ends || len(trace) == 1
		}
	}
	return rests, ends
}

// Triggers reports whether a scenario's trigger happens during a trace that is not forbidden.
func (c *Composite) Triggers(index int, trace []string) bool {
	a, states := c.automata[index], []rune{0}
	for _, event := range trace {
		var next []rune
		for _, state := range states {
			next = append(next, a.after(state, event)...)
		}
		slices.Sort(next)
		if states = slices.Compact(next); len(states) > 0 && a.states[states[0]].fires {
			return true
		}
	}
	return false
}
