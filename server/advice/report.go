package advice

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// Report is the result of checking one file.
type Report struct {
	File *source.File
	// Diagnostics are in the order of the file.
	Diagnostics []source.Diagnostic
	// Claims are the things to prove. One may have several goals.
	Claims     []Claim
	Goals      []*Goal
	Reductions []Reduction
	// Models, unless nil, learns or compares the file's control flow.
	Models func(context.Context) ([]Model, error)
	// Processes has the headings of the systems whose processes are among the models.
	Processes []source.Span
	// Witness, unless nil, returns the work that shows the invariant of some name not to
	// be vacuous, and what it has found by then. It returns nil for any other name.
	Witness func(name string) *Witness
	// Invariants, unless nil, returns the lemmas that its proofs conclude or rest on.
	Invariants func() []Invariant
	// Remedies, unless nil, returns the choices for a diagnostic that has no single fix. It may search.
	Remedies func(context.Context, source.Diagnostic) []Suggestion
	// Subjects has the main one first.
	Subjects []Subject
}

// Witness is a trace to where an invariant has something to say.
type Witness struct {
	Search Task
	// Text is empty until the search has found one.
	Text func() string
}

// Then returns the task that does one and then another.
func (t Task) Then(next Task) Task {
	return Task{Key: [2]any{t.Key, next.Key}, Title: t.Title, Done: t.Done && next.Done, Run: func(ctx context.Context) error {
		for _, part := range []Task{t, next} {
			if part.Done {
				continue
			}
			if err := part.Run(ctx); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Examined returns the diagnostics, with those that exploring the subjects has given so far.
func (r *Report) Examined() []source.Diagnostic {
	all := slices.Clone(r.Diagnostics)
	for _, subject := range r.Subjects {
		all = append(all, subject.Diagnostics()...)
	}
	slices.SortStableFunc(all, func(a, b source.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.Compact(all)
}

// Invariant is the audit's word on a lemma.
type Invariant struct {
	Place
	Status string `json:"status"`
	// Because says why it is not proved.
	Because string   `json:"because,omitempty"`
	RestsOn []string `json:"restsOn"`
	// Closed names the sorts that its proof takes to have only the values of their constructors.
	Closed []string `json:"closedSorts,omitempty"`
}

func (i Invariant) String() string {
	text := i.Status
	if i.Because != "" {
		text += ": " + i.Because
	}
	if len(i.RestsOn) > 0 {
		text += "; it rests on " + strings.Join(i.RestsOn, ", ")
	}
	if len(i.Closed) > 0 {
		text += "; it takes " + strings.Join(i.Closed, ", ") + " as closed"
	}
	return text
}

// Fixes returns the remedies for the diagnostics on some lines, and for each its diagnostic.
func (r *Report) Fixes(ctx context.Context, span source.Span) (fixes []Suggestion, mended []source.Diagnostic) {
	lines := r.File.Lines(span)
	// Choices are many, so those of a diagnostic at the cursor stand alone.
	if !slices.ContainsFunc(r.Diagnostics, func(d source.Diagnostic) bool { return d.Span.Touches(span) }) {
		span = lines
	}
	for _, d := range r.Diagnostics {
		if r.Remedies != nil && d.Span.Touches(span) {
			for _, remedy := range r.Remedies(ctx, d) {
				fixes, mended = append(fixes, remedy), append(mended, d)
			}
		}
		if d.Fix.Title != "" && d.Span.Touches(lines) {
			edit := cmp.Or(d.Fix.Other, r.File).Replace(d.Fix.Span, d.Fix.Text)
			fixes, mended = append(fixes, Suggestion{Kind: Fix, Title: d.Fix.Title, Edits: []source.Edit{edit}}), append(mended, d)
		}
	}
	return fixes, mended
}

// Claim is a formula, or a Boolean reduction in a passage.
type Claim struct {
	Name   string
	Line   int
	Status Status
}

// Reduction is a command that reduces a term. Its result is empty if it is undecided.
type Reduction struct {
	Span         source.Span
	Result, Sort string
}

// OpenGoals returns the goals that are known not to be closed.
func (r *Report) OpenGoals() []*Goal {
	return slices.DeleteFunc(slices.Clone(r.Goals), func(goal *Goal) bool { return goal.Status != Open })
}

// OpenGoalsFrom returns them by their distance from an offset.
func (r *Report) OpenGoalsFrom(offset int) []*Goal {
	return slices.SortedStableFunc(slices.Values(r.OpenGoals()), func(a, b *Goal) int {
		return cmp.Compare(a.Span.DistanceTo(offset), b.Span.DistanceTo(offset))
	})
}

// GoalAt returns the goal that span touches, or else one on the same lines, or nil.
func (r *Report) GoalAt(span source.Span) *Goal {
	lines := r.File.Lines(span)
	return cmp.Or(
		r.goalWhere(func(g *Goal) bool { return g.Span.Touches(span) }),
		r.goalWhere(func(g *Goal) bool { return g.Span.Touches(lines) }),
		r.goalWhere(func(g *Goal) bool { return g.Extent.Touches(lines) }))
}

// GoalNear is GoalAt, or else a goal of the passage or the script that span is in.
func (r *Report) GoalNear(span source.Span) *Goal {
	return cmp.Or(r.GoalAt(span), r.goalWhere(func(g *Goal) bool { return g.Context.Touches(span) }))
}

// goalWhere returns the first open goal that passes a test, or else the first goal.
func (r *Report) goalWhere(test func(*Goal) bool) (found *Goal) {
	for _, goal := range r.Goals {
		if test(goal) && (found == nil || found.Status != Open && goal.Status == Open) {
			found = goal
		}
	}
	return found
}
