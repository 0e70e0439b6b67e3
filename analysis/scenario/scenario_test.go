package scenario_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lemmata/analysis/scenario"
	"lemmata/analysis/source"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

const (
	charts = " prechart { A -> a -> A } mainchart { A -> b -> A } }\n"
	s      = "eTS Send = { instances {A}" + charts
)

// summary has each diagnostic as its text, its code and its fix, and then what was read.
func summary(text string) string {
	file := source.NewFile("a.lts", text)
	read := scenario.Read(file)
	var parts []string
	for _, d := range read.Diagnostics {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(d.Severity, " ", d.Code, " ", file.Slice(d.Span), " ", d.Fix.Text)))
	}
	for _, f := range read.Fluents {
		parts = append(parts, fmt.Sprint(*f))
	}
	for _, c := range read.Composites {
		part := c.Name + "="
		for _, s := range c.Scenarios {
			part += fmt.Sprint(s.Name, s.Scope())
		}
		parts = append(parts, part)
	}
	for _, trace := range read.Traces {
		parts = append(parts, trace.Comment())
	}
	return strings.Join(parts, "; ")
}

func TestRead(t *testing.T) {
	for _, test := range [][2]string{
		{"fluent F = <S, {c.d, {e}}> initially Yes\nset S = {b, a}\nconst Yes = 1", "{F [a b] [c.d e] true}"},
		{"fluent F = <a, b> /* é */ fluent G = <b, a> initially 0 // é", "{F [a] [b] false}; {G [b] [a] false}"},
		{"fluent F = <a, b> initialy True", "error syntax initialy initially"},
		{"fluent F = <a, b> initially Ture", "error unknown-name Ture True"},
		{"fluent F = <a, b> initially true", "error syntax true True"},
		{"fluent F = <a, {a}>", "error syntax F"},
		{"fluent F = <a, b>\nfluent F = <c, d>", "error syntax F; {F [a] [b] false}"},
		{"fluent Busy = <c, d>\nuTS S = { instances {A} condition C = (!Busy || False)" + charts, "{Busy [c] [d] false}; =S[a b c d]"},
		{"fluent Busy = <c, d>\nuTS S = { instances {A} condition C = (Bussy)" + charts, "error unknown-name Bussy Busy; {Busy [c] [d] false}"},
		{"eTS S = { instances {A, B}" + charts, "error syntax ,"},
		{"eTS S = { instances {A} prechart { A -> set -> A } mainchart { } }", "error syntax }"},
		{"eTS S = { instances {A} prechart { A -> Go -> A } mainchart { A -> b -> A } }", "error syntax Go"},
		{"eTS S = { instances {A} condition C = (True) prechart { C[A] } mainchart { C[A] } }", "error syntax C"},
		{"eTS Cut = { instances {A} prechart {\n" + s + "||C = (Send).", "error syntax {; C=Send[a b]"},
		{"ets Send = { instances {A}" + charts, "error syntax ets eTS"},
		{s + "||D = ((C) ++ Send).\n||C = Send.", "D=Send[a b]; C=Send[a b]"},
		{s + "||C = (Send ++ Sned).", "error unknown-name Sned Send"},
		{s + "||C = (D). ||D = (C ++ Send).", "error syntax C"},
		{s + "P = (a -> P | b -> STOP).\n||C = (Send ++ P).", "hint undecided P; hint undecided P"},
		{s + "||C = (Send || Send).\nrange R = 0..2\nconst N = 1 + 2\nassert A = [](F || G)", "hint undecided C; hint undecided range; hint undecided N; hint undecided assert"},
		{"fluent F = <a[1], b>\neTS S = { instances {A} condition C = (F)" + charts, "hint undecided a; hint undecided F"},
		{s + "||C = (Send).\n// Accept C: a b\n//reject:b,a", "C=Send[a b]; // accept C: a, b; // reject: b, a"},
		{"set S = {open}\n// accept: opne\n// reject D: open", "warning unknown-name opne open; warning unknown-name D"},
		{"/* open", "error syntax /*"},
		{"set S = " + strings.Repeat("{", 1000), "warning undecided {"},
		{"eTS S = { instances {A} condition C = " + strings.Repeat("!", 1000), "warning undecided !"},
		{strings.Repeat("set S = {a}\n", 2001), "warning undecided set"},
		{strings.Repeat(" ", 1<<20+1), "warning undecided"},
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			if diff := cmp.Diff(test[1], summary(strings.ReplaceAll(test[0], "\n", end))); diff != "" {
				t.Errorf("%.200s: %s", test[0], diff)
				break
			}
		}
	}
}

func TestDamageIsLocatedAndCostsOnlyItsDeclaration(t *testing.T) {
	example, err := os.ReadFile("../../examples/scenarios/door.lts")
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(example)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+30, len(example))).Draw(t, "to")
		text := string(example[:from]) + rapid.StringMatching(`[-{}()<>\[\]|+!,.=aA é]{0,3}`).Draw(t, "typed") + string(example[to:]) + "\n" + s
		read := scenario.Read(source.NewFile("a.lts", text))
		for _, d := range read.Diagnostics {
			if d.Span.Start >= d.Span.End || d.Span.End > len(text)-len(s) {
				t.Fatalf("%+v is out of place", d)
			}
		}
		if n := len(read.Scenarios); n == 0 || read.Scenarios[n-1].Name != "Send" {
			t.Fatalf("the last scenario is lost in\n%s", text)
		}
	})
}
