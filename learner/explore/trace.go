package explore

import (
	"slices"

	"lemmata/analysis/machine"
)

// Trace is a run from an initial state.
type Trace struct {
	Start int
	Steps []Step
}

// End returns its last state.
func (t Trace) End() int {
	if len(t.Steps) == 0 {
		return t.Start
	}
	return t.Steps[len(t.Steps)-1].To
}

// Nearest returns the shortest run, by the steps that have been seen, to a state that is wanted.
func (s *Sample) Nearest(wanted func(state int) bool) (Trace, bool) {
	arrival := map[int]*Step{}
	todo := slices.Clone(s.States[:s.initial])
	for _, state := range todo {
		arrival[state] = nil
	}
	for ; len(todo) > 0; todo = todo[1:] {
		if wanted(todo[0]) {
			trace := Trace{Start: todo[0]}
			for step := arrival[trace.Start]; step != nil; step = arrival[trace.Start] {
				trace.Start, trace.Steps = step.From, append(trace.Steps, *step)
			}
			slices.Reverse(trace.Steps)
			return trace, true
		}
		for i, step := range s.steps[todo[0]] {
			if _, seen := arrival[step.To]; !seen {
				arrival[step.To], todo = &s.steps[todo[0]][i], append(todo, step.To)
			}
		}
	}
	return Trace{}, false
}

// Shorten leaves steps out of a trace for as long as it still reaches a wanted
// state. A random walk does much that has nothing to do with where it ends.
func (t Trace) Shorten(w machine.World, wanted func(state int) bool) Trace {
	const longestForPairs = 24
	for shorter, pairs := true, false; shorter || !pairs; {
		shorter, pairs = false, !shorter
		for first := 0; first < len(t.Steps); first++ {
			// A second step may undo the first, so that neither can go alone.
			for second := first; second < len(t.Steps) && (second == first || pairs && len(t.Steps) <= longestForPairs); second++ {
				if other, ok := t.without(w, first, second, wanted); ok {
					t, shorter, second = other, true, first-1
				}
			}
		}
	}
	return t
}

// without does the same actions but two, as far as they are still possible.
func (t Trace) without(w machine.World, first, second int, wanted func(int) bool) (Trace, bool) {
	other := Trace{t.Start, slices.Clone(t.Steps[:first])}
	for i := first + 1; i < len(t.Steps) && !wanted(other.End()); i++ {
		state, action := other.End(), w.Move(t.Steps[i].From, t.Steps[i].Move)
		for n, moves := 0, w.Moves(state); n < moves && i != second; n++ {
			move := (t.Steps[i].Move + n) % moves // it probably has the same number
			if same := w.Move(state, move); same.Action == action.Action && slices.Equal(same.Args, action.Args) {
				if next, ok := w.Step(state, move); ok && next != state {
					other.Steps = append(other.Steps, Step{state, move, next})
				}
				break
			}
		}
	}
	return other, wanted(other.End())
}
