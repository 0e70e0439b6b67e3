package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"lemmata/analysis/cafeobj/ots"
	"lemmata/analysis/source"
)

// SettingsFile is the name of a project's settings.
const SettingsFile = "lemmata.toml"

// Settings are what lemmata.toml, an editor or the command line may say.
type Settings struct {
	// Load lists CafeOBJ files to read before any other.
	Load []string `toml:"load" json:"load"`
	// Libraries lists roots of PVS libraries.
	Libraries []string `toml:"libraries" json:"libraries"`
	// Closed and Open name the sorts that have, and that do not have, only the
	// values which their constructors build.
	Closed []string `toml:"closed" json:"closed"`
	Open   []string `toml:"open" json:"open"`
	// Size and States bound the exploration of a transition system, unless they are 0:
	// how many elements each open sort has at least, and how many states an instance has.
	Size   int `toml:"size" json:"size"`
	States int `toml:"states" json:"states"`

	folder string
}

// From returns the settings as they are meant from a folder, and for its files.
func (s Settings) From(folder string) Settings {
	s.Load, s.Libraries, s.folder = Absolute(folder, s.Load), Absolute(folder, s.Libraries), folder
	return s
}

// Sorts returns what they say of those.
func (s Settings) Sorts() ots.Sorts { return ots.Sorts{Closed: s.Closed, Open: s.Open} }

// The greatest bounds that may be asked for.
const maxSize, maxStates = 12, 20_000

// Validate names a path of the settings that does not exist, or a bound that is out of range.
func (s Settings) Validate() error {
	if s.Size < 0 || s.Size > maxSize || s.States < 0 || s.States > maxStates {
		return fmt.Errorf("`size` must be from 1 to %d, and `states` from 1 to %d", maxSize, maxStates)
	}
	for _, path := range slices.Concat(s.Load, s.Libraries) {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	return nil
}

// folderSettings are all that apply in one folder.
type folderSettings struct {
	Settings
	err error
}

// settingsFor adds what the nearest lemmata.toml above a file says to the options.
func (s *Snapshot) settingsFor(path string) folderSettings {
	result, ok := s.settings[filepath.Dir(path)]
	if ok {
		return result
	}
	folders := ancestors(path)
	for _, folder := range folders {
		s.workspace.watch(folder, false)
	}
	if top := folders[len(folders)-1]; exists(top, SettingsFile) {
		if result.Settings, result.err = s.readSettings(top); result.err != nil {
			result.err = fmt.Errorf("%s: %w", filepath.Join(top, SettingsFile), result.err)
		}
	}
	var given Settings
	for i, candidate := range s.options.Settings {
		if i == 0 || IsBelow(path, candidate.folder) && (!IsBelow(path, given.folder) || IsBelow(candidate.folder, given.folder)) {
			given = candidate
		}
	}
	result.Load, result.Libraries = slices.Concat(result.Load, given.Load), slices.Concat(given.Libraries, result.Libraries)
	result.Closed, result.Open = slices.Concat(result.Closed, given.Closed), slices.Concat(result.Open, given.Open)
	if result.Size, result.States = cmp.Or(given.Size, result.Size), cmp.Or(given.States, result.States); result.err != nil {
		result.Size, result.States = given.Size, given.States
	}
	s.settings[filepath.Dir(path)] = result
	return result
}

func (s *Snapshot) readSettings(folder string) (read Settings, err error) {
	file, err := s.source(filepath.Join(folder, SettingsFile))
	if err != nil {
		return read, err
	}
	err = toml.NewDecoder(strings.NewReader(strings.ToValidUTF8(file.Text, "?"))).DisallowUnknownFields().Decode(&read)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = UnknownSetting(strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d, `%s`: %w", line, source.Excerpt(file.Slice(file.LineSpan(line)), 60), err)
	}
	read = read.From(folder)
	return read, cmp.Or(err, read.Validate())
}

// UnknownSetting returns the error for a key that [Settings] lack.
func UnknownSetting(key string) error {
	return fmt.Errorf("there is no setting `%s`: the settings are `load`, `libraries`, `closed`, `open`, `size` and `states`", key)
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

// Settings returns those for a file, and what is wrong with them.
func (s *Snapshot) Settings(path string) (Settings, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	own := s.settingsFor(path)
	return own.Settings, own.err
}
