// Package gkat advises on .gkat files, and presents the control flow that is
// learned from a process in any language.
package gkat

import (
	"context"
	"strconv"

	"lemmata/analysis/gkat"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/learner/automata"
	"lemmata/server/advice"
	"lemmata/server/advice/diagram"
)

// Check returns the report on the file at an absolute path.
func Check(snapshot *workspace.Snapshot, path string) (*advice.Report, error) {
	file, err := snapshot.Source(path)
	if err != nil {
		return nil, err
	}
	if _, problem := gkat.Read(file); problem != nil {
		return &advice.Report{File: file, Diagnostics: []source.Diagnostic{*problem}}, nil
	}
	return &advice.Report{File: file, Models: func(ctx context.Context) ([]advice.Model, error) {
		programs, _ := gkat.Read(file) // again, since a report outlives them and they are many times its size
		model, err := modelOf(automata.NewLogic(ctx), programs)
		if err != nil {
			return nil, err
		}
		return []advice.Model{model}, nil
	}}, nil
}

// modelOf learns one program, or compares two.
func modelOf(logic *automata.Logic, programs []*gkat.Program) (model advice.Model, err error) {
	compiled := make([]*automata.Automaton, len(programs))
	for i, program := range programs {
		if compiled[i], err = logic.Compile(program); err != nil {
			return model, err
		}
	}
	if len(compiled) == 1 {
		teacher, err := compiled[0].Teacher(automata.Finite)
		if err != nil {
			return model, err
		}
		learned, err := logic.Learn(teacher)
		if err != nil {
			return model, err
		}
		return Present(learned, automata.Finite), nil
	}
	difference, err := automata.Compare(compiled[0], compiled[1], automata.Finite)
	if model.Equivalent = new(difference == nil); difference != nil {
		model.Witness = difference.Explain("the first", "the second")
	}
	return model, err
}

// Present returns a learned automaton as a diagram and as a program. A note
// stands for either if it cannot be had.
func Present(learned *automata.Learned, mode automata.Mode) advice.Model {
	model := advice.Model{Queries: learned.Queries, Hypotheses: learned.Rounds}
	var err error
	if model.Diagram, err = draw(learned.Automaton); err != nil {
		model.Notes = append(model.Notes, "no diagram: "+err.Error())
	}
	switch program, err := learned.Program(mode); {
	case err != nil:
		model.Notes = append(model.Notes, "no while-program: "+err.Error())
	case program == nil:
		model.Notes = append(model.Notes, "no while-program was found: the control flow seems to need a jump")
	default:
		model.Program = program.String()
	}
	return model
}

// draw makes a state accepting if it always accepts. One that does so under a
// guard has a dashed edge to an end.
func draw(a *automata.Automaton) (*diagram.Graph, error) {
	transitions, err := a.Transitions()
	if err != nil {
		return nil, err
	}
	g := &diagram.Graph{}
	for state := range a.States() {
		g.Nodes = append(g.Nodes, diagram.Node{Label: strconv.Itoa(state), Initial: state == 0})
	}
	for _, t := range transitions {
		switch {
		case t.Guard == nil && t.Accepts:
			g.Nodes[t.From].Accepting = true
		case t.Guard == nil:
			g.Edges = append(g.Edges, diagram.Edge{From: t.From, To: t.To, Label: t.Action})
		case t.Accepts:
			g.Nodes = append(g.Nodes[:a.States()], diagram.Node{Label: "end", Accepting: true})
			g.Edges = append(g.Edges, diagram.Edge{From: t.From, To: a.States(), Label: t.Guard.String(), Dashed: true})
		default:
			g.Edges = append(g.Edges, diagram.Edge{From: t.From, To: t.To, Label: t.Guard.String() + " / " + t.Action})
		}
	}
	return g, nil
}
