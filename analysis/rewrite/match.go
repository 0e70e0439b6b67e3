package rewrite

import (
	"slices"

	"lemmata/analysis/term"
)

// A match may succeed in several ways, and a condition may refuse some of
// them. So each matching function takes what is to be done next, and tries its
// other ways for as long as that reports failure. A function that fails leaves
// the bindings as it found them.

// bindings holds the value of each variable of a pattern, or nil.
type bindings []*term.Term

func (r *Reducer) match(p *pattern, t *term.Term, b bindings, next func() bool) bool {
	if p.free {
		mark := len(r.trail)
		if r.matchFree(p, t, b) && next() {
			return true
		}
		r.unbindFrom(mark)
		return false
	}
	op := p.op
	switch {
	case op.Assoc:
		operands, ok := r.operands(op, t)
		if op.Comm {
			return ok && r.matchBag(op, p.args, operands, b, func(rest []*term.Term) bool { return len(rest) == 0 && next() }, false)
		}
		return ok && r.matchSequence(op, p.args, operands, b, func(rest []*term.Term) bool { return len(rest) == 0 && next() }, false)
	case t.Op == op && r.matchEach(p.args, t.Args, b, next):
		return true
	case t.Op == op && op.Comm && t.Args[0] != t.Args[1] && r.matchPair(p, t.Args[1], t.Args[0], b, next):
		return true
	case matchesIdentity(op):
		identity := r.Store.Share(op.Identity)
		return r.matchPair(p, t, identity, b, next) || r.matchPair(p, identity, t, b, next)
	}
	return false
}

func (r *Reducer) matchPair(p *pattern, left, right *term.Term, b bindings, next func() bool) bool {
	return r.match(p.args[0], left, b, func() bool { return r.match(p.args[1], right, b, next) })
}

func (r *Reducer) matchEach(patterns []*pattern, terms []*term.Term, b bindings, next func() bool) bool {
	if len(patterns) == 1 {
		return r.match(patterns[0], terms[0], b, next)
	}
	return r.match(patterns[0], terms[0], b, func() bool { return r.matchEach(patterns[1:], terms[1:], b, next) })
}

func (r *Reducer) matchFree(p *pattern, t *term.Term, b bindings) bool {
	switch {
	case p.op == term.Variable:
		if b[p.slot] != nil {
			return b[p.slot] == t
		}
		b[p.slot] = t
		r.trail = append(r.trail, &b[p.slot])
		return t.Sort.Leq(p.leaf.Sort) && (t.Op.Role != term.If || !yieldsLiteral(t))
	case p.op != t.Op:
		return false
	case p.leaf != nil:
		return p.leaf.Text == t.Text
	}
	for i, arg := range p.args {
		if !r.matchFree(arg, t.Args[i], b) {
			return false
		}
	}
	return true
}

func (r *Reducer) unbindFrom(mark int) {
	for _, slot := range r.trail[mark:] {
		*slot = nil
	}
	r.trail = r.trail[:mark]
}

// operands returns t as a chain of op, if it can be read as one.
func (r *Reducer) operands(op *term.Op, t *term.Term) ([]*term.Term, bool) {
	switch {
	case t.Op == op:
		return t.Args, true
	case t.Op == term.Decision:
		return r.polynomialOperands(op, t)
	case matchesIdentity(op) && t == r.Store.Share(op.Identity):
		return nil, true
	}
	return []*term.Term{t}, matchesIdentity(op)
}

// chain is the inverse of operands.
func (r *Reducer) chain(op *term.Op, operands []*term.Term) *term.Term {
	if !op.Role.IsConnective() {
		return r.Store.Apply(op, operands...)
	}
	return r.Store.Share(r.Store.Signature.Join(op.Role, operands))
}

// span returns how few and how many operands p can take out of available.
// Unless operands may be left over, the last pattern must take them all.
func (p *pattern) span(op *term.Op, available int, mustFinish bool) (fewest, most int) {
	fewest, most = 1, min(1, available)
	if p.op == term.Variable && matchesIdentity(op) {
		fewest = 0
	}
	if p.appetite(op) == several {
		most = available
	}
	if mustFinish {
		fewest = max(fewest, available)
	}
	return fewest, most
}

// matchSequence matches patterns against the first operands of an associative
// operator, and passes on those that are left over.
func (r *Reducer) matchSequence(op *term.Op, patterns []*pattern, operands []*term.Term, b bindings, next func([]*term.Term) bool, partial bool) bool {
	if len(patterns) == 0 {
		return next(operands)
	}
	fewest, most := patterns[0].span(op, len(operands), len(patterns) == 1 && !partial)
	if !partial && !slices.ContainsFunc(patterns[1:], func(p *pattern) bool { return p.appetite(op) == several }) {
		fewest = max(fewest, len(operands)-len(patterns[1:]))
	}
	for n := most; n >= fewest; n-- {
		r.spend(1 + n/operandsPerStep)
		if r.match(patterns[0], r.chain(op, operands[:n]), b, func() bool {
			return r.matchSequence(op, patterns[1:], operands[n:], b, next, partial)
		}) {
			return true
		}
	}
	return false
}

