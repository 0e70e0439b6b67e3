// Package selectors ranks known facts by how likely they are to help a goal.
//
// It has Sledgehammer's three selectors. MePo follows shared features outwards
// from the goal. MaSh learns from finished proofs, by nearest neighbours or by
// naive Bayes. MeSh combines them. They see only numbers, so that one
// implementation serves every language: a front end describes each formula as
// an [Expr], a [Dictionary] turns that into features, and a [Library] ranks.
package selectors

import (
	"slices"
	"strings"
)

// Expr is a formula as far as selection cares.
type Expr struct {
	// Symbol names the function or constant, or the type of a variable.
	Symbol string
	Args   []Expr
	// Logical marks a connective or quantifier, which is no feature itself.
	Logical bool
}

// maxCombinations is how many ways to blank out arguments a term may have.
// Past that, only one argument is kept at a time.
const maxCombinations = 32

const blank = "_"

// Patterns returns each subterm down to two levels of arguments, with any of
// the arguments blanked out. The result may hold repeats.
func Patterns(formulas ...Expr) (patterns []string) {
	for _, e := range formulas {
		if !e.Logical {
			patterns = append(patterns, shapes(e, 2)...)
		}
		patterns = append(patterns, Patterns(e.Args...)...)
	}
	return patterns
}

// shapes returns the patterns with the symbol of e on top.
func shapes(e Expr, depth int) []string {
	if len(e.Args) == 0 {
		return []string{e.Symbol}
	}
	options := make([][]string, len(e.Args))
	combinations := 1
	for i, arg := range e.Args {
		if options[i] = []string{blank}; depth > 0 && !arg.Logical {
			options[i] = append(options[i], shapes(arg, depth-1)...)
		}
		combinations = min(combinations*len(options[i]), maxCombinations+1)
	}
	rows := [][]string{slices.Repeat([]string{blank}, len(e.Args))}
	for i, choices := range options {
		bases := rows
		if combinations > maxCombinations {
			bases = rows[:1]
		}
		for _, base := range bases {
			for _, choice := range choices[1:] {
				row := slices.Clone(base)
				row[i] = choice
				rows = append(rows, row)
			}
		}
	}
	all := make([]string, len(rows))
	for i, row := range rows {
		all[i] = e.Symbol + "(" + strings.Join(row, ",") + ")"
	}
	return all
}

// Feature is the number of a pattern.
type Feature int32

// Dictionary numbers patterns. The zero value is empty and ready.
type Dictionary struct{ numbers map[string]Feature }

// Add returns the set of features for some patterns, numbering the new ones.
func (d *Dictionary) Add(patterns []string) []Feature {
	if d.numbers == nil {
		d.numbers = map[string]Feature{}
	}
	for _, pattern := range patterns {
		if _, known := d.numbers[pattern]; !known {
			d.numbers[pattern] = Feature(len(d.numbers))
		}
	}
	return d.Find(patterns)
}

// Find returns the set of features for those of the patterns that have one.
func (d *Dictionary) Find(patterns []string) (features []Feature) {
	for _, pattern := range patterns {
		if feature, known := d.numbers[pattern]; known {
			features = append(features, feature)
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}
