package advice

import "lemmata/server/advice/diagram"

// ModelKind is what a model shows.
type ModelKind string

// The kinds.
const (
	OfProcess   ModelKind = "process"
	OfScenarios ModelKind = "scenarios"
	OfLemmas    ModelKind = "lemmas"
)

// Model is something to draw, or the result of comparing two programs.
// It has only the fields that apply.
type Model struct {
	// Kind is empty for the programs of a .gkat file.
	Kind ModelKind `json:"kind,omitempty"`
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

// Dependencies draws an arrow from each lemma to those that its proof rests on.
// One that is proved has a double border, and any other says how far it is.
func Dependencies(invariants []Invariant) Model {
	graph, numbers := &diagram.Graph{}, map[string]int{}
	for i, invariant := range invariants {
		node := diagram.Node{Label: invariant.Name, Accepting: invariant.Status == "proved"}
		if !node.Accepting {
			node.Label += " (" + invariant.Status + ")"
		}
		graph.Nodes, numbers[invariant.Name] = append(graph.Nodes, node), i
	}
	for i, invariant := range invariants {
		for _, name := range invariant.RestsOn {
			if other, listed := numbers[name]; listed && other != i {
				graph.Edges = append(graph.Edges, diagram.Edge{From: i, To: other})
			}
		}
	}
	return Model{Kind: OfLemmas, Name: "which lemma rests on which", Diagram: graph}
}
