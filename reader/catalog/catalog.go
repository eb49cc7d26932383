// Package catalog lists, filters and selects the sessions of all sources. It is the only way to open
// a thread, so that hiding, masking and the archive's warnings apply to every caller.
package catalog

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
	"clew/thread/secrets"
)

// A Catalog is the sessions of all sources, as they stand when it is first used. Its fields are
// set before that, and it is then safe for concurrent use.
type Catalog struct {
	Sources []reader.Source
	Env     reader.Env
	Dir     string   // the current directory
	Callers []Caller // the client that started clew, as Callers returns it
	// Roots are stores or copied homes to read in place of the default ones, and ExtraRoots beside them.
	Roots, ExtraRoots []string
	Labels            Labels // may be nil
	Warn              reader.Warn
	// Redact masks credentials in descriptions, events and workflow runs, before anything shortens them.
	Redact bool
	// Archive, if not nil, adds the sessions whose originals are gone, and Deleted the remnants of the others.
	Archive Archive
	Deleted bool
	Cache   Cache // may be nil

	once        sync.Once
	found       []*Session
	projectKeys sync.Map // by directory

	finding sync.Mutex
	single  *Session // the one that was found before All was asked for
	listed  bool
}

// Labels is what the user has added to sessions in clew's own files.
type Labels interface {
	// Apply sets the session's tags and title, and reports whether it may be shown at all.
	Apply(session *thread.Session) (shown bool)
}

// An Archive holds copies of sessions.
type Archive interface {
	// Join returns each session once: an original, read with its copies if they hold more, or those alone.
	Join(ctx context.Context, c *Catalog, originals []*Session) []*Session
	// Mentions reports whether it has a copy of the session with a native id, or of one that it continues.
	Mentions(ctx context.Context, id string) bool
}

// A Place is a root in which one source looks.
type Place struct {
	Source reader.Source
	Root   string
}

// Places returns where the catalog looks, whether anything is there or not.
func (c *Catalog) Places() []Place {
	var places []Place
	for _, source := range c.Sources {
		for _, root := range c.rootsOf(source) {
			places = append(places, Place{source, root})
		}
	}
	return places
}

func (c *Catalog) rootsOf(source reader.Source) (distinct []string) {
	var roots []string
	if len(c.Roots) == 0 {
		roots = source.Roots(c.Env)
	}
	for _, root := range slices.Concat(c.Roots, c.ExtraRoots) {
		// A copied home may come from any system.
		for _, system := range []string{"linux", "darwin", "windows"} {
			roots = append(roots, source.Roots(reader.Env{Home: root, OS: system})...)
		}
		roots = append(roots, root)
	}
	for _, root := range roots {
		if filepath.IsAbs(root) && !slices.Contains(distinct, root) {
			distinct = append(distinct, root)
		}
	}
	return distinct
}

// All returns every session found, the most recently modified first. None has been read yet, so
// some will turn out to hold no conversation.
func (c *Catalog) All(ctx context.Context) []*Session {
	c.once.Do(func() {
		var found []*Session
		for _, source := range c.Sources {
			found = append(found, c.FindIn(ctx, source, c.rootsOf(source))...)
		}
		sortByModified(found)
		c.found = withoutCopies(ctx, found)
		if c.Archive != nil {
			c.found = c.Archive.Join(ctx, c, c.found)
		}
		if c.Deleted {
			c.found = c.withRemnants(ctx, c.found)
		}
		if !slices.IsSortedFunc(c.found, byModified) {
			sortByModified(c.found)
		}
		c.keepSingle(c.found)
	})
	return c.found
}

// FindIn returns the sessions of a source below some roots, without adding them to All.
func (c *Catalog) FindIn(ctx context.Context, source reader.Source, roots []string) []*Session {
	var handles []reader.Handle
	for _, root := range roots {
		handles = append(handles, c.find(ctx, Place{source, root})...)
	}
	return c.adoptMerged(source, handles)
}

func (c *Catalog) adoptMerged(source reader.Source, handles []reader.Handle) []*Session {
	if merge := source.Client().Merge; merge != nil {
		handles = merge(handles)
	}
	return c.Adopt(source, handles)
}

// Source returns the source with that name, or nil.
func (c *Catalog) Source(name string) reader.Source {
	if i := slices.IndexFunc(c.Sources, func(s reader.Source) bool { return s.Name() == name }); i >= 0 {
		return c.Sources[i]
	}
	return nil
}

func (c *Catalog) find(ctx context.Context, place Place) []reader.Handle {
	_, err := os.Stat(place.Root)
	if kit.IsMissing(err) {
		return nil
	}
	var handles []reader.Handle
	if err == nil {
		err = guard(func() error {
			handles = place.Source.Find(ctx, place.Root, c.Warn)
			return nil
		})
	}
	if err != nil {
		c.Warn(reader.Unreadable(place.Root, err))
	}
	return handles
}

// Clone returns a catalog of the same places that has yet to look in them, and reports to another Warn.
func (c *Catalog) Clone(warn reader.Warn) *Catalog {
	return &Catalog{
		Sources: c.Sources, Env: c.Env, Dir: c.Dir, Roots: c.Roots, ExtraRoots: c.ExtraRoots, Labels: c.Labels, Warn: warn, Redact: c.Redact,
		Archive: c.Archive, Deleted: c.Deleted, Callers: c.Callers,
	}
}

// Adopt returns handles as sessions of the catalog, without adding them to All.
func (c *Catalog) Adopt(source reader.Source, handles []reader.Handle) []*Session {
	all, found := make([]Session, len(handles)), make([]*Session, len(handles))
	for i, handle := range handles {
		found[i] = &all[i]
		found[i].Source, found[i].Handle, found[i].Location, found[i].catalog = source, handle, handle.Location(), c
	}
	return found
}

// Mask masks the credentials in a whole text, if the catalog redacts.
func (c *Catalog) Mask(text string) string {
	if c.Redact {
		return secrets.Mask(text)
	}
	return text
}
