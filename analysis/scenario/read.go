package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// Limits on what is read.
const (
	maxSize         = 1 << 20
	maxDiagnostics  = 100
	maxDeclarations = 2000
	maxNesting      = 100
	maxItems        = 200  // of any other list, and composites or traces of a file
	maxEvents       = 1000 // of a set or a trace
)

// keywords start the declarations that are read. Each kind uses only earlier kinds.
var keywords = []string{"const", "set", "fluent", "eTS", "uTS", "||"}

// otherKeywords start MTSA's other declarations.
var otherKeywords = strings.Fields(`abstract animation assert clousure closure component constraint controller controllerSpec def
	deterministic distribution import ltl_property menu minimal optimistic pessimistic probabilistic progress property range starenv`)

type reader struct {
	Specification
	file *source.File

	constants  map[string]bool // whether each is other than 0
	sets       map[string][]string
	fluents    map[string]*Fluent
	scenarios  map[string]*Scenario
	composites map[string]*merge
	merges     []*merge
	// events and merged have what a trace may name: events and composites.
	events, merged map[string]bool
	// unread has the names whose declarations are broken or passed over.
	unread map[string]bool
}

// Read reads a file. Names may be used before they are declared, but for
// constants in constants and sets in sets.
func Read(file *source.File) *Specification {
	r := &reader{
		file: file, constants: map[string]bool{"False": false, "True": true}, sets: map[string][]string{}, fluents: map[string]*Fluent{},
		scenarios: map[string]*Scenario{}, composites: map[string]*merge{}, events: map[string]bool{},
		merged: map[string]bool{}, unread: map[string]bool{},
	}
	if r.Names = map[string]source.Span{}; len(file.Text) > maxSize {
		r.report(source.Warningf(source.Span{}, source.Undecided, "this file is larger than the limit of %d MB for scenarios, and is not read", maxSize>>20))
		return &r.Specification
	}
	tokens, comments := r.scan()
	declarations := split(tokens)
	if len(declarations) > maxDeclarations {
		(&parser{reader: r, last: declarations[maxDeclarations][0]}).within(len(declarations), maxDeclarations, "declarations")
		return &r.Specification
	}
	kind := func(d []token) int { return slices.Index(keywords, strings.Replace(d[0].text, "uTS", "eTS", 1)) }
	slices.SortStableFunc(declarations, func(a, b []token) int { return cmp.Compare(kind(a), kind(b)) })
	for _, declaration := range declarations {
		(&parser{reader: r, tokens: declaration}).declaration()
	}
	r.resolveComposites()
	for _, comment := range comments {
		r.trace(comment)
	}
	slices.SortStableFunc(r.Diagnostics, func(a, b source.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return &r.Specification
}

func (r *reader) report(d *source.Diagnostic) {
	if len(r.Diagnostics) < maxDiagnostics || d.Severity < source.Hint && r.dropHint() {
		r.Diagnostics = append(r.Diagnostics, *d)
	}
}

// dropHint makes room, so that hints never hide an error.
func (r *reader) dropHint() bool {
	i := slices.IndexFunc(r.Diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Hint })
	if i >= 0 {
		r.Diagnostics = slices.Delete(r.Diagnostics, i, i+1)
	}
	return i >= 0
}

// split cuts the tokens ahead of each keyword, so that an error costs one declaration.
func split(tokens []token) (declarations [][]token) {
	start := 0
	for p := (parser{tokens: tokens}); len(p.tokens) > 0; p.next() {
		at, t := len(tokens)-len(p.tokens), p.peek(0)
		starts := (slices.Contains(keywords, t.text) || slices.Contains(otherKeywords, t.text)) && p.peek(1).isName() && p.last.text != "->"
		if t.text == "||" {
			starts = starts && (p.peek(2).text == "=" || p.last.text == ".")
		}
		if starts && at > start {
			declarations, start = append(declarations, tokens[start:at]), at
		}
	}
	if start < len(tokens) {
		declarations = append(declarations, tokens[start:])
	}
	return declarations
}

func (p *parser) declaration() {
	if keyword := p.peek(0); slices.Contains(keywords, keyword.text) {
		p.next()
		name := p.name("a name")
		if earlier, taken := p.Names[name.text]; taken {
			p.fail(source.Errorf(name.Span, source.Syntax, "`%s` is also declared on line %d", name.text, p.file.Line(earlier.Start)))
		} else {
			p.Names[name.text] = name.Span
		}
		if strings.ContainsAny(p.peek(0).text, "[(") {
			p.passOver(name.Span, "a declaration with parameters")
		}
		switch p.expect("="); keyword.text {
		case "const":
			p.constant(name)
		case "set":
			if events := p.eventSet(0); !p.broken {
				p.sets[name.text] = events
			}
		case "fluent":
			p.fluent(name)
		case "||":
			p.composite(keyword, name)
		default:
			p.scenario(keyword, name)
		}
		if p.broken {
			p.unread[name.text] = true
		}
	}
	p.rest()
}

func (p *parser) atProcess() bool {
	return p.peek(0).isName() && strings.ContainsAny(p.peek(1).text, "=([")
}

// rest deals with text that is no declaration of ours.
func (p *parser) rest() {
	switch t := p.peek(0); {
	case t.text == "":
	case slices.Contains(otherKeywords, t.text):
		p.passOver(t.Span, "this `"+t.text+"` declaration")
	case p.atProcess():
		p.passOver(t.Span, "this process")
	default:
		p.stop(p.expected("a declaration").Suggest(t.text, slices.Values(keywords)))
	}
}

// lookUp returns what a name stands for, or else fails.
func lookUp[T any](p *parser, name token, what string, declared map[string]T) T {
	found, ok := declared[name.text]
	switch {
	case ok:
	case p.unread[name.text]:
		p.fail(source.Hintf(name.Span, source.Undecided, "`%s` is not read, so what uses it is not checked", name.text))
	case len(p.Diagnostics) >= maxDiagnostics: // a search for near misses would be wasted
		p.fail(source.Errorf(name.Span, source.UnknownName, "unknown %s", what))
	default:
		p.fail(source.Errorf(name.Span, source.UnknownName, "no %s is named `%s`", what, name.text).Suggest(name.text, maps.Keys(declared)))
	}
	return found
}

func (p *parser) constant(name token) {
	if after := p.peek(1); strings.ContainsAny(p.peek(0).text+after.text, "+-*/%()<>=!&|^?") {
		p.passOver(name.Span, "a constant with arithmetic")
	} else if value := p.truth(); !p.broken {
		p.constants[name.text] = value
	}
}

func (p *parser) truth() bool {
	t := p.peek(0)
	if t.text != "" && strings.Trim(t.text, "0123456789") == "" {
		return strings.Trim(p.next().text, "0") != ""
	}
	if !t.isName() {
		p.stop(p.expected("a number or a constant").Suggest(t.text, slices.Values([]string{"False", "True"})))
	}
	return lookUp(p, p.next(), "constant", p.constants)
}

// eventSet reads an event, the name of a set, or a list of those in braces.
func (p *parser) eventSet(depth int) (events []string) {
	switch start := p.peek(0); {
	case start.isName():
		events = lookUp(p, p.next(), "set", p.sets)
	case p.accept("{"):
		for more := p.peek(0).text != "}"; more && p.within(depth, maxNesting, "levels of nesting"); more = p.accept(",") {
			events = append(events, p.eventSet(depth+1)...)
			p.within(len(events), maxEvents, "events in a set")
		}
		p.expect("}")
		events = slices.Compact(slices.Sorted(slices.Values(events)))
	default:
		events = []string{p.event()}
	}
	if t := p.peek(0); t.text == `\` || t.text == "." {
		p.passOver(t.Span, "an operation on sets")
	}
	return events
}

// within stops the declaration if a count is past its limit.
func (p *parser) within(count, limit int, what string) bool {
	if count > limit {
		p.stop(source.Warningf(p.last.Span, source.Undecided, "this is past the limit of %d %s, and is not read", limit, what))
	}
	return !p.stopped
}

func (p *parser) fluent(name token) {
	f := &Fluent{Name: name.text}
	p.expect("<")
	f.On = p.eventSet(0)
	p.expect(",")
	f.Off = p.eventSet(0)
	if p.expect(">"); p.accept("initially") {
		f.Initially = p.truth()
	} else if t := p.peek(0); t.text != "" && !slices.Contains(otherKeywords, t.text) && !p.atProcess() && p.peek(2).text != "=" {
		p.expect("initially") // to go on without it might give the wrong value
	}
	if i := slices.IndexFunc(f.On, func(event string) bool { return slices.Contains(f.Off, event) }); i >= 0 {
		p.fail(source.Errorf(name.Span, source.Syntax, "`%s` both starts and ends this fluent", f.On[i]))
	}
	if !p.broken {
		p.Fluents, p.fluents[f.Name] = append(p.Fluents, f), f
	}
}
