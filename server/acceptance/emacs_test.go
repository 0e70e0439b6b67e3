//go:build acceptance

package acceptance

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestEmacs(t *testing.T) {
	// The first story again, in the cafeobj-mode that comes with the interpreter.
	inRealMode := stories[0]
	inRealMode.name = "cafeobj-mode"
	tell(t, append(slices.Clone(stories), inRealMode), func(story string) []string {
		return []string{"emacs", "--batch", "--load", "testdata/emacs.el", "--funcall", "story-" + story}
	})
}

func TestEmacsPackageIsClean(t *testing.T) {
	command := exec.CommandContext(t.Context(), "emacs", "--batch", "--funcall", "package-initialize",
		"--eval", `(progn (byte-compile-file "lemmata.el") (checkdoc-file "lemmata.el"))`)
	command.Dir = copyOf(t, "../../editors/emacs").folder
	if output, err := command.CombinedOutput(); err != nil || strings.Contains(string(output), "lemmata.el:") {
		t.Errorf("the byte compiler or checkdoc objects (%v):\n%s", err, output)
	}
}
