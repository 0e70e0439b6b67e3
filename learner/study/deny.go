package study

import (
	"cmp"
	"slices"
	"strconv"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
)

const (
	evaluationsPerCase = 600_000
	// A clause needs this many states behind it, unless the system has fewer.
	leastSupport = 32
)

// Denier turns stuck cases into invariants. It remembers what it has evaluated, and
// lasts no longer than its session.
type Denier struct {
	Session
	evidence *ilp.Evidence
	enough   int
	// confirmed has the support of the clauses tested on all states, or 0, by their statements.
	confirmed map[string]int
}

// Denier needs the depth Deep.
func (s Session) Denier() *Denier {
	return &Denier{s, ilp.NewEvidence(s.outline, s.tables(Broad), 0), max(1, min(leastSupport, s.Count(Broad))), map[string]int{}}
}

// Deny returns the shortest parts of a case that no state satisfies, made as general
// as the states allow. It passes over those whose statements are barred.
func (d *Denier) Deny(example rewrite.Case, barred map[string]bool) (clauses []ilp.Clause) {
	d.evidence.Budget = evaluationsPerCase
	shortest := d.evidence.Shortest(d.ctx, example, func(c *ilp.Clause) bool {
		return c.Support >= d.enough && !barred[Key(Statement(d.outline, c.Denies))] && slices.ContainsFunc(c.Denies, func(l rewrite.Literal) bool { return l.Atom.Contains(d.outline.IsState) })
	}, d.confirm)
	best := 0
	for _, c := range shortest {
		best = max(best, c.Support)
	}
	for _, c := range shortest {
		// One that was tested on far fewer states than a rival may just have been lucky.
		if 4*c.Support >= best {
			if general := d.abstract(d.inline(c)); !barred[Key(Statement(d.outline, general.Denies))] {
				c = general
			}
			clauses = append(clauses, c)
		}
	}
	return clauses
}

// confirm tests a clause on all states, and counts those in which it holds.
func (d *Denier) confirm(c *ilp.Clause) bool {
	key := Key(Statement(d.outline, c.Denies))
	if _, known := d.confirmed[key]; !known {
		d.confirmed[key] = d.Test(c.Denies, Deep).Excluded
	}
	c.Support = d.confirmed[key]
	return c.Support > 0
}

// Supported returns a case as a clause, if enough states deny it and none satisfies it.
func (d *Denier) Supported(c rewrite.Case) (ilp.Clause, bool) {
	d.evidence.Budget = max(d.evidence.Budget, evaluationsPerCase/4)
	clause := ilp.Clause{Denies: c}
	return clause, d.evidence.Test(d.ctx, c).Excluded >= d.enough && d.confirm(&clause)
}

// inline does without each equality that only gives a second name to a term, if it can:
// `f(X) = g(Y) and p(g(Y))` becomes `p(f(X))`.
func (d *Denier) inline(c ilp.Clause) ilp.Clause {
	for i, naming := range c.Denies {
		sides := naming.Atom.Args
		if !naming.Positive || !naming.Atom.Is(term.Equal) || slices.ContainsFunc(sides, func(t *term.Term) bool { return len(t.Args) == 0 || t.Contains(d.outline.IsState) }) {
			continue
		}
		for side, name := range sides {
			others := slices.Delete(slices.Clone(c.Denies), i, i+1)
			for n := range others {
				others[n].Atom = d.outline.Signature.Substitute(others[n].Atom, []*term.Term{name}, sides[1-side:][:1])
			}
			variables := func(c rewrite.Case) int { return len(term.Variables(c.Formula(d.outline.Signature))) }
			if len(others) == 0 || variables(others) == variables(c.Denies) {
				continue
			}
			if shorter, ok := d.Supported(others); ok {
				return d.inline(shorter)
			}
		}
	}
	return c
}

// abstract makes a variable of each constant that ties literals together, if
// it can: what a proof says once for bit 0 and once for bit 1 is one lemma.
func (d *Denier) abstract(c ilp.Clause) ilp.Clause {
	var constants []*term.Term
	for sub := range c.Denies.Formula(d.outline.Signature).Subterms() {
		if sub.IsConstant() && sub.Op.Role == term.NoRole && !slices.ContainsFunc(constants, sub.Equal) && !d.isOnlyValue(sub) {
			constants = append(constants, sub)
		}
	}
	for n, constant := range constants {
		variable := term.NewVariable("constant "+strconv.Itoa(n), constant.Sort)
		variant, uses := slices.Clone(c.Denies), 0
		for i, literal := range variant {
			if literal.Atom.Contains(constant.Equal) {
				variant[i].Atom, uses = d.outline.Signature.Substitute(literal.Atom, []*term.Term{constant}, []*term.Term{variable}), uses+1
			}
		}
		if uses > 1 {
			if general, ok := d.Supported(variant); ok {
				c = general
			}
		}
	}
	return c
}

