package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace/progress"
	"lemmata/server/advice"
)

type fixJSON struct {
	Goals []repairJSON `json:"goals"`
	Diff  string       `json:"diff"`
}

type repairJSON struct {
	statusJSON
	// Text is what closes the goal.
	Text string `json:"text,omitempty"`
}

func fixCommand() *cobra.Command {
	var write bool
	command := fileCommand("fix FILE...", "Close open goals with the known lemmas", func(ctx context.Context, in *invocation) error {
		return fix(ctx, in, write)
	})
	command.Flags().BoolVar(&write, "write", false, "change the files instead of printing a diff")
	return command
}

func fix(ctx context.Context, in *invocation, write bool) error {
	in.warnOfObstacles()
	report := fixJSON{Goals: []repairJSON{}}
	var edits []source.Edit
	open, left, pending := 0, "", advice.Derivations{}
	ctx, end := in.showProgress(ctx, "Closing goals")
	for _, file := range in.files {
		meter := progress.Expect(ctx, len(file.OpenGoals()))
		for _, goal := range file.OpenGoals() {
			repair := repairJSON{statusJSON: statusJSON{in.describe(file, goal), advice.Open}}
			if closing := goal.Adviser.Close(ctx, pending); closing != nil {
				repair.Status, repair.Text = advice.Closed, closing.Text
				edits = append(edits, closing.Edits...)
			} else if open++; ctx.Err() == nil {
				left += fmt.Sprintf("%s:%d: no lemma is known to close this goal\n", repair.File, repair.Line)
			}
			report.Goals = append(report.Goals, repair)
			meter.Step()
		}
	}
	end()
	in.PrintErr(left)
	for _, file := range source.Edited(edits) {
		edited, path := file.Apply(edits), in.show(file.Path)
		report.Diff += udiff.Unified(path, path, file.Text, edited.Text)
		if write {
			if err := file.Save(edits); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil {
		in.PrintErrf("lemmata: %v\n", context.Cause(ctx))
	}
	in.PrintErrf("%d of %s closed\n", len(report.Goals)-open, advice.Plural(len(report.Goals), "open goal"))
	if in.json {
		if err := in.printJSON(report); err != nil {
			return err
		}
	} else if !write {
		in.Print(report.Diff)
	}
	if open > 0 || slices.ContainsFunc(in.files, hasUndecidedGoal) {
		return errFindings
	}
	return nil
}

func hasUndecidedGoal(file *advice.Report) bool {
	return slices.ContainsFunc(file.Claims, func(claim advice.Claim) bool { return claim.Status == advice.Undecided })
}
