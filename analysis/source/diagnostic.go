package source

import (
	"fmt"
	"strings"
	"unicode"
)

// Severity says how much a diagnostic matters. The values are those of LSP.
type Severity int

// The severities, gravest first.
const (
	Error Severity = iota + 1
	Warning
	Info
	Hint
)

func (s Severity) String() string { return [...]string{"", "error", "warning", "info", "hint"}[s] }

// Code names a kind of diagnostic. Scripts rely on the spelling.
type Code string

// The codes; docs/reference.md says what each means.
const (
	Syntax      Code = "syntax"
	UnknownName Code = "unknown-name"
	OpenGoal    Code = "open-goal"
	Undecided   Code = "undecided"

	MissingCase     Code = "missing-case"
	UnprovedLemma   Code = "unproved-lemma"
	UnsoundStep     Code = "unsound-step"
	DeadAssumption  Code = "dead-assumption"
	MissingEquation Code = "missing-equation"

	FalseInvariant Code = "false-invariant"
	Vacuous        Code = "vacuous"
	DeadTransition Code = "dead-transition"
	Inconsistent   Code = "inconsistent"
	WrongProgram   Code = "wrong-program"
)

// Diagnostic is a message about a span of one file.
type Diagnostic struct {
	Span     Span
	Severity Severity
	Code     Code
	Message  string
	// Fix has no title unless there is just one way to mend it.
	Fix Fix
}

// Fix replaces a span of the diagnostic's own file, or of another.
type Fix struct {
	Title string
	Other *File
	Span  Span
	Text  string
}

// With returns the diagnostic with a fix in its own file.
func (d *Diagnostic) With(title string, span Span, text string) *Diagnostic {
	d.Fix = Fix{Title: title, Span: span, Text: text}
	return d
}

// Errorf returns an error diagnostic.
func Errorf(span Span, code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Span: span, Severity: Error, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning diagnostic.
func Warningf(span Span, code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Span: span, Severity: Warning, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Hintf returns a diagnostic about something that need not be wrong.
func Hintf(span Span, code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Span: span, Severity: Hint, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Shifted returns copies of diagnostics moved by delta bytes, which lets a
// cached result follow its text down the file.
func Shifted(diagnostics []Diagnostic, delta int) []Diagnostic {
	moved := make([]Diagnostic, len(diagnostics))
	for i, d := range diagnostics {
		if d.Span = d.Span.Shift(delta); d.Fix.Title != "" && d.Fix.Other == nil {
			d.Fix.Span = d.Fix.Span.Shift(delta)
		}
		moved[i] = d
	}
	return moved
}

// Excerpt puts text on one line of at most limit characters, for a message. No
// control character is left for a terminal to obey.
func Excerpt(text string, limit int) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}
