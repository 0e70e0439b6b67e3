package pvs_test

import (
	"path/filepath"
	"strings"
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
	broken := source.NewFile(unsaved.Path, theory("counter", ""))
	if report, _ := p.advisor.Check(workspace.New().Snapshot(workspace.Options{}, broken), filepath.Join(p.root, "t.pvs")); len(report.Subjects) > 0 {
		t.Error("there is a machine without its import")
	}
	for want, files := range map[string][]*source.File{"after 2 steps": nil, "after 1 step": {unsaved}} {
		report, err := p.advisor.Check(workspace.New().Snapshot(workspace.Options{}, files...), filepath.Join(p.root, "t.pvs"))
		if err != nil || len(report.Subjects) != 1 || report.Subjects[0].Examination().Run(t.Context()) != nil {
			t.Fatal(report, err)
		}
		if found := report.Subjects[0].Diagnostics(); len(found) != 1 || !strings.Contains(found[0].Message, "`low` is false "+want) {
			t.Errorf("it is not false %s: %v", want, found)
		}
	}
}
