package inquiry

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/gkat"
	"lemmata/analysis/source"
	"lemmata/learner/automata"
	"lemmata/learner/process"
	"lemmata/learner/study"
	"lemmata/server/advice"
	presenter "lemmata/server/advice/gkat"
)

type processesKey struct{}

// Watching finds the processes of the system.
func (q *Inquiry) Watching() advice.Task {
	return q.task(processesKey{}, "Following the processes of", study.Broad, func(ctx context.Context, s study.Session) any {
		return process.Find(ctx, q.Outline, s.Samples(study.Broad), q.brief)
	})
}

// Programs returns a model of each process, compared with what some comments intend.
func (q *Inquiry) Programs(ctx context.Context, intentions []Intention) (models []advice.Model, _ error) {
	if err := q.Watching().Run(ctx); err != nil {
		return nil, err
	}
	processes := resultOf[[]*process.Process](q, processesKey{})
	for _, p := range processes {
		var model advice.Model
		if learned, err := p.Learn(ctx); err != nil {
			model.Notes = []string{"it was not learned: " + err.Error()}
		} else {
			model = presenter.Present(learned, automata.Endless)
		}
		model.Kind, model.Name = advice.OfProcess, "process "+p.Name
		if p.Start != "" {
			model.Notes = append(model.Notes, "it may start at several places, and is shown from "+p.Start)
		}
		for _, intention := range intentions {
			meant, problem := intention.compare(ctx, processes)
			switch {
			case meant != p || model.Differs():
			case problem == nil:
				model.Equivalent = new(true)
			case problem.Code == source.WrongProgram:
				model.Equivalent, model.Witness = new(false), problem.Message
			default:
				model.Notes = append(model.Notes, "the intended program was not compared: "+problem.Message)
			}
		}
		models = append(models, model)
	}
	return models, context.Cause(ctx)
}

// Departures returns what is wrong with each intention, once the processes have been found.
func (q *Inquiry) Departures(intentions []Intention) (diagnostics []source.Diagnostic) {
	if !q.Watching().Done {
		return nil
	}
	for _, intention := range intentions {
		// A program in a comment is small, and the comparison has limits of its own.
		if _, problem := intention.compare(context.Background(), resultOf[[]*process.Process](q, processesKey{})); problem != nil {
			diagnostics = append(diagnostics, *problem)
		}
	}
	return diagnostics
}

// Intention is a comment that says which program a process is meant to be.
type Intention struct {
	// Heading is the words that announce it.
	Heading source.Span
	file    *source.File
	body    source.Span
}

// intended matches such a comment, up to a line that is no comment or an empty one.
var intended = regexp.MustCompile(`(?im)(?:^|\r)\x{feff}?[ \t]*(?:--+>?|\*\*+>?|%+)[ \t]*(intended program):([^\r\n]*(?:(?:\r\n?|\n)[ \t]*(?:--+>?|\*\*+>?|%+)[ \t]*[^\s*%>|-][^\r\n]*)*)`)

// Intentions returns those of a file.
func Intentions(file *source.File) (all []Intention) {
	if !strings.Contains(strings.ToLower(file.Text), "intended program:") { // which is far quicker
		return nil
	}
	for _, at := range intended.FindAllStringSubmatchIndex(file.Text, -1) {
		all = append(all, Intention{source.Span{Start: at[2], End: at[3]}, file, source.Span{Start: at[4], End: at[5]}})
	}
	return all
}

// compare returns the process whose words the program uses most, and how they differ.
func (in Intention) compare(ctx context.Context, processes []*process.Process) (*process.Process, *source.Diagnostic) {
	if len(processes) == 0 {
		return nil, source.Warningf(in.Heading, source.Undecided, "there is no process to compare this with: no observer moves among a few named values")
	}
	program, problem := gkat.Parse(in.file, in.body)
	if problem != nil {
		return processes[0], problem
	}
	p := slices.MinFunc(processes, func(a, b *process.Process) int { return len(unknownTo(a, program)) - len(unknownTo(b, program)) })
	if unknown := unknownTo(p, program); len(unknown) > 0 {
		return p, source.Errorf(in.Heading, source.UnknownName, "process %s has no `%s`: its actions are %s, and its tests are %s",
			p.Name, unknown[0], spellAll(p.Actions), spellAll(p.Tests))
	}
	eachWord(p, program, func(word *string, words []string) { *word = words[lookUp(*word, words)] })
	switch difference, err := p.Compare(ctx, program); {
	case err != nil:
		return p, source.Warningf(in.Heading, source.Undecided, "the intended program was not compared: %v", err)
	case difference != nil:
		return p, source.Warningf(in.Heading, source.WrongProgram, "%s", difference.Explain("process "+p.Name, "the intended program"))
	}
	return p, nil
}

func spellAll(words []string) string {
	var spelt []string
	for _, word := range words {
		spelt = append(spelt, gkat.Spell(word))
	}
	return strings.Join(spelt, ", ")
}

func unknownTo(p *process.Process, program *gkat.Program) (unknown []string) {
	eachWord(p, program, func(word *string, words []string) {
		if lookUp(*word, words) < 0 {
			unknown = append(unknown, *word)
		}
	})
	return unknown
}

// lookUp ignores blanks, and lets a name stand without its arguments.
func lookUp(word string, words []string) int {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if i := slices.IndexFunc(words, func(known string) bool { return squeezed(known) == squeezed(word) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(words, func(known string) bool { return strings.HasPrefix(known, word+"(") && !strings.Contains(known, " ") })
}

// eachWord visits the actions and the tests of a program, each with those that a process has.
func eachWord(p *process.Process, program *gkat.Program, visit func(word *string, words []string)) {
	var eachTest func(*gkat.Test)
	eachTest = func(t *gkat.Test) {
		if t.Op == gkat.Primitive {
			visit(&t.Name, p.Tests)
		}
		for _, part := range t.Parts {
			eachTest(part)
		}
	}
	if program.Kind == gkat.Action {
		visit(&program.Name, p.Actions)
	} else if program.Test != nil {
		eachTest(program.Test)
	}
	for _, part := range program.Parts {
		eachWord(p, part, visit)
	}
}
