package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace/progress"
	"lemmata/selectors"
	"lemmata/server/advice"
)

type suggestFlags struct {
	line, top int
	selector  string
	sequent   string
	explain   bool
}

type adviceJSON struct {
	goalJSON
	// Remaining is what is left to show.
	Remaining   string              `json:"remaining"`
	Suggestions []advice.Suggestion `json:"suggestions"`
	// Commands are the likeliest next steps that cite no lemma.
	Commands []string `json:"commands,omitempty"`

	adviser advice.Adviser
	// joint stands between the name and what remains.
	joint string
}

func suggestCommand() *cobra.Command {
	var f suggestFlags
	command := fileCommand("suggest FILE...", "Rank lemmas, conjectures and splits for each open goal", f.run)
	command.Flags().IntVar(&f.line, "line", 0, "only the goal at this `line` of the last file")
	command.Flags().IntVar(&f.top, "top", 10, "at most this many suggestions for a goal")
	command.Flags().StringVar(&f.selector, "selector", string(selectors.Best), "rank lemmas by best, mesh, mash, mash-bayes or mepo")
	command.Flags().StringVar(&f.sequent, "sequent", "", "rank for the PVS sequent in this `file`, or - for standard input; needs --line")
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
	if f.sequent != "" && f.line == 0 {
		return errors.New("--sequent needs --line, to say which formula it belongs to")
	}
	in.warnOfObstacles()
	goals, err := f.goals(in)
	if err != nil {
		return err
	}
	// The quick answers come first, so that a time limit costs only conjectures.
	options, all := advice.Options{Selector: selector, Top: f.top, Explain: f.explain || in.json}, make([]advice.Advice, len(goals))
	for i, goal := range goals {
		err := goal.adviser.Preparation().Run(ctx)
		if err == nil {
			all[i], err = goal.adviser.Advise(ctx, options)
		}
		if err != nil && ctx.Err() == nil {
			in.PrintErrf("%s:%d: %v\n", goal.File, goal.Line, err)
		}
	}
	ctx, end := in.showProgress(ctx, "Looking for lemmas")
	meter := progress.Expect(ctx, len(goals))
	for i := range goals {
		if goal := &goals[i]; all[i] != nil {
			_ = goal.adviser.Lesson().Run(ctx) // without conjectures, the rest still stands
			best, commands := advice.Shown(all[i].Suggestions(ctx), f.top)
			for _, command := range commands {
				goal.Commands = append(goal.Commands, command.Text)
			}
			goal.Suggestions = best
			in.showPlaces(goal.Suggestions)
		}
		meter.Step()
	}
	end()
	if ctx.Err() != nil {
		in.PrintErrf("lemmata: %v; some suggestions may be missing\n", context.Cause(ctx))
	}
	if in.json {
		return in.printJSON(map[string]any{"goals": goals})
	}
	f.print(in, goals)
	return nil
}

// goals returns those that the flags ask about, as yet without suggestions.
func (f *suggestFlags) goals(in *invocation) ([]adviceJSON, error) {
	all := []adviceJSON{}
	add := func(file *advice.Report, goals ...*advice.Goal) []adviceJSON {
		joint := ":"
		if len(file.Reductions) > 0 {
			joint = " reduces to"
		}
		for _, goal := range goals {
			all = append(all, adviceJSON{in.describe(file, goal), goal.Remaining, []advice.Suggestion{}, nil, goal.Adviser, joint})
		}
		return all
	}
	if f.line == 0 {
		for _, file := range in.files {
			add(file, file.OpenGoals()...)
		}
		return all, nil
	}
	file := in.files[len(in.files)-1]
	goal := file.GoalNear(file.File.LineSpan(f.line))
	switch {
	case f.sequent == "" && (goal == nil || goal.Adviser == nil):
		return all, nil
	case f.sequent == "":
		return add(file, goal), nil
	case goal == nil || goal.ForSequents == nil:
		return nil, fmt.Errorf("there is no PVS formula at line %d for the sequent to belong to", f.line)
	}
	text, err := readInput(in, f.sequent)
	if err == nil && len(add(file, goal.ForSequents(text)...)) == 0 {
		err = fmt.Errorf("there is no sequent in %s", f.sequent)
	}
	return all, err
}

// readInput returns the text of a file, or of standard input for "-".
func readInput(in *invocation, path string) (string, error) {
	if path == "-" {
		data, err := io.ReadAll(io.LimitReader(in.InOrStdin(), source.MaxFileSize+1))
		if len(data) > source.MaxFileSize {
			return "", source.TooLarge("standard input", source.MaxFileSize)
		}
		text, malformed := source.Decode(data)
		return text, cmp.Or(err, malformed)
	}
	file, err := source.Read(path)
	if err != nil {
		return "", err
	}
	return file.Text, nil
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
		in.Printf("%s:%d: %s%s %s\n", goal.File, goal.Line, goal.Name, goal.joint, source.Excerpt(goal.Remaining, 300))
		if len(goal.Suggestions) == 0 {
			in.Println("  No suggestion.")
		}
		for i, suggestion := range goal.Suggestions {
			in.Printf("  %d. %s\n", i+1, suggestion.Title)
			if f.explain {
				in.Print(explanation(suggestion.Reasons))
			}
		}
		if len(goal.Commands) > 0 {
			in.Printf("  Similar proofs go on with %s\n", strings.Join(goal.Commands, " or "))
		}
	}
}

func explanation(reasons []advice.Reason) string {
	var lines []string
	for _, r := range reasons {
		lines = append(append(lines, strings.Split(r.Lemma+": "+r.Statement, "\n")...), r.Ranking())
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
