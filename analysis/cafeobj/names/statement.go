package names

import (
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/mixfix"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/source/symbol"
	"lemmata/analysis/term"
)

func (s *scope) declaration(names ...syntax.Token) {
	for _, name := range names {
		s.add(name.Span(), s.symbolAt(s.home, name.Offset))
	}
}

func (s *scope) statement(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Import:
		s.expression(n.Module)
	case *syntax.Sorts:
		s.sorts(slices.Concat(slices.Concat(n.Chains...)...)...)
	case *syntax.Operators:
		s.operators(n)
	case *syntax.Variables:
		s.declaration(n.Names...)
		s.sorts(n.Sort)
	case *syntax.Let:
		s.declaration(n.Name)
		s.term(n.Term)
	case *syntax.Equation:
		s.equation(n)
	case *syntax.Reduce:
		if n.In != nil {
			s.expression(n.In)
			s = s.in(s.evaluate(n.In))
		}
		s.term(n.Term)
	case *syntax.Tactic:
		s.tactic(n)
	case *syntax.Broken:
		if tokens := s.file.Tokens.Within(n.Span()); !s.isSaved(n) {
			s.words(tokens[1:], nil)
		}
	}
}

// isSaved reports whether the statement after a broken one is the same, read in full.
func (s *scope) isSaved(broken *syntax.Broken) bool {
	var body []syntax.Node
	switch item := s.item.(type) {
	case *syntax.Module:
		body = item.Body
	case *syntax.Passage:
		body = item.Body
	}
	return slices.ContainsFunc(body, func(node syntax.Node) bool {
		red, isRed := node.(*syntax.Reduce)
		return node != syntax.Node(broken) && node.Span() == broken.Span() && (!isRed || len(red.Term) > 0)
	})
}

// part returns the bytes of a token from one index up to another.
func part(t syntax.Token, from, to int) syntax.Token {
	return syntax.Token{Text: t.Text[from:to], Offset: t.Offset + from}
}

func (s *scope) sorts(names ...syntax.Token) {
	for _, name := range names {
		if s.module == nil || s.Sort(name.Text) == nil {
			s.add(name.Span())
			continue
		}
		declared := s.symbolOf(s.module.SortOrigin(name.Text))
		if s.Sort(name.Text).IsError() {
			name = part(name, 1, len(name.Text))
		}
		s.qualified(name, declared)
	}
}

// qualified adds a name that may be followed by that of its module, as in nil.LIST.
func (s *scope) qualified(name syntax.Token, symbols ...*symbol.Symbol) {
	if dot := strings.LastIndexByte(name.Text, '.'); dot > 0 && len(symbols) > 0 && symbols[0] != nil && symbols[0].Name == name.Text[:dot] {
		s.moduleName(part(name, dot+1, len(name.Text)))
		name = part(name, 0, dot)
	}
	s.add(name.Span(), symbols...)
}

func (s *scope) operators(n *syntax.Operators) {
	for _, name := range n.Names {
		symbols := []*symbol.Symbol{s.symbolAt(s.home, name.Start)}
		if s.module != nil {
			fits := func(sort *term.Sort, name syntax.Token) bool { return s.Sort(name.Text) == sort }
			for _, op := range s.module.OpsNamed(name.Form) {
				if slices.ContainsFunc(op.Ranks, func(r term.Rank) bool { return fits(r.Result, n.Result) && slices.EqualFunc(r.Args, n.Args, fits) }) {
					symbols = append(symbols, slices.DeleteFunc(s.symbolsOf(op), func(other *symbol.Symbol) bool { return other == symbols[0] })...)
				}
			}
		}
		s.operatorName(s.file.Tokens.Within(name.Span()), symbols)
	}
	if s.sorts(n.Args...); n.Result.Offset != n.Start { // a predicate has none written
		s.sorts(n.Result)
	}
	for _, attribute := range n.Attributes {
		if s.mark(attribute.Name.Span(), symbol.Keyword); strings.HasPrefix(attribute.Name.Text, "id") && s.module != nil {
			s.termLike(attribute.Value, s.Sort(n.Result.Text))
		}
	}
}

// operatorName adds each keyword in a name such as _in_ or if_then_fi.
func (s *scope) operatorName(name syntax.Tokens, symbols []*symbol.Symbol) {
	if len(name) > 2 && name[0].Text == "(" {
		name = name[1 : len(name)-1]
	}
	for _, t := range name {
		at := 0
		for keyword := range strings.SplitSeq(t.Text, term.Hole) {
			if keyword != "" {
				s.add(part(t, at, at+len(keyword)).Span(), symbols...)
			}
			at += len(keyword) + 1
		}
	}
}

