package cafeobj

import (
	"context"

	"lemmata/analysis/cafeobj/names"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
	"lemmata/server/advice"
)

// navigator is an [advice.Navigator].
type navigator struct {
	*Advisor
	snapshot *workspace.Snapshot
	document *workspace.Document
}

// Navigate returns the navigator of the file at an absolute path.
func (a *Advisor) Navigate(snapshot *workspace.Snapshot, path string) (advice.Navigator, error) {
	document, err := snapshot.Document(path)
	if err != nil {
		return nil, err
	}
	return &navigator{a, snapshot, document}, nil
}

// Outline returns the modules and passages of a file, without elaborating them.
func Outline(file *source.File) []*symbol.Symbol { return names.Outline(syntax.Parse(file)) }

func (n *navigator) File() *source.File        { return n.document.Syntax.Source }
func (n *navigator) Outline() []*symbol.Symbol { return names.Outline(n.document.Syntax) }
func (n *navigator) Lexical() []symbol.Mention { return names.Lexical(n.document.Syntax) }
func (n *navigator) Preparation() advice.Task  { return advice.Task{Done: true} }

func (n *navigator) Mentions(_ context.Context, filter symbol.Filter) ([]symbol.Mention, error) {
	return names.Mentions(n.snapshot, n.document, filter), nil
}

func (n *navigator) Surroundings(context.Context) ([]string, error) {
	return n.snapshot.Neighbours(n.File().Path, n.File().Path), nil
}

func (n *navigator) Visit(snapshot *workspace.Snapshot, path string) (advice.Navigator, error) {
	return n.Navigate(snapshot, path)
}

// Citers finds none: a proof score is a source file.
func (n *navigator) Citers(context.Context, *symbol.Symbol) ([]advice.Location, error) {
	return nil, nil
}
