package study

import (
	"cmp"
	"slices"
	"strconv"

	"lemmata/analysis/machine"
	"lemmata/analysis/term"
)

// Bounds on a vocabulary.
const (
	variablesPerSort, maxVariables = 2, 5
	maxTermsOfAKind                = 48
	maxProposed                    = 900
)

// vocabulary is the atoms that may be said of a state. It stands in for the mode
// declarations and the background knowledge that ILP is usually given by hand.
type vocabulary struct {
	*machine.Outline
	state     *term.Term
	variables []*term.Term
	// fillers are what may stand for a variable of each sort: variables, or all its constants.
	fillers map[*term.Sort][]*term.Term
	// observations are the observers on those.
	observations []*term.Term
	// atoms start with those that the author wrote, which written counts.
	atoms   []*term.Term
	written int
	seen    map[string]bool
	// labels are the ranges of numbers that only name things, as processes are numbered.
	labels []*term.Sort
}

func newVocabulary(o *machine.Outline, w machine.World) *vocabulary {
	v := &vocabulary{Outline: o, state: term.NewVariable("S", o.State), fillers: map[*term.Sort][]*term.Term{}, seen: map[string]bool{}}
	v.chooseVariables(w)
	for _, observer := range o.Observers {
		var args []*term.Term
		for i, sort := range observer.Ranks[0].Args {
			args = append(args, term.NewVariable(strconv.Itoa(i), sort))
		}
		v.observations = append(v.observations, v.instances(o.Signature.Apply(observer, args...))...)
	}
	terms, constants := slices.Clone(v.observations), []*term.Term{}
	for _, phrase := range o.Phrases {
		for sub := range phrase.Subterms() {
			switch {
			case sub.Op.Role.IsConnective(), sub.IsVariable(), sub.Contains(func(t *term.Term) bool { return t.Is(term.If) }), isTruthTest(sub):
			case sub.Op == term.Literal && isStep(phrase, sub):
				constants = append(constants, cmp.Or(o.Signature.Literals.Read("0"), sub))
			case sub.IsConstant():
				constants = append(constants, sub)
			case !sub.Contains(o.IsState):
			case sub.Sort == o.Signature.Bool():
				v.add(v.instances(sub)...)
			default:
				terms = appendNew(terms, v.instances(sub)...)
			}
		}
	}
	v.written, v.labels = len(v.atoms), slices.DeleteFunc(slices.Clone(o.Ranges), v.isCounted)
	v.compare(terms, constants)
	return v
}

// isCounted reports whether the author mixes a range with other numbers, or has an observer of another range.
func (v *vocabulary) isCounted(sort *term.Sort) bool {
	mixes := func(t *term.Term) bool {
		for i, arg := range t.Args {
			if arg.Op != term.Literal && arg.Sort != sort && arg.Sort.SameKind(sort) && t.Op.Ranks[0].Args[min(i, t.Op.Arity()-1)] == sort {
				return true
			}
		}
		return meetsOtherNumbers(sort, t.Args...)
	}
	return slices.ContainsFunc(v.Phrases, func(phrase *term.Term) bool { return phrase.Contains(mixes) }) ||
		slices.ContainsFunc(v.observations, func(t *term.Term) bool { return t.Sort != sort && slices.Contains(v.Ranges, t.Sort) })
}

func meetsOtherNumbers(sort *term.Sort, terms ...*term.Term) bool {
	return slices.ContainsFunc(terms, func(t *term.Term) bool { return t.Sort == sort }) &&
		slices.ContainsFunc(terms, func(t *term.Term) bool { return t.Sort != sort && t.Sort.SameKind(sort) && t.Op != term.Literal })
}

// isSensible reports whether some terms may be the arguments of one operator.
func (v *vocabulary) isSensible(terms ...*term.Term) bool {
	return !slices.ContainsFunc(v.labels, func(sort *term.Sort) bool { return meetsOtherNumbers(sort, terms...) })
}

