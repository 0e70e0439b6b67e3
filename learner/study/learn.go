package study

import (
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
	"lemmata/learner/invent"
)

// Bounds on learning from the specification alone.
const (
	// tabulated is how many tables of reachable states the search starts with. It takes
	// in more whenever one refutes a clause.
	tabulated = 24
	// workPerKind bounds the evaluations for the reachable states, and for the supposed ones.
	workPerKind                = 500_000
	longestClause, searchSteps = 4, 3000
	// evaluationsPerLesson bounds the testing of candidates.
	evaluationsPerLesson = 12_000_000
)

// Findings are what has been learned from a specification alone.
type Findings struct {
	States   int
	Patterns []Pattern
	// Invariants come most useful first. None follows from the others in the states that were supposed.
	Invariants []*Invariant
	// Needed is how many of those it takes to make the properties inductive in the supposed
	// states, or -1 if they do not. Supposed counts those states, and Complete is set if they are
	// all of a bounded instance.
	Needed, Supposed int
	Complete         bool
	// Spare are the other invariants that were found, the strongest first.
	Spare []*Invariant
	// Invented are the predicates that patterns and listed invariants need.
	Invented []*invent.Predicate
}

// Needs returns the invented predicates that some invariants need, in the order of Invented.
func (f *Findings) Needs(invariants []*Invariant) []*invent.Predicate {
	return slices.DeleteFunc(slices.Clone(f.Invented), func(p *invent.Predicate) bool {
		return !slices.ContainsFunc(invariants, func(invariant *Invariant) bool {
			return invariant.Statement.Contains(func(t *term.Term) bool {
				return t.Op == p.Op || slices.ContainsFunc(f.Invented, func(user *invent.Predicate) bool { return user.Op == t.Op && user.Uses() == p })
			})
		})
	})
}

// Invariant is a clause that no explored state refutes.
type Invariant struct {
	ilp.Clause
	Statement *term.Term
	// excludes has the supposed states that refute it, and their successors.
	excludes *bitset.BitSet
}

// learner is one search.
type learner struct {
	*matrix
	*Denier
	// home is the sample in whose world states are supposed.
	home      *Sample
	reachable *ilp.Examples
	supposed  []*ilp.Table
	// rows has those of each supposed state.
	rows [][]*bitset.BitSet
	*universe
	candidates []*Invariant
	proposed   map[string]bool
	// separating has the candidates that were found for near misses, as sets of literals.
	separating []*bitset.BitSet
}

// Learn needs the depth Deep. The properties tell which invariants matter most. Predicates
// are invented only if the language can then define them.
func (s Session) Learn(properties []*term.Term, mayInvent bool) *Findings {
	found := &Findings{States: s.Count(Deep), Needed: -1}
	samples := slices.DeleteFunc(s.Samples(Broad), func(sample *Sample) bool { return len(sample.States) == 0 })
	if len(samples) == 0 {
		return found
	}
	l := &learner{Denier: s.Denier(), home: samples[0], proposed: map[string]bool{}}
	l.evidence.Budget = evaluationsPerLesson
	p := newSupposer(s.ctx, s.outline, l.home)
	l.suppose(p.states)
	l.tabulate(mayInvent)
	l.separateNearMisses()
	found.Patterns = l.patterns()
	l.proposeKeys()
	l.formTheory()
	l.choose(properties, found)
	// The near misses that get past this list show what it lacks.
	if !p.isComplete {
		p.states = append(l.survivors(p.nearMisses(s.ctx, 8*nearMisses), found.Invariants), p.states...)
		l.suppose(p.states)
		l.tabulateSupposed(workPerKind / 2)
		l.separateNearMisses()
		l.choose(properties, found)
	}
	found.Supposed, found.Complete = len(p.states)+len(l.home.States), p.isComplete && l.isExpanded

	var formulas []*term.Term
	for _, pattern := range found.Patterns {
		formulas = append(formulas, pattern.Formula(l.Signature))
	}
	for _, invariant := range found.Invariants {
		formulas = append(formulas, invariant.Statement)
	}
	found.Invented = s.inventor.Name(formulas)
	return found
}

