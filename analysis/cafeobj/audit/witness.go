package audit

import (
	"slices"
	"strconv"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// A case such as `queue(s) = j | q` is for all values that have that shape. Its
// witnesses j and q may be chosen freely, so no choice made here can be unsound.

// unknown is a term whose constructor must be known before a goal can be matched.
type unknown struct {
	term, like *term.Term
	goal       goal
}

// bindWitnesses chooses those in the next goal of each case, and drops the cases
// that have other constructors. It returns what keeps the first from going on.
func (a *analysis) bindWitnesses(f *facts, candidates []candidate) (remaining []candidate, first *unknown) {
	for _, c := range candidates {
		var blocked *unknown
		possible := true
		for possible && blocked == nil && len(c.goals) > 0 && c.goals[0].open {
			c.goals, blocked, possible = a.advance(f, c.goals)
		}
		if possible {
			if remaining = append(remaining, c); len(remaining) == 1 {
				first = blocked
			}
		}
	}
	return remaining, first
}

// advance works on the first goal that gives a witness its value.
func (a *analysis) advance(f *facts, goals []goal) (_ []goal, blocked *unknown, possible bool) {
	for i, g := range goals {
		subject, pattern := a.asPattern(g)
		if pattern == nil {
			continue
		}
		// That a collection has a given member somewhere is no split on its constructors.
		g.guessed = g.guessed || pattern.Op.Assoc && pattern.Op.Comm && slices.ContainsFunc(pattern.Args, func(arg *term.Term) bool { return !arg.IsVariable() })
		value := subject
		if !pattern.IsVariable() || !subject.Sort.Leq(pattern.Sort) {
			value = f.valueOf(subject)
		}
		rest := without(goals, i)
		switch parts, needed := a.match(f, value, pattern); {
		case needed != nil && a.canSplit(needed.Sort):
			return goals, &unknown{needed, pattern, g}, true
		case needed != nil:
			continue
		case parts == nil:
			return nil, nil, false
		case pattern.IsVariable():
			witnesses, values := []*term.Term{pattern}, []*term.Term{value}
			// One substitution does for all those that follow it, such as an action's arguments.
			for len(rest) > 0 {
				next, witness := a.asPattern(rest[0])
				if witness == nil || !witness.IsVariable() || !next.Sort.Leq(witness.Sort) || slices.ContainsFunc(witnesses, witness.Equal) {
					break
				}
				witnesses, values, rest = append(witnesses, witness), append(values, next), rest[1:]
			}
			return a.bind(rest, witnesses, values, false), nil, true
		default:
			var equalities []goal
			for _, part := range parts {
				g.Literal = a.equality(part[0], part[1])
				equalities = append(equalities, a.prepared(g))
			}
			return append(equalities, rest...), nil, true
		}
	}
	// The same value in every case is as good a choice as any.
	witness := term.Variables(goals[0].Atom)[0]
	return a.bind(goals, []*term.Term{witness}, []*term.Term{term.NewElement("?"+witness.Text, witness.Sort)}, true), nil, true
}

func (a *analysis) bind(goals []goal, witnesses, values []*term.Term, guessed bool) []goal {
	for i, value := range values {
		if value.Op == term.Element {
			a.names[value.Text] = witnesses[i].Text
		}
	}
	goals = slices.Clone(goals)
	for i, g := range goals {
		if g.open && (!guessed || g.Atom.Contains(witnesses[0].Equal)) {
			g.Atom = a.signature.Substitute(g.Atom, witnesses, values)
			// Splitting on any one value is plain. Saying what something consists of is not.
			g.guessed = g.guessed || guessed && g.Positive && g.Atom.Is(term.Equal) && !slices.ContainsFunc(g.Atom.Args, values[0].Equal)
			goals[i] = a.prepared(g)
		}
	}
	return goals
}

// asPattern returns the sides of an equality, if only one has witnesses and
// constructors lead to those.
func (a *analysis) asPattern(g goal) (subject, pattern *term.Term) {
	if !g.open || !g.Positive || !g.Atom.Is(term.Equal) {
		return nil, nil
	}
	for side, pattern := range g.Atom.Args {
		if subject := g.Atom.Args[1-side]; !subject.Contains((*term.Term).IsVariable) && (pattern.IsVariable() || a.theory.IsBuilt(pattern)) {
			return subject, pattern
		}
	}
	return nil, nil
}

// match pairs the parts of a value with those of a pattern. If it cannot tell,
// it returns the part of the value whose constructor it needs.
func (a *analysis) match(f *facts, value, pattern *term.Term) (parts [][2]*term.Term, needed *term.Term) {
	switch {
	case pattern.IsVariable() && value.Sort.Leq(pattern.Sort):
		return [][2]*term.Term{}, nil
	case pattern.IsVariable() && (a.theory.IsBuilt(value) || !pattern.Sort.Leq(value.Sort)):
		return nil, nil
	case pattern.IsVariable():
		return nil, value
	case !pattern.Op.IsFree():
		return a.matchChain(f, value, pattern)
	case !a.theory.IsBuilt(value) && pattern.Op.Builds(value.Sort):
		return nil, value
	case value.Op != pattern.Op:
		return nil, nil
	}
	for i, arg := range pattern.Args {
		parts = append(parts, [2]*term.Term{value.Args[i], arg})
	}
	return parts, nil
}

func (a *analysis) matchChain(f *facts, value, pattern *term.Term) (parts [][2]*term.Term, needed *term.Term) {
	op, operands := pattern.Op, pattern.Operands(pattern.Op)
	isElement := func(t *term.Term) bool { return !op.Builds(t.Sort) || a.theory.IsBuilt(t) }
	places := make([]*term.Term, len(operands))
	for i, operand := range operands {
		if places[i] = operand; operand.Op != term.Literal {
			places[i] = term.NewVariable(strconv.Itoa(i), operand.Sort)
		}
	}
	variables := term.Variables(places...)
	if matches := f.reducer.Matches(rewrite.NewPattern(a.signature.Apply(op, places...), variables), value); len(matches) > 0 {
		for i, place := range places {
			if place.IsVariable() {
				parts = append(parts, [2]*term.Term{matches[0][slices.Index(variables, place)], operands[i]})
			}
		}
		return parts, nil
	}
	own := value.Operands(op)
	i := slices.IndexFunc(own, func(t *term.Term) bool { return !isElement(t) })
	if i < 0 || len(own) > len(operands) {
		return nil, nil
	}
	return nil, own[i]
}

func (a *analysis) canSplit(sort *term.Sort) bool {
	if _, known := a.splittable[sort]; !known {
		a.splittable[sort] = a.theory.CanSplit(sort, a.overruled)
	}
	return a.splittable[sort]
}

// values returns a term for each kind of value of a sort, with fresh constants in it.
func (a *analysis) values(sort *term.Sort, like *term.Term) []*term.Term {
	if (a.theory.State == nil || !sort.SameKind(a.theory.State)) && sort != a.signature.Bool() && !slices.Contains(a.closed, sort.Name) {
		a.closed = append(a.closed, sort.Name)
	}
	return a.theory.Shapes(sort, like, func(sort *term.Sort) *term.Term {
		name := "#" + strconv.Itoa(len(a.names))
		a.names[name] = ""
		return term.NewElement(name, sort)
	})
}
