package mts

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/scenario"
)

// Composite is a merge of scenarios.
type Composite struct {
	*Merger
	// Clash is empty if some system satisfies all the scenarios. Otherwise it has
	// some that none does, and no other method has a meaning. They are a smallest
	// such set, unless the search for a smaller one ran out of steps.
	Clash []*scenario.Scenario

	automata []*automaton
	// For each scenario: those whose duties it observes, and those whose duties it can forbid.
	drivers, blocked []*bitset.BitSet
	whole            *group
	groups           map[string]*group
}

// Merge synthesises the scenarios, and finds whether they are consistent.
func (m *Merger) Merge(scenarios []*scenario.Scenario) (*Composite, error) {
	c, lost := m.merge(scenarios)
	if m.err != nil {
		return nil, m.err
	}
	if lost != nil {
		for i := range c.smallestClash(lost.blame).EachSet() {
			c.Clash = append(c.Clash, scenarios[i])
		}
	}
	return c, nil
}

func (m *Merger) merge(scenarios []*scenario.Scenario) (*Composite, *loss) {
	c := &Composite{Merger: m, groups: map[string]*group{}}
	for _, s := range scenarios {
		m.begin()
		if c.automata = append(c.automata, m.synthesise(s)); m.err != nil {
			return nil, nil
		}
	}
	m.begin()
	for _, a := range c.automata {
		drivers, blocked := &bitset.BitSet{}, &bitset.BitSet{}
		for i, b := range c.automata {
			drivers.SetTo(uint(i), b.drives(a))
			blocked.SetTo(uint(i), m.blocks(a, b))
		}
		c.drivers, c.blocked = append(c.drivers, drivers), append(c.blocked, blocked)
		if !m.spend(len(scenarios) / 4) {
			return nil, nil
		}
	}
	c.whole = c.group(bitset.New(uint(len(scenarios))).SetAll())
	return c, c.whole.dead(c.start())
}

func (c *Composite) start() state { return make(state, len(c.automata)) }

func (c *Composite) fires(member uint, q state) bool {
	return c.automata[member].states[q[member]].fires
}

// smallestClash drops what a clash does not need, and then tries all smaller sets.
func (c *Composite) smallestClash(clash *bitset.BitSet) *bitset.BitSet {
	c.begin()
	clashes := func(members *bitset.BitSet) bool {
		return c.spend(len(c.automata)) && c.group(members).dead(c.start()) != nil
	}
	for i := range clash.Clone().EachSet() {
		if fewer := clash.Clone().Clear(i); clashes(fewer) {
			clash = fewer
		}
	}
	// Duties connect the scenarios of a smallest clash, so it can be grown from one of them.
	var sets []*bitset.BitSet
	for i := range c.whole.blockers().EachSet() {
		sets = append(sets, only(i))
	}
	for seen := map[string]bool{}; len(sets) > 0 && sets[0].Count()+1 < clash.Count() && c.err == nil; sets = sets[1:] {
		for i := range c.whole.members.Difference(sets[0]).EachSet() {
			linked := c.drivers[i].IntersectionCardinality(sets[0]) > 0 ||
				slices.ContainsFunc(slices.Collect(sets[0].EachSet()), func(j uint) bool { return c.drivers[j].Test(i) })
			if larger := sets[0].Clone().Set(i); linked && !seen[larger.String()] {
				if seen[larger.String()], sets = true, append(sets, larger); clashes(larger) {
					return larger
				}
			}
		}
	}
	return clash
}

// Modality says how many of the systems that satisfy a composite can do a trace.
type Modality int

// The modalities: none, some, all.
const (
	Forbidden Modality = iota
	Maybe
	Required
)

// Modality classifies a trace.
func (c *Composite) Modality(trace []string) (Modality, error) {
	c.begin()
	if states, _ := c.whole.follow(trace); len(states) == 0 {
		return Forbidden, c.err
	}
	if c.requires(c.start(), trace) {
		return Required, c.err
	}
	return Maybe, c.err
}

// requires reports whether some duty starts the trace and leaves the rest required, however it is met.
func (c *Composite) requires(q state, trace []string) bool {
	if len(trace) == 0 {
		return true
	}
	escapes := func(way state) bool { return c.whole.dead(way) == nil && !c.requires(way, trace[1:]) }
	for owner, d := range c.whole.duties(q) {
		if d.event == trace[0] && c.spend(1) && !slices.ContainsFunc(c.whole.meet(q, owner, d, &bitset.BitSet{}), escapes) {
			return true
		}
	}
	return false
}

// System is a modal transition system, or the part of one that is nearest to its state 0.
type System struct {
	// Triggered has, for each state, the scenarios whose triggers have just happened.
	Triggered [][]*scenario.Scenario
	Steps     []Step
	Partial   bool
}

// Step is a possible step. It is a maybe step unless some scenario requires it.
type Step struct {
	From, To int
	Event    string
	Required bool
}

// System lists the merge, up to a number of states.
func (c *Composite) System(mostStates int) (*System, error) {
	c.begin()
	system := &System{}
	found, numbers := []state{c.start()}, map[string]int{string(c.start()): 0}
	for from := 0; from < len(found) && c.err == nil; from++ {
		q := found[from]
		var triggered []*scenario.Scenario
		for i, a := range c.automata {
			if c.fires(uint(i), q) {
				triggered = append(triggered, a.Scenario)
			}
		}
		system.Triggered = append(system.Triggered, triggered)
		for _, event := range c.whole.events {
			for _, way := range c.whole.ways(q, event, &bitset.BitSet{}, func(_ uint, targets []rune) []rune { return targets }) {
				to, known := numbers[string(way)]
				if !known {
					full := len(found) == mostStates
					if full && system.Partial || c.whole.dead(way) != nil {
						continue
					}
					if system.Partial = full; full {
						continue
					}
					to = len(found)
					numbers[string(way)], found = to, append(found, way)
				}
				step := Step{From: from, To: to, Event: event}
				for owner, d := range c.whole.duties(q) {
					step.Required = step.Required || d == duty{event, way[owner]}
				}
				system.Steps = append(system.Steps, step)
			}
		}
	}
	return system, c.err
}
