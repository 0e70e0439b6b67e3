package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const settingsFile = "lemmata.toml"

// settings is what the nearest lemmata.toml above a file says.
type settings struct {
	// Load lists files to read first, from the folder of lemmata.toml.
	Load []string `toml:"load"`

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
	for i, path := range into.Load {
		if !filepath.IsAbs(path) {
			into.Load[i] = filepath.Join(folder, path)
		}
		if _, unreadable := s.parse(into.Load[i]); unreadable != nil {
			err = unreadable
		}
	}
	return err
}
