package lsp

import (
	"context"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"lemmata/analysis/source"
)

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
	params := &protocol.PublishDiagnosticsParams{URI: spell(d.uri), Version: protocol.NewOptional(d.version)}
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
			p.send(v.ctx, &protocol.PublishDiagnosticsParams{URI: spell(u)})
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
