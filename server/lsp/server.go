package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice/languages"
)

// phase is how far the protocol's lifecycle has got.
type phase int32

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	protocol.UnimplementedServer

	ctx       context.Context // ends with the connection
	version   string
	log       *zap.Logger
	workspace *workspace.Workspace
	checker   *languages.Checker
	publisher publisher

	phase  atomic.Int32
	exited chan struct{}
	exit   func()

	// These are set by initialize.
	options        workspace.Options
	versionedEdits bool

	lock    sync.Mutex
	current *view
}

func newServer(ctx context.Context, client protocol.Client, version string, log *zap.Logger) *server {
	s := &server{
		ctx: ctx, version: version, log: log, workspace: workspace.New(),
		publisher: publisher{client: client, log: log, sent: map[uri.URI]sentDiagnostics{}},
		exited:    make(chan struct{}),
		current:   &view{cancel: func() {}},
	}
	s.checker = languages.New(ctx, cache.Open(), func(message string) {
		if err := client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: message}); err != nil {
			log.Warn(message, zap.Error(err))
		}
	})
	s.exit = sync.OnceFunc(func() { close(s.exited) })
	return s
}

// admit refuses the messages that the phase does not allow.
func (s *server) admit(method string) error {
	switch now := phase(s.phase.Load()); {
	case method == protocol.MethodExit, method == protocol.MethodCancelRequest:
	case now == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case now == running && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case now == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	}
	return nil
}

// settings are the editor's initialization options.
type settings struct {
	// Load lists CafeOBJ files to read first, and Libraries the roots of PVS
	// libraries. Both are paths from the first workspace folder.
	Load      []string `json:"load"`
	Libraries []string `json:"libraries"`
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.options.Roots = rootsOf(params)
	var given settings
	if len(params.InitializationOptions) > 0 {
		if err := protocol.Unmarshal(params.InitializationOptions, &given); err != nil {
			s.log.Warn("the initialization options are ignored", zap.Error(err))
		}
	}
	root := cmp.Or(s.options.Roots...)
	s.options.Load, s.options.Libraries = workspace.Absolute(root, given.Load), workspace.Absolute(root, given.Libraries)
	if w := params.Capabilities.Workspace; w != nil && w.WorkspaceEdit != nil && w.WorkspaceEdit.DocumentChanges != nil {
		s.versionedEdits = *w.WorkspaceEdit.DocumentChanges
	}
	s.phase.Store(int32(running))
	s.update(focus{}, nil)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "lemmata", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
		},
	}, nil
}

func rootsOf(params *protocol.InitializeParams) (roots []string) {
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // a client without workspace folders sends nothing else
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	for _, folder := range folders {
		if folder.URI.IsFile() {
			roots = append(roots, filepath.Clean(folder.URI.FsPath()))
		}
	}
	return roots
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error { return nil }

func (s *server) Shutdown(context.Context) error {
	s.phase.Store(int32(shutDown))
	s.view().cancel()
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

// Request serves the methods that are lemmata's own.
func (s *server) Request(ctx context.Context, method string, params any) (any, error) {
	if method != "lemmata/goal" && method != "lemmata/suggest" {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", method)
	}
	var asked goalParams
	raw, _ := params.(protocol.LSPAny)
	if err := protocol.Unmarshal(raw, &asked); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return s.goal(ctx, asked)
}
