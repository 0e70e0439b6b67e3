package inquiry

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/learner/study"
	"lemmata/learner/vacuity"
	"lemmata/server/advice"
)

// The keys of the work on vacuity.
type (
	livenessKey study.Depth
	scrutinyKey struct{}
	witnessKey  struct{ *Claim }
)

func resultOf[T any](q *Inquiry, what any) T {
	stored, _ := q.done.Load(what)
	result, _ := stored.(T)
	return result
}

// Liveness looks for actions that never take effect. Most often one world shows that there are none.
func (q *Inquiry) Liveness() advice.Task {
	const title = "Trying the actions of"
	glimpse := q.task(livenessKey(study.Glimpse), title, study.Glimpse, func(ctx context.Context, s study.Session) any {
		if vacuity.NewSearch(ctx, s, q.Outline, study.Glimpse).IsLive() && ctx.Err() == nil {
			q.done.Store(livenessKey(study.Deep), nil)
		}
		return nil
	})
	return glimpse.Then(q.task(livenessKey(study.Deep), title, study.Deep, func(ctx context.Context, s study.Session) any {
		return vacuity.NewSearch(ctx, s, q.Outline, study.Deep).DeadActions()
	}))
}

// DeadActions returns a diagnostic for each that has been found, of those that have a place.
func (q *Inquiry) DeadActions(places map[string]source.Span) (diagnostics []source.Diagnostic) {
	for _, dead := range resultOf[[]vacuity.Dead](q, livenessKey(study.Deep)) {
		span, placed := places[dead.Name]
		if !placed {
			continue
		}
		text := fmt.Sprintf("`%s` was not seen to take effect", dead.Name)
		if dead.Firm {
			text = fmt.Sprintf("`%s` never takes effect", dead.Name)
		}
		if dead.Unmet != nil {
			text += ": " + q.quote(dead.Unmet) + " holds in no state that was reached"
		}
		diagnostics = append(diagnostics, finding(span, source.DeadTransition, dead.Bounds, text))
	}
	return diagnostics
}

// Scrutiny looks for properties that are vacuous. It is meant to follow the examination.
func (q *Inquiry) Scrutiny() advice.Task {
	return q.task(scrutinyKey{}, "Checking for vacuity in", study.Deep, func(ctx context.Context, s study.Session) any {
		search, judgements := vacuity.NewSearch(ctx, s, q.Outline, study.Deep), map[*Claim]vacuity.Judgement{}
		for _, c := range q.Claims {
			if c.IsProperty && !c.Refuted() {
				judgements[c] = search.Judge(c.Formula)
			}
		}
		return judgements
	})
}

// Vacuity returns the diagnostic of a claim that has been found vacuous, or none. One that
// other proofs use may be a fact about data, or say that some conditions exclude each other.
func (q *Inquiry) Vacuity(c *Claim, span source.Span, isUsed bool) []source.Diagnostic {
	j := resultOf[map[*Claim]vacuity.Judgement](q, scrutinyKey{})[c]
	j.Firm = j.Firm && (!isUsed || !j.Excludes)
	var text string
	switch {
	case j.Vacuity == vacuity.None, j.Vacuity == vacuity.Trivial && isUsed:
		return nil
	case j.Vacuity == vacuity.Trivial && j.Firm:
		text = fmt.Sprintf("`%s` is true of every state, reachable or not, so it says nothing about the actions", c.Name)
	case j.Vacuity == vacuity.Trivial:
		text = fmt.Sprintf("`%s` seems to be a fact about data: no small values of its observers break it, reachable or not", c.Name)
	default:
		verdict := "`%s` may be vacuous"
		if j.Vacuity == vacuity.Partly {
			verdict = "a part of " + verdict
		} else if j.Firm {
			verdict = "`%s` is vacuous"
		}
		text = fmt.Sprintf(verdict+": its condition %s holds in no state that was reached", c.Name, q.quote(j.Condition))
	}
	return []source.Diagnostic{finding(span, source.Vacuous, j.Bounds, text)}
}

func (q *Inquiry) quote(formula *term.Term) string {
	text := q.language.Spell(formula)
	if strings.Contains(text, "`") { // as PVS selects a field of the state
		text = q.brief(formula)
	}
	return "`" + source.Excerpt(text, longestStep) + "`"
}

// finding is a warning if the bounds are firm, and else a hint.
func finding(span source.Span, code source.Code, bounds vacuity.Bounds, text string) source.Diagnostic {
	var searched []string
	for _, in := range bounds.Instances {
		states := fmt.Sprintf("%s at size %d", advice.Plural(in.States, "state"), in.Size)
		if in.Exhausted && in.States == 1 {
			states = fmt.Sprintf("the only state at size %d", in.Size)
		} else if in.Exhausted {
			states = "all " + states
		}
		searched = append(searched, states)
	}
	if len(searched) > 0 {
		text += " (searched " + strings.Join(searched, ", ") + ")"
	}
	if bounds.Firm {
		return *source.Warningf(span, code, "%s", text)
	}
	return *source.Hintf(span, code, "%s", text)
}

// Witness returns the search for a trace which shows that a claim is not vacuous.
func (q *Inquiry) Witness(c *Claim) *advice.Witness {
	if !slices.ContainsFunc(term.Variables(c.Formula), q.Outline.IsState) {
		return nil
	}
	search := q.task(witnessKey{c}, "Finding a witness in", study.Deep, func(ctx context.Context, s study.Session) any {
		search := vacuity.NewSearch(ctx, s, q.Outline, study.Deep)
		j := search.Judge(c.Formula)
		switch run := search.Witness(j); {
		case run == nil:
			return ""
		case j.Condition == nil:
			return "Not vacuous: what it speaks of changes " + q.Tell(run)
		default:
			return "Not vacuous: " + q.quote(j.Condition) + " holds " + q.Tell(run)
		}
	})
	return &advice.Witness{Search: search, Text: func() string { return resultOf[string](q, witnessKey{c}) }}
}
