// Package study learns what holds in the reachable states of a transition system,
// in whatever language that is written.
//
// A [Study] explores several finite instances. It refutes a claim by a trace,
// turns a stuck case into the invariants that rule it out, and describes the states
// by patterns and by one short list of invariants. Every budget is a count, so
// the answers are the same on every run.
package study

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"lemmata/analysis/machine"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace/parallel"
	"lemmata/analysis/workspace/progress"
	"lemmata/learner/explore"
	"lemmata/learner/ilp"
	"lemmata/learner/invent"
)

// Depth is how much has been explored. Each takes in those before it.
type Depth int

// The depths.
const (
	// Data has no states, only a few values of each sort.
	Data Depth = iota
	// Glimpse is one instance, where most false claims fail.
	Glimpse
	// Broad is enough to search in, and Deep to test what has been found.
	Broad
	Deep
)

// instance is a world to explore.
type instance struct {
	depth Depth
	// size is counted from that of the smallest, and states in units of Bounds.States.
	size            int
	states, breadth float64
	seed            uint64
}

// instancesOf returns them by depth. What holds only of two processes, or of one choice for what
// is unspecified, fails in another world. The smallest is searched widely, for the shortest traces.
func instancesOf(outline *machine.Outline) []instance {
	instances := []instance{
		{Data, 1, 0, 0, 0}, {Data, 0, 0, 0, 1}, {Data, 4, 0, 0, 2}, {Data, 0, 0, 0, 3},
		{Glimpse, 1, 1, 0.4, 4}, {Broad, 0, 1, 0.4, 5}, {Broad, 1, 1, 0.1, 6}, {Broad, 2, 1, 0.1, 7}, {Broad, 0, 1, 0.1, 8}, {Broad, 1, 1, 0.4, 9},
	}
	// Parameters have too many meanings for so few worlds, so small ones try more.
	for n := 0; n < 24 && len(outline.Parameters) > 0; n++ {
		instances = append(instances, instance{Broad + Depth(min(1, n/8)), n%5 - 1, 0.25, 0.2, uint64(100 + 3*n)})
	}
	return append(instances, instance{Deep, 0, 8, 0.9, 10}, instance{Deep, 2, 6, 0, 11}, instance{Deep, 1, 6, 0.1, 12}, instance{Deep, 3, 4, 0, 13})
}

// Bounds are the user's. Those that are zero are chosen automatically.
type Bounds struct {
	// Size is how many elements each open sort has in the smallest instance.
	Size int
	// States is how many to sample in each of the smaller instances.
	States int
}

const (
	defaultSize, defaultStates = 2, 384
	workPerState               = 800
	// maxTerms is how many terms the worlds may gather before they are made anew.
	maxTerms = 4_000_000
	// maxSessionTerms is how many they may gather while they are in use, and cannot be.
	maxSessionTerms = 2 * maxTerms
)

// Study is what has been learned about one system. Goroutines may share it.
type Study struct {
	system  machine.System
	outline *machine.Outline
	bounds  Bounds

	// busy is held for as long as the worlds are in use.
	busy      *semaphore.Weighted
	reached   atomic.Int32
	samples   []*Sample
	described map[string]bool
	inventor  *invent.Inventor
}

// Sample is an explored world.
type Sample struct {
	*explore.Sample
	// World is nil if none could be made. Failure says why, or what first kept a step from being taken.
	World   machine.World
	Failure error
	Size    int

	depth Depth
	// effort is the share of its budget of work that exploring it took.
	effort float64
	tables []*ilp.Table
}

// New returns a study that has explored nothing yet.
func New(system machine.System, bounds Bounds) *Study {
	s := &Study{
		system: system, outline: system.Outline(), bounds: Bounds{cmp.Or(bounds.Size, defaultSize), cmp.Or(bounds.States, defaultStates)},
		busy: semaphore.NewWeighted(1), described: map[string]bool{}, inventor: &invent.Inventor{Outline: system.Outline()},
	}
	s.reached.Store(-1)
	return s
}

// Has reports whether it has explored to a depth.
func (s *Study) Has(depth Depth) bool { return Depth(s.reached.Load()) >= depth }

// Session is a study that one goroutine has to itself.
type Session struct {
	*Study
	ctx context.Context
}

// With explores to a depth, and then runs work. If ctx ends, the worlds that are
// finished are kept for the next time, and what work has found must not be.
func (s *Study) With(ctx context.Context, depth Depth, work func(Session)) error {
	if err := s.busy.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.busy.Release(1)
	for _, sample := range s.samples {
		if sample.World != nil {
			sample.World.SetContext(ctx)
		}
	}
	if s.holdsMoreThan(maxTerms) {
		s.samples, s.described = nil, map[string]bool{}
	}
	if s.explore(ctx, depth); ctx.Err() == nil {
		s.reached.Store(max(s.reached.Load(), int32(depth)))
		work(Session{s, ctx})
	}
	return ctx.Err()
}

// holdsMoreThan takes a number of terms for the default bounds.
func (s *Study) holdsMoreThan(limit int) bool {
	terms := 0
	for _, sample := range s.samples {
		if sample.World != nil {
			terms += sample.World.Store().Len()
		}
	}
	return terms > limit*max(1, s.bounds.States/defaultStates)
}

