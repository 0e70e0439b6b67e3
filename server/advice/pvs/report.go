package pvs

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// opened is a document with what has been worked out about it.
type opened struct {
	*document.Document
	saved      *document.Saved
	savedStamp source.Stamp
	libraries  []string
	folder     string
	holding    func() *holding
	words      func() []syntax.Word
}

func (o *opened) read(file *source.File, saved *document.Saved) {
	o.Document, o.words = document.Read(file, saved), sync.OnceValue(func() []syntax.Word { return syntax.Words(file) })
}

// open reads again only what has changed since the last time.
func (a *Advisor) open(snapshot *workspace.Snapshot, file *source.File, libraries []string) *opened {
	o := &opened{savedStamp: snapshot.Stamp(index.SavedPath(file.Path)), libraries: libraries, folder: source.Real(filepath.Dir(file.Path))}
	old, known := a.documents.Get(file.Path)
	if known = known && slices.Equal(old.libraries, libraries); known && old.savedStamp == o.savedStamp {
		if o.saved = old.saved; old.Syntax.Source.Text == file.Text {
			return old
		}
	} else {
		o.saved = document.ReadSaved(file.Path).Abridged()
	}
	folder := o.folder
	if o.holding = sync.OnceValue(func() *holding { return a.holdingFor(folder, libraries) }); known {
		o.holding = old.holding
	}
	o.read(file, o.saved)
	a.documents.Add(file.Path, o)
	return o
}

func (a *Advisor) deskOf(ctx context.Context, o *opened) (*desk, error) {
	c, err := a.catalogue(ctx, o.holding(), o.folder)
	if err != nil {
		return nil, err
	}
	return a.linked(c, o.Syntax).desk(), nil
}

// linking is a file whose imports have been found in a catalogue.
type linking struct {
	catalogue *catalogue
	tree      *syntax.File
	theories  []*theory.Theory
	desk      func() *desk
}

func (a *Advisor) linked(c *catalogue, tree *syntax.File) *linking {
	l := a.latest.Load()
	if l == nil || l.catalogue != c || l.tree != tree {
		l = &linking{catalogue: c, tree: tree, theories: c.Open(tree)}
		l.desk = sync.OnceValue(func() *desk {
			d := c.newDesk(l.theories, a.latestDesk.Load())
			a.latestDesk.Store(d)
			return d
		})
		a.latest.Store(l)
	}
	return l
}

// Check says which formulas of a file are proved. It needs no library.
func (a *Advisor) Check(snapshot *workspace.Snapshot, path string) (*advice.Report, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	settings, badSettings := snapshot.Settings(path)
	o := a.open(snapshot, file, settings.Libraries)
	report := &advice.Report{File: file, Diagnostics: append(a.imports.Cycles(snapshot, o.Syntax), o.Diagnostics...)}
	if badSettings != nil {
		report.Diagnostics = append(report.Diagnostics, *source.Errorf(file.LineSpan(1), source.Syntax, "%v", badSettings))
	}
	slices.SortStableFunc(report.Diagnostics, func(x, y source.Diagnostic) int { return cmp.Compare(x.Span.Start, y.Span.Start) })
	subjects := a.subjectsOf(snapshot, o.Syntax, settings)
	review(report, subjects)
	for _, f := range o.Formulas {
		machine, claim := claimAt(subjects, f.NameSpan)
		status := statusOf(f)
		report.Claims = append(report.Claims, advice.Claim{Name: f.Name, Line: file.Line(f.NameSpan.Start), Status: status})
		for _, goal := range f.Goals() {
			report.Goals = append(report.Goals, (&request{Advisor: a, opened: o, formula: f, goal: goal, machine: machine, claim: claim}).describe(status))
		}
	}
	return report, nil
}

func statusOf(f *document.Formula) advice.Status {
	switch {
	case f.Closed:
		return advice.Closed
	case f.Undecided:
		return advice.Undecided
	}
	return advice.Open
}

func (r *request) describe(status advice.Status) *advice.Goal {
	f, file := r.formula, r.Syntax.Source
	goal := &advice.Goal{Name: f.Name, Status: status, Span: r.goal.Span, Extent: f.Span, Context: f.Span}
	goal.Assumptions = func() []string { return r.sequentFormulas(true) }
	if f.Script != nil && !f.Script.IsShared() {
		goal.Context = f.Script.Span
	}
	if f.Body == nil {
		return goal
	}
	goal.Adviser, goal.Remaining = r, file.Dedented(f.Body.Span)
	if r.sequent != nil {
		goal.Remaining = cmp.Or(strings.Join(r.sequentFormulas(false), " OR "), "FALSE")
	}
	goal.ForSequents = func(text string) (goals []*advice.Goal) {
		sequents, own := proof.ReadSequents(text), f.Goals()
		for i := range sequents {
			live := *r
			if live.sequent = &sequents[i]; len(sequents) == len(own) {
				live.goal = own[i]
			}
			goals = append(goals, live.describe(status))
		}
		return goals
	}
	return goal
}

func (r *request) sequentFormulas(hypotheses bool) (texts []string) {
	if r.sequent == nil {
		return nil
	}
	for _, formula := range r.sequent.Formulas {
		if formula.Hypothesis == hypotheses {
			texts = append(texts, formula.Text)
		}
	}
	return texts
}

// dumpedSequent returns the one that PVS left for the goal, if it left one for
// each goal of the formula after the file was last saved.
func (r *request) dumpedSequent() *proof.Sequent {
	file, goals := r.Syntax.Source.Path, r.formula.Goals()
	path := filepath.Join(filepath.Dir(file), r.Syntax.Theories[r.formula.Theory].Name+"-"+r.formula.Name+".sequents")
	if r.formula.Closed || source.StampOf(path).Time < source.StampOf(file).Time {
		return nil
	}
	dump, err := source.Read(path)
	if err != nil {
		return nil
	}
	// A saved proof is one goal, at its first (postpone).
	if sequents := proof.ReadSequents(dump.Text); len(sequents) == len(goals) || len(sequents) > 0 && r.formula.Script == nil {
		return &sequents[slices.Index(goals, r.goal)]
	}
	return nil
}
