// Package install finds the PVS prelude and libraries where the user's own
// tools would. It only reads: it never starts PVS.
package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"lemmata/analysis/source"
)

// PreludeFiles are those of PVS's lib folder whose theories are always visible.
var PreludeFiles = []string{"prelude.pvs", "pvsio_prelude.pvs"}

// Places are where theories are found.
type Places struct {
	// Prelude is the folder that has prelude.pvs, or "".
	Prelude string
	// Roots are the folders whose subfolders are libraries. Earlier ones win.
	Roots []string
}

// Find returns the places for a folder of theories. configured are the roots
// that the user has named, which go first.
func Find(folder string, configured []string) Places {
	roots := slices.Concat(configured, filepath.SplitList(os.Getenv("PVS_LIBRARY_PATH")))
	var installations []string
	if program, err := exec.LookPath("pvs"); err == nil {
		installations = installationsOf(program)
	}
	home, _ := os.UserHomeDir()
	for _, settings := range editorSettings(folder) {
		expand := func(path string) string { return regexp.MustCompile(`^~`).ReplaceAllLiteralString(path, home) }
		for _, root := range filepath.SplitList(settings.Libraries) {
			roots = append(roots, expand(root))
		}
		if settings.Path != "" {
			installations = append(installations, expand(settings.Path))
		}
	}
	if home != "" { // where vscode-pvs installs unless told otherwise
		usual, _ := filepath.Glob(filepath.Join(home, "PVS", "pvs-*"))
		slices.Reverse(usual)
		installations = append(installations, usual...)
	}
	roots = append(roots, enclosingRoot(folder))
	if i := slices.IndexFunc(installations, func(path string) bool { return hasPrelude(filepath.Join(path, "lib")) }); i >= 0 {
		roots = append(roots, filepath.Join(installations[i], "nasalib"), filepath.Join(installations[i], "lib"))
	}
	return placesOf(roots)
}

func placesOf(roots []string) (p Places) {
	for i := 0; i < len(roots); i++ {
		root, err := filepath.Abs(roots[i])
		if err == nil {
			root, err = filepath.EvalSymlinks(root)
		}
		if roots[i] == "" || err != nil || slices.Contains(p.Roots, root) {
			continue
		}
		p.Roots, roots = append(p.Roots, root), append(roots, sublibraries(root)...)
		if hasPrelude(filepath.Join(root, "lib")) { // the installation itself was named
			roots = append(roots, filepath.Join(root, "lib"))
		}
		if p.Prelude == "" && hasPrelude(root) {
			p.Prelude = root
		}
	}
	return p
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func hasPrelude(folder string) bool { return exists(folder, PreludeFiles[0]) }

var installedAt = regexp.MustCompile(`(?m)^\s*(?:export\s+)?PVSPATH=["']?([^"'\s$]+)`)

// installationsOf returns where the `pvs` script is, and where it says PVS is.
func installationsOf(program string) (folders []string) {
	if target, err := filepath.EvalSymlinks(program); err == nil {
		folders = append(folders, filepath.Dir(target))
	}
	if info, err := os.Stat(program); err == nil && info.Size() < 1<<20 {
		script, _ := os.ReadFile(program)
		if match := installedAt.FindSubmatch(script); match != nil {
			folders = append(folders, string(match[1]))
		}
	}
	return folders
}

// vscodeSettings are those of vscode-pvs.
type vscodeSettings struct {
	Path      string `json:"pvs.path"`
	Libraries string `json:"pvs.pvsLibraryPath"`
}

// editorSettings reads those of the workspaces above a folder, then the user's.
func editorSettings(folder string) (all []vscodeSettings) {
	var paths []string
	for _, above := range ancestors(folder) {
		paths = append(paths, filepath.Join(above, ".vscode", "settings.json"))
	}
	if config, err := os.UserConfigDir(); err == nil {
		paths = append(paths, filepath.Join(config, "Code", "User", "settings.json"), filepath.Join(config, "VSCodium", "User", "settings.json"))
	}
	for _, path := range paths {
		var settings vscodeSettings
		text, _ := source.ReadText(path, source.MaxFileSize)
		if plain, err := hujson.Standardize([]byte(text)); err == nil && json.Unmarshal(plain, &settings) == nil {
			all = append(all, settings)
		}
	}
	return all
}

func ancestors(folder string) (folders []string) {
	for ; !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// enclosingRoot returns the collection, such as NASALib, that a folder is part
// of, or "". It is the outermost, since a library may have a .pvslib too.
func enclosingRoot(folder string) string {
	for _, above := range slices.Backward(ancestors(folder)) {
		if exists(above, ".pvslib") || hasPrelude(above) {
			return above
		}
	}
	return ""
}

var sublibraryKey = regexp.MustCompile(`(?m)^\s*sublibdirs\s*:([^#\n]*)`)

// sublibraries returns the folders that a root's .pvslib adds to the path.
func sublibraries(root string) (folders []string) {
	text, _ := source.ReadText(filepath.Join(root, ".pvslib"), source.MaxFileSize)
	if match := sublibraryKey.FindStringSubmatch(text); match != nil {
		for name := range strings.FieldsSeq(strings.ReplaceAll(match[1], ":", " ")) {
			folders = append(folders, filepath.Join(root, name))
		}
	}
	return folders
}
