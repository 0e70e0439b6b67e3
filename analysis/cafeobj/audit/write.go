package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// writer spells a gap as a passage.
type writer struct {
	*covered
	gap
	// args are those of the conclusion, and assumptions the rest of what is known.
	args        []*term.Term
	assumptions rewrite.Case
	// kind says which case of the induction it is.
	kind string
	// constants are those that have been given names, in order.
	constants []*term.Term
	named     map[string]*term.Term
}

func (c *covered) writer(g gap) *writer {
	w := &writer{covered: c, gap: g, named: map[string]*term.Term{}, kind: "the case"}
	signature := c.theory.Module.Signature()
	for i := range c.lemma.Variables {
		w.args = append(w.args, argument(c.lemma, i))
	}
	for n, fact := range g.facts {
		// What has a value needs no denials of others.
		isSettled := func(later rewrite.Literal) bool {
			return later.Positive && later.Atom.Is(term.Equal) && fact.Atom.Is(term.Equal) && c.theory.IsBuilt(later.Atom.Args[1]) &&
				slices.ContainsFunc(fact.Atom.Args, later.Atom.Args[0].Equal) && slices.ContainsFunc(fact.Atom.Args, c.theory.IsBuilt)
		}
		if !fact.Positive && slices.ContainsFunc(g.facts[n:], isSettled) {
			continue
		}
		w.assumptions = append(w.assumptions, fact)
	}
	if len(w.assumptions) > 0 {
		first := w.assumptions[0]
		if i := slices.IndexFunc(w.args, func(arg *term.Term) bool {
			return first.Positive && first.Atom.Is(term.Equal) && first.Atom.Args[0].Equal(arg)
		}); i >= 0 &&
			(i == c.lemma.State || c.lemma.State < 0) && c.theory.IsBuilt(first.Atom.Args[1]) {
			split, value := w.args[i], first.Atom.Args[1]
			w.args[i], w.assumptions, w.kind = value, slices.Clone(w.assumptions[1:]), c.kindOf(value)
			for n := range w.assumptions {
				w.assumptions[n].Atom = signature.Substitute(w.assumptions[n].Atom, []*term.Term{split}, []*term.Term{value})
			}
		}
	}
	return w
}

func (c *covered) kindOf(value *term.Term) string {
	switch name := cmp.Or(value.Text, value.Op.Name); {
	case c.theory.IsAction(value):
		return "the step `" + name + "`"
	case c.theory.IsState(value):
		return "the base case `" + name + "`"
	default:
		return "the case `" + name + "`"
	}
}

// text spells a term, and names the constants in it.
func (w *writer) text(t *term.Term) string { return w.spelt(t).String() }

func (w *writer) spelt(t *term.Term) *term.Term {
	return w.theory.Module.Signature().Replace(t, func(sub *term.Term) *term.Term {
		if sub.Op != term.Element {
			return nil
		}
		if w.named[sub.Text] == nil {
			w.named[sub.Text] = term.NewElement(w.freshName(sub), sub.Sort)
			w.constants = append(w.constants, w.named[sub.Text])
		}
		return w.named[sub.Text]
	})
}

// freshName prefers what the passages call a constant, then the name of the
// lemma's variable, then its sort's initial.
func (w *writer) freshName(constant *term.Term) string {
	stem := "x"
	if initial := strings.ToLower(constant.Sort.Name[:1]); "a" <= initial && initial <= "z" {
		stem = initial
	}
	if i, err := strconv.Atoi(strings.TrimPrefix(constant.Text, "$")); err == nil {
		stem = strings.ToLower(w.lemma.Variables[i].Text)
	}
	if name := w.names[constant.Text]; name != "" && w.theory.Module.Named(name) == nil { // else it was a variable
		stem = name
	}
	for n, name := 1, stem; ; n, name = n+1, stem+strconv.Itoa(n) {
		isTaken := slices.ContainsFunc(w.constants, func(other *term.Term) bool { return other.Text == name })
		if m := w.theory.Module; !isTaken && m.Named(name) == nil && (!m.Signature().IsKeyword(name) || w.isDeclared(name, constant.Sort)) {
			return name
		}
	}
}

// isDeclared reports whether the module itself has an arbitrary constant.
func (w *writer) isDeclared(name string, sort *term.Sort) bool {
	ops := w.theory.Module.OpsNamed([]string{name})
	return len(ops) == 1 && !w.lemma.Local && ops[0].Arity() == 0 && ops[0].Ranks[0].Result == sort && w.theory.isArbitrary(w.theory.Module.Signature().Apply(ops[0]))
}

