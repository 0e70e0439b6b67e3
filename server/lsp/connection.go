// Package lsp is the language server: it keeps the editor's documents, pushes
// their diagnostics, and shows the advice on a goal as code actions.
//
// Messages are handled in order on the connection's read loop, so a request
// always sees the changes sent before it. A request that takes time first takes
// the current [view], which never changes, and then releases the loop. Checking
// runs in the background, and each change cancels the last one's. Learning is
// made of [tasks], which go on across changes.
package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// Serve talks to one editor until it says exit or goes away. It returns an
// error unless the editor asked for shutdown first.
func Serve(ctx context.Context, transport io.ReadWriteCloser, version string, log *zap.Logger) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	conn := jsonrpc2.NewConn(&stream{jsonrpc2.NewStream(transport), bufio.NewReader(transport), cancel}, jsonrpc2.WithCodec(Codec{}))
	s := newServer(ctx, protocol.ClientDispatcher(conn), version, log)
	conn.Go(ctx, s.handler())
	var err error
	select {
	case <-s.exited:
	case <-ctx.Done(): // without waiting for requests whose answers nobody would read
		err = context.Cause(ctx)
	case <-conn.Done():
		err = conn.Err()
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return err
	}
	if phase(s.phase.Load()) != shutDown {
		return errors.New("the editor did not ask for shutdown")
	}
	return nil
}

// endWith ends the server when the editor's process ends, though another may keep
// the connection open. From inside a container that process cannot be seen.
func (s *server) endWith(pid int) {
	editor, err := os.FindProcess(pid)
	isGone := func() bool { return errors.Is(editor.Signal(syscall.Signal(0)), os.ErrProcessDone) }
	if pid <= 0 || err != nil || isGone() {
		return
	}
	s.inBackground(func() {
		for tick := time.Tick(500 * time.Millisecond); !isGone() && s.ctx.Err() == nil; {
			<-tick
		}
		s.exit()
	})
}

// Codec makes a connection use the protocol package's JSON.
type Codec struct{}

// Marshal implements [jsonrpc2.Codec].
func (Codec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }

// Unmarshal implements [jsonrpc2.Codec]. Raw JSON in the value would point into
// data, which the connection uses again.
func (Codec) Unmarshal(data []byte, value any) error {
	return protocol.Unmarshal(bytes.Clone(data), value)
}

// encode is for values of our own, which always can be.
func encode(value any) protocol.LSPAny {
	data, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

type releaseKey struct{}

// release lets the read loop go on to the next message. The handler must call
// it on its own goroutine.
func release(ctx context.Context) { ctx.Value(releaseKey{}).(func())() }

// handler dispatches in order. The protocol package's own wiring does not: it
// runs every message at once, and changes overtake each other.
func (s *server) handler() jsonrpc2.Handler {
	dispatch := protocol.CancelHandler(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))
	return func(pooled context.Context, request *jsonrpc2.Request) (result any, err error) {
		// The request's context is reused once the handler returns, so nothing may derive from it.
		ctx := context.WithValue(jsonrpc2.DetachContext(pooled), releaseKey{}, sync.OnceFunc(func() { jsonrpc2.Async(pooled) }))
		start := time.Now()
		defer func() {
			method := zap.String("method", request.Method())
			if fault := recover(); fault != nil {
				s.log.Error("panic", method, zap.Any("fault", fault), zap.Stack("stack"))
				result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "lemmata failed on this request: %v", fault)
			}
			s.log.Debug("handled", method, zap.Duration("time", time.Since(start)), zap.Error(err))
			if !request.IsCall() {
				err = nil // an error from a notification would end the connection
			} else if errors.Is(err, context.Canceled) {
				result, err = nil, protocol.ErrRequestCancelled
			}
		}()
		if err := s.admit(request.Method()); err != nil {
			return nil, err
		}
		return dispatch(ctx, request)
	}
}
