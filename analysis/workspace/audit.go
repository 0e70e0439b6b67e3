package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"lemmata/analysis/cafeobj/audit"
	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace/parallel"
)

// Theory returns a module as the audit sees it.
func (s *Snapshot) Theory(m *module.Module) *audit.Theory {
	fresh := sync.OnceValue(func() *audit.Theory { return audit.NewTheory(m) })
	if known, found, _ := s.workspace.theories.PeekOrAdd(m, fresh); found {
		return known()
	}
	return fresh()
}

// inspect returns what the modules of a document leave undefined or define twice.
func (s *Snapshot) inspect(ctx context.Context, document *Document) (diagnostics []source.Diagnostic) {
	for _, item := range document.Syntax.Items {
		decl, isModule := item.(*syntax.Module)
		m := document.Contexts[item]
		// An error may have cost it the very equation.
		if !isModule || m.Incomplete() || slices.ContainsFunc(document.Diagnostics, func(d source.Diagnostic) bool { return d.Severity <= source.Warning && decl.Span().Touches(d.Span) }) {
			continue
		}
		found, ok := s.workspace.inspections.Get(m)
		if !ok {
			if found = source.Shifted(audit.Inspect(ctx, s.Theory(m), document.Syntax.Source, decl), -decl.Start); ctx.Err() != nil {
				break
			}
			s.workspace.inspections.Add(m, found)
		}
		diagnostics = append(diagnostics, source.Shifted(found, decl.Start)...)
	}
	return diagnostics
}

// Audit judges the proofs of the lemmas that a document can see, in all the
// files that may hold some. The only error is that of ctx.
func (s *Snapshot) Audit(ctx context.Context, document *Document) (*audit.Result, error) {
	homes, paths := s.surroundings(document)
	if len(homes) == 0 {
		return &audit.Result{}, nil
	}
	// Many files of a project are checked at once, and their audit is the same.
	if err := s.auditing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.auditing.Release(1)
	s.lock.Lock()
	settings := s.settingsFor(document.Syntax.Source.Path)
	s.lock.Unlock()
	project := audit.Project{Sorts: audit.Sorts{Closed: settings.Closed, Open: settings.Open}}
	key := fmt.Sprintf("%q %q %p", paths, project.Sorts, homes[0])
	for _, home := range homes[1:] {
		key += fmt.Sprintf(" %p", home)
	}
	if known := s.audits[key]; known != nil {
		return known, nil
	}
	documents := make([]*Document, len(paths))
	_ = parallel.Each(ctx, len(paths), func(i int) { documents[i] = s.proofsIn(paths[i]) }) // the next step ends too
	documents = slices.DeleteFunc(documents, func(d *Document) bool { return d == nil })
	var scripts []*Script
	sees := map[*module.Module]bool{nil: false}
	for _, other := range documents {
		for _, script := range other.Scripts {
			if _, known := sees[script.Opened]; !known {
				sees[script.Opened] = slices.ContainsFunc(homes, func(home *module.Module) bool { return script.Opened.Imports(home) })
			}
			if script.Passage != nil && sees[script.Opened] {
				scripts = append(scripts, script)
			}
		}
		project.Goals = append(project.Goals, s.TacticGoals(other)...)
	}
	for i, result := range s.results(ctx, scripts) {
		project.Entries = append(project.Entries, scripts[i].entry(result))
	}
	result, err := s.workspace.auditor.Audit(ctx, project)
	if err == nil {
		s.audits[key] = result
	}
	return result, err
}

// surroundings returns the modules that state the lemmas which a document can
// see, and the files that may prove those.
func (s *Snapshot) surroundings(document *Document) (homes []*module.Module, paths []string) {
	path, seen := document.Syntax.Source.Path, map[*module.Module]bool{nil: true}
	add := func(home *module.Module) {
		if !slices.Contains(homes, home) {
			homes, paths = append(homes, home), append(paths, s.Neighbours(home.Path, path)...)
		}
	}
	for _, item := range document.Syntax.Items {
		if m := document.Contexts[item]; !seen[m] {
			seen[m] = true
			for _, lemma := range s.Theory(m).Lemmas {
				add(lemma.Home)
			}
		}
	}
	for _, script := range document.Scripts {
		// A passage may state a lemma of its own.
		if script.Passage != nil && script.Opened != nil && !slices.ContainsFunc(homes, script.Opened.Imports) {
			add(script.Opened)
		}
	}
	slices.Sort(paths)
	slices.SortFunc(homes, func(a, b *module.Module) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name)) })
	return homes, slices.Compact(paths)
}

// proofsIn returns a file if it has a passage or a script of CITP, and else nil.
func (s *Snapshot) proofsIn(path string) *Document {
	tree, err := s.Syntax(path)
	if err != nil || !slices.ContainsFunc(tree.Items, func(item syntax.Node) bool {
		_, isPassage := item.(*syntax.Passage)
		_, isTactic := item.(*syntax.Tactic)
		return isPassage || isTactic
	}) {
		return nil
	}
	document, _ := s.Document(path) // it has just been read
	return document
}

// TacticGoals returns what the `:goal` commands of a document state.
func (s *Snapshot) TacticGoals(document *Document) (goals []*audit.Lemma) {
	for _, item := range document.Syntax.Items {
		body := []syntax.Node{item}
		if passage, ok := item.(*syntax.Passage); ok {
			body = passage.Body
		}
		for _, node := range body {
			if tactic, ok := node.(*syntax.Tactic); ok && document.Contexts[item] != nil {
				goals = append(goals, s.Theory(document.Contexts[item]).Goals(tactic)...)
			}
		}
	}
	return goals
}

func (script *Script) entry(r result) *audit.Entry {
	return &audit.Entry{Passage: cmp.Or(r.read, &audit.Passage{}), File: script.Document.Syntax, Node: script.Passage, Key: script.Key}
}
