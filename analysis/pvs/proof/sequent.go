package proof

import (
	"regexp"
	"strings"
)

// Sequent is a goal as the prover prints it.
type Sequent struct {
	// Label is the formula's name and the branch, as in foo.2.1.
	Label    string
	Formulas []Formula
}

// Formula is one line of a sequent.
type Formula struct {
	Text string
	// Changed is set if the last command touched it.
	Hypothesis, Changed bool
}

var (
	sequentHeader = regexp.MustCompile(`^([^\s\[{]\S*)\s+(?:\(TCC\))?:\s*$`)
	turnstile     = regexp.MustCompile(`^\s*(?:\|-{3,}|├─+)\s*$`)
	formulaNumber = regexp.MustCompile(`^\s*([\[{])(-?)\d+(?:[, ][^\]}]*)?[\]}](.*)$`)
)

// ReadSequents reads what the prover prints, in a terminal, in vscode-pvs or
// to a .sequents file. Text with no numbered formula is taken as one formula.
func ReadSequents(text string) (sequents []Sequent) {
	var current Sequent
	continues, below := false, false
	finish := func(label string) {
		if len(current.Formulas) > 0 {
			sequents = append(sequents, current)
		}
		current, continues, below = Sequent{Label: label}, false, false
	}
	for line := range strings.Lines(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)) {
		line = strings.TrimSuffix(line, "\n")
		numbered, title := formulaNumber.FindStringSubmatch(line), sequentHeader.FindStringSubmatch(line)
		switch {
		case numbered != nil:
			if below && numbered[2] == "-" {
				finish("")
			}
			current.Formulas, continues = append(current.Formulas, Formula{strings.TrimSpace(numbered[3]), numbered[2] == "-", numbered[1] == "{"}), true
		case turnstile.MatchString(line):
			if below {
				finish("")
			}
			continues, below = false, true
		case title != nil:
			finish(title[1])
		case continues && strings.IndexAny(line, " \t") == 0:
			last := &current.Formulas[len(current.Formulas)-1]
			last.Text = strings.TrimSpace(last.Text + " " + strings.TrimSpace(line))
		default:
			continues = false
		}
	}
	if finish(""); len(sequents) == 0 && strings.TrimSpace(text) != "" {
		return []Sequent{{Formulas: []Formula{{Text: text, Changed: true}}}}
	}
	return sequents
}