// operandsPerStep prices the copying of a long chain in steps.
const operandsPerStep = 64

// matchBag matches patterns against any of the operands of an associative and
// commutative operator, and passes on those that are left over.
func (r *Reducer) matchBag(op *term.Op, patterns []*pattern, operands []*term.Term, b bindings, next func([]*term.Term) bool, partial bool) bool {
	if len(patterns) == 0 {
		return next(operands)
	}
	p := patterns[0]
	if p.op == term.Variable && b[p.slot] != nil {
		taken, _ := r.operands(op, b[p.slot])
		rest, ok := without(operands, taken)
		return ok && r.matchBag(op, patterns[1:], rest, b, next, partial)
	}
	fewest, most := p.span(op, len(operands), len(patterns) == 1 && !partial)
	for n := most; n >= fewest; n-- {
		if r.choose(n, operands, nil, nil, func(taken, rest []*term.Term) bool {
			return r.match(p, r.chain(op, taken), b, func() bool { return r.matchBag(op, patterns[1:], rest, b, next, partial) })
		}) {
			return true
		}
	}
	return false
}

// choose tries each distinct way to add n of the operands to taken, and the
// others to passed.
func (r *Reducer) choose(n int, operands, taken, passed []*term.Term, try func(taken, rest []*term.Term) bool) bool {
	r.spend(1 + len(operands)/operandsPerStep)
	switch n {
	case 0:
		return try(taken, slices.Concat(passed, operands))
	case len(operands):
		return try(slices.Concat(taken, operands), passed)
	}
	for i := 0; i+n <= len(operands); i++ {
		if i > 0 && operands[i] == operands[i-1] {
			continue
		}
		if r.choose(n-1, operands[i+1:], slices.Concat(taken, operands[i:i+1]), slices.Concat(passed, operands[:i]), try) {
			return true
		}
	}
	return false
}

func without(operands, taken []*term.Term) ([]*term.Term, bool) {
	rest := slices.Clone(operands)
	for _, t := range taken {
		i := slices.Index(rest, t)
		if i < 0 {
			return nil, false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return rest, true
}

// matchPart matches p against two or more neighbouring operands of a chain,
// or against all of them, and passes on those before and after.
func (r *Reducer) matchPart(p *pattern, operands []*term.Term, b bindings, next func(before, after []*term.Term) bool) bool {
	if p.op.Comm {
		return r.matchBag(p.op, p.args, operands, b, func(rest []*term.Term) bool {
			return len(operands)-len(rest) >= 2 && next(nil, rest)
		}, true)
	}
	for start := range len(operands) - 1 {
		if r.matchSequence(p.op, p.args, operands[start:], b, func(rest []*term.Term) bool {
			return len(operands)-start-len(rest) >= 2 && next(operands[:start], rest)
		}, true) {
			return true
		}
	}
	return false
}

func (r *Reducer) build(p *pattern, b bindings) *term.Term {
	switch {
	case p.op == term.Variable && b[p.slot] != nil:
		return b[p.slot]
	case p.leaf != nil: // or a variable that a search will bind
		return r.Store.Share(p.leaf)
	}
	var few [6]*term.Term
	args := few[:0]
	for _, arg := range p.args {
		args = append(args, r.build(arg, b))
	}
	return r.Store.Apply(p.op, args...)
}

// Pattern is a term prepared for [Reducer.Matches].
type Pattern struct {
	compiled *pattern
	slots    int
}

// NewPattern prepares t, all of whose variables are among the given ones.
func NewPattern(t *term.Term, variables []*term.Term) Pattern {
	c := compiler{variables: slices.Clone(variables)}
	return Pattern{c.toMatch(t), len(variables)}
}

// Matches returns each way in which a shared term is an instance of p, as a
// value for each variable. Variables that p lacks have nil.
func (r *Reducer) Matches(p Pattern, t *term.Term) (matches [][]*term.Term) {
	if p.compiled.op != t.Op && !p.compiled.collapses() {
		return nil
	}
	b := make(bindings, p.slots)
	_ = r.guarded(func() { // at a limit, the matches so far are all there is
		r.match(p.compiled, t, b, func() bool {
			matches = append(matches, slices.Clone(b))
			return false
		})
	})
	return matches
}

// yieldsLiteral reports whether a branch of an `if` is a literal. The interpreter
// binds no variable to such a term.
func yieldsLiteral(t *term.Term) bool {
	return t.Op == term.Literal || t.Is(term.If) && slices.ContainsFunc(t.Args[1:], yieldsLiteral)
}
