// Package advice turns open goals into suggestions with their edits. The
// command line and the language server both show what it returns.
//
// [Advisor.Advise] is quick: it ranks, instantiates and checks the known
// lemmas, and finds case splits. [Advisor.Explore] and [Advisor.Learn] are slow
// and may run in the background: the first samples the reachable states and the
// second conjectures invariants from them. Their results are cached, and
// [Advice.Suggestions] uses whatever they have found so far.
//
// A suggestion says that it closes a goal only after the edited text has been
// parsed again and has reduced to true.
package advice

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
	"lemmata/selectors"
)

// Kind is what a suggestion does.
type Kind string

// The kinds.
const (
	Lemma      Kind = "lemma"
	Conjecture Kind = "conjecture"
	Split      Kind = "split"
)

// Suggestion is one thing to do about an open goal.
type Suggestion struct {
	Kind Kind `json:"kind"`
	// Name is that of the lemma, or the one that the conjecture would get.
	Name string `json:"name"`
	// Theory is the module that has, or would get, the lemma.
	Theory string `json:"theory"`
	// Library is empty for CafeOBJ.
	Library string `json:"library"`
	// Text is the instance, the conjectured formula or the condition to split on.
	Text   string `json:"text"`
	Closes bool   `json:"closes"`
	Title  string `json:"title"`
	// States counts the reachable states in which a conjecture holds.
	States  int      `json:"states,omitempty"`
	Reasons []Reason `json:"reasons,omitempty"`

	Edits []source.Edit `json:"-"`
}

// Advisor remembers what it has learned about modules. Goroutines may share it.
type Advisor struct {
	lock        sync.Mutex // makes finding or adding a study one step
	studies     *lru.Cache[workspace.Key, *study]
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
		studies:     workspace.NewCache[workspace.Key, *study](8),
		usages:      workspace.NewCache[goalKey, usage](1 << 14),
		experiences: workspace.NewCache[experienceKey, *experience](2),
	}
}

// Request asks about one open goal of a checked file.
type Request struct {
	Snapshot *workspace.Snapshot
	Checked  *workspace.Checked
	Goal     workspace.Reduction
	Selector selectors.Selector

	// derived holds derivations that are not in the snapshot yet.
	derived derivations
}

// Advice is what is known about one open goal.
type Advice struct {
	Request

	study                   *study
	experience              *experience
	lemmas                  []*proof.Lemma // those that were considered
	closing, splits, others []Suggestion
}

// Advise finds the known lemmas and the splits for a goal. It leaves out the
// lemmas that the states explored so far refute.
func (a *Advisor) Advise(ctx context.Context, request Request) (*Advice, error) {
	advice, goal, err := a.adviseLemmas(ctx, request)
	if err != nil {
		return nil, err
	}
	splits, err := goal.Splits(ctx)
	if err != nil {
		return nil, err
	}
	for _, split := range splits {
		if suggestion, ok := advice.splitSuggestion(ctx, split); ok && len(advice.splits) < maxSplits {
			advice.splits = append(advice.splits, suggestion)
		}
	}
	return advice, ctx.Err()
}

// How many suggestions of a kind are worth reading.
const (
	maxSplits      = 2
	maxConjectures = 2
)

func (a *Advisor) adviseLemmas(ctx context.Context, request Request) (*Advice, *proof.Goal, error) {
	advice := &Advice{Request: request, study: a.studyOf(request.Goal.Script)}
	goal, err := advice.study.goal(ctx, request.Goal)
	if err != nil {
		return nil, nil, err
	}
	if advice.experience, err = a.experienceFor(ctx, request, advice.study); err != nil {
		return nil, nil, err
	}
	lemmas, err := advice.usableLemmas(ctx, goal)
	if err != nil {
		return nil, nil, err
	}
	advice.lemmas = lemmas
	ranking := advice.experience.rank(goal, lemmas)
	uses, err := goal.Uses(ranking.by(request.Selector))
	if err != nil {
		return nil, nil, err
	}
	for _, use := range uses {
		switch suggestion, ok := advice.lemmaSuggestion(ctx, goal, use, ranking); {
		case ok && suggestion.Closes:
			advice.closing = append(advice.closing, suggestion)
		case ok:
			advice.others = append(advice.others, suggestion)
		}
	}
	return advice, goal, ctx.Err()
}

