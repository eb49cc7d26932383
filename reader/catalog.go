package reader

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"clew/thread"
)

// A Catalog is the sessions of all sources, as they stand when it is first used. Its fields are
// set before that, and it is then safe for concurrent use.
type Catalog struct {
	Sources []Source
	Env     Env
	Dir     string // the current directory
	// Roots are stores or copied homes to read in place of the default ones, and ExtraRoots beside them.
	Roots, ExtraRoots []string
	Labels            Labels // may be nil
	Warn              Warn
	// Mask, if not nil, rewrites titles, first prompts and subagents' descriptions before they are shortened.
	Mask func(string) string
	// Archive, if not nil, adds the sessions whose originals are gone, and Deleted the remnants of the others.
	Archive Archive
	Deleted bool

	once  sync.Once
	found []*Found
}

// Labels is what the user has added to sessions in clew's own files.
type Labels interface {
	// Apply sets the session's tags and title, and reports whether it may be shown at all.
	Apply(session *thread.Session) (shown bool)
}

// An Archive holds copies of sessions.
type Archive interface {
	// Join returns each session once: an original, or its copy if that is gone or holds less.
	Join(ctx context.Context, c *Catalog, originals []*Found) []*Found
}

// A Place is a root in which one source looks.
type Place struct {
	Source Source
	Root   string
}

// Places returns where the catalog looks, whether anything is there or not.
func (c *Catalog) Places() []Place {
	var places []Place
	for _, source := range c.Sources {
		var roots []string
		if len(c.Roots) == 0 {
			roots = source.Roots(c.Env)
		}
		for _, root := range slices.Concat(c.Roots, c.ExtraRoots) {
			// A copied home may come from any system.
			for _, system := range []string{"linux", "darwin", "windows"} {
				roots = append(roots, source.Roots(Env{Home: root, OS: system})...)
			}
			roots = append(roots, root)
		}
		for i, root := range roots {
			if filepath.IsAbs(root) && !slices.Contains(roots[:i], root) {
				places = append(places, Place{source, root})
			}
		}
	}
	return places
}

// All returns every session found, the most recently modified first. None has been read yet, so
// some will turn out to hold no conversation.
func (c *Catalog) All(ctx context.Context) []*Found {
	c.once.Do(func() {
		var found []*Found
		places := c.Places()
		for _, source := range c.Sources {
			var roots []string
			for _, place := range places {
				if place.Source.Name() == source.Name() {
					roots = append(roots, place.Root)
				}
			}
			found = append(found, c.FindIn(ctx, source, roots)...)
		}
		sortByModified(found)
		if c.found = withoutCopies(found); c.Archive != nil {
			c.found = c.Archive.Join(ctx, c, c.found)
		}
		if c.Deleted {
			c.found = c.withRemnants(ctx, c.found)
		}
		if !slices.IsSortedFunc(c.found, byModified) {
			sortByModified(c.found)
		}
	})
	return c.found
}

// FindIn returns the sessions of a source below some roots, without adding them to All.
func (c *Catalog) FindIn(ctx context.Context, source Source, roots []string) []*Found {
	var handles []Handle
	for _, root := range roots {
		handles = append(handles, c.find(ctx, Place{source, root})...)
	}
	if merger, ok := source.(Merger); ok {
		handles = merger.Merge(handles)
	}
	return c.Adopt(source, handles)
}

// Source returns the source with that name, or nil.
func (c *Catalog) Source(name string) Source {
	if i := slices.IndexFunc(c.Sources, func(s Source) bool { return s.Name() == name }); i >= 0 {
		return c.Sources[i]
	}
	return nil
}

func (c *Catalog) find(ctx context.Context, place Place) []Handle {
	_, err := os.Stat(place.Root)
	if IsMissing(err) {
		return nil
	}
	var handles []Handle
	if err == nil {
		err = guard(func() error {
			handles = place.Source.Find(ctx, place.Root, c.Warn)
			return nil
		})
	}
	if err != nil {
		c.Warn(Unreadable(place.Root, err))
	}
	return handles
}

// Anew returns a catalog of the same places that has yet to look in them, and reports to another Warn.
func (c *Catalog) Anew(warn Warn) *Catalog {
	return &Catalog{
		Sources: c.Sources, Env: c.Env, Dir: c.Dir, Roots: c.Roots, ExtraRoots: c.ExtraRoots, Labels: c.Labels, Warn: warn, Mask: c.Mask,
		Archive: c.Archive, Deleted: c.Deleted,
	}
}

// Adopt returns handles as sessions of the catalog, without adding them to All.
func (c *Catalog) Adopt(source Source, handles []Handle) []*Found {
	all, found := make([]Found, len(handles)), make([]*Found, len(handles))
	for i, handle := range handles {
		found[i] = &all[i]
		found[i].Source, found[i].Handle, found[i].Stub, found[i].catalog = source, handle, handle.Stub(), c
	}
	return found
}

// withoutCopies keeps the first of the sessions that share a format and an id.
func withoutCopies(found []*Found) []*Found {
	type identity struct{ source, key string }
	seen := make(map[identity]struct{}, len(found))
	return slices.DeleteFunc(found, func(f *Found) bool {
		before := len(seen)
		seen[identity{formatOf(f.Source), f.key()}] = struct{}{}
		return len(seen) == before
	})
}

func formatOf(source Source) string {
	if described, ok := source.(Described); ok {
		return described.Format()
	}
	return source.Name()
}

// CallingID returns the source and native id of the session that the environment says clew was
// started from, or an empty id.
func (c *Catalog) CallingID() (source Source, id string) {
	for _, source := range c.Sources {
		if caller, ok := source.(Caller); ok {
			if id := caller.CallingSession(c.Env); id != "" {
				return source, id
			}
		}
	}
	return nil, ""
}

// Calling returns that session, or nil.
func (c *Catalog) Calling(ctx context.Context) *Found {
	source, id := c.CallingID()
	if id == "" {
		return nil
	}
	for _, f := range c.All(ctx) {
		if f.Stub.ID == id && f.Source.Name() == source.Name() {
			return f
		}
	}
	return nil
}
