package mixfix

import (
	"slices"
	"strings"

	"lemmata/analysis/source"
	"lemmata/analysis/term"
)

// unknownWord blames the first word that has no meaning in the scope.
func (p *parser) unknownWord() *source.Diagnostic {
	for i, t := range p.tokens {
		switch {
		case len(p.ops[i]) > 0, t.Text == "(", t.Text == ")", t.Text == ",", p.signature.IsKeyword(t.Text):
		case len(p.words[i]) > 0, p.qualifier(i) != nil:
		case strings.Contains(strings.Trim(t.Text, ":"), ":"):
			_, sort, _ := strings.Cut(t.Text, ":")
			return source.Errorf(t.Span(), source.UnknownName, "no sort `%s` is declared", sort).Suggest(sort, p.signature.SortNames())
		default:
			return source.Errorf(t.Span(), source.UnknownName, "no operator or variable `%s` is declared", source.Excerpt(t.Text, 60)).
				Suggest(t.Text, p.signature.Keywords())
		}
	}
	return nil
}

// explain blames the innermost parentheses that have no reading.
func (p *parser) explain() *source.Diagnostic {
	var open []int
	for i, t := range p.tokens {
		if t.Text == "(" {
			open = append(open, i)
		}
		if t.Text != ")" {
			continue
		}
		start := open[len(open)-1]
		open = open[:len(open)-1]
		if start > 0 && len(p.prefixOps(start-1)) > 0 {
			if len(p.readings(start-1, i+1)) == 0 {
				return p.explainApplication(start-1, i+1)
			}
		} else if len(p.readings(start, i+1)) == 0 {
			return p.noReading(start, i+1)
		}
	}
	return p.noReading(0, len(p.tokens))
}

// noReading blames the smallest operand of infix operators that has none, or else the operator.
func (p *parser) noReading(i, j int) *source.Diagnostic {
	if p.tokens[i].Text == "(" && p.after[i] == j && j-i > 2 {
		return p.noReading(i+1, j-1)
	}
	op, operands := p.loosestInfix(i, j)
	var given []string
	for _, operand := range operands {
		readings := p.readings(operand[0], operand[1])
		if len(readings) == 0 && operand[0] < operand[1] {
			return p.noReading(operand[0], operand[1])
		} else if len(readings) == 0 {
			return source.Errorf(p.tokens[i:j].Span(), source.Syntax, "`%s` lacks an operand", op.Name)
		}
		// A long list need not be repeated.
		if name, n := readings[0].term.Sort.Name, len(given); n < 3 || !slices.Equal(given[n-3:], []string{name, name, name}) {
			given = append(given, name)
		}
	}
	switch {
	case op == nil:
		return source.Errorf(p.tokens[i:j].Span(), source.Syntax, "no operators in scope fit this term: check its sorts and parentheses")
	case op.Ranks[0].Args[0] == term.Any && len(operands) == 2:
		return source.Errorf(p.tokens[i:j].Span(), source.Syntax, "the sides of `%s` have unrelated sorts, %s and %s", op.Form[1], given[0], given[1])
	case op.Ranks[0].Args[0] == term.Any:
		return source.Errorf(p.tokens[i:j].Span(), source.Syntax, "`%s` has more than two sides here: add parentheses", op.Form[1])
	}
	return p.misapplied(op, given, i, j)
}

// loosestInfix returns the operator of two arguments that binds least tightly in a run of tokens,
// and the runs that it parts. It returns nil if another form may hold the run together.
func (p *parser) loosestInfix(i, j int) (loosest *term.Op, operands [][2]int) {
	for k := i; k < j; k = p.after[k] {
		for _, op := range p.ops[k] {
			isInfix := len(op.Form) == 3 && op.Form[0] == term.Hole && op.Form[2] == term.Hole
			if !isInfix && len(op.Form) > 2 {
				return nil, nil
			}
			if isInfix && (loosest == nil || op.Precedence > loosest.Precedence) {
				loosest = op
			}
		}
	}
	for k := i; k < j && loosest != nil; k = p.after[k] {
		if p.tokens[k].Text == loosest.Form[1] {
			operands, i = append(operands, [2]int{i, k}), k+1
		}
	}
	if loosest == nil {
		return nil, nil
	}
	return loosest, append(operands, [2]int{i, j})
}

func (p *parser) explainApplication(i, j int) *source.Diagnostic {
	var given []string
	for _, part := range p.betweenCommas(i+2, j-1) {
		arg := p.readings(part[0], part[1])
		if len(arg) == 0 && part[0] < part[1] {
			return p.noReading(part[0], part[1])
		} else if len(arg) == 0 {
			return p.noReading(i, j)
		}
		given = append(given, arg[0].term.Sort.Name)
	}
	return p.misapplied(p.prefixOps(i)[0], given, i, j)
}

func (p *parser) misapplied(op *term.Op, given []string, i, j int) *source.Diagnostic {
	var declared []string
	for _, sort := range op.Ranks[0].Args {
		declared = append(declared, sort.Name)
	}
	return source.Errorf(p.tokens[i:j].Span(), source.Syntax, "`%s` takes (%s) but is given (%s)",
		op.Name, strings.Join(declared, ", "), source.Excerpt(strings.Join(given, ", "), 120))
}