// IsFull reports whether a long search must end, for the memory that the worlds have taken.
func (s Session) IsFull() bool { return s.holdsMoreThan(maxSessionTerms) }

// Hold runs work on what has been explored, even if ctx has ended.
func (s *Study) Hold(ctx context.Context, work func(Session)) {
	depth := max(Data, Depth(s.reached.Load()))
	_ = s.With(context.WithoutCancel(ctx), Data, func(Session) { // it cannot fail
		s.explore(ctx, depth) // in case the worlds have just been made anew
		work(Session{s, ctx})
	})
}

func (s *Study) explore(ctx context.Context, depth Depth) {
	wanted := slices.DeleteFunc(instancesOf(s.outline)[len(s.samples):], func(in instance) bool { return in.depth > depth || in.depth > Data && s.outline.State == nil })
	fresh, meter := make([]*Sample, len(wanted)), progress.Expect(ctx, len(wanted))
	_ = parallel.Each(ctx, len(wanted), func(i int) {
		if sample := s.sample(ctx, wanted[i]); ctx.Err() == nil {
			fresh[i] = sample
		}
		meter.Step()
	})
	for _, sample := range fresh {
		if sample == nil {
			return
		}
		if s.samples = append(s.samples, sample); sample.depth > Data && sample.World != nil {
			sample.tables = ilp.Deal(sample.invented(s), sample.States, func(state int) bool { return s.isNew(sample.World, state) })
		}
	}
}

func (s *Study) sample(ctx context.Context, in instance) *Sample {
	sample := &Sample{Sample: &explore.Sample{}, Size: max(1, s.bounds.Size+in.size), depth: in.depth}
	w, err := s.system.World(ctx, sample.Size, in.seed)
	if sample.Failure = err; err != nil {
		return sample
	}
	if sample.World = w; in.depth == Data {
		sample.tables = []*ilp.Table{{World: w, Counted: 1}}
	} else {
		states := max(1, int(in.states*float64(s.bounds.States)))
		sample.Sample = explore.Reach(ctx, w, explore.Bounds{States: states, Work: states * workPerState, Breadth: in.breadth, Seed: in.seed})
		sample.Failure, sample.effort = w.Obstacle(), float64(w.Work())/float64(states*workPerState)
	}
	return sample
}

func (sample *Sample) invented(s *Study) machine.World {
	return invent.World{World: sample.World, Inventor: s.inventor}
}

// isNew reports whether no world has had a state with the same answers.
func (s *Study) isNew(w machine.World, state int) bool {
	var text strings.Builder
	var write func(*term.Term)
	write = func(t *term.Term) {
		text.WriteString(t.Op.Name + t.Text + " ")
		for _, arg := range t.Args {
			write(arg)
		}
	}
	for _, answer := range w.Answers(state) {
		write(answer)
	}
	defer func() { s.described[text.String()] = true }()
	return !s.described[text.String()]
}

// Samples returns those with states, up to a depth, or else those of the data.
func (s Session) Samples(depth Depth) []*Sample {
	return slices.DeleteFunc(slices.Clone(s.samples), func(sample *Sample) bool {
		return sample.depth > depth || sample.depth == Data && depth > Data || sample.World == nil
	})
}

// Count returns how many different states there are up to a depth.
func (s Session) Count(depth Depth) (states int) {
	for _, table := range s.tables(depth) {
		states += bitCount(table.Counted)
	}
	return states
}

// Work measures all that the worlds have computed.
func (s Session) Work() (work int) {
	for _, sample := range s.samples {
		if sample.World != nil {
			work += sample.World.Work()
		}
	}
	return work
}

// IsCostly reports whether states are so large that learning from the specification alone takes seconds.
func (s Session) IsCostly() bool {
	excess := 0.0
	for _, sample := range s.Samples(Broad) {
		excess += sample.effort - 0.5
	}
	return excess > 0
}

// Obstacle says what has kept some world from being explored in full, or is nil.
func (s Session) Obstacle() error {
	for _, sample := range s.samples {
		if sample.Failure != nil {
			return sample.Failure
		}
	}
	return nil
}

// tables has the worlds take turns, the smaller samples first.
func (s Session) tables(depth Depth) []*ilp.Table {
	var broad, deep [][]*ilp.Table
	for _, sample := range s.Samples(depth) {
		if sample.depth == Deep {
			deep = append(deep, sample.tables)
		} else {
			broad = append(broad, sample.tables)
		}
	}
	return append(ilp.Interleave(broad...), ilp.Interleave(deep...)...)
}

// Test looks for a state, or at the depth Data for values, that satisfy a case.
func (s Session) Test(c rewrite.Case, depth Depth) ilp.Verdict { return s.test(c, depth, 1) }

// test uses one part in so many of the usual budget.
func (s Session) test(c rewrite.Case, depth Depth, parts int) ilp.Verdict {
	budgets := [...]int{Data: 100_000, Glimpse: 16_000, Broad: 100_000, Deep: 1_200_000}
	return ilp.NewEvidence(s.outline, s.tables(depth), budgets[depth]*max(1, s.bounds.States/defaultStates)/parts).Test(s.ctx, c)
}
