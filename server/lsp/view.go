package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// document is a file as the editor has it.
type document struct {
	*source.File
	uri     uri.URI
	version int32
	// real is its path without links.
	real string
}

// state is what the editor has told us.
type state struct {
	documents map[uri.URI]document
	configuration
}

// view is one state of the editor and the disk.
type view struct {
	state
	snapshot *workspace.Snapshot
	// checks has, for each document, what starts its check unless it has been started.
	checks map[uri.URI]func() *check
	// ctx ends when there is a newer view.
	ctx    context.Context
	cancel context.CancelFunc
}

// check is that of one document, which all requests share.
type check struct {
	done <-chan struct{}
	// report is nil if the check failed, or its view has been replaced.
	report *advice.Report
}

// focus is where the user was last seen to work.
type focus struct {
	uri    uri.URI
	offset int
}

func (s *server) view() *view {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.current
}

// update makes a new view, after an optional change, and starts its background work.
func (s *server) update(at focus, change func(*state)) *view {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.current.cancel()
	v := &view{state: s.current.state, checks: map[uri.URI]func() *check{}}
	if v.documents = maps.Clone(v.documents); change != nil {
		change(&v.state)
	}
	var unsaved []*source.File
	for u, d := range v.documents {
		unsaved, v.checks[u] = append(unsaved, d.File), sync.OnceValue(func() *check { return s.startCheck(v, d) })
	}
	v.snapshot = s.workspace.Snapshot(v.options, unsaved...)
	v.ctx, v.cancel = context.WithCancel(s.ctx)
	if s.current = v; phase(s.phase.Load()) == running {
		s.inBackground(func() { s.refresh(v, at) })
	}
	return v
}

func (s *server) startCheck(v *view, d document) *check {
	c := &check{}
	c.done = s.inBackground(func() {
		ctx, end := s.showProgress(v.ctx, "Checking "+filepath.Base(d.Path))
		defer end()
		// If the user stops it, what has not been reached is undecided.
		report, err := s.checker.Check(ctx, v.snapshot, d.Path)
		if report == nil && ctx.Err() == nil {
			report = &advice.Report{File: d.File, Diagnostics: []source.Diagnostic{*source.Warningf(source.Span{}, source.Undecided, "not checked: %v", err)}}
		}
		if v.ctx.Err() == nil {
			c.report = report
		}
	})
	return c
}

// request is one about a document, in the view that it came in.
type request struct {
	*view
	document
}

// begin releases the read loop. It returns nil if the document is not open.
func (s *server) begin(ctx context.Context, u uri.URI) *request {
	v := s.view()
	d, open := v.documents[u]
	if !open {
		return nil
	}
	release(ctx)
	return &request{v, d}
}

// beginEdit is begin for a request whose edits must fit the disk as it is now,
// which the watcher may not have heard of yet.
func (s *server) beginEdit(ctx context.Context, u uri.URI) *request {
	r := s.begin(ctx, u)
	if r != nil && r.snapshot.Changed(r.snapshot.Basis()) != "" {
		s.update(focus{uri: u}, nil)
	}
	return r
}

// report waits for the check of the request's document. If other things have
// changed meanwhile, the request moves on to the latest view.
func (s *server) report(ctx context.Context, r *request) (*advice.Report, error) {
	for {
		if latest := s.view(); latest.documents[r.uri] == r.document {
			r.view = latest
		}
		c := r.checks[r.uri]()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-c.done:
		}
		switch latest := s.view(); {
		case c.report != nil:
			return c.report, nil
		case latest.documents[r.uri] != r.document:
			return nil, protocol.ErrContentModified
		case latest == r.view:
			return nil, jsonrpc2.NewError(jsonrpc2.InternalError, "lemmata failed to check this file")
		}
	}
}
