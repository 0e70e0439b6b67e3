package cafeobj

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/server/advice"
)

// site is the module in which a conjecture is to be declared.
type site struct {
	module *module.Module
	file   *source.File
	decl   *syntax.Module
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
	name, signature := a.freshName(goal, at), goal.Context.Signature()
	// The state is the first argument, wherever it first occurs.
	order := []int{lemma.State}
	for i := range lemma.Variables {
		if i != lemma.State {
			order = append(order, i)
		}
	}
	variables := make([]*term.Term, len(order))
	var sorts, parameters, args []string
	for _, i := range order {
		sort := lemma.Variables[i].Sort
		word, declared := at.variableFor(sort.Name, variables)
		variables[i] = term.NewVariable(word, sort)
		if !declared {
			word += ":" + sort.Name
		}
		sorts, parameters, args = append(sorts, sort.Name), append(parameters, word), append(args, c.instance.Args[i].Argument())
	}
	text := signature.Substitute(lemma.Statement, lemma.Variables, variables).String()
	edits := at.insert(
		fmt.Sprintf("op %s : %s -> Bool", name, strings.Join(sorts, " ")),
		fmt.Sprintf("eq %s(%s) = (%s) .", name, strings.Join(parameters, ","), text))
	premise := fmt.Sprintf("%s(%s)", name, strings.Join(args, ","))
	return advice.Suggestion{
		Kind: advice.Conjecture, Name: name, Theory: at.module.Name, Text: text,
		Edits: append(edits, addPremises(a.Goal, goal, []string{premise})...),
	}, true
}

// siteFor prefers the module of the goal's own invariant, then those of the
// others, then the opened one. It must see all that the lemma mentions.
func (a *findings) siteFor(goal *proof.Goal, lemma *proof.Lemma) *site {
	invariants := a.study.invariants()
	homes := []*module.Module{a.Goal.Script.Opened}
	for _, invariant := range slices.SortedStableFunc(slices.Values(invariants), func(x, y *proof.Lemma) int {
		return compareFalseFirst(goal.Proves(x), goal.Proves(y))
	}) {
		homes = append(homes, invariant.Home)
	}
	for _, home := range slices.Backward(homes) {
		unseen := func(t *term.Term) bool { return t.Text == "" && len(home.Signature().WithKeyword(t.Op.Keyword())) == 0 }
		if home.Path == "" || lemma.Statement.Contains(unseen) {
			continue
		}
		if file, decl := a.Snapshot.Declaration(home); decl != nil {
			siblings := slices.DeleteFunc(invariants, func(invariant *proof.Lemma) bool { return invariant.Home != home })
			return &site{home, file.Source, decl, siblings}
		}
	}
	return nil
}

var numberedName = regexp.MustCompile(`^(\D+)(\d{1,9})$`)

// freshName continues the numbering of the other invariants, past every name
// that the project's files use.
func (a *findings) freshName(goal *proof.Goal, at *site) string {
	stem, last := "inv", 0
	for _, sibling := range at.siblings {
		if parts := numberedName.FindStringSubmatch(sibling.Name); parts != nil {
			if number, _ := strconv.Atoi(parts[2]); number >= last {
				stem, last = parts[1], number
			}
		}
	}
	paths := a.Snapshot.Neighbours(at.file.Path, a.Goal.File().Path)
	for number := last + 1; ; number++ {
		name := stem + strconv.Itoa(number)
		inUse := func(path string) bool {
			tree, err := a.Snapshot.Syntax(path)
			return err == nil && tree.Words()[name] && tree.Words()[at.module.Name]
		}
		if !goal.Context.Signature().IsKeyword(name) && !slices.ContainsFunc(paths, inUse) {
			return name
		}
	}
}

// variableFor returns a name for a variable of a sort, and whether the module
// declares it. It takes the names that the other invariants use, then other
// declared ones, then the sort's initial.
func (at *site) variableFor(sort string, taken []*term.Term) (name string, declared bool) {
	declaredAs := map[string]string{}
	var usual, spare []string
	for _, sibling := range at.siblings {
		for _, variable := range sibling.Variables {
			if variable.Sort.Name == sort {
				usual = append(usual, variable.Text)
			}
		}
	}
	_, anchor := at.anchors()
	for _, node := range at.decl.Body {
		if variables, ok := node.(*syntax.Variables); ok && variables.Start < anchor.Span().End {
			for _, word := range variables.Names {
				if declaredAs[word.Text] = variables.Sort.Text; variables.Sort.Text == sort {
					spare = append(spare, word.Text)
				}
			}
		}
	}
	isFree := func(word string) bool {
		return !slices.ContainsFunc(taken, func(t *term.Term) bool { return t != nil && t.Text == word }) &&
			!at.module.Signature().IsKeyword(word) && (declaredAs[word] == sort || at.module.Named(word) == nil)
	}
	for _, word := range slices.Concat(usual, spare) {
		if isFree(word) {
			return word, declaredAs[word] == sort
		}
	}
	initial := "X"
	if letter := strings.ToUpper(sort[:1]); "A" <= letter && letter <= "Z" {
		initial = letter
	}
	name = initial
	for number := 1; !isFree(name); number++ {
		name = initial + strconv.Itoa(number)
	}
	return name, declaredAs[name] == sort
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

func (at *site) insert(operator, equation string) []source.Edit {
	for _, node := range slices.Backward(at.decl.Body) {
		if _, ok := node.(*syntax.Operators); ok {
			if strings.HasSuffix(at.file.Slice(node.Span()), ".") {
				operator += " ."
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
		return []source.Edit{after(first, operator, equation)}
	}
	return []source.Edit{after(first, operator), after(second, equation)}
}