func (w *writer) formula(args []*term.Term) *term.Term {
	return w.theory.Module.Signature().Substitute(w.lemma.Formula, w.lemma.Variables, args)
}

// describe names some gaps: all if they are whole cases, and else the first.
func describe(gaps []*writer) string {
	const mostShown = 6
	first, parts := gaps[0], []string{}
	if len(first.assumptions) == 0 {
		for _, w := range gaps {
			parts = append(parts, w.kind)
		}
		return strings.Join(parts, ", ")
	}
	for _, assumption := range first.assumptions {
		parts = append(parts, source.Excerpt(first.text(assumption.Formula(first.theory.Module.Signature())), 100))
	}
	if len(parts) > mostShown {
		parts = append([]string{"…"}, parts[len(parts)-mostShown:]...)
	}
	text := first.kind + " where " + strings.Join(parts, ", ")
	if len(gaps) > 1 {
		text += fmt.Sprintf(", and %d more of its cases", len(gaps)-1)
	}
	return text
}

// reduction returns the conclusion after the hypotheses of the induction.
func (w *writer) reduction() string {
	signature := w.theory.Module.Signature()
	formula := w.formula(w.args)
	for i, arg := range w.args {
		for _, part := range arg.Args {
			if part.Sort == w.lemma.Variables[i].Sort && w.theory.IsSmaller(part, arg) {
				formula = signature.Formula(term.Implies, w.formula(slices.Replace(slices.Clone(w.args), i, i+1, part)), formula)
			}
		}
	}
	return "red " + w.text(formula) + " ."
}

func (w *writer) equation(assumption rewrite.Literal) string {
	signature := w.theory.Module.Signature()
	e := rewrite.Equation{Left: w.spelt(assumption.Atom), Right: signature.Formula(map[bool]term.Role{true: term.True, false: term.False}[assumption.Positive])}
	if sides := e.Left.Args; assumption.Positive && e.Left.Is(term.Equal) {
		for side, left := range slices.Backward(sides) {
			if right := sides[1-side]; !w.theory.IsBuilt(left) && !right.Contains(left.Equal) {
				e.Left, e.Right = left, right
			}
		}
	}
	return e.Declaration()
}

// passage opens the same module as that of a case, and is laid out like it.
func (w *writer) passage(like Placed) string {
	body := []string{w.reduction()}
	for _, assumption := range w.assumptions {
		body = slices.Insert(body, len(body)-1, w.equation(assumption))
	}
	file := like.File.Source
	outer, inner := file.Indent(like.Node.Start), file.Indent(like.At(like.Span).Start)
	if !file.StartsLine(like.At(like.Span).Start) {
		inner = outer + "  "
	}
	lines := slices.Concat(w.imports(like), w.declarations(), body)
	return outer + "open " + file.Slice(like.Node.Module.Span()) + " .\n" + inner + strings.Join(lines, "\n"+inner) + "\n" + outer + "close"
}

// imports returns what the other passage needs in order to state the lemma.
func (w *writer) imports(like Placed) (lines []string) {
	for _, node := range like.Node.Body {
		needed := false
		switch n := node.(type) {
		case *syntax.Import, *syntax.Sorts:
			needed = true
		case *syntax.Variables:
			needed = w.lemma.Local
		case *syntax.Operators:
			needed = w.lemma.Local && len(n.Args) > 0
		case *syntax.Equation:
			needed = w.lemma.Local && n.Left[0].Text == w.lemma.Name
		}
		if needed {
			lines = append(lines, like.File.Source.Slice(node.Span()))
		}
	}
	return lines
}

func (w *writer) declarations() (lines []string) {
	var sorts []*term.Sort
	names := map[*term.Sort][]string{}
	for _, constant := range w.constants {
		if w.isDeclared(constant.Text, constant.Sort) {
			continue
		}
		if names[constant.Sort] = append(names[constant.Sort], constant.Text); len(names[constant.Sort]) == 1 {
			sorts = append(sorts, constant.Sort)
		}
	}
	for _, sort := range sorts {
		keyword := "op"
		if len(names[sort]) > 1 {
			keyword = "ops"
		}
		lines = append(lines, fmt.Sprintf("%s %s : -> %s .", keyword, strings.Join(names[sort], " "), sort))
	}
	return lines
}
