package scenario

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"lemmata/analysis/source"
)

// token is a word, a number or a symbol. The end of a declaration has no text.
type token struct {
	text string
	source.Span
}

const label = `\p{Ll}[\pL\pM\pN_]*(?:\.\p{Ll}[\pL\pM\pN_]*)*`

var lexeme = regexp.MustCompile(`^(?:[\s\pZ]+|//[^\r\n]*|/\*|` + label + `|[\pL\pM\pN_]+|"[^"\r\n]*"|->|\|\||&&|\+\+|.)`)

func (t token) first() rune {
	r, _ := utf8.DecodeRuneInString(t.text)
	return r
}

func (t token) isName() bool  { return unicode.IsUpper(t.first()) }
func (t token) isEvent() bool { return unicode.IsLetter(t.first()) && !t.isName() }

// scan returns the tokens of the file, and apart from them its line comments.
func (r *reader) scan() (tokens, comments []token) {
	for at, text := 0, r.file.Text; at < len(text); {
		t := token{text: lexeme.FindString(text[at:])}
		t.Span = source.Span{Start: at, End: at + len(t.text)}
		switch at = t.End; {
		case strings.TrimSpace(t.text) == "":
		case strings.HasPrefix(t.text, "//"):
			comments = append(comments, t)
		case t.text == "/*":
			_, rest, closed := strings.Cut(text[at:], "*/")
			if at = len(text) - len(rest); !closed {
				r.report(source.Errorf(t.Span, source.Syntax, "this comment has no `*/`"))
			}
		default:
			tokens = append(tokens, t)
		}
	}
	return tokens, comments
}

// parser reads the tokens of one declaration. After a syntax error it has none left.
type parser struct {
	*reader
	tokens []token
	last   token
	// broken is set by any error, and stopped by one that ends the reading.
	broken, stopped bool
}

func (p *parser) peek(ahead int) token {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return token{Span: p.last.Span}
}

func (p *parser) next() token {
	t := p.peek(0)
	if len(p.tokens) > 0 {
		p.last, p.tokens = t, p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	return p.peek(0).text == text && p.next().text == text
}

func (p *parser) expect(text string) {
	if t := p.peek(0); !p.accept(text) {
		p.stop(p.expected("`"+text+"`").Suggest(t.text, func(yield func(string) bool) { yield(text) }))
	}
}

func (p *parser) expected(what string) *source.Diagnostic {
	switch t := p.peek(0); {
	case t.text == "":
		return source.Errorf(t.Span, source.Syntax, "expected %s after this", what)
	case !utf8.ValidString(t.text):
		return source.Errorf(t.Span, source.Syntax, "this is not UTF-8: save the file in that encoding")
	default:
		return source.Errorf(t.Span, source.Syntax, "expected %s, not %q", what, source.Excerpt(t.text, 40))
	}
}

func (p *parser) name(of string) token {
	if !p.peek(0).isName() {
		p.stop(p.expected(of + ", which starts in upper case"))
	}
	return p.next()
}

func (p *parser) event() string {
	if !p.peek(0).isEvent() {
		p.stop(p.expected("an event, which starts in lower case"))
	}
	t := p.next()
	if p.events[t.text] = true; p.peek(0).text == "[" {
		p.passOver(t.Span, "an event with an index")
	}
	return t.text
}

// fail reports an error after which the declaration can still be read.
func (p *parser) fail(d *source.Diagnostic) {
	if p.broken = true; !p.stopped {
		p.report(d)
	}
}

func (p *parser) stop(d *source.Diagnostic) {
	p.fail(d)
	// What is skipped may define a process.
	for p.stopped = true; len(p.tokens) > 0; p.next() {
		if p.atProcess() {
			p.unread[p.peek(0).text] = true
		}
	}
}

func (p *parser) passOver(span source.Span, what string) {
	p.stop(source.Hintf(span, source.Undecided, "%s is passed over", what))
}
