package advice

import (
	"slices"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/term"
	"lemmata/selectors"
)

// Reason explains why a lemma is suggested.
type Reason struct {
	Lemma     string `json:"lemma"`
	Statement string `json:"statement"`
	// Ranks has its place, from 1, under each selector.
	Ranks map[selectors.Selector]int `json:"ranks"`
	// UsedBy lists the finished goals that use it, those most like this one first.
	UsedBy []Place `json:"usedBy,omitempty"`
}

// maxPrecedents is how many finished goals a reason lists.
const maxPrecedents = 3

// ranking is the selectors' view of the lemmas for one goal.
type ranking struct {
	lemmas  []*proof.Lemma
	library *selectors.Library
	goal    []selectors.Feature
	places  []Place // of each proof in the library
	orders  map[selectors.Selector][]selectors.Fact
}

func (e *experience) rank(goal *proof.Goal, lemmas []*proof.Lemma) *ranking {
	r := &ranking{lemmas: lemmas, orders: map[selectors.Selector][]selectors.Fact{}}
	var dictionary selectors.Dictionary
	facts, numbers := make([][]selectors.Feature, len(lemmas)), map[identity]selectors.Fact{}
	for i, lemma := range lemmas {
		facts[i] = dictionary.Add(patternsOf(goal.System, lemma.Formula, lemma.Statement))
		numbers[identityOf(lemma)] = selectors.Fact(i)
	}
	var proofs []selectors.Proof
	for _, finished := range e.finished {
		var cites []selectors.Fact
		for _, cited := range finished.cites {
			if fact, ok := numbers[cited]; ok {
				cites = append(cites, fact)
			}
		}
		if len(cites) > 0 {
			proofs = append(proofs, selectors.Proof{Goal: dictionary.Add(finished.patterns), Cites: cites})
			r.places = append(r.places, finished.Place)
		}
	}
	r.library, r.goal = selectors.NewLibrary(facts, proofs), dictionary.Find(goalPatterns(goal))
	return r
}

func (r *ranking) order(selector selectors.Selector) []selectors.Fact {
	if r.orders[selector] == nil {
		r.orders[selector] = r.library.Rank(selector, r.goal)
	}
	return r.orders[selector]
}

func (r *ranking) by(selector selectors.Selector) (lemmas []*proof.Lemma) {
	for _, fact := range r.order(selector) {
		lemmas = append(lemmas, r.lemmas[fact])
	}
	return lemmas
}

func (r *ranking) reason(lemma *proof.Lemma) Reason {
	reason := Reason{Lemma: lemma.Name, Statement: lemma.Statement.String(), Ranks: map[selectors.Selector]int{}}
	fact := selectors.Fact(slices.Index(r.lemmas, lemma))
	for _, selector := range []selectors.Selector{selectors.MePo, selectors.MaSh, selectors.MeSh} {
		reason.Ranks[selector] = slices.Index(r.order(selector), fact) + 1
	}
	similar := r.library.ProofsCiting(fact, r.goal)
	for _, number := range similar[:min(len(similar), maxPrecedents)] {
		reason.UsedBy = append(reason.UsedBy, r.places[number])
	}
	return reason
}

// goalPatterns describes a goal by its conclusion, what that reduces to, and
// its assumptions. Its premises are left out: they are the answer.
func goalPatterns(goal *proof.Goal) []string {
	formulas := []*term.Term{goal.Conclusion}
	if reduced := goal.ReducedConclusion(); reduced != nil {
		formulas = append(formulas, reduced)
	}
	for _, assumption := range goal.Assumptions {
		formulas = append(formulas, ots.Statement(goal.Context.Signature(), assumption))
	}
	return patternsOf(goal.System, formulas...)
}

func patternsOf(system *ots.System, formulas ...*term.Term) []string {
	// A reduced formula shares subterms, and as a tree may be huge.
	budget := 4096
	var expr func(*term.Term) selectors.Expr
	expr = func(t *term.Term) selectors.Expr {
		if budget--; t.IsVariable() || system.IsArbitrary(t.Op) || budget < 0 {
			return selectors.Expr{Symbol: t.Sort.Name}
		}
		e := selectors.Expr{Symbol: t.Op.Name, Logical: t.Op.Role.IsConnective() || t.Is(term.If)}
		if t.Text != "" {
			e.Symbol = t.Text
		}
		for _, arg := range t.Args {
			e.Args = append(e.Args, expr(arg))
		}
		return e
	}
	var patterns []string
	for _, formula := range formulas {
		patterns = append(patterns, selectors.Patterns(expr(formula))...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
