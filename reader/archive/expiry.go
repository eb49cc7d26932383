package archive

import (
	"cmp"
	"context"
	"os"
	"time"

	"clew/reader/catalog"
	"clew/reader/parallel"
)

// Expiring counts, by source, the sessions that their client may delete by a time and of which the
// archive has no current copy. Hidden ones do not count.
func (a *Archive) Expiring(ctx context.Context, c *catalog.Catalog, by time.Time) map[string]int {
	records, _ := a.listed() // the catalog reports it
	copied := map[string]file{}
	for _, r := range records {
		for _, f := range r.Files {
			if f.Path == r.Transcript {
				copied[f.Path] = f
			}
		}
	}
	all := c.All(ctx)
	doomed := make([]string, len(all)) // the id under which it is listed
	parallel.Each(len(all), func(i int) {
		found := all[i]
		expiresBy := found.Source.Client().ExpiresBy
		if expiresBy == nil || found.Archived != nil || !expiresBy(ctx, found.Handle, by) {
			return
		}
		if info, err := os.Stat(found.Location.Path); err == nil && stampOf(info) != copied[found.Location.Path].stamp {
			if session, err := found.Describe(ctx); err == nil {
				doomed[i] = cmp.Or(session.ContinuedIn, session.ID)
			}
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
