// Package document says which formulas of a PVS file are proved.
//
// A formula is closed if its saved proof or its ProofLite script has no
// (postpone). Nothing is replayed.
package document

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
)

// Saved is a .prf file.
type Saved struct {
	entries map[[2]string]*proof.Saved
	// err is why some or all of it could not be read.
	err error
}

// ReadSaved reads the .prf file of a .pvs file. Having none is no error.
func ReadSaved(path string) *Saved {
	text, err := index.ReadSavedText(index.SavedPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return &Saved{}
	}
	entries, damage := proof.ReadSaved(text)
	saved := &Saved{entries: map[[2]string]*proof.Saved{}, err: errors.Join(err, damage)}
	for i, entry := range entries {
		saved.entries[[2]string{entry.Theory, entry.Formula}] = &entries[i]
	}
	return saved
}

// Abridged returns the file with each finished proof cut to one step. That
// says as much of what is proved, in a small part of the memory.
func (s *Saved) Abridged() *Saved {
	abridged := &Saved{entries: map[[2]string]*proof.Saved{}, err: s.err}
	for key, entry := range s.entries {
		kept := *entry
		if proof.IsFinished(entry.Strategy.Steps()) {
			kept = proof.Saved{Strategy: proof.Strategy{proof.Command("propax")}}
		}
		abridged.entries[[2]string{strings.Clone(key[0]), strings.Clone(key[1])}] = &kept
	}
	return abridged
}

// Of returns the saved proof of a formula, or nil.
func (s *Saved) Of(theory, formula string) *proof.Saved { return s.entries[[2]string{theory, formula}] }

// Document is a parsed file with the state of its formulas.
type Document struct {
	Syntax      *syntax.File
	Scripts     []*proof.Script
	Formulas    []*Formula
	Diagnostics []source.Diagnostic

	// blamedSaved is set once a diagnostic says that the .prf file cannot be read.
	blamedSaved bool
}

// Formula is one that needs a proof.
type Formula struct {
	*syntax.Decl
	// Theory is the index of its theory in the file, and Position its own in that.
	Theory, Position int
	// Script and Saved may be nil.
	Script *proof.Script
	Saved  *proof.Saved
	// Steps are those of a finished saved proof, or else of the script, or else of
	// the saved proof.
	Steps []proof.Step

	Closed bool
	// Undecided is set if an error hides its statement or its proof.
	Undecided bool
	// endsInScript is set if a stray quotation mark has made it run on into one.
	endsInScript bool
}

// Read works out the state of each formula.
func Read(file *source.File, saved *Saved) *Document {
	d := &Document{Syntax: syntax.Parse(file)}
	d.Scripts, d.Diagnostics = proof.ReadScripts(file)
	d.Diagnostics = append(d.Diagnostics, d.Syntax.Diagnostics...)
	for n, theory := range d.Syntax.Theories {
		scriptFor := proof.ScriptFinder(d.Scripts, theory.Span)
		for position, decl := range theory.Decls {
			if decl.Kind != syntax.Formula || decl.IsAxiom() {
				continue
			}
			f := &Formula{
				Decl: decl, Theory: n, Position: position,
				Script: scriptFor(decl.Name), Saved: saved.Of(theory.Name, decl.Name),
				endsInScript: strings.HasPrefix(strings.TrimSpace(file.Slice(file.LineSpan(file.Line(decl.Span.End)))), proof.Marker),
			}
			d.judge(f, saved)
			d.Formulas = append(d.Formulas, f)
		}
	}
	return d
}

func (d *Document) judge(f *Formula, saved *Saved) {
	if f.Saved != nil && len(f.Saved.Strategy) > 0 {
		f.Steps = proof.Strategy{f.Saved.Strategy.Form()}.Steps()
		f.Closed = proof.IsFinished(f.Steps)
	}
	if f.Script != nil && !f.Script.Broken && !f.Closed {
		f.Steps = f.Script.Strategy.Steps()
		f.Closed = len(proof.Postponed(f.Steps)) == 0
	}
	switch {
	case f.Body == nil, !f.Closed && f.Script != nil && f.Script.Broken:
		f.Closed, f.Undecided = false, true
	case f.Closed:
	case saved.err != nil && f.Saved == nil:
		if f.Undecided = true; !d.blamedSaved {
			name := filepath.Base(index.SavedPath(d.Syntax.Source.Path))
			d.Diagnostics = append(d.Diagnostics, *source.Warningf(f.NameSpan, source.Undecided,
				"undecided: %s may have its proof, and those of the formulas below, but cannot be read: %v", name, saved.err))
		}
		d.blamedSaved = true
	default:
		for _, goal := range f.Goals() {
			message := "open goal: " + f.Name + " has no finished proof"
			if goal.Span != f.NameSpan {
				message = "open goal: this part of the proof of " + f.Name + " is postponed"
			}
			d.Diagnostics = append(d.Diagnostics, *source.Warningf(goal.Span, source.OpenGoal, "%s", message))
		}
	}
}

// Goal is a formula, or one (postpone) of its script.
type Goal struct {
	Span source.Span
	// Step is the index of the (postpone) among the formula's Steps, or -1.
	Step int
}

// Goals returns one for each (postpone) of the formula's own script, or else
// the formula itself.
func (f *Formula) Goals() (goals []Goal) {
	postponed := proof.Postponed(f.Steps)
	switch {
	case len(postponed) == 0:
		return []Goal{{f.NameSpan, -1}}
	case f.Script == nil || f.Script.IsShared():
		return []Goal{{f.NameSpan, postponed[0]}}
	}
	for _, step := range postponed {
		goals = append(goals, Goal{f.Steps[step].Span, step})
	}
	return goals
}

// MayEdit reports whether a step can be added without putting a proof at risk.
// proveit writes a script over the saved proof, and a shared script is other
// formulas' too.
func (f *Formula) MayEdit() bool {
	if f.Closed || f.Undecided || f.endsInScript {
		return false
	}
	if f.Script != nil {
		return !f.Script.IsShared()
	}
	return f.Saved == nil || !f.Saved.OtherFinished
}
