package advice

// Learned is what the learner has found in a specification or a table of facts.
type Learned struct {
	// Name is that of the module, the theory or the file.
	Name string `json:"name"`
	// States counts the states, or the facts, that it has learned from.
	States int `json:"states"`
	// Patterns together describe every one of those states.
	Patterns []string `json:"patterns"`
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
}
