package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/source"
	"lemmata/selectors"
	"lemmata/server/advice"
)

type suggestFlags struct {
	line, top int
	selector  string
	explain   bool
}

type adviceJSON struct {
	goalJSON
	// Remaining is what the goal reduces to.
	Remaining   string              `json:"remaining"`
	Suggestions []advice.Suggestion `json:"suggestions"`
}

func suggestCommand() *cobra.Command {
	var f suggestFlags
	command := fileCommand("suggest FILE...", "Rank lemmas, conjectures and splits for each open goal", f.run)
	command.Flags().IntVar(&f.line, "line", 0, "only the goal at this `line` of the last file")
	command.Flags().IntVar(&f.top, "top", 10, "at most this many suggestions for a goal")
	command.Flags().StringVar(&f.selector, "selector", string(selectors.Best), "rank lemmas by best, mesh, mash, mash-bayes or mepo")
	command.Flags().BoolVar(&f.explain, "explain", false, "show each lemma's statement, its ranks and the proofs that use it")
	return command
}

func (f *suggestFlags) run(ctx context.Context, in *invocation) error {
	selector, err := selectors.ParseSelector(f.selector)
	if err != nil {
		return err
	}
	if f.top < 1 || f.line < 0 {
		return errors.New("--top and --line count from 1")
	}
	in.warnOfObstacles()
	requests := f.requests(in, selector)

	// The quick answers come first, so that a time limit costs only conjectures.
	advisor, all := advice.New(), make([]*advice.Advice, len(requests))
	for i, request := range requests {
		if err := advisor.Explore(ctx, request.Goal); err == nil {
			all[i], _ = advisor.Advise(ctx, request)
		}
	}
	goals := make([]adviceJSON, len(requests))
	for i, request := range requests {
		goals[i] = adviceJSON{in.describe(request.Goal), request.Goal.Result, []advice.Suggestion{}}
		if all[i] != nil {
			_ = advisor.Learn(ctx, request) // without conjectures, the rest still stands
			suggestions := all[i].Suggestions(ctx)
			goals[i].Suggestions = append(goals[i].Suggestions, suggestions[:min(len(suggestions), f.top)]...)
		}
		in.showPlaces(goals[i].Suggestions)
	}
	if ctx.Err() != nil {
		in.PrintErrf("lemmata: %v; some suggestions may be missing\n", context.Cause(ctx))
	}
	if in.json {
		return in.printJSON(map[string]any{"goals": goals})
	}
	f.print(in, goals)
	return nil
}

func (f *suggestFlags) requests(in *invocation, selector selectors.Selector) (requests []advice.Request) {
	for n, checked := range in.files {
		goals := checked.OpenGoals()
		if f.line > 0 {
			goals = nil
			if goal, ok := checked.GoalNear(checked.Syntax.Source.LineSpan(f.line)); ok && goal.Status == proof.Open && n == len(in.files)-1 {
				goals = append(goals, goal)
			}
		}
		for _, goal := range goals {
			requests = append(requests, advice.Request{Snapshot: in.snapshot, Checked: checked, Goal: goal, Selector: selector})
		}
	}
	return requests
}

func (in *invocation) showPlaces(suggestions []advice.Suggestion) {
	for _, suggestion := range suggestions {
		for _, reason := range suggestion.Reasons {
			for i := range reason.UsedBy {
				reason.UsedBy[i].File = in.show(reason.UsedBy[i].File)
			}
		}
	}
}

func (f *suggestFlags) print(in *invocation, goals []adviceJSON) {
	switch {
	case len(goals) == 0 && f.line > 0:
		in.Printf("There is no open goal at line %d.\n", f.line)
	case len(goals) == 0:
		in.Println("There is no open goal.")
	}
	for n, goal := range goals {
		if n > 0 {
			in.Println()
		}
		in.Printf("%s:%d: %s reduces to %s\n", goal.File, goal.Line, goal.Name, source.Excerpt(goal.Remaining, 300))
		if len(goal.Suggestions) == 0 {
			in.Println("  No suggestion.")
		}
		for i, suggestion := range goal.Suggestions {
			in.Printf("  %d. %s\n", i+1, suggestion.Title)
			if f.explain {
				in.Print(explanation(suggestion.Reasons))
			}
		}
	}
}

func explanation(reasons []advice.Reason) string {
	var lines []string
	for _, r := range reasons {
		lines = append(lines, fmt.Sprintf("%s: %s", r.Lemma, r.Statement),
			fmt.Sprintf("ranked %d by MePo, %d by MaSh, %d by MeSh", r.Ranks[selectors.MePo], r.Ranks[selectors.MaSh], r.Ranks[selectors.MeSh]))
		for _, place := range r.UsedBy {
			lines = append(lines, fmt.Sprintf("used at %s:%d", place.File, place.Line))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("       " + line + "\n")
	}
	return text.String()
}
