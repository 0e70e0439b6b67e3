package study

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
)

// Patterns describe every observation if no more than fewPatterns do that.
const fewPatterns, maxPatterns = 8, 20

// Pattern is one kind of reachable state. If it has variables, it is one kind of
// their values in a state: each process of each state fits some pattern.
type Pattern []Part

// Part is what a pattern says of one observation.
type Part struct {
	Observation *term.Term
	Literals    rewrite.Case
	// Empty, unless nil, says that the observation is an empty cell, which fits too.
	Empty *term.Term
}

// Formula returns the pattern as one.
func (p Pattern) Formula(signature *term.Signature) *term.Term {
	var parts []*term.Term
	for _, part := range p {
		if formula := part.Literals.Formula(signature); part.Empty == nil {
			parts = append(parts, formula)
		} else {
			parts = append(parts, signature.Formula(term.Or, part.Empty, formula))
		}
	}
	if len(parts) == 0 {
		return signature.Formula(term.True)
	}
	return signature.Join(term.And, parts)
}

// sketcher finds patterns.
type sketcher struct {
	*learner
	// subjects are the observations that patterns are about, and usable the literals on those.
	subjects []*term.Term
	usable   *bitset.BitSet
	// about has the literals that mention each subject, and describing those that narrow it down.
	about, describing []*bitset.BitSet
	// empty has the literal which says that a subject is an empty cell, or -1.
	empty              []int
	positive, negative *ilp.Examples
}

func (l *learner) patterns() (patterns []Pattern) {
	s := &sketcher{learner: l}
	s.chooseLiterals()
	l.separating = slices.DeleteFunc(l.separating, func(clause *bitset.BitSet) bool {
		return !s.usable.IsSuperSet(clause) || l.reachable.Covered(clause).Any() || isContrived(l.caseOf(clause))
	})
	s.positive, s.negative = ilp.NewExamples(2*len(l.atoms)), ilp.NewExamples(2*len(l.atoms))
	for _, row := range l.reachable.Rows {
		s.positive.Add(s.project(row))
	}
	withoutJunk := s.junkFilter()
	for _, row := range slices.Concat(l.rows...) {
		// A near miss may be reachable after all, or fine but for another process.
		if slices.ContainsFunc(l.separating, withoutJunk(row).IsSuperSet) && !s.positive.Has(s.project(row)) {
			s.negative.Add(s.project(row))
		}
	}
	s.findDescriptions()
	isTight := func(_, general *bitset.BitSet) bool { return s.ctx.Err() != nil || s.negative.Covered(general).None() }
	cover := s.positive.Cover(fewPatterns+1, func(bottom, general *bitset.BitSet) bool {
		return isTight(bottom, general) && !slices.ContainsFunc(s.describing, func(literals *bitset.BitSet) bool {
			return literals.IntersectionCardinality(bottom) > 0 && literals.IntersectionCardinality(general) == 0
		})
	})
	if len(cover) > fewPatterns {
		cover = s.positive.Cover(maxPatterns, isTight)
	}
	for _, clause := range cover {
		patterns = append(patterns, s.pattern(s.reduce(clause)))
	}
	s.deriveLemmas(cover)
	return patterns
}

// isContrived reports whether a clause is large, and by more than its number of literals. Such
// a one is likelier to be a gap in the sample than a reason why a state is unreachable.
func isContrived(c rewrite.Case) bool {
	return !isPlain(c) && slices.ContainsFunc(c, func(l rewrite.Literal) bool { return l.Atom.Size() >= largestPlain/2 })
}

// junkFilter returns what drops from a row all that it says of the parts of a constant,
// such as the head of an empty queue: those are only the world's choice.
func (s *sketcher) junkFilter() func(*bitset.BitSet) *bitset.BitSet {
	junk := map[uint]*bitset.BitSet{}
	for i, naming := range s.atoms {
		if !naming.Is(term.Equal) || !naming.Args[1].IsConstant() {
			continue
		}
		junk[uint(2*i)] = &bitset.BitSet{}
		for n, atom := range s.atoms {
			if takesApart(atom, naming.Args[0]) {
				junk[uint(2*i)].Set(uint(2 * n)).Set(uint(2*n + 1))
			}
		}
	}
	return func(row *bitset.BitSet) *bitset.BitSet {
		kept := row.Clone()
		for naming, literals := range junk {
			if row.Test(naming) {
				kept.InPlaceDifference(literals)
			}
		}
		return kept
	}
}

