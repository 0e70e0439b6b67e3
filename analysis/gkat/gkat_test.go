package gkat

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lemmata/analysis/source"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may choose another

func show(file *source.File, result any, problem *source.Diagnostic) string {
	if problem != nil {
		return fmt.Sprintf("%d:%d: %s", file.Line(problem.Span.Start), file.Column(problem.Span.Start), problem.Message)
	}
	return fmt.Sprint(result)
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"p": "[p]",
		"(seq p (if (and a (or b (not c))) q (test 1)))\r\n(WHILE 0 (seq)) (equiv 1)": "[p; if a and (b or not c) { q } else { assert true } while false { skip }]",
		"; é (\r(seq\u00a0x.y 1) ; end":                                               "[`x.y`; assert true]",
		"(equiv 0)":                                                                   "1:10: expected a program, but the text ends",
		"p q r":                                                                       "1:5: a file has one or two programs, and this is a third: (seq ...) joins programs",
		"(seq p\n  (while a q)":                                                       "1:1: this parenthesis is never closed",
		"(if a p)":                                                                    `1:8: expected a program, but found ")"`,
		"(while a p q)":                                                               "1:12: expected `)`, but found \"q\"",
		"p\n(loop a p)":                                                               `2:2: expected seq, if, while or test, but found "loop"`,
		"(test (xor a b))":                                                            `1:8: expected and, or or not, but found "xor"`,
		"(\x00s\x00":                                                                  "1:2: this is a control character: is the file text, in UTF-8?",
		strings.Repeat("(seq ", maxNesting+100):                                       "1:25001: this is nested more deeply than the limit of 5000",
	} {
		file := source.NewFile("a.gkat", text)
		if programs, problem := Read(file); show(file, programs, problem) != want {
			t.Errorf("%.60q: %s", text, show(file, programs, problem))
		}
	}
}

func TestParse(t *testing.T) {
	const before, after = "mod M {\n-- program: ", "\n} }"
	for text, want := range map[string]string{
		"while not free{wait};if t{p}else{q};":                  "while not free { wait }; if t { p } else { q }",
		"if a {} else if not(b or c) and d { skip } p":          "if a { skip } else if not (b or c) and d { skip }; p",
		"while true {\r\n  --   try( I, f(J) )\r\n**> go-on' }": "while true { try(I,f(J)); go-on' }",
		"assert `pc(S) = cs`; `if`; `a``b`; `p`":                "assert `pc(S) = cs`; `if`; `a``b`; p",
		"":                                                      "2:13: expected a program, but the text ends",
		"p q":                                                   "2:15: expected `;`, but found \"q\"",
		"p }":                                                   `2:15: expected a statement, but found "}"`,
		"while a {\n-- p":                                       "3:5: expected `}`, but the text ends",
		"p;\n-- if { q }":                                       `3:7: expected a test, but found "{"`,
		"try(I\n-- )":                                           "2:16: this parenthesis is not closed on its line",
		"`p":                                                    "2:13: expected a name and a closing backquote on this line",
		"assert " + strings.Repeat("(", maxNesting): "2:5019: this is nested more deeply than the limit of 5000",
	} {
		file := source.NewFile("a.cafe", before+text+after)
		if program, problem := Parse(file, source.Span{End: len(text)}.Shift(len(before))); show(file, program, problem) != want {
			t.Errorf("%.60q: %s", text, show(file, program, problem))
		}
	}
}

func TestAnyNameReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.SampledFrom(keywords), rapid.StringMatching("[a`(), ;*é-]+"), rapid.StringMatching("[^\r\n]+")).Draw(t, "name")
		text := While(Is(name), Seq(Do(name), Do(name))).String()
		read, problem := Parse(source.NewFile("", text), source.Span{End: len(text)})
		if problem != nil || read.Test.Name != name || read.Parts[0].Parts[1].Name != name {
			t.Fatalf("%s: %v, %v", text, read, problem)
		}
	})
}

func TestAnyTextIsReadOrHasAnErrorWithinIt(t *testing.T) {
	piece := rapid.SampledFrom(append(strings.Fields("( ) { } ; ` p seq test equiv 1 -- \xff"), append(keywords, " ", "\n")...))
	rapid.Check(t, func(t *rapid.T) {
		file := source.NewFile("", strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		whole := source.Span{End: len(file.Text)}
		if programs, problem := Read(file); programs == nil && !whole.Contains(problem.Span) {
			t.Fatal(problem)
		}
		if program, problem := Parse(file, whole); program == nil && !whole.Contains(problem.Span) {
			t.Fatal(problem)
		}
	})
}
