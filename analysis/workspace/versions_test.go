package workspace_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"weak"

	"lemmata/analysis/cafeobj/module"
	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

func TestOldVersionsOfAModuleAreLetGo(t *testing.T) {
	w, path := workspace.New(), filepath.Join(t.TempDir(), "m.cafe")
	version := func(n int) *source.File {
		return source.NewFile(path, fmt.Sprintf("mod! M { op p%d : -> Bool }\nopen M . red true . close", n))
	}
	opened := func(snapshot *workspace.Snapshot) *module.Module {
		checked, err := snapshot.Check(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		return checked.Scripts[0].Opened
	}
	user := w.Snapshot(workspace.Options{}, version(0))
	first := weak.Make(opened(user))
	for n := range 100 {
		opened(user.Apply([]source.Edit{version(0).Replace(source.Span{End: len(version(0).Text)}, version(n+1).Text)}))
	}
	if opened(user.With()) != first.Value() {
		t.Error("trial edits have pushed out the user's module")
	}
	for n := range 100 {
		opened(w.Snapshot(workspace.Options{}, version(n+1)))
	}
	if runtime.GC(); first.Value() != nil {
		t.Error("the first version is still held")
	}
	runtime.KeepAlive(w)
}
