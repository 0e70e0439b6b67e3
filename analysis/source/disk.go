package source

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size, in bytes, above which a file is refused.
const MaxFileSize = 32 << 20

// Read loads a file. A byte-order mark selects its encoding and is dropped;
// without one the bytes are kept as they are, so that comments in a legacy
// encoding survive an edit.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, MaxFileSize>>20)
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return NewFile(path, string(text)), nil
}

// Write replaces the saved file by f in one step. The file keeps its encoding
// and mode, and a symbolic link to it stays a link.
func Write(f *File) error {
	path, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return err
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mark, encoder := markOf(saved)
	text, err := encoder.NewEncoder().Bytes([]byte(f.Text))
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(append([]byte(mark), text...)))
}

// markOf returns the byte-order mark that saved opens with, and the encoding
// of the bytes that follow it.
func markOf(saved []byte) (string, encoding.Encoding) {
	for mark, marked := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": encoding.Nop,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(saved, []byte(mark)) {
			return mark, marked
		}
	}
	return "", encoding.Nop
}

// Stamp changes when a file does. It is zero if there is no file.
type Stamp struct{ Size, Time int64 }

// StampOf returns the stamp of the file at a path.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return StampFrom(info)
}

// StampFrom returns the stamp of a file that has been looked up.
func StampFrom(info os.FileInfo) Stamp { return Stamp{info.Size(), info.ModTime().UnixNano()} }

// Real returns a path without the links in as much of it as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(Real(folder), filepath.Base(path))
	}
	return path
}
