// Package scenario reads triggered scenarios from .lts files, in the syntax of
// the Modal Transition System Analyser (MTSA).
package scenario

import (
	"slices"

	"lemmata/analysis/source"
)

// Specification is what a file declares. A declaration with an error is left
// out, and so is all that uses it.
type Specification struct {
	Fluents   []*Fluent
	Scenarios []*Scenario
	// The last composite has no name if some scenarios are in no other.
	Composites  []*Composite
	Traces      []Trace
	Diagnostics []source.Diagnostic
	// Names has the place of each declared name.
	Names map[string]source.Span
}

// Fluent is a proposition that events switch.
type Fluent struct {
	Name      string
	On, Off   []string
	Initially bool
}

// After returns the value that follows an event.
func (f *Fluent) After(before bool, event string) bool {
	return slices.Contains(f.On, event) || before && !slices.Contains(f.Off, event)
}

// Formula is a fluent, or else a conjunction or a disjunction of its parts.
type Formula struct {
	Fluent               *Fluent
	Parts                []Formula
	Disjunction, Negated bool
}

// Holds evaluates the formula.
func (f Formula) Holds(value func(*Fluent) bool) bool {
	if f.Fluent != nil {
		return value(f.Fluent) != f.Negated
	}
	decided := slices.ContainsFunc(f.Parts, func(part Formula) bool { return part.Holds(value) == f.Disjunction })
	return (decided == f.Disjunction) != f.Negated
}

// Condition is a named formula.
type Condition struct {
	Name string
	Formula
}

// Item is a message from its first instance to its second, or else a condition
// on its instances.
type Item struct {
	Message   string
	Condition *Condition
	Instances []string
}

// Scenario says that after its prechart the main chart must happen, if it is
// universal, or else that it can.
type Scenario struct {
	Name                           string
	Universal                      bool
	Instances                      []string
	Conditions                     []*Condition
	Prechart, Mainchart, Restricts []Item
	Span                           source.Span
}

// Fluents returns those that the conditions use.
func (s *Scenario) Fluents() (fluents []*Fluent) {
	var visit func(Formula)
	visit = func(f Formula) {
		if f.Fluent != nil && !slices.Contains(fluents, f.Fluent) {
			fluents = append(fluents, f.Fluent)
		}
		for _, part := range f.Parts {
			visit(part)
		}
	}
	for _, c := range s.Conditions {
		visit(c.Formula)
	}
	return fluents
}

// Messages returns those of the charts and the restricted ones.
func (s *Scenario) Messages() []Item {
	return slices.DeleteFunc(slices.Concat(s.Prechart, s.Mainchart, s.Restricts), func(item Item) bool { return item.Condition != nil })
}

// Scope returns the events that the scenario observes, sorted.
func (s *Scenario) Scope() (events []string) {
	for _, item := range s.Messages() {
		events = append(events, item.Message)
	}
	for _, f := range s.Fluents() {
		events = append(append(events, f.On...), f.Off...)
	}
	slices.Sort(events)
	return slices.Compact(events)
}

// Composite is a merge of distinct scenarios.
type Composite struct {
	Name      string
	Scenarios []*Scenario
	// Mentions has, for each scenario, the name that brings it in.
	Mentions []source.Span
	// Span is the whole declaration, and End is where another operand can go.
	Span source.Span
	End  int
}

// Trace is a comment that accepts or rejects a sequence of events.
type Trace struct {
	Accepted bool
	// Composite is empty if the trace is about all of them.
	Composite string
	Events    []string
	Span      source.Span
}
