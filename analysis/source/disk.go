package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// MaxFileSize is the size, in bytes, above which a file is refused.
const MaxFileSize = 32 << 20

// Read loads a file.
func Read(path string) (*File, error) {
	text, err := ReadText(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return NewFile(path, text), nil
}

// ReadText loads and decodes a file, unless it has more bytes than the limit.
func ReadText(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular(): // opening a pipe would never end
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return "", TooLarge(path, limit)
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := Decode(saved)
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return text, nil
}

// TooLarge returns the refusal of an input that has more bytes than a limit.
func TooLarge(name string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MB", name, limit>>20)
}

// Save makes edits to the saved file, and changes no other byte of it. It
// refuses if that is no longer f. The file keeps its mode and its links.
func (f *File) Save(edits []Edit) error {
	path, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return err
	}
	info, lookErr := os.Stat(path)
	saved, readErr := os.ReadFile(path)
	before, beforeErr := encodeLike(saved, f.Text)
	after, afterErr := encodeLike(saved, f.Apply(edits).Text)
	switch err := cmp.Or(lookErr, readErr, beforeErr, afterErr); {
	case err != nil:
		return err
	case bytes.Equal(saved, after): // by another of its names
		return nil
	case !bytes.Equal(saved, before):
		return fmt.Errorf("%s is left as it is: it has changed since it was read, or is malformed UTF-16", f.Path)
	case isReplaceable(info):
		return atomic.WriteFile(path, bytes.NewReader(after))
	}
	return overwrite(path, saved, after)
}

// overwrite cannot be one step, so a copy stands beside the file until it is done.
func overwrite(path string, saved, text []byte) error {
	backup, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".backup")
	if err != nil {
		return err
	}
	_, err = backup.Write(saved)
	if err = cmp.Or(err, backup.Sync(), backup.Close()); err != nil {
		return errors.Join(err, os.Remove(backup.Name()))
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Join(err, os.Remove(backup.Name()))
	}
	_, err = file.Write(text)
	if err = cmp.Or(err, file.Truncate(int64(len(text))), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("%w; the old text is in %s", err, backup.Name())
	}
	return os.Remove(backup.Name())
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
