package selectors

import (
	"slices"

	"lemmata/analysis/term"
)

// parts is a formula taken apart.
type parts struct {
	hypotheses []term.Sketch
	conclusion term.Sketch
	// left and right are the sides of a conclusion that is an equation or an
	// equivalence. Otherwise left is the conclusion, and right is nil.
	left, right term.Sketch
}

func partsOf(s term.Sketch) (p parts) {
	for s[0].Kind == term.Prefix || s[0].Kind == term.Implication {
		isImplication, last := s[0].Kind == term.Implication, term.Sketch(nil)
		for arg := range s.Args() {
			if last != nil && isImplication {
				p.hypotheses = appendConjuncts(p.hypotheses, last)
			}
			last = arg
		}
		if last == nil {
			break
		}
		s = last
	}
	p.conclusion, p.left = s, s
	if sides := slices.Collect(s.Args()); len(sides) == 2 && (s[0].Kind == term.Equation || s[0].Kind == term.Equivalence) {
		p.left, p.right = sides[0], sides[1]
	}
	return p
}

func appendConjuncts(conjuncts []term.Sketch, s term.Sketch) []term.Sketch {
	if s[0].Kind != term.Conjunction {
		return append(conjuncts, s)
	}
	for arg := range s.Args() {
		conjuncts = appendConjuncts(conjuncts, arg)
	}
	return conjuncts
}

// matcher matches a lemma's terms against a goal's.
type matcher struct {
	// strict asks for what a rewrite needs: the same operators, written the same
	// way round, and no variable that a binder inside the goal owns.
	strict bool
	values [32]term.Sketch // by the variable's number
	bound  uint32
}

func (m *matcher) matches(pattern, subject term.Sketch) bool {
	m.bound = 0
	return m.match(pattern, subject)
}

func (m *matcher) match(pattern, subject term.Sketch) bool {
	p, s := pattern[0], subject[0]
	switch {
	case p.Kind == term.Free && p.Size == 1:
		if m.strict && escapes(subject) {
			return false
		}
		n := p.Number % uint8(len(m.values))
		if m.bound>>n&1 == 0 {
			m.values[n], m.bound = subject, m.bound|1<<n
			return true
		}
		return slices.Equal(m.values[n], subject)
	case p.Kind == term.Free && !m.strict: // a function that is applied may be anything
		return true
	case p.IsVariable() != s.IsVariable():
		return false
	case !p.IsVariable() && (p.Name != s.Name || m.strict && (p.Symbol != s.Symbol || p.Mirrored != s.Mirrored)):
		return false
	}
	i, j := 1, 1
	for ; i < len(pattern) && j < len(subject); i, j = i+int(pattern[i].Size), j+int(subject[j].Size) {
		if !m.match(pattern.At(i), subject.At(j)) {
			return false
		}
	}
	return i == len(pattern) && j == len(subject)
}

var binders = []term.Symbol{term.NewSymbol("LAMBDA"), term.NewSymbol("SET")}

// escapes reports whether a term has a bound variable, and is not itself a binder.
func escapes(t term.Sketch) bool {
	return !slices.Contains(binders, t[0].Name) && slices.ContainsFunc(t, func(n term.Node) bool { return n.Kind == term.Bound })
}

// Rewrites reports whether a lemma is an equation or an equivalence whose left
// side has all its variables and matches part of a goal.
func Rewrites(lemma term.Sketch, goal ...term.Sketch) bool {
	p := partsOf(lemma)
	if p.right == nil || p.left[0].IsVariable() || p.left[0].IsLogical() {
		return false
	}
	for _, node := range lemma {
		if node.Kind == term.Free && !slices.ContainsFunc(p.left, func(n term.Node) bool { return n.Kind == term.Free && n.Number == node.Number }) {
			return false
		}
	}
	m := matcher{strict: true}
	for _, sketch := range goal {
		for i := range sketch {
			if m.matches(p.left, sketch.At(i)) {
				return true
			}
		}
	}
	return false
}

// subterms holds those of a goal, by the name on top.
type subterms map[term.Symbol][]Focus

func (s subterms) add(sketch term.Sketch, weight float32) {
	const mostPerName = 48
	for i, node := range sketch {
		if known := s[node.Name]; !node.IsVariable() && len(known) < mostPerName {
			if t := sketch.At(i); !slices.ContainsFunc(known, func(f Focus) bool { return f.Weight >= weight && slices.Equal(f.Sketch, t) }) {
				s[node.Name] = append(known, Focus{t, weight})
			}
		}
	}
}

// match returns the greatest weight of a subterm that is an instance of pattern.
func (s subterms) match(m *matcher, pattern term.Sketch) (weight float32) {
	if pattern == nil || pattern[0].IsVariable() {
		return 0
	}
	for _, subject := range s[pattern[0].Name] {
		if subject.Weight > weight && m.matches(pattern, subject.Sketch) {
			weight = subject.Weight
		}
	}
	return weight
}
