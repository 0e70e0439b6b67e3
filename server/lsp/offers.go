package lsp

import (
	"context"
	"path/filepath"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// maxOffers is how many menus and panels back an action can still be chosen.
const maxOffers = 64

// offer is the edits of one list of actions, and the files that they rest on.
type offer struct {
	number int64
	basis  workspace.Basis
	edits  [][]source.Edit
}

// actionData lets a client tell actions apart without reading their titles, and
// lets us find their edits again.
type actionData struct {
	Kind   advice.Kind `json:"kind"`
	Closes bool        `json:"closes"`
	Offer  int64       `json:"offer"`
	Index  int         `json:"index"`
}

// offer returns an action without its edit for each suggestion, or nil for one
// that has no edit.
func (s *server) offer(v *view, suggestions []advice.Suggestion) []*protocol.CodeAction {
	o, actions := &offer{number: s.serial.Add(1), basis: v.snapshot.Basis()}, make([]*protocol.CodeAction, len(suggestions))
	for i, suggestion := range suggestions {
		if o.edits = append(o.edits, suggestion.Edits); len(suggestion.Edits) > 0 {
			data := actionData{suggestion.Kind, suggestion.Closes, o.number, i}
			actions[i] = &protocol.CodeAction{Title: suggestion.Title, Kind: new(protocol.CodeActionKindQuickFix), Data: encode(data)}
		}
	}
	s.offers.Add(o.number, o)
	return actions
}

// CodeActionResolve gives an action its edit at the last moment. Some editors
// would apply an old one to a text that has changed.
func (s *server) CodeActionResolve(ctx context.Context, action *protocol.CodeAction) (*protocol.CodeAction, error) {
	var data actionData
	if err := protocol.Unmarshal(action.Data, &data); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "this is no action of lemmata's")
	}
	v := s.view()
	action.Data = slices.Clone(action.Data)
	if data.Kind == advice.Prove { // its command does the work
		return action, nil
	}
	release(ctx)
	o, known := s.offers.Get(data.Offer)
	if !known || data.Index < 0 || data.Index >= len(o.edits) {
		return nil, jsonrpc2.NewError(protocol.CodeContentModified, "This suggestion is out of date: ask again.")
	}
	if path := v.snapshot.Changed(o.basis); path != "" {
		return nil, jsonrpc2.Errorf(protocol.CodeContentModified, "%s has changed since this was suggested: ask again.", filepath.Base(path))
	}
	action.Edit = s.workspaceEdit(v, o.edits[data.Index])
	return action, nil
}

func (s *server) workspaceEdit(v *view, edits []source.Edit) *protocol.WorkspaceEdit {
	result := &protocol.WorkspaceEdit{}
	for _, file := range source.Edited(edits) {
		target := protocol.OptionalVersionedTextDocumentIdentifier{}
		target.URI, target.Version = v.identify(file.Path)
		var plain []protocol.TextEdit
		var elements []protocol.TextDocumentEditElement
		for _, edit := range edits {
			if edit.File.Path == file.Path {
				change := protocol.TextEdit{Range: rangeOf(file, edit.Span), NewText: edit.Text}
				plain, elements = append(plain, change), append(elements, &change)
			}
		}
		if s.can.versionedEdits {
			result.DocumentChanges = append(result.DocumentChanges, &protocol.TextDocumentEdit{TextDocument: target, Edits: elements})
			continue
		}
		if result.Changes == nil {
			result.Changes = map[uri.URI][]protocol.TextEdit{}
		}
		result.Changes[target.URI] = plain
	}
	return result
}
