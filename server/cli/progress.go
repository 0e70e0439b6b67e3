package cli

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"lemmata/analysis/workspace/progress"
)

// glance is how long work goes unmentioned, and how often its bar is drawn.
const glance = 200 * time.Millisecond

// showProgress draws a bar for the work of a context, if that takes long and
// standard error is a terminal. The caller ends it before it prints.
func (in *invocation) showProgress(ctx context.Context, title string) (_ context.Context, end func()) {
	file, isFile := in.ErrOrStderr().(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return ctx, func() {}
	}
	ctx, meter := progress.With(ctx)
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(title), progressbar.OptionShowCount())
		for {
			select {
			case <-stop:
				_ = bar.Clear() // a terminal that fails loses only the bar
				return
			case <-time.After(glance):
				done, expected := meter.Read()
				bar.ChangeMax64(max(expected, done+1))
				_ = bar.Set64(done)
			}
		}
	})
	return ctx, func() {
		close(stop)
		drawing.Wait()
	}
}