func (l *learner) tabulate(mayInvent bool) {
	l.matrix = &matrix{newVocabulary(l.outline, l.home.World), rand.New(rand.NewPCG(0, 0))}
	// These come first, so that they are kept in place of others that say the same.
	var first []*term.Term
	walked := l.Samples(Deep)[len(l.Samples(Deep))-1]
	plain := slices.DeleteFunc(slices.Clone(l.observations), func(t *term.Term) bool { return len(t.Args) > 1 })
	for _, observation := range plain {
		if empty := l.emptyCell(observation.Sort); empty != nil {
			first = append(first, l.Signature.Formula(term.Equal, observation, empty))
		} else if mayInvent {
			first = slices.Concat(first, l.inventor.Propose(walked.World, walked.States, observation, plain),
				l.inventor.Orders(walked.World, walked.States, observation, plain), l.inventor.Absences(observation, l.variables))
		}
	}
	l.atoms, l.written = append(first, l.atoms...), l.written+len(first)
	reachable := l.tables(Broad)
	l.prune(reachable, l.supposed)

	l.reachable = ilp.NewExamples(2 * len(l.atoms))
	l.within(workPerKind, reachable, func(t *ilp.Table) { l.addRows(l.reachable, t, l.blocks(t)...) })
	l.tabulateSupposed(workPerKind)
}

func (l *learner) tabulateSupposed(budget int) {
	l.rows = nil
	l.within(budget, l.supposed, func(t *ilp.Table) {
		blocks := l.blocks(t)
		for state := range t.States {
			l.rows = append(l.rows, rowsOf(blocks, state))
		}
	})
}

// within shows visit the first tables, until their worlds have done so much work.
func (l *learner) within(budget int, tables []*ilp.Table, visit func(*ilp.Table)) {
	for _, t := range tables[:min(len(tables), tabulated)] {
		if before := t.World.Work(); budget > 0 && l.ctx.Err() == nil {
			visit(t)
			budget -= t.World.Work() - before
		}
	}
}

func rowsOf(blocks []block, state int) (rows []*bitset.BitSet) {
	for _, b := range blocks {
		rows = append(rows, b.row(state))
	}
	return rows
}

// separateNearMisses looks for the shortest clauses that exclude each supposed state: any
// of the first few, for a choice among clauses, and then those that none excludes.
func (l *learner) separateNearMisses() {
	const anyOf, most = 48, 160
	for state, tried, first := 0, 0, len(l.candidates) == 0; state < len(l.rows) && tried < most && l.ctx.Err() == nil; state++ {
		if slices.ContainsFunc(l.rows[state], l.isUnseen) && (first && tried < anyOf || !slices.ContainsFunc(l.candidates, func(c *Invariant) bool { return c.excludes.Test(uint(state)) })) {
			tried++
			l.separate(l.rows[state])
		}
	}
}

func (l *learner) isUnseen(row *bitset.BitSet) bool { return !l.reachable.Has(row) }

// separate proposes the shortest clauses that exclude one of some rows.
func (l *learner) separate(rows []*bitset.BitSet) {
	const mostRows, mostClauses, rounds = 6, 8, 4
	for range rounds {
		var found []*bitset.BitSet
		tried, longest := 0, longestClause
		for _, row := range rows {
			if tried < mostRows && l.isUnseen(row) {
				tried++
				if more := l.reachable.Separate(row, longest, searchSteps); len(more) > 0 {
					found, longest = append(found, more...), int(more[0].Count())
				}
			}
		}
		slices.SortStableFunc(found, func(a, b *bitset.BitSet) int { return l.weight(l.caseOf(a)) - l.weight(l.caseOf(b)) })
		held := len(found) == 0
		for _, clause := range found[:min(len(found), mostClauses)] {
			if l.reachable.Covered(clause).None() && l.propose(l.caseOf(clause)) {
				held, l.separating = true, append(l.separating, clause)
			}
		}
		if held {
			return
		}
	}
}

