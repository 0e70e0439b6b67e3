package cache_test

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"lemmata/analysis/workspace/cache"
)

func TestADamagedEntryIsNotFound(t *testing.T) {
	folder := t.TempDir()
	store, got := cache.At(folder), ""
	if err := store.Put("key", "value"); err != nil || !store.Get("key", &got) || got != "value" {
		t.Fatalf("got %q, %v", got, err)
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	whole, _ := os.ReadFile(paths[0])
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(paths[0], damaged, 0o600); err != nil || store.Get("key", &got) {
				t.Fatalf("damage at byte %d gives %q, %v", i, got, err)
			}
		}
	}
}

func TestReadersSeeWholeEntriesWhileOthersWrite(t *testing.T) {
	folder := t.TempDir()
	var editors sync.WaitGroup
	for n := range 4 {
		editors.Go(func() {
			store := cache.At(folder)
			for range 10 {
				var got []int
				err := store.Put("key", slices.Repeat([]int{n}, 10_000))
				if err != nil || !store.Get("key", &got) || len(got) != 10_000 || slices.Min(got) != slices.Max(got) {
					t.Errorf("got %d numbers, %v", len(got), err)
				}
			}
		})
	}
	editors.Wait()
}
