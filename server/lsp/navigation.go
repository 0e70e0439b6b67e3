package lsp

import (
	"cmp"
	"context"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/server/advice"
	"lemmata/server/advice/languages"
)

// reading is a request about the names of a document.
type reading struct {
	*request
	advice.Navigator
}

// read begins one. It returns nil if the document is not open, or has no names.
func (s *server) read(ctx context.Context, u uri.URI) (*reading, error) {
	r := s.begin(ctx, u)
	if r == nil {
		return nil, nil
	}
	n, err := s.checker.Navigate(r.snapshot, r.Path)
	if err != nil || n == nil {
		return nil, err
	}
	return &reading{r, n}, nil
}

// resolve is read for a request that needs to know what the names mean. The
// result is also nil if the user has cancelled the work that this takes.
func (s *server) resolve(ctx context.Context, u uri.URI, asked bool) (*reading, error) {
	r, err := s.read(ctx, u)
	if r == nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.tasks.start(r.Preparation(), asked):
	}
	if !r.Preparation().Done {
		return nil, nil
	}
	return r, nil
}

// useAt also returns the name at a position, or nil.
func (s *server) useAt(ctx context.Context, at protocol.TextDocumentPositionParams, asked bool) (*reading, *languages.Use, error) {
	r, err := s.resolve(ctx, at.TextDocument.URI, asked)
	if r == nil {
		return nil, nil, err
	}
	use, err := languages.UseAt(ctx, r, offsetOf(r.File(), at.Position))
	return r, use, err
}

// locator returns what gives the locations of spans, and names each file only once.
func (v *view) locator() func(*source.File, source.Span) protocol.Location {
	uris := map[*source.File]uri.URI{}
	return func(file *source.File, span source.Span) protocol.Location {
		if uris[file] == "" {
			uris[file], _ = v.identify(file.Path)
		}
		return protocol.Location{URI: uris[file], Range: rangeOf(file, span)}
	}
}

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	r, use, err := s.useAt(ctx, params.TextDocumentPositionParams, true)
	if use == nil {
		return nil, err
	}
	locations, locate := protocol.LocationSlice{}, r.locator()
	for _, declared := range use.Symbols {
		if !declared.IsBuiltIn() {
			locations = append(locations, locate(declared.File, declared.NameSpan))
		}
	}
	return locations, nil
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) (locations []protocol.Location, _ error) {
	r, use, err := s.useAt(ctx, params.TextDocumentPositionParams, true)
	if use == nil {
		return nil, err
	}
	ctx, end := s.showProgress(ctx, "Finding references")
	defer end()
	// A snapshot of its own, so that later edits need not ask whether all these files have changed.
	uses, citers, err := languages.References(ctx, r.snapshot.With(), r.Navigator, *use)
	locate := r.locator()
	for _, u := range uses {
		if params.Context.IncludeDeclaration || !u.Declares(u.File) {
			locations = append(locations, locate(u.File, u.Span))
		}
	}
	for _, citer := range citers {
		locations = append(locations, locate(citer.File, citer.Span))
	}
	return locations, err
}

func (s *server) DocumentHighlight(ctx context.Context, params *protocol.DocumentHighlightParams) (highlights []protocol.DocumentHighlight, _ error) {
	r, use, err := s.useAt(ctx, params.TextDocumentPositionParams, false)
	if use == nil {
		return nil, err
	}
	uses, err := languages.UsesIn(ctx, r, symbol.Everywhere(r.File().Slice(use.Span)))
	for _, u := range languages.Same(*use, uses) {
		highlights = append(highlights, protocol.DocumentHighlight{Range: rangeOf(u.File, u.Span), Kind: protocol.DocumentHighlightKindText})
	}
	return highlights, err
}

func (s *server) PrepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	r, use, err := s.useAt(ctx, params.TextDocumentPositionParams, true)
	if use == nil {
		return nil, err
	}
	return new(rangeOf(r.File(), use.Span)), refusal(languages.MayRename(*use))
}

func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	r, use, err := s.useAt(ctx, params.TextDocumentPositionParams, true)
	if use == nil {
		return nil, refusal(cmp.Or(err, errors.New("there is no declared name here")))
	}
	ctx, end := s.showProgress(ctx, "Trying the new name")
	defer end()
	edits, err := s.checker.Rename(ctx, r.snapshot, r.Navigator, *use, params.NewName)
	if err != nil {
		return nil, refusal(err)
	}
	latest := s.view()
	if latest.snapshot.Changed(r.snapshot.Basis()) != "" {
		return nil, protocol.ErrContentModified
	}
	return s.workspaceEdit(latest, edits), nil
}

// refusal makes an editor show the reason.
func refusal(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}
