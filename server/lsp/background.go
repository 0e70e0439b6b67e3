package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"lemmata/server/advice"
)

// pauseBeforeLearning keeps the learner off the processor between keystrokes.
const pauseBeforeLearning = 150 * time.Millisecond

// refresh publishes the diagnostics of every document, since a change to one
// may matter to all, and then learns about their open goals. It starts where
// the user is.
func (s *server) refresh(v *view, at focus) {
	s.publisher.clearClosed(v)
	uris := slices.Sorted(maps.Keys(v.documents))
	if i := slices.Index(uris, at.uri); i > 0 {
		uris[0], uris[i] = uris[i], uris[0]
	}
	var goals []*advice.Goal
	for _, u := range uris {
		c := v.checks[u]()
		if <-c.done; v.ctx.Err() != nil {
			return
		}
		if c.report != nil {
			s.publisher.publish(v.ctx, v.documents[u], c.report.Examined())
			goals = append(goals, c.report.OpenGoalsFrom(at.offset)...)
		}
	}
	select {
	case <-v.ctx.Done():
	case <-time.After(pauseBeforeLearning):
		// An editor asks again by itself only about the document that it has changed.
		if len(uris) > 1 || len(uris) == 1 && at.uri == "" {
			s.inBackground(s.askToAskAgain)
		}
		s.learn(v, uris, goals)
	}
}

func (s *server) askToAskAgain() {
	ask := func(can bool, refresh func(context.Context) error) {
		if can {
			_ = refresh(s.ctx) // at worst it shows the old ones until the next edit
		}
	}
	ask(s.can.refreshesLenses, s.client.CodeLensRefresh)
	ask(s.can.refreshesHints, s.client.InlayHintRefresh)
	ask(s.can.refreshesTokens, s.client.SemanticTokensRefresh)
}

// learn examines the systems of some documents and runs the tasks of some goals, one
// at a time, until the view is replaced.
func (s *server) learn(v *view, uris []uri.URI, goals []*advice.Goal) {
	var wanted []advice.Task
	reports := map[uri.URI]*advice.Report{}
	for _, u := range uris {
		reports[u] = cmp.Or(v.checks[u]().report, &advice.Report{})
		for _, subject := range reports[u].Subjects {
			wanted = append(wanted, subject.Examination())
		}
	}
	for _, goal := range goals {
		wanted = append(wanted, goal.Adviser.Preparation(), goal.Adviser.Lesson())
	}
	s.tasks.makeWayFor(wanted)
	run := func(task advice.Task) bool {
		if v.ctx.Err() == nil {
			select {
			case <-s.tasks.start(task, false):
			case <-v.ctx.Done():
			}
		}
		return v.ctx.Err() == nil && !s.tasks.isDeclined(task)
	}
	if len(goals) > 0 && run(goals[0].Adviser.Preparation()) {
		_, _ = goals[0].Adviser.Advise(v.ctx, menu) // reads the project's other proofs, so that the first request need not
	}
	for _, u := range uris {
		for _, subject := range reports[u].Subjects {
			if run(subject.Examination()) {
				s.publisher.publish(v.ctx, v.documents[u], reports[u].Examined())
			}
		}
	}
	for _, goal := range goals {
		_ = run(goal.Adviser.Preparation()) && run(goal.Adviser.Lesson())
	}
}
