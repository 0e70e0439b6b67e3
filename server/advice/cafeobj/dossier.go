package cafeobj

import (
	"context"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/workspace"
	"lemmata/learner/study"
	"lemmata/server/advice"
	"lemmata/server/advice/inquiry"
)

// dossier is what has been learned about one module.
type dossier struct {
	*inquiry.Inquiry
	system *ots.System
	lemmas []*proof.Lemma
	claims map[identity]*inquiry.Claim
	// conjectures has those of each goal that has been learned from, and
	// closures says whether a conjecture closes another goal.
	conjectures *lru.Cache[goalKey, []*conjecture]
	closures    *lru.Cache[closureKey, bool]

	glimpsed chan struct{}
	glimpse  func() // closes glimpsed
}

type dossierKey struct {
	module       *module.Module
	size, states int
}

// identity tells a lemma apart in whichever module it is seen.
type identity struct{ path, module, name, statement string }

func identityOf(lemma *proof.Lemma) identity {
	return identity{lemma.Home.Path, lemma.Home.Name, lemma.Name, lemma.Statement.String()}
}

// dossierOn takes the bounds from the settings for a file.
func (a *Advisor) dossierOn(snapshot *workspace.Snapshot, path string, m *module.Module) *dossier {
	settings, _ := snapshot.Settings(path) // bad ones are reported with the file
	key := dossierKey{m, settings.Size, settings.States}
	a.lock.Lock()
	defer a.lock.Unlock()
	d, ok := a.dossiers.Get(key)
	if !ok {
		d = newDossier(snapshot.Theory(m).System, settings, proof.Lemmas(snapshot.Theory(m).System))
		a.dossiers.Add(key, d)
	}
	return d
}

func newDossier(system *ots.System, settings workspace.Settings, lemmas []*proof.Lemma) *dossier {
	d := &dossier{
		system: system, lemmas: lemmas, claims: map[identity]*inquiry.Claim{},
		conjectures: workspace.NewCache[goalKey, []*conjecture](1 << 10),
		closures:    workspace.NewCache[closureKey, bool](1 << 15),
		glimpsed:    make(chan struct{}),
	}
	d.glimpse = sync.OnceFunc(func() { close(d.glimpsed) })
	var claims []*inquiry.Claim
	for _, lemma := range lemmas {
		claim := &inquiry.Claim{Name: lemma.Name, Formula: system.Unfolded(lemma.Statement), IsProperty: isInvariant(lemma) && !lemma.Part}
		d.claims[identityOf(lemma)], claims = claim, append(claims, claim)
	}
	d.Inquiry = inquiry.New(system, settings, speller{newNamer(system.Module, d.invariants()), system}, claims)
	return d
}

func (r *request) dossierOf(goal workspace.Reduction) *dossier {
	return r.dossierOn(r.Snapshot, goal.File().Path, goal.Script.Opened)
}

func (d *dossier) goal(ctx context.Context, goal workspace.Reduction) (*proof.Goal, error) {
	return goal.Script.Goal(ctx, goal.Command, d.system)
}

// Preparation samples the reachable states of the module that a goal is in, and
// tests the known invariants on them.
func (r *request) Preparation() advice.Task {
	d := r.dossierOf(r.Goal)
	task := d.Testing(study.Broad)
	broad := task.Run
	task.Run = func(ctx context.Context) error {
		if err := d.Testing(study.Glimpse).Run(ctx); err != nil {
			return err
		}
		d.glimpse()
		return broad(ctx)
	}
	return task
}

// Glimpsed returns a channel that is closed once the invariants of a goal's
// module have been tested in one world, where most false ones fail.
func (r *request) Glimpsed() <-chan struct{} { return r.dossierOf(r.Goal).glimpsed }

// claim returns that of a lemma, of which nothing is known if the module does not have it.
func (d *dossier) claim(lemma *proof.Lemma) *inquiry.Claim {
	if claim := d.claims[identityOf(lemma)]; claim != nil {
		return claim
	}
	return &inquiry.Claim{}
}

func isInvariant(lemma *proof.Lemma) bool { return lemma.State >= 0 && lemma.Predicate != nil }

// invariants returns the predicates among the lemmas about states.
func (d *dossier) invariants() []*proof.Lemma {
	return slices.DeleteFunc(slices.Clone(d.lemmas), func(lemma *proof.Lemma) bool { return !isInvariant(lemma) })
}
