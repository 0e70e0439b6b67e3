//go:build acceptance

package acceptance

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A story is what a user does in Neovim or Emacs. Each editor has a script in
// testdata that acts it out under the same name, asserts what is shown on the
// way, and saves. What the files must then hold is the same for both.
type story struct {
	name, example string
	underGit      bool
	// arrange lists replacements in the example: a file, a text and another.
	arrange [][3]string
	check   func(t *testing.T, p *project, before map[string]string)
}

const (
	separation = "flight/separation.pvs"
	// typed is what a script puts at the top of a file, to outdate a suggestion.
	typed = "-- typed\n"
)

var stories = []story{
	{
		name: "cafeobj", example: "qlock",
		arrange: [][3]string{{"proof.cafe", "  red ", "  #| 😀😀 |# red "}, {"qlock.cafe", "\n", "\r\n"}},
		check: func(t *testing.T, p *project, _ map[string]string) {
			p.wantText("qlock.cafe", "  op queued : Sys Pid -> Bool\r\n  op inv1 : Sys Pid -> Bool\r\n")
			p.wantText("proof.cafe", "  #| 😀😀 |# red inv1(s,i) implies ")
			confirm(t, strings.Count(p.read("proof.cafe"), " red "), p.texts()...)
		},
	},
	{
		name: "pvs", example: "pvs",
		arrange: [][3]string{{separation, `(skeep) (expand "separated?") (postpone)`, `(skeep) (comment "😀😀") (postpone)`}},
		check: func(_ *testing.T, p *project, _ map[string]string) {
			p.wantText(separation, "%|- climb_together : PROOF\n%|- (then (skeep) (rewrite \"dist_shift\") (postpone))\n")
			p.wantText(separation, `(comment "😀😀") (rewrite "dist_mirror") (postpone))`)
			p.wantText(separation, "%|- mirrored : PROOF\n")
		},
	},
	{
		name: "outdated", example: "qlock",
		check: func(t *testing.T, p *project, before map[string]string) {
			for name, text := range before {
				if got := p.read(name); !strings.HasPrefix(got, typed) || strings.ReplaceAll(got, typed, "") != text {
					t.Errorf("%s differs by more than what was typed:\n%s", name, got)
				}
			}
		},
	},
	{
		name: "prove", example: "qlock", arrange: [][3]string{{"qlock.cafe", "\n", "\r\n"}},
		check: func(t *testing.T, p *project, _ map[string]string) {
			p.wantText("qlock.cafe", "}\r\n\r\n-- mutex is proved.\r\n")
			confirm(t, strings.Count(p.read("qlock.cafe"), " red "), p.read("qlock.cafe"))
		},
	},
	{name: "navigation", example: "qlock", underGit: true},
	{name: "settings", example: "pvs"},
	{name: "filetypes", example: "tas"},
	{name: "missing", example: "tas"},
}

// tell acts out each story with the command that editor gives for it, in a
// folder that has an awkward name and is reached by a symbolic link.
func tell(t *testing.T, stories []story, editor func(story string) []string) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			home := t.TempDir()
			target := filepath.Join(home, "preuves (déjà) 証明")
			p := &project{t: t, folder: filepath.Join(home, "lien (é) 1")}
			if err := os.CopyFS(target, os.DirFS(filepath.Join("../../examples", s.example))); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink(target, p.folder); err != nil {
				t.Fatal(err)
			}
			if s.underGit {
				runIn(t, target, "git", "init")
			}
			for _, change := range s.arrange {
				p.wantText(change[0], change[1])
				p.write(change[0], strings.ReplaceAll(p.read(change[0]), change[1], change[2]))
			}
			before := map[string]string{}
			if s.example != "pvs" {
				p.Load = []string{s.example + ".cafe", "proof.cafe"}
			}
			for _, name := range p.Load {
				before[name] = p.read(name)
			}

			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
			defer cancel()
			arguments := editor(s.name)
			command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
			command.WaitDelay = time.Second
			command.Env = append(os.Environ(), "LANG=C.UTF-8", "LC_ALL=", "HOME="+home, "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home,
				"PATH="+filepath.Dir(binary)+string(filepath.ListSeparator)+os.Getenv("PATH"), "STORY_FOLDER="+p.folder)
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if s.check != nil {
				s.check(t, p, before)
			}
		})
	}
}

func (p *project) wantText(name, text string) {
	p.t.Helper()
	if !strings.Contains(p.read(name), text) {
		p.t.Errorf("%s lacks %q:\n%s", name, text, p.read(name))
	}
}
