package inquiry

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/machine"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/learner/study"
	"lemmata/server/advice"
)

// Refutation is a trace to a state that breaks a claim.
type Refutation struct {
	*study.Run
	// Actions has each move as text, and Text tells the whole run.
	Actions []string
	Text    string
}

// Diagnostic marks the claim as false.
func (r *Refutation) Diagnostic(span source.Span) source.Diagnostic {
	return *source.Errorf(span, source.FalseInvariant, "%s", r.Text)
}

func (q *Inquiry) refute(ctx context.Context, s study.Session, c *Claim) *Refutation {
	for _, run := range s.Refute(c.Formula) {
		choices, ok := q.language.Justify(ctx, run, c)
		if !ok {
			continue
		}
		r := &Refutation{Run: run}
		for _, move := range run.Moves {
			r.Actions = append(r.Actions, q.spellMove(move))
		}
		r.Text = fmt.Sprintf("`%s` is false %s%s", c.Name, q.Tell(run), q.interpretation(run, choices))
		return r
	}
	return nil
}

func (q *Inquiry) spellMove(move machine.Move) string {
	var args []string
	for _, arg := range move.Args {
		args = append(args, q.language.Spell(arg))
	}
	if len(args) == 0 {
		return move.Action
	}
	return move.Action + "(" + strings.Join(args, ", ") + ")"
}

// longestStep is how many characters a step of a trace may take.
const longestStep = 240

// Tell says when and for which values a run ends, and then what each step changes.
func (q *Inquiry) Tell(run *study.Run) string {
	text := "at the start"
	if len(run.Moves) > 0 {
		text = "after " + advice.Plural(len(run.Moves), "step")
	}
	if len(run.Variables) > 0 {
		text += ", for " + q.equations(run.Variables, run.Values)
	}
	text += ":\n  0. " + source.Excerpt(q.equations(run.Changes(0)), longestStep)
	for i, move := range run.Moves {
		text += fmt.Sprintf("\n  %d. %s", i+1, source.Excerpt(q.spellMove(move)+": "+q.equations(run.Changes(i+1)), longestStep))
	}
	return text
}

func (q *Inquiry) equations(left, right []*term.Term) string {
	var texts []string
	for i := range left {
		texts = append(texts, q.brief(left[i])+" = "+q.language.Spell(right[i]))
	}
	return strings.Join(texts, ", ")
}

// brief spells a term without the state that its observers take.
func (q *Inquiry) brief(t *term.Term) string {
	var drop func(*term.Term) *term.Term
	drop = func(t *term.Term) *term.Term {
		return q.Outline.Signature.Replace(t, func(sub *term.Term) *term.Term {
			if !slices.Contains(q.Outline.Observers, sub.Op) || !slices.ContainsFunc(sub.Args, func(arg *term.Term) bool { return q.Outline.IsState(arg) && arg.IsVariable() }) {
				return nil
			}
			move := machine.Move{Action: sub.Op.Name}
			for _, arg := range slices.DeleteFunc(slices.Clone(sub.Args), q.Outline.IsState) {
				move.Args = append(move.Args, drop(arg))
			}
			return term.NewElement(q.spellMove(move), sub.Sort)
		})
	}
	return q.language.Spell(drop(t))
}

// interpretation says what has been taken for whatever the specification leaves open.
func (q *Inquiry) interpretation(run *study.Run, choices []machine.Choice) string {
	const mostShown = 12
	var parts []string
	for _, sort := range q.Outline.Signature.Sorts {
		var elements []string
		for _, value := range term.Parts(slices.Concat(run.Values, run.World.Questions(), run.World.Answers(run.States[len(run.Moves)]))...) {
			if value.Op == term.Element && value.Sort == sort {
				elements = append(elements, q.language.Spell(value))
			}
		}
		if len(elements) > 1 {
			parts = append(parts, strings.Join(elements, ", ")+" are different values of "+sort.Name)
		} else if len(elements) == 1 {
			parts = append(parts, elements[0]+" is a further value of "+sort.Name)
		}
	}
	for _, choice := range choices {
		if !choice.Term.Is(term.Equal) {
			parts = append(parts, source.Excerpt(q.language.Spell(choice.Term), longestStep)+" = "+q.language.Spell(choice.Value))
		}
	}
	if len(parts) > mostShown {
		parts = append(parts[:mostShown], fmt.Sprintf("and %d more choices", len(parts)-mostShown))
	}
	if len(parts) == 0 {
		return ""
	}
	return "\n  where " + strings.Join(parts, "; ")
}
