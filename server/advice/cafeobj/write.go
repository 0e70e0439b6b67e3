package cafeobj

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/rewrite"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
	"lemmata/learner/prove"
	"lemmata/learner/study"
	"lemmata/server/advice"
)

// writer spells a proof as a person would.
type writer struct {
	namer
	*prove.Proof
	// opened is the module that the passages open, and imported the user's.
	opened, imported string
	// definitions are those of the invented predicates.
	definitions []string
	// called has the predicate of each lemma that has been invented, on its variables.
	called map[*proof.Lemma]*term.Term
}

func newWriter(d *dossier, found *prove.Proof) *writer {
	w := &writer{namer: newNamer(d.system.Module, d.invariants()), Proof: found, opened: d.system.Module.Name, imported: d.system.Module.Name, called: map[*proof.Lemma]*term.Term{}}
	taken := map[string]bool{}
	for _, l := range found.Lemmas {
		if l.Home == nil {
			stem := tellingName(d.system, l.Statement)
			name := stem
			for n := 2; taken[name] || w.module.Signature().IsKeyword(name) || w.module.Named(name) != nil; n++ {
				name = stem + "-" + strconv.Itoa(n)
			}
			taken[name], w.called[l.Lemma] = true, l.Called(name, l.Induction)
			w.opened = strings.ToUpper(found.Lemmas[0].Name) + "-LEMMAS"
		}
	}
	return w
}

// avoid gives the module of the lemmas a name that the specification's file does not use.
func (w *writer) avoid(snapshot *workspace.Snapshot) {
	if tree, err := snapshot.Syntax(w.module.Path); err == nil && w.opened != w.imported {
		for n, stem := 2, w.opened; tree.Words()[w.opened]; n++ {
			w.opened = stem + "-" + strconv.Itoa(n)
		}
	}
}

func (w *writer) nameOf(l *proof.Lemma) string {
	if called := w.called[l]; called != nil {
		return called.Op.Name
	}
	return l.Name
}

func (w *writer) lemmaTexts() []string {
	texts := []string{}
	for _, l := range w.Lemmas[1:] {
		texts = append(texts, w.SpellLemma(l.Statement))
	}
	return texts
}

const mostWanted = 4

// summary says what is proved, and what rests on what. cause is why the search was stopped, if it was.
func (w *writer) summary(result *advice.Proof, verdict *audit.Verdict, cause error) string {
	name := w.Lemmas[0].Name
	lines := []string{name + " is proved."}
	switch {
	case result.Status == "proved":
	case w.IsConditional && result.Open == 0:
		lines[0] = name + " is not proved: every goal is closed, but by facts about the built-in numbers that have no proof."
	case w.IsComplete && verdict != nil:
		lines[0] = fmt.Sprintf("%s is not proved: the audit finds this proof %s: %s.", name, verdict.Status, verdict.Because)
	default:
		lines[0] = fmt.Sprintf("%s is not proved: %v, with %s left.", name, cmp.Or(cause, errors.New("the search has ended")), advice.Plural(result.Open, "open goal"))
	}
	var details, closed []string
	for _, l := range w.Lemmas {
		var others []string
		for _, used := range l.Uses {
			if used != l.Lemma {
				others = append(others, w.nameOf(used))
			}
		}
		if len(l.Steps) == 0 && l.Home != nil {
			details = append(details, "  "+w.nameOf(l.Lemma)+" is an axiom of the specification")
		} else if len(others) > 0 {
			details = append(details, "  "+w.nameOf(l.Lemma)+" rests on "+strings.Join(others, ", "))
		}
	}
	if verdict != nil {
		for _, v := range append(verdict.Support(), verdict) {
			closed = append(closed, v.Closed...)
		}
	}
	if slices.Sort(closed); len(closed) > 0 {
		details = append(details, "  The proof takes "+strings.Join(slices.Compact(closed), ", ")+" to have only the values of their constructors.")
	}
	if !w.IsComplete && len(w.Wanted) > 0 {
		details = append(details, "  These facts about data passed every test, but have no proof. State those that hold as :nonexec axioms:")
		for i, wanted := range w.Wanted {
			if i < mostWanted || w.IsConditional {
				details = append(details, "    "+w.SpellLemma(wanted))
			}
		}
	}
	return strings.Join(append(lines, details...), "\n")
}

// body returns the module of the lemmas, and then each one's passages under a heading for each case.
func (w *writer) body() string {
	var parts []string
	lines := slices.Clone(w.definitions)
	for _, l := range w.Lemmas {
		if called := w.called[l.Lemma]; called != nil {
			lines = append(lines, declaration(called.Op), w.equation(called, l.Statement))
		}
	}
	if len(lines) > 0 {
		parts = append(parts, moduleText(w.opened, w.imported, lines))
	}
	for _, l := range w.Lemmas {
		for _, step := range l.Steps {
			heading := w.nameOf(l.Lemma)
			if step.Value != nil {
				heading += ": " + cmp.Or(step.Value.Op.Keyword(), step.Value.Op.Name)
			}
			for i, passage := range step.Passages {
				text := w.passage(step, passage)
				if i == 0 {
					text = "-- " + heading + "\n\n" + text
				}
				parts = append(parts, text)
			}
		}
	}
	return strings.Join(parts, "\n")
}

