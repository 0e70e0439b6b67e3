package syntax

import (
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// class says what kind of statement a word opens.
type class int

const (
	notKeyword class = iota
	moduleWord
	viewWord
	makeWord
	openWord
	closeWord
	selectWord
	inputWord
	reduceWord
	letWord
	importWord
	sortsWord
	operatorWord
	variableWord
	equationWord
	sectionWord
	braceWord
	termToolWord // a skipped command that ends with a period
	toolWord     // a skipped command that ends with its line
)

// programWords run a program or Lisp, which may do anything.
var programWords = []string{"!", "ev", "evq", "eval", "lisp", "lispq", "#!", "#!!"}

var keywords = func() map[string]class {
	classes := map[string]class{}
	for c, words := range map[class]string{
		moduleWord:   "mod mod! mod* module module! module* sys:mod sys:mod! sys:mod*",
		viewWord:     "view",
		makeWord:     "make",
		openWord:     "open",
		closeWord:    "close",
		selectWord:   "select",
		inputWord:    "in input require load",
		reduceWord:   "red reduce bred breduce exec execute",
		letWord:      "let",
		importWord:   "pr protecting ex extending us using inc including",
		sortsWord:    "[ *",
		operatorWord: "op ops bop bops pred preds pd pds bpred bpreds bpd bpds",
		variableWord: "var vars",
		equationWord: "eq ceq cq beq bceq bcq trans tr ctrans ctr btrans btr bctrans bctr rule rl crule crl",
		sectionWord:  "imports signature axioms",
		braceWord:    "}",
		termToolWord: "parse start apply match find choose cbred",
		toolWord: "set show sh describe desc provide protect unprotect clean check regularize reset full-reset " +
			"save restore save-system prompt cd ls pwd dribble autoload no-autoload look names inspect stop " +
			"set-cores set-output generate " + strings.Join(programWords, " "),
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = c
		}
	}
	return classes
}()

// IsKeyword reports whether a word can open a statement.
func IsKeyword(word string) bool { return keywords[word] != notKeyword }

// opensItem reports whether word can only stand at the top of a file.
func opensItem(word string) bool {
	c := keywords[word]
	return c == moduleWord || c == viewWord || c == makeWord || c == openWord
}

// command reads one item at the top of a file.
func (p *parser) command() Node {
	start := p.at
	switch keywords[p.peek().Text] {
	case moduleWord:
		return p.module()
	case viewWord:
		return p.namedView()
	case makeWord:
		p.next()
		name := p.name("a module name")
		body := []Node{p.importOf(start)}
		return &Module{Extent: p.extentFrom(start), Name: name, Body: body}
	case openWord:
		return p.passage()
	case closeWord:
		p.next()
		p.accept(".")
		return nil
	case selectWord:
		p.next()
		p.selected = p.moduleExpr()
		p.accept(".")
		return &Select{Extent: p.extentFrom(start), Module: p.selected}
	case importWord, sortsWord, operatorWord, variableWord, equationWord:
		keyword := p.peek()
		p.declaration()
		p.fail(keyword.Span(), "`%s` must stand in a module or between `open` and `close`", keyword.Text)
	}
	return p.anywhere()
}

// anywhere reads what may stand both in a passage and outside.
func (p *parser) anywhere() Node {
	word := p.peek().Text
	switch c := keywords[word]; {
	case c == reduceWord:
		return p.reduce()
	case c == letWord:
		return p.let()
	case c == inputWord:
		return p.input()
	case c == termToolWord:
		p.notRun()
		p.next()
		p.untilPeriod("command")
	case word == ":id":
		for p.next().Text != ")" && !p.peek().StartsLine { //nolint:revive // next does the work
		}
	case word[0] == ':' && len(word) > 1:
		return p.tactic()
	case c == toolWord, c == selectWord:
		if word == "set" && p.ahead(1).Text == "accept" {
			p.acceptsCongruence = p.ahead(4).Text == "on"
		} else if slices.Contains(programWords, word) {
			p.notRun()
		}
		p.skipLine()
	case word == "ipsgopen":
		for !p.done() && !p.accept("close") && p.peek().Text != "generate" {
			p.next()
		}
	case word == "eof", word == "quit", word == "q":
		p.at = len(p.tokens)
		p.tokens = p.tokens[:p.at]
	case isString(word), word == ".":
		p.next()
	default:
		p.fail(p.peek().Span(), "`%s` opens no command or declaration", source.Excerpt(word, 40))
	}
	return nil
}

func isString(word string) bool { return len(word) > 1 && word[0] == '"' && word[len(word)-1] == '"' }

func (p *parser) passage() *Passage {
	start := p.at
	passage := &Passage{}
	passage.Body = p.statement(nil, func() Node {
		p.next()
		passage.Module = p.moduleExpr()
		p.accept(".") // files written for CafeOBJ 1.4 have none
		return nil
	})
	for !p.done() && !opensItem(p.peek().Text) && p.peek().Text != "eof" {
		if passage.Closed = p.accept("close"); passage.Closed {
			break
		}
		passage.Body = p.statement(passage.Body, p.passageStatement)
	}
	passage.Extent = p.extentFrom(start)
	if !passage.Closed && p.peek().Text == "open" {
		warning := source.Warningf(p.tokens[start].Span(), source.Syntax, "this `open` has no `close` before the next one")
		p.diagnostics = append(p.diagnostics, *warning)
		p.offer("Add the `close`", p.peek().Offset, "close\n")
	}
	return passage
}

func (p *parser) passageStatement() Node {
	if node := p.declaration(); node != nil {
		return node
	}
	return p.anywhere()
}

func (p *parser) reduce() *Reduce {
	start := p.at
	reduce := &Reduce{Keyword: p.next()}
	switch reduce.Keyword.Text[0] {
	case 'b':
		reduce.Command = Bred
	case 'e':
		reduce.Command = Exec
	}
	if p.accept("in") {
		reduce.In = p.moduleExpr()
		p.expect(":")
	}
	if reduce.Term = p.untilPeriod("`" + reduce.Keyword.Text + "`"); len(reduce.Term) == 0 {
		p.fail(reduce.Keyword.Span(), "`%s` needs a term", reduce.Keyword.Text)
	}
	reduce.Extent = p.extentFrom(start)
	return reduce
}

func (p *parser) let() *Let {
	start := p.at
	p.next()
	let := &Let{Name: p.name("a name")}
	p.expect("=")
	if let.Term = p.untilPeriod("`let`"); len(let.Term) == 0 {
		p.fail(let.Name.Span(), "`let` needs a term")
	}
	let.Extent = p.extentFrom(start)
	return let
}

// input takes the last word of the line as the path, since `require` may name
// a feature before it.
func (p *parser) input() Node {
	start := p.at
	p.next()
	path := ""
	for joined := false; !p.peek().StartsLine; joined = p.peek().Offset == p.last().Span().End {
		if t := p.next(); joined {
			path += t.Text
		} else if t.Text != "." {
			path = t.Text
		}
	}
	if path == "" {
		p.unexpected("a file name")
	}
	return &Input{Extent: p.extentFrom(start), Path: strings.Trim(path, `"`)}
}
