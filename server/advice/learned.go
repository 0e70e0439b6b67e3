package advice

import (
	"context"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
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

// Provable is a subject whose invariants can be proved.
type Provable interface {
	Subject
	// Properties names the invariants that it can see.
	Properties() []string
	// Unsettled names those that some lines of the file declare or define, and that are
	// neither refuted nor, by the audit's verdicts, proved.
	Unsettled(lines source.Span, verdicts func() []Invariant) []string
	// Prove may use the other invariants, or else finds all lemmas by itself. If ctx ends
	// first, it returns what it has.
	Prove(ctx context.Context, property string, usesOthers bool) (*Proof, error)
}

// Provables returns those among the subjects.
func (r *Report) Provables() (provables []Provable) {
	for _, subject := range r.Subjects {
		if provable, ok := subject.(Provable); ok {
			provables = append(provables, provable)
		}
	}
	return provables
}

// Proof is what has come of trying to prove a property.
type Proof struct {
	// Status is "proved", "refuted" or "unknown".
	Status string `json:"status"`
	// Lemmas are those that it rests on, as formulas.
	Lemmas []string `json:"lemmas"`
	// Trace has the actions that lead to a state where it is false.
	Trace []string `json:"trace"`
	// Open counts the goals that are left.
	Open int `json:"open"`
	// Text is the proof score, or the passage that replays the trace. It opens with Summary.
	Text    string `json:"text"`
	Summary string `json:"summary"`
	// Insertion is nil unless Text is a proof score. It puts that below its module, as
	// some later snapshot has the file, and fails if the module has changed.
	Insertion func(*workspace.Snapshot) (source.Edit, error) `json:"-"`
}
