package gkat

import (
	"strings"
	"unicode"

	"lemmata/analysis/source"
)

// cursor is what the readers of both notations share. Each stops at its first error.
type cursor struct {
	// text ends where reading must.
	text string
	// token is the one at hand, which is empty at the end.
	token source.Span
	depth int
}

func (c *cursor) word() string { return c.text[c.token.Start:c.token.End] }

// skipWhile returns the first offset, from one on, whose character fails a test.
func (c *cursor) skipWhile(from int, test func(rune) bool) int {
	return len(c.text) - len(strings.TrimLeftFunc(c.text[from:], test))
}

// isBlank includes the byte-order marks that joining two files leaves.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func isWithinLine(r rune) bool { return r != '\n' && r != '\r' }

func fail(span source.Span, format string, args ...any) {
	panic(source.Errorf(span, source.Syntax, format, args...))
}

// catch, when deferred, receives what fail reports.
func catch(problem **source.Diagnostic) {
	switch caught := recover().(type) {
	case nil:
	case *source.Diagnostic:
		*problem = caught
	default:
		panic(caught)
	}
}

func (c *cursor) expected(what string) {
	if c.word() == "" {
		fail(c.token, "expected %s, but the text ends", what)
	}
	fail(c.token, "expected %s, but found %q", what, source.Excerpt(c.word(), 30))
}

// descend enters one more level of nesting, which ascend leaves.
func (c *cursor) descend() {
	if c.depth++; c.depth > maxNesting {
		fail(c.token, "this is nested more deeply than the limit of %d", maxNesting)
	}
}

func (c *cursor) ascend() { c.depth-- }
