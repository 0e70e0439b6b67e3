// Package cafeobj advises on the goals of CafeOBJ proof scores.
//
// Advising is quick: it ranks, instantiates and checks the known lemmas, and
// finds case splits. Preparing samples the reachable states, and learning
// conjectures invariants from them; both are slow, cached, and may run in the
// background.
//
// A suggestion says that it closes a goal only after the edited text has been
// parsed again and has reduced to true.
package cafeobj

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/learner/study"
	"lemmata/selectors"
	"lemmata/server/advice"
)

// Advisor remembers what it has learned about modules. Goroutines may share it.
type Advisor struct {
	lock        sync.Mutex // makes finding or adding a dossier one step
	dossiers    *lru.Cache[dossierKey, *dossier]
	usages      *lru.Cache[goalKey, usage]
	experiences *lru.Cache[experienceKey, *experience]
}

// goalKey identifies a goal by all that it depends on.
type goalKey struct {
	script workspace.Key
	index  int
}

func keyOf(goal workspace.Reduction) goalKey { return goalKey{goal.Script.Key, goal.Index} }

// New returns an advisor that has learned nothing yet.
func New() *Advisor {
	return &Advisor{
		dossiers:    workspace.NewCache[dossierKey, *dossier](8),
		usages:      workspace.NewCache[goalKey, usage](1 << 14),
		experiences: workspace.NewCache[experienceKey, *experience](2),
	}
}

// request asks about one open goal of a checked file. It is an [advice.Adviser].
type request struct {
	*Advisor
	Snapshot *workspace.Snapshot
	Checked  *workspace.Checked
	Goal     workspace.Reduction
}

// findings are what is known about one open goal. They are [advice.Advice].
type findings struct {
	*request
	options advice.Options
	// pending holds derivations that are not in the snapshot yet.
	pending advice.Derivations

	dossier                            *dossier
	experience                         *experience
	lemmas                             []*proof.Lemma // those that were considered
	closing, finishing, splits, others []advice.Suggestion
}

// Advise finds the known lemmas and the splits. It leaves out the lemmas that
// the states explored so far refute.
func (r *request) Advise(ctx context.Context, options advice.Options) (advice.Advice, error) {
	found := &findings{request: r, options: options}
	goal, err := found.findLemmas(ctx)
	if err != nil {
		return nil, err
	}
	splits, err := goal.Splits(ctx)
	if err != nil {
		return nil, err
	}
	for _, split := range splits {
		if len(found.splits) == maxSplits {
			break
		}
		if suggestion, ok := found.splitSuggestion(ctx, split); ok {
			found.splits = append(found.splits, suggestion)
		}
	}
	if options.Finishes && !found.Closable() {
		found.finishing = found.finishSuggestions(ctx, goal)
	}
	return found, ctx.Err()
}

// How many suggestions of a kind are worth reading.
const (
	maxSplits      = 2
	maxConjectures = 2
)

// Close never makes two lemmas rest on each other.
func (r *request) Close(ctx context.Context, pending advice.Derivations) *advice.Suggestion {
	if r.Preparation().Run(ctx) != nil {
		return nil
	}
	found := &findings{request: r, options: advice.Options{Selector: selectors.Best, Top: 1}, pending: pending}
	goal, err := found.findLemmas(ctx)
	if err != nil || !found.Closable() {
		return nil
	}
	best := &found.closing[0]
	for _, name := range derives(goal, found.dossier.lemmas) {
		pending[name] = append(pending[name], strings.Split(best.Name, nameSeparator)...)
	}
	return best
}

// nameSeparator parts the names of lemmas that are used together.
const nameSeparator = ", "

func (a *findings) rankLemmas(ctx context.Context) (*proof.Goal, *ranking, error) {
	a.dossier = a.dossierOf(a.Goal)
	goal, err := a.dossier.goal(ctx, a.Goal)
	if err != nil {
		return nil, nil, err
	}
	if a.experience, err = a.experienceFor(ctx, a.dossier); err != nil {
		return nil, nil, err
	}
	if a.lemmas, err = a.usableLemmas(ctx, goal); err != nil {
		return nil, nil, err
	}
	return goal, a.experience.rank(goal, a.lemmas, a.options), nil
}

func (a *findings) findLemmas(ctx context.Context) (*proof.Goal, error) {
	goal, ranking, err := a.rankLemmas(ctx)
	if err != nil {
		return nil, err
	}
	uses, err := goal.Uses(ctx, ranking.order)
	if err != nil {
		return nil, err
	}
	for _, use := range uses {
		if len(a.closing)+len(a.others) == a.options.Top {
			break
		}
		switch suggestion, ok := a.lemmaSuggestion(ctx, goal, use, ranking); {
		case ok && suggestion.Closes:
			a.closing = append(a.closing, suggestion)
		case ok:
			a.others = append(a.others, suggestion)
		}
	}
	return goal, ctx.Err()
}

