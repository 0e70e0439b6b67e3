package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/cafeobj/proof"
	"lemmata/analysis/cafeobj/syntax"
	"lemmata/analysis/source"
	"lemmata/analysis/term"
	"lemmata/analysis/workspace/parallel"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Entry is a passage where it stands.
type Entry struct {
	*Passage
	File *syntax.File
	Node *syntax.Passage
	// Key changes when what has been read off the passage may.
	Key [sha256.Size]byte
}

// Status is how far a lemma has been proved.
type Status string

// The states, from the best to the worst.
const (
	Proved Status = "proved"
	// Assumed is an equation that the specification states, and that no goal concludes.
	Assumed Status = "assumed"
	// Unknown is a proof that the audit cannot follow, or that rests on one.
	Unknown    Status = "unknown"
	Unfinished Status = "unfinished"
	// Unproved has no proof at all.
	Unproved Status = "unproved"
	Unsound  Status = "unsound"
)

var statuses = []Status{Proved, Assumed, Unknown, Unfinished, Unproved, Unsound}

// Verdict is the audit's word on one lemma.
type Verdict struct {
	*Lemma
	Status Status
	// Because says why it is not proved, where its goals do not.
	Because string
	// RestsOn has the other lemmas that its proof uses.
	RestsOn []*Verdict
	// Closed names the sorts that its proof takes to have only the values of their constructors.
	Closed []string
	Cases  []Placed

	uses []use
}

