package pvs_test

import (
	"path/filepath"
	"testing"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

func TestMachinesFollowAnUnsavedImport(t *testing.T) {
	const counter = "state: TYPE = [# n: nat #]  s, t: VAR state  next(s, t): bool = t`n = s`n + 1  init(s): bool = "
	p := newProject(t, map[string]string{
		"counter.pvs": theory("counter", counter+"s`n = 0"),
		"t.pvs":       theory("t", "IMPORTING counter  s: VAR state\nlow: LEMMA init(s) IMPLIES AG(next, LAMBDA s: s`n < 2)(s)"),
	})
	unsaved := source.NewFile(filepath.Join(p.root, "counter.pvs"), theory("counter", counter+"s`n = 0 OR s`n = 1"))
	for want, files := range map[int][]*source.File{1: nil, 2: {unsaved}} {
		machines, err := p.advisor.Machines(workspace.New().Snapshot(workspace.Options{}, files...), filepath.Join(p.root, "t.pvs"))
		if err != nil || len(machines) != 1 || machines[0].Claims[0].Name != "low" {
			t.Fatal(machines, err)
		}
		if w, err := machines[0].World(t.Context(), 2, 0); err != nil || len(w.Initial()) != want {
			t.Errorf("there are not %d initial states: %v", want, err)
		}
	}
}
