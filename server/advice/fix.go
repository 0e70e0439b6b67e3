package advice

import (
	"context"

	"lemmata/analysis/workspace"
	"lemmata/selectors"
)

// Repair is what was found for one open goal.
type Repair struct {
	Goal workspace.Reduction
	// Suggestion is nil if no known lemma closes the goal.
	Suggestion *Suggestion
}

// Fix returns, for each open goal of the files, the best known lemmas that
// close it. The edits may be applied together: they never make two lemmas rest
// on each other. If ctx ends, the goals that were not reached have none.
func (a *Advisor) Fix(ctx context.Context, snapshot *workspace.Snapshot, files []*workspace.Checked) (repairs []Repair) {
	derived := derivations{}
	for _, checked := range files {
		for _, goal := range checked.OpenGoals() {
			request := Request{Snapshot: snapshot, Checked: checked, Goal: goal, Selector: selectors.Best, derived: derived}
			repairs = append(repairs, Repair{goal, a.repair(ctx, request)})
		}
	}
	return repairs
}

func (a *Advisor) repair(ctx context.Context, request Request) *Suggestion {
	if a.Explore(ctx, request.Goal) != nil {
		return nil
	}
	advice, goal, err := a.adviseLemmas(ctx, request)
	if err != nil || !advice.Closable() {
		return nil
	}
	best := &advice.closing[0]
	for _, name := range derives(goal, advice.study.lemmas) {
		for _, reason := range best.Reasons {
			request.derived[name] = append(request.derived[name], reason.Lemma)
		}
	}
	return best
}
