package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lemmata/analysis/pvs/install"
)

// In each text, @ stands for the test's folder.
func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		files                   map[string]string
		variable, setting, want string
	}{
		"nothing":                {},
		"pvs on PATH":            {files: map[string]string{"bin/pvs": "#!/bin/sh\nPVSPATH=@/pvs\n"}, want: "pvs/nasalib pvs/lib pvs/nasalib/float"},
		"the variable":           {variable: "@/pvs/nasalib:@/gone:@/pvs/lib", want: "pvs/nasalib pvs/lib pvs/nasalib/float"},
		"our setting goes first": {setting: "@/pvs/lib", variable: "@/other", want: "pvs/lib other"},
		"the installation named": {setting: "@/pvs", want: "pvs pvs/lib"},
		"a .pvslib above":        {files: map[string]string{"work/.pvslib": "", "work/mine/.pvslib": ""}, want: "work"},
		"vscode-pvs, in the workspace": {
			files: map[string]string{"work/.vscode/settings.json": "{ // mine\n\"pvs.path\": \"@/pvs\", \"pvs.pvsLibraryPath\": \"~/other\", }"},
			want:  "other pvs/nasalib pvs/lib pvs/nasalib/float",
		},
		"vscode-pvs, by default": {files: map[string]string{"PVS/pvs-8.0/lib/prelude.pvs": ""}, want: "PVS/pvs-8.0/lib"},
	} {
		t.Run(name, func(t *testing.T) {
			home, _ := filepath.EvalSymlinks(t.TempDir())
			here := strings.NewReplacer("@", home).Replace
			always := map[string]string{"pvs/lib/prelude.pvs": "", "pvs/nasalib/.pvslib": "sublibdirs: float", "pvs/nasalib/float/a": "", "other/a": "", "work/mine/a.pvs": ""}
			for _, files := range []map[string]string{always, c.files} {
				for name, text := range files {
					_ = os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700)
					if err := os.WriteFile(filepath.Join(home, name), []byte(here(text)), 0o700); err != nil {
						t.Fatal(err)
					}
				}
			}
			for name, value := range map[string]string{"HOME": "@", "XDG_CONFIG_HOME": "@", "PATH": "@/bin", "PVS_LIBRARY_PATH": c.variable} {
				t.Setenv(name, here(value))
			}
			places := install.Find(here("@/work/mine"), strings.Fields(here(c.setting)))
			got := strings.ReplaceAll(strings.Join(places.Roots, " "), home+"/", "")
			if got != c.want || (places.Prelude != "") != strings.Contains(got, "/lib") {
				t.Errorf("got %s, with the prelude in %q", got, places.Prelude)
			}
		})
	}
}
