package archive

import (
	"context"
	"errors"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/thread"
)

// A joiner is one run of Join.
type joiner struct {
	*locator
	asides    map[string][]aside
	databases databases
}

// Join implements catalog.Archive. An original that plainly holds all that was archived is left as
// it is, which as a rule takes a stat of each file. Any other session gets a history for its handle.
func (a *Archive) Join(ctx context.Context, c *catalog.Catalog, originals []*catalog.Session) []*catalog.Session {
	records, err := a.listed(ctx)
	if lost, ok := errors.AsType[lostIndex](err); ok {
		c.Warn(lost.warning(a.indexPath(), "its files were read without it, and `clew archive --verify` makes it again"))
	} else if err != nil {
		c.Warn(reader.Unreadable(a.indexPath(), err))
	}
	if len(records) == 0 {
		return originals
	}
	j := &joiner{locator: a.newLocator(c, records), asides: a.asides()}
	versions := versionsOf(slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !r.isFor(c) }))
	parallel.Each(len(originals), func(i int) {
		if own := versions[identityOf(originals[i])]; own != nil {
			j.complete(ctx, originals[i], own)
		}
	})
	all := originals
	for _, found := range originals {
		delete(versions, identityOf(found))
	}
	for _, r := range records {
		if own := versions[r.identity()]; own != nil {
			delete(versions, r.identity())
			all = append(all, j.standIn(ctx, c, own)...)
		}
	}
	markPredecessors(ctx, all, records)
	return all
}

// Mentions implements catalog.Archive. Trouble with the index is left for Join to report.
func (a *Archive) Mentions(ctx context.Context, id string) bool {
	records, err := a.listed(ctx)
	return err != nil || slices.ContainsFunc(records, func(r *record) bool { return r.ID == id || r.ContinuedIn == id })
}

// isFor reports whether the session was archived from a store that the catalog stands for.
func (r *record) isFor(c *catalog.Catalog) bool {
	holds := func(root string) bool { return thread.Within(r.Transcript, root) }
	return c.Source(r.Source) != nil && (len(c.Roots) == 0 || slices.ContainsFunc(c.Roots, holds))
}

// A condition is how an original's files stand to a record, going by their stamps.
type condition struct {
	missing     []string // the files that are gone
	shrunk      bool     // a file is shorter than its copy, or was refused
	lacksEvents bool     // one of those is not a sidecar
	grown       bool
	changed     bool // a file may hold other events than it did
	rowsChanged bool // a database has been written to, perhaps for other sessions
}

func conditionOf(r *record, appendOnly bool) (c condition) {
	for _, f := range r.Files {
		now, err := f.present()
		switch {
		case err != nil:
			if _, repacked := jsonl.Locate(jsonl.PlainName(f.Path)); repacked {
				c.changed = true
			} else {
				c.missing, c.lacksEvents = append(c.missing, f.Path), c.lacksEvents || !f.Sidecar
			}
		case now == f.stamp:
		case f.isDatabase():
			c.rowsChanged = true
		case f.Sidecar:
			c.shrunk = c.shrunk || now == f.Refused
		case now == f.Refused || now.Size < f.Size:
			c.shrunk = true
		case now.Size > f.Size:
			c.grown, c.changed = true, c.changed || !appendOnly || !f.stillBeginsOriginal()
		default:
			c.changed = c.changed || f.Size > 2*endSize || !f.stillBeginsOriginal()
		}
	}
	return c
}

// complete lets an original be read together with its versions, unless it needs none of them.
func (j *joiner) complete(ctx context.Context, original *catalog.Session, records []*record) {
	last := records[len(records)-1]
	c := condition{changed: true} // it has moved, or is another store's
	if samePath(original.Location.Path, last.Transcript) {
		c = conditionOf(last, original.Source.Client().AppendOnly)
	}
	isWhole := len(records) == 1 && asidesOf(j.asides, records) == nil && !c.changed && !c.shrunk && !c.rowsChanged
	if isWhole && (len(c.missing) == 0 || j.lendPredecessors(ctx, original, last, c.missing)) {
		return
	}
	h := j.historyOf(ctx, original.Source, records)
	handle := original.Handle
	h.original, h.location, h.condition = handle, original.Location, c
	h.versions = append(h.versions, newVersion(ctx, version{path: h.location.Path}, func() reader.Handle { return handle }))
	if h.held.LastActivity.After(h.location.Modified) {
		h.location.Modified = h.held.LastActivity
	}
	original.Original, original.Handle, original.Location = handle, h, h.location
}

