//go:build acceptance

package acceptance

import (
	"archive/zip"
	"debug/pe"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// runIn runs a command that must succeed, and returns its standard output.
func runIn(t *testing.T, folder string, arguments ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), arguments[0], arguments[1:]...)
	command.Dir, command.Stderr = folder, &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", arguments, err, output, &stderr)
	}
	return string(output)
}

// cloneCheckout commits the checkout as it is now to a repository of its own,
// tags that, and clones it by URL.
func cloneCheckout(t *testing.T, tag string) string {
	origin, clone := t.TempDir(), filepath.Join(t.TempDir(), "a clone")
	runIn(t, origin, "git", "init", "--bare")
	git := []string{"git", "--git-dir", origin, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.com"}
	for _, step := range [][]string{{"add", "--all"}, {"commit", "--no-gpg-sign", "--message", "Test"}, {"tag", tag}} {
		runIn(t, "../..", append(git, step...)...)
	}
	runIn(t, origin, "git", "clone", "file://"+origin, clone)
	return clone
}

func TestInstall(t *testing.T) {
	const version = "v0.0.1-test"
	host := "lemmata-" + runtime.GOOS + "-" + runtime.GOARCH
	clone, installed := cloneCheckout(t, version), t.TempDir()
	t.Setenv("GOBIN", installed)
	runIn(t, clone, "go", "install", "-buildvcs=auto", "./server/cmd/lemmata") // Go's default, whatever GOFLAGS says
	if err := os.WriteFile(filepath.Join(clone, "docs", ".private.swp"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	runIn(t, clone, "sh", "-c", "echo '*.swp' >>.git/info/exclude")
	runIn(t, clone, ".ci/release", runtime.GOOS+"/"+runtime.GOARCH, "windows/amd64")
	runIn(t, installed, "mv", filepath.Join(clone, "dist"), ".")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	dist := filepath.Join(installed, "dist")
	if sums := runIn(t, dist, "sha256sum", "--check", "--strict", "SHA256SUMS"); strings.Count(sums, ": OK") != 3 {
		t.Errorf("want the sums of two archives and the extension, have:\n%s", sums)
	}
	runIn(t, installed, "tar", "-xzf", filepath.Join(dist, host+".tar.gz"))
	unpacked := filepath.Join(installed, host)
	wantRelease(t, os.DirFS(unpacked))

	archive := must(zip.OpenReader(filepath.Join(dist, "lemmata-windows-amd64.zip")))
	defer archive.Close()
	windows := must(fs.Sub(archive, "lemmata-windows-amd64"))
	wantRelease(t, windows)
	if file, err := pe.NewFile(readerOf(t, windows, "lemmata.exe")); err != nil || file.Machine != pe.IMAGE_FILE_MACHINE_AMD64 {
		t.Errorf("lemmata.exe is no program for Windows on amd64: %v", err)
	}

	for name, folder := range map[string]string{"go install": installed, "archive": unpacked} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			program := filepath.Join(folder, "lemmata")
			if got := runIn(t, folder, program, "--version"); got != "lemmata version "+version+"\n" {
				t.Errorf("--version prints %q", got)
			}
			examples := copyOf(t, filepath.Join(unpacked, "examples"))
			for example, want := range map[string]string{
				"tas": "1. Conjecture pc(S,I) = cs implies lock(S) = locked: closes this goal",
				"pvs": `1. Use (rewrite "dist_shift")`,
			} {
				if got := runIn(t, examples.folder, program, "suggest", example); !strings.Contains(got, want) {
					t.Errorf("suggest %s lacks %q:\n%s", example, want, got)
				}
			}
		})
	}
}

// wantRelease checks what an archive holds besides the program.
func wantRelease(t *testing.T, files fs.FS) {
	t.Helper()
	for name, want := range map[string]bool{
		"README.md": true, "docs/install.md": true, "examples/pvs/.pvslib": true, "editors/emacs/lemmata.el": true,
		"editors/neovim/lsp/lemmata.lua": true, "editors/neovim/lua/lemmata/window.lua": true, "docs/.private.swp": false,
	} {
		if _, err := fs.Stat(files, name); (err == nil) != want {
			t.Errorf("%s: want it in the archive: %v, have %v", name, want, err)
		}
	}
	vsix := readerOf(t, files, "editors/vscode/lemmata.vsix")
	if _, err := fs.Stat(must(zip.NewReader(vsix, vsix.Size())), "extension/out/extension.js"); err != nil {
		t.Errorf("the extension has no code: %v", err)
	}
}

func readerOf(t *testing.T, files fs.FS, name string) *strings.Reader {
	t.Helper()
	content, err := fs.ReadFile(files, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReader(string(content))
}

func TestReleaseRefusesAnUnknownPlatform(t *testing.T) {
	command := exec.CommandContext(t.Context(), "../../.ci/release", "linux")
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "linux/amd64") {
		t.Errorf("status %d:\n%s", command.ProcessState.ExitCode(), output)
	}
}
