package mts

import (
	"slices"
	"strings"

	"lemmata/analysis/scenario"
)

// moment is an event, by its place in a scenario's scope, and the conditions
// that hold or must hold after it. The first moment of a word has no event.
type moment struct {
	event      rune
	conditions string // a rune for each, ascending
}

// orders returns the linearisations of a chart. Items that share an instance keep
// their order, and a condition is tested as early as that allows.
func (m *Merger) orders(a *automaton, chart []scenario.Item) (words [][]moment) {
	waiting, followers := make([]int, len(chart)), make([][]int, len(chart))
	latest := map[string]int{}
	for i, item := range chart {
		for _, instance := range item.Instances {
			if before, seen := latest[instance]; seen && before != i {
				waiting[i], followers[before] = waiting[i]+1, append(followers[before], i)
			}
			latest[instance] = i
		}
	}
	count := func(i, change int) {
		waiting[i] += change
		for _, follower := range followers[i] {
			waiting[follower] += change
		}
	}
	var extend func(word []moment, left int)
	extend = func(word []moment, left int) {
		var tested []rune
		for i, item := range chart {
			if waiting[i] == 0 && item.Condition != nil {
				tested, left = append(tested, rune(slices.Index(a.Conditions, item.Condition))), left-1
				count(i, -1)
				defer count(i, 1)
			}
		}
		slices.Sort(tested)
		if word[len(word)-1].conditions = string(tested); left == 0 {
			if words = append(words, slices.Clone(word)); len(words) > maxOrders {
				m.err = &LimitError{maxOrders, "order", "for a chart of " + a.Name}
			}
		}
		for i, item := range chart {
			if waiting[i] == 0 && m.spend(1) {
				count(i, -1)
				extend(append(word, moment{event: rune(slices.Index(a.scope, item.Message))}), left-1)
				count(i, 1)
			}
		}
	}
	extend([]moment{{}}, len(chart))
	return words
}

// trigger follows a history for a prechart.
type trigger struct {
	*automaton
	fluents []*scenario.Fluent
	words   [][]moment
}

// history is the values of the fluents, and the longest tail of the past that
// begins a word of the prechart.
type history struct {
	values []bool
	tail   []moment
	fires  bool
}

func (t *trigger) start() history {
	var values []bool
	for _, f := range t.fluents {
		values = append(values, f.Initially)
	}
	return t.extend(nil, 0, values)
}

func (t *trigger) after(h history, event int) history {
	values := slices.Clone(h.values)
	for i, f := range t.fluents {
		values[i] = f.After(values[i], t.scope[event])
	}
	return t.extend(h.tail, rune(event), values)
}

func (t *trigger) extend(tail []moment, event rune, values []bool) history {
	var holding []rune
	for i, c := range t.Conditions {
		if c.Holds(func(f *scenario.Fluent) bool { return values[slices.Index(t.fluents, f)] }) {
			holding = append(holding, rune(i))
		}
	}
	for tail = append(slices.Clone(tail), moment{event, string(holding)}); ; tail = tail[1:] {
		tail[0].event = 0
		// All the words are equally long.
		begins := slices.ContainsFunc(t.words, func(word []moment) bool {
			return len(word) >= len(tail) && slices.EqualFunc(word[:len(tail)], tail, matches)
		})
		if begins || len(tail) == 1 {
			return history{values, tail, begins && len(tail) == len(t.words[0])}
		}
	}
}

func matches(wanted, seen moment) bool {
	return wanted.event == seen.event && !strings.ContainsFunc(wanted.conditions, func(c rune) bool { return !strings.ContainsRune(seen.conditions, c) })
}
