package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"
)

// abilities are what the client has announced.
type abilities struct {
	versionedEdits, resolvesEdits bool
	pullsSettings                 bool
	showsProgress, showsDocuments bool
	nestsSymbols                  bool

	refreshesLenses, refreshesHints, refreshesTokens bool
}

func abilitiesOf(c protocol.ClientCapabilities) abilities {
	space, text, window := orZero(c.Workspace), orZero(c.TextDocument), orZero(c.Window)
	actions := orZero(text.CodeAction)
	return abilities{
		versionedEdits:  orZero(orZero(space.WorkspaceEdit).DocumentChanges),
		resolvesEdits:   slices.Contains(actions.ResolveSupport.Properties, "edit"),
		pullsSettings:   orZero(space.Configuration),
		showsProgress:   orZero(window.WorkDoneProgress),
		showsDocuments:  orZero(window.ShowDocument).Support,
		nestsSymbols:    orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		refreshesLenses: orZero(orZero(space.CodeLens).RefreshSupport),
		refreshesHints:  orZero(orZero(space.InlayHint).RefreshSupport),
		refreshesTokens: orZero(orZero(space.SemanticTokens).RefreshSupport),
	}
}

func orZero[T any](optional *T) T { return *cmp.Or(optional, new(T)) }

func capabilities() protocol.ServerCapabilities {
	const yes = protocol.Boolean(true)
	return protocol.ServerCapabilities{
		TextDocumentSync: &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
		},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}, ResolveProvider: new(true),
		},
		HoverProvider: yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes,
		DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes, FoldingRangeProvider: yes, InlayHintProvider: yes,
		CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{`"`, "("}},
		RenameProvider:         &protocol.RenameOptions{PrepareProvider: new(true)},
		SemanticTokensProvider: &protocol.SemanticTokensOptions{Legend: legend, Full: yes},
		CodeLensProvider:       &protocol.CodeLensOptions{},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{showGoal, proveInvariant, showProgram}},
	}
}