// isStep reports whether a numeral is what a counter moves by. Where that starts is the more telling.
func isStep(phrase, numeral *term.Term) bool {
	return phrase.Contains(func(t *term.Term) bool {
		return slices.Contains(t.Args, numeral) && t.Sort.SameKind(numeral.Sort) && !t.Is(term.If)
	})
}

// isTruthTest reports whether a formula is `p = true` or `p = false`.
func isTruthTest(t *term.Term) bool {
	return t.Is(term.Equal) && (t.Args[1].Is(term.True) || t.Args[1].Is(term.False))
}

func appendNew(terms []*term.Term, more ...*term.Term) []*term.Term {
	for _, t := range more {
		if !slices.ContainsFunc(terms, t.Equal) {
			terms = append(terms, t)
		}
	}
	return terms
}

// chooseVariables has two for whatever observers are about, and then as many as
// the author's atoms need, the shortest atoms first.
func (v *vocabulary) chooseVariables(w machine.World) {
	need := func(sort *term.Sort, count int) {
		if values := w.Domain(sort); len(values) <= 3 && isEnumeration(w, sort) {
			v.fillers[sort] = nil
			for _, value := range values {
				v.fillers[sort] = append(v.fillers[sort], v.Signature.Apply(value.Op))
			}
			return
		}
		for len(v.fillers[sort]) < min(count, variablesPerSort) && len(v.variables) < maxVariables {
			variable := term.NewVariable("V"+strconv.Itoa(len(v.variables)), sort)
			for _, written := range slices.Backward(term.Variables(v.Phrases...)) {
				if written.Sort == sort && !slices.ContainsFunc(append(slices.Clip(v.variables), v.state), func(t *term.Term) bool { return t.Text == written.Text }) {
					variable = written
				}
			}
			v.variables, v.fillers[sort] = append(v.variables, variable), append(v.fillers[sort], variable)
		}
	}
	for _, observer := range v.Observers {
		for _, sort := range observer.Ranks[0].Args {
			if !sort.SameKind(v.State) {
				need(sort, variablesPerSort)
			}
		}
	}
	var wishes [][]*term.Term
	for _, phrase := range v.Phrases {
		for sub := range phrase.Subterms() {
			if sub.Sort == v.Signature.Bool() && !sub.Op.Role.IsConnective() && !sub.Is(term.If) && sub.Contains(v.IsState) {
				wishes = append(wishes, slices.DeleteFunc(term.Variables(sub), v.IsState))
			}
		}
	}
	slices.SortStableFunc(wishes, func(a, b []*term.Term) int { return len(a) - len(b) })
	for _, variables := range wishes {
		counts := map[*term.Sort]int{}
		for _, variable := range variables {
			counts[variable.Sort]++
			need(variable.Sort, counts[variable.Sort])
		}
	}
}

// isEnumeration reports whether the values of a sort are constants that the author has named.
func isEnumeration(w machine.World, sort *term.Sort) bool {
	return !slices.ContainsFunc(w.Domain(sort), func(t *term.Term) bool { return t.Text != "" || len(t.Args) > 0 })
}

// instances returns a term with each choice of different fillers for its variables.
func (v *vocabulary) instances(t *term.Term) (instances []*term.Term) {
	const most = 8
	variables := term.Variables(t)
	var choose func(values []*term.Term)
	choose = func(values []*term.Term) {
		if len(values) == len(variables) {
			instances = append(instances, v.Signature.Substitute(t, variables, values))
			return
		}
		fillers := v.fillers[variables[len(values)].Sort]
		if v.IsState(variables[len(values)]) {
			fillers = []*term.Term{v.state}
		}
		for _, filler := range fillers {
			if len(instances) < most && (filler == v.state || !filler.IsVariable() || !slices.Contains(values, filler)) {
				choose(append(slices.Clip(values), filler))
			}
		}
	}
	choose(nil)
	return instances
}

func (v *vocabulary) add(atoms ...*term.Term) {
	for _, atom := range atoms {
		atom = orient(v.Signature, atom, func(a, b *term.Term) bool { return readsFirst(v.Outline, a, b) })
		if text := atom.String(); !v.seen[text] && len(v.atoms) < maxProposed {
			if v.seen[text], v.atoms = true, append(v.atoms, atom); atom.Is(term.Equal) {
				v.seen[v.Signature.Formula(term.Equal, atom.Args[1], atom.Args[0]).String()] = true
			}
		}
	}
}

