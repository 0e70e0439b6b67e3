package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// merge is a composite as it is written.
type merge struct {
	Composite
	operands                  []token
	started, finished, broken bool
}

func (p *parser) composite(keyword, name token) {
	m := &merge{Composite: Composite{Name: name.text}}
	p.within(len(p.merges)+1, maxItems, "composites")
	// Merging is associative, so parentheses need only balance.
	depth := 0
	for more := true; more && p.within(len(m.operands)+1, maxItems, "operands"); more = p.accept("++") {
		for p.accept("(") {
			depth++
		}
		if t := p.peek(0); t.isEvent() && !slices.Contains([]string{"++", ")"}, p.peek(1).text) || t.text == "{" {
			p.passOver(name.Span, "a composite that is not a merge by `++`")
		}
		m.operands, m.End = append(m.operands, p.name("a scenario")), p.last.End
		for depth > 0 && p.accept(")") {
			depth--
		}
	}
	if strings.ContainsAny(p.peek(0).text, `|+\/@<>(`) {
		p.passOver(name.Span, "a composite that is not a merge by `++`")
	}
	if depth > 0 {
		p.expect(")")
	}
	p.expect(".")
	m.Span, m.broken = keyword.To(p.last.Span), p.broken
	if p.merges, p.merged[m.Name] = append(p.merges, m), true; !p.broken {
		p.composites[m.Name] = m
	}
}

func (r *reader) resolveComposites() {
	// A scenario is a merge of itself.
	for name, s := range r.scenarios {
		r.composites[name] = &merge{Composite: Composite{Scenarios: []*Scenario{s}}, finished: true}
	}
	named := map[string]bool{}
	for _, m := range r.merges {
		if r.resolve(m, 0); !m.broken {
			r.Composites = append(r.Composites, &m.Composite)
		}
		for _, operand := range m.operands {
			named[operand.text] = true
		}
	}
	rest := &Composite{}
	for _, s := range r.Scenarios {
		if !named[s.Name] {
			rest.Scenarios, rest.Mentions = append(rest.Scenarios, s), append(rest.Mentions, r.Names[s.Name])
		}
	}
	// While there is an error, it is not known which scenarios are meant to be left over.
	sound := !slices.ContainsFunc(r.Diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Error })
	if len(rest.Scenarios) > 0 && sound {
		if p := (parser{reader: r, last: token{Span: rest.Mentions[0]}}); p.within(len(rest.Scenarios), maxItems, "scenarios in a composite") {
			r.Composites = append(r.Composites, rest)
		}
	}
}

func (r *reader) resolve(m *merge, depth int) {
	if m.finished || m.broken {
		return
	}
	p := &parser{reader: r}
	m.started = true
	for _, p.last = range m.operands {
		part := lookUp(p, p.last, "scenario or composite", r.composites)
		if part == nil || !p.within(depth, maxNesting, "levels of nesting") {
			continue
		}
		if part.started && !part.finished {
			p.fail(source.Errorf(p.last.Span, source.Syntax, "`%s` is a part of itself", part.Name))
			continue
		}
		r.resolve(part, depth+1)
		p.broken = p.broken || part.broken
		for _, s := range part.Scenarios {
			if !slices.Contains(m.Scenarios, s) && p.within(len(m.Scenarios)+1, maxItems, "scenarios in a composite") {
				m.Scenarios, m.Mentions = append(m.Scenarios, s), append(m.Mentions, p.last.Span)
			}
		}
	}
	m.finished, m.broken = true, p.broken
}

var (
	traceHead  = regexp.MustCompile(`^//\s*(?i:(accept|reject))(?:\s+(\p{Lu}[\pL\pM\pN_]*))?\s*:`)
	traceEvent = regexp.MustCompile(`[^\s\pZ,]+`)
)

// trace reads a comment such as `// accept Name: first, second`.
func (r *reader) trace(comment token) {
	head := traceHead.FindStringSubmatchIndex(comment.text)
	if head == nil {
		return
	}
	part := func(bounds []int) token {
		return token{comment.text[bounds[0]:bounds[1]], source.Span{Start: bounds[0], End: bounds[1]}.Shift(comment.Start)}
	}
	// It is still a comment, so nothing in it is an error.
	known := func(t token, what string, names map[string]bool) bool {
		if !names[t.text] && len(r.Diagnostics) < maxDiagnostics {
			r.report(source.Warningf(t.Span, source.UnknownName, "this trace is left out, as no %s is named `%s`", what, source.Excerpt(t.text, 40)).Suggest(t.text, maps.Keys(names)))
		}
		return names[t.text]
	}
	t := Trace{Accepted: strings.EqualFold(part(head[2:]).text, "accept"), Span: comment.Span}
	if head[4] >= 0 {
		if t.Composite = part(head[4:]).text; !known(part(head[4:]), "composite", r.merged) {
			return
		}
	}
	for _, bounds := range traceEvent.FindAllStringIndex(comment.text[head[1]:], -1) {
		event := part([]int{head[1] + bounds[0], head[1] + bounds[1]})
		if t.Events = append(t.Events, event.text); !known(event, "event", r.events) {
			return
		}
	}
	if p := (parser{reader: r, last: comment}); len(t.Events) > 0 && p.within(len(t.Events), maxEvents, "events in a trace") && p.within(len(r.Traces)+1, maxItems, "traces") {
		r.Traces = append(r.Traces, t)
	}
}

// Comment returns the trace as it is written in a file.
func (t Trace) Comment() string {
	verb := "reject "
	if t.Accepted {
		verb = "accept "
	}
	return "// " + strings.TrimSpace(verb+t.Composite) + ": " + strings.Join(t.Events, ", ")
}
