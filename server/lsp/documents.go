package lsp

import (
	"context"
	"maps"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

// document is a file as the editor has it.
type document struct {
	*source.File
	uri     uri.URI
	version int32
}

// view is one state of the editor's documents and the disk.
type view struct {
	snapshot  *workspace.Snapshot
	documents map[uri.URI]document
	// ctx ends when there is a newer view.
	ctx    context.Context
	cancel context.CancelFunc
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

// update makes a new view, after an optional change to the documents, and
// starts its background work.
func (s *server) update(at focus, change func(map[uri.URI]document)) *view {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.current.cancel()
	v := &view{documents: map[uri.URI]document{}}
	if maps.Copy(v.documents, s.current.documents); change != nil {
		change(v.documents)
	}
	var unsaved []*source.File
	for _, d := range v.documents {
		unsaved = append(unsaved, d.File)
	}
	v.snapshot = s.workspace.Snapshot(s.options, unsaved...)
	v.ctx, v.cancel = context.WithCancel(s.ctx)
	s.current = v
	s.inBackground(func() { s.refresh(v, at) })
	return v
}

// pathOf gives a buffer that has no file a place in the workspace.
func (s *server) pathOf(u uri.URI) string {
	if u.IsFile() {
		return filepath.Clean(u.FsPath())
	}
	folder := string(filepath.Separator)
	if len(s.options.Roots) > 0 {
		folder = s.options.Roots[0]
	}
	return filepath.Join(folder, u.Scheme()+" "+uri.Basename(u))
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	path := s.pathOf(item.URI)
	if workspace.IsSource(path) || item.LanguageID == "cafeobj" && filepath.Ext(path) == "" {
		s.update(focus{uri: item.URI}, func(documents map[uri.URI]document) {
			documents[item.URI] = document{source.NewFile(path, item.Text), item.URI, item.Version}
		})
	}
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	d, ok := s.view().documents[params.TextDocument.URI]
	if !ok {
		return nil
	}
	d.version = params.TextDocument.Version
	at := focus{uri: d.uri}
	for _, event := range params.ContentChanges {
		switch change := event.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.File = source.NewFile(d.Path, change.Text)
		case *protocol.TextDocumentContentChangePartial:
			span := spanOf(d.File, change.Range)
			d.File, at.offset = d.Apply([]source.Edit{{File: d.File, Span: span, Text: change.Text}}), span.Start
		}
	}
	s.update(at, func(documents map[uri.URI]document) { documents[d.uri] = d })
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.update(focus{}, func(documents map[uri.URI]document) { delete(documents, params.TextDocument.URI) })
	return nil
}

// DidSave takes a fresh look at the disk.
func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.update(focus{uri: params.TextDocument.URI}, nil)
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.update(focus{}, nil)
	return nil
}

func spanOf(file *source.File, r protocol.Range) source.Span {
	offset := func(p protocol.Position) int {
		return file.Offset(source.UTF16{Line: int(p.Line), Unit: int(p.Character)})
	}
	start, end := offset(r.Start), offset(r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

func spanAt(file *source.File, p protocol.Position) source.Span {
	return spanOf(file, protocol.Range{Start: p, End: p})
}

func rangeOf(file *source.File, span source.Span) protocol.Range {
	position := func(offset int) protocol.Position {
		place := file.UTF16(offset)
		return protocol.Position{Line: uint32(place.Line), Character: uint32(place.Unit)}
	}
	return protocol.Range{Start: position(span.Start), End: position(span.End)}
}
