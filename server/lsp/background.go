package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

// pauseBeforeLearning keeps the learner off the processor between keystrokes.
const pauseBeforeLearning = 150 * time.Millisecond

// inBackground runs work so that a panic costs only that work. The channel is
// closed when it is over.
func (s *server) inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if fault := recover(); fault != nil {
				s.log.Error("panic in the background", zap.Any("fault", fault), zap.Stack("stack"))
			}
		}()
		work()
	}()
	return done
}

// refresh publishes the diagnostics of every document, since a change to one
// may matter to all, and then learns about their open goals. It starts where
// the user is.
func (s *server) refresh(v *view, at focus) {
	s.publisher.clearClosed(v)
	documents := slices.SortedFunc(maps.Values(v.documents), func(a, b document) int { return cmp.Compare(a.uri, b.uri) })
	if i := slices.IndexFunc(documents, func(d document) bool { return d.uri == at.uri }); i > 0 {
		documents[0], documents[i] = documents[i], documents[0]
	}
	var goals []*advice.Goal
	for _, d := range documents {
		checked, err := s.checker.Check(v.ctx, v.snapshot, d.Path)
		if err != nil {
			return
		}
		s.publisher.publish(v.ctx, d, checked.Diagnostics)
		goals = append(goals, checked.OpenGoalsFrom(at.offset)...)
	}
	select {
	case <-v.ctx.Done():
		return
	case <-time.After(pauseBeforeLearning):
	}
	for i, goal := range goals {
		if i == 0 { // reads the project's other proofs, so that the first request need not
			_, _ = goal.Adviser.Advise(v.ctx, menu)
		}
		if err := goal.Adviser.Learn(v.ctx); v.ctx.Err() != nil {
			return
		} else if err != nil {
			s.log.Warn("nothing was learned", zap.String("goal", goal.Name), zap.Error(err))
		}
	}
}

// publisher sends diagnostics, never older ones after newer ones.
type publisher struct {
	client protocol.Client
	log    *zap.Logger

	lock sync.Mutex
	sent map[uri.URI]sentDiagnostics
}

type sentDiagnostics struct {
	document    document
	diagnostics []source.Diagnostic
}

// publish does nothing if ctx has ended: a newer view will do it.
func (p *publisher) publish(ctx context.Context, d document, diagnostics []source.Diagnostic) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if old := p.sent[d.uri]; ctx.Err() != nil || old.document == d && slices.Equal(old.diagnostics, diagnostics) {
		return
	}
	params := &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version)}
	for _, diagnostic := range diagnostics {
		params.Diagnostics = append(params.Diagnostics, toProtocol(d.File, diagnostic))
	}
	p.sent[d.uri] = sentDiagnostics{d, diagnostics}
	p.send(ctx, params)
}

func (p *publisher) clearClosed(v *view) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for u := range p.sent {
		if _, open := v.documents[u]; !open && v.ctx.Err() == nil {
			delete(p.sent, u)
			p.send(v.ctx, &protocol.PublishDiagnosticsParams{URI: u})
		}
	}
}

func (p *publisher) send(ctx context.Context, params *protocol.PublishDiagnosticsParams) {
	if err := p.client.PublishDiagnostics(context.WithoutCancel(ctx), params); err != nil {
		p.log.Warn("diagnostics were not sent", zap.Error(err))
	}
}

func toProtocol(file *source.File, d source.Diagnostic) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range:    rangeOf(file, d.Span),
		Severity: protocol.DiagnosticSeverity(d.Severity),
		Code:     protocol.String(d.Code),
		Source:   protocol.NewOptional("lemmata"),
		Message:  protocol.String(d.Message),
	}
}
