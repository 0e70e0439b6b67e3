package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
)

// Document is a file whose modules are elaborated and whose scripts are ready
// to run.
type Document struct {
	Syntax  *syntax.File
	Scripts []*Script
	// Contexts has, for each item that has terms, the module that it declares,
	// opens or works in. That may be incomplete.
	Contexts map[syntax.Node]*module.Module
	// Diagnostics are those of everything but the scripts' bodies.
	Diagnostics []source.Diagnostic
}

// IsWhole reports whether one of its modules has no error, which may have cost it an equation.
func (d *Document) IsWhole(decl *syntax.Module) bool {
	return !d.Contexts[decl].Incomplete() &&
		!slices.ContainsFunc(d.Diagnostics, func(d source.Diagnostic) bool { return d.Severity <= source.Warning && decl.Span().Touches(d.Span) })
}

// Script is a script with its place in the workspace.
type Script struct {
	proof.Script
	Document *Document
	Span     source.Span
	// Key changes when the script's results may, and ModuleKey when the module
	// that it opens does.
	Key, ModuleKey Key

	trouble string
}

// Document returns the file at an absolute path. The error is that of reading it.
func (s *Snapshot) Document(path string) (*Document, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if document := s.documents[path]; document != nil {
		return document, nil
	}
	file, err := s.parse(path)
	if err != nil {
		return nil, err
	}
	l := s.link(file)
	// Whether ** opens a comment depends on the operators that the file imports.
	if slices.ContainsFunc(l.commentLike, func(word string) bool { return !slices.Contains(file.CommentLike, word) }) {
		slices.Sort(l.commentLike)
		s.trees[path] = parsed{tree: syntax.Parse(file.Source, slices.Compact(l.commentLike)...)}
		l = s.link(s.trees[path].tree)
	}
	s.documents[path] = l.document
	return l.document, nil
}

// linker goes through the items of one file.
type linker struct {
	*Snapshot
	document    *Document
	commentLike []string
	// The context of reductions outside passages.
	selected *entry
	lets     []syntax.Node
	// opened has the modules of the latest run of passages, by their expressions.
	opened map[string]*entry
}

func (s *Snapshot) link(file *syntax.File) *linker {
	l := &linker{Snapshot: s, document: &Document{Syntax: file, Contexts: map[syntax.Node]*module.Module{}, Diagnostics: slices.Clone(file.Diagnostics)}}
	if err := s.settingsFor(file.Source.Path).err; err != nil {
		l.report(*source.Errorf(file.Source.LineSpan(1), source.Syntax, "%v", err))
	}
	l.selected, l.opened = l.inheritedSelection(file), map[string]*entry{}
	for i, item := range file.Items {
		if !isPassage(item) {
			clear(l.opened) // it may declare one anew
		}
		context := l.selected
		switch node := item.(type) {
		case *syntax.Module, *syntax.View:
			context = s.entry(place{file, node})
			l.note(context, node.Span())
		case *syntax.Select:
			l.selected, l.lets = l.expression(file, node.Module), nil
			l.note(l.selected, node.Module.Span())
		case *syntax.Let:
			l.lets = append(l.lets, node)
		case *syntax.Passage:
			if context = nil; node.Module != nil {
				text := file.Source.Slice(node.Module.Span())
				if l.opened[text] == nil {
					l.opened[text] = l.expression(file, node.Module)
				}
				context = l.opened[text]
				l.note(context, node.Module.Span())
			}
			l.addScript(node, node.Span(), context, proof.Script{Body: node.Body, Passage: node})
		case *syntax.Reduce:
			l.addReduction(node, i > 0 && file.Items[i-1].Span() == node.Span())
		}
		if context != nil {
			l.document.Contexts[item], _ = context.definition.(*module.Module)
		}
	}
	return l
}

// inheritedSelection returns what the files read before this one last selected.
func (l *linker) inheritedSelection(file *syntax.File) *entry {
	for _, earlier := range slices.Backward(l.readBefore(file.Source.Path)) {
		for _, item := range slices.Backward(earlier.Outline) {
			if selection, ok := item.(*syntax.Select); ok {
				return l.expression(earlier, selection.Module)
			}
		}
	}
	return nil
}

