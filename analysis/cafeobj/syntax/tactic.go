package syntax

// tactic reads a command of CITP, the interpreter's theorem prover.
func (p *parser) tactic() Node {
	start := p.at
	tactic := &Tactic{Keyword: p.peek()}
	if tactic.Keyword.Text == ":goal" {
		p.notRun()
		p.next()
		p.expect("{")
		for keywords[p.peek().Text] == equationWord {
			goal := p.equation()
			goal.NonExec, tactic.Goals = true, append(tactic.Goals, goal)
		}
		p.expect("}")
		p.goals = append(p.goals, tactic)
	} else {
		p.skipLine()
		tactic.Words = p.tokens[start+1 : p.at]
	}
	tactic.Extent = p.extentFrom(start)
	// `:embed ... as M` makes a module of the selected one and of proved goals.
	if as := tactic.Words.Index("as"); tactic.Keyword.Text == ":embed" && as >= 0 && as+1 < len(tactic.Words) && p.selected != nil {
		return &Module{Extent: tactic.Extent, Name: tactic.Words[as+1], Embeds: p.selected}
	}
	return tactic
}

// Defines returns the name that a `:def` gives, if the tactic is one.
func (t *Tactic) Defines() (name Token, ok bool) {
	if len(t.Words) == 0 || t.Keyword.Text != ":def" && t.Keyword.Text != ":define" {
		return Token{}, false
	}
	return t.Words[0], true
}
