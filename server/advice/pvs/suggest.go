package pvs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/workspace/parallel"
	"lemmata/selectors"
	"lemmata/server/advice"
)

const (
	maxCommands = 2
	// A lemma that needs an import is offered only if it is among the very best.
	importedWithin = 3
)

// request asks about one goal. It is an [advice.Adviser].
type request struct {
	*Advisor
	*opened
	formula *document.Formula
	goal    document.Goal
	// sequent is what the prover shows of the goal, or nil.
	sequent *proof.Sequent
	// machine, unless nil, is what the formula claims an invariant of, and claim its number there.
	machine *subject
	claim   int
}

// Preparation loads the libraries. Advise looks for changes since.
func (r *request) Preparation() advice.Task { return r.indexing(r.opened) }

// Lesson strengthens the property of a claim about a machine.
func (r *request) Lesson() advice.Task {
	preparation := r.Preparation()
	if r.machine == nil {
		return preparation
	}
	task := r.machine.Inquiry.Lesson(r.machine.Claims[r.claim])
	learn := task.Run
	task.Done, task.Run = task.Done && preparation.Done, func(ctx context.Context) error { return cmp.Or(learn(ctx), preparation.Run(ctx)) }
	return task
}

// Glimpsed never comes before the preparation is done.
func (r *request) Glimpsed() <-chan struct{} { return nil }

// Close finds nothing: without a prover, no lemma is known to close a goal.
func (r *request) Close(context.Context, advice.Derivations) *advice.Suggestion { return nil }

// ranked is [advice.Advice] whose lemmas never change.
type ranked struct {
	*request
	lemmas []advice.Suggestion
}

func (ranked) Closable() bool { return false }
func (ranked) Outdated() bool { return false }

// Suggestions starts with a stronger invariant, if the formula needs one.
func (r ranked) Suggestions(context.Context) []advice.Suggestion {
	if r.machine == nil {
		return r.lemmas
	}
	return append(r.machine.strengthening(r.claim), r.lemmas...)
}

// Advise returns the best lemmas, and after them the likeliest commands.
func (r *request) Advise(ctx context.Context, options advice.Options) (advice.Advice, error) {
	d, err := r.deskOf(ctx, r.opened)
	if err != nil {
		return nil, err
	}
	q := d.askAbout(r.formula)
	if r.goal.Step >= 0 {
		q.follow(proof.Path(r.formula.Steps, r.goal.Step))
	}
	if r.sequent != nil {
		q.see(r.sequent)
	} else if dumped := r.dumpedSequent(); dumped != nil {
		q.see(dumped)
	}
	var ranking []selectors.ID
	var commands []proof.Form
	parallel.Do(func() { ranking = d.library.Rank(options.Selector, &q.Query) }, func() { commands = q.nextCommands() })
	var found []advice.Suggestion
	var ids []selectors.ID
	for place, id := range ranking {
		if len(found) == options.Top || ctx.Err() != nil {
			break
		}
		if s, ok := r.lemmaSuggestion(q, id, place); ok {
			found, ids = append(found, s), append(ids, id)
		}
	}
	if options.Explain {
		reasons := advice.Explain(d.library, &q.Query, ids, d.placeOf)
		for i, id := range ids {
			reason := reasons[id]
			reason.Statement = d.statementOf(id)
			found[i].Reasons = []advice.Reason{reason}
		}
	}
	for _, command := range commands[:min(len(commands), maxCommands)] {
		found = append(found, r.suggestion(advice.Suggestion{Kind: advice.Command, Name: command.Head(), Title: "Try " + command.String()}, command))
	}
	return ranked{r, found}, ctx.Err()
}

func (r *request) lemmaSuggestion(q *question, id selectors.ID, place int) (advice.Suggestion, bool) {
	home := q.desk.homeOf(id)
	s := advice.Suggestion{Kind: advice.Lemma, Name: q.desk.library.Facts[id].Name, Theory: home.CitedName(), Library: cmp.Or(home.Library, "prelude")}
	visible := slices.ContainsFunc(q.Candidates, func(c selectors.Candidate) bool { return c.ID == id })
	if !visible {
		if s.Importing = q.desk.ImportName(q.shelf.Theory, home.Theory); s.Importing == "" || place >= importedWithin || !home.Exports(s.Name) {
			return s, false
		}
	}
	c := q.cite(id, visible)
	if last := len(q.path) - 1; last >= 0 && q.path[last].String() == c.commands[len(c.commands)-1].String() {
		return s, false // it has just been done
	}
	s.Title = "Use " + c.commands[len(c.commands)-1].String()
	switch {
	case !visible && c.guessed:
		return s, false
	case !visible:
		s.Title += ", importing " + s.Importing
	case home != q.shelf:
		s.Title += " from " + home.Name
	}
	if c.guessed {
		s.Title += ": check its actuals"
	}
	if s = r.suggestion(s, c.commands...); !visible && s.Edits != nil {
		s.Edits = append(s.Edits, r.AddImport(r.formula, s.Importing))
	}
	return s, true
}

// suggestion completes one with the text and the edit of some commands.
func (r *request) suggestion(s advice.Suggestion, commands ...proof.Form) advice.Suggestion {
	if s.Text = proof.Strategy(commands).Form().String(); r.formula.MayEdit() {
		s.Edits = append(s.Edits, r.AddSteps(r.formula, r.goal, commands...))
	}
	return s
}

func (d *desk) placeOf(id selectors.ID) advice.Place {
	home := d.homeOf(id)
	fact := home.fact(d.library, id)
	return advice.Place{File: home.File.Path, Line: fact.Line, Name: fact.Name}
}

// statementOf returns the declaration of a fact after its name, moved to the left margin.
func (d *desk) statementOf(id selectors.ID) string {
	home := d.homeOf(id)
	fact := home.fact(d.library, id)
	return strings.TrimLeft(strings.TrimPrefix(cmp.Or(fact.Generated, home.File.Dedented(fact.Span)), fact.Name), " \t\n:")
}
