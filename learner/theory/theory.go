package theory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Rule is a production rule, or a set of them.
type Rule uint8

// The production rules. Implications are found by Conjunction.
const (
	Conjunction Rule = 1 << iota
	Disjunction
	Negation
	Existential
	Instantiation
	Count
	AllRules = Count<<1 - 1
)

// Bounds that no caller needs to move.
const (
	maxCount       = 4       // in "at least n"
	maxConstants   = 2       // in one atom
	maxTableWords  = 1 << 13 // of one concept
	maxStoredWords = 1 << 23 // of all tables, with conceptWords more for each
	conceptWords   = 32
	maxConjectures = 1 << 16 // of one class, from definitions of one size
	stepWords      = 16      // of a table, for one step of the budget
)

// Options bound a search.
type Options struct {
	Rules Rule
	// Size is the most atoms and quantifiers in a definition. A quantifier over
	// an argument that only one atom has is not counted.
	Size int
	// Arity is the most free variables in one.
	Arity int
	// Steps is the budget. A step is one use of a rule on one or two concepts.
	// One on a wide table costs several, so that time goes with the budget.
	Steps int
}

// Theory is the concepts and conjectures about a background.
type Theory struct {
	// Steps counts the uses of rules.
	Steps int
	// Limited is set if a bound has left a definition untried, or a conjecture out.
	Limited bool

	background *Background
	options    Options
	data       *world
	atoms      []atom
	concepts   []concept
	groups     []*group
	views      []*view
	findings   []finding
	// groupOf and viewOf find those by their printed columns.
	groupOf map[string]*group
	viewOf  map[string]int32
	// What is left of the budget and the memory.
	budget, room int
	// quota is what is left of the conjectures for this size, by their class.
	quota [classes]int
}

// construction says how to make a table, in the data or in a random theory.
// With no rule it is its left operand. An atom is an Instantiation, whose left
// concept is its index among the atoms.
type construction struct {
	left, right operand
	rule        Rule
	// A quantifier asks for at least so many constants in a column.
	column, least uint8
}

// operand is a concept through a view, or as it is if that is 0.
type operand struct{ concept, view int32 }

type concept struct {
	construction
	measure
	group *group
	table table
	// density is the share of all tuples that it has.
	density float64
}

// measure says how hard a definition is to read.
type measure struct{ size, negations int16 }

// group has the concepts whose columns have the same types. They are always in
// one order, with the largest type first, where it packs best.
type group struct {
	types []int
	shape shape
	full  table
	// bySize lists the members.
	bySize map[int][]int32
	index
}

// Form makes all definitions that the options allow, smallest first. If ctx
// ends, it returns what there is so far and that error.
func Form(ctx context.Context, background *Background, options Options) (*Theory, error) {
	t := &Theory{
		background: background, options: options, budget: options.Steps, room: maxStoredWords,
		views: []*view{nil}, groupOf: map[string]*group{}, viewOf: map[string]int32{},
	}
	t.data = &world{t, []*Background{background}, func(id int32) table { return t.concepts[id].table }}
	for size := 1; size <= options.Size; size++ {
		t.quota = [classes]int{maxConjectures, maxConjectures}
		if size == 1 {
			t.perform(ctx, size, t.singly(t.instantiations))
		} else {
			t.perform(ctx, size, t.singly(t.quantifications(size-1)))
		}
		t.perform(ctx, size, t.singly(t.negations(size)))
		t.perform(ctx, size, t.combinations(size))
	}
	return t, ctx.Err()
}

func (t *Theory) uses(rule Rule) bool { return t.options.Rules&rule != 0 }

// spend takes from the budget or the room, if there is enough.
func (t *Theory) spend(from *int, cost int) bool {
	if *from < cost {
		t.Limited = true
		return false
	}
	*from -= cost
	return true
}

// ordered returns some columns' types in a group's order, and where each went.
func (t *Theory) ordered(columns []int) (types, places []int) {
	rank := func(column int) int {
		if of := t.background.Types[columns[column]]; !of.Subject {
			return -of.Size
		}
		return -1 << 62
	}
	order := upTo(len(columns))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(columns[a], columns[b]))
	})
	types, places = make([]int, len(columns)), make([]int, len(columns))
	for place, column := range order {
		types[place], places[column] = columns[column], place
	}
	return types, places
}

// group returns that of some ordered types, or nil if its tables are too large.
func (t *Theory) group(types []int) *group {
	key := fmt.Sprint(types)
	if g, known := t.groupOf[key]; known {
		return g
	}
	s := t.data.shape(types)
	if s.words() > maxTableWords || !t.spend(&t.room, s.words()+conceptWords) {
		t.Limited = true
		return nil
	}
	g := &group{types, s, s.full(), map[int][]int32{}, newIndex()}
	t.groupOf[key], t.groups = g, append(t.groups, g)
	return g
}

// typesOf returns the types of a construction's columns.
func (t *Theory) typesOf(c construction) []int {
	switch {
	case c.rule == Instantiation:
		return t.atoms[c.left.concept].group.types
	case c.left.view != 0:
		return t.views[c.left.view].group.types
	case c.least > 0:
		return without(t.concepts[c.left.concept].group.types, int(c.column))
	}
	return t.concepts[c.left.concept].group.types
}

func (t *Theory) measure(c construction) measure {
	if c.rule == Instantiation {
		return measure{size: 1}
	}
	m := t.concepts[c.left.concept].measure
	switch c.rule {
	case Conjunction, Disjunction:
		return m.plus(t.concepts[c.right.concept].measure)
	case Existential, Count:
		m.size++
	case Negation:
		m.negations++
	}
	return m
}

func (m measure) plus(other measure) measure {
	return measure{m.size + other.size, m.negations + other.negations}
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
