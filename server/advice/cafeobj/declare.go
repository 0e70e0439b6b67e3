package cafeobj

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
	"lemmata/learner/study"
	"lemmata/server/advice"
)

// site is the module in which a conjecture is to be declared.
type site struct {
	namer
	file *source.File
	decl *syntax.Module
	// siblings are the invariants that it has already.
	siblings []*proof.Lemma
}

// declare returns the suggestion that declares a conjecture beside the other
// invariants and makes it a premise of the goal.
func (a *findings) declare(goal *proof.Goal, c *conjecture) (advice.Suggestion, bool) {
	lemma := c.instance.Lemma
	at := a.siteFor(goal, lemma)
	if at == nil {
		return advice.Suggestion{}, false
	}
	name := at.freshNames(a.Snapshot, a.Goal.File().Path, 1)[0]
	left := lemma.Called(name, lemma.State)
	premise := goal.Context.Signature().Substitute(left, lemma.Variables, c.instance.Args).String()
	edits := at.insert([]string{declaration(left.Op)}, []string{at.equation(left, lemma.Statement)})
	return advice.Suggestion{
		Kind: advice.Conjecture, Name: name, Theory: at.module.Name, Text: at.SpellLemma(lemma.Statement),
		Edits: append(edits, addPremises(a.Goal, goal, []string{premise})...),
	}, true
}

// siteFor prefers the module of the goal's own invariant, then those of the
// others, then the opened one. It must see all that the lemma mentions.
func (a *findings) siteFor(goal *proof.Goal, lemma *proof.Lemma) *site {
	invariants := a.dossier.invariants()
	homes := []*module.Module{a.Goal.Script.Opened}
	for _, invariant := range slices.SortedStableFunc(slices.Values(invariants), func(x, y *proof.Lemma) int {
		return study.TrueFirst(goal.Proves(y), goal.Proves(x))
	}) {
		homes = append(homes, invariant.Home)
	}
	for _, home := range slices.Backward(homes) {
		unseen := func(t *term.Term) bool { return t.Text == "" && len(home.Signature().WithKeyword(t.Op.Keyword())) == 0 }
		if home.Path == "" || lemma.Statement.Contains(unseen) {
			continue
		}
		if at := a.dossier.siteIn(a.Snapshot, home); at != nil {
			return at
		}
	}
	return nil
}

// siteIn returns nil for a module that has no text.
func (d *dossier) siteIn(snapshot *workspace.Snapshot, home *module.Module) *site {
	file, decl := snapshot.Declaration(home)
	if decl == nil || len(decl.Body) == 0 {
		return nil
	}
	at := &site{file: file.Source, decl: decl, siblings: slices.DeleteFunc(d.invariants(), func(invariant *proof.Lemma) bool { return invariant.Home != home })}
	var declared []*term.Term
	_, anchor := at.anchors()
	for _, node := range decl.Body {
		if variables, ok := node.(*syntax.Variables); ok && variables.Start < anchor.Span().End {
			for _, name := range variables.Names {
				if variable := home.Named(name.Text); variable != nil && variable.IsVariable() {
					declared = append(declared, variable)
				}
			}
		}
	}
	at.namer = newNamer(home, at.siblings, declared...)
	return at
}

var numberedName = regexp.MustCompile(`^(\D+)(\d{1,9})$`)

// freshNames continue the numbering of the other invariants, past every name
// that the project's files use.
func (at *site) freshNames(snapshot *workspace.Snapshot, from string, count int) (names []string) {
	stem, last := "inv", 0
	for _, sibling := range at.siblings {
		if parts := numberedName.FindStringSubmatch(sibling.Name); parts != nil {
			if number, _ := strconv.Atoi(parts[2]); number >= last {
				stem, last = parts[1], number
			}
		}
	}
	paths := snapshot.Neighbours(at.file.Path, from)
	for number := last + 1; len(names) < count; number++ {
		name := stem + strconv.Itoa(number)
		inUse := func(path string) bool {
			tree, err := snapshot.Syntax(path)
			return err == nil && tree.Words()[name] && tree.Words()[at.module.Name]
		}
		if !at.module.Signature().IsKeyword(name) && !slices.ContainsFunc(paths, inUse) {
			names = append(names, name)
		}
	}
	return names
}

// anchors returns the declarations after which the operator and its equation
// go. Where invariants are declared in one group and defined in another, they
// are the last of each.
func (at *site) anchors() (operator, equation syntax.Node) {
	isSibling := func(word string) bool {
		return slices.ContainsFunc(at.siblings, func(sibling *proof.Lemma) bool { return sibling.Name == word })
	}
	var definitions []syntax.Node
	for _, node := range at.decl.Body {
		switch n := node.(type) {
		case *syntax.Operators:
			if slices.ContainsFunc(n.Names, func(name syntax.OpName) bool { return isSibling(name.Form[0]) }) {
				operator = n
			}
		case *syntax.Equation:
			if isSibling(n.Left[0].Text) {
				definitions = append(definitions, n)
			}
		}
	}
	if len(definitions) == 0 {
		last := at.decl.Body[len(at.decl.Body)-1]
		return last, last
	}
	equation = definitions[len(definitions)-1]
	if operator == nil || operator.Span().Start > definitions[0].Span().Start || len(definitions) == 1 {
		return equation, equation
	}
	return operator, equation
}

func (at *site) insert(operators, equations []string) []source.Edit {
	for _, node := range slices.Backward(at.decl.Body) {
		if _, ok := node.(*syntax.Operators); ok {
			if strings.HasSuffix(at.file.Slice(node.Span()), ".") {
				for i, line := range operators {
					operators[i] = strings.TrimSuffix(line, " .") + " ."
				}
			}
			break
		}
	}
	after := func(anchor syntax.Node, lines ...string) source.Edit {
		indent := "\n" + cmp.Or(at.file.Indent(anchor.Span().Start), at.file.Indent(at.decl.Start))
		return at.file.Insert(syntax.AfterStatement(at.file, anchor.Span().End), indent+strings.Join(lines, indent))
	}
	first, second := at.anchors()
	if first == second {
		return []source.Edit{after(first, append(operators, equations...)...)}
	}
	return []source.Edit{after(first, operators...), after(second, equations...)}
}
