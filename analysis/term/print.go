package term

import (
	"slices"
	"strings"
)

// maxPrinted bounds the text of a term: sharing lets a small term stand for
// an exponentially large tree.
const maxPrinted = 1 << 16

// String returns t in a form that CafeOBJ reads back as t. It has more
// brackets than precedence needs wherever people would add them too.
func (t *Term) String() string {
	var p printer
	p.term(t)
	if p.Len() > maxPrinted {
		p.WriteString("…")
	}
	return p.String()
}

// Operand returns t as it must be written on the left of op.
func (t *Term) Operand(op *Op) string {
	if needsBrackets(op, t, false) {
		return "(" + t.String() + ")"
	}
	return t.String()
}

// Argument returns t as it must be written in f(..., t, ...).
func (t *Term) Argument() string {
	if hasComma(t.Op) {
		return "(" + t.String() + ")"
	}
	return t.String()
}

type printer struct{ strings.Builder }

func (p *printer) term(t *Term) {
	switch {
	case p.Len() > maxPrinted:
	case t.Text != "":
		p.WriteString(t.Text)
	case !t.Op.IsMixfix():
		p.prefix(t)
	case len(t.Args) > t.Op.Arity() && !isInfix(t.Op):
		rest := &Term{Op: t.Op, Args: t.Args[1:]}
		p.mixfix(t.Op, t.Op.Form, []*Term{t.Args[0], rest})
	default:
		form := slices.Clone(t.Op.Form)
		for range len(t.Args) - t.Op.Arity() {
			form = append(form, t.Op.Form[1:]...)
		}
		p.mixfix(t.Op, form, t.Args)
	}
}

func isInfix(op *Op) bool { return op.Form[0] == Hole && op.Form[len(op.Form)-1] == Hole }

func (p *printer) prefix(t *Term) {
	p.WriteString(t.Op.Name)
	args := t.Args
	if t.Op.Assoc && len(args) > 2 {
		args = []*Term{args[0], {Op: t.Op, Args: args[1:]}}
	}
	separator := "("
	for _, arg := range args {
		p.WriteString(separator)
		p.bracketed(arg, hasComma(arg.Op))
		separator = ","
	}
	if len(args) > 0 {
		p.WriteByte(')')
	}
}

func (p *printer) mixfix(op *Op, form []string, args []*Term) {
	for i, part := range form {
		if i > 0 && part != "," {
			p.WriteByte(' ')
		}
		if part != Hole {
			p.WriteString(part)
			continue
		}
		p.bracketed(args[0], needsBrackets(op, args[0], i == len(form)-1))
		args = args[1:]
	}
}

func (p *printer) bracketed(t *Term, brackets bool) {
	if brackets {
		p.WriteByte('(')
	}
	p.term(t)
	if brackets {
		p.WriteByte(')')
	}
}

func hasComma(op *Op) bool { return op.IsOpen() && slices.Contains(op.Form, ",") }

func needsBrackets(parent *Op, arg *Term, last bool) bool {
	child := arg.Op
	switch {
	case !child.IsOpen():
		return child.Role == If && parent.IsOpen()
	case child == parent && isInfix(parent):
		return !flattens(parent) && (parent.Grouping != ToRight || !last)
	case hasComma(child):
		return true
	case parent.Role == If:
		return false
	case parent.Role == Not, parent.Role == Or && child.Role == And:
		return true
	case parent.Role.IsConnective(), parent.Role == Equal:
		return child.Precedence >= parent.Precedence
	}
	return true
}
