package cafeobj

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/learner/ilp"
	"lemmata/learner/study"
)

// lesson is the search for one goal's conjectures.
type lesson struct {
	*study.Denier
	goal  *proof.Goal
	found []*conjecture
}

// learn takes the invariants that deny a goal's stuck case or, if there are none, the listed
// ones that close it. The list takes many times as long.
func (d *dossier) learn(ctx context.Context, goal *proof.Goal) ([]*conjecture, error) {
	shared, cases, err := goal.Examples()
	if err != nil {
		return nil, err
	}
	l := lesson{goal: goal}
	err = d.With(ctx, study.Deep, func(s study.Session) {
		l.Denier = s.Denier()
		l.deny(shared, cases)
	})
	if err != nil || len(l.found) > 0 || d.Lesson(nil).Run(ctx) != nil {
		return l.found, ctx.Err()
	}
	err = d.With(ctx, study.Deep, func(s study.Session) {
		l.Denier = s.Denier()
		for _, invariant := range d.Findings(nil).Invariants {
			if !d.Outline.IsForeign(invariant.Statement) { // else the goal's module lacks the predicate
				l.add(invariant.Clause)
			}
		}
	})
	return l.found, err
}

func (l *lesson) deny(shared rewrite.Case, cases []rewrite.Case) {
	for _, c := range l.Deny(shared, nil) {
		l.add(c)
	}
	if len(l.found) > 0 || len(cases) == 0 {
		return
	}
	// The goal fails in several ways that have too little in common: deny each.
	var each []ilp.Clause
	for _, c := range cases {
		clauses := l.Deny(c, nil)
		if len(clauses) == 0 {
			return
		}
		each = append(each, clauses[0])
	}
	l.add(each...)
}

// add keeps the lemma of some clauses if it closes the goal, and says it positively if it can.
func (l *lesson) add(clauses ...ilp.Clause) {
	c := l.conjecture(clauses)
	if c == nil {
		return
	}
	for i := range clauses {
		for _, concluded := range l.Conclusions(clauses[i]) {
			if positive := l.conjecture(slices.Replace(slices.Clone(clauses), i, i+1, concluded)); positive != nil {
				c, clauses[i] = positive, concluded
				break
			}
		}
	}
	if !slices.ContainsFunc(l.found, func(old *conjecture) bool { return old.instance.Lemma.Statement.Equal(c.instance.Lemma.Statement) }) {
		l.found = append(l.found, c)
	}
}

// conjecture joins clauses into a lemma, or returns nil unless that closes the goal.
func (l *lesson) conjecture(clauses []ilp.Clause) *conjecture {
	c := &conjecture{states: clauses[0].Support}
	var denied []rewrite.Case
	for _, clause := range clauses {
		c.states, denied = min(c.states, clause.Support), append(denied, clause.Denies)
	}
	system := l.goal.System
	if c.instance = l.goal.Closing(proof.NewLemma(system, "", study.Statement(system.Outline(), denied...))); c.instance == nil {
		return nil
	}
	return c
}
