// Package syntax reads CafeOBJ files, in the dialects of both the interpreter
// and CafeInMaude, down to the level of declarations.
//
// Terms stay runs of tokens, because their grammar depends on the operators in
// scope; package mixfix parses them. [Parse] always returns a tree, with a
// diagnostic for each part that it had to leave out. Commands that drive a
// tool or run a program are skipped, never run.
package syntax

import (
	"sort"

	"lemmata/analysis/source"
)

// File is a parsed file.
type File struct {
	Source *source.File
	Tokens Tokens
	Items  []Node
	// Outline holds the items that decide what a name means further down: the
	// modules, views, inputs and selections.
	Outline []Node
	// Goals holds the `:goal` commands, wherever they stand.
	Goals       []*Tactic
	Diagnostics []source.Diagnostic
	// CommentLike lists the known operator keywords that open like a comment.
	CommentLike []string

	words func() map[string]bool
}

// Words returns the set of words outside comments. It must not be changed.
func (f *File) Words() map[string]bool { return f.words() }

// Node is a command or a declaration.
type Node interface{ Span() source.Span }

// NodeAt returns the last of some nodes that starts at or before an offset, or else the first.
func NodeAt(nodes []Node, offset int) Node {
	return nodes[max(0, sort.Search(len(nodes), func(i int) bool { return nodes[i].Span().Start > offset })-1)]
}

// Extent is where a node stands, its final period included.
type Extent source.Span

// Span implements [Node].
func (e Extent) Span() source.Span { return source.Span(e) }

// Module is a module declaration, or a `make`.
type Module struct {
	Extent
	Name       Token
	Tight      bool // declared with mod!
	Parameters []Parameter
	Principal  *Token
	Body       []Node
	// AcceptsCongruence is set below `set accept =*= proof on`.
	AcceptsCongruence bool
	// Embeds is the module that CITP's `:embed` makes this one from, or nil.
	Embeds ModuleExpr
}

// Parameter is `Name :: Theory`.
type Parameter struct {
	Name   Token
	Theory ModuleExpr
}

// View is a named view, or an argument `view to M {...}` or `M {...}`.
type View struct {
	Extent
	Name     Token      // empty if anonymous
	From, To ModuleExpr // From may be nil if anonymous
	Mapping  Mapping
}

// Passage is an open ... close block.
type Passage struct {
	Extent
	Module ModuleExpr // nil if it did not parse
	Body   []Node
	Closed bool
}

// Select makes a module the context of later commands.
type Select struct {
	Extent
	Module ModuleExpr
}

// Input reads another file.
type Input struct {
	Extent
	Path string
}

// Reduce is a red, bred or exec command.
type Reduce struct {
	Extent
	Command Command
	Keyword Token
	In      ModuleExpr // nil if none is named
	Term    Tokens     // empty if the command is malformed
}

// Command tells the kinds of [Reduce] apart.
type Command int

// The commands.
const (
	Red  Command = iota // by equations
	Bred                // by behavioural equations too
	Exec                // by transitions too
)

// Import is pr(M), ex(M), us(M) or inc(M).
type Import struct {
	Extent
	Module ModuleExpr
}

// Sorts is `[A B < C, D]`: chains of levels, each level below the next.
type Sorts struct {
	Extent
	Chains [][]Tokens
	Hidden bool
}

// Operators declares one or more operators of one rank.
type Operators struct {
	Extent
	Names       []OpName
	Args        Tokens
	Result      Token
	Attributes  []Attribute
	Behavioural bool
}

// OpName is the name of an operator, split into keywords and holes.
type OpName struct {
	Extent
	Form []string
}

// Attribute is one of the words in braces after a rank, with its value.
type Attribute struct {
	Name  Token // without the colon
	Value Tokens
}

// Variables declares variables of one sort.
type Variables struct {
	Extent
	Names Tokens
	Sort  Token
}

// Equation is an equation or a transition.
type Equation struct {
	Extent
	Labels                 Tokens
	Left, Right, Condition Tokens

	NonExec, Otherwise      bool
	Behavioural, Transition bool
}

// Let names a term.
type Let struct {
	Extent
	Name Token
	Term Tokens
}

// Tactic is a command of CITP. It is never run.
type Tactic struct {
	Extent
	Keyword Token
	// Goals are the equations of a `:goal`, and Words the rest of any other command.
	Goals []*Equation
	Words Tokens
}

// Broken stands where a declaration or command has a syntax error. What could
// be saved of it follows.
type Broken struct {
	Extent
	// Names are the words that it may have been meant to declare.
	Names Tokens
}

// ModuleExpr is a [*ModuleName], [*Sum], [*Renaming] or [*Instance].
type ModuleExpr interface{ Node }

// ModuleName names a module, a parameter or, as an argument, a view.
type ModuleName struct{ Token }

// Sum is `A + B`.
type Sum struct {
	Extent
	Parts []ModuleExpr
}

// Renaming is `M * {...}`.
type Renaming struct {
	Extent
	Module  ModuleExpr
	Mapping Mapping
}

// Instance is `M(X <= V, ...)`.
type Instance struct {
	Extent
	Module    ModuleExpr
	Arguments []Argument
}

// Argument binds a parameter.
type Argument struct {
	Parameter Token // empty if given by position
	View      *View
}

// Mapping is the body of a view or a renaming.
type Mapping struct {
	Sorts     [][2]Token
	Ops       [][2]Tokens // two names, or two terms over the variables
	Variables []*Variables
}

// References returns the names of the modules and views that a node uses.
func References(node Node) []Token {
	var names []Token
	var walk func(Node)
	walk = func(node Node) {
		var children []Node
		switch n := node.(type) {
		case *ModuleName:
			names = append(names, n.Token)
		case *Module:
			for _, p := range n.Parameters {
				walk(p.Theory)
			}
			walk(n.Embeds)
			children = n.Body
		case *Passage:
			walk(n.Module)
			children = n.Body
		case *View:
			children = []Node{n.From, n.To}
		case *Import:
			walk(n.Module)
		case *Select:
			walk(n.Module)
		case *Reduce:
			walk(n.In)
		case *Renaming:
			walk(n.Module)
		case *Sum:
			for _, part := range n.Parts {
				walk(part)
			}
		case *Instance:
			walk(n.Module)
			for _, argument := range n.Arguments {
				walk(argument.View)
			}
		}
		for _, child := range children {
			walk(child)
		}
	}
	walk(node)
	return names
}
