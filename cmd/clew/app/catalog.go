package app

import (
	"errors"
	"os"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/agents"
	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/manifest"
	"clew/reader/ownfile"
)

// OpenCatalog resolves the options' roots and sources, with the settings and labels. It reads no
// store yet. Do calls it for each request.
func (a *App) OpenCatalog() error {
	a.Catalog = &catalog.Catalog{Env: a.Env, Dir: a.Dir, Labels: &a.marks, Warn: a.warn, Deleted: a.Deleted}
	if err := a.loadOwnFiles(); err != nil {
		return err
	}
	a.Agents = manifest.Extend(agents.Builtin(), a.manifestPaths(), a.Env, a.warn)
	for _, source := range a.Agents {
		if a.reads(source) {
			a.Catalog.Sources = append(a.Catalog.Sources, source)
		}
	}
	a.Catalog.Callers = a.callers(a.Agents)
	a.Catalog.Redact = a.masks()
	if dir, err := ownfile.In(a.Env.DataHome(), "archive"); err == nil {
		a.archive = &archive.Archive{Dir: dir, Sources: a.Agents, Env: a.Env}
		a.Catalog.Archive = a.archive
	}
	for _, root := range a.Roots {
		root = a.Catalog.Abs(root)
		if _, err := os.Stat(root); err != nil {
			return Usagef("--root %s: %v.", root, errors.Unwrap(err))
		}
		a.Catalog.Roots = append(a.Catalog.Roots, root)
	}
	if len(a.Roots) == 0 {
		for _, root := range a.settings.Roots {
			a.Catalog.ExtraRoots = append(a.Catalog.ExtraRoots, a.Catalog.Abs(root))
		}
	}
	return a.checkSources(a.Sources)
}

func (a *App) reads(source reader.Source) bool {
	switch name := source.Name(); {
	case len(a.Served) > 0 && !slices.Contains(a.Served, name):
		return false
	case len(a.Sources) > 0:
		return slices.Contains(a.Sources, name)
	default:
		return !slices.Contains(a.settings.DisabledSources, name)
	}
}

// SourceNames returns the names of all sources, whether the catalog reads them or not.
func (a *App) SourceNames() []string { return sourceNames(a.Agents) }

func sourceNames(sources []reader.Source) (names []string) {
	for _, source := range sources {
		names = append(names, source.Name())
	}
	return names
}

func (a *App) checkSources(names []string) error {
	known := a.SourceNames()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return Usagef("Unknown source %q.%s The sources are %s.", name, DidYouMean(name, known), strings.Join(known, ", "))
		}
	}
	return nil
}
