package syntax

import (
	"lemmata/analysis/source"
)

// MaxNesting bounds how deeply expressions may nest.
const MaxNesting = 10_000

// Parse reads a file.
func Parse(file *source.File) *File {
	p := parser{file: file, tokens: lex(file.Text)}
	tree := &File{Source: file}
	for p.peek().class != endOfText {
		start := p.at
		if problem := p.attempt(func() { p.theory(tree) }); problem != nil {
			p.report(problem)
			p.skipUntil(start, p.atTheory)
		}
	}
	tree.Diagnostics = p.diagnostics
	return tree
}

// ParseExpr reads an expression by itself, or returns nil. It takes what the
// prover prints and reads, such as x!1.
func ParseExpr(text string) (e *Expr) {
	p := parser{tokens: lex(text)}
	if p.attempt(func() { e = p.actual() }) != nil || p.peek().class != endOfText {
		return nil
	}
	return e
}

type parser struct {
	file        *source.File
	tokens      []token
	at, depth   int
	diagnostics []source.Diagnostic
	// judging lets a name have a type, as it may in the head of a judgement.
	judging bool
	// tabulating is set in the cells of a table, where || ends a row.
	tabulating bool
	nodes      []Expr // allocated in blocks, to spare the collector
}

// attempt returns the error that read ends with, if any.
func (p *parser) attempt(read func()) (problem *source.Diagnostic) {
	depth, judging, tabulating := p.depth, p.judging, p.tabulating
	defer func() {
		if stop := recover(); stop != nil {
			var ok bool
			if problem, ok = stop.(*source.Diagnostic); !ok {
				panic(stop)
			}
			p.depth, p.judging, p.tabulating = depth, judging, tabulating
		}
	}()
	read()
	return nil
}

// report drops an error that only repeats the last.
func (p *parser) report(problem *source.Diagnostic) {
	if n := len(p.diagnostics); n == 0 || p.diagnostics[n-1].Span != problem.Span {
		p.diagnostics = append(p.diagnostics, *problem)
	}
}

// skipUntil moves past start to the next place that passes a test.
func (p *parser) skipUntil(start int, arrived func() bool) {
	for p.at = min(max(p.at, start+1), len(p.tokens)-1); p.peek().class != endOfText && !arrived(); {
		p.at++
	}
}

func (p *parser) peek() *token { return &p.tokens[p.at] }

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) next() *token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (t *token) is(text string) bool { return t.class == mark && t.text == text }

func (p *parser) accept(text string) bool {
	if !p.peek().is(text) {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("`" + text + "`")
	}
}

// adjacent reports whether the next two tokens are these, with nothing between
// them. Pairs such as }} and ]| are one symbol only where one is expected.
func (p *parser) adjacent(first, second string) bool {
	return p.peek().is(first) && p.ahead(1).is(second) && p.peek().end == p.ahead(1).start
}

// unexpected blames the next token or, if that opens a line, the one before:
// the slip is then at the end of the line that the user was typing.
func (p *parser) unexpected(wanted string) {
	t := p.peek()
	if t.startsLine && p.at > 0 && t.class != stray {
		last := p.tokens[p.at-1]
		panic(source.Errorf(last.span(), source.Syntax, "expected %s after `%s`", wanted, source.Excerpt(last.text, 40)))
	}
	panic(source.Errorf(t.span(), source.Syntax, "expected %s, found `%s`", wanted, source.Excerpt(t.text, 40)))
}

func (p *parser) spanFrom(start int) source.Span {
	return p.tokens[start].span().To(p.tokens[max(start, p.at-1)].span())
}

// list reads one or more items between commas.
func (p *parser) list(item func()) {
	for item(); p.accept(","); {
		item()
	}
}

func (p *parser) identifier() *token {
	if p.peek().class != identifier {
		p.unexpected("a name")
	}
	return p.next()
}

// isIDOp reports whether a token can be declared: a name, an operator or a number.
func isIDOp(t *token) bool {
	if t.class != mark {
		return t.class == identifier || t.class == number
	}
	switch t.text {
	case "IF", "TRUE", "FALSE":
		return true
	case "WITH", "WHERE", "::", "||":
		return false
	}
	return infixLevels[t.text] > 0 || prefixLevels[t.text] > 0 || bracketOperators[t.text]
}

var bracketOperators = func() map[string]bool {
	operators := map[string]bool{}
	for opening, closing := range brackets {
		operators[opening+closing] = true
	}
	return operators
}()

func (p *parser) idOp() *token {
	if !isIDOp(p.peek()) {
		p.unexpected("a name")
	}
	return p.next()
}

// afterBrackets returns how far ahead the token is that follows the brackets,
// if any, which start n ahead.
func (p *parser) afterBrackets(n int) int {
	const farthest = 400
	for depth := 0; n < farthest && p.ahead(n).class != endOfText; n++ {
		switch t := p.ahead(n); {
		case t.is("[") || t.is("("):
			depth++
		case depth == 0:
			return n
		case t.is("]") || t.is(")"):
			depth--
		}
	}
	return n
}
