package theory

import (
	"context"
	"slices"
	"sync/atomic"

	"lemmata/analysis/workspace/parallel"
)

// Bounds on pruning.
const (
	pruneBatch     = 256     // conjectures that are tested side by side
	maxPruneWords  = 1 << 28 // of the tables of all that are tested
	maxSampleWords = 1 << 18 // of one table in all the random theories

)

// Prune returns, in their order, at most so many of some conjectures. It drops
// those that hold in all the random theories, and those that are entailed there
// by others, though seldom by later and longer ones. It stops early if the
// tables come to more than a fixed number of words.
//
// The random theories have the background's relations. There is at least one,
// and they agree on the size of each type, which need not be the background's.
// Where tables are very wide, only the first few dozen are used.
//
// What entails a conjecture is one other or two: chance would let many cover
// anything. But subjects are taken to be chosen, as unreachable states are, and
// a conjecture about them is kept only if it excludes one that no other does.
func (t *Theory) Prune(ctx context.Context, conjectures []Conjecture, random []*Background, most int) ([]Conjecture, error) {
	for _, g := range t.groups {
		random = random[:min(len(random), maxSampleWords/len(g.full))]
	}
	s := &sieve{world: t.remembering(random)}
	for _, of := range t.background.Types {
		s.premises = append(s.premises, premises{isJoint: of.Subject})
	}
	words := 0
	for batch := range slices.Chunk(conjectures, pruneBatch) {
		if len(s.kept) >= most || words > maxPruneWords {
			break
		}
		survivors, before := make([]footprint, len(batch)), len(s.kept)
		if err := parallel.Each(ctx, len(batch), func(i int) {
			if own := s.footprint(batch[i], t.anchor(batch[i])); !s.entails(batch[i], own, anyOwner) {
				survivors[i] = own
			}
		}); err != nil {
			return nil, err
		}
		for i, c := range batch {
			words += s.shape(t.typesOf(c.left)).words()
			if survivors[i] != nil && len(s.kept) < most && (len(s.kept) == before || !s.entails(c, survivors[i], anyOwner)) {
				s.keep(c, survivors[i])
			}
		}
	}
	return s.independent(ctx)
}

// remembering returns a world that builds each concept once, while there is room.
func (t *Theory) remembering(theories []*Background) *world {
	w, known := &world{Theory: t, theories: theories}, make([]atomic.Pointer[table], len(t.concepts))
	var stored atomic.Int64
	w.concept = func(id int32) table {
		if found := known[id].Load(); found != nil {
			return *found
		}
		built := w.build(t.concepts[id].construction)
		if stored.Load() < maxStoredWords {
			stored.Add(int64(len(built)))
			known[id].Store(&built)
		}
		return built
	}
	return w
}

// counterexamples returns the tuples that break a conjecture.
func (w *world) counterexamples(c Conjecture) table {
	left := w.build(c.left)
	switch {
	case c.isNegated:
		return w.shape(w.typesOf(c.left)).complement(left)
	case c.Kind == NonExistence:
		return left
	}
	result := make(table, len(left))
	for i, right := range w.build(c.right) {
		if result[i] = left[i] ^ right; c.Kind == Implication {
			result[i] &= left[i]
		}
	}
	return result
}

func (w *world) footprint(c Conjecture, of int) footprint {
	types, broken := w.typesOf(c.left), w.counterexamples(c)
	result := make(footprint, w.shape([]int{of}).words())
	for column := range types {
		if types[column] == of {
			result.add(w.shape(types).project(broken, column))
		}
	}
	return result
}

// anchor returns the largest type of a conjecture, which gives the most evidence.
func (t *Theory) anchor(c Conjecture) int { return t.typesOf(c.left)[0] }

// sieve has the conjectures that are kept so far.
type sieve struct {
	*world
	kept []Conjecture
	// anchored has the footprint of each in its anchor.
	anchored []footprint
	// premises has them by type.
	premises []premises
}

func anyOwner(int) bool { return true }

func (s *sieve) entails(c Conjecture, own footprint, isUsable func(owner int) bool) bool {
	return s.premises[s.anchor(c)].entail(own, isUsable)
}

func (s *sieve) keep(c Conjecture, own footprint) {
	s.premises[s.anchor(c)].add(&premise{own, len(s.kept)})
	for _, of := range slices.Compact(slices.Clone(s.typesOf(c.left)))[1:] {
		s.premises[of].add(&premise{s.footprint(c, of), len(s.kept)})
	}
	s.kept, s.anchored = append(s.kept, c), append(s.anchored, own)
}

// mayReplace keeps a short conjecture from giving way to a long and obscure one.
func (t *Theory) mayReplace(later, earlier Conjecture) bool {
	return later.size <= earlier.size ||
		later.Kind == Equivalence && earlier.Kind == Implication && slices.Equal(t.typesOf(later.left), t.typesOf(earlier.left))
}

// independent drops, worst first, those that later ones have come to entail.
func (s *sieve) independent(ctx context.Context) (left []Conjecture, _ error) {
	dropped := make([]bool, len(s.kept))
	for i, c := range slices.Backward(s.kept) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		isUsable := func(owner int) bool {
			return owner < i || owner > i && !dropped[owner] && s.mayReplace(s.kept[owner], c)
		}
		if dropped[i] = s.entails(c, s.anchored[i], isUsable); !dropped[i] {
			left = append(left, c)
		}
	}
	slices.Reverse(left)
	return left, nil
}
