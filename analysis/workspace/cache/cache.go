// Package cache keeps values between runs, in the user's cache folder.
//
// It is disposable: an entry that is missing, damaged or written by another
// build is simply not found, and a failure to write costs only time. An entry
// is replaced in one step, so any number of processes may share the folder and
// be killed at any moment.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/natefinch/atomic"
)

// unusedFor is how long an entry, or what a killed process left, stays unread.
const unusedFor = 30 * 24 * time.Hour

// Store is a folder of entries. The zero value keeps nothing.
type Store struct {
	folder string
	// build tells this program from others, whose entries may mean something else.
	build string
	trim  sync.Once
}

// Open returns the user's store.
func Open() *Store {
	base, err := os.UserCacheDir()
	if err != nil {
		return &Store{}
	}
	return At(filepath.Join(base, "lemmata"))
}

// At returns the store in a folder, which need not exist.
func At(folder string) *Store {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return &Store{}
	}
	return &Store{folder: folder, build: fmt.Sprint(info.Size(), info.ModTime().UnixNano())}
}

func (s *Store) path(key string) string {
	name := sha256.Sum256([]byte(key))
	return filepath.Join(s.folder, hex.EncodeToString(name[:16]))
}

func (s *Store) checksum(key string, data []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(s.build + "\x00" + key + "\x00"))
	hash.Write(data)
	return hash.Sum(nil)
}

// Get decodes an entry into value, and reports whether it could.
func (s *Store) Get(key string, value any) bool {
	if s.folder == "" {
		return false
	}
	data, err := os.ReadFile(s.path(key))
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], s.checksum(key, data[sha256.Size:])) {
		return false
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // at worst it is trimmed early
	return gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(value) == nil
}

// Put stores a value.
func (s *Store) Put(key string, value any) error {
	if s.folder == "" {
		return nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	s.trim.Do(s.removeUnused)
	return atomic.WriteFile(s.path(key), bytes.NewReader(append(s.checksum(key, data.Bytes()), data.Bytes()...)))
}

func (s *Store) removeUnused() {
	entries, _ := os.ReadDir(s.folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			_ = os.Remove(filepath.Join(s.folder, entry.Name())) // another process may have been first
		}
	}
}