// compare adds what the signature lets one say of some terms, the simplest first.
func (v *vocabulary) compare(terms, constants []*term.Term) {
	equate := func(left, right []*term.Term) {
		for _, a := range left {
			for _, b := range right {
				isFormula := a.Sort == v.Signature.Bool() && (len(a.Args) != 1 || len(b.Args) != 1)
				if (a.Sort.Leq(b.Sort) || b.Sort.Leq(a.Sort)) && !isFormula && !a.Contains(b.Equal) && !b.Contains(a.Equal) && !v.observeAlike(a, b) && v.isSensible(a, b) {
					v.add(v.Signature.Formula(term.Equal, a, b))
				}
			}
		}
	}
	v.add(slices.DeleteFunc(slices.Clone(v.observations), func(t *term.Term) bool { return t.Sort != v.Signature.Bool() })...)
	// A constant matters if the author names it, or another of its sort.
	for _, op := range v.Constructors {
		sort := op.Ranks[0].Result
		if op.Arity() == 0 && slices.ContainsFunc(constants, func(c *term.Term) bool { return c.Sort == sort }) {
			constants = append(constants, v.Signature.Apply(op))
		}
	}
	for _, t := range slices.Concat(v.variables, v.observations) {
		// A collection is not compared with one element.
		if !slices.ContainsFunc(v.Constructors, func(op *term.Op) bool { return op.Assoc && op.Builds(t.Sort) }) {
			equate([]*term.Term{t}, slices.DeleteFunc(slices.Clone(v.variables), func(other *term.Term) bool { return t.IsVariable() && t.Sort != other.Sort }))
		}
	}
	equate(v.observations, appendNew(nil, constants...))
	equate(terms, terms)

	operands := slices.DeleteFunc(slices.Concat(v.observations, v.variables), func(t *term.Term) bool { return t.Sort == v.Signature.Bool() })
	var parameters, built []*term.Term
	for _, op := range v.Parameters {
		if op.Arity() == 0 {
			parameters = append(parameters, v.Signature.Apply(op))
		}
	}
	for _, op := range slices.Concat(v.Functions, v.Constructors) {
		among := operands
		if op.Arity() == 1 && v.IsConstructor(op) || op.Ranks[0].Result == v.Signature.Bool() {
			among = appendNew(slices.Concat(operands, parameters), terms...)
		}
		for _, t := range v.applications(op, among) {
			if t.Sort == v.Signature.Bool() {
				v.add(t)
			} else if !slices.ContainsFunc(terms, t.Equal) {
				built = append(built, t)
			}
		}
	}
	equate(v.observations, built)
	equate(terms, built)
	computed := slices.DeleteFunc(slices.Clone(built), func(t *term.Term) bool { return v.IsConstructor(t.Op) })
	equate(slices.Concat(v.observations, computed), parameters) // what is conserved
	equate(computed, built)
}

// observeAlike reports whether two terms are made of the same observations, so that comparing them is about data.
func (v *vocabulary) observeAlike(a, b *term.Term) bool {
	return a.Contains(v.IsState) && !slices.ContainsFunc(v.observations, func(t *term.Term) bool { return a.Contains(t.Equal) != b.Contains(t.Equal) })
}

// applications returns an operator of one or two arguments on terms that speak of the state.
func (v *vocabulary) applications(op *term.Op, operands []*term.Term) (terms []*term.Term) {
	add := func(args ...*term.Term) {
		if t := v.Signature.Apply(op, args...); !t.Sort.IsError() && t.Contains(v.IsState) && len(terms) < maxTermsOfAKind && v.isSensible(args...) {
			terms = append(terms, t)
		}
	}
	for i, a := range operands {
		if op.Arity() == 1 {
			add(a)
		}
		for j, b := range operands {
			if op.Arity() == 2 && i != j && (i < j || !op.Comm) {
				add(a, b)
			}
		}
	}
	return terms
}
