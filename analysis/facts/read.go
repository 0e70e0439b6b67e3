// Package facts reads ground Prolog facts, and infers the types of their
// columns. It runs nothing: directives and rules are passed over.
package facts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// Limits on a file.
const (
	maxNesting = 100
	maxArity   = 16
	maxErrors  = 100
)

// File is what a text says.
type File struct {
	Facts []Fact
	// Diagnostics are in the order of the file.
	Diagnostics []source.Diagnostic
}

// Fact is a predicate applied to constants, each in one spelling for its value.
type Fact struct {
	Name      string
	Arguments []string
}

// omission is a kind of clause that is passed over. The first of each gets a hint.
type omission string

const (
	directive omission = "directives are not run"
	rule      omission = "rules are not run"
	general   omission = "a fact with a variable is not read"
	shapeless omission = "a fact is read only if it is a name with 1 to 16 arguments"
)

var perl = regexp.MustCompile(`(?m)\A#!.*perl|^\s*(use [\w:.]+.*;|(my|our) [$@%(]|package [\w:]+;|sub \w+\s*\{|print\b.*;)|\$\w+.*[;{]\s*$`)

type reader struct {
	File
	text string
	// next is the token at hand, and end is where the one before it ended.
	next token
	end  int
	// spelling has the tokens of the clause so far.
	spelling    []byte
	hasVariable bool
	errors      int
	omitted     map[omission]int
	first       map[omission]source.Span
}

