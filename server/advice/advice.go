// Package advice is what lemmata has to say about a file, in any language: its
// goals, and for each the suggestions with their edits.
//
// The packages below this one produce it, and the command line and the language
// server show it. Neither of those knows one language from another.
package advice

import (
	"context"

	"lemmata/analysis/source"
	"lemmata/selectors"
)

// Status is the state of a goal.
type Status string

// The states. Undecided is no kind of open: nothing is known.
const (
	Closed    Status = "closed"
	Open      Status = "open"
	Undecided Status = "undecided"
)

// Goal is something to prove, and whom to ask about it.
type Goal struct {
	Name   string
	Status Status
	// Span is what its diagnostic marks, and Extent what else stands for it.
	// Context is the passage or the script that it is in.
	Span, Extent, Context source.Span
	// Remaining is what is left to show.
	Remaining string
	// Assumptions returns what it may take for granted, as written.
	Assumptions func() []string
	// Adviser is nil if there is nothing to advise on.
	Adviser Adviser
	// ForSequents, unless nil, returns the goal as a prover shows it: one for each
	// sequent in the text.
	ForSequents func(text string) []*Goal
}

// Adviser finds the suggestions for one goal. Goroutines may share it.
type Adviser interface {
	// Preparation is the slow work that known lemmas need, which many goals share.
	// Lesson is all slow work for this goal.
	Preparation() Task
	Lesson() Task
	// Glimpsed is closed once Advise is worth calling, though the preparation goes on.
	Glimpsed() <-chan struct{}
	// Advise is quick, and uses whatever has been prepared.
	Advise(context.Context, Options) (Advice, error)
	// Close returns the best known lemmas that close the goal, or nil. pending
	// has what earlier calls have made rest on what, and gains this call's part.
	Close(ctx context.Context, pending Derivations) *Suggestion
}

// Task is slow work whose results are kept.
type Task struct {
	// Key is comparable, and the same for the same work in any snapshot.
	Key   any
	Title string
	// Done is set if it had been finished when it was asked for.
	Done bool
	Run  func(context.Context) error
}

// Options say what advice is wanted.
type Options struct {
	Selector selectors.Selector
	// Top is how many suggestions will be shown.
	Top int
	// Explain asks for reasons.
	Explain bool
	// Finishes asks for a whole proof of a goal that no lemma closes alone.
	Finishes bool
}

// Advice is what is known about one goal.
type Advice interface {
	// Closable reports whether a known lemma closes the goal.
	Closable() bool
	// Outdated reports whether the preparation has since found something against it.
	Outdated() bool
	// Suggestions returns the best, in order, with what has been learned by now.
	Suggestions(context.Context) []Suggestion
}

// Derivations lists, by name, the lemmas that each lemma is derived from
// without a step of an induction. A cycle among those would prove nothing.
type Derivations map[string][]string

// Kind is what a suggestion does.
type Kind string

// The kinds.
const (
	Lemma      Kind = "lemma"
	Conjecture Kind = "conjecture"
	Split      Kind = "split"
	// Finish replaces a goal by closed ones, and Prove writes the proof of an invariant.
	Finish Kind = "finish"
	Prove  Kind = "prove"
	// Command is a proof command that cites nothing.
	Command Kind = "command"
	// Fix mends what a diagnostic is about.
	Fix Kind = "fix"
)

// Suggestion is one thing to do about a goal.
type Suggestion struct {
	Kind Kind `json:"kind"`
	// Name is that of the lemma, or the one that a conjecture would get.
	Name string `json:"name"`
	// Theory is the theory or module that has, or would get, the lemma.
	Theory string `json:"theory"`
	// Library is "prelude" or the name of a folder, and empty for CafeOBJ.
	Library string `json:"library"`
	// Text is the instance, the formula, the condition or the command.
	Text   string `json:"text"`
	Closes bool   `json:"closes"`
	Title  string `json:"title"`
	// States counts the reachable states in which a conjecture holds.
	States int `json:"states,omitempty"`
	// Importing is the theory that the lemma needs imported.
	Importing string   `json:"importing,omitempty"`
	Reasons   []Reason `json:"reasons,omitempty"`

	// Edits is empty if no edit would be safe.
	Edits []source.Edit `json:"-"`
}

// Shown returns the first few suggestions, and apart from them the commands.
func Shown(all []Suggestion, top int) (best, commands []Suggestion) {
	best = []Suggestion{}
	for _, suggestion := range all {
		if suggestion.Kind == Command {
			commands = append(commands, suggestion)
		} else if len(best) < top {
			best = append(best, suggestion)
		}
	}
	return best, commands
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Name is that of the goal there.
	Name string `json:"name"`
}
