package app

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"clew/cmd/clew/settings"
	"clew/format"
)

// Config shows clew's settings, or changes one.
type Config struct {
	Key    Optional
	Values []string
	Unset  bool
}

// SettingKeys are the words of Config.Key.
var SettingKeys = []string{"path", "roots", "disabledSources", "cache", "redact"}

// Run implements Request.
func (r Config) Run(_ context.Context, a *App) error {
	path, err := a.settingsPath()
	if err != nil {
		return err
	}
	key, err := r.key()
	if err != nil {
		return err
	}
	current := new(settings.Settings)
	switch {
	case r.Unset && (key == "" || len(r.Values) > 0):
		return Usagef("--unset takes one KEY and no value.")
	case r.Unset || len(r.Values) > 0:
		values := slices.DeleteFunc(slices.Clone(r.Values), func(value string) bool { return value == "" })
		err = settings.Update(path, func(s *settings.Settings) error {
			current = s
			return a.setSetting(s, key, values)
		})
	case key != "path":
		err = settings.Load(path, current)
	}
	if err != nil {
		return err
	}
	a.show(format.Settings{
		Key:             key,
		Path:            path,
		Roots:           append([]string{}, current.Roots...),
		DisabledSources: append([]string{}, current.DisabledSources...),
		Cache:           current.Cache,
		Redact:          current.Redact,
	})
	return nil
}

// key returns the one of SettingKeys that is meant, or "" if none is given.
func (r Config) key() (string, error) {
	if !r.Key.Given {
		return "", nil
	}
	spelled := strings.NewReplacer("-", "", "_", "").Replace(r.Key.Text)
	for _, key := range SettingKeys {
		if strings.EqualFold(key, spelled) {
			return key, nil
		}
	}
	guess := DidYouMean(r.Key.Text, SettingKeys)
	return "", Usagef("Unknown setting %q.%s The settings are %s.", r.Key.Text, guess, strings.Join(SettingKeys, ", "))
}

// setSetting gives a setting its values, or with none its default.
func (a *App) setSetting(s *settings.Settings, key string, values []string) (err error) {
	switch key {
	case "roots":
		s.Roots = nil
		for _, root := range values {
			root = a.Catalog.Abs(root)
			if _, err := os.Stat(root); err != nil {
				a.Note("%s is not there now. It is read whenever it is.", root)
			}
			s.Roots = append(s.Roots, root)
		}
	case "disabledSources":
		s.DisabledSources = strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' })
		err = a.checkSources(s.DisabledSources)
	case "cache":
		s.Cache, err = parseSwitch(key, values)
	case "redact":
		s.Redact, err = parseSwitch(key, values)
	default:
		err = Usagef("The path is moved with --config or CLEW_CONFIG.")
	}
	return err
}

func parseSwitch(key string, values []string) (bool, error) {
	word := strings.NewReplacer("on", "true", "off", "false").Replace(strings.Join(values, " "))
	on, err := strconv.ParseBool(word)
	if err != nil && len(values) > 0 {
		return false, Usagef("%s must be true or false. It was given %q.", key, strings.Join(values, " "))
	}
	return on, nil
}
