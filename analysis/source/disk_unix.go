//go:build unix

package source

import (
	"os"
	"syscall"
)

// isReplaceable reports whether a new file can take this one's place, and lose
// neither a hard link nor its owner.
func isReplaceable(info os.FileInfo) bool {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Nlink == 1 && int(stat.Uid) == os.Geteuid()
}
