package scenario

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
	"lemmata/learner/vacuity/mts"
	"lemmata/server/advice"
)

const maxTitle = 120

// writer spells one solution.
type writer struct {
	finding
	// The blanks of the vacuous scenario: before a part, before its brace, after
	// that, and before the last brace.
	lead, gap, inner, closing string

	taken        map[string]bool
	declarations []string
}

var (
	mainchart  = regexp.MustCompile(`(\r\n[ \t]*|[\r\n]?[ \t]*)mainchart([ \t]*)\{(\r\n[ \t]*|[\r\n]?[ \t]*)`)
	lastBrace  = regexp.MustCompile(`(\r\n[ \t]*|[\r\n]?[ \t]*)\}$`)
	restOfLine = regexp.MustCompile(`^[ \t]*(//.*)?$`)
)

// write adds a solution after the composite's last scenario, and to the composite.
func (f finding) write(solution mts.Solution) advice.Suggestion {
	file, model := f.report.File, f.Scenarios[f.index].Span
	w := &writer{finding: f, lead: "\n  ", gap: " ", inner: " ", closing: lastBrace.FindStringSubmatch(file.Slice(model))[1], taken: map[string]bool{}}
	if blanks := mainchart.FindStringSubmatch(file.Slice(model)); blanks != nil {
		w.lead, w.gap, w.inner = cmp.Or(blanks[1], " "), blanks[2], blanks[3]
	}
	keyword, suffix, form, verb := "eTS", "Allowed", "existential", "can"
	if solution.Universal {
		keyword, suffix, form, verb = "uTS", "Forced", "universal", "must"
	}
	var operands string
	var clauses []string
	for _, rule := range solution.Rules {
		name, condition := w.fresh(rule.Event+suffix), w.condition(rule.When)
		w.declare(keyword, name, condition, rule.Event)
		operands, clauses = operands+" ++ "+name, append(clauses, fmt.Sprintf("%s %s happen when %s", rule.Event, verb, condition))
	}
	last := slices.MaxFunc(f.Scenarios, func(a, b *scenario.Scenario) int { return cmp.Compare(a.Span.End, b.Span.End) }).Span
	at, separator := last.End, "\n"
	if line := file.Lines(last); restOfLine.MatchString(file.Text[at:line.End]) {
		at = line.End
	}
	if next := file.LineSpan(file.Line(at) + 1); next.Start < len(file.Text) && strings.TrimSpace(file.Slice(next)) == "" {
		separator += "\n"
	}
	separator += file.Indent(model.Start)
	edits := []source.Edit{file.Insert(at, separator+strings.Join(w.declarations, separator))}
	if f.Name != "" {
		edits = append(edits, file.Insert(f.End, operands))
	}
	return advice.Suggestion{Kind: advice.Fix, Title: "Learn " + form + ": " + source.Excerpt(strings.Join(clauses, "; "), maxTitle), Edits: edits}
}

// fresh returns an unused name that is made of some words.
func (w *writer) fresh(words string) string {
	runes := []rune(strings.ReplaceAll(words, ".", "_"))
	if runes[0] = unicode.ToUpper(runes[0]); !unicode.IsUpper(runes[0]) {
		runes = append([]rune{'S'}, runes...) // its script has no capitals
	}
	name := string(runes)
	for n := 2; w.taken[name] || strings.Contains(w.report.File.Text, name); n++ {
		name = fmt.Sprint(string(runes), n)
	}
	w.taken[name] = true
	return name
}

// condition returns a conjunction, and declares the fluents that were invented for it.
func (w *writer) condition(literals []scenario.Formula) string {
	var parts []string
	for _, literal := range literals {
		name := literal.Fluent.Name
		if name == "" {
			on, off := literal.Fluent.On[0], literal.Fluent.Off[0]
			name = w.fresh(on + "_since_" + off)
			w.declarations = append(w.declarations, fmt.Sprintf("fluent %s = <%s, %s>", name, on, off))
		}
		if literal.Negated {
			name = "!" + name
		}
		parts = append(parts, name)
	}
	return strings.Join(parts, " && ")
}

func (w *writer) declare(keyword, name, condition, event string) {
	from, to := w.ends(event)
	instances := strings.Join(slices.Compact([]string{from, to}), " ")
	chart := func(keyword, item string) string {
		after := w.inner
		if strings.ContainsAny(after, "\r\n") {
			after = w.lead
		}
		return w.lead + keyword + w.gap + "{" + w.inner + item + after + "}"
	}
	w.declarations = append(w.declarations, keyword+" "+name+" = {"+
		w.lead+"instances"+w.gap+"{"+instances+"}"+
		w.lead+"condition Ready = ("+condition+")"+
		chart("prechart", "Ready["+instances+"]")+
		chart("mainchart", from+" -> "+event+" -> "+to)+w.closing+"}")
}

// ends returns who sends an event and who gets it. One that no chart has is given
// to the first instance of the vacuous scenario.
func (w *writer) ends(event string) (from, to string) {
	own := w.Scenarios[w.index]
	for _, s := range slices.Concat([]*scenario.Scenario{own}, w.specification.Scenarios) {
		for _, item := range s.Messages() {
			if item.Message == event {
				return item.Instances[0], item.Instances[1]
			}
		}
	}
	return own.Instances[0], own.Instances[0]
}
