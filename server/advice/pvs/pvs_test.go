package pvs_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice"
	"lemmata/server/advice/advicetest"
	"lemmata/server/advice/pvs"
)

func theory(name, body string) string {
	id, _, _ := strings.Cut(name, "[")
	return fmt.Sprintf("%s: THEORY BEGIN\n%s\nEND %s\n", name, body, id)
}

var library = map[string]string{
	".pvslib": "",
	"lib/prelude.pvs": theory("numbers", "bool, real: TYPE+  int: TYPE FROM real  x, y: VAR real; +(x, y): real; *(x, y): real; <(x, y): bool\nadd_less: AXIOM x < x + 1") +
		theory("sets[T: TYPE]", "set: TYPE = [T -> bool]  a: VAR set  x: VAR T  full?(a): bool  full_has: AXIOM full?(a) IMPLIES a(x) OR NOT full?(a)"),
	"reals/sq.pvs":      theory("sq", "x, y: VAR real  sq(x): real = x * x\nsq_pos: LEMMA 0 < sq(x) + 1\nsq_times: LEMMA sq(x * y) = sq(x) * sq(y)\nsq_int: JUDGEMENT sq(i: int) HAS_TYPE int"),
	"reals/sq_more.pvs": theory("sq_more", "IMPORTING sq  x: VAR real\nsq_sq_grows: LEMMA 1 < x IMPLIES sq(x) < sq(sq(x))"),
	"other/sq.pvs":      theory("sq", "sq_pos: AXIOM 0 < 1"),
	"mine/twin.pvs":     theory("twin", "sq_pos: AXIOM 0 < 1  sq_times: AXIOM 1 * 1 = 1"),
	"mine/box.pvs":      theory("box[T: TYPE]", "x: VAR T  ok?(x): bool  wrap(x): T\nok_all: AXIOM ok?(x) OR ok?(wrap(x))\nwrap_twice: AXIOM wrap(wrap(x)) = x"),
	"mine/secret.pvs":   "secret: THEORY EXPORTING ALL BUT hidden BEGIN hidden: AXIOM 0 < 1 shown: AXIOM 0 < 2 END secret",
	"mine/tree.pvs":     "tree: DATATYPE BEGIN leaf: leaf? node(left, right: tree): node? END tree",
}

// project is some files on disk, and one in the editor.
type project struct {
	*testing.T
	root    string
	advisor *pvs.Advisor
	told    []string
}

func newProject(t *testing.T, files ...map[string]string) *project {
	advicetest.Isolate(t)
	p := &project{T: t, root: t.TempDir()}
	p.advisor = pvs.New(t.Context(), &cache.Store{}, func(message string) { p.told = append(p.told, message) })
	for _, some := range files {
		advicetest.Write(t, p.root, some)
	}
	return p
}

// goal returns the one of the formula named goal in mine/t.pvs.
func (p *project) goal(text string) (*source.File, *advice.Goal) {
	file := source.NewFile(filepath.Join(p.root, "mine", "t.pvs"), text)
	options := workspace.Options{Settings: []workspace.Settings{{Libraries: []string{p.root, filepath.Join(p.root, "lib")}}}}
	report, err := p.advisor.Check(workspace.New().Snapshot(options, file), file.Path)
	if err != nil || slices.ContainsFunc(report.Diagnostics, func(d source.Diagnostic) bool { return d.Code != source.OpenGoal }) {
		p.Fatalf("%s\ngives %v, %v", text, report, err)
	}
	return file, report.Goals[slices.IndexFunc(report.Goals, func(g *advice.Goal) bool { return g.Name == "goal" })]
}

func find(all []advice.Suggestion, qualified string) (found advice.Suggestion) {
	if i := slices.IndexFunc(all, func(s advice.Suggestion) bool { return s.Library+"@"+s.Theory+"."+s.Name == qualified }); i >= 0 {
		found = all[i]
	}
	return found
}