// lendPredecessors reports whether all that a session lacks is the earlier sessions that it
// continues. Its own reader then takes them from the archive, which spares a merge.
func (j *joiner) lendPredecessors(ctx context.Context, original *catalog.Session, r *record, missing []string) bool {
	continuation, ok := original.Handle.(reader.Continuation)
	if !ok {
		return false
	}
	var earlier []*record
	for _, other := range j.records {
		if other.ContinuedIn != "" && other != r && other.Folder == 0 && slices.Contains(missing, other.Transcript) {
			earlier = append(earlier, other)
		}
	}
	for _, path := range missing {
		if !slices.ContainsFunc(earlier, func(other *record) bool { return other.indexOf(path) >= 0 }) {
			return false
		}
	}
	copied := j.versionOf(ctx, r)
	if copied.handle() == nil || len(copied.damage()) > 0 {
		return false
	}
	continuation.Inherit(copied.handle())
	return true
}

func (j *joiner) historyOf(ctx context.Context, source reader.Source, records []*record) *history {
	h := &history{records: records, held: j.session(records), databases: &j.databases}
	asides := asidesOf(j.asides, records)
	addAsides := func(refused bool) {
		for _, each := range asides {
			if each.refused == refused {
				h.versions = append(h.versions, j.versionAside(ctx, source, each))
			}
		}
	}
	addAsides(false)
	for i, r := range records {
		h.versions = append(h.versions, j.versionOf(ctx, r))
		if i == 0 {
			addAsides(true)
		}
	}
	return h
}

// standIn returns the session of records whose original is gone.
func (j *joiner) standIn(ctx context.Context, c *catalog.Catalog, records []*record) []*catalog.Session {
	last := records[len(records)-1]
	source := c.Source(last.Source)
	h := j.historyOf(ctx, source, records)
	h.location = reader.Location{ID: last.ID, Key: last.Key, Path: j.transcriptOf(last), Modified: h.held.LastActivity}
	for _, f := range last.Files {
		if h.held.LastActivity.IsZero() && !f.Sidecar {
			h.location.Modified = kit.Later(h.location.Modified, time.Unix(0, f.Modified))
		}
	}
	if last.Key == "" && thread.HexID(last.ID) != last.HexID { // release 1 recorded no key
		handle := j.handleOf(ctx, last)
		if handle == nil {
			c.Warn(damageWarning(h.location.Path, errCopyDamaged))
			return nil
		}
		h.location.Key = handle.Location().Key
	}
	found := c.Adopt(source, []reader.Handle{h})
	found[0].Archived = &h.held
	return found
}

// markPredecessors keeps a session from being listed beside the one that carries it on, where
// either of them is read from the archive.
func markPredecessors(ctx context.Context, all []*catalog.Session, records []*record) {
	byID := make(map[[2]string]*catalog.Session, len(all))
	for _, found := range all {
		byID[[2]string{found.Source.Name(), found.Location.ID}] = found
	}
	usesArchive := func(s *catalog.Session) bool { return s.Archived != nil || s.Original != nil }
	for _, r := range records {
		earlier, later := byID[[2]string{r.Source, r.ID}], byID[[2]string{r.Source, r.ContinuedIn}]
		if r.ContinuedIn == "" || earlier == nil || later == nil || !usesArchive(earlier) && !usesArchive(later) {
			continue
		}
		if s, err := earlier.Recorded(ctx); err == nil && !s.LastActivity.After(r.LastActivity) {
			earlier.ContinuedIn = r.ContinuedIn
		}
	}
}