// Support returns all the other lemmas that its proof rests on, however indirectly.
func (v *Verdict) Support() []*Verdict {
	all := []*Verdict{v}
	for i := 0; i < len(all); i++ {
		for _, other := range all[i].RestsOn {
			if !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	return all[1:]
}

// Placed is a case where it stands.
type Placed struct {
	*Case
	*Entry
}

// At returns a span of the case in its file.
func (p Placed) At(span source.Span) source.Span { return span.Shift(p.Node.Start) }

// Keyword returns where its passage has the word `open`.
func (p Placed) Keyword() source.Span { return p.At(source.Span{End: len("open")}) }

// use is a premise of a case that the proof needs.
type use struct {
	premise
	in Placed
	of *Verdict
}

// Result is the audit of a project.
type Result struct {
	// Verdicts has one for each lemma that is concluded or used, by its key.
	Verdicts map[string]*Verdict
	// Order has them as their lemmas were first met.
	Order []*Verdict
	// Diagnostics are by the path of their file.
	Diagnostics map[string][]source.Diagnostic
}

// Project is what there is to audit.
type Project struct {
	Entries []*Entry
	Sorts   ots.Sorts
	// Goals are those of CITP scripts, which are not run.
	Goals []*Lemma
}

// Auditor remembers how the cases of each lemma cover it. Goroutines may share it.
type Auditor struct {
	covered *lru.Cache[[sha256.Size]byte, *covered]
}

// NewAuditor returns one that remembers nothing yet.
func NewAuditor() *Auditor {
	cache, _ := lru.New[[sha256.Size]byte, *covered](1 << 8) // the size is positive; each entry holds on to a module
	return &Auditor{cache}
}

// auditing is one audit.
type auditing struct {
	*Auditor
	Project
	Result
}

// Audit judges each lemma. The only error is that of ctx.
func (a *Auditor) Audit(ctx context.Context, project Project) (*Result, error) {
	s := &auditing{Auditor: a, Project: project, Result: Result{Verdicts: map[string]*Verdict{}, Diagnostics: map[string][]source.Diagnostic{}}}
	cited := map[string]bool{}
	for _, entry := range project.Entries {
		for _, c := range entry.Cases {
			v := s.verdictOn(c.Lemma)
			v.Cases = append(v.Cases, Placed{c, entry})
			for _, p := range c.premises {
				cited[s.verdictOn(p.lemma).Key] = true
			}
		}
	}
	// Any predicate on data may be tried out. It is a lemma once it is used as one.
	for _, v := range s.Order {
		if v.State < 0 && !cited[v.Key] && !slices.ContainsFunc(v.Cases, func(p Placed) bool { return !p.example && len(p.conditions) == len(v.Variables) }) {
			delete(s.Verdicts, v.Key)
		}
	}
	s.Order = slices.DeleteFunc(s.Order, func(v *Verdict) bool { return s.Verdicts[v.Key] == nil })
	findings := make([][]finding, len(s.Order))
	if err := parallel.Each(ctx, len(s.Order), func(i int) { findings[i] = s.judge(ctx, s.Order[i]) }); err != nil {
		return nil, err
	}
	for _, f := range slices.Concat(findings...) {
		s.report(f.in, f.Diagnostic)
	}
	s.reportUnproved(ctx)
	s.reportCycles()
	s.propagate()
	return &s.Result, ctx.Err()
}

type finding struct {
	*source.Diagnostic
	in Placed
}

func (s *auditing) report(in Placed, d *source.Diagnostic) {
	path := in.File.Source.Path
	s.Diagnostics[path] = append(s.Diagnostics[path], *d)
}

func (s *auditing) verdictOn(lemma *Lemma) *Verdict {
	if s.Verdicts[lemma.Key] == nil {
		s.Verdicts[lemma.Key] = &Verdict{Lemma: lemma, Status: Proved}
		s.Order = append(s.Order, s.Verdicts[lemma.Key])
	}
	return s.Verdicts[lemma.Key]
}

func (v *Verdict) lower(status Status, because string) {
	if slices.Index(statuses, status) > slices.Index(statuses, v.Status) {
		v.Status, v.Because = status, because
	}
}

// judge looks at a lemma's own cases.
func (s *auditing) judge(ctx context.Context, v *Verdict) (findings []finding) {
	if len(v.Cases) == 0 {
		return nil
	}
	// A project may hold an abandoned attempt beside a proof.
	cases := slices.DeleteFunc(slices.Clone(v.Cases), func(p Placed) bool { return p.Status != proof.Closed || p.unsound || p.obscure != "" })
	c := s.cover(ctx, v, cases)
	if len(cases) < len(v.Cases) && (len(c.gaps) > 0 || c.obscure != "") {
		cases = v.Cases
		c = s.cover(ctx, v, cases)
	}
	v.Closed = c.closed
	obscure, descends := c.obscure, -1
	for i, p := range cases {
		if !c.needed[i] && len(c.gaps) == 0 && obscure == "" {
			continue
		}
		switch obscure = cmp.Or(obscure, p.obscure); {
		case p.unsound:
			v.lower(Unsound, "a goal assumes too much")
		case p.Status == proof.Open:
			v.lower(Unfinished, "")
		case p.Status == proof.Undecided:
			v.lower(Unknown, "")
		}
		if p.descends >= 0 && descends >= 0 && p.descends != descends {
			obscure = "its hypotheses are smaller in different arguments"
		}
		descends = max(descends, p.descends)
		for _, used := range p.premises {
			v.uses = append(v.uses, use{used, p, s.Verdicts[used.lemma.Key]})
		}
	}
	for _, key := range c.granted {
		v.lower(Unknown, "it uses `"+key+"`, whose CITP proof is not run")
	}
	if obscure != "" {
		v.lower(Unknown, "the audit cannot follow its proof: "+obscure)
		d := source.Hintf(cases[0].At(cases[0].Span), source.Undecided, "the audit cannot follow the proof of `%s`: %s", v.Name, obscure)
		d.Severity = source.Info
		findings = append(findings, finding{d, cases[0]})
	}
	return append(findings, c.findings(v, cases)...)
}

// reportUnproved tells of each lemma without a proof once in each file that uses it.
func (s *auditing) reportUnproved(ctx context.Context) {
	for _, v := range s.Order {
		if len(v.Cases) > 0 {
			continue
		}
		whole := s.wholeOf(v)
		switch {
		case whole != nil:
			v.uses = []use{{of: whole}}
		case slices.ContainsFunc(s.Goals, func(goal *Lemma) bool { return goal.Key == v.Key }):
			v.lower(Unknown, "its CITP proof is not run")
		case v.Predicate == nil && !v.Local:
			v.Status = Assumed
		default:
			v.Status = Unproved
		}
	}
	told := map[[2]string]bool{}
	for _, entry := range s.Entries {
		for _, c := range entry.Cases {
			for _, p := range c.premises {
				if key := [2]string{entry.File.Source.Path, p.lemma.Key}; s.Verdicts[p.lemma.Key].Status == Unproved && !told[key] {
					told[key] = true
					in := Placed{c, entry}
					d := source.Warningf(in.At(p.span), source.UnprovedLemma, "`%s` is used here, but no passage of the project proves it", p.lemma.Name)
					s.report(in, s.withSkeleton(ctx, d, p.lemma, in))
				}
			}
		}
	}
}

// wholeOf returns a lemma with a proof of which v is one conjunct, or nil.
func (s *auditing) wholeOf(v *Verdict) *Verdict {
	for _, other := range s.Order {
		if len(other.Cases) == 0 || v.Predicate == nil || !other.Statement.Is(term.And) {
			continue
		}
		for _, part := range other.Statement.Operands(other.Statement.Op) {
			if part.Op.Name == v.Name && len(term.Variables(part)) == len(v.Variables) && !slices.ContainsFunc(part.Args, func(arg *term.Term) bool { return !arg.IsVariable() }) {
				return other
			}
		}
	}
	return nil
}

// reportCycles finds the lemmas that rest on themselves with no step between.
func (s *auditing) reportCycles() {
	for _, v := range s.Order {
		path := v.pathTo(v, map[*Verdict]bool{})
		if path == nil || path[0].in.Case == nil {
			continue
		}
		names := []string{v.Name}
		for _, u := range path {
			names = append(names, u.of.Name)
		}
		if slices.ContainsFunc(path, func(u use) bool { return u.smaller }) {
			v.lower(Unknown, "the audit cannot follow a mutual induction over data: "+strings.Join(names, ", "))
			continue
		}
		v.lower(Unsound, "it is derived from itself")
		s.report(path[0].in, source.Warningf(path[0].in.At(path[0].span), source.UnsoundStep,
			"this is circular: `%s`, with no step of an induction between", strings.Join(names, "` rests on `")))
	}
}

func (v *Verdict) pathTo(target *Verdict, seen map[*Verdict]bool) []use {
	for _, u := range v.uses {
		if u.earlier || seen[u.of] {
			continue
		}
		if seen[u.of] = true; u.of == target {
			return []use{u}
		}
		if rest := u.of.pathTo(target, seen); rest != nil {
			return append([]use{u}, rest...)
		}
	}
	return nil
}

// propagate makes each lemma no better than those that it rests on.
func (s *auditing) propagate() {
	for _, v := range s.Order {
		for _, u := range v.uses {
			if u.of != v && !slices.Contains(v.RestsOn, u.of) {
				v.RestsOn = append(v.RestsOn, u.of)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, v := range s.Order {
			for _, other := range v.RestsOn {
				status, before := map[Status]Status{Unknown: Unknown, Unfinished: Unfinished, Unproved: Unfinished, Unsound: Unfinished}[other.Status], v.Status
				v.lower(status, fmt.Sprintf("`%s` is %s", other.Name, other.Status))
				changed = changed || v.Status != before
			}
		}
	}
}

// Findings returns the diagnostics that a passage has by itself.
func (e *Entry) Findings(declaration func(*module.Module) (*syntax.File, *syntax.Module)) []source.Diagnostic {
	diagnostics := source.Shifted(e.Diagnostics, e.Node.Start)
	for _, p := range e.presumptions {
		d := p.Diagnostic
		d.Span = d.Span.Shift(e.Node.Start)
		file, span := e.File, d.Span
		if p.culprit != nil {
			file, span = e.locate(p.culprit, declaration)
		}
		if file != nil && strings.Contains(d.Message, "use `=`") {
			if marks := slices.DeleteFunc(slices.Clone(file.Tokens.Within(span)), func(t syntax.Token) bool { return t.Text != "==" }); len(marks) == 1 {
				title := fmt.Sprintf("Change `==` to `=` at %s:%d", filepath.Base(file.Source.Path), file.Source.Line(marks[0].Offset))
				d.Fix = source.Fix{Title: title, Other: file.Source, Span: marks[0].Span(), Text: "="}
			}
		}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}

// locate returns the statement that starts at an origin. The file is nil if there is none.
func (e *Entry) locate(origin *module.Origin, declaration func(*module.Module) (*syntax.File, *syntax.Module)) (*syntax.File, source.Span) {
	file, body, start := e.File, e.Node.Body, e.Node.Start
	if origin.Module != nil {
		var decl *syntax.Module
		if file, decl = declaration(origin.Module); decl == nil || origin.Module.Path == "" {
			return nil, source.Span{}
		}
		body, start = decl.Body, decl.Start
	}
	return file, syntax.NodeAt(body, start+origin.Offset).Span()
}