// These are the rules by which PVS resolves a cited name. An empty want means
// that the lemma must not be offered without an import.
func TestCitations(t *testing.T) {
	const sq = "IMPORTING reals@sq  a, b: VAR real\n"
	p := newProject(t, library)
	for name, c := range map[string]struct{ body, lemma, want string }{
		"a bare name":               {sq + "goal: LEMMA 0 < sq(a) + 2", "reals@sq.sq_pos", `(lemma "sq_pos")`},
		"the prelude":               {"goal: LEMMA 1 < 1 + 2", "prelude@numbers.add_less", `(lemma "add_less")`},
		"an import's import":        {"IMPORTING reals@sq_more\ngoal: LEMMA 0 < sq(1)", "reals@sq.sq_pos", `(lemma "sq_pos")`},
		"an earlier formula":        {"above: LEMMA 0 < 1\ngoal: LEMMA 0 < 2", "mine@t.above", `(lemma "above")`},
		"a later formula":           {"goal: LEMMA 0 < 2\nbelow: LEMMA 0 < 2", "mine@t.below", ""},
		"the formula itself":        {"goal: LEMMA 0 < 2", "mine@t.goal", ""},
		"an import further down":    {"goal: LEMMA 0 < 1\nIMPORTING twin", "mine@twin.sq_pos", ""},
		"not exported":              {"IMPORTING secret\ngoal: LEMMA 0 < 1", "mine@secret.hidden", ""},
		"exported":                  {"IMPORTING secret\ngoal: LEMMA 0 < 1", "mine@secret.shown", `(lemma "shown")`},
		"a named judgement":         {sq + "goal: LEMMA 0 < sq(1)", "reals@sq.sq_int", `(lemma "sq_int")`},
		"a generated axiom":         {"IMPORTING tree\ngoal: LEMMA FORALL (t: tree): leaf?(t)", "mine@tree_adt.tree_induction", `(lemma "tree_induction")`},
		"an equation that matches":  {sq + "goal: LEMMA 0 < sq(2 * 3)", "reals@sq.sq_times", `(rewrite "sq_times")`},
		"an equation that does not": {sq + "goal: LEMMA 0 < sq(2 + 3)", "reals@sq.sq_times", `(lemma "sq_times")`},
		"a match under FORALL":      {sq + "goal: LEMMA 0 < sq(a * 3)", "reals@sq.sq_times", `(then (skeep) (rewrite "sq_times"))`},
		"a match after skeep": {
			sq + "goal: LEMMA 0 < sq(a * 3)\n%|- goal : PROOF (then (skeep) (postpone)) QED", "reals@sq.sq_times", `(rewrite "sq_times")`,
		},
		"one name in two theories":    {sq + "IMPORTING twin\ngoal: LEMMA 0 < sq(a)", "reals@sq.sq_pos", `(lemma "sq.sq_pos")`},
		"one theory in two libraries": {sq + "IMPORTING other@sq\ngoal: LEMMA 0 < sq(a)", "reals@sq.sq_pos", `(lemma "reals@sq.sq_pos")`},
		"a generic import":            {"IMPORTING box  i: VAR int\ngoal: LEMMA ok?(i)", "mine@box.ok_all", `(lemma "ok_all[int]")`},
		"a generic prelude theory":    {"goal: LEMMA FORALL (s: set[int]): full?(s)", "prelude@sets.full_has", `(lemma "full_has[int]")`},
		"one instance":                {"IMPORTING box[int]  i: VAR int\ngoal: LEMMA ok?(i)", "mine@box.ok_all", `(lemma "ok_all")`},
		"two instances":               {"IMPORTING box[bool], box[int]  i: VAR int\ngoal: LEMMA ok?(i)", "mine@box.ok_all", `(lemma "ok_all[int]")`},
		"rewrite infers the actuals":  {"IMPORTING box  i: int\ngoal: LEMMA ok?(wrap(wrap(i)))", "mine@box.wrap_twice", `(rewrite "wrap_twice")`},
		"parameters of its own": {
			"is?[U: TYPE](u: U): bool\npoly[U: TYPE]: LEMMA FORALL (u: U): is?(u) OR 0 < 1\ni: int\ngoal: LEMMA is?(i)", "mine@t.poly", `(lemma "poly[int]")`,
		},
	} {
		_, goal := p.goal(theory("t", c.body))
		if got := find(advicetest.Suggestions(t, goal), c.lemma); got.Text != c.want && (c.want != "" || got.Importing == "") || got.Closes {
			t.Errorf("%s: got %q, want %q", name, got.Text, c.want)
		}
	}
	if len(p.told) > 0 {
		t.Errorf("got %v", p.told)
	}
}

func TestAStrongCandidateBringsItsImport(t *testing.T) {
	const body = "IMPORTING reals@sq  a: VAR real\n  goal: LEMMA 2 < a IMPLIES sq(a) < sq(sq(a))"
	p := newProject(t, library)
	file, goal := p.goal(theory("t", body))
	edited := file.Apply(find(advicetest.Suggestions(t, goal), "reals@sq_more.sq_sq_grows").Edits).Text
	if want := "real\n  IMPORTING reals@sq_more\n  goal:"; !strings.Contains(edited, want) || !strings.Contains(edited, `"sq_more.sq_sq_grows"`) {
		t.Errorf("got\n%s", edited)
	}

	// The same lemma in a theory that imports the goal's, by way of another.
	p = newProject(t, library, map[string]string{
		"mine/t.pvs": theory("t", body), "mine/between.pvs": theory("between", "IMPORTING t"),
		"reals/sq_more.pvs": strings.Replace(library["reals/sq_more.pvs"], "IMPORTING", "IMPORTING mine@between,", 1),
	})
	if _, goal = p.goal(theory("t", body)); find(advicetest.Suggestions(t, goal), "reals@sq_more.sq_sq_grows").Name != "" {
		t.Error("a cyclic import is offered")
	}
}