func (s *scope) equation(e *syntax.Equation) {
	s.declaration(e.Labels...)
	parts, terms := []syntax.Tokens{e.Left, e.Right, e.Condition}, make([]*term.Term, 3)
	if s.module != nil {
		terms[0], terms[1], terms[2], _ = mixfix.ParseEquation(s, e)
	}
	inline := s.inlineVariables(slices.Concat(parts...))
	for i, tokens := range parts {
		s.parsed(tokens, terms[i], inline)
	}
	if len(e.Condition) > 0 {
		s.mark(s.file.Tokens.Within(source.Span{Start: e.Right.Span().End, End: e.End})[0].Span(), symbol.Keyword)
	}
}

func (s *scope) term(tokens syntax.Tokens) { s.termLike(tokens, nil) }

func (s *scope) termLike(tokens syntax.Tokens, like *term.Sort) {
	var t *term.Term
	if s.module != nil && len(tokens) > 0 {
		t, _ = mixfix.Parse(s, tokens, like)
	}
	s.parsed(tokens, t, s.inlineVariables(tokens))
}

// inlineVariables returns a symbol for the first X:Sort of each name.
func (s *scope) inlineVariables(tokens syntax.Tokens) (inline map[string]*symbol.Symbol) {
	for _, t := range tokens {
		if name, sort, _ := strings.Cut(t.Text, ":"); name != "" && sort != "" && inline[name] == nil && s.module != nil && s.Sort(sort) != nil {
			if inline == nil {
				inline = map[string]*symbol.Symbol{}
			}
			inline[name] = outliner{file: s.file, local: true}.symbol(part(t, 0, len(name)), symbol.Variable, t)
		}
	}
	return inline
}

// parsed adds the words of a term, which is nil if they do not parse.
func (s *scope) parsed(tokens syntax.Tokens, t *term.Term, inline map[string]*symbol.Symbol) {
	if t == nil {
		s.words(tokens, inline)
		return
	}
	for i, meaning := range mixfix.Align(s, tokens, t) {
		switch token := tokens[i]; {
		case meaning != nil && meaning == s.names[token.Text].term:
			s.add(token.Span(), s.names[token.Text].symbol)
		case meaning != nil && meaning.Text == "":
			s.qualified(token, s.symbolsOf(meaning.Op)...)
		default:
			s.word(token, inline)
		}
	}
}

func (s *scope) words(tokens syntax.Tokens, inline map[string]*symbol.Symbol) {
	for _, t := range tokens {
		s.word(t, inline)
	}
}

// word resolves a word by itself, if it has only one meaning.
func (s *scope) word(t syntax.Token, inline map[string]*symbol.Symbol) {
	if len(t.Text) == 1 && strings.ContainsAny(t.Text, "(),.") {
		return
	}
	if s.module == nil {
		s.add(t.Span())
		return
	}
	ops, literal := s.Signature().WithKeyword(t.Text), s.Signature().Literals.Read(t.Text)
	// CITP names its constants S#Sys and P@Pid.
	switch mark := strings.IndexAny(t.Text, ":#@"); {
	case inline[t.Text] != nil:
		s.add(t.Span(), inline[t.Text])
	case literal != nil && literal.Number() != nil:
		s.mark(t.Span(), symbol.Number)
	case literal != nil:
		s.mark(t.Span(), symbol.String)
	case mark >= 0 && s.Sort(t.Text[mark+1:]) != nil:
		if mark > 0 {
			s.add(part(t, 0, mark).Span(), inline[t.Text[:mark]])
		}
		s.sorts(part(t, mark+1, len(t.Text)))
	case len(ops) == 0 && s.names[t.Text].symbol != nil:
		s.add(t.Span(), s.names[t.Text].symbol)
	case len(ops) == 1 && s.names[t.Text].symbol == nil:
		s.add(t.Span(), s.symbolsOf(ops...)...)
	case len(ops) == 0:
		s.sorts(t)
	default:
		s.add(t.Span())
	}
}

// tactic resolves labels and defined tactics to the nearest one above.
func (s *scope) tactic(n *syntax.Tactic) {
	s.mark(n.Keyword.Span(), symbol.Keyword)
	for _, goal := range n.Goals {
		s.equation(goal)
	}
	inline := s.inlineVariables(n.Words)
	for _, t := range n.Words {
		var nearest *symbol.Symbol
		for _, goal := range s.goals() {
			if goal.Name == t.Text && (nearest == nil || goal.NameSpan.Start <= t.Offset) {
				nearest = goal
			}
		}
		switch {
		case nearest != nil:
			s.add(t.Span(), nearest)
		case t.Text[0] == ':', t.Text == "eq", t.Text == "by", t.Text == "on":
			s.mark(t.Span(), symbol.Keyword)
		default:
			s.word(t, inline)
		}
	}
}
