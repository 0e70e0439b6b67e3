package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/analysis/workspace/parallel"
	"lemmata/server/advice"
	"lemmata/server/advice/languages"
)

// invocation is one run of a command over some files.
type invocation struct {
	*cobra.Command
	flags
	here    string
	options workspace.Options
	checker *languages.Checker
	files   []*advice.Report
	// given has each file's path as the user wrote it, by its absolute path.
	given map[string]string
	// unreadable has an error for each input that has been left out.
	unreadable []error
}

func newInvocation(ctx context.Context, command *cobra.Command, f flags) (*invocation, error) {
	here, err := os.Getwd()
	return &invocation{
		Command: command, flags: f, here: here, given: map[string]string{},
		options: workspace.Options{Roots: []string{here}, Settings: []workspace.Settings{workspace.Settings{Load: f.load, Libraries: f.libraries, Size: f.size, States: f.states}.From(here)}},
		checker: languages.New(ctx, cache.Open(), func(message string) { command.PrintErrln("lemmata:", message) }),
	}, err
}

func (in *invocation) absolute(path string) string {
	return workspace.Absolute(in.here, []string{path})[0]
}

// open finds and checks the files that args stand for.
func (in *invocation) open(ctx context.Context, args []string) error {
	var paths []string
	for _, arg := range args {
		found, isFolder, err := expand(arg)
		if len(found) == 0 {
			return err
		} else if err != nil {
			in.unreadable = append(in.unreadable, err)
		}
		if isFolder {
			in.options.Roots = append(in.options.Roots, in.absolute(arg))
		} else if workspace.IsCafeOBJ(arg) {
			in.options.Order = append(in.options.Order, in.absolute(arg))
		}
		for _, path := range found {
			if _, repeated := in.given[in.absolute(path)]; !repeated {
				in.given[in.absolute(path)], paths = path, append(paths, in.absolute(path))
			}
		}
	}
	snapshot := workspace.New().Snapshot(in.options)
	for _, path := range in.options.Settings[0].Load {
		if _, err := snapshot.Syntax(path); err != nil {
			return err
		}
	}
	ctx, end := in.showProgress(ctx, "Checking")
	defer end()
	in.files = make([]*advice.Report, len(paths))
	failures := make([]error, len(paths))
	_ = parallel.Each(context.WithoutCancel(ctx), len(paths), func(i int) { // at the time limit there is a result too
		if report, err := in.checker.Check(ctx, snapshot, paths[i]); report != nil {
			in.files[i] = report
		} else {
			failures[i] = err
		}
	})
	for i, failure := range failures {
		// The files that are named may depend on each other, and a folder may hold anything.
		if failure != nil && slices.Contains(args, in.given[paths[i]]) {
			return failure
		} else if failure != nil {
			in.unreadable = append(in.unreadable, failure)
		}
	}
	if in.files = slices.DeleteFunc(in.files, func(report *advice.Report) bool { return report == nil }); len(in.files) == 0 {
		return errors.Join(in.unreadable...)
	}
	return nil
}

// expand returns the files that an argument stands for.
func expand(arg string) (paths []string, isFolder bool, err error) {
	info, err := os.Stat(arg)
	switch {
	case err != nil:
		return nil, false, err
	case info.IsDir():
		if paths, err = workspace.FilesBelow(arg); err == nil && len(paths) == 0 {
			err = fmt.Errorf("there is no .cafe, .mod, .pvs, .lts, .gkat or .pl file below %s", arg)
		}
		return paths, true, err
	case !workspace.IsSource(arg):
		return nil, false, fmt.Errorf("%s is not a CafeOBJ, PVS, scenario, GKAT or Prolog file: its name must end in .cafe, .mod, .pvs, .lts, .gkat or .pl", arg)
	}
	return []string{arg}, false, nil
}

// show returns a path as the user wrote it or, for another file, as they would.
func (in *invocation) show(path string) string {
	if given, ok := in.given[path]; ok {
		return given
	}
	if relative, err := filepath.Rel(in.here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// goalJSON is what every command says of a goal.
type goalJSON struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

func (in *invocation) describe(report *advice.Report, goal *advice.Goal) goalJSON {
	return goalJSON{in.show(report.File.Path), report.File.Line(goal.Span.Start), goal.Name}
}
