package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/selectors"
	"lemmata/selectors/evaluation"
	"lemmata/server/advice"
	"lemmata/server/advice/pvs"
)

// filteredGoals is how many goals the table of filters has: each ranks every
// formula eight times.
const filteredGoals = 300

type evalFlags struct {
	sequents, plot, train, truth string
	selectors                    []string
	sample                       int
}

type evalJSON struct {
	Formulas int                      `json:"formulas"`
	Proofs   int                      `json:"proofs"`
	Uses     int                      `json:"uses"`
	Scores   []evaluation.Score       `json:"scores"`
	Filters  []evaluation.FilterScore `json:"filters"`
}

func evalCommand() *cobra.Command {
	var f evalFlags
	command := newCommand("eval DIR", "Replay the proofs of a PVS library and score every selector", f.run)
	command.Args = cobra.ExactArgs(1)
	command.Flags().StringArrayVar(&f.selectors, "selector", nil, "score only this selector (repeatable)")
	command.Flags().IntVar(&f.sample, "sample", 0, "score only this many goals, always the same ones")
	command.Flags().StringVar(&f.sequents, "sequents", "", "also score the recorded sequents in this JSON Lines `file`")
	command.Flags().StringVar(&f.plot, "plot", "", "draw recall against the number of suggestions in this SVG `file`")
	command.Flags().StringVar(&f.truth, "truth", "", "write the lemmas that each proof uses to this JSON Lines `file`")
	command.Flags().StringVar(&f.train, "train", "", "first train the ranker with xgboost, and write its models to this `file`")
	return command
}

func (f *evalFlags) run(ctx context.Context, in *invocation, args []string) error {
	contenders, err := f.contenders()
	if err != nil {
		return err
	}
	replay, err := f.replay(ctx, in, args[0])
	if err != nil {
		return err
	}
	report, truth := evalJSON{Formulas: len(replay.Library.Facts)}, &bytes.Buffer{}
	for _, q := range replay.Scored(math.MaxInt) {
		if q.Kind == evaluation.Statement {
			report.Proofs, report.Uses = report.Proofs+1, report.Uses+len(q.Used)
			if f.truth != "" {
				writeTruth(truth, replay, q)
			}
		}
	}
	if err := save(f.truth, truth.Bytes()); err != nil {
		return err
	}
	models, err := f.models(ctx, in, replay)
	if err != nil {
		return err
	}
	limit := math.MaxInt
	if f.sample > 0 {
		limit = f.sample
	}
	questions := replay.Scored(limit)
	filtered := slices.DeleteFunc(replay.Scored(min(limit, filteredGoals)), func(q evaluation.Question) bool {
		return q.Kind != evaluation.MidProof || len(f.selectors) > 0
	})
	scoring, end := in.showProgress(ctx, "Scoring")
	report.Scores = append([]evaluation.Score{}, replay.Score(scoring, questions, contenders, models)...)
	report.Filters = append([]evaluation.FilterScore{}, replay.ScoreFilters(scoring, filtered, models)...)
	end()
	if ctx.Err() != nil {
		in.PrintErrf("lemmata: %v; the scores are of the goals that were reached\n", context.Cause(ctx))
	}
	if err := save(f.plot, []byte(evaluation.Plot(report.Scores))); err != nil {
		return err
	}
	if in.json {
		return in.printJSON(report)
	}
	return report.print(in.OutOrStdout())
}

func (f *evalFlags) contenders() (contenders []evaluation.Contender, err error) {
	chosen := selectors.Selectors
	if len(f.selectors) > 0 {
		chosen = make([]selectors.Selector, len(f.selectors))
		for i, name := range f.selectors {
			if chosen[i], err = selectors.ParseSelector(name); err != nil {
				return nil, err
			}
		}
	}
	for _, selector := range chosen {
		contenders = append(contenders, evaluation.Contender{Selector: selector, Reach: selectors.VisibleProofs})
	}
	if slices.Contains(chosen, selectors.Best) {
		contenders = append(contenders, evaluation.Contender{Selector: selectors.Best, Reach: selectors.IndependentProofs},
			evaluation.Contender{Selector: selectors.Best, Reach: selectors.NoProofs})
	}
	return contenders, nil
}

