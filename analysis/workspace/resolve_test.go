package workspace_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

var background = context.Background()

func specification(answer string) string {
	return "mod SPEC { [A] ops x " + answer + " : -> A . eq x = " + answer + " . }\n"
}

const proof = "open SPEC .\n  red x .\nclose\n"

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFindingTheSpecification(t *testing.T) {
	for name, c := range map[string]struct {
		files       map[string]string // besides proofs/p.cafe, unless they replace it
		order, load []string
		want        string // in the summary
	}{
		"beside the proof":         {files: map[string]string{"proofs/s.cafe": specification("near"), "s.cafe": specification("far")}, want: "near"},
		"in a folder above":        {files: map[string]string{"s.mod": specification("far")}, want: "far"},
		"elsewhere in the project": {files: map[string]string{"specs/s.cafe": specification("aside")}, want: "aside"},
		"never go.mod":             {files: map[string]string{"proofs/go.mod": specification("wrong")}, want: "no module `SPEC`"},
		"through its own imports": {files: map[string]string{
			"proofs/s.cafe": "mod SPEC { pr(DATA) }", "data.cafe": strings.Replace(specification("deep"), "SPEC", "DATA", 1),
		}, want: "deep"},
		"the version with the proof's words": {files: map[string]string{
			"proofs/a.cafe": specification("old"), "proofs/b.cafe": specification("new"), "proofs/p.cafe": "open SPEC . red x . red new . close",
		}, want: "1: open new"},
		"named before it": {files: map[string]string{"proofs/a.cafe": specification("other"), "b.cafe": specification("named")}, order: []string{"b.cafe", "proofs/p.cafe"}, want: "named"},
		"loaded":          {files: map[string]string{"proofs/a.cafe": specification("other"), "b.cafe": specification("loaded")}, load: []string{"b.cafe"}, want: "loaded"},
		"set in lemmata.toml": {files: map[string]string{
			"proofs/a.cafe": specification("other"), "b.cafe": specification("set"), "lemmata.toml": `load = ["b.cafe"]`,
		}, want: "set"},
		"a bad setting": {files: map[string]string{"lemmata.toml": "lode = []"}, want: "there is no setting `lode`"},
		"read by a command": {files: map[string]string{
			"proofs/a.cafe": specification("other"), "lib/b.mod": specification("read"), "proofs/p.cafe": "in lib/b\n" + proof,
		}, want: "read"},
		"files that read each other": {files: map[string]string{"proofs/a.cafe": "in p\n" + specification("found"), "proofs/p.cafe": "in a\nin p\n" + proof}, want: "found"},
		"modules that import each other": {files: map[string]string{
			"proofs/s.cafe": "mod SPEC { pr(MINE) }", "proofs/p.cafe": "mod MINE { pr(SPEC) }\n" + proof,
		}, want: "`SPEC` imports this module in turn"},
		"an error in it": {files: map[string]string{"proofs/s.cafe": "mod SPEC {\n op x : -> Nowhere\n}"}, want: "because of an error at s.cafe:2: no sort `Nowhere`"},
		"an operator that looks like a comment": {files: map[string]string{
			"proofs/s.cafe": "mod SPEC { pr(NAT) op _**_ : Nat Nat -> Nat . eq N:Nat ** 2 = N * N . }", "proofs/p.cafe": "open SPEC .\n red 7 ** 2 .\nclose",
		}, want: "49"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write(t, root, map[string]string{"proofs/p.cafe": proof, ".git/HEAD": ""})
			write(t, root, c.files)
			options := workspace.Options{Roots: []string{root}}
			for _, path := range c.order {
				options.Order = append(options.Order, filepath.Join(root, path))
			}
			for _, name := range c.load {
				options.Settings = append(options.Settings, workspace.Settings{Load: []string{name}}.From(root))
			}
			checked, err := workspace.New().Snapshot(options).Check(background, filepath.Join(root, "proofs/p.cafe"))
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(summary(checked), "\n"); !strings.Contains(got, c.want) {
				t.Errorf("got\n%s\nwant it to have %q", got, c.want)
			}
		})
	}
}

func TestAnEditCostsOnePassage(t *testing.T) {
	file := source.NewFile(filepath.Join(t.TempDir(), "p.cafe"), specification("y")+proof+proof)
	w := workspace.New()
	before, _ := w.Snapshot(workspace.Options{}, file).Document(file.Path)
	edited := file.Apply([]source.Edit{file.Insert(0, "-- moves everything\n"), file.Insert(strings.LastIndex(file.Text, "x ."), "x = ")})
	after, _ := w.Snapshot(workspace.Options{}, edited).Document(file.Path)
	if before.Scripts[0].Opened != after.Scripts[0].Opened || before.Scripts[0].Key != after.Scripts[0].Key {
		t.Error("the module or the first passage was made anew, though it has only moved")
	}
	if before.Scripts[1].Key == after.Scripts[1].Key {
		t.Error("the edited passage has kept its key")
	}
}

func TestACancelledCheckDecidesNothing(t *testing.T) {
	file := source.NewFile(filepath.Join(t.TempDir(), "p.cafe"), specification("y")+proof)
	snapshot := workspace.New().Snapshot(workspace.Options{}, file)
	ctx, cancel := context.WithCancel(background)
	cancel()
	if checked, err := snapshot.Check(ctx, file.Path); err == nil || checked.Reductions[0].Status != "undecided" {
		t.Errorf("got %v, %v", checked.Reductions, err)
	}
	if checked, _ := snapshot.Check(background, file.Path); checked.Reductions[0].Result != "y" {
		t.Errorf("afterwards got %v", checked.Reductions)
	}
}
