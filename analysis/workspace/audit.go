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
		if !isModule || !document.IsWhole(decl) {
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
	settings, _ := s.Settings(document.Syntax.Source.Path) // bad ones are reported with the file
	project := audit.Project{Sorts: settings.Sorts()}
	key := fmt.Sprintf("%q %q %p", paths, project.Sorts, homes[0])
	for _, home := range homes[1:] {
		key += fmt.Sprintf(" %p", home)
	}
	if known := s.audits[key]; known != nil {
		return known, nil
	}
	var scripts []*Script
	sees := map[*module.Module]bool{nil: false}
	for _, other := range s.documentsWith(paths, func(file *syntax.File) bool { return slices.ContainsFunc(file.Items, isPassage) }) {
		for _, script := range other.Scripts {
			if _, known := sees[script.Opened]; !known {
				sees[script.Opened] = slices.ContainsFunc(homes, func(home *module.Module) bool { return script.Opened.Imports(home) })
			}
			if script.Passage != nil && sees[script.Opened] {
				scripts = append(scripts, script)
			}
		}
	}
	project.Goals = s.TacticGoals(paths)
	result, err := s.AuditOf(ctx, project, scripts)
	if err == nil {
		s.audits[key] = result
	}
	return result, err
}

// AuditOf judges some passages alone.
func (s *Snapshot) AuditOf(ctx context.Context, project audit.Project, scripts []*Script) (*audit.Result, error) {
	for i, result := range s.results(ctx, scripts) {
		project.Entries = append(project.Entries, scripts[i].entry(result))
	}
	return s.workspace.auditor.Audit(ctx, project)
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

func isPassage(item syntax.Node) bool {
	_, is := item.(*syntax.Passage)
	return is
}

// documentsWith returns those of some files that can be read and pass a test.
func (s *Snapshot) documentsWith(paths []string, test func(*syntax.File) bool) (documents []*Document) {
	s.parseAhead(paths)
	for _, path := range paths {
		if tree, err := s.Syntax(path); err == nil && test(tree) {
			document, _ := s.Document(path) // it has just been read
			documents = append(documents, document)
		}
	}
	return documents
}

// TacticGoals returns what the `:goal` commands of some files state.
func (s *Snapshot) TacticGoals(paths []string) (goals []*audit.Lemma) {
	for _, document := range s.documentsWith(paths, func(file *syntax.File) bool { return len(file.Goals) > 0 }) {
		for _, goal := range document.Syntax.Goals {
			items := document.Syntax.Items
			if context := document.Contexts[syntax.NodeAt(items, goal.Start)]; context != nil {
				goals = append(goals, s.Theory(context).Goals(goal)...)
			}
		}
	}
	return goals
}

func (script *Script) entry(r result) *audit.Entry {
	return &audit.Entry{Passage: cmp.Or(r.read, &audit.Passage{}), File: script.Document.Syntax, Node: script.Passage, Key: script.Key}
}