func (w *writer) cite(instance *proof.Instance) *term.Term {
	if called := w.called[instance.Lemma]; called != nil {
		return w.module.Signature().Substitute(called, instance.Lemma.Variables, instance.Args)
	}
	return instance.Formula
}

func (w *writer) passage(step prove.Step, passage prove.Passage) string {
	signature, formula := w.module.Signature(), w.cite(step.Conclusion)
	naming := w.naming(signature, step.Constants)
	// The arguments of the conclusion have the first choice of names.
	for _, arg := range slices.SortedStableFunc(slices.Values(step.Conclusion.Args), func(a, b *term.Term) int { return len(a.Args) - len(b.Args) }) {
		naming.spelt(arg)
	}
	for _, premise := range slices.Backward(slices.Concat(passage.Premises, step.Hypotheses)) {
		formula = signature.Formula(term.Implies, w.cite(premise), formula)
	}
	lines := append(naming.assumptions(passage), "red "+naming.spelt(formula).String()+" .")
	if step.Value != nil { // what the induction is over is declared first
		slices.SortStableFunc(naming.constants, func(a, b *term.Term) int {
			return study.TrueFirst(a.Sort.SameKind(step.Value.Sort), b.Sort.SameKind(step.Value.Sort))
		})
	}
	text := passageText(w.opened, append(constantDeclarations(naming.constants), lines...))
	switch {
	case passage.Conjecture != nil:
		return commented("Open. This would close it: "+w.SpellLemma(passage.Conjecture)) + text
	case passage.IsOpen:
		return "-- Open.\n" + text
	}
	return text
}

// moduleText has a blank line above each declaration.
func moduleText(name, imported string, lines []string) string {
	body := strings.ReplaceAll("\n  "+strings.Join(lines, "\n  "), "\n  op ", "\n\n  op ")
	return fmt.Sprintf("mod %s {\n  pr(%s)%s\n}\n", name, imported, body)
}

func passageText(module string, lines []string) string {
	return "open " + module + " .\n  " + strings.Join(lines, "\n  ") + "\nclose\n"
}

// constantDeclarations has a line for each sort.
func constantDeclarations(constants []*term.Term) (lines []string) {
	for rest := slices.Clone(constants); len(rest) > 0; {
		var names []string
		sort, keyword := rest[0].Sort, "op"
		rest = slices.DeleteFunc(rest, func(c *term.Term) bool {
			if c.Sort == sort {
				names = append(names, c.Text)
			}
			return c.Sort == sort
		})
		if len(names) > 1 {
			keyword = "ops"
		}
		lines = append(lines, fmt.Sprintf("%s %s : -> %s .", keyword, strings.Join(names, " "), sort))
	}
	return lines
}

// naming names the constants that a prover has made up, as they are met.
type naming struct {
	namer
	signature *term.Signature
	models    map[*term.Op]*term.Term
	named     map[*term.Op]*term.Term
	constants []*term.Term
}

func (n namer) naming(signature *term.Signature, models map[*term.Op]*term.Term) *naming {
	return &naming{namer: n, signature: signature, models: models, named: map[*term.Op]*term.Term{}}
}

func (n *naming) spelt(t *term.Term) *term.Term {
	return n.signature.Replace(t, func(sub *term.Term) *term.Term {
		if _, isMadeUp := n.models[sub.Op]; isMadeUp && n.named[sub.Op] == nil {
			n.named[sub.Op] = term.NewElement(n.fresh(sub.Sort, n.models[sub.Op]), sub.Sort)
			n.constants = append(n.constants, n.named[sub.Op])
		}
		return n.named[sub.Op]
	})
}

// fresh spells in lower case the variable that a constant stands for, or another of its sort.
func (n *naming) fresh(sort *term.Sort, model *term.Term) string {
	const usual = 3
	variables := n.names(slices.Repeat([]*term.Term{term.NewVariable("", sort)}, usual))
	if model != nil && slices.ContainsFunc(n.usual, model.Equal) {
		variables = slices.Insert(variables, 0, model)
	}
	for number := 0; ; number++ {
		for _, variable := range variables {
			name := strings.ToLower(variable.Text)
			if number > 0 {
				name = strings.TrimRight(strings.ToLower(variables[0].Text), "0123456789'") + strconv.Itoa(number)
			}
			if !n.signature.IsKeyword(name) && n.module.Named(name) == nil && !slices.ContainsFunc(n.constants, func(c *term.Term) bool { return c.Text == name }) {
				return name
			}
		}
	}
}

func (n *naming) assumptions(passage prove.Passage) (lines []string) {
	for _, e := range passage.Assumptions {
		lines = append(lines, (&rewrite.Equation{Left: n.spelt(e.Left), Right: n.spelt(e.Right)}).Declaration())
	}
	return lines
}
