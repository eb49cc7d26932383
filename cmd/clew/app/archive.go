package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clew/format"
	"clew/reader/catalog"
	"clew/reader/ownfile"
	"clew/thread"
)

// Archive keeps packed copies of one session or of those that pass the filters, or unpacks or
// removes the copy of one.
type Archive struct {
	Session Optional
	Filters
	Unpack, Remove bool
	Output         Output // the folder to unpack into
}

// Run implements Request.
func (r Archive) Run(ctx context.Context, a *App) error {
	if err := r.check(); err != nil {
		return err
	}
	if a.archive == nil {
		return ownfile.ErrNoHome
	}
	if !r.Unpack && !r.Remove {
		return r.save(ctx, a)
	}
	hexID := strings.ToLower(r.Session.Text)
	if !r.Remove || !a.archive.Holds(hexID) { // a hidden session can still be removed by its Hex ID
		named, err := a.resolve(ctx, Target{Session: r.Session.Text, Project: r.Project})
		if err != nil {
			return err
		}
		hexID = named.owner.HexID()
	}
	if r.Unpack {
		return r.unpack(ctx, a, hexID)
	}
	freed, err := a.archive.Remove(hexID)
	if err == nil {
		a.show(format.ArchiveRemoved{HexID: hexID, Freed: freed})
	}
	return err
}

func (r Archive) check() error {
	named := strings.TrimSpace(r.Session.Text) != ""
	switch {
	case (r.Unpack || r.Remove || r.Session.Given) && !named:
		return Usagef("Name a session. `clew sessions --all` lists them.")
	case r.Unpack && r.Output.Path == "":
		return Usagef("--unpack needs --output DIR.")
	case !r.Unpack && r.Output != Output{}:
		return Usagef("--output and --force need --unpack.")
	case named && r.selectMany():
		return Usagef("Give a session or filters, not both.")
	}
	return exclusive(r.Unpack && r.Remove, "unpack", "remove")
}

func (r Archive) save(ctx context.Context, a *App) error {
	var filter catalog.Filter
	var named namedThread
	var err error
	if r.Session.Given {
		named, err = a.resolve(ctx, Target{Session: r.Session.Text, Project: r.Project})
	} else {
		filter, err = a.Filter(ctx, r.Filters)
	}
	if err = cmp.Or(err, a.outsideStores(ctx, a.archive.Dir)); err != nil {
		return err
	}
	originals := a.Catalog.Clone(a.warn)
	originals.Archive, originals.Redact = nil, false
	sessions := originalsOf(ctx, originals, named.owner, filter)
	bar := a.progress("Archiving")
	summary, err := a.archive.Save(ctx, originals, sessions, bar.Update)
	bar.Clear()
	if err != nil {
		return fmt.Errorf("cannot write the archive: %w. What it held is unharmed, and XDG_DATA_HOME moves it", err)
	}
	if summary.Failed > 0 {
		return fmt.Errorf("%s could not be archived in full, as the warnings say; the others were", thread.Plural(summary.Failed, "session"))
	}
	a.show(format.Archived{Path: a.archive.Dir, Summary: summary})
	if len(sessions) > 0 {
		return nil
	}
	if named.owner != nil && named.owner.Archived != nil || named.owner == nil && hasSession(ctx, a.Catalog, filter) {
		a.Note("Only the archive still holds what was asked for.")
		return nil
	}
	return a.noSession(ctx, filter)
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

// unpack checks every path before it writes the first.
func (r Archive) unpack(ctx context.Context, a *App, hexID string) error {
	copies, err := a.archive.Copies(hexID)
	if err != nil {
		return err
	}
	dir := a.Catalog.Abs(r.Output.Path)
	paths := make([]string, len(copies))
	for i, c := range copies {
		paths[i] = filepath.Join(dir, c.Name)
		if err := a.outsideStores(ctx, paths[i]); err != nil {
			return err
		}
		if thread.Within(resolvedPath(paths[i]), resolvedPath(a.archive.Dir)) {
			return fmt.Errorf("%s is in the archive; name another place", dir)
		}
		if _, err := os.Lstat(paths[i]); err == nil && !r.Output.Force {
			return fmt.Errorf("%s exists; --force replaces it", paths[i])
		}
	}
	for i, c := range copies {
		if err := cmp.Or(ctx.Err(), c.Unpack(paths[i])); err != nil {
			return fmt.Errorf("cannot unpack %s: %w", paths[i], err)
		}
	}
	a.show(format.Unpacked{HexID: hexID, Paths: paths})
	return nil
}

// warnOfExpiry warns of the sessions that their client will delete within a week. Nothing sweeps a copied store.
func (a *App) warnOfExpiry(ctx context.Context) {
	if a.archive == nil || len(a.Catalog.Roots) > 0 {
		return
	}
	for source, count := range a.archive.Expiring(ctx, a.Catalog, time.Now().AddDate(0, 0, 7)) {
		a.warn(thread.Warning{
			Code:    thread.WarnExpiring,
			Message: fmt.Sprintf("%s will delete %s within a week; `clew archive --all` keeps a copy", source, thread.Plural(count, "session")),
		})
	}
}
