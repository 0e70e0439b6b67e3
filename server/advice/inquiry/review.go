package inquiry

import (
	"context"
	"slices"

	"lemmata/analysis/source"
	"lemmata/server/advice"
)

// Review is what one file wants to know of a system, besides which claims are false.
type Review struct {
	*Inquiry
	// Extent is the module or the theory, and Title its name.
	Extent, Title source.Span
	// Actions has where the file declares some, by name.
	Actions map[string]source.Span
	// Stated are the invariants that the file declares.
	Stated []Stated
	// Shown is set if its processes are among the file's models.
	Shown bool

	intentions []Intention
}

// Stated is a claim in its place.
type Stated struct {
	*Claim
	Span source.Span
	// IsUsed is set if the proof of another rests on it.
	IsUsed bool
}

// After returns an examination, followed by the work that the review needs.
func (r *Review) After(examination advice.Task) advice.Task {
	if len(r.Actions) > 0 {
		examination = examination.Then(r.Liveness())
	}
	if len(r.Stated) > 0 {
		examination = examination.Then(r.Scrutiny())
	}
	if len(r.intentions) > 0 {
		examination = examination.Then(r.Watching())
	}
	return examination
}

// Diagnostics returns what has been found so far.
func (r *Review) Diagnostics() []source.Diagnostic {
	diagnostics := append(r.DeadActions(r.Actions), r.Departures(r.intentions)...)
	for _, stated := range r.Stated {
		diagnostics = append(diagnostics, r.Vacuity(stated.Claim, stated.Span, stated.IsUsed)...)
	}
	return diagnostics
}

// Attach gives each intended program of a file to the nearest system, and the file's
// report the programs of its processes, followed by the graph of any lemmas.
func Attach(report *advice.Report, reviews []*Review) {
	if len(reviews) > 0 {
		for _, intention := range Intentions(report.File) {
			at := intention.Heading.Start
			nearest := slices.MinFunc(reviews, func(a, b *Review) int { return a.Extent.DistanceTo(at) - b.Extent.DistanceTo(at) })
			nearest.intentions, nearest.Shown = append(nearest.intentions, intention), true
		}
	}
	for _, r := range reviews {
		report.Processes = append(report.Processes, r.Title)
	}
	report.Models = func(ctx context.Context) (models []advice.Model, _ error) {
		for _, r := range reviews {
			if !r.Shown {
				continue
			}
			programs, err := r.Programs(ctx, r.intentions)
			if err != nil {
				return nil, err
			}
			for _, program := range programs {
				// Modules that extend one system have the same processes.
				if i := slices.IndexFunc(models, func(m advice.Model) bool { return m.Name == program.Name && m.Program == program.Program }); i < 0 {
					models = append(models, program)
				} else if program.Equivalent != nil && !models[i].Differs() {
					models[i] = program
				}
			}
		}
		if report.Invariants != nil {
			if invariants := report.Invariants(); len(invariants) > 0 {
				models = append(models, advice.Dependencies(invariants))
			}
		}
		return models, nil
	}
}
