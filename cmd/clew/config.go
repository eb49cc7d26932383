package main

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"clew/cmd/clew/settings"
	"clew/format"
)

func configCommand() command {
	return command{
		name: "config", args: "[KEY [VALUE...]]", maxArgs: anyNumber,
		summary: "Show or change clew's settings",
		details: `With no KEY it shows them all, and the file that holds them. --config and CLEW_CONFIG move that file.

  roots            stores or copied homes to read beside the default ones
  disabledSources  agents not to read unless --source names them
  cache            true: every search uses the cache
  redact           true: every command masks credentials
  path             the file's own path (read only)`,
		examples: []string{"clew config cache true", "clew config roots /mnt/laptop/home/dev", "clew config roots --unset"},
		define: func(f *flagSet) action {
			unset := f.Bool("unset", false, "give KEY its default again")
			return func(_ context.Context, a *app, args []string) error { return a.configure(args, *unset) }
		},
	}
}

var settingKeys = []string{"path", "roots", "disabledSources", "cache", "redact"}

func (a *app) configure(args []string, unset bool) error {
	path, err := a.settingsPath()
	if err != nil {
		return err
	}
	var key string
	if len(args) > 0 {
		spelled := strings.NewReplacer("-", "", "_", "").Replace(args[0])
		known := slices.IndexFunc(settingKeys, func(k string) bool { return strings.EqualFold(k, spelled) })
		if known < 0 {
			return usagef("Unknown setting %q.%s The settings are %s.", args[0], didYouMean(args[0], settingKeys), strings.Join(settingKeys, ", "))
		}
		key, args = settingKeys[known], args[1:]
	}
	current := new(settings.Settings)
	switch {
	case unset && (key == "" || len(args) > 0):
		return usagef("--unset takes one KEY and no value.")
	case unset || len(args) > 0:
		err = settings.Update(path, func(s *settings.Settings) error {
			current = s
			return a.setSetting(s, key, slices.DeleteFunc(args, func(value string) bool { return value == "" }))
		})
	case key != "path":
		err = settings.Load(path, current)
	}
	if err == nil {
		a.out.Settings(format.Settings{
			Path: path, Roots: append([]string{}, current.Roots...), DisabledSources: append([]string{}, current.DisabledSources...),
			Cache: current.Cache, Redact: current.Redact,
		}, key)
	}
	return err
}

// setSetting gives a setting its values, or with none its default.
func (a *app) setSetting(s *settings.Settings, key string, values []string) (err error) {
	switch key {
	case "roots":
		s.Roots = nil
		for _, root := range values {
			root = a.catalog.Abs(root)
			if _, err := os.Stat(root); err != nil {
				a.note("%s is not there now. It is read whenever it is.", root)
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
		err = usagef("The path is moved with --config or CLEW_CONFIG.")
	}
	return err
}

func parseSwitch(key string, values []string) (bool, error) {
	word := strings.NewReplacer("on", "true", "off", "false").Replace(strings.Join(values, " "))
	on, err := strconv.ParseBool(word)
	if err != nil && len(values) > 0 {
		return false, usagef("%s must be true or false. It was given %q.", key, strings.Join(values, " "))
	}
	return on, nil
}
