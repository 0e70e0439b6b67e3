// Package inquiry puts a file's claims to the learner, and words what comes back.
// It does what is the same for CafeOBJ and PVS, and keeps the answers.
package inquiry

import (
	"context"
	"slices"
	"sync"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
	"lemmata/learner/ilp"
	"lemmata/learner/study"
	"lemmata/server/advice"
)

// Language is what differs between them.
type Language interface {
	// Spell writes a term, and SpellLemma a formula that holds for all values of its variables.
	Spell(*term.Term) string
	SpellLemma(*term.Term) string
	// Justify returns the choices under which a run refutes a claim, or false if it may not.
	Justify(ctx context.Context, run *study.Run, claim *Claim) ([]machine.Choice, bool)
}

// Claim is a formula that is meant to hold of all reachable states, or of all data.
type Claim struct {
	Name    string
	Formula *term.Term
	// IsProperty is set if it is an invariant in its own right.
	IsProperty bool

	lock       sync.Mutex
	verdict    ilp.Verdict
	refutation *Refutation
}

// Refuted reports whether some state or values found so far break it.
func (c *Claim) Refuted() bool { return c.Verdict().Witness != nil }

// Verdict returns what is known so far of its counterexamples.
func (c *Claim) Verdict() ilp.Verdict {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.verdict
}

// Refutation returns a trace that breaks it, once the system has been examined, or nil.
func (c *Claim) Refutation() *Refutation {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.refutation
}

// Inquiry is that into one system. Goroutines may share it.
type Inquiry struct {
	*study.Study
	// data is apart, so that testing a lemma about data never waits for an exploration.
	data     *study.Study
	Outline  *machine.Outline
	Claims   []*Claim
	language Language

	// done has the keys of the work that is finished, with any result.
	done sync.Map
}

// New returns one that has explored nothing yet.
func New(system machine.System, settings workspace.Settings, language Language, claims []*Claim) *Inquiry {
	bounds := study.Bounds{Size: settings.Size, States: settings.States}
	return &Inquiry{Study: study.New(system, bounds), data: study.New(system, bounds), Outline: system.Outline(), Claims: claims, language: language}
}

type taskKey struct {
	inquiry *Inquiry
	what    any
}

// task does some work once, with the study to itself.
func (q *Inquiry) task(what any, title string, depth study.Depth, work func(context.Context, study.Session) any) advice.Task {
	isDone := func() bool {
		_, done := q.done.Load(what)
		return done
	}
	return advice.Task{Key: taskKey{q, what}, Title: title + " " + q.Outline.Name, Done: isDone(), Run: func(ctx context.Context) error {
		if isDone() {
			return nil
		}
		s := q.Study
		if depth == study.Data {
			s = q.data
		}
		return s.With(ctx, depth, func(s study.Session) {
			if !isDone() { // while this call waited
				if result := work(ctx, s); ctx.Err() == nil {
					q.done.Store(what, result)
				}
			}
		})
	}}
}

// Testing looks for a counterexample to each claim about states or, at the depth Data, to each other one.
func (q *Inquiry) Testing(depth study.Depth) advice.Task {
	return q.task(depth, "Exploring the states of", depth, func(ctx context.Context, s study.Session) any {
		q.test(ctx, s, depth)
		return nil
	})
}

func (q *Inquiry) test(ctx context.Context, s study.Session, depth study.Depth) {
	for _, c := range q.Claims {
		if isAboutStates := slices.ContainsFunc(term.Variables(c.Formula), q.Outline.IsState); isAboutStates == (depth > study.Data) && !c.Refuted() {
			if verdict := s.TestClaim(c.Formula, depth, len(q.Claims)); ctx.Err() == nil {
				c.lock.Lock()
				c.verdict = verdict
				c.lock.Unlock()
			}
		}
	}
}

// Examination tests the claims on all that can be explored, and finds traces to those that fail.
func (q *Inquiry) Examination() advice.Task {
	return q.task("examination", "Testing the invariants of", study.Deep, func(ctx context.Context, s study.Session) any {
		q.test(ctx, s, study.Deep)
		for _, c := range q.Claims {
			if c.Refuted() && c.Refutation() == nil && slices.ContainsFunc(term.Variables(c.Formula), q.Outline.IsState) {
				if refutation := q.refute(ctx, s, c); ctx.Err() == nil {
					c.lock.Lock()
					c.refutation = refutation
					c.lock.Unlock()
				}
			}
		}
		return s.Obstacle()
	})
}

// Obstacle says what kept the examination from going on, if anything did.
func (q *Inquiry) Obstacle() error {
	result, _ := q.done.Load("examination")
	err, _ := result.(error)
	return err
}

// Lesson learns patterns and invariants for one claim or, given nil, for all properties.
func (q *Inquiry) Lesson(claim *Claim) advice.Task {
	return q.task(claim, "Learning the invariants of", study.Deep, func(ctx context.Context, s study.Session) any {
		q.test(ctx, s, study.Broad)
		var properties []*term.Term
		for _, c := range q.Claims {
			if (c == claim || claim == nil && c.IsProperty) && !c.Refuted() {
				properties = append(properties, c.Formula)
			}
		}
		_, mayInvent := q.language.(Definer)
		return &lesson{s.Learn(properties, mayInvent), s.Obstacle()}
	})
}

type lesson struct {
	*study.Findings
	obstacle error
}

// Findings returns those of a lesson, or nil until it is over.
func (q *Inquiry) Findings(claim *Claim) *study.Findings {
	if result, done := q.done.Load(claim); done {
		return result.(*lesson).Findings
	}
	return nil
}
