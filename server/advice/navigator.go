package advice

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/workspace"
)

// Navigator knows the names of one file in one snapshot.
type Navigator interface {
	File() *source.File
	Outline() []*symbol.Symbol
	// Lexical returns the keywords, literals and comments.
	Lexical() []symbol.Mention
	// Preparation is the slow work that the methods below need.
	Preparation() Task
	// Mentions returns the names that a filter admits, in the order of the file.
	Mentions(context.Context, symbol.Filter) ([]symbol.Mention, error)
	// Surroundings returns the files, even outside the editor's folders, that may
	// mention or declare what this file does.
	Surroundings(context.Context) ([]string, error)
	// Visit returns the navigator of one of those, in any snapshot.
	Visit(snapshot *workspace.Snapshot, path string) (Navigator, error)
	// Citers returns the formulas whose saved proofs, which are no source files, use a symbol.
	Citers(context.Context, *symbol.Symbol) ([]Location, error)
	// Standings returns one for each theory or invariant that the file declares.
	Standings(context.Context) ([]Standing, error)
	// Standing says in a sentence how far a symbol has been proved, if it is to be.
	Standing(context.Context, *symbol.Symbol) (string, error)
	// Complete returns where the word starts that is being typed at an offset, and
	// all that may stand there, best first.
	Complete(ctx context.Context, offset int) (start int, _ iter.Seq[Completion], _ error)
}

// Location is a span of some file.
type Location struct {
	File *source.File
	Span source.Span
}

// Standing is how far a theory or an invariant has been proved.
type Standing struct {
	// Name is where its own is declared.
	Name source.Span
	// Open has its open goals.
	Open    []Location
	Summary string
}

// Completion is something to type.
type Completion struct {
	Text string
	Kind symbol.Kind
	// Detail is a few words.
	Detail string
	// Declaration returns the text to show beside it.
	Declaration func() string
	// Spelling, unless nil, returns what to insert in place of Text.
	Spelling func() string
}

// Completions returns one for each symbol.
func Completions(symbols []*symbol.Symbol) iter.Seq[Completion] {
	return func(yield func(Completion) bool) {
		for _, s := range symbols {
			if !yield(Completion{Text: s.Name, Kind: s.Kind, Detail: s.Container, Declaration: s.Text}) {
				return
			}
		}
	}
}

// Matching returns the first few that start with what is typed, and after them
// those that have it elsewhere, in any case.
func Matching(all iter.Seq[Completion], typed string, most int) []Completion {
	var starting, having []Completion
	seen, typed := map[[2]string]bool{}, strings.ToLower(typed)
	for c := range all {
		at, key := strings.Index(strings.ToLower(c.Text), typed), [2]string{c.Text, c.Detail}
		switch {
		case at < 0 || seen[key] || c.Text == "":
			continue
		case at == 0:
			starting = append(starting, c)
		default:
			having = append(having, c)
		}
		if seen[key] = true; len(starting) == most {
			break
		}
	}
	return append(starting, having[:min(len(having), most-len(starting))]...)
}

// Tally counts goals by their status.
type Tally map[Status]int

func (t Tally) String() string {
	total := t[Open] + t[Closed] + t[Undecided]
	switch {
	case total == 0:
		return "no goals"
	case t[Undecided] > 0:
		return fmt.Sprintf("%s of %d, %d undecided", Plural(t[Open], "open goal"), total, t[Undecided])
	}
	return fmt.Sprintf("%s of %d", Plural(t[Open], "open goal"), total)
}

// Plural returns a count with its noun.
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", count, noun)
}