func (f *evalFlags) replay(ctx context.Context, in *invocation, folder string) (*pvs.Replay, error) {
	if _, isFolder, err := expand(folder); err != nil {
		return nil, err
	} else if !isFolder {
		return nil, fmt.Errorf("%s is not a folder", folder)
	}
	settings, err := workspace.New().Snapshot(in.options).Settings(filepath.Join(in.absolute(folder), "any.pvs"))
	if err != nil {
		return nil, err
	}
	replay, err := in.checker.PVS.Replay(ctx, in.absolute(folder), settings.Libraries)
	if err != nil || f.sequents == "" {
		return replay, err
	}
	file, err := source.Read(f.sequents)
	if err != nil {
		return nil, err
	}
	for n, line := range strings.Split(file.Text, "\n") {
		var recorded pvs.RecordedSequent
		if line = strings.Trim(line, "\ufeff \t\r"); line == "" {
			continue
		}
		if err = json.Unmarshal([]byte(line), &recorded); err == nil {
			err = replay.AddSequent(recorded)
		}
		if err != nil {
			in.PrintErrf("%s:%d: left out: %v\n", f.sequents, n+1, err)
		}
	}
	return replay, nil
}

func (f *evalFlags) models(ctx context.Context, in *invocation, replay *pvs.Replay) ([]*selectors.Model, error) {
	if f.train == "" {
		return selectors.TrainedModels(), nil
	}
	ctx, end := in.showProgress(ctx, "Training")
	models, err := replay.Train(ctx)
	end()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if err := selectors.WriteModels(&data, models); err != nil {
		return nil, err
	}
	return models, save(f.train, data.Bytes())
}

func writeTruth(w *bytes.Buffer, replay *pvs.Replay, q evaluation.Question) {
	row := struct {
		pvs.Declaration
		Uses []pvs.Declaration `json:"uses"`
	}{Declaration: replay.Declaration(q.Goal)}
	for _, id := range q.Used {
		row.Uses = append(row.Uses, replay.Declaration(id))
	}
	_ = json.NewEncoder(w).Encode(row) // strings and numbers, into memory
}

// save does nothing if there is no path.
func save(path string, content []byte) error {
	if path == "" {
		return nil
	}
	return os.WriteFile(path, content, 0o666)
}

func (r evalJSON) print(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s that cite others, %s\n", advice.Plural(r.Formulas, "formula"), advice.Plural(r.Proofs, "proof"), advice.Plural(r.Uses, "use"))
	for i, s := range r.Scores {
		if i == 0 || s.Query != r.Scores[i-1].Query {
			fmt.Fprintf(&text, "\n%s, %s\trecall@1\trecall@10\trecall@100\thit@10\tMRR\tms\n", s.Query, advice.Plural(s.Goals, "goal"))
		}
		fmt.Fprintf(&text, "%s\t%.1f\t%.1f\t%.1f\t%.1f\t%.3f\t%.1f\n", s.Selector, 100*s.Recall1, 100*s.Recall10, 100*s.Recall100, 100*s.Hit10, s.MRR, s.Milliseconds)
	}
	for i, s := range r.Filters {
		if i == 0 {
			text.WriteString("\nmid-proof, all formulas\taccuracy\trelative rank\tpassing set\tarea\tseconds\n")
		}
		fmt.Fprintf(&text, "%s\t%.1f%%\t%.2f%%\t%.1f\t%.3f\t%.3f\n", s.Method, 100*s.Accuracy, 100*s.RelativeRank, s.PassingSet, s.Area, s.Seconds)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, text.String())
	return errors.Join(err, table.Flush())
}
