package cafeobj

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/progress"
	"lemmata/learner/explore"
	"lemmata/learner/ilp"
	"lemmata/server/advice"
)

// worldSizes has the size of each world that is explored; its index is the
// seed. What holds only of two processes, or of one choice for what is
// unspecified, fails in another world.
var worldSizes = []int{3, 2, 3, 4, 2, 3}

// Budgets, in counts so that results are the same on every run.
const (
	statesPerWorld      = 384
	workPerWorld        = 250_000
	evaluationsPerLemma = 16_000 // in each world
	// maxTerms is how many terms the worlds may gather before they are made anew.
	maxTerms = 3_000_000
)

// study is what has been learned about one module.
type study struct {
	system *ots.System
	lemmas []*proof.Lemma
	// conjectures has those of each goal that has been learned from, and
	// closures says whether a conjecture closes another goal.
	conjectures *lru.Cache[goalKey, []*conjecture]
	closures    *lru.Cache[closureKey, bool]

	// The laboratory is held for as long as the worlds are in use.
	laboratory *semaphore.Weighted
	samples    []*sample
	described  map[string]bool

	tested     sync.Map // from identity to ilp.Verdict
	dataTested atomic.Bool
	explored   atomic.Bool
	glimpsed   chan struct{}
	glimpse    func() // closes glimpsed
}

// sample is an explored world, its states dealt into tables.
type sample struct {
	world  *ots.World // nil if none could be made
	tables [][]int
	// counted marks, in each table, the states that no earlier world has.
	counted []uint64
}

// identity tells a lemma apart in whichever module it is seen.
type identity struct{ path, module, name, statement string }

func identityOf(lemma *proof.Lemma) identity {
	return identity{lemma.Home.Path, lemma.Home.Name, lemma.Name, lemma.Statement.String()}
}

func (a *Advisor) studyOf(script *workspace.Script) *study {
	a.lock.Lock()
	defer a.lock.Unlock()
	s, ok := a.studies.Get(script.ModuleKey)
	if !ok || s.system.Module != script.Opened {
		s = &study{
			system:      ots.Recognise(script.Opened),
			conjectures: workspace.NewCache[goalKey, []*conjecture](1 << 10),
			closures:    workspace.NewCache[closureKey, bool](1 << 15),
			laboratory:  semaphore.NewWeighted(1),
			glimpsed:    make(chan struct{}),
		}
		s.glimpse = sync.OnceFunc(func() { close(s.glimpsed) })
		s.lemmas = proof.Lemmas(s.system)
		a.studies.Add(script.ModuleKey, s)
	}
	return s
}

func (s *study) goal(ctx context.Context, goal workspace.Reduction) (*proof.Goal, error) {
	return goal.Script.Goal(ctx, goal.Command, s.system)
}

// Preparation samples the reachable states of the module that a goal is in, and
// tests the known invariants on them. If it is cancelled, the worlds that are
// finished are kept for the next time.
func (r *request) Preparation() advice.Task {
	s := r.studyOf(r.Goal.Script)
	return advice.Task{
		Key: s, Title: "Exploring the states of " + s.system.Module.Name, Done: s.explored.Load(),
		Run: func(ctx context.Context) error { return s.withWorlds(ctx, func() error { return nil }) },
	}
}

// Glimpsed returns a channel that is closed once the invariants of a goal's
// module have been tested in one world, where most false ones fail.
func (r *request) Glimpsed() <-chan struct{} { return r.studyOf(r.Goal.Script).glimpsed }

// withWorlds runs work while it has the explored worlds to itself.
func (s *study) withWorlds(ctx context.Context, work func() error) error {
	if err := s.laboratory.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.laboratory.Release(1)
	terms := 0
	for _, sample := range s.samples {
		if sample.world != nil {
			sample.world.SetContext(ctx)
			terms += sample.world.Terms()
		}
	}
	if terms > maxTerms || s.samples == nil {
		s.samples, s.described = nil, map[string]bool{}
	}
	meter := progress.Expect(ctx, len(worldSizes)-len(s.samples))
	for s.system.State != nil && len(s.samples) < len(worldSizes) {
		if err := s.exploreNextWorld(ctx); err != nil {
			return err
		}
		s.glimpse()
		meter.Step()
	}
	s.glimpse()
	s.explored.Store(true)
	return work()
}

