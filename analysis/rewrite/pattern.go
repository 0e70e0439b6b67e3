package rewrite

import (
	"cmp"
	"slices"

	"lemmata/analysis/term"
)

// pattern is a term prepared for matching and for building: variables are
// numbered, chains are flat and identities are gone.
type pattern struct {
	op   *term.Op
	args []*pattern
	// leaf is the variable, literal or element itself.
	leaf *term.Term
	slot int
	// free is set if there is at most one way to match: no operator in the
	// pattern is associative or commutative or has an identity.
	free bool
}

// rule is a compiled equation.
type rule struct {
	equation    *Equation
	left, right *pattern
	conditions  []condition
	slots       int
}

// condition is a formula that must reduce to true or, if binds is set, a
// term whose normal form must match that pattern.
type condition struct{ value, binds *pattern }

func compile(e *Equation) *rule {
	var c compiler
	r := &rule{equation: e, left: c.toMatch(e.Left)}
	for _, part := range conditionParts(e.Condition) {
		if part.Is(term.Match) {
			r.conditions = append(r.conditions, condition{value: c.toBuild(part.Args[1]), binds: c.toMatch(part.Args[0])})
		} else {
			r.conditions = append(r.conditions, condition{value: c.toBuild(part)})
		}
	}
	r.right = c.toBuild(e.Right)
	r.slots = len(c.variables)
	return r
}

// conditionParts splits a conjunction that binds variables into its parts,
// which are then evaluated from left to right.
func conditionParts(c *term.Term) []*term.Term {
	switch {
	case c == nil:
		return nil
	case c.Is(term.And) && c.Contains(func(t *term.Term) bool { return t.Is(term.Match) }):
		return c.Operands(c.Op)
	}
	return []*term.Term{c}
}

// Unbound returns a variable that the equation uses but that neither its left
// side nor a pattern in its condition binds, or nil.
func (e *Equation) Unbound() *term.Term {
	binders, users := []*term.Term{e.Left}, []*term.Term{e.Right}
	for _, part := range conditionParts(e.Condition) {
		if part.Is(term.Match) {
			if loose := firstNotIn(binders, part.Args[1]); loose != nil {
				return loose
			}
			binders = append(binders, part.Args[0])
		} else if loose := firstNotIn(binders, part); loose != nil {
			return loose
		}
	}
	return firstNotIn(binders, users...)
}

func firstNotIn(binders []*term.Term, users ...*term.Term) *term.Term {
	used := term.Variables(users...)
	if len(used) == 0 {
		return nil
	}
	for _, user := range users {
		for sub := range user.Subterms() {
			if sub.Is(term.Search) {
				binders = append(slices.Clip(binders), sub.Args[1:]...)
			}
		}
	}
	bound := term.Variables(binders...)
	for _, variable := range used {
		if !slices.ContainsFunc(bound, variable.Equal) {
			return variable
		}
	}
	return nil
}

type compiler struct{ variables []*term.Term }

func (c *compiler) leaf(t *term.Term) *pattern {
	p := &pattern{op: t.Op, leaf: t, free: true}
	if t.IsVariable() {
		if p.slot = slices.IndexFunc(c.variables, t.Equal); p.slot < 0 {
			p.slot = len(c.variables)
			c.variables = append(c.variables, t)
		}
	}
	return p
}

func (c *compiler) toBuild(t *term.Term) *pattern {
	if t.Text != "" {
		return c.leaf(t)
	}
	args := t.Args
	if t.Op.Assoc && !t.Op.Role.IsConnective() {
		args = t.Operands(t.Op)
	}
	p := &pattern{op: t.Op, args: make([]*pattern, len(args))}
	for i, arg := range args {
		p.args[i] = c.toBuild(arg)
	}
	return p
}

func (c *compiler) toMatch(t *term.Term) *pattern {
	if t.Text != "" {
		return c.leaf(t)
	}
	op, args := t.Op, t.Args
	if op.Assoc {
		args = t.Operands(op)
	}
	if op.Identity != nil {
		switch args = slices.DeleteFunc(slices.Clone(args), op.Identity.Equal); len(args) {
		case 0:
			return c.toMatch(op.Identity)
		case 1:
			return c.toMatch(args[0])
		}
	}
	p := &pattern{op: op, args: make([]*pattern, len(args)), free: op.IsFree()}
	for i, arg := range args {
		p.args[i] = c.toMatch(arg)
		p.free = p.free && p.args[i].free
	}
	if op.Assoc && op.Comm {
		// The most selective operands go first, and a variable for the rest last.
		slices.SortStableFunc(p.args, func(a, b *pattern) int { return cmp.Compare(a.appetite(op), b.appetite(op)) })
	}
	return p
}

// How much of a chain an operand of a pattern can take.
const (
	oneOfItsShape = iota
	anyOne
	several
)

func (p *pattern) appetite(chain *term.Op) int {
	switch {
	case p.op != term.Variable:
		return oneOfItsShape
	case chain.Builds(p.leaf.Sort):
		return several
	}
	return anyOne
}

// collapses reports whether p can match a term with another operator on top.
func (p *pattern) collapses() bool {
	return p.op == term.Variable || matchesIdentity(p.op) || p.op.Role == term.And || p.op.Role == term.Xor
}

func matchesIdentity(op *term.Op) bool { return op.Identity != nil && !op.IdentityRemovedOnly }

func (p *pattern) argumentHeads() headMask {
	var mask headMask
	for _, arg := range p.args {
		if !arg.collapses() {
			mask |= maskOf(arg.op)
		}
	}
	return mask
}

// takesAll reports whether p is a variable for whatever some declaration of
// op admits as its argument i.
func (p *pattern) takesAll(op *term.Op, i int) bool {
	return p.op == term.Variable && slices.ContainsFunc(op.Ranks, func(r term.Rank) bool { return r.Args[i] == p.leaf.Sort })
}
