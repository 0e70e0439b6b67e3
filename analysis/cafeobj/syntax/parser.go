package syntax

import (
	"slices"
	"strings"
	"sync"

	"lemmata/analysis/source"
)

// Parse reads a file. commentLike lists keywords such as ** that other files
// declare as operators.
func Parse(file *source.File, commentLike ...string) *File {
	l := lexer{text: file.Text, commentLike: slices.Clone(commentLike)}
	l.run()
	p := parser{tokens: l.tokens, text: file.Text}
	tree := &File{Source: file, Tokens: l.tokens, CommentLike: l.commentLike, words: sync.OnceValue(l.tokens.words)}
	for !p.done() {
		tree.Items = p.statement(tree.Items, p.command)
	}
	for _, item := range tree.Items {
		switch item.(type) {
		case *Module, *View, *Input, *Select:
			tree.Outline = append(tree.Outline, item)
		}
	}
	tree.Goals, tree.Diagnostics = p.goals, p.diagnostics
	return tree
}

type parser struct {
	tokens      Tokens
	at          int
	text        string
	depth       int // of module expressions
	diagnostics []source.Diagnostic
	// flawed is set by an error that the current statement survived.
	flawed bool
	goals  []*Tactic
	// selected is the module that was last selected.
	selected          ModuleExpr
	acceptsCongruence bool
}

// abandoned is the panic that gives up one statement.
type abandoned struct{}

// statement appends what read returns to nodes. After an error it appends a
// [Broken] and goes on at the next line that opens a statement.
func (p *parser) statement(nodes []Node, read func() Node) (extended []Node) {
	start := p.at
	defer func() {
		if stop := recover(); stop != nil {
			if stop != (abandoned{}) {
				panic(stop)
			}
			p.depth = 0
			p.resynchronise(start)
			nodes = append(nodes, p.broken(start)...)
			extended = nodes
		}
	}()
	node := read()
	if p.flawed {
		nodes = append(nodes, &Broken{Extent: p.extentFrom(start)})
		p.flawed = false
	}
	if node == nil {
		return nodes
	}
	return append(nodes, node)
}

func (p *parser) broken(start int) []Node {
	p.flawed = false
	broken, keyword := &Broken{Extent: p.extentFrom(start)}, p.tokens[start]
	switch class := keywords[keyword.Text]; class {
	case reduceWord:
		return []Node{broken, &Reduce{Extent: broken.Extent, Keyword: keyword}}
	case equationWord:
	default:
		broken.Names = p.tokens[start:p.at]
	}
	return []Node{broken}
}

func (p *parser) resynchronise(start int) {
	p.at = max(p.at, start+1)
	if p.peek().Text != "" && p.tokens[p.at-1].Text == "." {
		return
	}
	for depth := depthOf(p.tokens[start:p.at]); !p.done(); p.at++ {
		t := p.peek()
		if t.StartsLine && keywords[t.Text] != notKeyword && (t.Text != "}" || depth <= 0) || t.Text == "}" && depth == 0 {
			return
		}
		depth += nesting(t.Text)
	}
}

func depthOf(tokens Tokens) int {
	depth := 0
	for _, t := range tokens {
		if t.Text == "{" || t.Text == "}" {
			depth += nesting(t.Text)
		}
	}
	return depth
}

func (p *parser) done() bool { return p.at >= len(p.tokens) }

func (p *parser) peek() Token { return p.ahead(0) }

// ahead returns a later token, or an empty one at the end of the file.
func (p *parser) ahead(n int) Token {
	if p.at+n >= len(p.tokens) {
		return Token{Offset: len(p.text), StartsLine: true}
	}
	return p.tokens[p.at+n]
}

func (p *parser) next() Token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens))
	return t
}

func (p *parser) last() Token { return p.tokens[p.at-1] }

