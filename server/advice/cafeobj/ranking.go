package cafeobj

import (
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/term"
	"lemmata/selectors"
	"lemmata/server/advice"
)

// ranking is the selectors' view of the lemmas for one goal.
type ranking struct {
	order []*proof.Lemma
	// reasons has one for each lemma, if they were asked for.
	reasons map[*proof.Lemma][]advice.Reason
}

func (e *experience) rank(goal *proof.Goal, lemmas []*proof.Lemma, options advice.Options) *ranking {
	query := &selectors.Query{Goal: describeGoal(goal)}
	var facts []*selectors.Fact
	ids := map[identity]selectors.ID{}
	for i, lemma := range lemmas {
		facts = append(facts, &selectors.Fact{Description: describe(goal.System, lemma.Name, lemma.Formula, lemma.Statement)})
		ids[identityOf(lemma)], query.Candidates = selectors.ID(i), append(query.Candidates, selectors.Candidate{ID: selectors.ID(i)})
	}
	for _, finished := range e.finished {
		teacher := &selectors.Fact{Description: finished.goal}
		for _, cited := range finished.cites {
			if id, ok := ids[cited]; ok {
				teacher.Cites = append(teacher.Cites, id)
			}
		}
		facts, query.Teachers = append(facts, teacher), append(query.Teachers, selectors.ID(len(facts)))
	}
	if options.Selector == selectors.Best {
		options.Selector = selectors.Ensemble
	}
	library := selectors.NewLibrary(facts)
	order := library.Rank(options.Selector, query)
	r := &ranking{reasons: map[*proof.Lemma][]advice.Reason{}}
	for _, id := range order {
		r.order = append(r.order, lemmas[id])
	}
	if options.Explain {
		placeOf := func(id selectors.ID) advice.Place { return e.finished[int(id)-len(lemmas)].place }
		for id, reason := range advice.Explain(library, query, order, placeOf) {
			reason.Statement = lemmas[id].Statement.String()
			r.reasons[lemmas[id]] = []advice.Reason{reason}
		}
	}
	return r
}

// describeGoal takes its conclusion, what that reduces to, and its assumptions.
// Its premises are left out: they are the answer.
func describeGoal(goal *proof.Goal) *selectors.Description {
	formulas := []*term.Term{goal.Conclusion}
	if reduced := goal.ReducedConclusion(); reduced != nil {
		formulas = append(formulas, reduced)
	}
	for _, assumption := range goal.Assumptions {
		formulas = append(formulas, ots.Statement(goal.Context.Signature(), assumption))
	}
	return describe(goal.System, "", formulas...)
}

func describe(system *ots.System, name string, formulas ...*term.Term) *selectors.Description {
	sketches := make([]term.Sketch, len(formulas))
	for i, formula := range formulas {
		sketches[i] = appendSketch(nil, system, formula)
	}
	return selectors.Describe(name, "", sketches...)
}

// maxSketched bounds a sketch: a reduced formula shares subterms, and as a tree
// may be huge.
const maxSketched = 4096

// appendSketch takes an arbitrary constant for the variable that it stands for.
func appendSketch(sketch term.Sketch, system *ots.System, t *term.Term) term.Sketch {
	name, kind, args := t.Op.Name+t.Text, term.Function, t.Args
	switch {
	case t.IsVariable() || system.IsArbitrary(t.Op) || len(sketch) > maxSketched:
		name, kind, args = t.Sort.Name, term.Free, nil
	case t.Op.Role.IsConnective() || t.Is(term.If):
		kind = term.Connective
	}
	at := len(sketch)
	sketch = append(sketch, term.Node{Symbol: term.NewSymbol(name), Name: term.NewSymbol(name), Kind: kind})
	for _, arg := range args {
		sketch = appendSketch(sketch, system, arg)
	}
	sketch[at].Size = int32(len(sketch) - at)
	return sketch
}
