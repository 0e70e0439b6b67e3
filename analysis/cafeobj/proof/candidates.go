package proof

import (
	"cmp"
	"slices"

	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
)

// maxPartial bounds how many partial instances of one lemma are kept.
const maxPartial = 256

// material is what instances are made of: the terms of a goal.
type material struct {
	goal *Goal
	// targets are the terms that a lemma's own terms are matched against.
	targets []*term.Term
	seen    map[*term.Term]bool
	// values are the normal forms that an argument may have, and spelling has
	// the simplest way to write each.
	values   []*term.Term
	spelling map[*term.Term]*term.Term
}

func (g *Goal) material(residue *term.Term) *material {
	m := &material{goal: g, seen: map[*term.Term]bool{}, spelling: map[*term.Term]*term.Term{}}
	store := g.reducer.Store
	for sub := range g.Conclusion.Subterms() {
		if !isHuge(sub) {
			m.addValue(store.Share(sub))
		}
	}
	m.add(residue)
	for _, e := range slices.Backward(g.Assumptions) {
		if len(term.Variables(e.Left)) == 0 {
			m.add(store.Share(g.Signature.Formula(term.Equal, e.Left, e.Right)))
		}
	}
	slices.SortStableFunc(m.values, func(a, b *term.Term) int { return cmp.Compare(m.spelling[a].Size(), m.spelling[b].Size()) })
	return m
}

// add takes in the subterms of a shared term.
func (m *material) add(t *term.Term) {
	for sub := range t.Subterms() {
		if !m.seen[sub] && sub.Op != term.Decision {
			m.seen[sub], m.targets = true, append(m.targets, sub)
			m.addValue(sub)
		}
	}
}

// isHuge reports whether a term is too large to be a lemma's argument, without going through all of it.
func isHuge(t *term.Term) bool {
	const maxArgument = 200
	size := 0
	return t.Contains(func(*term.Term) bool { size++; return size > maxArgument })
}

// addValue returns the normal form of t, or nil if t is no fit argument.
func (m *material) addValue(t *term.Term) *term.Term {
	g := m.goal
	unfit := func(sub *term.Term) bool {
		return sub.IsVariable() || sub.Op == term.Decision || sub.Is(term.If) || g.System.IsState(sub) && (g.State == nil || sub.Op != g.State.Op)
	}
	if g.System.IsState(t) || t.Sort == g.Signature.Bool() && len(t.Args) > 0 || isHuge(t) || t.Contains(unfit) {
		return nil
	}
	value, err := g.reducer.Reduce(t)
	if err != nil {
		return nil
	}
	known := m.spelling[value]
	if known == nil {
		m.values = append(m.values, value)
	}
	// A spelling of a wider sort would leave the instance ill-sorted as written.
	if known == nil || t.Size() < known.Size() && t.Sort.Leq(known.Sort) || t.Sort != known.Sort && t.Sort.Leq(known.Sort) {
		m.spelling[value] = t
	}
	return value
}

// partial is a value for some of a lemma's variables.
type partial struct {
	values  []*term.Term
	matched int
}

// merge returns the union of two partial instances, unless they disagree.
func (p partial) merge(values []*term.Term) (partial, bool) {
	merged := partial{slices.Clone(p.values), p.matched + 1}
	for i, value := range values {
		if value != nil {
			if merged.values[i] != nil && merged.values[i] != value {
				return merged, false
			}
			merged.values[i] = value
		}
	}
	return merged, true
}

func keyOf(values []*term.Term) string {
	key := make([]rune, 0, 2*len(values))
	for _, value := range values {
		id := int32(0)
		if value != nil {
			id = value.ID
		}
		key = append(key, id>>15, id&(1<<15-1))
	}
	return string(key)
}

// partials matches the lemma's terms against the goal's and joins the matches.
// Those that account for most of the lemma come first.
func (m *material) partials(lemma *Lemma) []partial {
	partials := []partial{{values: make([]*term.Term, len(lemma.Variables))}}
	for _, pattern := range m.patterns(lemma) {
		matches := m.matches(rewrite.NewPattern(pattern, lemma.Variables))
		if len(matches) == 0 {
			continue
		}
		grown := slices.Clone(partials)
		for _, p := range partials {
			for _, match := range matches {
				if merged, ok := p.merge(match); ok {
					grown = append(grown, merged)
				}
			}
		}
		slices.SortStableFunc(grown, func(a, b partial) int { return cmp.Compare(b.matched, a.matched) })
		seen := map[string]bool{}
		partials = slices.DeleteFunc(grown, func(p partial) bool {
			key := keyOf(p.values)
			defer func() { seen[key] = true }()
			return seen[key] || len(seen) >= maxPartial && p.matched > 0
		})
	}
	return partials
}

