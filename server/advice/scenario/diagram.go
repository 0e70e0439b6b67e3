package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
	"lemmata/learner/vacuity/mts"
	"lemmata/server/advice"
	"lemmata/server/advice/diagram"
)

// MaxDrawn is the most states that a diagram has.
const MaxDrawn = 100

// Diagram draws the modal transition system of a scenario or a composite, or
// without a name that of the file's last composite. Maybe steps are dashed, and
// a state is marked with the scenarios that it triggers. If there are more than
// MaxDrawn states, the graph is partial: it has those nearest to the initial one.
func Diagram(ctx context.Context, file *source.File, name string) (graph *diagram.Graph, partial bool, err error) {
	scenarios, err := named(scenario.Read(file), name)
	if err != nil {
		return nil, false, err
	}
	merged, err := mts.NewMerger(ctx).Merge(scenarios)
	if err != nil {
		return nil, false, err
	}
	if len(merged.Clash) > 0 {
		return nil, false, errors.New(clashOf(merged))
	}
	system, err := merged.System(MaxDrawn)
	if err != nil {
		return nil, false, err
	}
	graph = &diagram.Graph{}
	for i, triggered := range system.Triggered {
		label := strings.TrimSpace(fmt.Sprint(i, " ", strings.Join(namesOf(triggered), ", ")))
		graph.Nodes = append(graph.Nodes, diagram.Node{Label: label, Initial: i == 0, Marked: len(triggered) > 0})
	}
	// Steps that differ only in their event share an arrow.
	arrows := map[diagram.Edge]int{}
	for _, step := range system.Steps {
		edge := diagram.Edge{From: step.From, To: step.To, Dashed: !step.Required}
		if i, drawn := arrows[edge]; drawn {
			graph.Edges[i].Label += ", " + step.Event
			continue
		}
		arrows[edge] = len(graph.Edges)
		edge.Label = step.Event
		graph.Edges = append(graph.Edges, edge)
	}
	return graph, system.Partial, nil
}

// models draws each composite. A note stands for one that cannot be drawn.
func models(ctx context.Context, file *source.File, specification *scenario.Specification) (all []advice.Model, _ error) {
	for _, composite := range specification.Composites {
		graph, partial, err := Diagram(ctx, file, composite.Name)
		model := advice.Model{Kind: advice.OfScenarios, Name: composite.Name, Diagram: graph}
		if err != nil {
			model.Notes = []string{"no diagram: " + err.Error()}
		} else if partial {
			model.Notes = []string{fmt.Sprintf("only the first %d states are drawn", MaxDrawn)}
		}
		all = append(all, model)
	}
	return all, context.Cause(ctx)
}

func named(specification *scenario.Specification, name string) ([]*scenario.Scenario, error) {
	for _, composite := range slices.Backward(specification.Composites) {
		if name == "" || composite.Name == name {
			return composite.Scenarios, nil
		}
	}
	for _, s := range specification.Scenarios {
		if s.Name == name {
			return []*scenario.Scenario{s}, nil
		}
	}
	return nil, fmt.Errorf("no %s can be read", strings.TrimSpace("scenario or composite "+name))
}
