// Package selectors ranks known facts by how likely they are to help a goal.
//
// It has Sledgehammer's three selectors and a trained one. MePo follows shared
// features outwards from the goal. MaSh learns from finished proofs, by nearest
// neighbours or by naive Bayes. MeSh combines them. [Best] shortlists by many
// such signals and lets boosted trees decide.
//
// All see only numbers, so that one implementation serves every language. A
// [Library] holds the facts. A [Query] says which of them may be suggested and
// whose proofs may be learned from. Nothing that is counted over proofs is kept
// between queries, so a query cannot learn from a proof that it may not see.
package selectors

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lemmata/analysis/term"
)

// Feature is the hash of something that a formula has.
type Feature uint32

// view is one way to describe a formula.
type view int

const (
	// patterns are the subterms down to two levels of arguments, with any of the
	// arguments blanked out and variables replaced by their types.
	patterns view = iota
	// home is the theory.
	home
	// symbols are the functions, constants and types, overloading resolved.
	symbols
	// names are the same by their names alone.
	names
	// edges are the pairs of a name and that of an argument.
	edges
	// words are the parts of the formula's own name.
	words
	views
)

// Description is a formula, with a sorted set of features in each view.
type Description struct {
	Name     string
	Sketches []term.Sketch

	features []Feature
	ends     [views]int32
}

func (d *Description) in(v view) []Feature { return d.between(v, v) }

// between returns the features of some neighbouring views.
func (d *Description) between(first, last view) []Feature {
	if first == 0 {
		return d.features[:d.ends[last]]
	}
	return d.features[d.ends[first-1]:d.ends[last]]
}

func mix(a, b Feature) Feature {
	wide := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	wide = (wide ^ wide>>29) * 0xbf58476d1ce4e5b9
	return Feature(wide >> 32)
}

func (v view) feature(symbol term.Symbol) Feature { return mix(Feature(v)+1, Feature(symbol)) }

// wordsOf splits a name such as sqrtABig_lt2 into sqrt, abig, lt and 2.
func wordsOf(name string) (words []string) {
	for name != "" {
		rest := strings.TrimLeftFunc(strings.TrimLeftFunc(name, unicode.IsUpper), unicode.IsLower)
		if rest == name {
			rest = strings.TrimLeft(name, "0123456789")
		}
		if rest == name {
			_, size := utf8.DecodeRuneInString(name)
			rest = name[size:]
		} else {
			words = append(words, strings.ToLower(name[:len(name)-len(rest)]))
		}
		name = rest
	}
	return words
}

// Describe extracts the features of a formula. Its name and theory may be empty.
func Describe(name, theory string, sketches ...term.Sketch) *Description {
	d := &Description{Name: name, Sketches: sketches}
	all := make([]Feature, 0, 256)
	for v := range views {
		start := len(all)
		for _, sketch := range sketches {
			all = v.extract(all, sketch)
		}
		if v == home && theory != "" {
			all = append(all, home.feature(term.NewSymbol(theory)))
		}
		if v == words {
			for _, word := range wordsOf(name) {
				all = append(all, words.feature(term.NewSymbol(word)))
			}
		}
		slices.Sort(all[start:])
		all = all[:start+len(slices.Compact(all[start:]))]
		d.ends[v] = int32(len(all))
	}
	d.features = slices.Clone(all)
	return d
}

func (v view) extract(features []Feature, sketch term.Sketch) []Feature {
	if v == home || v == words {
		return features
	}
	for i, node := range sketch {
		switch {
		case node.IsLogical():
		case v == patterns:
			features = appendShapes(features, sketch.At(i), 2)
		case v == symbols:
			features = append(features, symbols.feature(node.Symbol))
		case v == names:
			features = append(features, names.feature(node.Name))
		default:
			features = appendEdges(features, sketch.At(i))
		}
	}
	return features
}

func appendEdges(features []Feature, t term.Sketch) []Feature {
	untyped := func(n term.Node) Feature {
		if n.IsVariable() {
			return 0
		}
		return Feature(n.Name)
	}
	edge := edges.feature(term.Symbol(untyped(t[0])))
	for arg := range t.Args() {
		if t[0].Kind != term.Equation { // the sides of an equation are alike
			edge++
		}
		features = append(features, mix(edge, untyped(arg[0])))
	}
	return features
}

// maxCombinations is how many ways to blank out arguments a term may have.
// Past that, only one argument is kept at a time.
const maxCombinations = 32

// appendShapes appends the patterns that have the first node of t on top. A
// pattern is the sum of its head and its kept arguments, each mixed with its place.
func appendShapes(features []Feature, t term.Sketch, depth int) []Feature {
	start := len(features)
	head := Feature(t[0].Symbol)
	features = append(features, 0)
	if depth > 0 && t[0].Size > 1 {
		var buffer [64]Feature
		var counts [16]int
		options, perArgument, combinations := buffer[:0], counts[:0], 1
		for arg := range t.Args() {
			before := len(options)
			if !arg[0].IsLogical() {
				options = appendShapes(options, arg, depth-1)
			}
			perArgument = append(perArgument, len(options)-before)
			combinations = min(combinations*(1+len(options)-before), maxCombinations+1)
		}
		for place, count := range perArgument {
			bases := features[start:]
			if combinations > maxCombinations {
				bases = bases[:1]
			}
			for _, option := range options[:count] {
				for _, base := range bases {
					features = append(features, base+mix(Feature(place), option))
				}
			}
			options = options[count:]
		}
	}
	for i := start; i < len(features); i++ {
		features[i] = mix(head, features[i])
	}
	return features
}
