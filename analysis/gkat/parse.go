package gkat

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lemmata/analysis/source"
)

var (
	keywords = []string{"if", "else", "while", "assert", "skip", "not", "and", "or", "true", "false"}
	// gap is blanks, and the marks that continue a CafeOBJ or PVS comment on the next line.
	gap        = regexp.MustCompile(`^(?:[\r\n][ \t]*(?:--+|\*\*+|%+)>?|[\s\pZ])*`)
	quotedName = regexp.MustCompile("^`(?:[^`\r\n]|``)+`")
	looseComma = regexp.MustCompile(`\s*([(,)])\s*`)
)

// Parse reads a program in the notation of [Program.String] from a span of a
// file. The span may run over the lines of a comment.
func Parse(file *source.File, span source.Span) (_ *Program, problem *source.Diagnostic) {
	defer catch(&problem)
	p := &parser{cursor{text: file.Text[:span.End], token: source.Span{End: span.Start}}}
	if p.advance(); p.word() == "" {
		p.expected("a program")
	}
	program := p.sequence()
	if p.word() != "" {
		p.expected("a statement")
	}
	return program, nil
}

type parser struct{ cursor }

func startsName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func continuesName(r rune) bool {
	return startsName(r) || unicode.IsMark(r) || strings.ContainsRune("-'?", r)
}

func (p *parser) advance() {
	start := p.token.End + len(gap.FindString(p.text[p.token.End:]))
	first, size := utf8.DecodeRuneInString(p.text[start:])
	switch p.token = (source.Span{Start: start, End: start + size}); {
	case first == '`':
		name := quotedName.FindString(p.text[start:])
		if name == "" {
			fail(p.token, "expected a name and a closing backquote on this line")
		}
		p.token.End = start + len(name)
	case startsName(first):
		p.token.End = p.skipWhile(start, continuesName)
		if !slices.Contains(keywords, p.word()) && strings.HasPrefix(p.text[p.token.End:], "(") {
			p.takeArguments()
		}
	}
}

// takeArguments extends the token over the parentheses that follow it.
func (p *parser) takeArguments() {
	open, depth := p.token.End, 0
	for i := open; i < len(p.text) && isWithinLine(rune(p.text[i])); i++ {
		switch p.text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				p.token.End = i + 1
				return
			}
		}
	}
	fail(source.Span{Start: open, End: open + 1}, "this parenthesis is not closed on its line")
}

func (p *parser) accept(word string) bool {
	found := p.word() == word
	if found {
		p.advance()
	}
	return found
}

func (p *parser) require(word string) {
	if !p.accept(word) {
		p.expected("`" + word + "`")
	}
}

func (p *parser) name(what string) string {
	name := p.word()
	switch first, _ := utf8.DecodeRuneInString(name); {
	case first == '`':
		name = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	case !startsName(first) || slices.Contains(keywords, name):
		p.expected(what)
	default:
		name = looseComma.ReplaceAllString(name, "$1")
	}
	p.advance()
	return name
}

// sequence takes a line end or a closing brace for a semicolon.
func (p *parser) sequence() *Program {
	var parts []*Program
	for p.word() != "" && p.word() != "}" {
		parts = append(parts, p.statement())
		before := strings.TrimRight(p.text[:p.token.Start], " \t")
		if !p.accept(";") && p.word() != "" && p.word() != "}" && !endsStatement(before) {
			p.expected("`;`")
		}
	}
	return Seq(parts...)
}

func endsStatement(before string) bool {
	before = strings.TrimRight(before, " \t-*>%")
	return strings.ContainsAny(before[len(before)-1:], "}\r\n")
}

func (p *parser) statement() *Program {
	p.descend()
	defer p.ascend()
	switch {
	case p.accept("skip"):
		return Seq()
	case p.accept("assert"):
		return Assert(p.test())
	case p.accept("while"):
		return While(p.test(), p.block())
	case p.accept("if"):
		return If(p.test(), p.block(), p.otherwise())
	}
	return Do(p.name("a statement"))
}

func (p *parser) otherwise() *Program {
	switch {
	case !p.accept("else"):
		return Seq()
	case p.word() == "if":
		return p.statement()
	}
	return p.block()
}

func (p *parser) block() *Program {
	p.require("{")
	body := p.sequence()
	p.require("}")
	return body
}

func (p *parser) test() *Test {
	return Or(p.separated("or", func() *Test { return And(p.separated("and", p.operand)...) })...)
}

func (p *parser) separated(by string, read func() *Test) []*Test {
	parts := []*Test{read()}
	for p.accept(by) {
		parts = append(parts, read())
	}
	return parts
}

func (p *parser) operand() *Test {
	p.descend()
	defer p.ascend()
	switch {
	case p.accept("true"):
		return And()
	case p.accept("false"):
		return Or()
	case p.accept("not"):
		return Not(p.operand())
	case p.accept("("):
		inner := p.test()
		p.require(")")
		return inner
	}
	return Is(p.name("a test"))
}
