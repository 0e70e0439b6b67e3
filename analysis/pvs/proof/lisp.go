// Package proof reads what PVS users keep of their proofs: .prf files,
// ProofLite scripts and printed sequents.
//
// Both kinds of proof become a [Strategy], which is Lisp data. It is only ever
// read, never run.
package proof

import (
	"fmt"
	"strings"

	"lemmata/analysis/source"
)

// maxNesting bounds how deeply forms may nest. Each step of a saved proof
// nests twice.
const maxNesting = 200_000

// Form is a Lisp atom, string or list.
type Form struct {
	// Text is an atom or a string as it is written. It is empty for a list.
	Text  string
	Items []Form
	Span  source.Span
}

func list(items ...Form) Form { return Form{Items: items} }

// IsString reports whether the form is a string.
func (f Form) IsString() bool { return strings.HasPrefix(f.Text, `"`) }

var (
	unescapeString = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	unescapeSymbol = strings.NewReplacer(`\\`, `\`, `\|`, "|", `|`, "", `\`, "")
)

// Value returns a string or a symbol without its quotes, bars and escapes.
func (f Form) Value() string {
	if f.IsString() {
		return unescapeString.Replace(f.Text[1 : len(f.Text)-1])
	}
	return unescapeSymbol.Replace(f.Text)
}

// Head returns the command that a list applies, in lower case, or "".
func (f Form) Head() string {
	if len(f.Items) == 0 || f.Items[0].Text == "" || f.Items[0].IsString() {
		return ""
	}
	head := f.Items[0].Text
	if first := head[0] | 0x20; first < 'a' || first > 'z' && head[0] != '|' {
		return ""
	}
	return strings.ToLower(strings.Trim(head, "|"))
}

// String returns the form on one line.
func (f Form) String() string {
	if f.Text != "" {
		return strings.Join(strings.FieldsFunc(f.Text, func(r rune) bool { return r == '\n' || r == '\r' }), " ")
	}
	var text strings.Builder
	for i, item := range f.Items {
		// A prefix such as ' or # stays with the list that it touches.
		if i > 0 && (item.Span.Start == 0 || item.Span.Start != f.Items[i-1].Span.End) {
			text.WriteByte(' ')
		}
		text.WriteString(item.String())
	}
	return "(" + text.String() + ")"
}

// reader reads forms. After an error it is at the end of the text.
type reader struct {
	text    string
	at      int
	depth   int
	problem *source.Diagnostic
}

func (r *reader) fail(at int, message string) {
	if r.problem == nil {
		r.problem = source.Errorf(source.Span{Start: at, End: min(at+1, len(r.text))}, source.Syntax, "%s", message)
	}
	r.at = len(r.text)
}

// peek returns the first byte of the next token, or 0 at the end.
func (r *reader) peek() byte {
	text, at := r.text, r.at
	for at < len(text) && text[at] <= ' ' {
		// Most of a .prf file is indentation.
		if at++; at+8 <= len(text) && text[at:at+8] == "        " {
			at += 8
		}
	}
	if r.at = at; at == len(text) {
		return 0
	}
	return text[at]
}

// skipTo moves to the next of some characters, or to the end.
func (r *reader) skipTo(characters string) {
	if length := strings.IndexAny(r.text[r.at:], characters); length >= 0 {
		r.at += length
	} else {
		r.at = len(r.text)
	}
}

// open enters the list that comes next, if one does.
func (r *reader) open() bool {
	if r.peek() != '(' {
		return false
	}
	if r.depth++; r.depth > maxNesting {
		r.fail(r.at, fmt.Sprintf("parentheses may nest %d deep at most", maxNesting))
		return false
	}
	r.at++
	return true
}

// more reports whether the list that was opened at start goes on, and leaves it if not.
func (r *reader) more(start int) bool {
	switch r.peek() {
	case 0:
		r.fail(start, "this `(` is never closed")
	case ')':
		r.at++
		r.depth--
	default:
		return true
	}
	return false
}

// word passes over an atom or a string.
func (r *reader) word() {
	text, start := r.text, r.at
	var closing byte
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case closing != 0:
			if c == '"' && closing == c {
				r.at = at + 1
				return
			} else if c == closing {
				closing = 0
			}
		case c == '|', c == '"' && at == start:
			closing = c
		case c <= ' ' || c == '(' || c == ')' || c == '"':
			if r.at = at; at == start {
				r.fail(at, "this `)` closes nothing")
			}
			return
		}
	}
	if r.at = len(text); closing != 0 {
		r.fail(start, "this `"+string(closing)+"` is never closed")
	}
}

func (r *reader) form() (f Form) {
	r.peek()
	start := r.at
	if r.open() {
		for r.more(start) {
			f.Items = append(f.Items, r.form())
		}
	} else if r.word(); r.problem == nil {
		f.Text = r.text[start:r.at]
	}
	f.Span = source.Span{Start: start, End: r.at}
	return f
}

// skip is form without the result.
func (r *reader) skip() {
	if start := r.at; r.open() {
		r.skipRest(start)
	} else {
		r.word()
	}
}

func (r *reader) skipRest(start int) {
	for r.more(start) {
		r.skip()
	}
}
