package proof

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Saved is the entry of one formula in a .prf file.
type Saved struct {
	Theory, Formula string
	// Strategy is the default proof.
	Strategy Strategy
	// Uses lists the formulas that PVS noted when it ran the proof. The list may
	// be absent or stale, but it tells namesakes apart.
	Uses []Reference
	// OtherFinished is set if a proof besides the default one is finished.
	OtherFinished bool
}

// ReadSaved reads a .prf file in any of its forms, leaving out the proofs of
// TCCs. If the file is damaged, it returns what came before, and an error.
func ReadSaved(text string) (entries []Saved, err error) {
	r := reader{text: text}
	for r.peek() != 0 {
		start := r.at
		if r.peek() == ';' {
			r.skipTo("\r\n")
			continue
		}
		if !r.open() {
			r.fail(start, "a theory's proofs must start with `(`")
			break
		}
		theory := r.form().Value()
		for r.more(start) {
			if entry, ok := r.entry(); ok && r.problem == nil {
				entry.Theory = theory
				entries = append(entries, entry)
			}
		}
	}
	if r.problem != nil {
		err = fmt.Errorf("line %d: %s", 1+strings.Count(text[:r.problem.Span.Start], "\n"), r.problem.Message)
	}
	return entries, err
}

// entry reads `(name index proof...)`, or the oldest form `(name "" command children)`.
func (r *reader) entry() (entry Saved, ok bool) {
	start := r.at
	if !r.open() {
		r.skip()
		return entry, false
	}
	if entry.Formula = r.form().Value(); strings.Contains(entry.Formula, "_TCC") {
		r.skipRest(start)
		return entry, false
	}
	if r.peek() == '"' {
		entry.Strategy = turned(r.nodeRest(start))
		return entry, true
	}
	chosen := 0
	for n := 0; r.more(start); {
		if r.peek() != '(' {
			chosen, _ = strconv.Atoi(r.form().Text)
			continue
		}
		strategy, uses := r.proof()
		if n == chosen || n == 0 {
			strategy, entry.Strategy, entry.Uses = entry.Strategy, strategy, uses
		}
		entry.OtherFinished = entry.OtherFinished || IsFinished(strategy.Steps())
		n++
	}
	return entry, true
}

// proof reads a list whose number of fields has changed over the years. The
// first that is a list is the script, and the second the dependencies.
func (r *reader) proof() (strategy Strategy, uses []Reference) {
	start, lists := r.at, 0
	for r.open(); r.more(start); {
		switch field := r.at; {
		case lists > 1 || !r.open():
			r.skip()
		case lists == 0:
			strategy, lists = turned(r.nodeRest(field)), 1
		default:
			uses, lists = r.dependencies(field), 2
		}
	}
	return strategy, uses
}

// nodeRest reads the rest of `(label command (children...) extra)`, backwards: see join.
func (r *reader) nodeRest(start int) Strategy {
	var command Form
	var children []Strategy
	for lists := 0; r.more(start); {
		switch field := r.at; {
		case r.peek() != '(' || lists > 1:
			r.skip()
		case lists == 0:
			command, lists = r.form(), 1
		default:
			lists = 2
			for r.open(); r.more(field); {
				if child := r.at; r.open() {
					children = append(children, r.nodeRest(child))
				} else {
					r.skip()
				}
			}
		}
	}
	return join(command, children)
}

// join writes a command and the proofs of its goals as a strategy. To keep a
// long proof linear, sequences are built backwards and turned by the caller.
func join(command Form, children []Strategy) Strategy {
	switch {
	case command.Head() == "":
		return nil
	case len(children) == 0:
		return Strategy{command}
	case len(children) == 1:
		return append(children[0], command)
	}
	branches := make([]Form, len(children))
	for i, child := range children {
		branches[i] = turned(child).Form()
	}
	return Strategy{list(Form{Text: "spread"}, command, list(branches...))}
}

func turned(s Strategy) Strategy {
	slices.Reverse(s)
	return s
}

// Form returns the strategy as one form.
func (s Strategy) Form() Form {
	switch len(s) {
	case 0:
		return list(Form{Text: "postpone"})
	case 1:
		return s[0]
	}
	return list(append([]Form{{Text: "then"}}, s...)...)
}

// dependencies reads the rest of a list of `(name kind type theory library)`.
func (r *reader) dependencies(start int) (uses []Reference) {
	for r.more(start) {
		item := r.at
		if !r.open() {
			r.skip()
			continue
		}
		var fields [5]string
		for n := 0; r.more(item); n++ {
			from := r.at
			if r.skip(); n < len(fields) {
				fields[n] = r.text[from:r.at]
			}
		}
		if r.problem == nil && (strings.EqualFold(fields[1], "formula-decl") || strings.HasSuffix(strings.ToLower(fields[1]), "judgement")) {
			value := func(n int) string { return Form{Text: fields[n]}.Value() }
			use := Reference{Name: value(0), Theory: value(3), Library: path.Base(value(4))}
			if strings.EqualFold(use.Library, "nil") {
				use.Library = ""
			}
			uses = append(uses, use)
		}
	}
	return uses
}
