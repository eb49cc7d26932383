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
	"clew/reader/archive"
	"clew/reader/catalog"
	"clew/reader/ownfile"
	"clew/thread"
)

// Archive keeps packed copies of one session or of those that pass the filters, verifies them,
// or unpacks or removes the copy of one.
type Archive struct {
	Session Optional
	Filters
	Verify, Unpack, Remove bool
	Output                 Output // the folder to unpack into
}

// Run implements Request.
func (r Archive) Run(ctx context.Context, a *App) error {
	if err := r.check(); err != nil {
		return err
	}
	if a.archive == nil {
		return ownfile.ErrNoHome
	}
	switch {
	case r.Verify:
		return r.verify(ctx, a)
	case !r.Unpack && !r.Remove:
		return r.save(ctx, a)
	}
	hexID := strings.ToLower(r.Session.Text)
	if !r.Remove || !a.archive.Holds(ctx, hexID) { // a hidden session can still be removed by its Hex ID
		named, err := a.resolve(ctx, Target{Session: r.Session.Text, Project: r.Project})
		if err != nil {
			return err
		}
		hexID = named.owner.HexID()
	}
	if r.Unpack {
		return r.unpack(ctx, a, hexID)
	}
	freed, err := a.archive.Remove(ctx, hexID)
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
	return cmp.Or(
		exclusive(r.Unpack && r.Remove, "unpack", "remove"),
		exclusive(r.Verify && r.Unpack, "verify", "unpack"),
		exclusive(r.Verify && r.Remove, "verify", "remove"),
	)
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
	err = cmp.Or(err, a.outsideStores(ctx, a.archive.Dir))
	if err != nil {
		return err
	}
	originals := a.originals()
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
	if summary != (archive.Summary{}) {
		return nil
	}
	if named.owner != nil || hasSession(ctx, a.Catalog, filter) {
		a.Note("Only the archive still holds what was asked for.")
		return nil
	}
	return a.noSession(ctx, filter)
}

// originals returns a catalog of the stores alone, unmasked.
func (a *App) originals() *catalog.Catalog {
	originals := a.Catalog.Clone(a.warn)
	originals.Archive, originals.Redact = nil, false
	return originals
}

// verify covers the whole archive, unless a session or a filter narrows it.
func (r Archive) verify(ctx context.Context, a *App) error {
	selected, err := r.selection(ctx, a)
	err = cmp.Or(err, a.outsideStores(ctx, a.archive.Dir))
	if err != nil {
		return err
	}
	verdict, err := a.archive.Verify(ctx, a.originals(), selected)
	if err != nil {
		return fmt.Errorf("cannot verify the archive: %w", err)
	}
	for _, damage := range verdict.Damaged {
		a.warn(damage.Warning())
	}
	a.show(format.ArchiveVerified{Path: a.archive.Dir, Verdict: verdict})
	if len(verdict.Damaged) > 0 {
		return fmt.Errorf("%s of the archive could not be mended", thread.Plural(len(verdict.Damaged), "file"))
	}
	return nil
}

func (r Archive) selection(ctx context.Context, a *App) (func(hexID string) bool, error) {
	if r.Session.Given {
		named, err := a.resolve(ctx, Target{Session: r.Session.Text, Project: r.Project})
		if err != nil {
			return nil, err
		}
		return func(hexID string) bool { return hexID == named.owner.HexID() }, a.archive.Require(ctx, named.owner.HexID())
	}
	narrowing := r.Filters
	narrowing.All = false
	if !narrowing.selectMany() && r.Project == "" {
		return func(string) bool { return true }, nil
	}
	filter, err := a.Filter(ctx, r.Filters)
	if err != nil {
		return nil, err
	}
	selected := map[string]bool{}
	for found := range a.Catalog.Sessions(ctx, filter) {
		selected[found.HexID()] = true
	}
	return func(hexID string) bool { return selected[hexID] }, nil
}

// originalsOf returns the original of a session, or with nil those that pass a filter.
func originalsOf(ctx context.Context, originals *catalog.Catalog, named *catalog.Session, filter catalog.Filter) (sessions []*catalog.Session) {
	if named == nil {
		for found := range originals.Sessions(ctx, filter) {
			sessions = append(sessions, found)
		}
		return sessions
	}
	if named.Archived != nil {
		return nil
	}
	for _, found := range originals.All(ctx) {
		if found.Source.Name() == named.Source.Name() && found.HexID() == named.HexID() && found.Location.Path == named.Location.Path {
			return []*catalog.Session{found}
		}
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
	copies, err := a.archive.Copies(ctx, hexID)
	if err != nil {
		return err
	}
	dir := a.Catalog.Abs(r.Output.Path)
	var paths []string
	for _, c := range copies {
		paths = append(paths, c.Paths(dir)...)
	}
	for _, path := range paths {
		if err := r.checkUnpacking(ctx, a, path); err != nil {
			return err
		}
	}
	replaced := 0
	for _, c := range copies {
		if err := cmp.Or(ctx.Err(), c.Unpack(ctx, dir)); err != nil {
			return fmt.Errorf("cannot unpack %s: %w", filepath.Join(dir, c.Name), err)
		}
		if c.ReplacesOriginal() {
			replaced++
		}
	}
	unpacked := format.Unpacked{HexID: hexID, Paths: paths, PutBack: format.Steps(archive.PutBack(copies, dir))}
	a.show(unpacked)
	a.Note("To put the session back where its client finds it, run: %s", unpacked.PutBack)
	if replaced > 0 {
		a.Note("That replaces %s that changed after the copy was made. `clew archive %s` first keeps what is new there.",
			thread.Plural(replaced, "file"), hexID)
	}
	return nil
}

func (r Archive) checkUnpacking(ctx context.Context, a *App, path string) error {
	if err := a.outsideStores(ctx, path); err != nil {
		return err
	}
	if thread.Within(resolvedPath(path), resolvedPath(a.archive.Dir)) {
		return fmt.Errorf("%s is in the archive; name another place", a.Catalog.Abs(r.Output.Path))
	}
	if _, err := os.Lstat(path); err == nil && !r.Output.Force {
		return fmt.Errorf("%s exists; --force replaces it", path)
	}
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
