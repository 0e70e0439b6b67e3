package cafeobj

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
)

const (
	evaluationsPerGoal = 600_000
	// A clause needs this many states behind it, unless the system has fewer.
	leastSupport = 32
)

// lesson is the search for one goal's conjectures. It translates between the
// goal's terms and the learner's numbers.
type lesson struct {
	goal       *proof.Goal
	vocabulary *ots.Vocabulary
	evidence   *ilp.Evidence
	enough     int // states
}

// clause is a case that no explored state satisfies.
type clause struct {
	denies rewrite.Case
	states int
}

// learn needs the worlds.
func (s *study) learn(ctx context.Context, goal *proof.Goal) (found []*conjecture, err error) {
	shared, cases, err := goal.Examples()
	if err != nil {
		return nil, err
	}
	l := lesson{goal: goal, vocabulary: ots.NewVocabulary(s.system), enough: min(leastSupport, len(s.described))}
	l.evidence = evidenceOf(s.samples, l.vocabulary, evaluationsPerGoal)
	add := func(clauses ...clause) {
		c := l.conjecture(clauses)
		if c != nil && !slices.ContainsFunc(found, func(old *conjecture) bool { return old.instance.Lemma.Statement.Equal(c.instance.Lemma.Statement) }) {
			found = append(found, c)
		}
	}
	for _, c := range l.clauses(ctx, shared) {
		add(c)
	}
	if len(found) > 0 || len(cases) == 0 {
		return found, nil
	}
	// The goal fails in several ways that have too little in common: deny each.
	var each []clause
	for _, c := range cases {
		clauses := l.clauses(ctx, c)
		if len(clauses) == 0 {
			return nil, nil
		}
		each = append(each, clauses[0])
	}
	add(each...)
	return found, nil
}

func numbered(vocabulary *ots.Vocabulary, c rewrite.Case) (conjunction ilp.Conjunction) {
	for _, literal := range c {
		conjunction = append(conjunction, ilp.Literal{Atom: vocabulary.Number(literal.Atom), Positive: literal.Positive})
	}
	return conjunction
}

func (l *lesson) spelt(conjunction ilp.Conjunction) (c rewrite.Case) {
	for _, literal := range conjunction {
		c = append(c, rewrite.Literal{Atom: l.vocabulary.Formula(literal.Atom), Positive: literal.Positive})
	}
	return c
}

func (l *lesson) clauses(ctx context.Context, example rewrite.Case) (clauses []clause) {
	wanted := func(c ilp.Clause) bool {
		aboutState := func(literal rewrite.Literal) bool { return literal.Atom.Contains(l.goal.System.IsState) }
		return c.Support >= l.enough && slices.ContainsFunc(l.spelt(c.Denies), aboutState)
	}
	shortest, best := l.evidence.Shortest(ctx, numbered(l.vocabulary, example), wanted), 0
	for _, c := range shortest {
		best = max(best, c.Support)
	}
	for _, c := range shortest {
		// One that was tested on far fewer states than a rival may just have been lucky.
		if 4*c.Support >= best {
			clauses = append(clauses, l.conclude(ctx, l.abstract(ctx, clause{l.spelt(c.Denies), c.Support})))
		}
	}
	return clauses
}

// stronger returns a variant of c if the evidence supports that too, or else c.
func (l *lesson) stronger(ctx context.Context, c clause, variant rewrite.Case) (clause, bool) {
	if verdict := l.evidence.Test(ctx, numbered(l.vocabulary, variant)); !verdict.Satisfied && verdict.Excluded >= l.enough {
		return clause{variant, verdict.Excluded}, true
	}
	return c, false
}

// abstract makes a variable of each constant that ties literals together, if
// it can: what a proof says once for bit 0 and once for bit 1 is one lemma.
func (l *lesson) abstract(ctx context.Context, c clause) clause {
	signature := l.goal.Context.Signature()
	var constants []*term.Term
	for _, literal := range c.denies {
		for sub := range literal.Atom.Subterms() {
			if sub.IsConstant() && sub.Op.Role == term.NoRole && !slices.ContainsFunc(constants, sub.Equal) {
				constants = append(constants, sub)
			}
		}
	}
	for n, constant := range constants {
		variable := term.NewVariable("constant "+strconv.Itoa(n), constant.Sort)
		variant, uses := slices.Clone(c.denies), 0
		for i, literal := range variant {
			if literal.Atom.Contains(constant.Equal) {
				variant[i].Atom, uses = signature.Substitute(literal.Atom, []*term.Term{constant}, []*term.Term{variable}), uses+1
			}
		}
		if uses > 1 {
			c, _ = l.stronger(ctx, c, variant)
		}
	}
	return c
}

