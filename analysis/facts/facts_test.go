package facts

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"lemmata/analysis/source"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

// outcome has a line for each fact, and then for each diagnostic.
func outcome(text string) (lines []string) {
	file := source.NewFile("a.pl", text)
	read := Read(file)
	for _, fact := range read.Facts {
		lines = append(lines, fact.Name+" "+strings.Join(fact.Arguments, " "))
	}
	for _, d := range read.Diagnostics {
		lines = append(lines, fmt.Sprintf("%d:%d %s: %s", file.Line(d.Span.Start), file.Column(d.Span.Start), d.Severity, d.Message))
	}
	return lines
}

func TestRead(t *testing.T) {
	for text, want := range map[string][]string{
		"p(a).p(b). % p(c).\r/* p(d). */ q( a ,\r\n b )./**/":          {"p a", "p b", "q a b"},
		`'p'('a', 'B c', 'it''s', 'it\'s', '\x41\', "a.", собака, 犬).`: {`p a 'B c' 'it\'s' 'it\'s' 'A' "a." собака 犬`},
		"p(007, 0x10, 0'a, -3, 1.50, 1.0, 1e3, 1_000).":                {"p 7 16 97 -3 1.5 1.0 1000.0 1000"},
		"p(f(a, 'b'), [1, 2 | c], [], a - b, 1-2, 1 - 2, +, {x}).":     {"p f(a,b) [1,2|c] [] a-b 1-2 1-2 + {x}"},
		"#!/usr/bin/env swipl\np(a).":                                  {"p a"},
		":- halt.\n:- a(#b).\np(X) :- \\+ q(X), X \\= '.'.\np(_).\nrain.\np(a).": {
			"p a", "1:1 hint: directives are not run: this and 1 more are passed over", "3:1 hint: rules are not run",
			"4:1 hint: a fact with a variable is not read", "5:1 hint: a fact is read only if it is a name with 1 to 16 arguments",
		},
		"p(a)\np(b).":             {"p b", "1:5 error: expected `.` to end the clause"},
		"p(a b). p(c).":           {"p c", "1:5 error: expected `,` or `)`, not `b`"},
		"p(a,).\np('b).\nq(c).":   {"q c", "1:5 error: expected a term, not `)`", "2:3 error: this quote is not closed on its line"},
		"p (a).":                  {"1:2 error: nothing may stand between a name and its `(`"},
		"Dog(a).":                 {"1:4 error: a predicate's name starts with a small letter, or is in single quotes"},
		"p(“a”).":                 {"1:3 error: '“' can only stand in quotes"},
		"p(caf\xe9).":             {"1:6 error: this is not UTF-8: save the file in that encoding"},
		"p('caf\xe9').":           {"1:3 error: this is not UTF-8: save the file in that encoding"},
		`p('caf\u00e9', 'a\tb').`: {`p café 'a\x9\b'`},
		"p(a). /* p(b).":          {"p a", "1:7 error: this comment has no `*/`"},
		"p(a":                     {"1:4 error: expected `,` or `)` before the end of the file"},

		"p(" + strings.Repeat("[", 1e5) + ".\np(a).":       {"p a", "1:102 error: terms are nested more than 100 deep"},
		"use strict;\nmy $x = 1;\nprint \"$x\\n\";\n":      {"1:1 hint: this looks like Perl, not Prolog, and is not read"},
		"#!/usr/bin/perl -w\nwhile (<>) { chomp; s/a/b/ }": {"1:1 hint: this looks like Perl, not Prolog, and is not read"},
		"/*\nuse strict;\n*/ p(a).":                        {"p a"},
	} {
		if diff := cmp.Diff(want, outcome(text)); diff != "" {
			t.Errorf("%.60q: %s", text, diff)
		}
	}
}

func TestErrorsAreLimited(t *testing.T) {
	if lines := outcome(strings.Repeat("p(.\n", 500) + "p(a)."); len(lines) != maxErrors+1 || !strings.HasSuffix(lines[maxErrors], "not shown") {
		t.Errorf("%d lines", len(lines))
	}
}

func TestASpeltAtomReadsAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		atom := spellAtom(rapid.String().Draw(t, "value"))
		if got := outcome("p(" + atom + ")."); len(got) != 1 || got[0] != "p "+atom {
			t.Fatalf("%s gives %q", atom, got)
		}
	})
}

func TestNoClauseCostsTheNext(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split(`p|X|(|)|[|]|,|.|'|"|:-|-|0'|1| |%|é|\n|;`, "|"))
	rapid.Check(t, func(t *rapid.T) {
		facts := Read(source.NewFile("a.pl", strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")+"\n.\nlast(a).")).Facts
		if len(facts) == 0 || facts[len(facts)-1].Name != "last" {
			t.Fatal(facts)
		}
	})
}

func TestSharedConstantsMakeTypesAndUnaryFactsNameThem(t *testing.T) {
	read := Read(source.NewFile("a.pl", "legs(eel,0). legs(dog,4). legs(dog,4). milk(dog). animal(dog). animal(eel). animal(cat). breathing(cat). breathing(dog). breathing(eel)."))
	all := [][]int{{0}, {1}, {2}}
	want := &Database{
		[]Type{{"", []string{"0", "4"}}, {"animal", []string{"cat", "dog", "eel"}}},
		[]Relation{{"animal", []int{1}, all}, {"breathing", []int{1}, all}, {"legs", []int{1, 0}, [][]int{{1, 1}, {2, 0}}}, {"milk", []int{1}, [][]int{{1}}}},
	}
	if diff := cmp.Diff(want, Tabulate(read.Facts)); diff != "" {
		t.Error(diff)
	}
}
