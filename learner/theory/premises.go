package theory

import (
	"math/bits"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// Bounds on the search for premises.
const (
	maxPartners  = 32  // of the first kept, which may entail in a pair
	indexedWords = 128 // of each footprint
	maxProbes    = 8   // of the index, for one footprint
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
	// holders has, for each of the first bits of a footprint, those that have it.
	holders []bitset.BitSet
}

type premise struct {
	footprint
	// owner is its index among all that are kept.
	owner int
}

func (p *premises) add(added *premise) {
	if p.all = append(p.all, added); p.isJoint {
		return
	}
	indexed := bitset.From(added.footprint[:min(len(added.footprint), indexedWords)])
	if p.holders == nil {
		p.holders = make([]bitset.BitSet, indexed.Len())
	}
	for bit := range indexed.EachSet() {
		p.holders[bit].Set(uint(len(p.all) - 1))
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

// oneCovers asks only those that have some of the counterexamples. These come
// from different words, and so mostly from different theories.
func (p *premises) oneCovers(own footprint, isUsable func(owner int) bool) bool {
	if len(p.all) == 0 {
		return false
	}
	asked, probes := bitset.New(uint(len(p.all))).SetAll(), 0
	for i, word := range own[:min(len(own), indexedWords)] {
		if word != 0 && probes < maxProbes {
			asked.InPlaceIntersection(&p.holders[64*i+bits.TrailingZeros64(word)])
			probes++
		}
	}
	for i := range asked.EachSet() {
		if own.within(p.all[i].footprint) && isUsable(p.all[i].owner) {
			return true
		}
	}
	return false
}
