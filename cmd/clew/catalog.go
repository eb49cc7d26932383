package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/sources"
)

// openCatalog resolves --root and --source. It reads no store yet.
func (a *app) openCatalog() error {
	a.catalog = &reader.Catalog{Sources: sources.Builtin(), Env: a.env, Dir: a.dir, Warn: a.warn}
	for _, root := range a.flags.common.roots {
		root = a.catalog.Abs(root)
		if _, err := os.Stat(root); err != nil {
			return usagef("--root %s: %v.", root, errors.Unwrap(err))
		}
		a.catalog.Roots = append(a.catalog.Roots, root)
	}
	return a.narrowSources(a.flags.common.sources)
}

func (a *app) narrowSources(wanted []string) error {
	names := sourceNames(a.catalog.Sources)
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return usagef("Unknown source %q.%s The sources are %s.", name, didYouMean(name, names), strings.Join(names, ", "))
		}
	}
	if len(wanted) > 0 {
		a.catalog.Sources = slices.DeleteFunc(a.catalog.Sources, func(s reader.Source) bool { return !slices.Contains(wanted, s.Name()) })
	}
	return nil
}

func sourceNames(all []reader.Source) (names []string) {
	for _, source := range all {
		names = append(names, source.Name())
	}
	return names
}
