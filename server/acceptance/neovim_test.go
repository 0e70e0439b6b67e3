//go:build acceptance

package acceptance

import "testing"

func TestNeovim(t *testing.T) {
	tell(t, stories, func(story string) []string {
		return []string{"nvim", "--clean", "-l", "testdata/neovim.lua", story}
	})
}
