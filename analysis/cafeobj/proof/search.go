package proof

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// Bounds on the search for instances.
const (
	// A first look tries this many instances of each lemma. Only if that closes
	// nothing does a second try many more.
	firstLook, secondLook = 24, 400
	maxTogether           = 4
	maxBranches           = 20_000
	// A polynomial of this size takes the interpreter about a second, and one
	// twice as large about ten.
	maxMonomials = 56
)

// Use is a way to add premises to a goal.
type Use struct {
	Instances []*Instance
	// Closes is set if the instances imply the residue, and the interpreter
	// would find that out quickly.
	Closes bool
}

// Uses returns, for lemmas given best first, each lemma's best instance that
// closes the goal; failing that, a smallest set of instances that does, as
// premises or else as equations; and then each other lemma's best instance that says anything.
func (g *Goal) Uses(ctx context.Context, lemmas []*Lemma) ([]Use, error) {
	residue, err := g.Residue()
	if err != nil {
		return nil, err
	}
	s := search{Goal: g, material: g.material(residue), lemmas: lemmas, tried: map[*Lemma]map[*term.Term]bool{}}
	if s.failing, err = g.reducer.Connect(term.Not, residue); err != nil {
		return nil, err
	}
	var closing []Use
	for round, limit := range []int{firstLook, secondLook, secondLook} {
		if round == 2 { // one lemma's conclusion may be what another needs
			for _, instance := range s.informative[:min(len(s.informative), firstLook)] {
				s.material.add(instance.value)
			}
		}
		if err := s.reduceInstances(limit); err != nil {
			return nil, err
		}
		if closing = s.closeAlone(); len(closing) == 0 && round > 0 {
			closing = s.closeTogether()
		}
		if len(closing) > 0 {
			break
		}
	}
	if len(closing) == 0 {
		if instances := g.rewriting(ctx, lemmas); instances != nil {
			closing = []Use{{instances, true}}
		}
	}
	return append(closing, s.others(closing)...), nil
}

// Closing returns an instance of the lemma that closes the goal alone, or nil.
func (g *Goal) Closing(lemma *Lemma) *Instance {
	residue, err := g.Residue()
	if err != nil {
		return nil
	}
	s := search{Goal: g, material: g.material(residue), lemmas: []*Lemma{lemma}, tried: map[*Lemma]map[*term.Term]bool{}}
	if s.failing, err = g.reducer.Connect(term.Not, residue); err != nil || s.reduceInstances(2*firstLook) != nil {
		return nil
	}
	for _, use := range s.closeAlone() {
		return use.Instances[0]
	}
	return nil
}

type search struct {
	*Goal
	material *material
	lemmas   []*Lemma
	// failing is the negation of the residue: what the premises must rule out.
	failing *term.Term
	// informative holds the instances that are not simply true, one for each
	// lemma and normal form.
	informative []*Instance
	tried       map[*Lemma]map[*term.Term]bool
	branches    int
}

func (s *search) reduceInstances(limit int) error {
	for _, lemma := range s.lemmas {
		if s.tried[lemma] == nil {
			s.tried[lemma] = map[*term.Term]bool{s.reducer.True: true}
		}
		candidates := s.material.candidates(lemma, limit)
		slices.SortStableFunc(candidates, func(a, b *Instance) int { return cmp.Compare(s.effort(a), s.effort(b)) })
		for _, instance := range candidates {
			value, err := s.reducer.Reduce(instance.Formula)
			if _, undecided := errors.AsType[*rewrite.Undecided](err); undecided {
				break // its other instances would run into the same limit
			} else if err != nil {
				return err
			}
			if !s.tried[lemma][value] && !value.Sort.IsError() {
				s.tried[lemma][value], instance.value = true, value
				s.informative = append(s.informative, instance)
			}
		}
	}
	return nil
}

// effort is how hard an instance is to read. The induction hypothesis is easiest.
func (s *search) effort(instance *Instance) int {
	if s.isHypothesis(instance.Formula) {
		return 0
	}
	return instance.Formula.Size()
}

