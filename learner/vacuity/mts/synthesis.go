package mts

import (
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/scenario"
)

// automaton is the modal transition system of one scenario. It starts in state 0.
type automaton struct {
	*scenario.Scenario
	scope  []string
	states []local
}

type local struct {
	fires bool
	// targets has the possible steps on each event of the scope. For an
	// existential scenario the first is the one that takes on no obligation.
	targets [][]rune
	duties  []duty
}

// duty is a required step.
type duty struct {
	event  string
	target rune
}

// situation is what a state stands for. Its words are what is left of the main
// chart, with a rune for each event.
type situation struct {
	history
	required, permitted []string
}

// synthesise follows Sibay, Uchitel and Braberman's construction as MTSA has
// it, but without silent steps.
func (m *Merger) synthesise(s *scenario.Scenario) *automaton {
	if a := m.automata[s]; a != nil {
		return a
	}
	a := &automaton{Scenario: s, scope: s.Scope()}
	t := &trigger{a, s.Fluents(), m.orders(a, s.Prechart)}
	var main []string
	for _, word := range m.orders(a, s.Mainchart) {
		var events []rune
		for _, moment := range word[1:] {
			events = append(events, moment.event)
		}
		main = append(main, string(events))
	}
	var found []situation
	numbers := map[string]rune{}
	number := func(h history, rest string, permitted []string) rune {
		if s.Universal && h.fires || rest == "" {
			rest, permitted = "", nil // a new trigger replaces an unfinished main chart
		}
		m.spend(1 + (len(permitted)+len(h.tail)+len(h.values))/4)
		key := fmt.Sprintf("%t%q%q%q", h.values, h.tail, rest, permitted)
		n, known := numbers[key]
		if !known {
			n = rune(len(found))
			next := situation{history: h, permitted: permitted}
			if h.fires {
				next.required = slices.Clip(main)
			}
			if rest != "" {
				next.required = append(next.required, rest)
			}
			numbers[key], found = n, append(found, next)
		}
		return n
	}
	for number(t.start(), "", nil); len(a.states) < len(found) && m.err == nil; {
		now := found[len(a.states)]
		state := local{fires: now.fires, targets: make([][]rune, len(a.scope))}
		for e := 0; e < len(a.scope) && m.spend(1+(len(t.words)*len(now.tail)+len(now.required))/16); e++ {
			h := t.after(now.history, e)
			add := func(rest string, others []string) rune {
				n := number(h, rest, slices.DeleteFunc(slices.Clone(others), func(other string) bool { return other == rest }))
				if !slices.Contains(state.targets[e], n) {
					state.targets[e] = append(state.targets[e], n)
				}
				return n
			}
			if !s.Universal || len(now.required) == 0 {
				add("", nil)
			}
			var others []string
			if s.Universal {
				others = tails(slices.Concat(now.required, now.permitted), e)
			}
			for _, rest := range tails(now.required, e) {
				if d := (duty{a.scope[e], add(rest, others)}); !slices.Contains(state.duties, d) {
					state.duties = append(state.duties, d)
				}
			}
			permitted := tails(now.permitted, e)
			for _, rest := range permitted {
				add(rest, permitted)
			}
		}
		if a.states = append(a.states, state); len(found) > maxStates {
			m.err = &LimitError{maxStates, "state", "for " + s.Name}
		}
	}
	if m.err == nil {
		m.automata[s] = a
	}
	return a
}

// tails returns what follows an event in the words that start with it, sorted.
func tails(words []string, event int) (rests []string) {
	for _, word := range words {
		if rest, starts := strings.CutPrefix(word, string(rune(event))); starts {
			rests = append(rests, rest)
		}
	}
	slices.Sort(rests)
	return slices.Compact(rests)
}

// after returns the possible steps on any event. One outside the scope changes nothing.
func (a *automaton) after(state rune, event string) []rune {
	if e, observed := slices.BinarySearch(a.scope, event); observed {
		return a.states[state].targets[e]
	}
	return []rune{state}
}

func (a *automaton) observes(event string) bool {
	_, observed := slices.BinarySearch(a.scope, event)
	return observed
}

// drives reports whether a duty of a can change the state of b.
func (a *automaton) drives(b *automaton) bool {
	return slices.ContainsFunc(a.Mainchart, func(item scenario.Item) bool { return b.observes(item.Message) })
}

// forbids reports whether a in state p has no step for some duty of b in state q.
func (a *automaton) forbids(p rune, b *automaton, q rune) bool {
	return slices.ContainsFunc(b.states[q].duties, func(d duty) bool { return len(a.after(p, d.event)) == 0 })
}

// blocks reports whether, in some state that the two reach together, a forbids a duty of b.
func (m *Merger) blocks(a, b *automaton) bool {
	if a == b || !a.Universal || !b.drives(a) {
		return false
	}
	blocked, known := m.blocking[[2]*automaton{a, b}]
	if known {
		return blocked
	}
	events := slices.Concat(a.scope, b.scope)
	seen := map[[2]rune]bool{{}: true}
	for queue := [][2]rune{{}}; len(queue) > 0 && !blocked && m.spend(1+len(events)/4); queue = queue[1:] {
		p, q := queue[0][0], queue[0][1]
		blocked = a.forbids(p, b, q)
		for _, event := range events {
			for _, nextP := range a.after(p, event) {
				for _, nextQ := range b.after(q, event) {
					if next := [2]rune{nextP, nextQ}; !seen[next] {
						seen[next], queue = true, append(queue, next)
					}
				}
			}
		}
	}
	if m.err == nil {
		m.blocking[[2]*automaton{a, b}] = blocked
	}
	return blocked
}
