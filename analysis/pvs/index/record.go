// Package index digests libraries of PVS theories with their proofs.
//
// Each .pvs file, together with its .prf, becomes a record. Records are cached
// by the hashes of those files and of the declarations that they import, so a
// saved proof or an edited lemma costs one record. An [Index] is the records
// of some folders, linked by their imports. It never changes.
package index

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/pvs/syntax"
	"lemmata/analysis/pvs/theory"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace/parallel"
)

type hash = [sha256.Size]byte

// record is what is stored of one file. It is replaced, never changed.
type record struct {
	Name     string
	TextHash hash
	Outlines []theory.Outline
	// Scripted are the proofs in its ProofLite scripts.
	Scripted []Proof

	// Contents has one for each outline, made for the imports that Context hashes.
	Contents []*Content
	Context  hash

	// Saved are the proofs in the .prf. The stamp saves hashing a large file again.
	Saved      []Proof
	SavedHash  hash
	SavedStamp source.Stamp
}

// Content is what a theory states and defines.
type Content struct {
	Facts       []Fact
	Definitions []Definition
}

// Fact is a formula or a named judgement.
type Fact struct {
	Name string
	// Keyword is LEMMA, AXIOM, HAS_TYPE and so on.
	Keyword string
	// Position is the index of its declaration.
	Position int
	Span     source.Span
	Line     int
	// Generated is its text, if a datatype stands for it.
	Generated string
	// HasFormals is set if it has type parameters of its own.
	HasFormals bool
	Sketch     term.Sketch
}

// Definition is the body of a constant or a type.
type Definition struct {
	Name   string
	Symbol term.Symbol
	Sketch term.Sketch
}

// ContentOf sketches a theory. known, unless nil, returns the sketches that need not be made again.
func ContentOf(t *theory.Theory, known func(position int) term.Sketch) *Content {
	file, decls := t.Syntax()
	content := &Content{}
	sketches := make([]term.Sketch, len(decls))
	_ = parallel.Each(context.Background(), len(decls), func(position int) {
		if decl := decls[position]; decl.Name != "" && decl.Kind != syntax.Variable && decl.Kind != syntax.Importing {
			if known != nil {
				sketches[position] = known(position)
			}
			if sketches[position] == nil {
				sketches[position] = slices.Clone(t.Sketch(position))
			}
		}
	})
	for position, decl := range decls {
		switch sketch := sketches[position]; {
		case len(sketch) == 0:
		case decl.Kind == syntax.Formula, decl.Kind == syntax.Judgement:
			content.Facts = append(content.Facts, Fact{
				Name: decl.Name, Keyword: decl.Keyword, Position: position, Span: decl.Span, Line: file.Line(decl.NameSpan.Start),
				Generated: decl.Generated, HasFormals: len(decl.Formals) > 0, Sketch: sketch,
			})
		default:
			content.Definitions = append(content.Definitions, Definition{decl.Name, t.Symbol(position), sketch})
		}
	}
	return content
}

// Proof is what there is to learn from a finished proof.
type Proof struct {
	Theory, Formula string
	Citations       []Citation
	// Scripted is set if it is a ProofLite script.
	Scripted bool
	// Moves has a line for each distinct command that could be suggested as it
	// stands, after the two commands before it; tabs part the three.
	Moves string
}

// Expands reports whether a step unfolds a definition by its plain name.
func (p *Proof) Expands(name string) bool { return strings.Contains(p.Moves, "\texpand "+name+"\n") }

// Citation is one step's use of a formula.
type Citation struct {
	proof.Reference
	// Theories are those that PVS noted for a formula of that name.
	Theories []string
	// After has the names that were last expanded or cited, the latest first.
	After []term.Symbol
}

// RecentNames is how many names a citation's After has at most.
const RecentNames = 4

// Recent returns the names that a path last expanded or cited, the latest first.
func Recent(path []proof.Step) (names []term.Symbol) {
	for _, step := range path {
		names = after(names, step)
	}
	return names
}

func after(recent []term.Symbol, step proof.Step) []term.Symbol {
	for _, name := range append(step.Expands(), step.Cites()...) {
		symbol := term.NewSymbol(proof.ParseReference(name).Name)
		recent = append([]term.Symbol{symbol}, slices.DeleteFunc(slices.Clone(recent), func(s term.Symbol) bool { return s == symbol })...)
	}
	return recent[:min(len(recent), RecentNames)]
}

// digest returns false if the proof is not finished.
func digest(saved proof.Saved) (Proof, bool) {
	steps := saved.Strategy.Steps()
	if !proof.IsFinished(steps) {
		return Proof{}, false
	}
	// Each string is copied, so that it does not keep the whole file alive.
	p := Proof{Theory: strings.Clone(saved.Theory), Formula: strings.Clone(saved.Formula)}
	recent := make([][]term.Symbol, len(steps)+1) // after each step, the start being first
	moves := map[[3]string]bool{}
	var text strings.Builder
	for i, step := range steps {
		before := recent[step.Parent+1]
		recent[i+1] = after(before, step)
		for _, cited := range step.Cites() {
			c := Citation{Reference: proof.ParseReference(strings.Clone(cited)), After: before}
			for _, use := range saved.Uses {
				if strings.EqualFold(use.Name, c.Name) {
					c.Theories = append(c.Theories, strings.Clone(use.Theory))
				}
			}
			p.Citations = append(p.Citations, c)
		}
		if move := moveAt(steps, i); move[2] != "" && !moves[move] {
			moves[move] = true
			text.WriteString(strings.Join(move[:], "\t") + "\n")
		}
	}
	p.Moves = text.String()
	return p, true
}

// moveAt has the command only if it has no argument but a name: the others
// belong to their own sequent.
func moveAt(steps []proof.Step, index int) (move [3]string) {
	step := steps[index]
	for n, i := 1, step.Parent; n >= 0 && i >= 0; n, i = n-1, steps[i].Parent {
		move[n] = steps[i].Command
	}
	switch {
	case step.Command == "propax":
	case (step.Command == "expand" || step.Command == "induct") && len(step.Items) > 1 && step.Items[1].IsString():
		move[2] = step.Command + " " + strings.Join(strings.Fields(step.Items[1].Value()), "")
	case len(step.Items) == 1:
		move[2] = step.Command
	}
	return move
}

func savedProofs(text string) (proofs []Proof) {
	entries, _ := proof.ReadSaved(text) // what comes before any damage still teaches
	for _, entry := range entries {
		if p, finished := digest(entry); finished {
			proofs = append(proofs, p)
		}
	}
	return proofs
}

func scriptedProofs(tree *syntax.File) (proofs []Proof) {
	scripts, _ := proof.ReadScripts(tree.Source)
	for _, t := range tree.Theories {
		scriptFor := proof.ScriptFinder(scripts, t.Span)
		for _, decl := range t.Decls {
			if script := scriptFor(decl.Name); decl.Kind == syntax.Formula && script != nil && !script.Broken {
				if p, finished := digest(proof.Saved{Theory: t.Name, Formula: decl.Name, Strategy: script.Strategy}); finished {
					p.Scripted = true
					proofs = append(proofs, p)
				}
			}
		}
	}
	return proofs
}
