package lsp

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	path := s.view().pathOf(item.URI)
	if workspace.IsSource(path) || item.LanguageID == "cafeobj" && filepath.Ext(path) == "" {
		s.update(focus{uri: item.URI}, func(st *state) {
			st.documents[item.URI] = document{source.NewFile(path, item.Text), item.URI, item.Version, source.Real(path)}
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
	s.update(at, func(st *state) { st.documents[d.uri] = d })
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.update(focus{}, func(st *state) { delete(st.documents, params.TextDocument.URI) })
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
