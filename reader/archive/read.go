package archive

import (
	"context"
	"slices"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/thread"
)

// Join implements catalog.Archive. An original is read for as long as it holds all that its copy
// does, or anything newer.
func (a *Archive) Join(ctx context.Context, c *catalog.Catalog, originals []*catalog.Session) (all []*catalog.Session) {
	records, err := a.listed()
	if err != nil {
		c.Warn(reader.Unreadable(a.indexPath(), err))
	}
	if len(records) == 0 {
		return originals
	}
	wanted := bestOf(slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !r.isFor(c) }))
	pairs := make([]pair, len(originals))
	parallel.Each(len(pairs), func(i int) { pairs[i] = pairUp(ctx, originals[i], wanted[identityOf(originals[i])]) })
	for _, p := range pairs {
		if p.record != nil && !p.outdone && len(p.lacking) == 0 {
			delete(wanted, p.record.identity())
		}
	}
	copies := a.find(ctx, c, records, wanted)
	for _, r := range wanted {
		if copies[r] == nil && ctx.Err() == nil {
			c.Warn(thread.Warning{Code: thread.WarnUnreadable, Path: a.copyOf(r.Files[0]), Message: "the archived copy of session " + r.HexID + " is gone or damaged"})
		}
	}
	for _, p := range pairs {
		if p.complete(copies[p.record], records); !p.outdone || copies[p.record] == nil {
			all = append(all, p.original)
			delete(copies, p.record)
		}
	}
	for _, r := range records {
		if found := copies[r]; found != nil {
			found.Archived, all = a.session(r), append(all, found)
		}
	}
	markPredecessors(ctx, all, records)
	return all
}

func identityOf(f *catalog.Session) identity { return identity{f.Source.Name(), f.HexID()} }

// isFor reports whether the session was archived from a store that the catalog stands for.
func (r *record) isFor(c *catalog.Catalog) bool {
	return c.Source(r.Source) != nil && (len(c.Roots) == 0 || slices.ContainsFunc(c.Roots, func(root string) bool { return thread.Within(r.Transcript, root) }))
}

// find has each source look for the copies of the wanted sessions.
func (a *Archive) find(ctx context.Context, c *catalog.Catalog, records []*record, wanted map[identity]*record) map[*record]*catalog.Session {
	roots := map[string][]string{}
	for _, r := range wanted {
		for _, root := range r.Roots {
			if !slices.Contains(roots[r.Source], root) {
				roots[r.Source] = append(roots[r.Source], root)
			}
		}
	}
	byCopy := map[string]*record{}
	for i := 0; i < len(records) && len(wanted) > 0; i++ {
		byCopy[a.copyOf(records[i].Files[0])] = records[i]
	}
	copies := map[*record]*catalog.Session{}
	for _, source := range c.Sources {
		var mirrors []string
		for _, root := range slices.Sorted(slices.Values(roots[source.Name()])) {
			mirrors = append(mirrors, a.mirror(filesFolder, root))
		}
		for _, found := range c.FindIn(ctx, source, mirrors) {
			own := byCopy[found.Location.Path]
			if continuation, ok := found.Handle.(reader.Continuation); ok && own != nil {
				continuation.AssumeSuccessor(own.ContinuedIn)
			}
			if r := wanted[identityOf(found)]; r != nil && (copies[r] == nil || r == own) {
				copies[r] = found
			}
		}
	}
	return copies
}

// markPredecessors keeps a session from being listed beside the one that carries it on, where
// either of them is a copy.
func markPredecessors(ctx context.Context, all []*catalog.Session, records []*record) {
	byID := make(map[[2]string]*catalog.Session, len(all))
	for _, found := range all {
		byID[[2]string{found.Source.Name(), found.Location.ID}] = found
	}
	for _, r := range records {
		switch earlier, later := byID[[2]string{r.Source, r.ID}], byID[[2]string{r.Source, r.ContinuedIn}]; {
		case r.ContinuedIn == "", earlier == nil, later == nil:
		case earlier.Archived != nil:
			if !earlier.Archived.LastActivity.After(r.LastActivity) {
				earlier.ContinuedIn = r.ContinuedIn
			}
		case later.Archived != nil:
			if s, err := earlier.Recorded(ctx); err == nil && !s.LastActivity.After(r.LastActivity) {
				earlier.ContinuedIn = r.ContinuedIn
			}
		}
	}
}
