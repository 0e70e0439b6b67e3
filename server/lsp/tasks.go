package lsp

import (
	"context"
	"errors"
	"sync"

	"go.uber.org/zap"

	"lemmata/server/advice"
)

// tasks runs slow work in the background. A task outlives the view that asked
// for it, and is never started while it runs, so neither typing nor requests
// make it begin again.
type tasks struct {
	server *server

	lock sync.Mutex
	jobs map[any]*job
	// declined holds the tasks that have failed, or that the user has cancelled.
	declined map[any]bool
}

type job struct {
	done   <-chan struct{}
	cancel context.CancelFunc
}

var finished = func() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}()

// start returns a channel that is closed when the task is over. One that is
// declined starts again only if the user asks for it.
func (t *tasks) start(task advice.Task, asked bool) <-chan struct{} {
	t.lock.Lock()
	defer t.lock.Unlock()
	if running := t.jobs[task.Key]; running != nil {
		return running.done
	}
	if task.Done || t.declined[task.Key] && !asked {
		return finished
	}
	s := t.server
	ctx, cancel := context.WithCancel(s.ctx)
	j := &job{cancel: cancel}
	j.done = s.inBackground(func() {
		s.log.Debug("started", zap.String("task", task.Title))
		ctx, end := s.showProgress(ctx, task.Title)
		failed := true // also after a panic
		defer func() {
			t.forget(task.Key, j, failed)
			end()
			cancel()
		}()
		err := task.Run(ctx)
		if failed = err != nil && !errors.Is(context.Cause(ctx), context.Canceled); failed {
			s.log.Warn("a task was not finished", zap.String("task", task.Title), zap.Error(err))
		}
	})
	t.jobs[task.Key] = j
	return j.done
}

func (t *tasks) forget(key any, j *job, declined bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.jobs[key] == j {
		delete(t.jobs, key)
	}
	if delete(t.declined, key); declined {
		t.declined[key] = true
	}
}

func (t *tasks) isDeclined(task advice.Task) bool {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.declined[task.Key]
}

// makeWayFor cancels all other tasks, if one of these is yet to be started.
// Until then they may as well finish: a goal is often broken for a keystroke.
func (t *tasks) makeWayFor(wanted []advice.Task) {
	t.lock.Lock()
	defer t.lock.Unlock()
	keys, waiting := map[any]bool{}, false
	for _, task := range wanted {
		keys[task.Key], waiting = true, waiting || !task.Done && t.jobs[task.Key] == nil
	}
	for key, j := range t.jobs {
		if waiting && !keys[key] {
			j.cancel()
			delete(t.jobs, key)
		}
	}
}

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
