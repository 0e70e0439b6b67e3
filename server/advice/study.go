package advice

import (
	"context"
	"maps"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/workspace"
	"lemmata/learner/explore"
	"lemmata/learner/ilp"
)

// worldSizes has the size of each world that is explored; its index is the
// seed. What holds only of two processes, or of one choice for what is
// unspecified, fails in another world.
var worldSizes = []int{2, 3, 3, 4, 2, 3}

// Budgets, in counts so that results are the same on every run.
const (
	statesPerWorld      = 384
	workPerWorld        = 250_000
	evaluationsPerLemma = 60_000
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

	lock                     sync.Mutex // guards the rest
	tested                   map[identity]ilp.Verdict
	dataTested, statesTested bool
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
			tested:      map[identity]ilp.Verdict{},
		}
		s.lemmas = proof.Lemmas(s.system)
		a.studies.Add(script.ModuleKey, s)
	}
	return s
}

func (s *study) goal(ctx context.Context, goal workspace.Reduction) (*proof.Goal, error) {
	return goal.Script.Goal(ctx, goal.Command, s.system)
}

// Explore samples the reachable states of the module that a goal is in, and
// tests the known invariants on them. If ctx ends, the worlds that are
// finished are kept for the next call.
func (a *Advisor) Explore(ctx context.Context, goal workspace.Reduction) error {
	s := a.studyOf(goal.Script)
	s.lock.Lock()
	done := s.statesTested
	s.lock.Unlock()
	if done {
		return nil
	}
	return s.withWorlds(ctx, func() error { return nil })
}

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
	for s.system.State != nil && len(s.samples) < len(worldSizes) {
		if err := s.exploreNextWorld(ctx); err != nil {
			return err
		}
	}
	if err := s.test(ctx, &s.statesTested, true, s.evidence); err != nil {
		return err
	}
	return work()
}

func (s *study) exploreNextWorld(ctx context.Context) error {
	seed := uint64(len(s.samples))
	world, err := ots.NewWorld(ctx, s.system, worldSizes[seed], seed)
	var reached explore.Sample
	if err == nil {
		reached, _ = explore.Reach(ctx, world, explore.Bounds{States: statesPerWorld, Work: workPerWorld, Seed: seed})
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// Dealing gives each table shallow and deep states alike, so that the first
	// one refutes most of what is false.
	count := (len(reached.States) + ilp.TableSize - 1) / ilp.TableSize
	next := &sample{world: world, tables: make([][]int, count), counted: make([]uint64, count)}
	for n, state := range reached.States {
		if description := world.Describe(state); !s.described[description] {
			s.described[description] = true
			next.counted[n%count] |= 1 << (n / count)
		}
		next.tables[n%count] = append(next.tables[n%count], state)
	}
	s.samples = append(s.samples, next)
	return nil
}

// evidence returns the explored states, the worlds taking turns.
func (s *study) evidence(_ context.Context, vocabulary *ots.Vocabulary, budget int) *ilp.Evidence {
	evidence := ilp.NewEvidence(vocabulary.Variables, budget)
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, sample := range s.samples {
			if turn < len(sample.tables) {
				evidence.Add(sample.world.Table(vocabulary, sample.tables[turn]), sample.counted[turn])
				more = true
			}
		}
	}
	return evidence
}

// dataEvidence needs no exploration, only a few values of each sort.
func (s *study) dataEvidence(ctx context.Context, vocabulary *ots.Vocabulary, budget int) *ilp.Evidence {
	evidence := ilp.NewEvidence(vocabulary.Variables, budget)
	for seed, size := range worldSizes[:2] {
		if world, err := ots.NewWorld(ctx, s.system, size, uint64(seed)); err == nil {
			evidence.Add(world.DataTable(vocabulary), 1)
		}
	}
	return evidence
}

// test looks for a counterexample to each lemma about states, or to each about
// data, unless done says that it has.
func (s *study) test(ctx context.Context, done *bool, aboutStates bool, gather func(context.Context, *ots.Vocabulary, int) *ilp.Evidence) error {
	s.lock.Lock()
	skip := *done
	s.lock.Unlock()
	if skip {
		return nil
	}
	verdicts := map[identity]ilp.Verdict{}
	for _, lemma := range s.lemmas {
		if lemma.State >= 0 != aboutStates {
			continue
		}
		vocabulary := ots.NewVocabulary(s.system)
		counterexample := numbered(vocabulary, lemma.Counterexample())
		verdicts[identityOf(lemma)] = gather(ctx, vocabulary, evaluationsPerLemma).Test(ctx, counterexample)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	maps.Copy(verdicts, s.tested)
	s.tested, *done = verdicts, true
	return nil
}

// verdicts returns what is known so far of the counterexamples to each lemma.
// The result must not be changed.
func (s *study) verdicts(ctx context.Context) (map[identity]ilp.Verdict, error) {
	err := s.test(ctx, &s.dataTested, false, s.dataEvidence)
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.tested, err
}

// invariants returns the predicates among the lemmas about states.
func (s *study) invariants() []*proof.Lemma {
	return slices.DeleteFunc(slices.Clone(s.lemmas), func(l *proof.Lemma) bool { return l.State < 0 || l.Predicate == nil })
}
