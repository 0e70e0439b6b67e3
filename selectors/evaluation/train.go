package evaluation

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
	"lemmata/selectors"
)

// Folds is how many parts the libraries are dealt into. Each model leaves one out.
const Folds = 3

// folds deals the groups out evenly: first by their sequents, which are scarce.
func (c *Corpus) folds() map[string]int {
	type load struct{ sequents, others int }
	loads := map[string]load{}
	for _, q := range c.Questions {
		l := loads[q.Group]
		if q.Kind == Sequent {
			l.sequents++
		} else {
			l.others++
		}
		loads[q.Group] = l
	}
	var totals [Folds]load
	foldOf := map[string]int{}
	for _, group := range slices.SortedFunc(maps.Keys(loads), func(a, b string) int {
		return cmp.Or(loads[b].sequents-loads[a].sequents, loads[b].others-loads[a].others, cmp.Compare(a, b))
	}) {
		l := loads[group]
		fold := slices.Index(totals[:], slices.MinFunc(totals[:], func(a, b load) int { return cmp.Or(l.sequents*(a.sequents-b.sequents), a.others-b.others) }))
		foldOf[group], totals[fold] = fold, load{totals[fold].sequents + l.sequents, totals[fold].others + l.others}
	}
	return foldOf
}

// Train returns a model for each fold, made by the xgboost program.
func (c *Corpus) Train(ctx context.Context) (models []*selectors.Model, err error) {
	foldOf := c.folds()
	if len(foldOf) < Folds {
		return nil, fmt.Errorf("training needs proofs in at least %d top-level libraries, and there are %d", Folds, len(foldOf))
	}
	folder, err := os.MkdirTemp("", "lemmata-training")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	var parts []string
	meter := progress.Expect(ctx, 2*Folds)
	for fold := range Folds {
		parts = append(parts, filepath.Join(folder, fmt.Sprint("fold", fold)))
		if err := c.writeExamples(ctx, parts[fold], func(q Question) bool { return foldOf[q.Group] == fold }); err != nil {
			return nil, err
		}
		meter.Step()
	}
	for fold := range Folds {
		model, err := boost(ctx, folder, slices.Delete(slices.Clone(parts), fold, fold+1))
		if err != nil {
			return nil, err
		}
		for _, q := range c.Questions {
			if foldOf[q.Group] != fold {
				model.Trained = append(model.Trained, q.Theory)
			}
		}
		slices.Sort(model.Trained)
		model.Trained = slices.Compact(model.Trained)
		models = append(models, model)
		meter.Step()
	}
	return models, nil
}

func (c *Corpus) writeExamples(ctx context.Context, path string, wanted func(Question) bool) error {
	const batch = 256
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for start := 0; start < len(c.Questions) && err == nil; start += batch {
		texts := make([][]byte, min(batch, len(c.Questions)-start))
		err = parallel.Each(ctx, len(texts), func(i int) {
			if wanted(c.Questions[start+i]) {
				texts[i] = c.examples(start + i)
			}
		})
		_, _ = out.Write(slices.Concat(texts...)) // Flush reports any failure
	}
	return errors.Join(err, out.Flush(), file.Close())
}

// reaches are drawn from evenly. Users have the widest one, or no proofs at all.
var reaches = []selectors.Reach{
	selectors.NoProofs, selectors.IndependentProofs, selectors.IndependentProofs, selectors.VisibleProofs,
	selectors.VisibleProofs, selectors.VisibleProofs, selectors.VisibleProofs, selectors.VisibleProofs,
	selectors.VisibleProofs, selectors.VisibleProofs, selectors.VisibleProofs, selectors.VisibleProofs,
}

// examples returns, in the LIBSVM format, the rows of the facts that were used
// for a question and of some that were not.
func (c *Corpus) examples(number int) (text []byte) {
	q, dice := c.Questions[number], random(number)
	query := q.Ask(reaches[dice.IntN(len(reaches))])
	query.Unimported = nil                             // no proof uses one, which says nothing against them
	if len(query.Teachers) == 0 && dice.IntN(2) == 0 { // a beginner has one theory
		query.Candidates = slices.DeleteFunc(query.Candidates, func(other selectors.Candidate) bool { return c.Library.Facts[other.ID].Theory != query.Theory })
	}
	shortlist := c.Library.Shortlist(query)
	if len(placesOf(q.Used, shortlist.IDs)) == 0 {
		return nil
	}
	for place, id := range shortlist.IDs {
		label := 0
		if slices.Contains(q.Used, id) {
			label = 1
		} else if dice.Float64() >= selectors.ShareTrainedOn(place) {
			continue
		}
		text = fmt.Appendf(text, "%d qid:%d", label, number)
		for signal, value := range shortlist.Rows[place] {
			if value != 0 {
				text = strconv.AppendInt(append(text, ' '), int64(signal), 10)
				text = strconv.AppendFloat(append(text, ':'), float64(value), 'g', -1, 32)
			}
		}
		text = append(text, '\n')
	}
	return text
}
