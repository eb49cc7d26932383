package app

import (
	"cmp"
	"fmt"
	"path/filepath"

	"clew/cmd/clew/settings"
	"clew/reader"
	"clew/reader/manifest"
	"clew/reader/ownfile"
)

func (a *App) settingsPath() (string, error) {
	if path := cmp.Or(a.Config, a.Env.Vars("CLEW_CONFIG")); path != "" {
		return a.Catalog.Abs(path), nil
	}
	return ownfile.In(a.Env.ConfigHome(), "config.json")
}

func (a *App) labelsPath() (string, error) { return ownfile.In(a.Env.DataHome(), "labels.json") }

func (a *App) hiddenPath() (string, error) { return ownfile.In(a.Env.DataHome(), "hidden.json") }

// manifestPaths passes over clew's other files, which on macOS share the folder.
func (a *App) manifestPaths() []string {
	dir, err := ownfile.In(a.Env.ConfigHome())
	if err != nil {
		return nil
	}
	settings, _ := a.settingsPath() // none fails where there is a home
	labels, _ := a.labelsPath()
	hidden, _ := a.hiddenPath()
	return manifest.Paths(dir, a.warn, filepath.Join(dir, "config.json"), settings, labels, hidden)
}

// loadOwnFiles reads the settings, the labels and the hidden list. Without a home there are none.
// Only a hidden list that cannot be read stops the command, which might otherwise show what it hides.
func (a *App) loadOwnFiles() error {
	if path, err := a.settingsPath(); err == nil {
		if err := settings.Load(path, &a.settings); err != nil {
			a.settings = settings.Settings{}
			a.warn(reader.Unreadable(path, err))
		}
	}
	if path, err := a.labelsPath(); err == nil {
		if err := settings.Load(path, &a.marks.Labels); err != nil {
			a.marks.Labels = settings.Labels{}
			a.warn(reader.Unreadable(path, err))
		}
	}
	if path, err := a.hiddenPath(); err == nil {
		err := settings.Load(path, &a.marks.Hidden)
		for _, rule := range a.marks.Hidden.Rules {
			if err == nil && !rule.Valid() {
				err = fmt.Errorf("%s has the bad rule %q of kind %q", path, rule.Value, rule.Kind)
			}
		}
		if err != nil {
			return fmt.Errorf("cannot tell what is hidden: %w. Mend or move that file", err)
		}
	}
	return nil
}
