package inquiry

import (
	"context"
	"slices"
	"strings"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/invent"
	"lemmata/learner/study"
	"lemmata/server/advice"
)

// Definer is a language in which invented predicates can be written.
type Definer interface {
	// Define returns the lines that declare and define one.
	Define(*invent.Predicate) []string
}

// Learn runs the lesson for all properties, and words it.
func (q *Inquiry) Learn(ctx context.Context) (*advice.Learned, error) {
	if err := q.Lesson(nil).Run(ctx); err != nil {
		return nil, err
	}
	result, _ := q.done.Load((*Claim)(nil))
	found := result.(*lesson)
	learned := &advice.Learned{Name: q.Outline.Name, States: found.States, Patterns: []string{}, Invariants: []advice.Finding{}, Table: q.table(found.Patterns)}
	for _, pattern := range found.Patterns {
		learned.Patterns = append(learned.Patterns, q.language.SpellLemma(pattern.Formula(q.Outline.Signature)))
	}
	for _, invariant := range found.Invariants {
		learned.Invariants = append(learned.Invariants, advice.Finding{Text: q.language.SpellLemma(invariant.Statement), Status: "tested", States: invariant.Support})
	}
	for _, predicate := range found.Invented {
		learned.Definitions = append(learned.Definitions, q.language.(Definer).Define(predicate)...)
	}
	for _, c := range q.Claims {
		if c.IsProperty && c.Refuted() {
			learned.Notes = append(learned.Notes, "a reachable state breaks `"+c.Name+"`: `lemmata check` looks for the trace")
		}
	}
	if found.obstacle != nil {
		learned.Notes = append(learned.Notes, "some steps were not explored: "+found.obstacle.Error())
	}
	return learned, nil
}

// table has a heading, and then a row for each pattern, with a column for each observation.
func (q *Inquiry) table(patterns []study.Pattern) (rows [][]string) {
	var columns []*term.Term
	for _, part := range slices.Concat(patterns...) {
		if !slices.Contains(columns, part.Observation) {
			columns = append(columns, part.Observation)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	slices.SortStableFunc(columns, func(a, b *term.Term) int {
		return slices.Index(q.Outline.Observers, a.Op) - slices.Index(q.Outline.Observers, b.Op)
	})
	rows = [][]string{nil}
	for _, column := range columns {
		rows[0] = append(rows[0], q.brief(column))
	}
	for _, pattern := range patterns {
		row := make([]string, len(columns))
		for _, part := range pattern {
			var texts []string
			for _, l := range part.Literals {
				texts = append(texts, q.entry(part.Observation, l))
			}
			text := strings.Join(texts, ", ")
			if part.Empty != nil {
				text = q.brief(part.Empty.Args[1]) + " or " + text
			}
			row[slices.Index(columns, part.Observation)] = text
		}
		rows = append(rows, row)
	}
	return rows
}

// entry leaves out the observation that heads the column, where it can.
func (q *Inquiry) entry(observation *term.Term, l rewrite.Literal) string {
	switch side := slices.IndexFunc(l.Atom.Args, observation.Equal); {
	case l.Atom.Equal(observation):
		return map[bool]string{true: "true", false: "false"}[l.Positive]
	case l.Atom.Is(term.Or):
		return q.entry(observation, rewrite.Literal{Atom: l.Atom.Args[0], Positive: true}) + " or " + q.entry(observation, rewrite.Literal{Atom: l.Atom.Args[1], Positive: true})
	case l.Atom.Is(term.Equal) && side >= 0:
		return map[bool]string{false: "not "}[l.Positive] + q.brief(l.Atom.Args[1-side])
	}
	return q.brief(l.Formula(q.Outline.Signature))
}
