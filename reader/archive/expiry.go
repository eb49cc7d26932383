package archive

import (
	"context"
	"os"
	"time"

	"clew/reader"
)

// Expiring counts, by source, the sessions that their client may delete by a time and of which the
// archive has no current copy. Hidden ones do not count.
func (a *Archive) Expiring(ctx context.Context, c *reader.Catalog, by time.Time) map[string]int {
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
	doomed := make([]bool, len(all))
	reader.InParallel(len(all), func(i int) {
		found := all[i]
		if expirer, ok := found.Handle.(reader.Expirer); !ok || found.Archived != nil || !expirer.ExpiresBy(ctx, by) {
			return
		}
		if info, err := os.Stat(found.Stub.Path); err == nil && stampOf(info) != copied[found.Stub.Path].stamp {
			_, err = found.Session(ctx)
			doomed[i] = err == nil
		}
	})
	counts := map[string]int{}
	for i, found := range all {
		if doomed[i] {
			counts[found.Source.Name()]++
		}
	}
	return counts
}
