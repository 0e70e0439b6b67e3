package system

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lemmata/analysis/pvs/eval"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// Strengthen returns the edits that declare, above a claim and under a comment,
// a predicate for each conjecture, one that is all of them and the property,
// and the claim again for that. There are none if the claim's formula has the
// property from a definition, so that it cannot be said again of another.
func (s *System) Strengthen(c *Claim, conjectures []*term.Term, comment string) []source.Edit {
	p, file, keyword := c.property, s.scope.File.Source, s.style().keyword
	if p.text == nil {
		return nil
	}
	var lines, taken []string
	name := func(wanted string) string {
		taken = append(taken, s.fresh(wanted, taken))
		return taken[len(taken)-1]
	}
	for line := range strings.FieldsFuncSeq(comment, func(r rune) bool { return r == '\n' || r == '\r' }) {
		lines = append(lines, "% "+line)
	}
	state := s.variable.Text
	parameter := state + ": " + s.root.Name
	if declared := c.formulas[len(c.formulas)-1].VariableNamed(state); declared != nil && s.isStateVariable(declared) {
		parameter = state
	}
	property := s.closed(p, state)
	if len(p.parameters()) > 0 || syntax.ParseExpr(property) == nil || syntax.ParseExpr(property).Bare().Operator() != p.name || p.name == "" {
		property = "(" + property + ")"
	}
	stem, parts := strings.TrimRight(c.Predicate, "?"), []string{property}
	if stem == "" || !unicode.IsLetter([]rune(stem)[0]) {
		stem = c.Name + "_property"
	}
	for i, conjecture := range conjectures {
		predicate := name(stem + "_inv" + strconv.Itoa(i+1))
		lines = append(lines, predicate+"("+parameter+"): bool = "+s.SpellClosed(conjecture), "")
		parts = append(parts, predicate+"("+state+")")
	}
	strong := name(stem + "_strong")
	lines = append(lines, strong+"("+parameter+"): bool = "+strings.Join(parts, " "+keyword("AND")+" "), "")
	for _, e := range c.formulas {
		body := spliced(file, e.Body.Span, p.sites, strong)
		lines = append(lines, name(e.Name+"_strong")+": "+keyword("LEMMA")+" "+body, "")
	}
	at := c.formulas[len(c.formulas)-1].Span.Start
	indent := file.Indent(at)
	var text strings.Builder
	for i, line := range lines {
		if line != "" && i > 0 {
			text.WriteString(indent)
		}
		text.WriteString(line + "\n")
	}
	if !file.StartsLine(at) {
		return []source.Edit{file.Insert(at, "\n"+indent+text.String()+indent)}
	}
	// The comment just above a formula is about it, and stays with it.
	line := file.Line(at)
	for line > 1 && isRemark(file.Slice(file.LineSpan(line-1))) {
		line--
	}
	return []source.Edit{file.Insert(file.LineSpan(line).Start, indent+text.String())}
}

// isRemark reports whether a line is a comment, and no part of a ProofLite script.
func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "%") && !strings.HasPrefix(line, proof.Marker)
}

func (s *System) isStateVariable(e *eval.Entry) bool {
	return eval.Node{Expr: e.Type, Env: e.Env}.Written() == s.root.Name
}

// fresh returns a name like the wanted one that is neither declared nor taken.
func (s *System) fresh(wanted string, taken []string) string {
	name := wanted
	for n := 2; slices.Contains(taken, name) || s.scope.Declares(name); n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	return name
}

func (s *System) forAll(bindings []string, body string) string {
	if bindings == nil {
		return body
	}
	return s.style().keyword("FORALL") + " (" + strings.Join(bindings, ", ") + "): " + body
}

// closed writes a property of a state, for all values of its other variables.
func (s *System) closed(p property, state string) string {
	var bindings []string
	for _, v := range p.parameters() {
		bindings = append(bindings, v.Name+": "+v.Type.Written())
	}
	return s.forAll(bindings, p.text(state))
}

// SpellClosed writes a formula as [System.Spell] does, but binds all its
// variables except the state, under names that hide nothing.
func (s *System) SpellClosed(formula *term.Term) string {
	var from, to []*term.Term
	var bindings []string
	taken := []string{s.variable.Text}
	for op := range s.outline.Signature.Ops() {
		taken = append(taken, strings.Split(op.Name, "`")...)
	}
	for _, v := range term.Variables(formula) {
		if s.outline.IsState(v) {
			continue
		}
		typeName := v.Sort.Name
		if v.Sort == s.outline.Signature.Sorts[numeralSort] {
			typeName = "nat"
		}
		name := s.variableName(typeName, taken)
		from, to, taken = append(from, v), append(to, term.NewVariable(name, v.Sort)), append(taken, name)
		bindings = append(bindings, name+": "+typeName)
	}
	return s.forAll(bindings, s.Spell(s.outline.Signature.Substitute(formula, from, to)))
}

// variableName returns one that the author declares for a type, or else a fresh one.
func (s *System) variableName(typeName string, taken []string) string {
	for _, e := range s.scope.Entries {
		if e.Kind == syntax.Variable && s.scope.File.Source.Slice(e.Type.Span) == typeName && !slices.Contains(taken, e.Name) {
			return e.Name
		}
	}
	return s.fresh("x", taken)
}
