//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"lemmata/server/advice/advicetest"
)

// capped runs a shell script in a folder of some files. Each process has 1 GB and
// ten seconds of a processor, which is many times what it needs, however busy the machine.
func capped(t *testing.T, files map[string]string, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -d 1048576; ulimit -t 10; "+script+"; echo status $?")
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "HOME="+command.Dir, "XDG_CACHE_HOME="+filepath.Join(command.Dir, ".cache"), "PVS_LIBRARY_PATH=", "GOMAXPROCS=2")
	advicetest.Write(t, command.Dir, files)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func expectOnce(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if n := len(regexp.MustCompile("(?m)"+pattern).FindAllString(output, -1)); n != 1 {
			t.Errorf("%s is %d times in\n%.2000s", pattern, n, output)
		}
	}
}

func reduction(operators, term string) string {
	return "mod! L { [E < L] op e : -> E op nil : -> L op p : L -> Bool " + operators + " }\nopen L . red p(" + term + ") . close\n"
}

func theory(body string) string { return "t: THEORY BEGIN\n" + body + "\nEND t\n" }

func nested(open, inner, closing string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const deep = 300_000
	for name, c := range map[string]struct{ text, want string }{
		"parentheses.cafe": {reduction("", nested("(", "e", ")", deep)), "nest 10000 deep at most"},
		"operators.cafe":   {reduction("op ~_ : L -> L", nested("~ ", "e", "", deep)), "nest 50000 deep at most"},
		"modules.cafe":     {"mod M { pr(" + nested("(", "NAT", ")", deep) + ") }", "nest 100 deep at most"},
		"renamings.cafe":   {"mod M { pr(NAT" + strings.Repeat(" * { }", deep) + ") }", "nest 100 deep at most"},
		"steps.cafe":       {reduction("op f : L -> L eq p(X:L) = p(f(X)) .", "e"), "limit of 500000 rewrite steps"},
		"depth.cafe":       {reduction("ops f g : L -> L eq f(X:L) = g(f(g(X))) .", "f(e)"), "limit of 50000 nested reductions"},
		"expression.pvs":   {theory("l: LEMMA " + nested("(", "TRUE", ")", deep)), "nest 10000 deep at most"},
		"sum.pvs":          {theory("l: LEMMA 0 < " + nested("1 + ", "1", "", deep)), "nest 10000 deep at most"},
		"script.pvs":       {theory("l: LEMMA TRUE\n%|- l : PROOF " + nested("(", "", ")", deep) + " QED"), "nest 200000 deep at most"},
		"program.gkat":     {nested("(while a ", "p", ")", deep), "limit of 5000"},
		"condition.lts":    {"eTS S = { instances {A} condition C = " + nested("(", "True", ")", deep) + " }", "limit of 100 levels"},
		"term.pl":          {nested("f(", "a", ")", deep) + ".", "more than 100 deep"},
	} {
		t.Run(name, func(t *testing.T) {
			expectOnce(t, capped(t, map[string]string{name: c.text}, "lemmata check "+name), c.want, "^status 1")
		})
	}
}

// In quadratic time each of these would take a minute.
func TestALongListIsRead(t *testing.T) {
	const items = 45_000
	for name, text := range map[string]string{
		"right.cafe":      reduction("op _,_ : E L -> L", nested("e , ", "nil", "", items)),
		"left.cafe":       reduction("op _;_ : L E -> L", nested("", "nil", " ; e", items)),
		"juxtaposed.cafe": reduction("op __ : L L -> L {assoc comm id: nil}", nested("e ", "e", "", items)),
		"postfix.cafe":    reduction("op _! : L -> L", nested("", "e", " !", items)),
		"list.pvs":        theory("l: LEMMA cons?((: " + nested("1, ", "1", "", items) + " :))"),
	} {
		t.Run(name, func(t *testing.T) {
			expectOnce(t, capped(t, map[string]string{name: text}, "lemmata check "+name), "0 closed, 1 open")
		})
	}
}

func TestAGoalWithALongListGetsAdvice(t *testing.T) {
	files := map[string]string{"a.cafe": reduction("op _,_ : E L -> L", nested("e , ", "nil", "", 10_000))}
	expectOnce(t, capped(t, files, "lemmata suggest a.cafe"), "p reduces to", "^status 0")
}

