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
		s.noticeDeletion(s.view().documents[item.URI])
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
	s.saved.Delete(params.TextDocument.URI)
	s.update(focus{}, func(st *state) { delete(st.documents, params.TextDocument.URI) })
	return nil
}

// DidSave takes a fresh look at the disk.
func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.update(focus{uri: params.TextDocument.URI}, nil)
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.diskChanged()
	return nil
}

func (s *server) diskChanged() {
	for _, d := range s.update(focus{}, nil).documents {
		s.noticeDeletion(d)
	}
}

// noticeDeletion tells the user, once, if a document has had a file and has none now.
func (s *server) noticeDeletion(d document) {
	if source.StampOf(d.Path) != (source.Stamp{}) {
		s.saved.Store(d.uri, true)
	} else if _, had := s.saved.LoadAndDelete(d.uri); had {
		s.tell(protocol.MessageTypeInfo, filepath.Base(d.Path)+" has been deleted: the editor's text is used until it is closed.")
	}
}
