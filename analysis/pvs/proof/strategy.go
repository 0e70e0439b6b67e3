package proof

import (
	"slices"
	"strings"
)

// Strategy is a proof: commands, joined by combinators such as then and spread.
// Its forms are run one after the other.
type Strategy []Form

// Step is one command of a strategy.
type Step struct {
	Form
	Command string
	// Parent is the index of the step that made this one's goal, or -1.
	Parent int
	// InSequence is set if more commands may stand beside this one.
	InSequence bool
}

// Steps returns the commands, each after its parent.
func (s Strategy) Steps() []Step {
	var f flattener
	f.sequence(s, -1, false)
	return f.steps
}

type flattener struct{ steps []Step }

// sequence and form return the last step, whose goals are what is left.
func (f *flattener) sequence(forms []Form, parent int, inSequence bool) int {
	for _, form := range forms {
		parent = f.form(form, parent, inSequence)
	}
	return parent
}

func (f *flattener) form(form Form, parent int, inSequence bool) int {
	switch head := form.Head(); strings.TrimRight(head, "@*!$") {
	case "":
		return parent
	case "then":
		return f.sequence(form.Items[1:], parent, true)
	case "spread", "branch", "try-branch":
		if len(form.Items) > 2 {
			parent = f.form(form.Items[1], parent, false)
			for _, branch := range form.Items[2].Items {
				f.form(branch, parent, false)
			}
		}
		return parent
	case "apply", "try", "else", "if", "when", "unless", "let", "repeat", "finalize", "with-labels", "with-tccs", "with-focus-on", "touch":
		return f.sequence(form.Items[1:], parent, false)
	default:
		f.steps = append(f.steps, Step{form, head, parent, inSequence})
		return len(f.steps) - 1
	}
}

// Path returns the steps that lead to the one at an index, without it.
func Path(steps []Step, index int) (path []Step) {
	for i := steps[index].Parent; i >= 0; i = steps[i].Parent {
		path = append(path, steps[i])
	}
	slices.Reverse(path)
	return path
}

// Postponed returns the indexes of the steps that leave a goal open.
func Postponed(steps []Step) (indexes []int) {
	for i, step := range steps {
		if step.Command == "postpone" {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// IsFinished reports whether some steps are a proof that leaves no goal open.
func IsFinished(steps []Step) bool { return len(steps) > 0 && len(Postponed(steps)) == 0 }

// Cites returns the names of the formulas that a step uses, as written.
func (s Step) Cites() []string { return valuesOf(s.Citing()) }

// Citing returns the arguments that name those.
func (s Step) Citing() []Form {
	switch s.Command {
	case "lemma", "use", "use-with", "rewrite", "rewrite-lemma", "forward-chain":
		return s.names(1)
	case "use*", "rewrite*", "rewrites":
		return s.names(len(s.Items))
	}
	return nil
}

// Expands returns the names of the definitions that a step unfolds.
func (s Step) Expands() []string { return valuesOf(s.Expanding()) }

// Expanding returns the arguments that name those.
func (s Step) Expanding() []Form {
	switch s.Command {
	case "expand":
		return s.names(1)
	case "expand*":
		return s.names(len(s.Items))
	}
	return nil
}

func valuesOf(forms []Form) (values []string) {
	for _, form := range forms {
		values = append(values, form.Value())
	}
	return values
}

// names reads up to so many arguments, each a name or a list of them.
func (s Step) names(most int) (names []Form) {
	for _, arg := range s.Items[1:min(len(s.Items), most+1)] {
		if strings.HasPrefix(arg.Text, ":") {
			break
		}
		for _, item := range append([]Form{arg}, arg.Items...) {
			if item.IsString() || list(item).Head() != "" && most == 1 {
				names = append(names, item)
			}
		}
	}
	return names
}

// Terms returns the expressions that the user typed in a step.
func (s Step) Terms() (terms []string) {
	args := s.Items[1:]
	switch strings.TrimRight(s.Command, "*!?") {
	case "lemma", "use", "rewrite", "rewrite-lemma", "name", "name-replace":
		args = args[min(1, len(args)):]
	case "case", "case-replace", "inst", "inst-cp", "instantiate", "typepred", "both-sides", "mult-by", "div-by", "decompose-equality", "generalize", "factor":
	default:
		return nil
	}
	for _, arg := range args {
		for _, item := range append([]Form{arg}, arg.Items...) {
			if item.IsString() {
				terms = append(terms, item.Value())
			}
		}
	}
	return terms
}

// Reference is a cited name taken apart: `library@theory[actuals].name`.
type Reference struct{ Library, Theory, Name string }

// ParseReference drops the actuals and mappings, which may hold anything.
func ParseReference(cited string) (r Reference) {
	depth := 0
	r.Name = strings.Map(func(c rune) rune {
		switch {
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case depth == 0 && c > ' ':
			return c
		}
		return -1
	}, cited)
	if library, rest, ok := strings.Cut(r.Name, "@"); ok {
		r.Library, r.Name = library, rest
	}
	if dot := strings.LastIndexByte(r.Name, '.'); dot > 0 {
		r.Theory, r.Name = r.Name[:dot], r.Name[dot+1:]
	}
	return r
}

// IndexIn returns where the name stands in the text that it was parsed from, or -1.
func (r Reference) IndexIn(cited string) int {
	found, depth := -1, 0
	for i := 0; i < len(cited) && r.Name != ""; i++ {
		if depth == 0 && strings.HasPrefix(cited[i:], r.Name) {
			found = i
		}
		depth += strings.Count("[{", cited[i:i+1]) - strings.Count("]}", cited[i:i+1])
	}
	return found
}
