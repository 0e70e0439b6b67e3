package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace/parallel"
	"lemmata/server/advice"
	"lemmata/server/advice/diagram"
)

// modelsJSON lists the models. If there is just one, or else a process, that is at the top level too.
type modelsJSON struct {
	*advice.Model
	Models []modelJSON `json:"models"`
}

type modelJSON struct {
	File string `json:"file"`
	advice.Model
}

var diagramFormats = map[string]func(*diagram.Graph) string{"mermaid": (*diagram.Graph).Mermaid, "dot": (*diagram.Graph).DOT}

func modelCommand() *cobra.Command {
	var format string
	command := fileCommand("model PATH...", "Show processes as programs, draw scenarios and lemmas, or compare two GKAT programs", func(ctx context.Context, in *invocation) error {
		return model(ctx, in, format)
	})
	command.Flags().StringVar(&format, "format", "", "print only the diagrams, as `mermaid` or dot; all else goes to standard error")
	return command
}

func model(ctx context.Context, in *invocation, format string) error {
	if format != "" && diagramFormats[format] == nil {
		return fmt.Errorf("--format is mermaid or dot, not %q", format)
	}
	in.warnOfObstacles()
	models, failure := in.models(ctx)
	if in.json {
		all := modelsJSON{Models: models}
		if i := slices.IndexFunc(models, func(m modelJSON) bool { return len(models) == 1 || m.Kind == advice.OfProcess }); i >= 0 {
			all.Model = &models[i].Model
		}
		failure = errors.Join(failure, in.printJSON(all))
	} else {
		for _, m := range models {
			in.printModel(m, format)
		}
	}
	if failure == nil && slices.ContainsFunc(models, modelJSON.Differs) {
		return errFindings
	}
	return failure
}

// models returns those of all files. One that fails does not keep back the others.
func (in *invocation) models(ctx context.Context) ([]modelJSON, error) {
	found, failures := make([][]advice.Model, len(in.files)), make([]error, len(in.files))
	_ = parallel.Each(context.WithoutCancel(ctx), len(in.files), func(i int) { // at the time limit each file says so itself
		report := in.files[i]
		if report.Models != nil {
			found[i], failures[i] = report.Models(ctx)
		}
		if len(found[i]) == 0 && slices.ContainsFunc(report.Diagnostics, func(d source.Diagnostic) bool { return d.Code == source.Syntax }) {
			failures[i] = errors.New("it does not parse")
		}
	})
	models := []modelJSON{}
	for i, report := range in.files {
		path := in.show(report.File.Path)
		for _, m := range found[i] {
			// A file that imports a system has its processes too.
			if m.Kind != advice.OfProcess || !slices.ContainsFunc(models, func(known modelJSON) bool { return reflect.DeepEqual(known.Model, m) }) {
				models = append(models, modelJSON{path, m})
			}
		}
		if failures[i] != nil {
			failures[i] = fmt.Errorf("%s: %w", path, failures[i])
		}
	}
	failure := errors.Join(failures...)
	if failure == nil && len(models) == 0 {
		failure = errors.New("there is nothing to model in these files")
	}
	return models, failure
}

func (in *invocation) printModel(m modelJSON, format string) {
	draw, out := diagramFormats[format], in.ErrOrStderr()
	if draw == nil {
		draw, out = (*diagram.Graph).Mermaid, in.OutOrStdout()
	}
	title := strings.TrimSuffix(m.File+": "+m.Name, ": ")
	switch {
	case m.Differs():
		fmt.Fprintf(out, "%s: not equivalent: %s\n", title, m.Witness)
	case m.Equivalent != nil:
		fmt.Fprintf(out, "%s: equivalent\n", title)
	}
	if m.Queries > 0 {
		fmt.Fprintf(out, "%s: learned (queries: %d membership, %d equivalence)\n", title, m.Queries, m.Hypotheses)
	}
	for _, note := range m.Notes {
		fmt.Fprintf(out, "%s: %s\n", title, note)
	}
	if m.Program != "" {
		fmt.Fprintf(out, "\n%s\n\n", m.Program)
	}
	if m.Diagram != nil {
		if m.Queries == 0 {
			fmt.Fprintf(out, "%s:\n", title)
		}
		fmt.Fprint(in.OutOrStdout(), draw(m.Diagram))
	}
}
