package archive

import (
	"cmp"
	"context"
	"slices"
	"time"

	"clew/reader/catalog"
	"clew/reader/parallel"
)

// Expiring counts, by source, the sessions that their client may delete by a time and of which the
// archive has no current copy. Hidden ones do not count.
func (a *Archive) Expiring(ctx context.Context, c *catalog.Catalog, by time.Time) map[string]int {
	records, _ := a.listed(ctx) // the catalog reports it
	versions := versionsOf(records)
	all := c.All(ctx)
	doomed := make([]string, len(all)) // the id under which it is listed
	parallel.Each(len(all), func(i int) {
		found := all[i]
		expiresBy := found.Source.Client().ExpiresBy
		if expiresBy == nil || found.Archived != nil || !expiresBy(ctx, found.SourceHandle(), by) {
			return
		}
		if slices.ContainsFunc(versions[identityOf(found)], func(r *record) bool { return r.isCopyOf(found.Location.Path) }) {
			return
		}
		if session, err := found.Describe(ctx); err == nil && !session.Archived {
			doomed[i] = cmp.Or(session.ContinuedIn, session.ID)
		}
	})
	counts, counted := map[string]int{}, map[string]bool{"": true}
	for i, found := range all {
		if !counted[doomed[i]] {
			counted[doomed[i]] = true
			counts[found.Source.Name()]++
		}
	}
	return counts
}

// isCopyOf reports whether a version holds all that a transcript has now.
func (r *record) isCopyOf(transcript string) bool {
	f := r.Files[0]
	now, err := f.present()
	return r.State == latest && f.Path == transcript && err == nil && (now == f.stamp || now == f.Refused)
}
