package process

import (
	"cmp"
	"context"
	"slices"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// Bounds on the states in which all moves are tried, in one world, and on the places of a process.
const maxStates, maxWork, maxPlaces = 400, 400_000, 64

// Speller writes a formula without its state.
type Speller func(*term.Term) string

// view is a reachable state, with all the moves that change it.
type view struct {
	machine.World
	state int
	moves []machine.Move
	next  []int
	// isCut is set if some move could not be followed.
	isCut, isInitial bool
}

// Find returns the processes that some samples show, that with the most actions first.
// No two have an action in common.
func Find(ctx context.Context, outline *machine.Outline, samples []*study.Sample, spell Speller) (processes []*Process) {
	var views []view
	for _, sample := range samples {
		initial, limit := sample.World.Initial(), sample.World.Work()+maxWork
		for _, state := range sample.States[:min(len(sample.States), maxStates)] {
			if sample.World.Work() > limit || ctx.Err() != nil {
				break
			}
			if !slices.Contains(sample.World.Answers(state), nil) {
				views = append(views, viewOf(sample.World, state, slices.Contains(initial, state)))
			}
		}
	}
	var watchers []*watcher
	for _, observer := range outline.Observers {
		if w := newWatcher(outline, observer, views, spell); w != nil {
			watchers = append(watchers, w)
		}
	}
	// An action that tests one place and moves another of the same kind belongs to that one.
	for _, w := range watchers {
		w.actions = slices.DeleteFunc(w.actions, func(a *machine.Action) bool {
			return !w.moving[a.Name] && slices.ContainsFunc(watchers, func(other *watcher) bool {
				return other.moving[a.Name] && other.observer.Ranks[0].Result == w.observer.Ranks[0].Result
			})
		})
	}
	slices.SortStableFunc(watchers, func(a, b *watcher) int {
		return cmp.Or(a.flagness()-b.flagness(), len(b.actions)-len(a.actions), b.observer.Arity()-a.observer.Arity(), len(b.names)-len(a.names))
	})
	var taken []*machine.Action
	for _, w := range watchers {
		if len(w.actions) > 0 && !slices.ContainsFunc(w.actions, func(a *machine.Action) bool { return slices.Contains(taken, a) }) && ctx.Err() == nil {
			taken, processes = append(taken, w.actions...), append(processes, w.process())
		}
	}
	return processes
}

func viewOf(w machine.World, state int, isInitial bool) view {
	v := view{World: w, state: state, isInitial: isInitial}
	for move := range w.Moves(state) {
		if next, ok := w.Step(state, move); !ok {
			v.isCut = true
		} else if next != state {
			v.moves, v.next = append(v.moves, w.Move(state, move)), append(v.next, next)
		}
	}
	return v
}

// sighting is one process in one state.
type sighting struct {
	*view
	// question is the number of the one about its place, and self its index, or nil.
	question int
	self     *term.Term
}

// watcher follows the observer that may be the place of a process.
type watcher struct {
	outline  *machine.Outline
	observer *term.Op
	spell    Speller
	// values and names are those of the places.
	values    []*term.Term
	names     []string
	sightings []sighting
	actions   []*machine.Action
	// moving marks the actions by which it has gone to another place.
	moving map[string]bool
}

// newWatcher returns nil unless an observer takes at most an index, and moves among a few named values.
func newWatcher(outline *machine.Outline, observer *term.Op, views []view, spell Speller) *watcher {
	if observer.Arity() > 2 {
		return nil
	}
	w := &watcher{outline: outline, observer: observer, spell: spell, moving: map[string]bool{}}
	for i := range views {
		v := &views[i]
		for n, question := range v.Questions() {
			if question.Op != observer {
				continue
			}
			s, value := sighting{view: v, question: n}, v.Answers(v.state)[n]
			if at := slices.IndexFunc(question.Args, func(arg *term.Term) bool { return !outline.IsState(arg) }); at >= 0 {
				s.self = question.Args[at]
			}
			if len(value.Args) > 0 || value.Op == term.Element || w.placeOf(value) >= maxPlaces || value.Op == term.Literal && !w.compares(outline.Phrases, value) {
				return nil
			}
			for m, move := range v.moves {
				w.moving[move.Action] = w.moving[move.Action] || v.Answers(v.next[m])[n] != value && w.isOwn(s, move)
			}
			w.sightings = append(w.sightings, s)
		}
	}
	for _, a := range outline.Actions {
		if w.moving[a.Name] || a.Guard != nil && a.Guard.Contains(func(t *term.Term) bool { return w.isPlace(a, t) }) && (observer.Arity() == 2 || len(a.Parameters) == 0) {
			w.actions = append(w.actions, a)
		}
	}
	if len(w.names) < 2 || len(w.actions) == 0 {
		return nil
	}
	return w
}

// flagness is 1 for a truth value, which is a place only for want of a better one.
func (w *watcher) flagness() int {
	if w.observer.Ranks[0].Result == w.outline.Signature.Bool() {
		return 1
	}
	return 0
}

func (w *watcher) placeOf(value *term.Term) int {
	at := slices.IndexFunc(w.values, value.Equal)
	if at < 0 {
		at, w.values, w.names = len(w.values), append(w.values, value), append(w.names, w.spell(value))
	}
	return at
}

// compares reports whether some phrases compare the observer with a value. A counter's values seldom all are.
func (w *watcher) compares(phrases []*term.Term, value *term.Term) bool {
	return slices.ContainsFunc(phrases, func(phrase *term.Term) bool {
		return phrase.Contains(func(t *term.Term) bool {
			return t.Is(term.Equal) && slices.ContainsFunc(t.Args, value.Equal) && slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return arg.Op == w.observer })
		})
	})
}

// isPlace reports whether a term is the place of the process that does an action.
func (w *watcher) isPlace(a *machine.Action, t *term.Term) bool {
	at := w.indexIn(a)
	return t.Op == w.observer && (len(t.Args) == 1 || at >= 0 && slices.ContainsFunc(t.Args, a.Parameters[at].Equal))
}

// indexIn returns which parameter of an action is the process that does it, or -1: the one
// whose place it tests, or else the first of the right sort.
func (w *watcher) indexIn(a *machine.Action) int {
	fits := func(p *term.Term) bool {
		return p != nil && slices.ContainsFunc(w.observer.Ranks[0].Args, p.Sort.SameKind)
	}
	tested := slices.IndexFunc(a.Parameters, func(p *term.Term) bool {
		return fits(p) && a.Guard != nil && a.Guard.Contains(func(t *term.Term) bool { return t.Op == w.observer && slices.ContainsFunc(t.Args, p.Equal) })
	})
	if tested >= 0 {
		return tested
	}
	return slices.IndexFunc(a.Parameters, fits)
}

func (w *watcher) action(name string) *machine.Action {
	if i := slices.IndexFunc(w.outline.Actions, func(a *machine.Action) bool { return a.Name == name }); i >= 0 {
		return w.outline.Actions[i]
	}
	return nil
}

// isOwn reports whether it is the sighted process that makes a move.
func (w *watcher) isOwn(s sighting, move machine.Move) bool {
	a := w.action(move.Action)
	if a == nil || s.self == nil {
		return a != nil
	}
	at := w.indexIn(a)
	if at < 0 { // its argument is no variable
		return slices.Contains(a.Parameters, nil) && slices.Contains(move.Args, s.self)
	}
	return at < len(move.Args) && move.Args[at] == s.self
}