func (m *material) matches(pattern rewrite.Pattern) (all [][]*term.Term) {
	seen := map[string]bool{}
	for _, target := range m.targets {
		for _, match := range m.goal.reducer.Matches(pattern, target) {
			fit := true
			for i, t := range match {
				if t != nil {
					match[i] = m.addValue(t)
					fit = fit && match[i] != nil
				}
			}
			if key := keyOf(match); fit && !seen[key] {
				seen[key], all = true, append(all, match)
			}
		}
	}
	return all
}

// patterns returns the terms with variables in a lemma at the goal's state,
// both as it is stated and as it reduces, the most telling first.
func (m *material) patterns(lemma *Lemma) (patterns []*term.Term) {
	g := m.goal
	statement := lemma.Statement
	if lemma.State >= 0 {
		statement = g.Signature.Substitute(statement, lemma.Variables[lemma.State:][:1], []*term.Term{g.State})
	}
	forms := []*term.Term{g.reducer.Store.Share(statement)}
	if normal, err := g.reducer.Reduce(statement); err == nil {
		forms = append(forms, normal)
	}
	for _, form := range forms {
		for sub := range form.Subterms() {
			if len(sub.Args) > 0 && !sub.Op.Role.IsConnective() && sub.Contains((*term.Term).IsVariable) &&
				!sub.Contains(isDecision) && !slices.Contains(patterns, sub) {
				patterns = append(patterns, sub)
			}
		}
	}
	slices.SortStableFunc(patterns, func(a, b *term.Term) int { return cmp.Compare(len(term.Variables(b)), len(term.Variables(a))) })
	return patterns
}

// candidates returns up to limit instances of a lemma that the goal admits,
// the likeliest first.
func (m *material) candidates(lemma *Lemma, limit int) (instances []*Instance) {
	g := m.goal
	if lemma.State >= 0 && g.State == nil {
		return nil
	}
	choices := make([][]*term.Term, len(lemma.Variables))
	partials := m.partials(lemma)
	for i, variable := range lemma.Variables {
		choices[i] = slices.DeleteFunc(slices.Clone(m.values), func(value *term.Term) bool { return !value.Sort.Leq(variable.Sort) })
	}
	seen := map[string]bool{}
	for n, p := range partials {
		if !canComplete(p.values, choices, lemma.State) {
			continue
		}
		// Each takes a share of what is left, so that the later ones get a turn.
		share := max(1, (limit-len(instances))/min(4, len(partials)-n))
		complete(p.values, choices, lemma.State, 0, func(values []*term.Term) bool {
			if key := keyOf(values); !seen[key] {
				seen[key] = true
				if instance := m.instance(lemma, values, p.matched); g.mayAssume(instance) {
					instances = append(instances, instance)
				}
				share--
			}
			return share > 0
		})
		if len(instances) >= limit {
			break
		}
	}
	return instances
}

// canComplete reports whether each gap has a choice. If a late one has none, trying all the ways
// to fill the others would find that out only after exponential time.
func canComplete(values []*term.Term, choices [][]*term.Term, state int) bool {
	for i, value := range values {
		if value == nil && i != state && len(choices[i]) == 0 {
			return false
		}
	}
	return true
}

// complete shows visit each way to fill the gaps in values from position i
// on, but for that of the state, while visit returns true.
func complete(values []*term.Term, choices [][]*term.Term, state, i int, visit func([]*term.Term) bool) bool {
	switch {
	case i == len(values):
		return visit(values)
	case values[i] != nil || i == state:
		return complete(values, choices, state, i+1, visit)
	}
	defer func() { values[i] = nil }()
	for _, values[i] = range choices[i] {
		if !complete(values, choices, state, i+1, visit) {
			return false
		}
	}
	return true
}

func (m *material) instance(lemma *Lemma, values []*term.Term, matched int) *Instance {
	args := make([]*term.Term, len(values))
	for i, value := range values {
		if args[i] = m.spelling[value]; i == lemma.State {
			args[i] = m.goal.State
		}
	}
	instance := lemma.Instance(args)
	instance.matched = matched
	return instance
}
