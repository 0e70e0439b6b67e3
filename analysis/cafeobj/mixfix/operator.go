package mixfix

import (
	"cmp"
	"slices"

	"lemmata/analysis/term"
)

// mixfix adds the readings that have a mixfix operator on top. The loosest
// operators are tried first, and if one fits, no tighter one can be on top;
// but a juxtaposition may fit by taking an infix operator for a prefix one.
func (p *parser) mixfix(found []reading, i, j int) []reading {
	candidates := p.candidates(i, j)
	slices.SortStableFunc(candidates, func(a, b *term.Op) int { return cmp.Compare(b.Precedence, a.Precedence) })
	var own []reading
	penalty := 0
	for n, op := range candidates {
		if n > 0 && op.Precedence < candidates[n-1].Precedence && isWellSorted(own) {
			if slices.ContainsFunc(own, func(r reading) bool { return r.term.Op.Keyword() != "" }) {
				break
			}
			penalty = notJuxtaposed
		}
		var ofOp []reading
		grouping := groupingOf(op)
		try := func(args [][]reading) bool {
			ofOp = p.combine(ofOp, op, op.Precedence, within(op, args))
			// A chain has one grouping, so the first split that fits is the split.
			return grouping != term.Ungrouped && isWellSorted(ofOp)
		}
		if grouping == term.ToLeft {
			p.fitFromRight(op.Form, i, j, try)
		} else {
			p.fit(op.Form, i, j, nil, try)
		}
		for _, r := range ofOp {
			r.faults += penalty
			own = append(own, r)
		}
	}
	for _, r := range own {
		found = add(found, r)
	}
	return found
}

// groupingOf returns how a chain of op groups, as declared or as its sorts force.
func groupingOf(op *term.Op) term.Grouping {
	args := op.Ranks[0].Args
	nests := func(n int) bool {
		return slices.ContainsFunc(op.Ranks, func(r term.Rank) bool { return op.Builds(r.Args[n]) })
	}
	switch {
	case len(args) != 2 || op.Form[0] != term.Hole || op.Form[len(op.Form)-1] != term.Hole:
		return term.Ungrouped
	case op.Grouping != term.Ungrouped, nests(0) == nests(1):
		return op.Grouping
	case nests(0):
		return term.ToLeft
	}
	return term.ToRight
}

// fitFromRight is fit for an infix operator, trying the last split first.
func (p *parser) fitFromRight(form []string, i, j int, stop func([][]reading) bool) {
	for _, split := range slices.Backward(p.splits(form[1], i, j)) {
		k := split.at
		if p.work > maxWork || p.fit(form[1:], k, j, nil, func(right [][]reading) bool { return stop([][]reading{p.readings(i, k), right[0]}) }) {
			return
		}
	}
}

func (p *parser) candidates(i, j int) (ops []*term.Op) {
	for _, op := range p.ops[i] {
		if len(op.Form) > 1 && op.Form[0] != term.Hole {
			ops = append(ops, op)
		}
	}
	for _, k := range p.firstInfixes(i, j) {
		for _, op := range p.ops[k] {
			if opensWithHole(op) && !slices.Contains(ops, op) {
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
	case form[len(form)-1] != term.Hole && form[len(form)-1] != p.tokens[j-1].Text:
		return false
	case form[0] != term.Hole:
		return p.tokens[i].Text == form[0] && p.fit(form[1:], i+1, j, args, stop)
	case len(form) == 1:
		last := p.readings(i, j)
		return len(last) > 0 && stop(append(args, last))
	}
	splits := p.splits(form[1], i, j)
	if !slices.Contains(form[1:], term.Hole) { // the last argument ends just before the closing keywords
		splits = splits[max(0, len(splits)-len(form)):]
	}
	for _, split := range splits {
		k := split.at
		if p.work > maxWork {
			break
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
			r.faults += illSorted
		}
		found = add(found, r)
	}
	choose(0, reading{})
	return found
}

// fitsKind reports whether args[n] may follow the arguments before it.
func fitsKind(op *term.Op, args []*term.Term, n int) bool {
	declared := op.Ranks[0].Args
	if op.Role == term.Search && declared[n] == term.Any {
		return !term.IsArrow(op.KeywordBefore(n)) || args[n].Sort.SameKind(args[0].Sort)
	}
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
