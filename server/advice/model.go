package advice

import "lemmata/server/advice/diagram"

// Model is control flow that has been learned, or the result of comparing two.
// It has only the fields that apply.
type Model struct {
	// Name tells it from the other models of its file.
	Name string `json:"name,omitempty"`
	// Equivalent is nil if nothing was compared. If it is false, Witness says how they differ.
	Equivalent *bool  `json:"equivalent,omitempty"`
	Witness    string `json:"witness,omitempty"`
	Program    string `json:"program,omitempty"`
	// Queries counts the learner's membership queries, and Hypotheses its equivalence queries.
	Queries    int            `json:"queries,omitempty"`
	Hypotheses int            `json:"hypotheses,omitempty"`
	Diagram    *diagram.Graph `json:"diagram,omitempty"`
	// Notes say what is missing, and why.
	Notes []string `json:"notes,omitempty"`
}

// Differs reports whether two things were compared, and are not equivalent.
func (m Model) Differs() bool { return m.Equivalent != nil && !*m.Equivalent }