// Read parses a file. An error costs only the clause that it is in.
func Read(file *source.File) *File {
	r := &reader{text: file.Text, next: scan(file.Text, 0), omitted: map[omission]int{}, first: map[omission]source.Span{}}
	for r.next.kind != endOfFile {
		start := r.next.Start
		if failure := r.clause(); failure != nil {
			r.report(failure)
			r.recover(start)
		}
	}
	if r.errors > len(r.Facts) && perl.MatchString(file.Text) {
		return &File{Diagnostics: []source.Diagnostic{*source.Hintf(file.LineSpan(1), source.Undecided, "this looks like Perl, not Prolog, and is not read")}}
	}
	for why, count := range r.omitted {
		message := string(why)
		if count > 1 {
			message += fmt.Sprintf(": this and %d more are passed over", count-1)
		}
		r.Diagnostics = append(r.Diagnostics, *source.Hintf(r.first[why], source.Undecided, "%s", message))
	}
	slices.SortStableFunc(r.Diagnostics, func(a, b source.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return &r.File
}

func (r *reader) report(failure *source.Diagnostic) {
	if r.errors++; r.errors == maxErrors {
		failure.Message += "; later errors are not shown"
	}
	if r.errors <= maxErrors {
		r.Diagnostics = append(r.Diagnostics, *failure)
	}
}

// recover goes past the next full stop, or to a name that opens a line.
func (r *reader) recover(clause int) {
	for r.next.kind != endOfFile {
		if at := r.next.Start; at > clause && r.next.kind == name && strings.ContainsRune("\r\n", rune(r.text[at-1])) {
			return
		}
		if r.advance().kind == fullStop {
			return
		}
	}
}

func (r *reader) advance() token {
	passed := r.next
	r.next, r.end, r.spelling = scan(r.text, passed.End), passed.End, append(r.spelling, passed.text...)
	return passed
}

func (r *reader) at(texts ...string) bool { return slices.Contains(texts, r.next.text) }

func (r *reader) atNeck() bool { return r.at(":-", "?-", "-->", "=>") }

func (r *reader) clause() *source.Diagnostic {
	r.spelling, r.hasVariable = r.spelling[:0], false
	head := r.next
	if r.atNeck() {
		return r.passOver(directive, head.Span)
	}
	arguments, failure := r.operand(0)
	if failure == nil && r.next.kind == operator && !r.atNeck() {
		arguments, failure = nil, r.operations(0)
	}
	switch span := (source.Span{Start: head.Start, End: r.end}); {
	case failure != nil:
		return failure
	case r.atNeck() || r.at(","):
		return r.passOver(rule, span)
	case r.next.kind != fullStop:
		return r.missingStop()
	case r.hasVariable:
		return r.passOver(general, span)
	case head.kind != name || len(arguments) == 0 || len(arguments) > maxArity:
		return r.passOver(shapeless, span)
	}
	r.advance()
	r.Facts = append(r.Facts, Fact{head.text, arguments})
	return nil
}

// passOver does not parse the rest of a clause, which may use any operators.
func (r *reader) passOver(why omission, span source.Span) *source.Diagnostic {
	for ; r.next.kind != fullStop; r.advance() {
		if r.next.kind == endOfFile || r.next.kind == invalid {
			return r.missingStop()
		}
	}
	r.advance()
	if r.omitted[why]++; r.omitted[why] == 1 {
		r.first[why] = span
	}
	return nil
}

func (r *reader) missingStop() *source.Diagnostic {
	if r.next.kind == invalid || r.next.kind == punctuation {
		return r.expected("`.`")
	}
	here := source.Span{Start: r.end, End: r.end}
	return source.Errorf(here, source.Syntax, "expected `.` to end the clause").With("Add `.`", here, ".")
}

func (r *reader) expected(what string) *source.Diagnostic {
	switch r.next.kind {
	case invalid:
		return source.Errorf(r.next.Span, source.Syntax, "%s", r.next.text)
	case endOfFile:
		return source.Errorf(source.Span{Start: r.end, End: r.end}, source.Syntax, "expected %s before the end of the file", what)
	}
	return source.Errorf(r.next.Span, source.Syntax, "expected %s, not `%s`", what, source.Excerpt(r.text[r.next.Start:r.next.End], 30))
}

// operations reads what follows an operand. Precedence does not matter to a
// constant, which is only ever compared with others.
func (r *reader) operations(depth int) *source.Diagnostic {
	for r.next.kind == operator && (depth > 0 || !r.atNeck()) || r.next.kind == literal && r.next.text[0] == '-' {
		if r.next.kind == operator { // otherwise the sign is the operator
			r.advance()
		}
		if _, failure := r.operand(depth); failure != nil {
			return failure
		}
	}
	return nil
}

// operand reads a term with no infix operator, and returns its arguments.
func (r *reader) operand(depth int) ([]string, *source.Diagnostic) {
	isPrefixed := false
	for ; r.next.kind == operator; r.advance() {
		isPrefixed = true
	}
	switch {
	case r.next.kind == name:
		if r.advance(); r.at("(") && r.next.Start == r.end {
			return r.bracketed(depth)
		} else if r.at("(") {
			gap := source.Span{Start: r.end, End: r.next.Start}
			return nil, source.Errorf(gap, source.Syntax, "nothing may stand between a name and its `(`").With("Remove it", gap, "")
		}
	case r.next.kind == variable || r.next.kind == literal:
		r.hasVariable = r.advance().kind == variable || r.hasVariable
		if r.at("(") {
			return nil, source.Errorf(r.next.Span, source.Syntax, "a predicate's name starts with a small letter, or is in single quotes")
		}
	case r.at("(", "[", "{"):
		return r.bracketed(depth)
	case !isPrefixed:
		return nil, r.expected("a term")
	}
	return nil, nil
}

// bracketed reads terms between commas. It spells them out only at the top.
func (r *reader) bracketed(depth int) (terms []string, _ *source.Diagnostic) {
	if depth == maxNesting {
		return nil, source.Errorf(r.next.Span, source.Syntax, "terms are nested more than %d deep", maxNesting)
	}
	opener := strings.Index("([{", r.advance().text)
	closer := ")]}"[opener : opener+1]
	for more := closer == ")" || !r.at(closer); more; {
		start := len(r.spelling)
		_, failure := r.operand(depth + 1)
		if failure == nil {
			failure = r.operations(depth + 1)
		}
		if failure != nil {
			return nil, failure
		}
		if depth == 0 {
			terms = append(terms, string(r.spelling[start:]))
		}
		if more = r.at(",") || closer != ")" && r.at("|"); more {
			r.advance()
		}
	}
	if !r.at(closer) {
		return nil, r.expected("`,` or `" + closer + "`")
	}
	r.advance()
	return terms, nil
}
