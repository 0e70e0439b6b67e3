//go:build !unix

package source

import "os"

func isReplaceable(os.FileInfo) bool { return true }
