// Package pvs advises on the formulas of PVS theories, with no PVS process.
//
// It lays the file at hand over a catalogue of all libraries, asks the
// selectors, and spells their answers as ProofLite steps. Nothing is checked by
// a prover, so no suggestion says that it closes a goal. [Advisor.Replay] puts
// the same questions to a library's finished proofs, to score and to train.
package pvs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/install"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/selectors"
	"lemmata/server/advice"
)

// lookAgainAfter is how long libraries are taken not to have changed on disk.
// The folder of the goal is looked at every time.
const lookAgainAfter = 5 * time.Second

// Advisor keeps the catalogues of the libraries in use. Goroutines may share it.
type Advisor struct {
	ctx    context.Context // of background work
	loader *index.Loader
	tell   func(string)
	told   sync.Map

	lock      sync.Mutex // makes finding or adding a holding one step
	holdings  *lru.Cache[string, *holding]
	documents *lru.Cache[string, *opened]
	// trees has the files that machines import.
	trees    *lru.Cache[string, *syntax.File]
	imports  *document.Imports
	subjects *lru.Cache[workspace.Key, []*subject]
	// machineless has, by the declarations of a file that has no machine, the imports that were read to tell.
	machineless *lru.Cache[workspace.Key, map[string]*syntax.File]
	completions *lru.Cache[completing, []selectors.ID]
	// latest is the only linking that is kept, since each holds on to its catalogue.
	latest     atomic.Pointer[linking]
	latestDesk atomic.Pointer[desk]
}

// New returns an advisor whose background work ends with ctx. It calls tell
// with what the user should hear, once each.
func New(ctx context.Context, store *cache.Store, tell func(string)) *Advisor {
	return &Advisor{
		ctx: ctx, loader: index.NewLoader(store), tell: tell, imports: document.NewImports(),
		holdings: workspace.NewCache[string, *holding](2), documents: workspace.NewCache[string, *opened](16),
		trees: workspace.NewCache[string, *syntax.File](128), subjects: workspace.NewCache[workspace.Key, []*subject](4),
		machineless: workspace.NewCache[workspace.Key, map[string]*syntax.File](8), completions: workspace.NewCache[completing, []selectors.ID](1),
	}
}

func (a *Advisor) tellOnce(message string) {
	if _, told := a.told.LoadOrStore(message, true); !told {
		a.tell(message)
	}
}

// holding is the catalogue of some places, as of its latest load.
type holding struct {
	places install.Places
	more   []string

	lock     sync.Mutex
	current  *catalogue
	loading  *loading
	lookedAt time.Time
}

func (h *holding) isLoaded() bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.current != nil
}

// indexing returns the task that first loads the libraries of a document.
func (a *Advisor) indexing(o *opened) advice.Task {
	h := o.holding()
	return advice.Task{Key: h, Title: "Indexing the PVS libraries", Done: h.isLoaded(), Run: func(ctx context.Context) (err error) {
		if !h.isLoaded() {
			_, err = a.catalogue(ctx, h, o.folder)
		}
		return err
	}}
}

// loading is one load, which several requests may wait for.
type loading struct {
	done chan struct{}
	err  error
	// waiting counts those requests. It is under the holding's lock.
	waiting int
	cancel  context.CancelFunc
}

// holdingFor returns the holding that has a folder, with no links in its path.
func (a *Advisor) holdingFor(folder string, configured []string) *holding {
	h := &holding{places: install.Find(folder, configured)}
	if h.places.Prelude == "" {
		a.tellOnce("The PVS prelude was not found: set PVS_LIBRARY_PATH.") // any longer, and Neovim waits for a key
	}
	if !slices.ContainsFunc(h.places.Roots, func(root string) bool { return index.IsSearched(root, folder) }) {
		h.more = []string{folder}
	}
	key := strings.Join(slices.Concat(h.places.Roots, []string{""}, h.more), "\x00")
	a.lock.Lock()
	defer a.lock.Unlock()
	if known, ok := a.holdings.Get(key); ok {
		return known
	}
	a.holdings.Add(key, h)
	return h
}

// catalogue returns one in which a folder is as it is on disk. A load goes on
// for as long as some request waits for it.
func (a *Advisor) catalogue(ctx context.Context, h *holding, folder string) (*catalogue, error) {
	h.lock.Lock()
	current, wait := h.current, h.loading
	if current != nil && current.IsCurrent(folder) {
		if wait == nil && time.Since(h.lookedAt) > lookAgainAfter {
			a.load(a.ctx, h).waiting++
		}
		h.lock.Unlock()
		return current, nil
	}
	// One that is under way may have read the folder before it changed.
	for loads := 0; loads < 2 && (current == nil || !current.IsCurrent(folder)); loads++ {
		if wait = h.loading; wait == nil {
			wait, loads = a.load(context.WithoutCancel(ctx), h), 1
		}
		wait.waiting++
		h.lock.Unlock()
		if err := h.await(ctx, wait); err != nil {
			return nil, err
		}
		h.lock.Lock()
		current = h.current
	}
	h.lock.Unlock()
	return current, nil
}

func (h *holding) await(ctx context.Context, l *loading) error {
	select {
	case <-l.done:
		return l.err
	case <-ctx.Done():
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	if l.waiting--; l.waiting == 0 && h.loading == l {
		h.loading = nil
		l.cancel()
	}
	return ctx.Err()
}

// load starts bringing a holding up to date. The caller has its lock.
func (a *Advisor) load(ctx context.Context, h *holding) *loading {
	l, current := &loading{done: make(chan struct{})}, h.current
	ctx, l.cancel = context.WithCancel(ctx)
	h.loading = l
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				l.err = fmt.Errorf("lemmata failed to index the PVS libraries: %v", fault)
			}
			h.lock.Lock()
			defer h.lock.Unlock()
			if h.loading == l {
				if h.loading, h.lookedAt = nil, time.Now(); l.err == nil {
					h.current = current
				}
			}
			l.cancel()
			close(l.done)
		}()
		if current == nil || !current.IsCurrent() {
			current, l.err = a.reload(ctx, h, current)
		}
	}()
	return l
}

func (a *Advisor) reload(ctx context.Context, h *holding, old *catalogue) (*catalogue, error) {
	go selectors.TrainedModels() // so that the first query need not unpack them
	x, err := a.loader.Load(ctx, h.places, h.more...)
	if err != nil {
		return nil, err
	}
	if x.CacheError != nil {
		a.tellOnce("The index of the PVS libraries cannot be cached, so each start will be slow.")
	}
	return newCatalogue(ctx, x, old)
}
