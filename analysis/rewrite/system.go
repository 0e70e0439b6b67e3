// Package rewrite reduces terms by equations, as the CafeOBJ interpreter does.
//
// A [System] holds the rules, indexed and immutable; a layer adds rules to a
// system without copying it. A [Reducer] computes normal forms in one system
// and remembers them. Boolean normal forms are decision diagrams over atoms,
// which are equal exactly when the interpreter's xor polynomials are, and
// exponentially smaller.
//
// The engine aims to be no cleverer than the interpreter: what is true here
// must be true there.
package rewrite

import (
	"cmp"
	"slices"

	"lemmata/analysis/term"
)

// Equation is a rule as it is written. Its left side is no variable and binds
// every variable that the rest uses.
type Equation struct {
	Left, Right *term.Term
	Condition   *term.Term // nil if there is none
	Use         Use
}

// Use says when an equation is tried.
type Use uint8

// The uses.
const (
	Always      Use = iota
	Behavioural     // only where the term is observed
	Transition      // only by exec and the search predicates, and then first
	Otherwise       // only after all the others, the built-in ones included
)

func (e *Equation) String() string {
	text := enclosed(e.Left) + " = " + enclosed(e.Right)
	if e.Condition != nil {
		text += " if " + e.Condition.String()
	}
	return text
}

// Declaration returns it as a statement.
func (e *Equation) Declaration() string {
	if e.Condition != nil {
		return "ceq " + e.String() + " ."
	}
	return "eq " + e.String() + " ."
}

func enclosed(t *term.Term) string {
	if t.Op.IsOpen() || t.Is(term.If) {
		return "(" + t.String() + ")"
	}
	return t.String()
}

// System is an ordered set of rules.
type System struct {
	Signature *term.Signature

	parent *System
	// behavioural is set if some equation is, here or older.
	behavioural bool
	byOp        map[*term.Op]*ruleSet
}

// ruleSet is one layer's rules for one operator.
type ruleSet struct {
	rules []*rule
	// heads has, for each rule, the operators that must head some argument of
	// a subject. Most rules are refused by this one word.
	heads []headMask
	older *ruleSet
	// inspected marks the arguments in which some rule, here or older, has
	// more than a variable. They are reduced first and the others last.
	inspected []bool
	strategy  []int
	// uses has a bit for each Use that some rule, here or older, has.
	uses uint8
}

type headMask uint64

func maskOf(op *term.Op) headMask { return 1 << (op.ID % 64) }

// NewSystem returns the system that tries the equations in their order, and
// after them the rules of parent, which may be nil. The signature is that of
// parent or an extension of it.
func NewSystem(signature *term.Signature, parent *System, equations []*Equation) *System {
	s := &System{Signature: signature, parent: parent, byOp: make(map[*term.Op]*ruleSet, len(equations))}
	s.behavioural = parent != nil && parent.behavioural
	for _, equation := range equations {
		s.behavioural = s.behavioural || equation.Use == Behavioural
		rule := compile(equation)
		op := rule.left.op
		if op == term.Variable {
			continue // it said only that an identity is one
		}
		if s.byOp[op] == nil {
			s.byOp[op] = &ruleSet{older: parent.rulesFor(op)}
		}
		s.byOp[op].rules = append(s.byOp[op].rules, rule)
	}
	for op, set := range s.byOp {
		set.index(op)
	}
	return s
}

func (s *System) rulesFor(op *term.Op) *ruleSet {
	for ; s != nil; s = s.parent {
		if set := s.byOp[op]; set != nil {
			return set
		}
	}
	return nil
}

func (set *ruleSet) index(op *term.Op) {
	if set.older != nil {
		set.uses = set.older.uses
	}
	for _, rule := range set.rules {
		set.uses |= 1 << rule.equation.Use
	}
	if len(op.Ranks) == 0 { // a literal
		set.heads, set.strategy = make([]headMask, len(set.rules)), topOnly
		return
	}
	if len(op.Ranks) > 1 {
		// Equations on a narrower declaration go before those on a wider one.
		slices.SortStableFunc(set.rules, func(a, b *rule) int {
			return cmp.Compare(ranksAccepting(b.equation.Left), ranksAccepting(a.equation.Left))
		})
	}
	set.inspected = make([]bool, op.Arity())
	if set.older != nil {
		copy(set.inspected, set.older.inspected)
	}
	for _, rule := range set.rules {
		set.heads = append(set.heads, rule.left.argumentHeads())
		for i := range set.inspected {
			set.inspected[i] = set.inspected[i] || op.Assoc || op.Comm || !rule.left.args[i].takesAll(op, i)
		}
	}
	set.strategy = strategyFor(set.inspected)
}

func ranksAccepting(t *term.Term) int {
	count := 0
	for _, rank := range t.Op.Ranks {
		if rank.Accepts(t.Args) {
			count++
		}
	}
	return count
}

// A strategy lists argument numbers and these two steps.
const (
	atTop        = 0
	allArguments = -1
)

var (
	topOnly = []int{atTop}
	eager   = []int{allArguments, atTop}
)

func strategyFor(inspected []bool) []int {
	if !slices.Contains(inspected, false) {
		return eager
	}
	var strategy []int
	for i, first := range inspected {
		if first {
			strategy = append(strategy, i+1)
		}
	}
	return append(strategy, atTop, allArguments, atTop)
}