func (p *parser) accept(text string) bool {
	if p.peek().Text != text {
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

// name reads a word that is no punctuation and does not open a new statement.
func (p *parser) name(what string) Token {
	if !p.atName() {
		p.unexpected(what)
	}
	return p.next()
}

func (p *parser) atName() bool {
	t := p.peek()
	switch t.Text {
	case "", ".", ":", "::", "->", "<":
		return false
	}
	return !strings.Contains(punctuation, t.Text) && (!t.StartsLine || keywords[t.Text] == notKeyword)
}

// unexpected blames the next token or, if that opens a line, the one before:
// the slip is then at the end of the line that the user was typing.
func (p *parser) unexpected(wanted string) {
	if t := p.peek(); t.StartsLine && p.at > 0 {
		p.fail(p.last().Span(), "expected %s after `%s`", wanted, source.Excerpt(p.last().Text, 40))
	}
	p.fail(p.peek().Span(), "expected %s, found `%s`", wanted, source.Excerpt(p.peek().Text, 40))
}

func (p *parser) fail(span source.Span, format string, args ...any) {
	p.report(span, format, args...)
	panic(abandoned{})
}

func (p *parser) report(span source.Span, format string, args ...any) {
	p.diagnostics = append(p.diagnostics, *source.Errorf(span, source.Syntax, format, args...))
}

// offer gives the latest diagnostic a fix that inserts a text.
func (p *parser) offer(title string, offset int, text string) {
	p.diagnostics[len(p.diagnostics)-1].With(title, source.Span{Start: offset, End: offset}, text)
}

func (p *parser) gluedPeriod(word Token) {
	p.report(word.Span(), "`%s` is one word: the period needs a space before it", word.Text)
	p.offer("Add the space", word.Span().End-1, " ")
	panic(abandoned{})
}

// notRun says that the next command has a result or an effect which is not worked out.
func (p *parser) notRun() {
	p.diagnostics = append(p.diagnostics, *source.Hintf(p.peek().Span(), source.Undecided, "undecided: `%s` is not run", p.peek().Text))
}

func (p *parser) extentFrom(start int) Extent { return Extent(p.tokens[start:p.at].Span()) }

// untilPeriod reads the rest of a statement that must end with a period. If
// the period is missing, the interpreter swallows the next statement without a
// word; here that is an error, and both statements survive.
func (p *parser) untilPeriod(what string) Tokens {
	start := p.at
	var open []Token
	for ; !p.done() && !p.atStatement(len(open)); p.at++ {
		switch t := p.peek(); {
		case t.Text == "." && len(open) == 0:
			p.at++
			return p.tokens[start : p.at-1]
		case t.Text == "(" || t.Text == "{":
			open = append(open, t)
		case t.Text == ")" && len(open) == 0:
			p.at++
			p.fail(t.Span(), "this `)` closes nothing")
		case t.Text == ")" || t.Text == "}":
			open = open[:len(open)-1]
		}
	}
	switch last := p.last(); {
	case len(open) > 0:
		p.fail(open[0].Span(), "this `%s` is never closed", open[0].Text)
	case strings.HasSuffix(last.Text, "."):
		p.gluedPeriod(last)
	case p.at == start:
		p.unexpected("a term")
	default:
		swallowed := ""
		if !p.done() && p.peek().Text != "}" {
			swallowed = ", or CafeOBJ takes the `" + p.peek().Text + "` after it for part of it"
		}
		p.report(last.Span(), "the %s needs a period after `%s`%s", what, source.Excerpt(last.Text, 40), swallowed)
		p.offer("Add the period", last.Span().End, " .")
		p.flawed = true
	}
	return p.tokens[start:p.at]
}

// atStatement reports whether a term runs into the next statement. Words such
// as open, close and red also name constants, so their neighbours decide.
func (p *parser) atStatement(depth int) bool {
	t := p.peek()
	if t.Text == "}" {
		return depth == 0 || t.StartsLine && p.last().Text == "."
	}
	if !t.StartsLine && p.last().Text != "." || keywords[t.Text] == notKeyword || keywords[t.Text] == toolWord {
		return false
	}
	if t.Text == "[" || t.Text == "*" || t.Text == "in" {
		return false
	}
	following := p.ahead(1)
	if following.Text == "(" && following.Offset == t.Span().End && keywords[t.Text] != equationWord && keywords[t.Text] != reduceWord {
		return false
	}
	switch following.Text {
	case ")", ",", "=", "if", "then", "else", "fi", "and", "or", "implies":
		return false
	case ".":
		return t.Text == "close" && !awaitsOperand(p.last().Text)
	}
	// A constant does not open a line with more of a statement after it.
	return !awaitsOperand(p.last().Text) || !following.StartsLine && keywords[t.Text] != closeWord || t.Text == "close" && keywords[following.Text] != notKeyword || following.Text == ""
}

func awaitsOperand(word string) bool {
	switch word {
	case "=", "(", ",", "if", "then", "else", "and", "or", "implies", "not":
		return true
	}
	return false
}

// skipLine passes over a command that ends with its line, or with the bracket
// that it opens.
func (p *parser) skipLine() {
	p.at++
	for depth := 0; !p.done(); p.at++ {
		t := p.peek()
		if t.StartsLine && (depth <= 0 && t.Text != "{" || opensItem(t.Text)) {
			return
		}
		depth += nesting(t.Text)
	}
}
