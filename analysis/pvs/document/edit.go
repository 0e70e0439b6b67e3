package document

import (
	"slices"
	"strings"

	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/source"
)

// AddSteps returns the edit that runs some commands on a goal and leaves the
// rest postponed. The formula must allow it: see [Formula.MayEdit].
func (d *Document) AddSteps(f *Formula, goal Goal, commands ...proof.Form) source.Edit {
	file := d.Syntax.Source
	if f.Script != nil {
		step := f.Steps[goal.Step]
		var texts []string
		for _, form := range (proof.Strategy{step.Form}).Before(step, commands...) {
			texts = append(texts, form.String())
		}
		return file.Replace(step.Span, strings.Join(texts, " "))
	}
	// A saved part of a proof is carried over, since proveit will overwrite it.
	strategy := proof.Strategy(slices.Concat(commands, []proof.Form{proof.Command("postpone")}))
	if goal.Step >= 0 {
		strategy = proof.Strategy{f.Saved.Strategy.Form()}.Before(f.Steps[goal.Step], commands...)
	}
	indent, end := file.Indent(f.Span.Start), "QED"
	if len(d.Scripts) > 0 {
		model := d.Scripts[0]
		if indent = file.Indent(model.Span.Start); strings.Contains(file.Slice(file.LineSpan(file.Line(model.Span.End))), "QED "+model.Names[0]) {
			end += " " + f.Name
		}
	}
	prefix := "\n" + indent + proof.Marker + " "
	text := prefix + strings.Join(slices.Concat([]string{f.Name + " : PROOF"}, strategy.Form().Lines(), []string{end}), prefix)

	// A script must have its lines to itself.
	line := file.LineSpan(file.Line(f.Span.End))
	rest := strings.TrimLeft(file.Text[f.Span.End:line.End], " \t;")
	if rest == "" || rest[0] == '%' {
		return file.Insert(line.End, text)
	}
	return file.Insert(line.End-len(rest), text+"\n"+file.Indent(f.Span.Start))
}

// AddImport returns the edit that makes a theory visible to a formula.
func (d *Document) AddImport(f *Formula, name string) source.Edit {
	file := d.Syntax.Source
	return file.Insert(f.Span.Start, "IMPORTING "+name+"\n"+file.Indent(f.Span.Start))
}
