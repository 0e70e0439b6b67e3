package study

import (
	"cmp"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/ilp"
)

// Bounds on the list.
const (
	maxInvariants, maxSpare = 25, 60
	// successorWork bounds the steps that are taken from supposed states.
	successorWork = 600_000
	// A clause must exclude one supposed state in so many that the others do not.
	leastShare = 1000
	// A longer one that no property needs is seldom more than a fact about small instances.
	longestUnneeded = 3
	// Nor is one of more symbols than largestPlain, unless it excludes one state in tellingShare.
	largestPlain, tellingShare = 16, 20
)

// universe is the supposed states, and after them the other states that they lead to.
// A state's number is its place in the tables.
type universe struct {
	all      []*ilp.Table
	judge    *ilp.Evidence
	supposes uint
	// steps has pairs of states, and isExpanded is set if it has all from the supposed ones.
	steps      [][2]uint
	isExpanded bool
}

// suppose replaces the universe.
func (l *learner) suppose(supposed []int) {
	u, w := &universe{supposes: uint(len(supposed))}, l.home.World
	states, numbers := slices.Clone(supposed), map[int]int{}
	for _, state := range l.home.States {
		numbers[state] = -1
	}
	for n, state := range supposed {
		numbers[state] = n
	}
	expanded := 0
	for limit := w.Work() + successorWork; expanded < len(supposed) && w.Work() < limit && l.ctx.Err() == nil; expanded++ {
		for move := range w.Moves(supposed[expanded]) {
			next, ok := w.Step(supposed[expanded], move)
			if _, known := numbers[next]; ok && !known && len(states) < 4*len(supposed) {
				numbers[next], states = len(states), append(states, next)
			}
			if n, known := numbers[next]; ok && known && n >= 0 && n != expanded {
				u.steps = append(u.steps, [2]uint{uint(expanded), uint(n)})
			}
		}
	}
	u.all = l.tablesOf(states)
	u.isExpanded, u.judge = expanded == len(supposed), ilp.NewEvidence(l.outline, u.all, evaluationsPerLesson)
	l.universe, l.supposed = u, u.all[:(len(supposed)+ilp.TableSize-1)/ilp.TableSize]
	for _, c := range l.candidates {
		c.excludes = l.refuting(c.Denies)
	}
}

func (l *learner) tablesOf(states []int) (tables []*ilp.Table) {
	for chunk := range slices.Chunk(states, ilp.TableSize) {
		tables = append(tables, &ilp.Table{World: l.home.invented(l.Study), States: chunk})
	}
	return tables
}

// survivors returns some of the states that no invariant excludes.
func (l *learner) survivors(states []int, invariants []*Invariant) []int {
	for _, invariant := range invariants {
		var left []int
		excluded := bitset.From(ilp.NewEvidence(l.outline, l.tablesOf(states), evaluationsPerLesson).Satisfying(l.ctx, invariant.Denies))
		for i, state := range states {
			if !excluded.Test(uint(i)) {
				left = append(left, state)
			}
		}
		states = left
	}
	return states[:min(len(states), nearMisses)]
}

// refuting returns the states of the universe that satisfy a case.
func (l *learner) refuting(c rewrite.Case) *bitset.BitSet {
	return bitset.From(l.judge.Satisfying(l.ctx, c))
}

// leaving returns the states that are not excluded, but have a step to one that is:
// the counterexamples to induction.
func (u *universe) leaving(excluded *bitset.BitSet) *bitset.BitSet {
	states := &bitset.BitSet{}
	for _, step := range u.steps {
		if !excluded.Test(step[0]) && excluded.Test(step[1]) {
			states.Set(step[0])
		}
	}
	return states
}

func excludedBy(given *bitset.BitSet, invariants []*Invariant) *bitset.BitSet {
	excluded := given.Clone()
	for _, invariant := range invariants {
		excluded.InPlaceUnion(invariant.excludes)
	}
	return excluded
}

// choose lists first what the properties need for their induction, and then whatever
// excludes most of the other supposed states.
func (l *learner) choose(properties []*term.Term, found *Findings) {
	given := &bitset.BitSet{}
	for _, property := range properties {
		for _, c := range Failures(property) {
			given.InPlaceUnion(l.refuting(c))
		}
	}
	chosen := l.strengthen(given)
	needed := len(chosen)
	for len(chosen) < maxInvariants {
		left := bitset.New(l.supposes).SetAll().Difference(excludedBy(&bitset.BitSet{}, chosen))
		best := l.best(left, func(c *Invariant, excluded uint) bool {
			return len(c.Denies) <= longestUnneeded && excluded > l.supposes/leastShare && (isPlain(c.Denies) || excluded > l.supposes/tellingShare)
		})
		if best == nil {
			break
		}
		chosen = append(chosen, best)
	}
	chosen, essential := l.withoutEntailed(given, chosen, needed)
	found.Invariants = slices.Concat(essential, slices.DeleteFunc(chosen, func(c *Invariant) bool { return slices.Contains(essential, c) }))
	if found.Needed = -1; l.leaving(excludedBy(given, essential)).None() {
		found.Needed = len(essential)
	}
	spare := slices.DeleteFunc(slices.Clone(l.candidates), func(c *Invariant) bool {
		return slices.Contains(found.Invariants, c) || c.excludes.None() || l.IsForeign(c.Statement)
	})
	slices.SortStableFunc(spare, func(a, b *Invariant) int { return cmp.Compare(l.merit(b, b.excludes), l.merit(a, a.excludes)) })
	found.Spare = spare[:min(len(spare), maxSpare)]
}