// usableLemmas leaves out what is no lemma, is false, or rests on the goal.
func (a *findings) usableLemmas(ctx context.Context, goal *proof.Goal) ([]*proof.Lemma, error) {
	if err := a.dossier.Testing(study.Data).Run(ctx); err != nil {
		return nil, err
	}
	lemmas := a.dossier.lemmas
	if goal.System != a.dossier.system {
		lemmas = proof.Lemmas(goal.System)
	}
	lemmas = slices.Clip(lemmas)
	for _, stated := range a.experience.stated {
		if statement := goal.Context.Translate(stated.Statement, stated.Home); statement != nil && stated.Predicate == nil {
			lemmas = append(lemmas, proof.NewLemma(goal.System, stated.Name, statement))
			lemmas[len(lemmas)-1].Home = stated.Home
		}
	}
	proved := derives(goal, lemmas)
	lemmas = slices.DeleteFunc(slices.Clone(lemmas), func(lemma *proof.Lemma) bool {
		verdict, cited := a.dossier.claim(lemma).Verdict(), lemma.Predicate != nil && a.experience.cited[lemma.Predicate.Keyword()]
		// Nothing but a test or a use tells a fact about data from any other predicate.
		doubtful := lemma.Part || lemma.Predicate != nil && lemma.State < 0 && verdict.Excluded == 0
		return verdict.Witness != nil || doubtful && !cited || restsOn(lemma.Name, proved, a.experience.derived, a.pending)
	})
	return append(lemmas, goal.Hypotheses()...), nil
}

func (a *findings) lemmaSuggestion(ctx context.Context, goal *proof.Goal, use proof.Use, ranking *ranking) (advice.Suggestion, bool) {
	s := advice.Suggestion{Kind: advice.Lemma, Theory: use.Instances[0].Lemma.Home.Name}
	var names, texts, premises []string
	for _, instance := range use.Instances {
		if !slices.Contains(names, instance.Lemma.Name) {
			names, s.Reasons = append(names, instance.Lemma.Name), append(s.Reasons, ranking.reasons[instance.Lemma]...)
		}
		if texts = append(texts, instance.Formula.String()); instance.Equation == nil {
			premises = append(premises, asPremise(goal, instance.Formula))
		} else {
			s.Edits = append(s.Edits, insertAssumption(a.Goal, instance.Equation.Declaration()))
		}
	}
	s.Name, s.Text = strings.Join(names, nameSeparator), strings.Join(texts, " and ")
	s.Title = "Use " + s.Text
	if len(premises) > 0 {
		s.Edits = addPremises(a.Goal, goal, premises)
	} else if s.Title = "Rewrite by " + s.Text; a.Goal.Index+1 < len(a.Goal.Script.Reductions()) {
		return s, false // the goals below it would assume it too
	}
	outcomes, ok := a.retry(ctx, s.Edits)
	if !ok || outcomes[0][a.Goal.Index].Status == proof.Undecided {
		return s, false
	}
	switch isTrue := outcomes[0][a.Goal.Index].Status == proof.Closed; {
	case isTrue && use.Closes:
		s.Closes, s.Title = true, s.Title+": closes this goal"
	case isTrue:
		s.Title += ": gives true, but may take CafeOBJ long"
	}
	return s, true
}

func (a *findings) splitSuggestion(ctx context.Context, split proof.Split) (advice.Suggestion, bool) {
	var cases [][]source.Edit
	for _, c := range split.Cases {
		cases = append(cases, []source.Edit{insertAssumption(a.Goal, c.Assumption.Declaration())})
	}
	s := advice.Suggestion{Kind: advice.Split, Text: split.Atom.String(), Edits: splitPassage(a.Goal, cases)}
	closed, ok := a.closedCases(ctx, s.Edits, len(cases))
	s.Closes = closed == len(cases)
	s.Title = fmt.Sprintf("Split on %s%s", s.Text, [...]string{"", ": closes one case", ": closes this goal"}[closed])
	return s, ok
}

// closedCases counts those that are closed among the last passages that some edits
// make. ok is false if one is undecided.
func (a *findings) closedCases(ctx context.Context, edits []source.Edit, cases int) (closed int, ok bool) {
	passages, ok := a.retry(ctx, edits)
	if !ok || len(passages) < cases {
		return 0, false
	}
	for _, outcomes := range passages[len(passages)-cases:] {
		switch outcomes[0].Status {
		case proof.Undecided:
			return 0, false
		case proof.Closed:
			closed++
		case proof.Open:
		}
	}
	return closed, true
}

// Closable reports whether a known lemma closes the goal.
func (a *findings) Closable() bool { return len(a.closing) > 0 }

// Outdated reports whether exploration has since refuted a lemma that the
// advice considered.
func (a *findings) Outdated() bool {
	return slices.ContainsFunc(a.lemmas, func(lemma *proof.Lemma) bool { return a.dossier.claim(lemma).Refuted() })
}

// Suggestions returns all that has been found, best first: lemmas that close
// the goal, conjectures that do, a whole proof, splits, and then other lemmas.
func (a *findings) Suggestions(ctx context.Context) []advice.Suggestion {
	all := slices.Concat(a.closing, a.conjectureSuggestions(ctx), a.finishing, a.splits, a.others)
	return all[:min(len(all), a.options.Top)]
}
