package cafeobj

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/workspace"
	"lemmata/learner/study"
	"lemmata/server/advice"
)

// maxCompared is how many other open goals a conjecture is tried on.
const maxCompared = 32

// conjecture is a learned invariant that closes one goal.
type conjecture struct {
	instance *proof.Instance
	// states counts those in which it was evaluated to true.
	states int
	// implied is set if a known invariant gives it.
	implied bool
}

type closureKey struct {
	statement string
	goal      goalKey
}

// Lesson conjectures invariants that close a goal.
func (r *request) Lesson() advice.Task {
	found := &findings{request: r, dossier: r.dossierOf(r.Goal)}
	run := func(ctx context.Context) error {
		if found.dossier.conjectures.Contains(keyOf(r.Goal)) {
			return nil
		}
		return cmp.Or(r.Preparation().Run(ctx), found.learn(ctx))
	}
	return advice.Task{Key: keyOf(r.Goal), Title: "Looking for a lemma for " + r.Goal.Name, Done: found.dossier.conjectures.Contains(keyOf(r.Goal)), Run: run}
}

func (a *findings) learn(ctx context.Context) error {
	d := a.dossier
	goal, err := d.goal(ctx, a.Goal)
	if err != nil {
		return err
	}
	var found []*conjecture
	if goal.State != nil && goal.System == d.system {
		found, err = d.learn(ctx, goal)
	}
	found = slices.DeleteFunc(found, func(c *conjecture) bool { return a.isKnown(ctx, goal, c) || !a.closesAsText(ctx, goal, c) })
	if ctx.Err() == nil { // a limit would be hit again
		d.conjectures.Add(keyOf(a.Goal), found)
	}
	return cmp.Or(err, ctx.Err())
}

// isKnown reports whether a conjecture only says again what an invariant does,
// or, for a goal that takes no step, what the goal does. It notes whether one
// implies it.
func (a *findings) isKnown(ctx context.Context, goal *proof.Goal, c *conjecture) bool {
	for _, known := range a.dossier.invariants() {
		if known.Part || a.dossier.claim(known).Refuted() || !known.Entails(ctx, c.instance.Lemma) {
			continue
		}
		if c.implied = true; c.instance.Lemma.Entails(ctx, known) || goal.Kind != proof.Step && goal.Proves(known) {
			return true
		}
	}
	return false
}

// closesAsText makes the edits and checks the whole project as it would be.
func (a *findings) closesAsText(ctx context.Context, goal *proof.Goal, c *conjecture) bool {
	suggestion, ok := a.declare(goal, c)
	if !ok {
		return false
	}
	edited := a.Snapshot.Apply(suggestion.Edits)
	document, err := edited.Document(a.Goal.File().Path)
	if err != nil || len(document.Scripts) != len(a.Checked.Scripts) {
		return false
	}
	script := document.Scripts[slices.Index(a.Checked.Scripts, a.Goal.Script)]
	return edited.Outcomes(ctx, script)[a.Goal.Index].Status == proof.Closed
}

// conjectureSuggestions ranks what has been learned for the goal: what is new
// first, then by how many open goals each closes, then by size.
func (a *findings) conjectureSuggestions(ctx context.Context) (suggestions []advice.Suggestion) {
	found, _ := a.dossier.conjectures.Get(keyOf(a.Goal))
	if len(found) == 0 {
		return nil
	}
	goal, err := a.dossier.goal(ctx, a.Goal)
	if err != nil {
		return nil
	}
	closed := map[*conjecture]int{}
	if len(found) > 1 {
		for _, other := range a.nearbyGoals() {
			a.countClosures(ctx, other, found, closed)
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(found), func(x, y *conjecture) int {
		return cmp.Or(
			study.TrueFirst(y.implied, x.implied),
			cmp.Compare(closed[y], closed[x]),
			cmp.Compare(x.instance.Lemma.Statement.Size(), y.instance.Lemma.Statement.Size()))
	})
	if a.Closable() {
		ranked = ranked[:1]
	}
	for _, c := range ranked[:min(len(ranked), maxConjectures)] {
		if s, ok := a.declare(goal, c); ok {
			s.Closes, s.States = true, c.states
			s.Title = fmt.Sprintf("Conjecture %s: closes this goal, holds in %s", s.Text, advice.Plural(c.states, "state"))
			suggestions = append(suggestions, s)
		}
	}
	return suggestions
}

// nearbyGoals returns the other open goals of the file that are in the same module.
func (a *findings) nearbyGoals() []workspace.Reduction {
	goals := slices.DeleteFunc(a.Checked.OpenGoals(), func(other workspace.Reduction) bool {
		return other.Command == a.Goal.Command || other.Script.Opened != a.Goal.Script.Opened
	})
	distance := func(goal workspace.Reduction) int { return goal.Command.Span().DistanceTo(a.Goal.Command.Start) }
	slices.SortStableFunc(goals, func(x, y workspace.Reduction) int { return cmp.Compare(distance(x), distance(y)) })
	return goals[:min(len(goals), maxCompared)]
}

func (a *findings) countClosures(ctx context.Context, other workspace.Reduction, conjectures []*conjecture, closed map[*conjecture]int) {
	var goal *proof.Goal
	for _, c := range conjectures {
		key := closureKey{c.instance.Lemma.Statement.String(), keyOf(other)}
		closes, ok := a.dossier.closures.Get(key)
		if !ok {
			if goal == nil {
				if goal, _ = a.dossier.goal(ctx, other); goal == nil || goal.System != a.dossier.system {
					return
				}
			}
			if closes = goal.Closing(c.instance.Lemma) != nil; ctx.Err() != nil {
				return
			}
			a.dossier.closures.Add(key, closes)
		}
		if closes {
			closed[c]++
		}
	}
}
