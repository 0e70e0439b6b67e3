// Package advicetest has what the tests of the advisers share.
package advicetest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"lemmata/selectors"
	"lemmata/server/advice"
)

// T is a test, of package testing or of a property.
type T interface {
	Context() context.Context
	Fatal(...any)
}

// Suggestions waits for all that can be learned about a goal, and returns the result.
func Suggestions(t T, goal *advice.Goal) []advice.Suggestion {
	if err := goal.Adviser.Lesson().Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	found, err := goal.Adviser.Advise(t.Context(), advice.Options{Selector: selectors.Best, Top: 100, Explain: true, Finishes: true})
	if err != nil {
		t.Fatal(err)
	}
	return found.Suggestions(t.Context())
}

// Isolate hides the user's cache, settings and PVS from a test.
func Isolate(t testing.TB) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData", "PATH"} {
		t.Setenv(name, home)
	}
	t.Setenv("PVS_LIBRARY_PATH", "")
}

// Write puts files, by their paths with slashes, below a folder.
func Write(t testing.TB, folder string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