func (s *study) exploreNextWorld(ctx context.Context) error {
	seed := uint64(len(s.samples))
	world, err := ots.NewWorld(ctx, s.system, worldSizes[seed], seed)
	var reached explore.Sample
	if err == nil {
		reached, _ = explore.Reach(ctx, world, explore.Bounds{States: statesPerWorld, Work: workPerWorld, Seed: seed})
	}
	// Dealing gives each table shallow and deep states alike, so that the first
	// one refutes most of what is false.
	count := (len(reached.States) + ilp.TableSize - 1) / ilp.TableSize
	next := &sample{world: world, tables: make([][]int, count), counted: make([]uint64, count)}
	for n, state := range reached.States {
		next.tables[n%count] = append(next.tables[n%count], state)
	}
	s.test(ctx, true, func(vocabulary *ots.Vocabulary) *ilp.Evidence {
		return evidenceOf([]*sample{next}, vocabulary, evaluationsPerLemma)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for n, state := range reached.States {
		if description := world.Describe(state); !s.described[description] {
			s.described[description] = true
			next.counted[n%count] |= 1 << (n / count)
		}
	}
	s.samples = append(s.samples, next)
	return nil
}

// evidenceOf returns the explored states, the worlds taking turns.
func evidenceOf(samples []*sample, vocabulary *ots.Vocabulary, budget int) *ilp.Evidence {
	evidence := ilp.NewEvidence(vocabulary.Variables, budget)
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, sample := range samples {
			if turn < len(sample.tables) {
				evidence.Add(sample.world.Table(vocabulary, sample.tables[turn]), sample.counted[turn])
				more = true
			}
		}
	}
	return evidence
}

// test looks for a counterexample to each lemma about states, or to each about data.
func (s *study) test(ctx context.Context, aboutStates bool, gather func(*ots.Vocabulary) *ilp.Evidence) {
	for _, lemma := range s.lemmas {
		if lemma.State >= 0 != aboutStates || s.verdict(lemma).Satisfied {
			continue
		}
		vocabulary := ots.NewVocabulary(s.system)
		counterexample := numbered(vocabulary, lemma.Counterexample())
		if verdict := gather(vocabulary).Test(ctx, counterexample); ctx.Err() == nil {
			s.tested.Store(identityOf(lemma), verdict)
		}
	}
}

// testData tests the lemmas about data, once. That needs no exploration, only
// a few values of each sort.
func (s *study) testData(ctx context.Context) error {
	if s.dataTested.Load() {
		return nil
	}
	worlds := sync.OnceValue(func() (worlds []*ots.World) {
		for seed, size := range worldSizes[:2] {
			if world, err := ots.NewWorld(ctx, s.system, size, uint64(seed)); err == nil {
				worlds = append(worlds, world)
			}
		}
		return worlds
	})
	s.test(ctx, false, func(vocabulary *ots.Vocabulary) *ilp.Evidence {
		evidence := ilp.NewEvidence(vocabulary.Variables, 2*evaluationsPerLemma)
		for _, world := range worlds() {
			evidence.Add(world.DataTable(vocabulary), 1)
		}
		return evidence
	})
	s.dataTested.Store(ctx.Err() == nil)
	return ctx.Err()
}

// verdict returns what is known so far of the counterexamples to a lemma.
func (s *study) verdict(lemma *proof.Lemma) ilp.Verdict {
	stored, _ := s.tested.Load(identityOf(lemma))
	verdict, _ := stored.(ilp.Verdict)
	return verdict
}

// invariants returns the predicates among the lemmas about states.
func (s *study) invariants() []*proof.Lemma {
	return slices.DeleteFunc(slices.Clone(s.lemmas), func(l *proof.Lemma) bool { return l.State < 0 || l.Predicate == nil })
}
