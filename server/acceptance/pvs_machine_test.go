//go:build acceptance

package acceptance

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lemmata/analysis/machine"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice/pvs"
)

// someStates returns the first few that a world reaches.
func someStates(w machine.World) []int {
	const enough = 200
	states, seen := w.Initial(), map[int]bool{}
	for _, s := range states {
		seen[s] = true
	}
	for i := 0; i < len(states) && len(states) < enough; i++ {
		for move := range w.Moves(states[i]) {
			if next, ok := w.Step(states[i], move); ok && !seen[next] {
				seen[next], states = true, append(states, next)
			}
		}
	}
	return states
}

func TestMachinesOfThePVSCorpus(t *testing.T) {
	advisor, snapshot := pvs.New(t.Context(), &cache.Store{}, func(string) {}), workspace.New().Snapshot(workspace.Options{})
	claims := map[string]int{}
	err := filepath.WalkDir(inCorpus("pvs"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".pvs" {
			return err
		}
		name := filepath.ToSlash(must(filepath.Rel(inCorpus("pvs"), path)))
		for _, system := range must(advisor.Machines(snapshot, path)) {
			if claims[name] += len(system.Claims); !strings.HasPrefix(name, "examples/") {
				t.Errorf("%s is mathematics, but %s is taken for a claim", name, system.Claims[0].Name)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			w, err := system.World(ctx, 2, 0)
			states := 0
			if err == nil {
				for _, s := range someStates(w) {
					w.Answers(s)
					states++
				}
				err = w.Obstacle()
			}
			if t.Logf("%s, %s and %d more: %d states, %v", name, system.Claims[0].Name, len(system.Claims)-1, states, err); ctx.Err() != nil {
				t.Errorf("%s: no limit of its own stopped the exploration", name)
			}
			cancel()
		}
		return nil
	})
	if got := claims["examples/fm99/bakery.pvs"]; err != nil || got != 6 {
		t.Errorf("bakery has %d claims, and the walk ended with %v", got, err)
	}
}