// usableLemmas leaves out what is no lemma, is false, or rests on the goal.
func (a *Advice) usableLemmas(ctx context.Context, goal *proof.Goal) ([]*proof.Lemma, error) {
	if err := a.study.testData(ctx); err != nil {
		return nil, err
	}
	lemmas := a.study.lemmas
	if goal.System != a.study.system {
		lemmas = proof.Lemmas(goal.System)
	}
	proved := derives(goal, lemmas)
	lemmas = slices.DeleteFunc(slices.Clone(lemmas), func(lemma *proof.Lemma) bool {
		verdict, cited := a.study.verdict(lemma), lemma.Predicate != nil && a.experience.cited[lemma.Predicate.Keyword()]
		// Nothing but a test or a use tells a fact about data from any other predicate.
		doubtful := lemma.Part || lemma.Predicate != nil && lemma.State < 0 && verdict.Excluded == 0
		return verdict.Satisfied || doubtful && !cited || restsOn(lemma.Name, proved, a.experience.derived, a.derived)
	})
	return append(lemmas, goal.Hypotheses()...), nil
}

func (a *Advice) lemmaSuggestion(ctx context.Context, goal *proof.Goal, use proof.Use, ranking *ranking) (Suggestion, bool) {
	s := Suggestion{Kind: Lemma, Theory: use.Instances[0].Lemma.Home.Name}
	var names, texts, premises []string
	for _, instance := range use.Instances {
		if !slices.Contains(names, instance.Lemma.Name) {
			names, s.Reasons = append(names, instance.Lemma.Name), append(s.Reasons, ranking.reason(instance.Lemma))
		}
		texts, premises = append(texts, instance.Formula.String()), append(premises, asPremise(goal, instance.Formula))
	}
	s.Name, s.Text = strings.Join(names, ", "), strings.Join(texts, " and ")
	s.Edits = addPremises(a.Goal, goal, premises)
	outcomes, ok := a.retry(ctx, s.Edits)
	if !ok || outcomes[0][a.Goal.Index].Status == proof.Undecided {
		return s, false
	}
	s.Title = "Use " + s.Text
	switch isTrue := outcomes[0][a.Goal.Index].Status == proof.Closed; {
	case isTrue && use.Closes:
		s.Closes, s.Title = true, s.Title+": closes this goal"
	case isTrue:
		s.Title += ": gives true, but may take CafeOBJ long"
	}
	return s, true
}

func (a *Advice) splitSuggestion(ctx context.Context, split proof.Split) (Suggestion, bool) {
	s := Suggestion{Kind: Split, Text: split.Atom.String(), Edits: splitPassage(a.Goal, split)}
	passages, ok := a.retry(ctx, s.Edits)
	if !ok || len(passages) < len(split.Cases) {
		return s, false
	}
	closed := 0
	for _, outcomes := range passages[len(passages)-len(split.Cases):] {
		switch outcomes[0].Status {
		case proof.Undecided:
			return s, false
		case proof.Closed:
			closed++
		case proof.Open:
		}
	}
	s.Closes = closed == len(split.Cases)
	s.Title = fmt.Sprintf("Split on %s%s", s.Text, [...]string{"", ": closes one case", ": closes this goal"}[closed])
	return s, true
}

// Closable reports whether a known lemma closes the goal.
func (a *Advice) Closable() bool { return len(a.closing) > 0 }

// Outdated reports whether exploration has since refuted a lemma that the
// advice considered.
func (a *Advice) Outdated() bool {
	return slices.ContainsFunc(a.lemmas, func(lemma *proof.Lemma) bool { return a.study.verdict(lemma).Satisfied })
}

// Suggestions returns all that has been found, best first: lemmas that close
// the goal, conjectures that do, splits, and then other lemmas.
func (a *Advice) Suggestions(ctx context.Context) []Suggestion {
	return slices.Concat(a.closing, a.conjectureSuggestions(ctx), a.splits, a.others)
}
