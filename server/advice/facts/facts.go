// Package facts advises on files of ground Prolog facts: it reports their
// errors, and conjectures what holds of them.
package facts

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/facts"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/learner/theory"
	"lemmata/server/advice"
)

// Bounds on learning.
const (
	maxFacts = 200_000
	// maxNamed is the most constants of a type whose constants formulas name.
	maxNamed = 12
	// There are fewer random theories where they would have more than maxDrawn facts.
	maxRandom, maxDrawn = 200, 1_000_000
	maxListed           = 30
)

var search = theory.Options{Rules: theory.AllRules, Size: 4, Arity: 3, Steps: 20_000_000}

// Check returns the report on the file at an absolute path.
func Check(snapshot *workspace.Snapshot, path string) (*advice.Report, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	return &advice.Report{File: file, Diagnostics: facts.Read(file).Diagnostics}, nil
}

// Learn returns conjectures about the facts of some files together. What is
// not stated is taken to be false.
func Learn(ctx context.Context, files []*source.File) (*advice.Learned, error) {
	learned := &advice.Learned{Patterns: []string{}, Invariants: []advice.Finding{}}
	var all []facts.Fact
	var names []string
	for _, file := range files {
		read, name := facts.Read(file), filepath.Base(file.Path)
		all, names = append(all, read.Facts...), append(names, name)
		if len(read.Diagnostics) > 0 {
			learned.Notes = append(learned.Notes, name+" has text that is not read as facts: `lemmata check` shows it")
		}
	}
	if learned.Name = strings.Join(names, ", "); len(all) > maxFacts {
		return nil, fmt.Errorf("%s: %s are more than the limit of %s", learned.Name, advice.Plural(len(all), "fact"), advice.Plural(maxFacts, "fact"))
	}
	database := facts.Tabulate(all)
	for _, r := range database.Relations {
		learned.States += len(r.Tuples)
	}
	background := backgroundOf(database)
	formed, err := theory.Form(ctx, background, search)
	if err != nil {
		return nil, err
	}
	random := background.Random(min(maxRandom, maxDrawn/max(learned.States, 1)))
	kept, err := formed.Prune(ctx, candidates(background, formed), random, maxListed)
	if err != nil {
		return nil, err
	}
	for _, c := range kept {
		learned.Invariants = append(learned.Invariants, advice.Finding{Text: write(database, background, formed.State(c)), Status: "tested"})
	}
	if formed.Limited {
		learned.Notes = append(learned.Notes, "the search reached its limit, so a longer conjecture may be missing")
	}
	return learned, nil
}

// backgroundOf leaves out the relations that name types. Constants stay out of
// formulas if they are many, or are the individuals that facts start with.
func backgroundOf(database *facts.Database) *theory.Background {
	b := &theory.Background{}
	for _, of := range database.Types {
		b.Types = append(b.Types, theory.Type{Name: of.Name, Size: len(of.Constants), Anonymous: len(of.Constants) > maxNamed})
	}
	for _, r := range database.Relations {
		first := &b.Types[r.Columns[0]]
		if len(r.Columns) == 1 && r.Name == first.Name {
			continue
		}
		relation := theory.Relation{Name: r.Name, Columns: r.Columns}
		for _, tuple := range r.Tuples {
			relation.Add(tuple...)
		}
		first.Anonymous, b.Relations = true, append(b.Relations, relation)
	}
	return b
}

// candidates returns the conjectures about individuals. Ahead of all is the best
// that defines each unary predicate by others, which such files are most read for.
func candidates(background *theory.Background, formed *theory.Theory) []theory.Conjecture {
	var definitions, others []theory.Conjecture
	defined := map[int]bool{}
	for _, c := range formed.Conjectures() {
		s := formed.State(c)
		switch left := s.Left; {
		case !slices.ContainsFunc(s.Types[:s.Free], func(of int) bool { return background.Types[of].Anonymous }):
		case s.Kind == theory.NonExistence && isOneAtom(left): // a constant is not in a column
		case s.Kind == theory.Equivalence && len(left.Arguments) == 1 && !defined[left.Relation] && !mentions(s.Right, left.Relation):
			definitions, defined[left.Relation] = append(definitions, c), true
		default:
			others = append(others, c)
		}
	}
	return append(definitions, others...)
}

func mentions(f *theory.Formula, relation int) bool {
	return f.Op == theory.Atom && f.Relation == relation ||
		slices.ContainsFunc(f.Parts, func(part *theory.Formula) bool { return mentions(part, relation) })
}
