package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/agents"
	"clew/reader/catalog"
	"clew/reader/manifest"
)

// openCatalog resolves --root and --source, with the settings and labels. It reads no store yet.
func (a *app) openCatalog() error {
	a.catalog = &catalog.Catalog{Sources: agents.Builtin(), Env: a.env, Dir: a.dir, Labels: &a.marks, Warn: a.warn}
	if err := a.loadOwnFiles(); err != nil {
		return err
	}
	a.catalog.Sources = manifest.Extend(a.catalog.Sources, a.manifestPaths(), a.env, a.warn)
	a.sources, a.agents = sourceNames(a.catalog.Sources), slices.Clone(a.catalog.Sources)
	a.catalog.Redact, a.catalog.Deleted = a.masks(), a.flags.common.deleted
	a.openArchive()
	for _, root := range a.flags.common.roots {
		root = a.catalog.Abs(root)
		if _, err := os.Stat(root); err != nil {
			return usagef("--root %s: %v.", root, errors.Unwrap(err))
		}
		a.catalog.Roots = append(a.catalog.Roots, root)
	}
	if len(a.catalog.Roots) == 0 {
		for _, root := range a.settings.Roots {
			a.catalog.ExtraRoots = append(a.catalog.ExtraRoots, a.catalog.Abs(root))
		}
	}
	wanted := a.flags.common.sources
	a.catalog.Sources = slices.DeleteFunc(a.catalog.Sources, func(s reader.Source) bool {
		if a.host != nil && len(a.host.sources) > 0 && !slices.Contains(a.host.sources, s.Name()) {
			return true
		}
		if len(wanted) > 0 {
			return !slices.Contains(wanted, s.Name())
		}
		return slices.Contains(a.settings.DisabledSources, s.Name())
	})
	return a.checkSources(wanted)
}

func (a *app) checkSources(names []string) error {
	for _, name := range names {
		if !slices.Contains(a.sources, name) {
			return usagef("Unknown source %q.%s The sources are %s.", name, didYouMean(name, a.sources), strings.Join(a.sources, ", "))
		}
	}
	return nil
}

func sourceNames(all []reader.Source) (names []string) {
	for _, source := range all {
		names = append(names, source.Name())
	}
	return names
}

// defineDeleted adds --deleted, which openCatalog reads.
func defineDeleted(f *flagSet) {
	f.BoolVar(&f.common.deleted, "deleted", false, "include deleted sessions, whose prompts survive in Claude Code's history.jsonl")
}
