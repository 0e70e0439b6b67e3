package advice

import (
	"context"

	"lemmata/analysis/source"
)

// Subject is a transition system that a file declares, or has proofs about.
type Subject interface {
	Name() string
	// Heading returns the place for actions on it as a whole, if the file has one.
	Heading() (source.Span, bool)
	// Examination searches its reachable states, and Diagnostics returns what that has
	// to tell the file so far.
	Examination() Task
	Diagnostics() []source.Diagnostic
	// Lesson finds its patterns and invariants. Learn waits for that, and Additions
	// offers to declare what it has found by now.
	Lesson() Task
	Learn(context.Context) (*Learned, error)
	Additions(context.Context) []Suggestion
}

// Learned is what the learner has found in a specification or a table of facts.
type Learned struct {
	// Name is that of the module, the theory or the file.
	Name string `json:"name"`
	// States counts the states, or the facts, that it has learned from.
	States int `json:"states"`
	// Patterns together describe every one of those states.
	Patterns []string `json:"patterns"`
	// Table has them for a reader: a heading, and then a row for each.
	Table [][]string `json:"table,omitempty"`
	// Definitions are the lines that declare the predicates which have been invented.
	Definitions []string `json:"definitions,omitempty"`
	// Invariants come most useful first.
	Invariants []Finding `json:"invariants"`
	// Notes say what limited the search.
	Notes []string `json:"notes,omitempty"`
}

// Finding is a conjecture of the learner's.
type Finding struct {
	Text string `json:"text"`
	// Status is "tested" or "proved".
	Status string `json:"status"`
	// States counts those in which it was evaluated to true.
	States int `json:"states,omitempty"`
}