// chooseLiterals takes those that have no variable but the first that an observer has.
func (s *sketcher) chooseLiterals() {
	allowed := []*term.Term{s.state}
	for _, observation := range s.observations {
		if variables := term.Variables(observation); len(allowed) == 1 && len(variables) == 2 {
			allowed = variables
		}
	}
	isUsable := func(t *term.Term) bool {
		return !t.Contains(func(sub *term.Term) bool { return sub.IsVariable() && !slices.ContainsFunc(allowed, sub.Equal) })
	}
	s.usable = bitset.New(uint(2 * len(s.atoms)))
	inCell := s.usable.Clone()
	for _, subject := range s.observations {
		if !isUsable(subject) {
			continue
		}
		about := bitset.New(s.usable.Len())
		for i, atom := range s.atoms {
			if isUsable(atom) && atom.Contains(subject.Equal) {
				about.Set(uint(2 * i)).Set(uint(2*i + 1))
			}
		}
		s.subjects, s.about, s.empty = append(s.subjects, subject), append(s.about, about), append(s.empty, s.emptiness(subject))
		s.usable.InPlaceUnion(about)
	}
	// What is said of one cell must not depend on whether another is empty.
	for i, about := range s.about {
		if s.empty[i] >= 0 {
			s.usable.InPlaceDifference(about.Intersection(inCell))
			inCell.InPlaceUnion(about)
		}
	}
	for _, about := range s.about {
		about.InPlaceIntersection(s.usable)
	}
}

// emptyCell returns the value of a sort that holds at most one thing, when it holds none, or nil.
func (v *vocabulary) emptyCell(sort *term.Sort) (empty *term.Term) {
	holdsSomething := false
	for _, op := range v.Constructors {
		isOwnConstant := op.Arity() == 0 && op.Ranks[0].Result == sort
		switch {
		case !op.Builds(sort):
		case isOwnConstant && empty != nil, op.Ranks[0].Result == sort && slices.Contains(op.Ranks[0].Args, sort), op.Assoc:
			return nil
		case isOwnConstant:
			empty = v.Signature.Apply(op)
		default:
			holdsSomething = true
		}
	}
	if !holdsSomething {
		return nil
	}
	return empty
}

func (s *sketcher) emptiness(subject *term.Term) int {
	if empty := s.emptyCell(subject.Sort); empty != nil {
		if i := slices.IndexFunc(s.atoms, s.Signature.Formula(term.Equal, subject, empty).Equal); i >= 0 {
			return 2 * i
		}
	}
	return -1
}

// project makes all that is said of an empty cell true: a message may always have been lost.
func (s *sketcher) project(row *bitset.BitSet) *bitset.BitSet {
	projected := row.Intersection(s.usable)
	for i, empty := range s.empty {
		if empty >= 0 && row.Test(uint(empty)) {
			projected.InPlaceUnion(s.about[i])
		}
	}
	return projected
}

func (s *sketcher) findDescriptions() {
	for i, about := range s.about {
		describing := about.Clone()
		if s.empty[i] < 0 && !isEnumeration(s.home.World, s.subjects[i].Sort) {
			describing.ClearAll() // it has too many values to go through
		}
		for number := range about.EachSet() {
			l := s.literal(number)
			isVague := !l.Positive && !slices.Contains(s.Observers, l.Atom.Op) && (!l.Atom.Is(term.Equal) || len(s.home.World.Domain(l.Atom.Args[0].Sort)) != 2)
			if alone := bitset.New(0).Set(number); isVague || s.negative.Covered(alone).All() && s.positive.Covered(alone).All() {
				describing.Clear(number)
			}
		}
		s.describing = append(s.describing, describing)
	}
}

// hardestFirst orders literals by how hard they are to read.
func (s *sketcher) hardestFirst(literals *bitset.BitSet) []uint {
	return slices.SortedFunc(literals.EachSet(), func(a, b uint) int {
		x, y := s.literal(a), s.literal(b)
		return cmp.Or(cmp.Compare(s.difficulty(y), s.difficulty(x)), cmp.Compare(b, a))
	})
}

