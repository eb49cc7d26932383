package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/ownfile"
	"clew/thread"
)

func archiveCommand() command {
	return command{
		name: "archive", args: "[SESSION]", maxArgs: 1,
		summary: "Keep packed copies of sessions, which stay readable when their agent deletes them",
		details: `Copies one session, or those that the filters select, with their subagents, workflows and spilled
output. Only what has changed is written, and a shorter or damaged original never replaces a copy.
Every command then reads a session from its copy once the original is gone, with the same ids and refs.
Hidden sessions and those in a database are left out.`,
		examples: []string{"clew archive --all", "clew archive --unpack e27c2609f5be6d --output restored", "clew archive --remove e27c2609f5be6d"},
		define: func(f *flagSet) action {
			var flags archiveFlags
			flags.filters.define(f)
			f.BoolVar(&flags.unpack, "unpack", false, "write the original files of SESSION below --output")
			f.BoolVar(&flags.remove, "remove", false, "delete the copy of SESSION")
			flags.output.define(f, "with --unpack: the `DIR` to write to")
			return flags.run
		},
	}
}

type archiveFlags struct {
	filters        filterFlags
	output         outputFlags
	unpack, remove bool
}

// openArchive gives the catalog the user's archive. It reads nothing yet.
func (a *app) openArchive() {
	if dir, err := ownfile.In(a.env.DataHome(), "archive"); err == nil {
		a.archive = &archive.Archive{Dir: dir}
		a.catalog.Archive = a.archive
	}
}

func (s *archiveFlags) check(f *flagSet, args []string) error {
	named := len(args) > 0 && strings.TrimSpace(args[0]) != ""
	switch {
	case (s.unpack || s.remove || len(args) > 0) && !named:
		return usagef("Name a session. `clew sessions --all` lists them.")
	case s.unpack && s.output.path == "":
		return usagef("--unpack needs --output DIR.")
	case !s.unpack && (s.output.path != "" || s.output.force):
		return usagef("--output and --force need --unpack.")
	case named && slices.ContainsFunc(filterNames(), func(name string) bool { return name != "project" && f.Changed(name) }):
		return usagef("Give a session or filters, not both.")
	}
	return f.exclusive("unpack", "remove")
}

func (s *archiveFlags) run(ctx context.Context, a *app, args []string) error {
	if err := s.check(a.flags, args); err != nil {
		return err
	}
	if a.archive == nil {
		return ownfile.ErrNoHome
	}
	if !s.unpack && !s.remove {
		return s.save(ctx, a, args)
	}
	hexID := strings.ToLower(args[0])
	if !s.remove || !a.archive.Holds(hexID) { // a hidden session can still be removed by its Hex ID
		named, err := (&targetFlags{project: s.filters.project}).resolve(ctx, a, args)
		if err != nil {
			return err
		}
		hexID = named.found.HexID()
	}
	if s.unpack {
		return s.unpackSession(ctx, a, hexID)
	}
	freed, err := a.archive.Remove(hexID)
	if err == nil {
		a.out.ArchiveRemoved(hexID, freed)
	}
	return err
}

func (s *archiveFlags) save(ctx context.Context, a *app, args []string) error {
	var filter catalog.Filter
	var named target
	var err error
	if len(args) > 0 {
		named, err = (&targetFlags{project: s.filters.project}).resolve(ctx, a, args)
	} else {
		filter, err = s.filters.resolve(ctx, a)
	}
	if err = cmp.Or(err, a.outsideStores(ctx, a.archive.Dir)); err != nil {
		return err
	}
	originals := a.catalog.Clone(a.warn)
	originals.Archive = nil
	sessions := originalsOf(ctx, originals, named.found, filter)
	bar := a.progress("Archiving")
	summary, err := a.archive.Save(ctx, originals, sessions, bar.Update)
	if bar.Clear(); err != nil {
		return fmt.Errorf("cannot write the archive: %w. What it held is unharmed, and XDG_DATA_HOME moves it", err)
	}
	if summary.Failed > 0 {
		return fmt.Errorf("%s could not be archived in full, as the warnings say; the others were", thread.Plural(summary.Failed, "session"))
	}
	a.out.Archived(a.archive.Dir, summary)
	if len(sessions) > 0 {
		return nil
	}
	if named.found != nil && named.found.Archived != nil || named.found == nil && hasSession(ctx, a.catalog, filter) {
		a.note("Only the archive still holds what was asked for.")
		return nil
	}
	return a.nothingFound(ctx, filter)
}

// originalsOf returns the original of a session, or with nil those that pass a filter.
func originalsOf(ctx context.Context, originals *catalog.Catalog, named *catalog.Session, filter catalog.Filter) (sessions []*catalog.Session) {
	if named == nil {
		for found := range originals.Sessions(ctx, filter) {
			sessions = append(sessions, found)
		}
		return sessions
	}
	for _, found := range originals.All(ctx) {
		if found.Source.Name() == named.Source.Name() && found.HexID() == named.HexID() && (named.Archived != nil || found.Location.Path == named.Location.Path) {
			return []*catalog.Session{found}
		}
	}
	if named.Archived != nil {
		return nil
	}
	return []*catalog.Session{named}
}

func hasSession(ctx context.Context, c *catalog.Catalog, filter catalog.Filter) bool {
	for range c.Sessions(ctx, filter) {
		return true
	}
	return false
}

// unpackSession checks every path before it writes the first.
func (s *archiveFlags) unpackSession(ctx context.Context, a *app, hexID string) error {
	copies, err := a.archive.Copies(hexID)
	if err != nil {
		return err
	}
	dir := a.catalog.Abs(s.output.path)
	paths := make([]string, len(copies))
	for i, c := range copies {
		paths[i] = filepath.Join(dir, c.Name)
		if err := a.outsideStores(ctx, paths[i]); err != nil {
			return err
		}
		if thread.Within(resolvedPath(paths[i]), resolvedPath(a.archive.Dir)) {
			return fmt.Errorf("%s is in the archive; name another place", dir)
		}
		if _, err := os.Lstat(paths[i]); err == nil && !s.output.force {
			return fmt.Errorf("%s exists; --force replaces it", paths[i])
		}
	}
	for i, c := range copies {
		if err := cmp.Or(ctx.Err(), c.Unpack(paths[i])); err != nil {
			return fmt.Errorf("cannot unpack %s: %w", paths[i], err)
		}
	}
	a.out.Unpacked(hexID, paths)
	return nil
}

// warnOfExpiry warns of the sessions that their client will delete within a week. Nothing sweeps a copied store.
func (a *app) warnOfExpiry(ctx context.Context) {
	if a.archive == nil || len(a.catalog.Roots) > 0 {
		return
	}
	for source, count := range a.archive.Expiring(ctx, a.catalog, time.Now().AddDate(0, 0, 7)) {
		a.warn(thread.Warning{
			Code:    thread.WarnExpiring,
			Message: fmt.Sprintf("%s will delete %s within a week; `clew archive --all` keeps a copy", source, thread.Plural(count, "session")),
		})
	}
}