func TestTroubleWithFilesGivesOneMessage(t *testing.T) {
	good := map[string]string{"good.pvs": theory("l: LEMMA TRUE\nm: LEMMA FALSE")}
	const served = `^\d goals: 0 closed, 2 open`
	inputs := map[string]string{"a.cafe": "in f0\nopen NOWHERE . close\n"}
	for i := range 20 {
		for j := range 20 {
			inputs[fmt.Sprintf("f%d.cafe", i)] += fmt.Sprintf("in f%d\n", j)
		}
	}
	for name, c := range map[string]struct {
		files  map[string]string
		script string
		want   []string
	}{
		"a huge file":       {good, "truncate -s 8G a.cafe; lemmata check .", []string{"a.cafe is larger than the limit of 32 MB", served, "^status 2"}},
		"a huge .prf":       {good, "truncate -s 8G good.prf; lemmata check .", []string{"larger than the limit of 256 MB", "0 open, 2 undecided"}},
		"a pipe":            {good, "mkfifo a.lts; lemmata check .", []string{"a.lts is not a regular file", served, "^status 2"}},
		"a pipe for a .prf": {good, "mkfifo good.prf; lemmata check .", []string{"good.prf is not a regular file", "0 open, 2 undecided"}},
		"a dangling link":   {good, "ln -s gone a.pvs; lemmata check .", []string{"a.pvs: no such file", served, "^status 2"}},
		"a link cycle":      {good, "ln -s a.cafe a.cafe; ln -s . loop; lemmata check .", []string{"too many levels of symbolic links", served, "^status 2"}},
		"too many states":   {good, "lemmata check . --states 20001", []string{"`states` from 1 to 20000", "^status 2"}},
		"no cache folder":   {good, "touch .cache; lemmata suggest .", []string{"cannot be cached", "^status 0"}},
		"a full cache":      {good, "trap '' XFSZ; ulimit -f 0; lemmata suggest . && ls -A .cache/lemmata | wc -l", []string{"cannot be cached", "^0$", "^status 0"}},
		"a cycle of inputs": {inputs, "lemmata check a.cafe", []string{": error: ", "no module `NOWHERE`"}},
		"a cycle of modules": {
			map[string]string{"a.cafe": "mod A { pr(B) }", "b.cafe": "mod B { pr(A) }"},
			"lemmata check a.cafe; lemmata check . | grep -c turn", []string{": error: ", "`B` imports this module in turn", "^2$"},
		},
		"a cycle of theories": {
			map[string]string{"t.pvs": theory("IMPORTING u\nl: LEMMA TRUE"), "u.pvs": "u: THEORY BEGIN IMPORTING t END u"},
			"lemmata suggest t.pvs >/dev/null 2>&1 && lemmata check t.pvs", []string{": error: ", "`u` imports this theory in turn", "1 open"},
		},
	} {
		t.Run(name, func(t *testing.T) { expectOnce(t, capped(t, c.files, c.script), c.want...) })
	}
}

func TestNothingInAFileIsRun(t *testing.T) {
	const lisp = `(with-open-file (s "ran" :direction :output))`
	files := map[string]string{
		"a.cafe": "! touch ran\nev " + lisp + "\nevq " + lisp + "\nlisp " + lisp + "\nmod! M { [S] op a : -> S op p : S -> Bool eq p(X:S) = #!! " + lisp + " . }\n" +
			"mod! N { op q : -> Bool }\nopen N .\n! touch ran\nred q .\nclose\n",
		"t.pvs":          theory("l: LEMMA TRUE\n%|- l : PROOF (then (lisp " + lisp + ") #.(open \"ran\" :direction :output) (postpone)) QED"),
		"t.prf":          "#." + lisp,
		"pvs-strategies": lisp,
		"a.pl":           ":- shell('touch ran').\np(a).\n",
		"bin/cafeobj":    "#!/bin/sh\ntouch ran\n",
		"bin/pvs":        "#!/bin/sh\ntouch ran\n",
	}
	output := capped(t, files, `chmod +x bin/*; PATH=$PWD/bin:$PATH; lemmata check .; for c in suggest 'fix --write' learn model eval; do lemmata $c . >/dev/null 2>&1; done; test ! -e ran`)
	expectOnce(t, output, "remains to show q", "directives are not run", "^status 0")
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestABadMessageCostsOnlyItself(t *testing.T) {
	const opening, size = `{"jsonrpc":"2.0","id":7,"method":"m","params":"`, 1 << 30
	files := map[string]string{
		"before": frame(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`) + frame(`{"jsonrpc":`) +
			fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(opening)+size+2, opening),
		"after": `"}` + frame(`{"jsonrpc":"2.0","id":8,"method":"shutdown"}`) + frame(`{"jsonrpc":"2.0","method":"exit"}`),
	}
	output := capped(t, files, fmt.Sprintf("(cat before; head -c %d /dev/zero; cat after) | lemmata serve", size))
	expectOnce(t, output, `-32700`, `"id":7,"error":[^}]*larger than the limit of 64 MB`, `"id":8,"result":null`, "status 0$")
}

func TestTheServerEndsWithItsEditor(t *testing.T) {
	slow := "mod! M { [S] op a : -> S }"
	for n := range 2000 {
		slow += fmt.Sprintf(" open M . ops f%d g : S -> S . eq f%[1]d(X:S) = f%[1]d(g(X)) . red f%[1]d(a) = a . close", n)
	}
	const initialize, document = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{},"processId":%-10s}}`, `"textDocument":{"uri":"untitled:a.cafe"`
	files := map[string]string{
		"start": frame(fmt.Sprintf(initialize, "null")),
		"work": frame(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{`+document+`,"languageId":"cafeobj","version":1,"text":"`+slow+`"}}}`) +
			frame(`{"jsonrpc":"2.0","id":2,"method":"textDocument/codeLens","params":{`+document+`}}}`),
	}
	const ended = "did not ask for shutdown"
	expectOnce(t, capped(t, files, "cat start work | lemmata serve"), ended, "^status 1")
	// The editor dies after the first answer, and the shell keeps the connection open.
	expectOnce(t, capped(t, files, `sleep 60 & editor=$!; mkfifo in out; exec 3<>in 4<>out
		timeout 60 lemmata serve <in >out & server=$!
		sed "s/null      /$(printf %-10s $editor)/" start >&3; head -c 1 <&4; kill $editor; wait $editor; wait $server`), ended, "^status 1")
}
