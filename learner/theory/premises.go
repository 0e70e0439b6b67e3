package theory

import (
	"iter"
	"math/bits"
	"slices"
)

// Bounds on the search for premises.
const (
	maxPartners  = 32  // of the first kept, which may entail in a pair
	indexedWords = 128 // of each footprint
)

// footprint has the constants of one type, in each random theory, that are in
// some counterexample to a conjecture. One conjecture entails another if its
// footprint covers the other's, whatever variables the two have.
type footprint = table

// premises are the kept conjectures that have a variable of one type.
type premises struct {
	// isJoint lets any number of them entail a conjecture together.
	isJoint bool
	all     []*premise
	// holders lists, for each of the first bits of a footprint, those that have it.
	holders [][]*premise
}

type premise struct {
	footprint
	// owner is its index among all that are kept.
	owner int
}

func indexed(f footprint) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range f[:min(len(f), indexedWords)] {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (p *premises) add(added *premise) {
	if p.all = append(p.all, added); p.isJoint {
		return
	}
	if p.holders == nil {
		p.holders = make([][]*premise, 64*min(len(added.footprint), indexedWords))
	}
	for bit := range indexed(added.footprint) {
		p.holders[bit] = append(p.holders[bit], added)
	}
}

// entail reports whether those that may be used cover a footprint.
func (p *premises) entail(own footprint, isUsable func(owner int) bool) bool {
	first := own.firstWord()
	switch {
	case first < 0:
		return true
	case p.isJoint:
		rest := slices.Clone(own)
		for _, premise := range p.all {
			if isUsable(premise.owner) {
				rest.remove(premise.footprint)
			}
		}
		return rest.firstWord() < 0
	case p.oneCovers(own, isUsable):
		return true
	}
	// One of a pair has the first counterexample, and is sought among the best.
	rest := make(footprint, len(own))
	for _, partner := range p.all[:min(len(p.all), maxPartners)] {
		if partner.footprint[first]&own[first]&-own[first] != 0 && isUsable(partner.owner) {
			copy(rest, own)
			if rest.remove(partner.footprint); p.oneCovers(rest, isUsable) {
				return true
			}
		}
	}
	return false
}

// oneCovers asks only those that have the rarest of the counterexamples.
func (p *premises) oneCovers(own footprint, isUsable func(owner int) bool) bool {
	const few = 8
	asked := p.all
	for bit := range indexed(own) {
		if len(asked) <= few {
			break
		}
		if len(p.holders[bit]) < len(asked) {
			asked = p.holders[bit]
		}
	}
	return slices.ContainsFunc(asked, func(premise *premise) bool { return own.within(premise.footprint) && isUsable(premise.owner) })
}