func (l *linker) report(diagnostics ...source.Diagnostic) {
	l.document.Diagnostics = append(l.document.Diagnostics, diagnostics...)
}

// note reports the diagnostics of an entry that is declared at span.
func (l *linker) note(e *entry, span source.Span) {
	for _, d := range source.Shifted(e.diagnostics, span.Start) {
		if i := slices.IndexFunc(e.cycles, func(name syntax.Token) bool { return name.Span() == d.Span }); i >= 0 {
			d.Message = "`" + e.cycles[i].Text + "` imports this module in turn"
		}
		l.suggestModule(&d)
		l.report(d)
	}
	l.commentLike = append(l.commentLike, e.commentLike...)
}

// suggestModule completes the message about an unknown one, which the cache
// keeps without regard to what is declared nearby.
func (l *linker) suggestModule(d *source.Diagnostic) {
	file := l.document.Syntax
	if d.Code != source.UnknownName || !strings.HasPrefix(d.Message, "no module") {
		return
	}
	var names []string
	beside := l.parseAll(l.list(listing{filepath.Dir(file.Source.Path), false}))
	for _, other := range slices.Concat(beside, l.readBefore(file.Source.Path), []*syntax.File{file, module.BuiltinFile()}) {
		for _, item := range other.Outline {
			if m, ok := item.(*syntax.Module); ok {
				names = append(names, m.Name.Text)
			}
		}
	}
	d.Suggest(file.Source.Slice(d.Span), slices.Values(names))
}

// expression elaborates the module that a command names.
func (l *linker) expression(file *syntax.File, expr syntax.ModuleExpr) *entry {
	e := &entry{uses: l.resolve(file, expr)}
	e.key = keyOf([]string{file.Source.Slice(expr.Span())}, e.keys...)
	evaluate := func() *elaborated {
		m, diagnostics := module.Evaluate(expr, e.library)
		return &elaborated{m, source.Shifted(diagnostics, -expr.Span().Start)}
	}
	if _, isName := expr.(*syntax.ModuleName); isName {
		// A name is no work, and must give the very module that its declaration does.
		e.elaborated = evaluate()
		return e
	}
	if e.elaborated, _ = l.workspace.definitions.Get(e.key); e.elaborated == nil {
		e.elaborated = evaluate()
		l.workspace.definitions.Add(e.key, e.elaborated)
	}
	l.workspace.used(lineage{file.Source.Path, file.Source.Slice(expr.Span()), l.trial}, e.key)
	return e
}

func (l *linker) addReduction(red *syntax.Reduce, broken bool) {
	switch {
	case broken:
		l.addScript(red, red.Span(), nil, proof.Script{Body: []syntax.Node{&syntax.Reduce{Extent: red.Extent, Keyword: red.Keyword}}})
	case red.In != nil:
		l.addScript(red, red.Span(), nil, proof.Script{Body: []syntax.Node{red}})
	default:
		if l.selected == nil {
			l.report(*source.Errorf(red.Keyword.Span(), source.Syntax, "`%s` needs a module: put it in a passage, or after `select M .`", red.Keyword.Text))
		}
		body := append(slices.Clip(l.lets), red)
		l.addScript(red, body[0].Span().To(red.Span()), l.selected, proof.Script{Body: body})
	}
}

func (l *linker) addScript(node syntax.Node, span source.Span, opened *entry, body proof.Script) {
	file := l.document.Syntax
	used := l.resolve(file, node)
	script := &Script{Script: body, Document: l.document, Span: span, trouble: used.trouble}
	script.Library = used.library
	if opened != nil && (len(opened.diagnostics) == 0 || opened.diagnostics[0].Code == source.Undecided) {
		script.Opened, script.ModuleKey = opened.definition.(*module.Module), opened.key
		if script.trouble == "" {
			script.trouble = opened.trouble
		}
	}
	script.Key = keyOf(append([]string{file.Source.Slice(span)}, file.CommentLike...), append(used.keys, script.ModuleKey)...)
	l.document.Scripts = append(l.document.Scripts, script)
}
