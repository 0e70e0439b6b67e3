// Package mixfix parses CafeOBJ terms, whose grammar is the set of operators
// in scope.
//
// It works from the top down and remembers the readings of each run of tokens.
// Precedence, then sorts, prune them. A reading in which an argument is too
// general is kept, in the error sort, but loses to one that is well-sorted.
package mixfix

import (
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Scope gives the words of a term their meaning.
type Scope interface {
	Signature() *term.Signature
	// Sort returns the sort with that name, or nil.
	Sort(name string) *term.Sort
	// Named returns the variable or other term that a word stands for, or nil.
	Named(word string) *term.Term
}

// Limits on one term.
const (
	MaxNesting = 10_000    // of parentheses
	maxDepth   = 50_000    // of operators, which is also the length of a list
	maxWork    = 2_000_000 // runs of tokens looked at
)

// reading is one way to parse a run of tokens.
type reading struct {
	term       *term.Term
	precedence int
	// faults weighs what speaks against it.
	faults int
	// rival is another reading of the same sort that is as good, if any.
	rival *term.Term
}

// The weights of faults.
const (
	// `a - 1` may be a juxtaposed with -1. That is preferred, if the sorts allow it.
	notJuxtaposed = 1
	// No declaration fits the arguments.
	illSorted = 1 << 16
)

type parser struct {
	scope     Scope
	signature *term.Signature
	tokens    syntax.Tokens
	// inline holds the variables declared as X:Sort.
	inline map[string]*term.Term
	// after is, for each token, the next one at its level of parentheses.
	after []int
	// ops is, for each token, the operators whose first keyword it is.
	ops [][]*term.Op
	// words has the readings of each token by itself.
	words      [][]reading
	edges      []edge
	juxtaposed []*term.Op
	memo       map[[2]int][]reading
	index
	work, depth int
	// tooDeep is set if the work was given up at maxDepth.
	tooDeep bool
}

// edge says whether a token can be the first of a term, and the last.
type edge struct{ starts, ends bool }

func (p *parser) edgeOf(i int) edge {
	text, isTerm := p.tokens[i].Text, len(p.words[i]) > 0
	return edge{
		starts: isTerm || text == "(" || slices.ContainsFunc(p.ops[i], func(op *term.Op) bool { return op.Form[0] != term.Hole }),
		ends:   isTerm || len(p.ops[i]) == 0 || p.signature.EndsForm(text),
	}
}

func newParser(scope Scope, tokens syntax.Tokens, inline map[string]*term.Term) (*parser, *source.Diagnostic) {
	p := &parser{
		scope: scope, signature: scope.Signature(), tokens: tokens, inline: inline,
		after: make([]int, len(tokens)), ops: make([][]*term.Op, len(tokens)), words: make([][]reading, len(tokens)),
		edges: make([]edge, len(tokens)), index: index{level: make([]int, len(tokens))},
	}
	p.juxtaposed = p.signature.WithKeyword("")
	var open []int
	for i, t := range tokens {
		if p.after[i] = i + 1; len(open) > 0 {
			p.level[i] = open[len(open)-1] + 1
		}
		switch {
		case t.Text == "(" && len(open) == MaxNesting:
			return nil, source.Errorf(t.Span(), source.Syntax, "parentheses may nest %d deep at most", MaxNesting)
		case t.Text == "(":
			open = append(open, i)
		case t.Text == ")" && len(open) == 0:
			return nil, source.Errorf(t.Span(), source.Syntax, "this `)` closes nothing")
		case t.Text == ")":
			p.after[open[len(open)-1]], open = i+1, open[:len(open)-1]
		default:
			p.ops[i] = p.signature.WithKeyword(t.Text)
			p.words[i] = p.word(i)
		}
		p.edges[i] = p.edgeOf(i)
	}
	if len(open) > 0 {
		return nil, source.Errorf(tokens[open[0]].Span(), source.Syntax, "this `(` is never closed")
	}
	p.buildIndex()
	return p, nil
}

// readings parses the tokens from i up to j.
func (p *parser) readings(i, j int) []reading {
	if p.work++; i >= j || p.work > maxWork {
		return nil
	}
	if j == i+1 {
		return p.words[i]
	}
	if !p.edges[i].starts || !p.edges[j-1].ends {
		return nil
	}
	if known, ok := p.memo[[2]int{i, j}]; ok {
		return known
	}
	if p.depth == maxDepth {
		p.tooDeep, p.work = true, maxWork+1
		return nil
	}
	p.depth++
	found := p.enclosed(i, j)
	if !isWellSorted(found) || p.tokens[i].Text != "(" {
		found = p.mixfix(found, i, j)
	}
	if p.depth--; p.memo == nil {
		p.memo = map[[2]int][]reading{}
	}
	p.memo[[2]int{i, j}] = found
	return found
}

func isWellSorted(readings []reading) bool {
	return slices.ContainsFunc(readings, func(r reading) bool { return r.faults < illSorted })
}

func (p *parser) word(i int) (found []reading) {
	text := p.tokens[i].Text
	if i > 0 && p.tokens[i-1].Text == ":is" {
		if sort := p.scope.Sort(text); sort != nil {
			return []reading{{term: &term.Term{Op: term.Literal, Text: text, Sort: sort}}}
		}
	}
	if p.isBound(i) {
		return []reading{{term: &term.Term{Op: term.Literal, Text: text, Sort: p.signature.Bool()}}}
	}
	named := p.named(text)
	if named != nil {
		found = append(found, reading{term: named})
	}
	for _, op := range p.ops[i] {
		if len(op.Form) == 1 && op.Arity() == 0 && (named == nil || !named.Sort.SameKind(op.Ranks[0].Result)) {
			found = add(found, reading{term: p.signature.Apply(op)})
		}
	}
	return found
}

// isBound reports whether a token is the 1 or the * of a search such as =(1,*)=>+.
func (p *parser) isBound(i int) bool {
	if text := p.tokens[i].Text; p.signature.Builtin(term.Search) == nil || text != "*" && strings.Trim(text, "0123456789") != "" {
		return false
	}
	if i+2 < len(p.tokens) && p.tokens[i+1].Text == "," {
		i += 2
	}
	return i+2 < len(p.tokens) && p.tokens[i+1].Text == ")" && strings.HasPrefix(p.tokens[i+2].Text, "=>")
}

func (p *parser) named(word string) *term.Term {
	if variable := p.inline[word]; variable != nil {
		return variable
	}
	if named := p.scope.Named(word); named != nil {
		return named
	}
	return p.signature.Literals.Read(word)
}

// enclosed returns the readings (t), (t):Sort and f(t, ...).
func (p *parser) enclosed(i, j int) []reading {
	switch {
	case p.tokens[i].Text == "(" && p.after[i] == j:
		return bracketed(p.readings(i+1, j-1), nil)
	case p.tokens[i].Text == "(" && p.after[i] == j-1:
		if sort := p.qualifier(j - 1); sort != nil {
			return bracketed(p.readings(i+1, j-2), sort)
		}
	case p.tokens[i+1].Text == "(" && p.after[i+1] == j:
		return p.applications(i, j)
	}
	return nil
}

func (p *parser) applications(i, j int) (found []reading) {
	ops := p.prefixOps(i)
	if len(ops) == 0 {
		return nil
	}
	parts := p.betweenCommas(i+2, j-1)
	for _, op := range ops {
		if len(parts) == op.Arity() {
			args := make([][]reading, len(parts))
			for n, part := range parts {
				args[n] = p.readings(part[0], part[1])
			}
			found = p.combine(found, op, 0, args)
		} else if len(parts) > op.Arity() { // some commas belong to operators
			p.fit(argumentList(op.Arity()), i+2, j-1, nil, func(args [][]reading) bool {
				found = p.combine(found, op, 0, args)
				return false
			})
		}
	}
	return found
}

func (p *parser) betweenCommas(i, j int) [][2]int {
	parts := make([][2]int, 0, 4)
	for k := i; k < j; k = p.after[k] {
		if p.tokens[k].Text == "," {
			parts, i = append(parts, [2]int{i, k}), k+1
		}
	}
	return append(parts, [2]int{i, j})
}

func (p *parser) qualifier(i int) *term.Sort {
	if name, ok := strings.CutPrefix(p.tokens[i].Text, ":"); ok {
		return p.scope.Sort(name)
	}
	return nil
}

func bracketed(inner []reading, sort *term.Sort) []reading {
	var found []reading
	for _, r := range inner {
		if r.precedence = 0; sort == nil || r.term.Sort.Leq(sort) {
			found = add(found, r)
		}
	}
	return found
}

// prefixOps returns the operators that token i names in f(t, ...).
func (p *parser) prefixOps(i int) (ops []*term.Op) {
	for _, op := range p.ops[i] {
		if len(op.Form) == 1 && op.Arity() > 0 {
			ops = append(ops, op)
		}
	}
	return ops
}

func argumentList(arity int) []string {
	return slices.Repeat([]string{",", term.Hole}, arity)[1:]
}
