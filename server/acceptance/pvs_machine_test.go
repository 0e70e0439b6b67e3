//go:build acceptance

package acceptance

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice/pvs"
)

func TestMachinesOfThePVSCorpus(t *testing.T) {
	t.Parallel()
	advisor, snapshot := pvs.New(t.Context(), &cache.Store{}, func(string) {}), workspace.New().Snapshot(workspace.Options{})
	machines := map[string]int{}
	err := filepath.WalkDir(inCorpus("pvs"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".pvs" {
			return err
		}
		name := filepath.ToSlash(must(filepath.Rel(inCorpus("pvs"), path)))
		for _, subject := range must(advisor.Check(snapshot, path)).Subjects {
			if machines[name]++; !strings.HasPrefix(name, "examples/") {
				t.Errorf("%s is mathematics, but %s is taken for a machine", name, subject.Name())
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			if err := subject.Examination().Run(ctx); err != nil {
				t.Errorf("%s: no limit of its own stopped the exploration", name)
			}
			cancel()
			for _, d := range subject.Diagnostics() {
				t.Log(name, d.Code, d.Message)
			}
		}
		return nil
	})
	if got := machines["examples/fm99/bakery.pvs"]; err != nil || got != 2 {
		t.Errorf("bakery has %d machines, and the walk ended with %v", got, err)
	}
}
