package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

type checkJSON struct {
	Diagnostics []diagnosticJSON   `json:"diagnostics"`
	Goals       []statusJSON       `json:"goals"`
	Reductions  []reductionJSON    `json:"reductions"`
	Invariants  []advice.Invariant `json:"invariants"`
}

type diagnosticJSON struct {
	File     string      `json:"file"`
	Line     int         `json:"line"`
	Column   int         `json:"column"`
	Severity string      `json:"severity"`
	Code     source.Code `json:"code"`
	Message  string      `json:"message"`
}

type statusJSON struct {
	goalJSON
	Status advice.Status `json:"status"`
}

type reductionJSON struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Result string `json:"result"`
	Sort   string `json:"sort"`
}

func checkCommand() *cobra.Command {
	var noExplore bool
	command := fileCommand("check PATH...", "Report errors and the state of every goal", func(ctx context.Context, in *invocation) error {
		if !noExplore {
			in.examine(ctx)
		}
		return check(in)
	})
	command.Flags().BoolVar(&noExplore, "no-explore", false, "leave out the checks that search reachable states")
	return command
}

// examine adds what the reachable states show to the diagnostics.
func (in *invocation) examine(ctx context.Context) {
	working, end := in.showProgress(ctx, "Exploring")
	for _, file := range in.files {
		for _, subject := range file.Subjects {
			if task := subject.Examination(); !task.Done && task.Run(working) != nil {
				file.Diagnostics = append(file.Diagnostics,
					*source.Warningf(file.File.LineSpan(1), source.Undecided, "the states of %s were not explored: %v", subject.Name(), context.Cause(ctx)))
			}
		}
		file.Diagnostics = file.Examined()
	}
	end()
}

func check(in *invocation) error {
	report := in.report()
	if in.json {
		if err := in.printJSON(report); err != nil {
			return err
		}
	} else {
		for _, d := range report.Diagnostics {
			in.Println(d)
		}
		for _, invariant := range report.Invariants {
			in.Printf("%s is %s\n", invariant.Name, invariant)
		}
		count := map[advice.Status]int{}
		for _, goal := range report.Goals {
			count[goal.Status]++
		}
		in.Printf("%s: %d closed, %d open, %d undecided\n",
			advice.Plural(len(report.Goals), "goal"), count[advice.Closed], count[advice.Open], count[advice.Undecided])
	}
	for _, checked := range in.files {
		if slices.ContainsFunc(checked.Diagnostics, func(d source.Diagnostic) bool { return d.Severity <= source.Warning }) {
			return errFindings
		}
	}
	return nil
}

func (in *invocation) report() checkJSON {
	report := checkJSON{[]diagnosticJSON{}, []statusJSON{}, []reductionJSON{}, []advice.Invariant{}}
	listed := map[advice.Place]bool{}
	for _, checked := range in.files {
		file := checked.File
		path := in.show(file.Path)
		for _, d := range checked.Diagnostics {
			report.Diagnostics = append(report.Diagnostics,
				diagnosticJSON{path, file.Line(d.Span.Start), file.Column(d.Span.Start), d.Severity.String(), d.Code, d.Message})
		}
		for _, r := range checked.Reductions {
			report.Reductions = append(report.Reductions, reductionJSON{path, file.Line(r.Span.Start), r.Result, r.Sort})
		}
		if checked.Invariants != nil {
			for _, invariant := range checked.Invariants() {
				if invariant.File = in.show(invariant.File); !listed[invariant.Place] {
					listed[invariant.Place], report.Invariants = true, append(report.Invariants, invariant)
				}
			}
		}
		for _, claim := range checked.Claims {
			report.Goals = append(report.Goals, statusJSON{goalJSON{path, claim.Line, claim.Name}, claim.Status})
		}
	}
	return report
}

func (d diagnosticJSON) String() string {
	return fmt.Sprintf("%s:%d:%d: %s: %s [%s]", d.File, d.Line, d.Column, d.Severity, d.Message, d.Code)
}

// warnOfObstacles tells on standard error what keeps goals from being served.
func (in *invocation) warnOfObstacles() {
	for _, d := range in.report().Diagnostics {
		if d.Code == source.Syntax || d.Code == source.UnknownName || d.Code == source.Undecided && d.Severity == source.Warning.String() {
			in.PrintErrln(d)
		}
	}
}
