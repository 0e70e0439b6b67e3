package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const settingsFile = "lemmata.toml"

// settings is what the nearest lemmata.toml above a file says.
type settings struct {
	// Load lists files to read first, from the folder of lemmata.toml.
	Load []string `toml:"load"`
	// Libraries lists roots of PVS libraries, likewise.
	Libraries []string `toml:"libraries"`

	err error
}

func (s *Snapshot) settingsFor(path string) settings {
	result, ok := s.settings[filepath.Dir(path)]
	if ok {
		return result
	}
	folders := ancestors(path)
	if top := folders[len(folders)-1]; exists(top, settingsFile) {
		if result.err = s.readSettings(top, &result); result.err != nil {
			result.err = fmt.Errorf("%s: %w", filepath.Join(top, settingsFile), result.err)
		}
	}
	s.settings[filepath.Dir(path)] = result
	return result
}

func (s *Snapshot) readSettings(folder string, into *settings) error {
	file, err := s.workspace.read(filepath.Join(folder, settingsFile))
	if err != nil {
		return err
	}
	err = toml.NewDecoder(strings.NewReader(file.Text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = fmt.Errorf("there is no setting `%s`", strings.Join(unknown.Errors[0].Key(), "."))
	}
	into.Load, into.Libraries = Absolute(folder, into.Load), Absolute(folder, into.Libraries)
	for _, path := range slices.Concat(into.Load, into.Libraries) {
		if _, absent := os.Stat(path); absent != nil {
			err = absent
		}
	}
	return err
}

// Absolute returns paths as they are meant from a folder.
func Absolute(folder string, paths []string) []string {
	absolute := make([]string, len(paths))
	for i, path := range paths {
		if absolute[i] = filepath.Clean(path); !filepath.IsAbs(path) {
			absolute[i] = filepath.Join(folder, path)
		}
	}
	return absolute
}

// Libraries returns the roots of PVS libraries that are set for a file, and what
// is wrong with its settings.
func (s *Snapshot) Libraries(path string) ([]string, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	own := s.settingsFor(path)
	return slices.Concat(s.options.Libraries, own.Libraries), own.err
}
