package theory

import (
	"context"
	"iter"
	"slices"

	"lemmata/analysis/workspace/parallel"
)

// waveTasks is how many tasks see the theory in the same state. It is fixed, so
// that the result does not depend on who runs them.
const waveTasks = 64

// task takes some steps. It only reads the theory.
type task func(*notes)

// notes are what a task has found.
type notes struct {
	theory *Theory
	// wantsConcepts is unset when the theory would not keep them.
	wantsConcepts bool
	findings      [classes][]finding
	novel         []novelty
}

// class is a share of the conjectures that are kept.
type class uint8

const (
	ordinary class = iota
	// defining is for other definitions of a whole background relation, which the
	// far more numerous ordinary conjectures must not crowd out.
	defining
	classes
)

// novelty is a step whose table no concept had.
type novelty struct {
	step
	table table
}

// perform runs tasks side by side, and adds what they find in their order.
// Definitions of the greatest size are compared with the others, but not kept.
func (t *Theory) perform(ctx context.Context, size int, tasks iter.Seq[task]) {
	var wave []task
	found := make([]notes, waveTasks)
	flush := func() bool {
		wantsConcepts := size == 1 || size < t.options.Size
		if wantsConcepts && t.room < maxStoredWords/4 { // the rest is for views
			wantsConcepts, t.Limited = false, true
		}
		err := parallel.Each(ctx, len(wave), func(i int) {
			old := &found[i] // its memory is used again
			n := notes{t, wantsConcepts, [classes][]finding{old.findings[ordinary][:0], old.findings[defining][:0]}, old.novel[:0]}
			wave[i](&n)
			found[i] = n
		})
		for i := 0; err == nil && i < len(wave); i++ {
			t.merge(&found[i])
		}
		wave = wave[:0]
		return err == nil
	}
	for next := range tasks {
		if wave = append(wave, next); len(wave) == waveTasks && !flush() {
			return
		}
	}
	flush()
}

// judgePair is judge for a binary rule, which may just give back an operand.
func (n *notes) judgePair(s *step, result, left, right table) {
	isLeft, isRight := slices.Equal(result, left), slices.Equal(result, right)
	switch {
	case !isLeft && !isRight:
		n.judge(s, result)
	case !n.wants(ordinary):
	case s.rule == Disjunction: // it is an implication that the conjunction finds
	case !isRight:
		n.note(ordinary, Implication, construction{left: s.left}, construction{left: s.right})
	case !isLeft:
		n.note(ordinary, Implication, construction{left: s.right}, construction{left: s.left})
	default:
		n.note(ordinary, Equivalence, construction{left: s.left}, construction{left: s.right})
	}
}

// judge notes the result of a step as a conjecture or a novelty.
func (n *notes) judge(s *step, result table) {
	kind := NonExistence
	if slices.Equal(result, s.group.full) {
		kind = universality
	} else if result.firstWord() >= 0 {
		if !n.isKnown(s, result) && n.wantsConcepts {
			n.novel = append(n.novel, novelty{*s, slices.Clone(result)})
		}
		return
	}
	if n.wants(ordinary) {
		n.note(ordinary, kind, s.construction, construction{})
	}
}

// isKnown reports whether a concept has that table, and notes the equivalence.
func (n *notes) isKnown(s *step, result table) bool {
	known := s.group.find(result)
	if known.table != nil && n.wants(known.class) {
		n.note(known.class, Equivalence, construction{left: operand{concept: known.concept}}, s.construction)
	}
	return known.table != nil
}

func (n *notes) wants(c class) bool { return n.theory.quota[c] > 0 }

func (n *notes) note(c class, kind Kind, left, right construction) {
	n.findings[c] = append(n.findings[c], finding{kind, left, right})
}

func (t *Theory) merge(n *notes) {
	for _, novel := range n.novel {
		if !n.isKnown(&novel.step, novel.table) && t.spend(&t.room, len(novel.table)+conceptWords) {
			t.admit(novel)
		}
	}
	for c, found := range n.findings {
		kept := found[:min(len(found), t.quota[c])]
		t.findings, t.quota[c] = append(t.findings, kept...), t.quota[c]-len(kept)
		t.Limited = t.Limited || t.quota[c] == 0
	}
}

func (t *Theory) admit(novel novelty) {
	g, m, id, c := novel.group, t.measure(novel.construction), int32(len(t.concepts)), ordinary
	if novel.rule == Instantiation && len(t.atoms[novel.left.concept].arguments) == len(g.types) {
		c = defining
	}
	density := float64(novel.table.count()) / float64(product(g.shape))
	t.concepts = append(t.concepts, concept{novel.construction, m, g, novel.table, density})
	g.bySize[int(m.size)] = append(g.bySize[int(m.size)], id)
	g.add(slot{novel.table, id, c})
}