// proposeShortest proposes the shortest parts of a conjunction that no row satisfies.
func (l *learner) proposeShortest(conjunction *bitset.BitSet) {
	for _, clause := range l.reachable.Separate(conjunction, longestClause, searchSteps) {
		l.propose(l.caseOf(clause))
	}
}

// weight is how hard a clause is to read.
// One with a single conclusion reads best.
func (l *learner) weight(c rewrite.Case) (weight int) {
	conclusions := 0
	for _, literal := range c {
		if weight += 4 + literal.Atom.Size(); !literal.Positive {
			conclusions++
		}
	}
	return weight + max(1-conclusions, conclusions-1)
}

// propose keeps a clause as a candidate, and reports whether it holds. A state that
// refutes it joins the examples.
func (l *learner) propose(c rewrite.Case) bool {
	if len(c) > 0 {
		c = l.simplified(c)
	}
	if len(c) == 0 || len(c) > longestClause+1 || slices.ContainsFunc(c, isRoundabout) {
		return false
	}
	statement := Statement(l.Outline, c)
	key := Key(statement)
	if holds, known := l.proposed[key]; known {
		return holds
	}
	verdict := l.evidence.Test(l.ctx, c)
	if l.proposed[key] = verdict.Excluded >= l.enough; l.proposed[key] {
		l.candidates = append(l.candidates, &Invariant{ilp.Clause{Denies: c}, statement, l.refuting(c)})
	}
	l.learnFrom(verdict.Witness)
	return l.proposed[key]
}

// isRoundabout reports whether a literal equates a term with a part of itself, as x = x + y says that y is 0.
func isRoundabout(l rewrite.Literal) bool {
	sides := l.Atom.Args
	return l.Atom.Is(term.Equal) && slices.ContainsFunc(sides, func(t *term.Term) bool { return t.Is(term.Add) }) &&
		(sides[0].Contains(sides[1].Equal) || sides[1].Contains(sides[0].Equal))
}

// simplified names no value twice, and takes a cell apart only if that is not empty. It returns
// nil for a case that asks about a part of what it says is a constant, such as the head of nil.
func (l *learner) simplified(c rewrite.Case) rewrite.Case {
	for sub := range c.Formula(l.Signature).Subterms() {
		if len(sub.Args) == 1 && sub.Sort != l.Signature.Bool() && slices.Contains(l.Observers, sub.Args[0].Op) && l.emptyCell(sub.Args[0].Sort) != nil {
			isEmpty := l.Signature.Formula(term.Equal, sub.Args[0], l.emptyCell(sub.Args[0].Sort))
			if !slices.ContainsFunc(c, func(known rewrite.Literal) bool { return known.Atom.Equal(isEmpty) }) {
				c = append(slices.Clip(c), rewrite.Literal{Atom: isEmpty})
			}
		}
	}
	for i, naming := range c {
		if !naming.Positive || !naming.Atom.Is(term.Equal) {
			continue
		}
		named, value, others := naming.Atom.Args[0], naming.Atom.Args[1], slices.Delete(slices.Clone(c), i, i+1)
		if value.IsConstant() && slices.ContainsFunc(others, func(other rewrite.Literal) bool { return takesApart(other.Atom, named) }) {
			return nil
		}
		if named.IsVariable() && value.IsVariable() && named.Sort == value.Sort && len(others) > 0 {
			for n := range others {
				others[n].Atom = l.Signature.Substitute(others[n].Atom, []*term.Term{value}, []*term.Term{named})
			}
			return l.simplified(others)
		}
	}
	return c
}

func takesApart(formula, whole *term.Term) bool {
	return formula.Contains(func(t *term.Term) bool { return len(t.Args) == 1 && t.Args[0].Equal(whole) })
}

func (l *learner) learnFrom(witness *ilp.Witness) {
	if witness == nil {
		return
	}
	values := l.assignments(witness.Table)[0]
	for i, variable := range l.variables {
		if at := slices.IndexFunc(witness.Variables, variable.Equal); at >= 0 {
			values[i] = witness.Values[at]
		}
	}
	l.addRows(l.reachable, witness.Table, l.block(witness.Table, values, map[*term.Term][2]uint64{}))
}
