package archive

import (
	"context"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A locator has the sources find the copies that records describe. It looks only when it is asked.
type locator struct {
	*Archive
	catalog *catalog.Catalog // reports nothing: examine says what is wrong with a copy
	records []*record

	mutex   sync.Mutex
	inFiles map[string]map[*record]reader.Handle // by source
}

func (a *Archive) newLocator(c *catalog.Catalog, records []*record) *locator {
	return &locator{Archive: a, catalog: c.Clone(reader.Ignore), records: records, inFiles: map[string]map[*record]reader.Handle{}}
}

// handleOf returns the handle of a version, or nil.
func (l *locator) handleOf(ctx context.Context, r *record) reader.Handle {
	source := l.catalog.Source(r.Source)
	if source == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx) // what is found outlives this caller
	var handle reader.Handle
	if r.Folder == 0 {
		handle = l.allInFiles(ctx, source)[r]
	} else {
		handle = l.find(ctx, source, []*record{r})[r]
	}
	if handle != nil {
		return handle
	}
	// Its store is listed by a file that is not copied, or lies outside the source's roots.
	handles, _ := source.Detect(ctx, l.transcriptOf(r))
	if i := slices.IndexFunc(handles, func(h reader.Handle) bool { return h.Location().ID == r.ID }); i >= 0 {
		return handles[i]
	}
	return nil
}

func (l *locator) allInFiles(ctx context.Context, source reader.Source) map[*record]reader.Handle {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	name := source.Name()
	if l.inFiles[name] == nil {
		own := slices.DeleteFunc(slices.Clone(l.records), func(r *record) bool { return r.Folder != 0 || r.Source != name })
		l.inFiles[name] = l.find(ctx, source, own)
	}
	return l.inFiles[name]
}

// find returns the handles of records that share a folder.
func (l *locator) find(ctx context.Context, source reader.Source, records []*record) map[*record]reader.Handle {
	handles := map[*record]reader.Handle{}
	if len(records) == 0 {
		return handles
	}
	dir := l.dirOf(records[0])
	var roots []string
	for _, r := range records {
		for _, root := range r.Roots {
			if place := mirror(dir, root); !slices.Contains(roots, place) {
				roots = append(roots, place)
			}
		}
	}
	slices.Sort(roots)
	versions := versionsOf(records)
	for _, found := range l.catalog.FindIn(ctx, source, roots) {
		if !thread.Within(found.Location.Path, dir) {
			continue // a copied list of stores has led out of the archive
		}
		own := versions[identityOf(found)]
		for _, r := range own {
			if samePath(found.Location.Path, l.transcriptOf(r)) || len(own) == 1 && handles[r] == nil {
				handles[r] = found.Handle
			}
		}
	}
	for r, handle := range handles {
		if continuation, ok := handle.(reader.Continuation); ok {
			continuation.AssumeSuccessor(r.ContinuedIn)
		}
	}
	return handles
}
