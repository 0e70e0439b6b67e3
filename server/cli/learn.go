package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
	"lemmata/server/advice/facts"
)

func learnCommand() *cobra.Command {
	var name string
	command := fileCommand("learn FILE...", "Find state patterns and conjecture invariants", func(ctx context.Context, in *invocation) error {
		in.warnOfObstacles()
		working, end := in.showProgress(ctx, "Learning")
		learned, err := in.learn(working, name)
		if end(); ctx.Err() != nil && learned == nil {
			learned, err = &advice.Learned{Patterns: []string{}, Invariants: []advice.Finding{}, Notes: []string{context.Cause(ctx).Error()}}, nil
		}
		if err != nil {
			return err
		}
		for _, note := range learned.Notes {
			in.PrintErrln("lemmata:", note)
		}
		if in.json {
			return in.printJSON(learned)
		}
		return in.printLearned(learned)
	})
	command.Flags().StringVar(&name, "module", "", "learn about this `module` or theory, and not the last one")
	return command
}

func (in *invocation) learn(ctx context.Context, name string) (*advice.Learned, error) {
	var tables []*source.File
	for _, file := range in.files {
		if workspace.IsFacts(file.File.Path) {
			tables = append(tables, file.File)
		}
	}
	if len(tables) == len(in.files) {
		return facts.Learn(ctx, tables)
	}
	subjects, err := in.subjects(name)
	if err != nil {
		return nil, err
	}
	return subjects[0].Learn(ctx)
}

// subjects returns the transition systems with a name, or all, those of the last file first. There is at least one.
func (in *invocation) subjects(name string) ([]advice.Subject, error) {
	var subjects []advice.Subject
	for _, file := range slices.Backward(in.files) {
		subjects = append(subjects, file.Subjects...)
	}
	if len(subjects) == 0 {
		return nil, errors.New("these files have no transition system: none has an initial state, actions and observers without an error")
	}
	var names []string
	for _, subject := range subjects {
		names = append(names, subject.Name())
	}
	if subjects = slices.DeleteFunc(subjects, func(s advice.Subject) bool { return s.Name() != cmp.Or(name, s.Name()) }); len(subjects) > 0 {
		return subjects, nil
	}
	return nil, fmt.Errorf("there is no transition system %s, only %s", name, strings.Join(slices.Compact(names), ", "))
}

func (in *invocation) printLearned(learned *advice.Learned) error {
	if len(learned.Table) > 0 {
		in.Printf("%s: %s explored. Each fits one of these patterns:\n\n", learned.Name, advice.Plural(learned.States, "state"))
		table := tabwriter.NewWriter(in.OutOrStdout(), 0, 0, 3, ' ', 0)
		for n, row := range learned.Table {
			number := ""
			if n > 0 {
				number = fmt.Sprint(n, ".")
			}
			fmt.Fprintln(table, strings.TrimRight(number+"\t"+strings.Join(row, "\t"), "\t"))
		}
		if err := table.Flush(); err != nil {
			return err
		}
		in.Println()
	} else if len(learned.Patterns) > 0 {
		in.Printf("%s: %s explored.\n\n", learned.Name, advice.Plural(learned.States, "state"))
	}
	if len(learned.Definitions) > 0 {
		in.Printf("Invented predicates:\n\n  %s\n\n", strings.Join(learned.Definitions, "\n  "))
	}
	if len(learned.Invariants) == 0 {
		in.Println("There is no conjecture.")
	} else {
		in.Print("Conjectures, tested and not proved:\n\n")
	}
	for n, invariant := range learned.Invariants {
		in.Printf("%3d. %s\n", n+1, invariant.Text)
	}
	return nil
}
