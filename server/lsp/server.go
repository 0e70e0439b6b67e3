package lsp

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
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
	client    protocol.Client
	version   string
	log       *zap.Logger
	workspace *workspace.Workspace
	checker   *languages.Checker
	publisher publisher
	watcher   *watcher
	tasks     tasks
	offers    *lru.Cache[int64, *offer]
	// cancels has, by its token, what stops each piece of work that shows progress.
	cancels sync.Map
	// proving has the theorems that are being proved.
	proving sync.Map
	// saved has the URIs of the open documents that were last seen to have a file.
	saved   sync.Map
	serial  atomic.Int64 // numbers offers and tokens
	pulling sync.Mutex

	phase  atomic.Int32
	exited chan struct{}
	exit   func()
	can    abilities // set by initialize

	lock    sync.Mutex
	current *view
}

func newServer(ctx context.Context, client protocol.Client, version string, log *zap.Logger) *server {
	s := &server{
		ctx: ctx, client: client, version: version, log: log,
		publisher: publisher{client: client, log: log, sent: map[uri.URI]sentDiagnostics{}},
		offers:    workspace.NewCache[int64, *offer](maxOffers),
		exited:    make(chan struct{}),
		current:   &view{state: state{documents: map[uri.URI]document{}}, cancel: func() {}},
	}
	s.tasks = tasks{server: s, jobs: map[any]*job{}, declined: map[any]bool{}}
	s.watcher = newWatcher(ctx, log, s.diskChanged)
	s.workspace = workspace.NewWatched(s.watcher.add)
	s.checker = languages.New(ctx, cache.Open(), func(message string) { s.tell(protocol.MessageTypeInfo, message) })
	s.exit = sync.OnceFunc(func() { close(s.exited) })
	return s
}

func (s *server) tell(kind protocol.MessageType, message string) {
	if err := s.client.ShowMessage(s.ctx, &protocol.ShowMessageParams{Type: kind, Message: asNotice(message)}); err != nil {
		s.log.Warn(message, zap.Error(err))
	}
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

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.can = abilitiesOf(params.Capabilities)
	s.phase.Store(int32(running))
	s.endWith(int(orZero(params.ProcessID)))
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // a client without workspace folders sends nothing else
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	s.configure(func(c *configuration) {
		c.folders, c.pushed = pathsOf(folders), slices.Clone(params.InitializationOptions)
	})
	return &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "lemmata", Version: protocol.NewOptional(s.version)},
		Capabilities: capabilities(),
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.pullSettings()
	return nil
}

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
	if method != "lemmata/goal" && method != "lemmata/suggest" && method != "lemmata/model" {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", method)
	}
	asked := goalParams{Wait: true}
	raw, _ := params.(protocol.LSPAny)
	if err := protocol.Unmarshal(raw, &asked); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	if method == "lemmata/model" {
		return s.models(ctx, asked.TextDocument)
	}
	return s.goal(ctx, asked)
}
