package vacuity

import (
	"slices"
	"strconv"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/learner/study"
)

// isTrivial reports whether a formula holds whatever the observers say. That is firm if logic
// alone makes it so. One that computes with functions is a fact about data, as a lemma may well be.
func (s *Search) isTrivial(formula *term.Term) (trivial, firm bool) {
	if !slices.ContainsFunc(study.Failures(formula), isConsistent) {
		return true, true
	}
	free := s.freed(formula)
	if free.Contains(s.outline.IsState) || namesBeyond(free, s.session.Samples(study.Data)) {
		return false, false
	}
	computes := free.Contains(func(t *term.Term) bool {
		return len(t.Args) > 0 && !t.Op.Role.IsConnective() && !t.Is(term.Equal) && !t.Is(term.If)
	})
	// The small values of a structure are too few to stand for all.
	if computes && slices.ContainsFunc(term.Variables(free), s.isStructure) {
		return false, false
	}
	verdict := s.session.TestClaim(free, study.Data, 1)
	return verdict.Witness == nil && verdict.Excluded > 0 && verdict.Excluded == s.session.Count(study.Data), !computes
}

func (s *Search) isStructure(variable *term.Term) bool {
	return slices.ContainsFunc(s.outline.Constructors, func(op *term.Op) bool { return op.Arity() > 1 && op.Builds(variable.Sort) })
}

func isConsistent(c rewrite.Case) bool {
	return !slices.ContainsFunc(c, func(l rewrite.Literal) bool {
		isTrue := l.Atom.Is(term.True) || l.Atom.Is(term.Equal) && l.Atom.Args[0].Equal(l.Atom.Args[1])
		return isTrue && !l.Positive || l.Atom.Is(term.False) && l.Positive ||
			slices.ContainsFunc(c, func(other rewrite.Literal) bool { return other.Positive != l.Positive && other.Atom.Equal(l.Atom) })
	})
}

// freed returns a formula with a variable for each observation, under the premise
// that an observer gives equal answers to equal questions.
func (s *Search) freed(formula *term.Term) *term.Term {
	signature := s.outline.Signature
	var observations, variables []*term.Term
	free := func(t *term.Term) *term.Term {
		if !slices.Contains(s.outline.Observers, t.Op) || slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return s.outline.IsState(arg) && !arg.IsVariable() }) {
			return nil
		}
		if !slices.ContainsFunc(observations, t.Equal) {
			observations, variables = append(observations, t), append(variables, term.NewVariable("%"+strconv.Itoa(len(variables)), t.Sort))
		}
		return variables[slices.IndexFunc(observations, t.Equal)]
	}
	formula = signature.Replace(formula, free)
	for i := 0; i < len(observations); i++ { // an argument may bring another
		for j, other := range observations[:i] {
			if other.Op != observations[i].Op {
				continue
			}
			premise := signature.Formula(term.Equal, variables[i], variables[j])
			for k, arg := range observations[i].Args {
				if !s.outline.IsState(arg) {
					same := signature.Formula(term.Equal, signature.Replace(arg, free), signature.Replace(other.Args[k], free))
					premise = signature.Formula(term.Implies, same, premise)
				}
			}
			formula = signature.Formula(term.Implies, premise, formula)
		}
	}
	return formula
}