// conclude says what is so rather than what is not, if it can: it turns
// `not (p and lock = open)` into `p implies lock = close`.
func (l *lesson) conclude(ctx context.Context, c clause) clause {
	if slices.ContainsFunc(c.denies, func(literal rewrite.Literal) bool { return !literal.Positive }) {
		return c
	}
	signature := l.goal.Context.Signature()
	constants := slices.DeleteFunc(l.goal.System.Constructors(), func(op *term.Op) bool { return op.Arity() > 0 })
	// The conclusion is best about the system as a whole.
	slices.SortStableFunc(c.denies, func(a, b rewrite.Literal) int {
		return cmp.Compare(len(term.Variables(a.Atom)), len(term.Variables(b.Atom)))
	})
	for i, literal := range c.denies {
		if !literal.Atom.Is(term.Equal) || !slices.Contains(constants, literal.Atom.Args[1].Op) {
			continue
		}
		observed, value := literal.Atom.Args[0], literal.Atom.Args[1]
		for _, other := range constants {
			if other == value.Op || other.Ranks[0].Result != value.Sort {
				continue
			}
			variant := slices.Clone(c.denies)
			variant[i] = rewrite.Literal{Atom: signature.Formula(term.Equal, observed, signature.Apply(other))}
			if concluded, ok := l.stronger(ctx, c, variant); ok && l.conjecture([]clause{concluded}) != nil {
				return concluded
			}
		}
	}
	return c
}

// conjecture joins clauses into a lemma, or returns nil unless that closes the goal.
func (l *lesson) conjecture(clauses []clause) *conjecture {
	signature := l.goal.Context.Signature()
	c := &conjecture{states: clauses[0].states}
	var formulas []*term.Term
	for _, clause := range clauses {
		c.states = min(c.states, clause.states)
		if formula := tidy(clause.denies).Denial(signature); !slices.ContainsFunc(formulas, formula.Equal) {
			formulas = append(formulas, formula)
		}
	}
	statement := numberVariables(l.goal.System, signature.Join(term.And, formulas))
	if c.instance = l.goal.Closing(proof.NewLemma(l.goal.System, "", statement)); c.instance == nil {
		return nil
	}
	return c
}

// tidy orders literals in a way that does not depend on their variables'
// names, so that one clause reads the same whichever goal it came from.
func tidy(c rewrite.Case) rewrite.Case {
	return slices.SortedStableFunc(slices.Values(c), func(a, b rewrite.Literal) int {
		return cmp.Or(compareFalseFirst(b.Positive, a.Positive), compareShapes(b.Atom, a.Atom))
	})
}

func compareShapes(a, b *term.Term) int {
	return cmp.Or(cmp.Compare(a.Size(), b.Size()), cmp.Compare(b.Op.ID, a.Op.ID), slices.CompareFunc(a.Args, b.Args, compareShapes))
}

// numberVariables names variables by their first occurrence, and puts the
// sides of each equality in a fixed order.
func numberVariables(system *ots.System, formula *term.Term) *term.Term {
	signature := system.Module.Signature()
	orient := func(before func(a, b *term.Term) bool) {
		formula = signature.Replace(formula, func(t *term.Term) *term.Term {
			if t.Is(term.Equal) && before(t.Args[1], t.Args[0]) {
				return signature.Formula(term.Equal, t.Args[1], t.Args[0])
			}
			return nil
		})
	}
	orient(func(a, b *term.Term) bool {
		// An observation reads best on the left, and a constant on the right.
		return cmp.Or(compareFalseFirst(slices.ContainsFunc(a.Args, system.IsState), slices.ContainsFunc(b.Args, system.IsState)),
			compareFalseFirst(a.Contains(system.IsState), b.Contains(system.IsState)),
			compareFalseFirst(b.IsConstant(), a.IsConstant()), compareShapes(a, b)) > 0
	})
	variables := term.Variables(formula)
	renamed := make([]*term.Term, len(variables))
	for i, variable := range variables {
		renamed[i] = term.NewVariable("V"+strconv.Itoa(i), variable.Sort)
	}
	formula = signature.Substitute(formula, variables, renamed)
	orient(func(a, b *term.Term) bool { return a.IsVariable() && b.IsVariable() && a.Text < b.Text })
	return formula
}
