package automata

import (
	"cmp"
	"slices"

	"github.com/go-air/gini/z"

	"lemmata/analysis/gkat"
)

// maxCubes is the most alternatives that the description of one guard may have.
const maxCubes = 512

// cube is a conjunction of tests and negated tests, in the order of their numbers.
type cube []guard

func (l *Logic) guardOfCube(c cube) guard {
	all := l.always()
	for _, literal := range c {
		all = l.and(all, literal)
	}
	return all
}

// reason returns a cube around an atom of a guard that stays within the guard,
// and from which no literal can be dropped.
func (l *Logic) reason(g guard, atom Atom) (c cube) {
	holds, seen := l.valuation(atom), map[guard]bool{l.always(): true}
	var justify func(guard)
	justify = func(g guard) {
		if seen[g] {
			return
		}
		seen[g] = true
		switch a, b := l.circuit.Ins(g); {
		case a == z.LitNull:
			c = append(c, g)
		case g.IsPos():
			justify(a)
			justify(b)
		case holds(a):
			justify(b.Not())
		default:
			justify(a.Not())
		}
	}
	justify(g)
	slices.Sort(c)
	for i := len(c) - 1; i >= 0; i-- {
		if wider := slices.Concat(c[:i], c[i+1:]); !l.overlap(l.guardOfCube(wider), g.Not()) {
			c = wider
		}
	}
	return c
}

// cover returns cubes that include on and avoid off, none of them redundant. It
// gives up once it has more than limit.
func (l *Logic) cover(on, off guard, limit int) (cubes []cube) {
	for rest := on; l.possible(rest); {
		c := l.reason(off.Not(), l.example(rest))
		if cubes = append(cubes, c); len(cubes) > limit {
			return cubes
		}
		rest = l.and(rest, l.guardOfCube(c).Not())
	}
	for i := len(cubes) - 1; i >= 0; i-- {
		others, alone := slices.Concat(cubes[:i], cubes[i+1:]), l.and(on, l.guardOfCube(cubes[i]))
		for _, other := range others {
			alone = l.and(alone, l.guardOfCube(other).Not())
		}
		if !l.possible(alone) {
			cubes = others
		}
	}
	return cubes
}

// describe returns a short test that is true on one guard and false on another.
func (l *Logic) describe(on, off guard) *gkat.Test {
	// Either side may have far fewer cubes than the other, so both get longer tries.
	for limit := 8; ; limit *= 4 {
		positive, negative := l.cover(on, off, limit), l.cover(off, on, limit)
		fewest := min(len(positive), len(negative))
		switch l.require(fewest, maxCubes, "alternatives in one guard"); {
		case fewest > limit:
		case len(negative) > limit || len(positive) <= limit && len(slices.Concat(positive...)) <= len(slices.Concat(negative...)):
			return l.factor(positive, false)
		default:
			return l.factor(negative, true)
		}
	}
}

// factor returns the disjunction of cubes, or its negation, with the literals
// that several have in common written once.
func (l *Logic) factor(cubes []cube, negated bool) *gkat.Test {
	either, both := gkat.Or, gkat.And
	if negated {
		either, both = both, either
	}
	if slices.ContainsFunc(cubes, func(c cube) bool { return len(c) == 0 }) {
		return both()
	}
	var parts []*gkat.Test
	for len(cubes) > 0 {
		literal := commonest(cubes)
		var with, without []cube
		for _, c := range cubes {
			if i := slices.Index(c, literal); i >= 0 {
				with = append(with, slices.Concat(c[:i], c[i+1:]))
			} else {
				without = append(without, c)
			}
		}
		part := gkat.Is(l.names[l.gates[literal.Var()].test])
		if literal.IsPos() == negated {
			part = gkat.Not(part)
		}
		if len(with[0]) > 0 {
			part = both(part, l.factor(with, negated))
		}
		parts, cubes = append(parts, part), without
	}
	return either(parts...)
}

func commonest(cubes []cube) guard {
	literals, count := slices.Concat(cubes...), map[guard]int{}
	for _, literal := range literals {
		count[literal]++
	}
	return slices.MinFunc(literals, func(a, b guard) int { return cmp.Or(count[b]-count[a], cmp.Compare(a, b)) })
}
