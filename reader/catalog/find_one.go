package catalog

import (
	"context"
	"os"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/kit"
)

// findOne returns the session with a native id without listing its store, or nil where only All can tell
// which that is. An empty source stands for any.
func (c *Catalog) findOne(ctx context.Context, source, id string) *Session {
	c.finding.Lock()
	defer c.finding.Unlock()
	if c.listed || c.Deleted {
		return nil
	}
	if c.single != nil {
		if c.single.Location.ID == id && (source == "" || source == c.single.Source.Name()) {
			return c.single
		}
		return nil
	}
	i := slices.IndexFunc(c.Sources, func(s reader.Source) bool {
		return s.Client().FindOne != nil && (source == "" || source == s.Name())
	})
	if i < 0 {
		return nil
	}
	found := c.findOneIn(ctx, c.Sources[i], id)
	if found == nil || c.Archive != nil && c.Archive.Mentions(ctx, id) || source == "" && c.isInOthers(ctx, found) {
		return nil
	}
	if _, err := found.Recorded(ctx); err != nil {
		return nil
	}
	c.single = found
	return found
}

// findOneIn lists only the roots in which a source cannot look for one session.
func (c *Catalog) findOneIn(ctx context.Context, source reader.Source, id string) *Session {
	var handles []reader.Handle
	var unsure []string
	for _, root := range c.rootsOf(source) {
		if _, err := os.Stat(root); kit.IsMissing(err) {
			continue
		}
		one, sure := source.Client().FindOne(ctx, root, id)
		if !sure {
			unsure = append(unsure, root)
		}
		handles = append(handles, one...)
	}
	if len(handles) != 1 {
		return nil
	}
	for _, root := range unsure {
		handles = append(handles, c.find(ctx, Place{source, root})...)
	}
	found := matching(c.adoptMerged(source, handles), hasID(id))
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func hasID(id string) func(*Session) bool {
	return func(s *Session) bool { return strings.EqualFold(s.Location.ID, id) }
}

// isInOthers reports whether another source has a session with the same id.
func (c *Catalog) isInOthers(ctx context.Context, found *Session) bool {
	return slices.ContainsFunc(c.Sources, func(source reader.Source) bool {
		return source.Name() != found.Source.Name() &&
			slices.ContainsFunc(c.FindIn(ctx, source, c.rootsOf(source)), hasID(found.Location.ID))
	})
}

// keepSingle ends the use of findOne, and lets the session that it gave out stand in All.
func (c *Catalog) keepSingle(all []*Session) {
	c.finding.Lock()
	defer c.finding.Unlock()
	c.listed = true
	if c.single == nil {
		return
	}
	for i, session := range all {
		if session.Location.Path == c.single.Location.Path && session.Source.Name() == c.single.Source.Name() {
			all[i] = c.single
		}
	}
}

// IsUnlisted reports whether a session was found by its id, and the stores have not been listed since.
func (c *Catalog) IsUnlisted(session *Session) bool {
	c.finding.Lock()
	defer c.finding.Unlock()
	return session == c.single && !c.listed
}

// InStore reports whether a session was found in a store, and not only by its path.
func (c *Catalog) InStore(ctx context.Context, session *Session) bool {
	c.finding.Lock()
	isSingle := session == c.single
	c.finding.Unlock()
	return isSingle || slices.Contains(c.All(ctx), session)
}
