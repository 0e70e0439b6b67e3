package lsp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"lemmata/analysis/workspace/progress"
)

// glance is how long work goes unmentioned, and how often its progress is renewed.
const glance = 300 * time.Millisecond

var errStopped = errors.New("it was cancelled")

// showProgress returns a context for work that the editor shows and can cancel,
// if it takes long. The caller ends it.
func (s *server) showProgress(ctx context.Context, title string) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	ctx, meter := progress.With(ctx)
	timer := time.AfterFunc(glance, func() {
		token := protocol.String(fmt.Sprint("lemmata-", s.serial.Add(1)))
		s.cancels.Store(token, cancel)
		defer s.cancels.Delete(token)
		if s.can.showsProgress && ctx.Err() == nil && s.client.WorkDoneProgressCreate(s.ctx, &protocol.WorkDoneProgressCreateParams{Token: token}) == nil {
			s.follow(ctx, token, title, meter)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

func (s *server) follow(ctx context.Context, token protocol.String, title string, meter *progress.Meter) {
	send := func(value any) {
		if err := s.client.Progress(s.ctx, &protocol.ProgressParams{Token: token, Value: encode(value)}); err != nil {
			s.log.Debug("progress was not sent", zap.Error(err))
		}
	}
	shown := uint32(0) // it may not fall, though more work may turn up
	percentage := func() *uint32 {
		done, expected := meter.Read()
		shown = max(shown, uint32(100*done/(expected+1)))
		return new(shown)
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: asNotice(title), Cancellable: new(true), Percentage: percentage()})
	for {
		select {
		case <-ctx.Done():
			send(&protocol.WorkDoneProgressEnd{Kind: "end"})
			return
		case <-time.After(glance):
			send(&protocol.WorkDoneProgressReport{Kind: "report", Percentage: percentage()})
		}
	}
}

func (s *server) WorkDoneProgressCancel(_ context.Context, params *protocol.WorkDoneProgressCancelParams) error {
	if cancel, ok := s.cancels.Load(params.Token); ok {
		cancel.(context.CancelCauseFunc)(errStopped)
	}
	return nil
}