const beginner = `a, b, c: VAR list  x: VAR item
size_join: LEMMA size(join(a, b)) = size(a) + size(b)
join_assoc: LEMMA join(join(a, b), c) = join(a, join(b, c))
flip_join: LEMMA flip(join(a, b)) = join(flip(b), flip(a))
flip_flip: LEMMA flip(flip(a)) = a
has_join: LEMMA has?(join(a, b), x) IFF has?(a, x) OR has?(b, x)
has_sort: LEMMA has?(sort(a), x) IFF has?(a, x)
size_sort: LEMMA size(sort(a)) = size(a)
sort_sorted: LEMMA sorted?(sort(a))
sorted_fixed: LEMMA sorted?(a) IMPLIES sort(a) = a
size_flip: LEMMA size(flip(a)) = size(a)
`

func beginnersTheory(goal string) string {
	return theory("t", "list, item: TYPE  size(a: list): nat  join(a, b: list): list  flip, sort: [list -> list]  has?(a: list, x: item): bool  sorted?(a: list): bool\n"+beginner+goal)
}

func names(all []advice.Suggestion) (names []string) {
	for _, s := range all {
		names = append(names, s.Name)
	}
	return names
}

func TestANewUserWithTenLemmasAndNoPVS(t *testing.T) {
	p := newProject(t, map[string]string{"mine/t.pvs": ""})
	for statement, want := range map[string][]string{
		"sort(sort(a)) = sort(a)":                      {"sort_sorted", "sorted_fixed"},
		"has?(a, x) IMPLIES has?(sort(join(a, b)), x)": {"has_join", "has_sort"},
		"size(flip(join(a, a))) = 2 * size(a)":         {"size_flip", "size_join"},
	} {
		_, goal := p.goal(beginnersTheory("goal: LEMMA " + statement))
		if got := names(advicetest.Suggestions(t, goal))[:3]; !slices.Contains(got, want[0]) || !slices.Contains(got, want[1]) {
			t.Errorf("%s: got %v, want %v", statement, got, want)
		}
	}
	if len(p.told) != 1 || !strings.Contains(p.told[0], "prelude was not found") {
		t.Errorf("got %q", p.told)
	}
}

func TestTheProofSoFarChangesTheRanking(t *testing.T) {
	const statement = "goal: LEMMA size(sort(a)) = size(flip(a))\n"
	p := newProject(t, map[string]string{"mine/t.pvs": ""})
	_, plain := p.goal(beginnersTheory(statement))
	_, scripted := p.goal(beginnersTheory(statement + `%|- goal : PROOF (then (skeep) (case "has?(join(a, a), x)") (postpone)) QED`))
	live := plain.ForSequents("goal :\n\n{-1}  has?(join(a!1, b!1), x!1)\n  |-------\n{1}   has?(b!1, x!1)\n")[0]
	place := func(goal *advice.Goal) int { return slices.Index(names(advicetest.Suggestions(t, goal)), "has_join") }
	if before := place(plain); before < 3 || place(scripted) >= 3 || place(live) != 0 {
		t.Errorf("has_join is at %d for the statement, %d after the script and %d for the sequent", before, place(scripted), place(live))
	}
}

func TestASavedProofTeachesAtOnce(t *testing.T) {
	// The teacher does not import the goal's theory, nor the other way round.
	const statement = "IMPORTING reals@sq  a: VAR real\n%s: LEMMA sq(a + %d) < sq(sq(a))"
	files := maps.Clone(library)
	files["mine/other.pvs"] = theory("other", fmt.Sprintf(statement, "similar", 1))
	p := newProject(t, files)
	ask := func() []advice.Suggestion {
		_, goal := p.goal(theory("t", fmt.Sprintf(statement, "goal", 2)))
		return advicetest.Suggestions(t, goal)
	}
	before := ask()
	advicetest.Write(t, p.root, map[string]string{"mine/other.prf": `(other (similar 0 (s nil 1 ("" (skosimp*) (("" (lemma "sq_int") nil nil)) nil) nil nil)))`})
	after := ask()
	if was, is := slices.Index(names(before), "sq_int"), slices.Index(names(after), "sq_int"); is >= was {
		t.Errorf("sq_int went from place %d to %d", was, is)
	}
	if usedBy := find(after, "reals@sq.sq_int").Reasons[0].UsedBy; len(usedBy) != 1 || usedBy[0].Name != "similar" {
		t.Errorf("got %v", usedBy)
	}
	if _, commands := advice.Shown(after, 0); len(commands) == 0 || commands[0].Text != "(skosimp*)" {
		t.Errorf("got the commands %v", names(commands))
	}
}