// difficulty is least for saying what an observation is.
func (s *sketcher) difficulty(l rewrite.Literal) int {
	difficulty := l.Atom.Size()
	if p := s.inventor.PredicateOf(l.Atom); p != nil {
		difficulty = 8 + len(p.Equations(s.Signature)[1].Right.Args)
	} else if !l.Atom.Is(term.Equal) || !slices.Contains(s.Observers, l.Atom.Args[0].Op) {
		difficulty += 4
	}
	if !l.Positive {
		difficulty += 2
	}
	return difficulty
}

// reduce drops the literals that exclude no near miss which the others do not, but
// keeps a word on each subject.
func (s *sketcher) reduce(clause *bitset.BitSet) *bitset.BitSet {
	reduced, missed := clause.Clone(), s.negative.Covered(clause).Count()
	for _, number := range s.hardestFirst(clause) {
		isLastWord := slices.ContainsFunc(s.describing, func(literals *bitset.BitSet) bool {
			return literals.Test(number) && literals.IntersectionCardinality(reduced) == 1
		})
		if isLastWord || s.negative.Covered(reduced.Clear(number)).Count() > missed {
			reduced.Set(number)
		}
	}
	return reduced
}

// pattern gives each literal to the cell that it is about, or else to the last subject.
func (s *sketcher) pattern(clause *bitset.BitSet) (pattern Pattern) {
	pattern = make(Pattern, len(s.subjects))
	for number := range clause.EachSet() {
		l, owner := s.literal(number), -1
		for i := range s.subjects {
			isSubject := len(l.Atom.Args) > 0 && l.Atom.Args[0].Equal(s.subjects[i]) && s.inventor.PredicateOf(l.Atom) != nil
			if s.about[i].Test(number) && (owner < 0 || s.empty[owner] < 0) {
				if owner = i; isSubject {
					break
				}
			}
		}
		if pattern[owner].Observation = s.subjects[owner]; s.empty[owner] >= 0 {
			pattern[owner].Empty = s.literal(uint(s.empty[owner])).Atom
		}
		pattern[owner].Literals = append(pattern[owner].Literals, l)
	}
	for i := range pattern {
		pattern[i].Literals = s.enumerated(s.subjects[i], pattern[i].Literals)
	}
	return slices.DeleteFunc(pattern, func(part Part) bool { return part.Observation == nil })
}

// enumerated says which values a subject may have, if that is shorter than which it may not.
func (s *sketcher) enumerated(subject *term.Term, literals rewrite.Case) rewrite.Case {
	var allowed []*term.Term
	rest := slices.Clone(literals)
	for _, value := range s.home.World.Domain(subject.Sort) {
		is := s.Signature.Formula(term.Equal, subject, value)
		if i := slices.IndexFunc(rest, func(l rewrite.Literal) bool { return !l.Positive && l.Atom.Equal(is) }); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		} else {
			allowed = append(allowed, is)
		}
	}
	if !isEnumeration(s.home.World, subject.Sort) || len(allowed) == 0 || len(allowed) > len(literals)-len(rest)+1 || len(rest) == len(literals) {
		return literals
	}
	return append(rewrite.Case{{Atom: s.Signature.Join(term.Or, allowed), Positive: true}}, rest...)
}

// deriveLemmas says, of each literal that tells patterns apart, that it implies what
// those which allow it have in common.
func (s *sketcher) deriveLemmas(cover []*bitset.BitSet) {
	telling := bitset.New(s.usable.Len())
	for _, clause := range cover {
		telling.InPlaceUnion(s.reduce(clause))
	}
	for premise := range telling.EachSet() {
		common := telling.Clone()
		for _, clause := range cover {
			if !clause.Test(premise ^ 1) {
				common.InPlaceIntersection(clause)
			}
		}
		for conclusion := range common.Clear(premise).EachSet() {
			denied := bitset.New(s.usable.Len()).Set(premise).Set(conclusion ^ 1)
			for i, empty := range s.empty {
				if empty >= 0 && s.about[i].IntersectionCardinality(denied) > 0 {
					denied.Set(uint(empty + 1))
				}
			}
			s.proposeShortest(denied)
		}
	}
}
