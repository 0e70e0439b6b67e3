package gkat

import (
	"strings"

	"lemmata/analysis/source"
)

// Read parses a .gkat file: one or two programs as s-expressions. An answer,
// such as (equiv 1), is passed over. There are no programs if there is an error.
func Read(file *source.File) (_ []*Program, problem *source.Diagnostic) {
	defer catch(&problem)
	r := &fileReader{cursor{text: file.Text}}
	var programs []*Program
	for r.advance(); r.word() != ""; {
		if r.skipAnswer() {
			continue
		}
		start := r.token
		if programs = append(programs, r.program()); len(programs) > 2 {
			fail(start, "a file has one or two programs, and this is a third: (seq ...) joins programs")
		}
	}
	if len(programs) == 0 {
		r.expected("a program")
	}
	return programs, nil
}

type fileReader struct{ cursor }

func (r *fileReader) advance() {
	start := r.skipWhile(r.token.End, isBlank)
	for strings.HasPrefix(r.text[start:], ";") {
		start = r.skipWhile(r.skipWhile(start, isWithinLine), isBlank)
	}
	end := r.skipWhile(start, func(c rune) bool { return c > ' ' && c != '(' && c != ')' && c != ';' && !isBlank(c) })
	if end == start && start < len(r.text) {
		end++
	}
	if r.token = (source.Span{Start: start, End: end}); start < end && r.text[start] < ' ' {
		fail(r.token, "this is a control character: is the file text, in UTF-8?")
	}
}

func (r *fileReader) skipAnswer() bool {
	if r.word() != "(" {
		return false
	}
	ahead := *r
	open, head := ahead.open()
	if head != "equiv" {
		return false
	}
	ahead.advance()
	ahead.name("0 or 1")
	ahead.close(open)
	*r = ahead
	return true
}

// open passes a parenthesis, and returns it and the keyword that is then at hand.
func (r *fileReader) open() (source.Span, string) {
	open := r.token
	r.descend()
	r.advance()
	return open, strings.ToLower(r.word())
}

func (r *fileReader) close(open source.Span) {
	if r.word() == "" {
		fail(open, "this parenthesis is never closed")
	}
	if r.word() != ")" {
		r.expected("`)`")
	}
	r.ascend()
	r.advance()
}

func (r *fileReader) name(what string) string {
	name := r.word()
	if name == "" || name == "(" || name == ")" {
		r.expected(what)
	}
	r.advance()
	return name
}

// operands reads all that follow the keyword at hand.
func operands[T any](r *fileReader, read func() T) (all []T) {
	for r.advance(); r.word() != ")" && r.word() != ""; {
		all = append(all, read())
	}
	return all
}

func (r *fileReader) program() (p *Program) {
	if word := r.word(); word == "0" || word == "1" {
		return Assert(r.test())
	} else if word != "(" {
		return Do(r.name("a program"))
	}
	open, head := r.open()
	switch head {
	case "seq":
		p = Seq(operands(r, r.program)...)
	case "test":
		r.advance()
		p = Assert(r.test())
	case "if":
		r.advance()
		p = If(r.test(), r.program(), r.program())
	case "while":
		r.advance()
		p = While(r.test(), r.program())
	default:
		r.expected("seq, if, while or test")
	}
	r.close(open)
	return p
}

func (r *fileReader) test() (t *Test) {
	if r.word() != "(" {
		switch name := r.name("a test"); name {
		case "0":
			return Or()
		case "1":
			return And()
		default:
			return Is(name)
		}
	}
	open, head := r.open()
	switch head {
	case "and":
		t = And(operands(r, r.test)...)
	case "or":
		t = Or(operands(r, r.test)...)
	case "not":
		r.advance()
		t = Not(r.test())
	default:
		r.expected("and, or or not")
	}
	r.close(open)
	return t
}
