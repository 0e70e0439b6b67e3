package prove

import (
	"cmp"
	"slices"
	"strconv"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// Bounds on lemmas about data.
const (
	maxDataLiterals, maxDataVariables = 4, 6
	// maxNesting is how many may wait for one another's proofs.
	maxNesting = 3
	// workPerDataLemma bounds one proof, with those that it needs.
	workPerDataLemma = 600_000
)

// abstraction has a variable for each term that could be anything, as far as the data go.
type abstraction struct{ terms, variables []*term.Term }

func (x *abstraction) variableFor(t *term.Term) *term.Term {
	i := slices.IndexFunc(x.terms, t.Equal)
	if i < 0 {
		i, x.terms, x.variables = len(x.terms), append(x.terms, t), append(x.variables, term.NewVariable("x"+strconv.Itoa(len(x.terms)), t.Sort))
	}
	return x.variables[i]
}

// aboutData returns an instance of a lemma about data that contradicts a branch, or nil. It
// finds assumptions that no values satisfy, and proves that none do.
func (p *Prover) aboutData(b *branch) *proof.Instance {
	const mostTries = 3
	x := &abstraction{}
	for _, related := range components(p.dataLiterals(b, x)) {
		for try := 0; try < mostTries && !b.isSpent(); try++ {
			core := p.core(related)
			if core == nil {
				break
			}
			for _, denied := range []rewrite.Case{p.generalised(core, x), core} {
				if l := p.dataLemma(denied); l != nil {
					return p.instanceOf(l, denied, x, b)
				}
			}
			related = slices.DeleteFunc(slices.Clone(related), func(l rewrite.Literal) bool { return l == core[0] })
		}
	}
	return nil
}

// instanceOf returns the lemma that denies a case, at the terms that its variables stand for.
func (p *Prover) instanceOf(l *lemma, denied rewrite.Case, x *abstraction, b *branch) *proof.Instance {
	_, variables := study.StatementOf(p.outline, denied)
	args := make([]*term.Term, len(variables))
	for i, variable := range variables {
		// A generalised term may have variables in it.
		for args[i] = variable; args[i].Contains((*term.Term).IsVariable); {
			args[i] = b.signature.Substitute(args[i], x.variables, x.terms)
		}
	}
	return l.Instance(args)
}

// dataLiterals returns the assumptions that still apply, abstracted.
func (p *Prover) dataLiterals(b *branch, x *abstraction) (literals rewrite.Case) {
	for _, l := range b.AssumedLiterals() {
		args := make([]*term.Term, len(l.Atom.Args))
		for i, arg := range l.Atom.Args {
			if i == 1 && l.Positive && l.Atom.Is(term.Equal) { // later assumptions may have rewritten it
				arg = cmp.Or(b.Reduced(arg), arg)
			}
			args[i] = p.abstract(arg, x)
		}
		isBag := func(t *term.Term) bool {
			return t.IsVariable() && slices.ContainsFunc(p.outline.Constructors, func(op *term.Op) bool { return op.Assoc && op.Comm && op.Builds(t.Sort) })
		}
		// Small bags hold too little to show that a membership can be true.
		if !slices.ContainsFunc(l.Atom.Args, p.system.IsState) && len(args) > 0 {
			if atom := b.signature.Apply(l.Atom.Op, args...); !atom.Contains(isBag) || p.changesBags {
				literals = append(literals, rewrite.Literal{Atom: atom, Positive: l.Positive})
			}
		}
	}
	return literals
}

func (p *Prover) abstract(t *term.Term, x *abstraction) *term.Term {
	return p.outline.Signature.Replace(t, func(sub *term.Term) *term.Term {
		if p.system.IsArbitrary(sub.Op) || len(sub.Args) == 0 && slices.Contains(p.outline.Parameters, sub.Op) || slices.ContainsFunc(sub.Args, p.system.IsState) {
			return x.variableFor(sub)
		}
		return nil
	})
}

// components returns the groups of literals that share variables.
func components(literals rewrite.Case) (groups []rewrite.Case) {
	for rest := slices.Clone(literals); len(rest) > 0; {
		group := rewrite.Case{rest[0]}
		rest = rest[1:]
		for i := 0; i < len(group); i++ {
			variables := term.Variables(group[i].Atom)
			rest = slices.DeleteFunc(rest, func(l rewrite.Literal) bool {
				shares := l.Atom.Contains(func(t *term.Term) bool { return slices.Contains(variables, t) })
				if shares {
					group = append(group, l)
				}
				return shares
			})
		}
		groups = append(groups, group)
	}
	return groups
}

// isImpossible reports whether no small values satisfy a case.
func (p *Prover) isImpossible(c rewrite.Case) bool {
	if c = p.withoutNames(c); len(c) == 0 {
		return false
	}
	key := study.Key(study.Statement(p.outline, c))
	if _, known := p.impossible[key]; !known {
		defer p.charge()()
		p.impossible[key] = p.denier.Test(c, study.Data).Excluded > 0
	}
	return p.impossible[key]
}

// withoutNames puts a term in the place of each variable that is equal to it, for it may be larger than any small value.
func (p *Prover) withoutNames(c rewrite.Case) rewrite.Case {
	for i, l := range c {
		for side, name := range l.Atom.Args {
			if !l.Positive || !l.Atom.Is(term.Equal) || !name.IsVariable() {
				continue
			}
			if value := l.Atom.Args[1-side]; !value.Contains(name.Equal) && value.Sort.Leq(name.Sort) {
				rest := slices.Delete(slices.Clone(c), i, i+1)
				for n := range rest {
					rest[n].Atom = p.outline.Signature.Substitute(rest[n].Atom, []*term.Term{name}, []*term.Term{value})
				}
				return p.withoutNames(rest)
			}
		}
	}
	return c
}

// core returns a few related literals that no small values satisfy, or nil.
func (p *Prover) core(related rewrite.Case) rewrite.Case {
	related = slices.SortedStableFunc(slices.Values(related), func(a, b rewrite.Literal) int { return a.Atom.Size() - b.Atom.Size() })
	if len(related) == 0 || !p.isImpossible(related) {
		return nil
	}
	core := minimal(related, func(some []rewrite.Literal) bool { return p.isImpossible(some) })
	if len(core) > maxDataLiterals || len(term.Variables(rewrite.Case(core).Formula(p.outline.Signature))) > maxDataVariables {
		return nil
	}
	return core
}

// generalised makes a variable of each part that the case is impossible without.
func (p *Prover) generalised(c rewrite.Case, x *abstraction) rewrite.Case {
	signature := p.outline.Signature
	parts := slices.DeleteFunc(slices.Collect(c.Formula(signature).Subterms()), func(t *term.Term) bool { return t.IsVariable() || t.Sort == signature.Bool() })
	slices.SortStableFunc(parts, func(a, b *term.Term) int { return b.Size() - a.Size() })
	for _, part := range parts {
		if !c.Formula(signature).Contains(part.Equal) || part.Sort.IsError() || part.Sort == signature.Literals.Zero {
			continue
		}
		general := slices.Clone(c)
		for i := range general {
			general[i].Atom = signature.Substitute(general[i].Atom, []*term.Term{part}, []*term.Term{x.variableFor(part)})
		}
		if p.isImpossible(general) {
			c = general
		}
	}
	return c
}

// dataLemma returns the proved lemma that denies a case, or nil.
func (p *Prover) dataLemma(denied rewrite.Case) *lemma {
	statement := study.Statement(p.outline, denied)
	key := study.Key(statement)
	if l := p.dataByKey[key]; l != nil || maxNesting-p.nesting <= p.failed[key] {
		return l
	}
	p.failed[key] = maxNesting // nothing may rest on it meanwhile
	l := &lemma{Lemma: proof.NewLemma(p.system, "", statement)}
	switch {
	case p.proveData(l):
		p.dataByKey[key] = l
	case p.nesting == 0 && p.grants && p.isAboutNumbers(statement):
		l = &lemma{Lemma: l.Lemma, induction: -1, isGranted: true}
		p.dataByKey[key], p.data = l, append(p.data, l)
	case p.nesting == 0 && !p.isSpent() && !slices.ContainsFunc(p.unproved, statement.Equal):
		p.unproved = append(p.unproved, statement)
	}
	if p.failed[key] = maxNesting - p.nesting; p.isSpent() {
		delete(p.failed, key)
	}
	return p.dataByKey[key]
}

// isAboutNumbers reports whether a formula speaks of the built-in numbers, and of nothing that the user has declared.
func (p *Prover) isAboutNumbers(formula *term.Term) bool {
	signature := p.outline.Signature
	number := cmp.Or(signature.Literals.Zero, signature.Literals.Positive)
	return number != nil && !formula.Contains(func(t *term.Term) bool {
		return t.Sort != signature.Bool() && !t.Sort.SameKind(number) || t.Text == "" && t.Op.Role == term.NoRole
	})
}

// proveData tries cases alone, and then an induction on each variable that a function takes apart.
func (p *Prover) proveData(l *lemma) bool {
	spare := max(0, p.work-workPerDataLemma)
	p.nesting, p.work = p.nesting+1, p.work-spare
	defer func() { p.nesting, p.work = p.nesting-1, p.work+spare }()
	choices := []int{-1}
	for _, recurses := range []bool{true, false} {
		for i, variable := range l.Variables {
			if p.system.Recurses(l.Statement, variable) == recurses && p.system.CanSplit(variable.Sort, p.overruled) && p.system.IsRecursive(variable.Sort) {
				choices = append(choices, i)
			}
		}
	}
	// A proof that needs no further lemma is looked for first.
	for _, invents := range []bool{false, true} {
		for _, l.induction = range choices {
			if p.proveDataCases(l, invents && (l.induction >= 0 || len(choices) == 1)) {
				p.data = append(p.data, l)
				return true
			}
		}
	}
	return false
}

func (p *Prover) proveDataCases(l *lemma, invents bool) bool {
	l.steps = p.stepsOf(l)
	for _, s := range l.steps {
		s.justify = func(b *branch) []*proof.Instance {
			return b.refutation(append([]*proof.Lemma{l.Lemma}, p.facts()...), nil)
		}
		if invents {
			s.lastResort = func(b *branch) []*proof.Instance {
				return b.refutation(append([]*proof.Lemma{l.Lemma}, p.facts()...), p.aboutData)
			}
		}
		if s.tree = s.prove(nil); !s.tree.isClosed() {
			return false
		}
	}
	return true
}

// facts returns the lemmas about data that are assumed or have been proved.
func (p *Prover) facts() (lemmas []*proof.Lemma) {
	for _, l := range p.data {
		lemmas = append(lemmas, l.Lemma)
	}
	return lemmas
}
