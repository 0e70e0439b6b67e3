package cafeobj

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

func (s *subject) Properties() (names []string) {
	for _, lemma := range s.invariants() {
		names = append(names, lemma.Name)
	}
	return names
}

func (s *subject) Unsettled(lines source.Span, verdicts func() []advice.Invariant) (names []string) {
	for _, lemma := range s.invariants() {
		defines := func(node syntax.Node) bool {
			e, isEquation := node.(*syntax.Equation)
			return isEquation && e.Span().Touches(lines) && len(e.Left) > 0 && e.Left[0].Text == lemma.Name
		}
		isProved := func(v advice.Invariant) bool { return v.Name == lemma.Name && v.Status == string(audit.Proved) }
		place, isClaimed := s.places[lemma]
		if isClaimed && s.decl != nil && (place.Touches(lines) || slices.ContainsFunc(s.decl.Body, defines)) && !s.refutes(lemma.Name) && !slices.ContainsFunc(verdicts(), isProved) {
			names = append(names, lemma.Name)
		}
	}
	return names
}

// Prove says "proved" only if the audit does, of the text alone.
func (s *subject) Prove(ctx context.Context, name string, usesOthers bool) (*advice.Proof, error) {
	i := slices.IndexFunc(s.invariants(), func(lemma *proof.Lemma) bool { return lemma.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s has no invariant %s", s.Name(), name)
	}
	property, settings := s.invariants()[i], s.settings()
	var ignored []*term.Op
	for _, lemma := range s.lemmas {
		if lemma != property && lemma.Predicate != nil && !usesOthers {
			ignored = append(ignored, lemma.Predicate)
		}
	}
	// A study of its own makes the result the same whatever has been asked before.
	d := newDossier(s.system.Without(ignored), settings, slices.DeleteFunc(slices.Clone(s.lemmas), func(lemma *proof.Lemma) bool { return slices.Contains(ignored, lemma.Predicate) }))
	w := s.search(ctx, d, property)
	if refutation := d.claim(property).Refutation(); refutation != nil {
		return d.counterexample(ctx, property, refutation), nil
	}
	result := &advice.Proof{Status: "unknown", Lemmas: w.lemmaTexts(), Trace: []string{}}
	w.avoid(s.snapshot)
	body := w.body()
	verdict, open := s.audit(context.WithoutCancel(ctx), body, name, settings)
	if result.Open = open; w.IsComplete && verdict != nil && verdict.Status == audit.Proved && !d.claim(property).Refuted() {
		result.Status = "proved"
	}
	result.Summary = w.summary(result, verdict, context.Cause(ctx))
	// Authors write such equations to rule out odd terms, so the proof is still worth having.
	if contradiction := s.system.Contradiction(context.WithoutCancel(ctx)); contradiction != "" {
		result.Summary += "\n  It rests on equations that contradict each other: " + contradiction + "."
	}
	result.Text = commented(result.Summary) + "\n" + body
	result.Insertion = func(latest *workspace.Snapshot) (source.Edit, error) { return s.insertion(latest, result.Text) }
	return result, nil
}

func (s *subject) insertion(latest *workspace.Snapshot, text string) (source.Edit, error) {
	document, err := latest.Document(s.system.Module.Path)
	if err != nil {
		return source.Edit{}, err
	}
	for _, item := range document.Syntax.Items {
		if decl, isModule := item.(*syntax.Module); isModule && document.Contexts[item] == s.system.Module {
			file := document.Syntax.Source
			return file.Insert(syntax.AfterStatement(file, decl.End), "\n\n"+strings.TrimSpace(text)), nil
		}
	}
	return source.Edit{}, fmt.Errorf("%s has changed meanwhile", s.Name())
}

func (s *subject) settings() workspace.Settings {
	settings, _ := s.snapshot.Settings(s.path) // bad ones are reported with the file
	return settings
}

// after returns the file of the module with a text in place of all that follows that, or nil if the text has an error.
func (s *subject) after(text string) (*workspace.Snapshot, *workspace.Document) {
	file, decl := s.snapshot.Declaration(s.system.Module)
	edited := s.snapshot.Apply([]source.Edit{file.Source.Replace(source.Span{Start: decl.End, End: len(file.Source.Text)}, "\n"+text)})
	document, err := edited.Document(file.Source.Path)
	if err != nil || slices.ContainsFunc(document.Diagnostics, func(d source.Diagnostic) bool { return d.Span.Start > decl.End }) {
		return nil, nil
	}
	return edited, document
}

// audit judges a text as if it stood after the module, with no other proof in sight. It
// also counts the goals that are not closed.
func (s *subject) audit(ctx context.Context, text, name string, settings workspace.Settings) (verdict *audit.Verdict, open int) {
	_, decl := s.snapshot.Declaration(s.system.Module)
	edited, document := s.after(text)
	if document == nil {
		return nil, 0
	}
	scripts := slices.DeleteFunc(slices.Clone(document.Scripts), func(script *workspace.Script) bool { return script.Span.Start < decl.End })
	result, _ := edited.AuditOf(ctx, audit.Project{Sorts: settings.Sorts()}, scripts) // it is never cancelled
	for _, script := range scripts {
		for _, outcome := range edited.Outcomes(ctx, script) {
			if outcome.Status != proof.Closed {
				open++
			}
		}
	}
	if i := slices.IndexFunc(result.Order, func(v *audit.Verdict) bool { return v.Name == name }); i >= 0 && (open == 0 || result.Order[i].Status != audit.Proved) {
		return result.Order[i], open
	}
	return nil, open
}

// commented makes a comment of each line.
func commented(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text + "\n") {
		lines.WriteString(strings.TrimRight("-- "+line, " \n") + "\n")
	}
	return lines.String()
}