// withoutEntailed drops each invariant that follows from the others, and also returns those that
// the properties need: at first, so many at the start. Later ones may take the place of one of
// those only if the induction is none the worse.
func (l *learner) withoutEntailed(given *bitset.BitSet, chosen []*Invariant, needed int) (kept, essential []*Invariant) {
	essential = slices.Clone(chosen[:needed])
	without := func(dropped *Invariant) []*Invariant {
		return slices.DeleteFunc(slices.Clone(chosen), func(c *Invariant) bool { return c == dropped })
	}
	isEntailed := func(c *Invariant) bool { return excludedBy(&bitset.BitSet{}, without(c)).IsSuperSet(c.excludes) }
	for _, c := range slices.Backward(slices.Clone(chosen)) {
		if !slices.Contains(chosen, c) || !isEntailed(c) {
			continue
		}
		switch {
		case !slices.Contains(essential, c):
			chosen = without(c)
		case l.leaving(excludedBy(given, essential)).IsSuperSet(l.leaving(excludedBy(given, without(c)))):
			chosen = without(c)
			essential = l.trim(given, chosen)
		default:
			for i := len(chosen) - 1; i >= 0 && isEntailed(c); i-- {
				if !slices.Contains(essential, chosen[i]) && chosen[i].excludes.IntersectionCardinality(c.excludes) > 0 {
					chosen = without(chosen[i])
				}
			}
		}
	}
	return chosen, essential
}

// strengthen adds invariants until no step leads out of them.
func (l *learner) strengthen(given *bitset.BitSet) (chosen []*Invariant) {
	const mostSearches = 24
	for searches := 0; l.ctx.Err() == nil; {
		leaving := l.leaving(excludedBy(given, chosen))
		if leaving.None() || len(chosen) == maxInvariants {
			break
		}
		if best := l.best(leaving, func(_ *Invariant, excluded uint) bool { return excluded > 0 }); best != nil {
			chosen = append(chosen, best)
			continue
		}
		if searches++; searches > mostSearches {
			break
		}
		state := pick(l.random, slices.Collect(leaving.EachSet()))
		alone := &ilp.Table{World: l.all[0].World, States: l.all[state/ilp.TableSize].States[state%ilp.TableSize:][:1]}
		l.separate(rowsOf(l.blocks(alone), 0))
	}
	return l.trim(given, chosen)
}

// trim drops the invariants without which there are no more counterexamples to induction.
func (l *learner) trim(given *bitset.BitSet, chosen []*Invariant) []*Invariant {
	chosen = slices.Clone(chosen)
	for i := len(chosen) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(chosen), i, i+1)
		if l.leaving(excludedBy(given, chosen)).IsSuperSet(l.leaving(excludedBy(given, others))) {
			chosen, i = others, len(others)
		}
	}
	return chosen
}

// merit is how many of some states a clause excludes, for its length.
func (l *learner) merit(c *Invariant, states *bitset.BitSet) float64 {
	return float64(c.excludes.IntersectionCardinality(states)) / float64(l.weight(c.Denies))
}

func isPlain(c rewrite.Case) bool {
	size := 0
	for _, literal := range c {
		size += literal.Atom.Size()
	}
	return size <= largestPlain
}

// best returns the candidate with most merit that holds in all explored states, and is
// worth having for how many of some states it excludes, or nil.
func (l *learner) best(states *bitset.BitSet, isWorthIt func(c *Invariant, excluded uint) bool) *Invariant {
	for l.ctx.Err() == nil {
		useful := slices.DeleteFunc(slices.Clone(l.candidates), func(c *Invariant) bool {
			return !isWorthIt(c, c.excludes.IntersectionCardinality(states))
		})
		if len(useful) == 0 {
			break
		}
		best := slices.MaxFunc(useful, func(a, b *Invariant) int {
			return cmp.Or(cmp.Compare(l.merit(a, states), l.merit(b, states)), cmp.Compare(a.excludes.Count(), b.excludes.Count()))
		})
		if best.Support == 0 {
			verdict := l.Test(best.Denies, Deep)
			best.Support = verdict.Excluded
			l.learnFrom(verdict.Witness)
		}
		if best.Support > 0 {
			return best
		}
		l.candidates = slices.DeleteFunc(l.candidates, func(c *Invariant) bool { return c == best })
	}
	return nil
}
