package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"lemmata/analysis/workspace"
)

// invocation is one run of a command over some files.
type invocation struct {
	*cobra.Command
	flags
	snapshot *workspace.Snapshot
	files    []*workspace.Checked
	// given has each file's path as the user wrote it, by its absolute path.
	given map[string]string
}

// open finds and checks the files that args stand for.
func (in *invocation) open(ctx context.Context, args []string) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(here, path)
	}
	options := workspace.Options{Roots: []string{here}}
	for _, path := range in.load {
		options.Load = append(options.Load, absolute(path))
	}
	in.given = map[string]string{}
	var paths []string
	for _, arg := range args {
		found, isFolder, err := expand(arg)
		if err != nil {
			return err
		}
		if isFolder {
			options.Roots = append(options.Roots, absolute(arg))
		} else {
			options.Order = append(options.Order, absolute(arg))
		}
		for _, path := range found {
			if _, repeated := in.given[absolute(path)]; !repeated {
				in.given[absolute(path)], paths = path, append(paths, absolute(path))
			}
		}
	}
	in.snapshot = workspace.New().Snapshot(options)
	for _, path := range options.Load {
		if _, err := in.snapshot.Syntax(path); err != nil {
			return err
		}
	}
	for _, path := range paths {
		checked, err := in.snapshot.Check(ctx, path)
		if checked == nil { // at the time limit there is a result too
			return err
		}
		in.files = append(in.files, checked)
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
			err = fmt.Errorf("there is no .cafe or .mod file below %s", arg)
		}
		return paths, true, err
	case !workspace.IsCafeOBJ(arg):
		return nil, false, fmt.Errorf("%s is not a CafeOBJ file: its name must end in .cafe or .mod", arg)
	}
	return []string{arg}, false, nil
}

// show returns a path as the user wrote it or, for another file, as they would.
func (in *invocation) show(path string) string {
	if given, ok := in.given[path]; ok {
		return given
	}
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// goalJSON is what every command says of a goal.
type goalJSON struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

func (in *invocation) describe(goal workspace.Reduction) goalJSON {
	return goalJSON{in.show(goal.File().Path), goal.Line(), goal.Name}
}
