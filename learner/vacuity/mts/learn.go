package mts

import (
	"maps"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/scenario"
)

// Bounds on learning.
const (
	maxLiterals   = 6 // of a shortest condition
	maxSeparating = 20_000
	maxRules      = 8 // for one event
	maxConditions = 2 // that are offered, each in both forms
)

// Lesson is what to learn from.
type Lesson struct {
	// Scenario is the index of the vacuous one.
	Scenario           int
	Fluents            []*scenario.Fluent
	Accepted, Rejected [][]string
}

// Rule is a scenario whose prechart is a condition, and whose main chart is one event.
type Rule struct {
	// When is a conjunction of fluents and their negations. An invented fluent has no name.
	When  []scenario.Formula
	Event string
}

// Solution is rules with which a composite stays consistent, requires the
// accepted traces, and requires none of the rejected ones.
type Solution struct {
	Universal bool
	Rules     []Rule
}

// Learn returns some solutions, the best first. It invents fluents only if the
// declared ones give none. A candidate whose check hits a limit is left out.
func (c *Composite) Learn(lesson Lesson) (solutions []Solution) {
	c.begin()
	positive, negative := map[string][][]string{}, map[string][][]string{}
	for _, trace := range lesson.Accepted {
		for _, at := range c.gaps(trace) {
			positive[trace[at]] = append(positive[trace[at]], trace[:at])
		}
	}
	// A rejected trace is required once its last gap is filled.
	for _, trace := range lesson.Rejected {
		if gaps := c.gaps(trace); len(gaps) > 0 {
			at := gaps[len(gaps)-1]
			negative[trace[at]] = append(negative[trace[at]], trace[:at])
		}
	}
	if c.err != nil || len(positive) == 0 {
		return nil
	}
	target := c.automata[lesson.Scenario]
	// Of equally short conditions the earliest wins, and the likeliest waits for the main chart to end.
	events := slices.Concat([]string{target.Mainchart[len(target.Mainchart)-1].Message}, target.scope, slices.Concat(lesson.Accepted...), slices.Concat(lesson.Rejected...))
	for _, attempt := range []struct{ strict, inventing bool }{{false, false}, {true, false}, {true, true}} {
		var choices [alternatives][]Rule
		for _, event := range slices.Sorted(maps.Keys(positive)) {
			t := table{event: event, fluents: lesson.Fluents, trigger: target.Fluents()}
			unwanted := negative[event]
			if attempt.strict {
				unwanted = slices.Concat(unwanted, elsewhere(lesson.Accepted, event))
			}
			if attempt.inventing {
				t.invent(events)
			}
			if !c.spend(len(t.fluents) * (len(positive[event]) + len(unwanted))) {
				return nil
			}
			for i, rules := range t.generalise(positive[event], unwanted) {
				choices[i] = append(choices[i], rules...)
			}
		}
		offered := 0
		for i, rules := range choices {
			if offered == maxConditions || slices.ContainsFunc(choices[:i], func(earlier []Rule) bool { return slices.EqualFunc(earlier, rules, sameRule) }) {
				continue
			}
			before := len(solutions)
			for _, solution := range []Solution{{false, rules}, {true, rules}} {
				if c.solvedBy(solution, lesson) {
					solutions = append(solutions, solution)
				}
			}
			offered += min(len(solutions)-before, 1)
		}
		if c.begin(); len(solutions) > 0 {
			break
		}
	}
	return solutions
}

// elsewhere returns the beginnings of traces that an event does not follow. A rule
// that holds there too, as one that triggers itself does, is likelier to clash.
func elsewhere(traces [][]string, event string) (beginnings [][]string) {
	for _, trace := range traces {
		for at := range len(trace) + 1 {
			if at == len(trace) || trace[at] != event {
				beginnings = append(beginnings, trace[:at])
			}
		}
	}
	return beginnings
}

func sameRule(a, b Rule) bool {
	return a.Event == b.Event && slices.EqualFunc(a.When, b.When, func(a, b scenario.Formula) bool { return a.Fluent == b.Fluent && a.Negated == b.Negated })
}

// gaps returns the places in a trace whose steps no scenario requires.
func (c *Composite) gaps(trace []string) (gaps []int) {
	states, blame := []state{c.start()}, &bitset.BitSet{}
	for at, event := range trace {
		var required, possible []state
		for _, q := range states {
			for owner, d := range c.whole.duties(q) {
				if d.event == event {
					required = append(required, c.whole.meet(q, owner, d, blame)...)
				}
			}
			possible = append(possible, c.whole.ways(q, event, blame, c.whole.lightest)...)
		}
		if states = distinct(required); len(states) == 0 {
			states, gaps = distinct(possible), append(gaps, at)
		}
	}
	return gaps
}

// solvedBy checks a candidate against the definition of a solution.
func (c *Composite) solvedBy(solution Solution, lesson Lesson) bool {
	var scenarios []*scenario.Scenario
	for _, a := range c.automata {
		scenarios = append(scenarios, a.Scenario)
	}
	for _, rule := range solution.Rules {
		if len(rule.When) == 0 {
			return false
		}
		condition := &scenario.Condition{Formula: scenario.Formula{Parts: rule.When}}
		scenarios = append(scenarios, &scenario.Scenario{
			Name: "a learned scenario", Universal: solution.Universal, Conditions: []*scenario.Condition{condition},
			Prechart: []scenario.Item{{Condition: condition}}, Mainchart: []scenario.Item{{Message: rule.Event}},
		})
	}
	merged, lost := c.merge(scenarios)
	if c.err != nil || lost != nil {
		return false
	}
	required := func(trace []string) bool { return merged.requires(merged.start(), trace) }
	return !slices.ContainsFunc(lesson.Accepted, func(trace []string) bool { return !required(trace) }) &&
		!slices.ContainsFunc(lesson.Rejected, required) && c.err == nil
}
