package proof

import (
	"regexp"
	"slices"
	"strings"

	"lemmata/analysis/source"
)

// Marker opens each line of a ProofLite script.
const Marker = "%|-"

// Script is a ProofLite script.
type Script struct {
	// Names are those of its headers. A * in one stands for any text.
	Names []string
	// Offsets has that of each name.
	Offsets  []int
	Span     source.Span
	Strategy Strategy
	// Broken is set if it has an error, which makes proveit give up.
	Broken bool
}

// IsShared reports whether the script may be for several formulas.
func (s *Script) IsShared() bool { return len(s.Names) > 1 || strings.Contains(s.Names[0], "*") }

var header = regexp.MustCompile(`^([^\s:\[()"]+)\s*(\[[^\]]*\])?\s*:\s*(?i:proof)\b`)

// ReadScripts returns the scripts of a .pvs file, but for empty ones, which
// proveit ignores.
func ReadScripts(file *source.File) (scripts []*Script, diagnostics []source.Diagnostic) {
	if !strings.Contains(file.Text, Marker) {
		return nil, nil
	}
	// All but the scripts is blanked out, so that spans are those of the file.
	masked := []byte(strings.Repeat(" ", len(file.Text)))
	var blocks []source.Span
	inBlock := false
	for n := 1; n <= file.Line(len(file.Text)); n++ {
		line := file.LineSpan(n)
		text := strings.TrimLeft(file.Slice(line), " \t")
		if inBlock = inBlock && strings.HasPrefix(text, "%"); strings.HasPrefix(text, Marker) {
			copy(masked[line.End-len(text)+len(Marker):], text[len(Marker):])
			if !inBlock {
				blocks, inBlock = append(blocks, line), true
			}
			blocks[len(blocks)-1].End = line.End
		}
	}
	text := string(masked)
	for _, block := range blocks {
		for r := (reader{text: text[:block.End], at: block.Start}); r.peek() != 0; {
			script := r.script()
			if r.problem != nil && script != nil {
				script.Broken, script.Span.End = true, block.End
				diagnostics = append(diagnostics, *r.problem)
			}
			if script != nil && (script.Broken || len(script.Strategy) > 0) {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts, diagnostics
}

// script reads `name : PROOF ... QED name`, or passes over a word that opens none.
func (r *reader) script() *Script {
	script := &Script{Span: source.Span{Start: r.at}}
	for r.peek() != 0 {
		parts := header.FindStringSubmatch(r.text[r.at:])
		if parts == nil {
			break
		}
		script.Names, script.Offsets, r.at = append(script.Names, parts[1]), append(script.Offsets, r.at), r.at+len(parts[0])
	}
	if script.Names == nil {
		r.skipTo(" \t")
		return nil
	}
	for r.peek() != 0 {
		form := r.form()
		if strings.EqualFold(form.Text, "QED") {
			script.Span.End = form.Span.End
			return script
		}
		if at := commentIn(form); at >= 0 {
			r.fail(at, "proveit joins the lines of a script, so a `;` comment would swallow the rest")
		}
		script.Strategy = append(script.Strategy, form)
	}
	r.fail(script.Span.Start, "this script has no QED; every line up to it must start with %, and none may be blank")
	return script
}

func commentIn(f Form) int {
	if !f.IsString() && strings.Contains(f.Text, ";") && !strings.Contains(f.Text, "|") {
		return f.Span.Start
	}
	for _, item := range f.Items {
		if at := commentIn(item); at >= 0 {
			return at
		}
	}
	return -1
}

// lineWidth is how long a line of a script that we write may be.
const lineWidth = 76

// Lines lays a form out as the lines of a script, without their markers.
func (f Form) Lines() []string {
	flat := f.String()
	isCombinator := f.Head() == "then" || f.Head() == "spread" || f.Text == "" && len(f.Items) > 0 && f.Items[0].Text == ""
	if len(flat) <= lineWidth || !isCombinator {
		return []string{flat}
	}
	var lines []string
	for _, item := range f.Items {
		for _, line := range item.Lines() {
			lines = append(lines, " "+line)
		}
	}
	lines[0] = "(" + lines[0][1:]
	lines[len(lines)-1] += ")"
	return lines
}

// Command returns the form of a command with strings for arguments.
func Command(name string, args ...string) Form {
	items := []Form{{Text: name}}
	for _, arg := range args {
		items = append(items, Form{Text: `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(arg) + `"`})
	}
	return list(items...)
}

// Before returns s with commands put before one of its steps.
func (s Strategy) Before(step Step, commands ...Form) Strategy {
	var edited Strategy
	for _, form := range s {
		switch {
		case form.Span != step.Span || form.Head() != step.Command:
			form.Items = Strategy(form.Items).Before(step, commands...)
			edited = append(edited, form)
		case step.InSequence:
			edited = append(append(edited, commands...), form)
		default:
			edited = append(edited, append(Strategy(commands[:len(commands):len(commands)]), form).Form())
		}
	}
	return edited
}

// ScriptFinder returns what finds the script that proveit would install for a
// formula of the theory at a span, or nil: the last one inside it that covers it.
func ScriptFinder(scripts []*Script, theory source.Span) func(formula string) *Script {
	type wildcard struct {
		*regexp.Regexp
		script *Script
	}
	var wildcards []wildcard
	named := map[string]*Script{}
	for _, script := range scripts {
		if script.Span.Start < theory.Start || script.Span.Start >= theory.End {
			continue
		}
		for _, name := range script.Names {
			if named[name] = script; strings.Contains(name, "*") {
				pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(name, "?")), `\*`, ".*")
				wildcards = append(wildcards, wildcard{regexp.MustCompile("^" + pattern + "$"), script})
			}
		}
	}
	return func(formula string) *Script {
		found := named[formula]
		for _, w := range slices.Backward(wildcards) {
			if (found == nil || found.Span.Start < w.script.Span.Start) && w.MatchString(formula) {
				return w.script
			}
		}
		return found
	}
}
