package facts

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"lemmata/analysis/facts"
	"lemmata/learner/theory"
)

// writer puts one statement in a notation like Prolog's.
type writer struct {
	database   *facts.Database
	background *theory.Background
	types      []int
	// names has those of the variables so far, and taken counts them by their stem.
	names map[int]string
	taken map[string]int
}

var plainName = regexp.MustCompile(`^[a-z]\w*[a-zA-Z]$`)

func write(database *facts.Database, background *theory.Background, s theory.Statement) string {
	w := writer{database, background, s.Types, map[int]string{}, map[string]int{}}
	switch {
	case s.Kind == theory.Equivalence:
		return w.formula(s.Left) + " <=> " + w.formula(s.Right) + "."
	case s.Kind == theory.Implication:
		return w.formula(s.Right) + " :- " + w.formula(s.Left) + "."
	case s.Left.Op == theory.Not:
		return w.formula(s.Left.Parts[0]) + "."
	}
	return "false :- " + w.formula(s.Left) + "."
}

func (w writer) formula(f *theory.Formula) string {
	switch f.Op {
	case theory.Atom:
		return w.atom(f)
	case theory.And:
		return w.join(f.Parts, ", ")
	case theory.Or:
		return w.join(f.Parts, " ; ")
	case theory.Not:
		return `\+ ` + w.part(f.Parts[0])
	case theory.AtLeast:
		return fmt.Sprintf("at_least(%d, %s, %s)", f.Count, w.variable(f.Variable), w.part(f.Parts[0]))
	}
	if isOneAtom(f) {
		w.names[f.Variable] = "_"
		return w.formula(f.Parts[0])
	}
	return fmt.Sprintf("exists(%s, %s)", w.variable(f.Variable), w.part(f.Parts[0]))
}

func isOneAtom(f *theory.Formula) bool {
	return f.Op == theory.Atom || f.Op == theory.Exists && isOneAtom(f.Parts[0])
}

func (w writer) join(parts []*theory.Formula, between string) string {
	var texts []string
	for _, part := range parts {
		texts = append(texts, w.part(part))
	}
	return strings.Join(texts, between)
}

func (w writer) part(f *theory.Formula) string {
	if f.Op == theory.And || f.Op == theory.Or {
		return "(" + w.formula(f) + ")"
	}
	return w.formula(f)
}

func (w writer) atom(f *theory.Formula) string {
	relation := w.background.Relations[f.Relation]
	var arguments []string
	for column, argument := range f.Arguments {
		if argument.IsVariable {
			arguments = append(arguments, w.variable(argument.Index))
		} else {
			arguments = append(arguments, w.database.Types[relation.Columns[column]].Constants[argument.Index])
		}
	}
	return relation.Name + "(" + strings.Join(arguments, ", ") + ")"
}

// variable names one after its type, if that has a name.
func (w writer) variable(index int) string {
	if w.names[index] == "" {
		stem := "X"
		if name := w.database.Types[w.types[index]].Name; plainName.MatchString(name) {
			stem = strings.ToUpper(name[:1]) + name[1:]
		}
		if w.names[index], w.taken[stem] = stem, w.taken[stem]+1; w.taken[stem] > 1 {
			w.names[index] += strconv.Itoa(w.taken[stem])
		}
	}
	return w.names[index]
}
