package rewrite

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/term"
)

// query is a search predicate taken apart, such as `s =(1,*)=>+ P suchThat c`.
type query struct {
	// fewest and most are the numbers of transitions that may lead to a solution.
	fewest, most int
	// final asks for a state that no transition leaves.
	final bool

	pattern, condition *pattern
	// premise stands for the condition of a transition, which then need not hold.
	premise *pattern
	// same says when two states count as one.
	same  *term.Term
	slots int
}

func newQuery(t *term.Term) *query {
	var c compiler
	arrow := t.Op.Form[slices.IndexFunc(t.Op.Form, term.IsArrow)]
	q := &query{most: math.MaxInt, final: strings.HasSuffix(arrow, "!")}
	if strings.HasSuffix(arrow, "+") || strings.HasSuffix(arrow, "1") {
		q.fewest = 1
	}
	for i, arg := range t.Args {
		switch keyword := t.Op.KeywordBefore(i); keyword {
		case arrow:
			q.pattern = c.toMatch(arg)
		case "suchThat":
			q.condition = c.toBuild(arg)
		case "if":
			q.premise, q.most = c.toMatch(arg), 1
		case "withStateEq":
			q.same = arg
		case ",":
			if depth, err := strconv.Atoi(arg.Text); err == nil {
				q.most = depth
			}
		}
	}
	q.slots = len(c.variables)
	return q
}

// search reports whether transitions lead from one term to an instance of
// another. It goes breadth first, and comes to no state twice.
func (r *Reducer) search(t *term.Term) bool {
	defer r.enter(r.enter(r.mode &^ executing))
	q, start := newQuery(t), r.normalize(t.Args[0])
	seen, states := map[*term.Term]bool{start: true}, []*term.Term{start}
	found := false
	for depth, level := 0, states; len(level) > 0 && depth <= q.most; depth++ {
		known := len(states)
		for _, state := range level {
			if !q.final && q.premise == nil && depth >= q.fewest && r.solves(q, state, nil) {
				return true
			}
			if depth == q.most && !q.final {
				continue
			}
			stuck := true
			r.transitions(state, q.premise != nil, func(next, premise *term.Term) {
				next, stuck = r.normalize(next), false
				found = found || q.premise != nil && r.solves(q, next, premise)
				if !seen[next] && (q.same == nil || !r.isAmong(q.same, next, states)) {
					seen[next], states = true, append(states, next)
				}
			})
			if found || q.final && stuck && r.solves(q, state, nil) {
				return true
			}
		}
		level = states[known:]
	}
	return false
}

func (r *Reducer) solves(q *query, state, premise *term.Term) bool {
	b, trail := make(bindings, q.slots), len(r.trail)
	holds := func() bool { return q.condition == nil || r.normalize(r.build(q.condition, b)) == r.True }
	solved := r.match(q.pattern, state, b, func() bool {
		if premise != nil {
			return r.match(q.premise, premise, b, holds)
		}
		return holds()
	})
	r.trail = r.trail[:trail]
	return solved
}

func (r *Reducer) isAmong(same, state *term.Term, states []*term.Term) bool {
	variables := term.Variables(same)
	if len(variables) != 2 {
		panic(&Undecided{Reason: "the condition after `withStateEq` must have two variables"})
	}
	return slices.ContainsFunc(states, func(old *term.Term) bool {
		r.spend(1)
		return r.normalize(r.Store.Share(r.Store.Signature.Substitute(same, variables, []*term.Term{state, old}))) == r.True
	})
}

// transitions shows each term that one transition makes of t, at any depth. If
// they are to be unchecked, it does not ask that their conditions hold, and shows those.
func (r *Reducer) transitions(t *term.Term, unchecked bool, show func(next, condition *term.Term)) {
	if t.Op == term.Decision {
		return
	}
	r.descend()
	var found [][2]*term.Term
	for set := r.rulesFor(t.Op); set != nil && set.uses&(1<<Transition) != 0; set = set.older {
		for _, rule := range set.rules {
			if rule.equation.Use != Transition {
				continue
			}
			b, trail := make(bindings, rule.slots), len(r.trail)
			r.matchRule(rule, t, t.Args, b, func(place func(*term.Term) *term.Term) bool {
				r.spend(1)
				conditions, condition := rule.conditions, r.True
				if last := len(conditions) - 1; unchecked && last >= 0 && conditions[last].binds == nil {
					conditions = conditions[:last]
				}
				return r.satisfy(conditions, b, func() bool {
					if len(conditions) < len(rule.conditions) {
						condition = r.normalize(r.build(rule.conditions[len(conditions)].value, b))
					}
					found = append(found, [2]*term.Term{place(r.build(rule.right, b)), condition})
					return false
				})
			})
			r.trail = r.trail[:trail]
		}
	}
	for _, f := range found {
		show(f[0], f[1])
	}
	for i, arg := range t.Args {
		r.transitions(arg, unchecked, func(next, condition *term.Term) {
			args := slices.Clone(t.Args)
			args[i] = next
			show(r.Store.Apply(t.Op, args...), condition)
		})
	}
	r.depth--
}
