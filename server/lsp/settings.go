package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"lemmata/analysis/source"
	"lemmata/analysis/workspace"
)

// section is the name of our settings among an editor's.
const section = "lemmata"

// configuration is the editor's folders and settings. It is replaced, never changed.
type configuration struct {
	folders []string
	// pushed are the settings that the editor sent by itself. Their paths start
	// at the first folder.
	pushed protocol.LSPAny
	// pulled are those that it gave for each folder when it was asked.
	pulled map[string]protocol.LSPAny

	options  workspace.Options
	problems []string
}

// configure changes the configuration, and names each new fault in it.
func (s *server) configure(change func(*configuration)) {
	var known []string
	v := s.update(focus{}, func(st *state) {
		known = st.problems
		change(&st.configuration)
		st.interpret()
	})
	for _, problem := range v.problems {
		if !slices.Contains(known, problem) {
			s.tell(protocol.MessageTypeWarning, "In the editor's settings for lemmata, "+problem)
		}
	}
}

func (c *configuration) interpret() {
	c.options, c.problems = workspace.Options{}, nil
	common := c.read(c.pushed, workspace.Settings{}, cmp.Or(c.folders...))
	for _, folder := range c.folders {
		// An editor may resolve the links in the path of a file, and not in that of its folder.
		for _, root := range slices.Compact([]string{folder, source.Real(folder)}) {
			c.options.Roots = append(c.options.Roots, root)
			c.options.Settings = append(c.options.Settings, c.read(c.pulled[folder], common, root))
		}
	}
	if len(c.folders) == 0 {
		c.options.Settings = append(c.options.Settings, c.read(c.pulled[""], common, ""))
	}
}

// read lays the keys of a JSON object over some settings. A bad key costs only itself.
func (c *configuration) read(raw protocol.LSPAny, settings workspace.Settings, folder string) workspace.Settings {
	complain := func(err error) {
		if err != nil && !slices.Contains(c.problems, err.Error()) {
			c.problems = append(c.problems, err.Error())
		}
	}
	var object map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &object) != nil && string(raw) != "[]" { // Lua's empty table
		complain(errors.New("an object was expected"))
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		list := map[string]*[]string{"load": &settings.Load, "libraries": &settings.Libraries, "closed": &settings.Closed, "open": &settings.Open}[key]
		number := map[string]*int{"size": &settings.Size, "states": &settings.States}[key]
		var values []string
		switch {
		case list == nil && number == nil:
			complain(workspace.UnknownSetting(key))
		case number != nil:
			if json.Unmarshal(object[key], number) != nil || (workspace.Settings{Size: settings.Size, States: settings.States}).Validate() != nil {
				complain(cmp.Or(settings.Validate(), fmt.Errorf("`%s` must be a whole number", key)))
				*number = 0
			}
		case json.Unmarshal(object[key], &values) != nil:
			complain(fmt.Errorf("`%s` must be a list of strings", key))
		default:
			*list = values
		}
	}
	settings = settings.From(folder)
	complain(settings.Validate())
	return settings
}

func (s *server) DidChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) error {
	var sections map[string]protocol.LSPAny
	if protocol.Unmarshal(params.Settings, &sections) == nil && sections[section] != nil {
		s.configure(func(c *configuration) { c.pushed, c.pulled = slices.Clone(sections[section]), nil })
	}
	s.pullSettings()
	return nil
}

func (s *server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	removed, added := pathsOf(params.Event.Removed), pathsOf(params.Event.Added)
	s.configure(func(c *configuration) {
		c.folders = append(slices.DeleteFunc(slices.Clone(c.folders), func(folder string) bool {
			return slices.Contains(removed, folder) || slices.Contains(added, folder)
		}), added...)
	})
	s.pullSettings()
	return nil
}

func pathsOf(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, filepath.Clean(folder.URI.FsPath()))
		}
	}
	return paths
}

// pullSettings asks in the background, since the answer comes through the read loop.
func (s *server) pullSettings() {
	if !s.can.pullsSettings {
		return
	}
	s.inBackground(func() {
		s.pulling.Lock() // so that an older answer cannot come last
		defer s.pulling.Unlock()
		folders, params := s.view().folders, &protocol.ConfigurationParams{}
		for _, folder := range folders {
			params.Items = append(params.Items, protocol.ConfigurationItem{ScopeURI: new(uri.File(folder)), Section: new(section)})
		}
		if len(folders) == 0 {
			folders, params.Items = []string{""}, []protocol.ConfigurationItem{{Section: new(section)}}
		}
		answers, err := s.client.Configuration(s.ctx, params)
		if err != nil || len(answers) != len(folders) {
			s.log.Warn("the editor gave no settings", zap.Error(err))
			return
		}
		pulled := map[string]protocol.LSPAny{}
		for i, folder := range folders {
			pulled[folder] = answers[i]
		}
		s.configure(func(c *configuration) { c.pulled = pulled })
	})
}
