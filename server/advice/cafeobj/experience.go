package cafeobj

import (
	"context"
	"slices"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/workspace"
	"lemmata/selectors"
	"lemmata/server/advice"
)

// experience is what the other passages of a project say about some lemmas.
type experience struct {
	// cited holds the words that occur in a `red`.
	cited map[string]bool
	// finished holds the closed goals that use a lemma: MaSh's training data.
	finished []precedent
	derived  advice.Derivations
	// stated holds the goals of CITP scripts.
	stated []*audit.Lemma
}

type experienceKey struct {
	snapshot *workspace.Snapshot
	dossier  *dossier
	path     string
}

// precedent is a finished goal and where it is.
type precedent struct {
	usage
	place advice.Place
}

// usage is which lemmas a goal cites.
type usage struct {
	closed bool
	name   string
	goal   *selectors.Description
	cites  []identity
	// derives names the lemmas that the goal concludes with no step of an
	// induction over states between them and what it cites.
	derives []string
}

// restsOn reports whether a lemma is derived from one of the targets.
func restsOn(name string, targets []string, graphs ...advice.Derivations) bool {
	seen := []string{name}
	for i := 0; i < len(seen); i++ {
		for _, graph := range graphs {
			for _, premise := range graph[seen[i]] {
				if slices.Contains(targets, premise) && premise != name {
					return true
				}
				if !slices.Contains(seen, premise) {
					seen = append(seen, premise)
				}
			}
		}
	}
	return false
}

func (r *request) experienceFor(ctx context.Context, s *dossier) (*experience, error) {
	key := experienceKey{r.Snapshot, s, r.Goal.File().Path}
	if e, ok := r.experiences.Get(key); ok {
		return e, nil
	}
	e := &experience{cited: map[string]bool{}, derived: advice.Derivations{}}
	words, known := map[string]bool{}, map[identity]bool{}
	for _, lemma := range s.lemmas {
		if known[identityOf(lemma)] = true; lemma.Predicate != nil {
			words[lemma.Predicate.Keyword()] = true
		}
	}
	for _, goal := range goalsMentioning(r.Snapshot, s.system.Module.Path, key.path, words) {
		if !e.noteWords(goal.Command, words) {
			continue
		}
		u := r.usageOf(ctx, r.Snapshot, goal)
		u.cites = slices.DeleteFunc(slices.Clone(u.cites), func(cited identity) bool { return !known[cited] })
		for _, cited := range u.cites {
			for _, name := range u.derives {
				e.derived[name] = append(e.derived[name], cited.name)
			}
		}
		if u.closed && len(u.cites) > 0 {
			e.finished = append(e.finished, precedent{u, advice.Place{File: goal.File().Path, Line: goal.Line(), Name: u.name}})
		}
	}
	e.stated = r.Snapshot.TacticGoals(r.Snapshot.Neighbours(s.system.Module.Path, key.path))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	r.experiences.Add(key, e)
	return e, nil
}

// goalsMentioning returns the reductions, not yet evaluated, in the passages
// of those neighbouring files that have one of the words.
func goalsMentioning(snapshot *workspace.Snapshot, specification, path string, words map[string]bool) (goals []workspace.Reduction) {
	for _, neighbour := range snapshot.Neighbours(specification, path) {
		tree, err := snapshot.Syntax(neighbour)
		if err != nil || !sharesWord(tree.Words(), words) {
			continue
		}
		document, _ := snapshot.Document(neighbour) // it has just been read
		for _, script := range document.Scripts {
			for i, command := range script.Reductions() {
				if script.Passage != nil && script.Opened != nil {
					goals = append(goals, workspace.Reduction{Script: script, Command: command, Index: i})
				}
			}
		}
	}
	return goals
}

func sharesWord(all, wanted map[string]bool) bool {
	for word := range wanted {
		if all[word] {
			return true
		}
	}
	return false
}

// noteWords records the lemmas that a reduction names, and reports whether it
// may cite one. Most have only the induction hypothesis, and need no parsing.
func (e *experience) noteWords(command *syntax.Reduce, words map[string]bool) bool {
	var named []string
	hasPremise := false
	for _, token := range command.Term {
		if hasPremise = hasPremise || token.Text == "implies"; words[token.Text] {
			e.cited[token.Text], named = true, append(named, token.Text)
		}
	}
	return hasPremise && len(named) > 0 && (len(named) != 2 || named[0] != named[1])
}

func (a *Advisor) usageOf(ctx context.Context, snapshot *workspace.Snapshot, reduction workspace.Reduction) usage {
	u, ok := a.usages.Get(keyOf(reduction))
	if ok {
		return u
	}
	s := a.dossierOn(snapshot, reduction.File().Path, reduction.Script.Opened)
	if goal, err := s.goal(ctx, reduction); err == nil {
		for _, lemma := range s.lemmas {
			if goal.Cites(lemma) {
				u.cites = append(u.cites, identityOf(lemma))
			}
		}
		u.derives = derives(goal, s.lemmas)
		outcome := snapshot.Outcomes(ctx, reduction.Script)[reduction.Index]
		u.closed, u.name, u.goal = outcome.Status == proof.Closed, outcome.Name, describeGoal(goal)
	}
	if ctx.Err() == nil {
		a.usages.Add(keyOf(reduction), u)
	}
	return u
}

func derives(goal *proof.Goal, lemmas []*proof.Lemma) (names []string) {
	for _, lemma := range lemmas {
		if (goal.Kind != proof.Step || lemma.State < 0) && goal.Proves(lemma) {
			names = append(names, lemma.Name)
		}
	}
	return names
}
