// Package mixfix parses CafeOBJ terms, whose grammar is the set of operators
// in scope.
//
// It works from the top down and remembers the readings of each run of tokens.
// Precedence, then sorts, prune them. A reading in which an argument is too
// general is kept, in the error sort, but loses to one that is well-sorted.
package mixfix

import (
	"cmp"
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
	maxWork    = 2_000_000 // runs of tokens looked at
)

// reading is one way to parse a run of tokens.
type reading struct {
	term       *term.Term
	precedence int
	// faults counts the applications that no declaration fits.
	faults int
	// rival is another reading of the same sort that is as good, if any.
	rival *term.Term
}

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
	juxtaposed []*term.Op
	memo       map[[2]int][]reading
	work       int
}

func newParser(scope Scope, tokens syntax.Tokens, inline map[string]*term.Term) (*parser, *source.Diagnostic) {
	p := &parser{
		scope: scope, signature: scope.Signature(), tokens: tokens, inline: inline,
		after: make([]int, len(tokens)), ops: make([][]*term.Op, len(tokens)), words: make([][]reading, len(tokens)),
	}
	p.juxtaposed = p.signature.WithKeyword("")
	var open []int
	for i, t := range tokens {
		p.after[i] = i + 1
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
	}
	if len(open) > 0 {
		return nil, source.Errorf(tokens[open[0]].Span(), source.Syntax, "this `(` is never closed")
	}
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
	if known, ok := p.memo[[2]int{i, j}]; ok {
		return known
	}
	found := p.enclosed(i, j)
	if !isWellSorted(found) || p.tokens[i].Text != "(" {
		found = p.mixfix(found, i, j)
	}
	if p.memo == nil {
		p.memo = map[[2]int][]reading{}
	}
	p.memo[[2]int{i, j}] = found
	return found
}

func isWellSorted(readings []reading) bool {
	return slices.ContainsFunc(readings, func(r reading) bool { return r.faults == 0 })
}

func (p *parser) word(i int) (found []reading) {
	text := p.tokens[i].Text
	if i > 0 && p.tokens[i-1].Text == ":is" {
		if sort := p.scope.Sort(text); sort != nil {
			return []reading{{term: &term.Term{Op: term.Literal, Text: text, Sort: sort}}}
		}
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

// mixfix adds the readings that have a mixfix operator on top. The loosest
// operators are tried first, and if one fits, no tighter one can be on top.
func (p *parser) mixfix(found []reading, i, j int) []reading {
	candidates := p.candidates(i, j)
	slices.SortStableFunc(candidates, func(a, b *term.Op) int { return cmp.Compare(b.Precedence, a.Precedence) })
	var own []reading
	for n, op := range candidates {
		if n > 0 && op.Precedence < candidates[n-1].Precedence && isWellSorted(own) {
			break
		}
		var ofOp []reading
		p.fit(op.Form, i, j, nil, func(args [][]reading) bool {
			ofOp = p.combine(ofOp, op, op.Precedence, within(op, args))
			// A chain has one grouping, so the first split that fits is the split.
			return op.Grouping != term.Ungrouped && isWellSorted(ofOp)
		})
		own = append(own, ofOp...)
	}
	for _, r := range own {
		found = add(found, r)
	}
	return found
}

func (p *parser) candidates(i, j int) (ops []*term.Op) {
	for _, op := range p.ops[i] {
		if len(op.Form) > 1 && op.Form[0] != term.Hole {
			ops = append(ops, op)
		}
	}
	for k := p.after[i]; k < j; k = p.after[k] {
		for _, op := range p.ops[k] {
			if op.Form[0] == term.Hole && !slices.Contains(ops, op) {
				ops = append(ops, op)
			}
		}
	}
	return append(ops, p.juxtaposed...)
}

// fit shows each way to lay form over the tokens from i up to j to stop, as
// the readings of each hole, until stop returns true.
func (p *parser) fit(form []string, i, j int, args [][]reading, stop func([][]reading) bool) bool {
	switch {
	case len(form) == 0 || i >= j:
		return len(form) == 0 && i == j && stop(args)
	case form[0] != term.Hole:
		return p.tokens[i].Text == form[0] && p.fit(form[1:], i+1, j, args, stop)
	case len(form) == 1:
		last := p.readings(i, j)
		return len(last) > 0 && stop(append(args, last))
	}
	for k := p.after[i]; k < j && p.work <= maxWork; k = p.after[k] {
		if form[1] != term.Hole && p.tokens[k].Text != form[1] {
			continue
		}
		if arg := p.readings(i, k); len(arg) > 0 && p.fit(form[1:], k, j, append(args, arg), stop) {
			return true
		}
	}
	return false
}

// within keeps the readings that bind tightly enough to be arguments of op.
// Only an argument at an edge of the form is restricted.
func within(op *term.Op, args [][]reading) [][]reading {
	args = slices.Clone(args)
	restrict := func(n int, strictly bool) {
		tooLoose := func(r reading) bool {
			return r.precedence > op.Precedence || strictly && r.precedence == op.Precedence && r.term.Op.Grouping == op.Grouping
		}
		if slices.ContainsFunc(args[n], tooLoose) {
			args[n] = slices.DeleteFunc(slices.Clone(args[n]), tooLoose)
		}
	}
	if len(args) > 0 && op.Form[0] == term.Hole {
		restrict(0, op.Grouping == term.ToRight && len(args) > 1)
	}
	if len(args) > 0 && op.Form[len(op.Form)-1] == term.Hole {
		restrict(len(args)-1, op.Grouping == term.ToLeft && len(args) > 1)
	}
	return args
}

// combine adds an application of op for each choice of arguments of its kinds.
func (p *parser) combine(found []reading, op *term.Op, precedence int, choices [][]reading) []reading {
	if !op.IsOpen() {
		precedence = 0
	}
	args := make([]*term.Term, len(choices))
	var choose func(n int, r reading)
	choose = func(n int, r reading) {
		if n < len(choices) {
			for _, choice := range choices[n] {
				if args[n] = choice.term; fitsKind(op, args, n) {
					choose(n+1, reading{faults: r.faults + choice.faults, rival: cmp.Or(r.rival, choice.rival)})
				}
			}
			return
		}
		r.term, r.precedence = p.signature.Apply(op, slices.Clone(args)...), precedence
		if r.term.Sort.IsError() {
			r.faults++
		}
		found = add(found, r)
	}
	choose(0, reading{})
	return found
}

// fitsKind reports whether args[n] may follow the arguments before it.
func fitsKind(op *term.Op, args []*term.Term, n int) bool {
	declared := op.Ranks[0].Args
	if declared[n] == term.Any && n > 0 && declared[n-1] == term.Any && op.Role != term.HasSort {
		return args[n].Sort.SameKind(args[n-1].Sort)
	}
	return args[n].Sort.SameKind(declared[n])
}

// add keeps the best reading of each sort and precedence.
func add(found []reading, r reading) []reading {
	for i, old := range found {
		if old.term.Sort != r.term.Sort || old.precedence != r.precedence {
			continue
		}
		if r.faults < old.faults {
			found[i] = r
		} else if r.faults == old.faults && old.rival == nil && !r.term.Equal(old.term) {
			found[i].rival = r.term
		}
		return found
	}
	return append(found, r)
}