// isOnlyValue reports whether a constant has a sort to itself, as a null pointer may.
func (d *Denier) isOnlyValue(constant *term.Term) bool {
	samples := d.Samples(Data)
	return len(samples) > 0 && len(samples[0].World.Domain(constant.Sort)) == 1
}

// Conclusions returns the ways to say what is so rather than what is not: for
// `not (p and lock = open)`, there may be `p implies lock = close`.
func (d *Denier) Conclusions(c ilp.Clause) (concluded []ilp.Clause) {
	if slices.ContainsFunc(c.Denies, func(literal rewrite.Literal) bool { return !literal.Positive }) {
		return nil
	}
	signature := d.outline.Signature
	constants := slices.DeleteFunc(slices.Clone(d.outline.Constructors), func(op *term.Op) bool { return op.Arity() > 0 })
	// The conclusion is best about the system as a whole.
	literals := slices.SortedStableFunc(slices.Values(c.Denies), func(a, b rewrite.Literal) int {
		return cmp.Compare(len(term.Variables(a.Atom)), len(term.Variables(b.Atom)))
	})
	for i, literal := range literals {
		if !literal.Atom.Is(term.Equal) || !slices.Contains(constants, literal.Atom.Args[1].Op) {
			continue
		}
		observed, value := literal.Atom.Args[0], literal.Atom.Args[1]
		for _, other := range constants {
			if other == value.Op || other.Ranks[0].Result != value.Sort {
				continue
			}
			variant := slices.Clone(literals)
			variant[i] = rewrite.Literal{Atom: signature.Formula(term.Equal, observed, signature.Apply(other))}
			if clause, ok := d.Supported(variant); ok {
				concluded = append(concluded, clause)
			}
		}
	}
	return concluded
}

// Statement returns the formula that denies some cases. It reads the same whatever
// their variables were called, and in whatever order their literals came.
func Statement(o *machine.Outline, denied ...rewrite.Case) *term.Term {
	statement, _ := StatementOf(o, denied...)
	return statement
}

// StatementOf also returns what each of its variables was called, in the order that they occur.
func StatementOf(o *machine.Outline, denied ...rewrite.Case) (statement *term.Term, originals []*term.Term) {
	var formulas []*term.Term
	for _, c := range denied {
		c = slices.Clone(c)
		for i := range c {
			c[i].Atom = orient(o.Signature, c[i].Atom, func(a, b *term.Term) bool { return readsFirst(o, a, b) })
		}
		slices.SortStableFunc(c, func(a, b rewrite.Literal) int {
			return cmp.Or(TrueFirst(a.Positive, b.Positive), compareShapes(b.Atom, a.Atom))
		})
		if formula := c.Denial(o.Signature); !slices.ContainsFunc(formulas, formula.Equal) {
			formulas = append(formulas, formula)
		}
	}
	formula := o.Signature.Join(term.And, formulas)
	variables := term.Variables(formula)
	renamed := make([]*term.Term, len(variables))
	for i, variable := range variables {
		renamed[i] = term.NewVariable("V"+strconv.Itoa(i), variable.Sort)
	}
	return orient(o.Signature, o.Signature.Substitute(formula, variables, renamed), func(a, b *term.Term) bool {
		return a.IsVariable() && b.IsVariable() && slices.Index(renamed, a) < slices.Index(renamed, b)
	}), variables
}

// Key is the same for statements that are, and tells overloaded operators apart.
func Key(statement *term.Term) string {
	var key []byte
	for sub := range statement.Subterms() {
		key = append(strconv.AppendInt(key, int64(sub.Op.ID), 36), " "+sub.Text+" "+sub.Sort.Name+" "...)
	}
	return string(key)
}

// orient puts the sides of each equality in an order.
func orient(signature *term.Signature, formula *term.Term, before func(a, b *term.Term) bool) *term.Term {
	return signature.Replace(formula, func(t *term.Term) *term.Term {
		if t.Is(term.Equal) && before(t.Args[1], t.Args[0]) {
			return signature.Formula(term.Equal, t.Args[1], t.Args[0])
		}
		return nil
	})
}

// readsFirst has an observation on the left, and a constant on the right.
func readsFirst(o *machine.Outline, a, b *term.Term) bool {
	return cmp.Or(TrueFirst(slices.ContainsFunc(a.Args, o.IsState), slices.ContainsFunc(b.Args, o.IsState)),
		TrueFirst(a.Contains(o.IsState), b.Contains(o.IsState)), TrueFirst(b.IsConstant(), a.IsConstant()), compareShapes(b, a)) < 0
}

func compareShapes(a, b *term.Term) int {
	if order := cmp.Or(cmp.Compare(a.Size(), b.Size()), cmp.Compare(b.Op.ID, a.Op.ID)); order != 0 {
		return order
	}
	return slices.CompareFunc(a.Args, b.Args, compareShapes)
}

// TrueFirst compares truth values for a sort.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
