package languages_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
	"lemmata/analysis/workspace/cache"
	"lemmata/server/advice/advicetest"
	"lemmata/server/advice/languages"
)

// FuzzReport goes past the parsers, to all that is done with their trees at each keystroke.
func FuzzReport(f *testing.F) {
	paths, _ := workspace.FilesBelow("../../../examples")
	for i, path := range paths {
		if file, err := source.Read(path); err == nil {
			f.Add(uint8(i), file.Text)
		}
	}
	advicetest.Isolate(f)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, like uint8, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		file := source.NewFile(filepath.Join(folder, filepath.Base(paths[int(like)%len(paths)])), text)
		report, err := languages.New(ctx, &cache.Store{}, func(string) {}).Check(ctx, workspace.New().Snapshot(workspace.Options{}, file), file.Path)
		if report == nil {
			t.Fatal(err)
		}
		for _, d := range report.Diagnostics {
			if !(source.Span{End: len(text)}).Contains(d.Span) {
				t.Fatalf("%+v", d)
			}
		}
	})
}
