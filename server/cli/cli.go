// Package cli is the command line: it reads arguments, asks packages workspace
// and advice, and prints their answers as text or as JSON.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"lemmata/analysis/workspace"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	exitOK = iota
	exitFindings
	exitUsage
)

// errFindings makes the exit status 1. What was found has been printed.
var errFindings = errors.New("findings")

// Run runs the command that args name, and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.ReadCloser, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "lemmata",
		Short:         "Finds, checks and invents lemmas for CafeOBJ and PVS proofs",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(checkCommand(), suggestCommand(), fixCommand(), learnCommand(), proveCommand(), modelCommand(), evalCommand(), serveCommand(stdin, stdout))
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		root.PrintErrln("lemmata:", err)
		return exitUsage
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}

// flags are those that every command but serve takes.
type flags struct {
	json         bool
	load         []string
	libraries    []string
	timeout      time.Duration
	size, states int
}

// fileCommand returns a command that checks the files it is given, and then
// passes them to run.
func fileCommand(use, short string, run func(context.Context, *invocation) error) *cobra.Command {
	return newCommand(use, short, func(ctx context.Context, in *invocation, args []string) error {
		if err := in.open(ctx, args); err != nil {
			return err
		}
		err := run(ctx, in)
		if len(in.unreadable) > 0 && errors.Is(err, errFindings) {
			err = nil // the worse status wins
		}
		return errors.Join(append(in.unreadable, err)...)
	})
}

// newCommand returns one that takes the common flags.
func newCommand(use, short string, run func(context.Context, *invocation, []string) error) *cobra.Command {
	var f flags
	command := &cobra.Command{
		Use: use, Short: short, Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			if f.timeout > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeoutCause(ctx, f.timeout, fmt.Errorf("stopped at the time limit of %v", f.timeout))
				defer cancel()
			}
			for _, library := range f.libraries {
				if _, err := os.ReadDir(library); err != nil {
					return err
				}
			}
			if err := (workspace.Settings{Size: f.size, States: f.states}).Validate(); err != nil {
				return err
			}
			in, err := newInvocation(ctx, command, f)
			if err != nil {
				return err
			}
			return run(ctx, in, args)
		},
	}
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
	command.Flags().StringArrayVar(&f.load, "load", nil, "read this CafeOBJ `file` first, and do not report on it (repeatable)")
	command.Flags().StringArrayVar(&f.libraries, "library", nil, "the root `folder` of PVS libraries, such as NASALib or PVS's own lib (repeatable)")
	command.Flags().DurationVar(&f.timeout, "timeout", 0, "stop after this long, such as 30s, and report what is known")
	command.Flags().IntVar(&f.size, "size", 0, "explore instances with this many elements of each open sort, and up to three more (2)")
	command.Flags().IntVar(&f.states, "states", 0, "explore this many states of each smaller instance, and eight times as many of a larger one (384)")
	return command
}

func (in *invocation) printJSON(value any) error {
	encoder := json.NewEncoder(in.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