// remainder returns what is left to rule out of failing, given an instance.
func (s *search) remainder(failing *term.Term, instance *Instance) *term.Term {
	if rest, err := s.reducer.Connect(term.And, failing, instance.value); err == nil {
		return rest
	}
	return failing
}

func (s *search) closeAlone() (uses []Use) {
	for _, lemma := range s.lemmas {
		for _, instance := range s.informative {
			if instance.Lemma == lemma && s.remainder(s.failing, instance) == s.reducer.False && s.isQuick(instance) {
				uses = append(uses, Use{[]*Instance{instance}, true})
				break
			}
		}
	}
	// The induction hypothesis makes the proof rest on nothing new.
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Compare(min(s.effort(a.Instances[0]), 1), min(s.effort(b.Instances[0]), 1))
	})
	return uses
}

func (s *search) closeTogether() []Use {
	s.branches = 0
	for size := 2; size <= maxTogether; size++ {
		if set := s.extend(nil, s.failing, size); set != nil {
			return []Use{{set, true}}
		}
	}
	return nil
}

// extend adds at most room instances to chosen so that nothing of failing is
// left. Whichever way failing can hold, some instance must be false that way,
// so it is enough to pick one way and branch on those.
func (s *search) extend(chosen []*Instance, failing *term.Term, room int) []*Instance {
	if failing == s.reducer.False {
		if s.isQuick(chosen...) {
			return slices.Clone(chosen)
		}
		return nil
	}
	if room == 0 {
		return nil
	}
	way := s.reducer.Witness(failing)
	for _, instance := range s.informative {
		if s.branches < maxBranches && !s.reducer.Holds(instance.value, way) {
			s.branches++
			if set := s.extend(append(chosen, instance), s.remainder(failing, instance), room-1); set != nil {
				return set
			}
		}
	}
	return nil
}

// isQuick reports whether the interpreter would finish the goal promptly with
// these premises before it: none may bring in a polynomial that is both large
// and larger than the one the goal has already.
func (s *search) isQuick(instances ...*Instance) bool {
	limit, err := s.reducer.Monomials(s.residue)
	isSmall := func(formula *term.Term) bool {
		size, err := s.reducer.Monomials(formula)
		return err == nil && size <= max(limit, maxMonomials)
	}
	formula := s.residue
	for _, instance := range slices.Backward(instances) {
		if err == nil {
			formula, err = s.reducer.Connect(term.Implies, instance.value, formula)
		}
		if err != nil || !isSmall(instance.value) || !isSmall(formula) {
			return false
		}
	}
	return true
}

// others returns the best instance of each lemma that closes nothing alone,
// if it has anything to do with the goal.
func (s *search) others(closing []Use) (uses []Use) {
	atoms := s.reducer.Atoms(s.residue)
	relevance := func(instance *Instance) int {
		shared := slices.DeleteFunc(s.reducer.Atoms(instance.value), func(atom *term.Term) bool { return !slices.Contains(atoms, atom) })
		if s.remainder(s.failing, instance) == s.reducer.False {
			return math.MaxInt // it is only too slow
		}
		return instance.matched + len(shared)
	}
	for _, lemma := range s.lemmas {
		if slices.ContainsFunc(closing, func(use Use) bool { return len(use.Instances) == 1 && use.Instances[0].Lemma == lemma }) {
			continue
		}
		useful := slices.DeleteFunc(slices.Clone(s.informative), func(instance *Instance) bool {
			return instance.Lemma != lemma || s.remainder(s.failing, instance) == s.failing || relevance(instance) == 0
		})
		if len(useful) > 0 {
			best := slices.MaxFunc(useful, func(a, b *Instance) int { return cmp.Compare(relevance(a), relevance(b)) })
			uses = append(uses, Use{Instances: []*Instance{best}})
		}
	}
	return uses
}
