package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/readertest"
	"clew/thread"
)

func TestASessionOpenedByItsIDNeedsNoListing(t *testing.T) {
	w := newWorld(t, 1)
	long := w.logs[0]
	for i := range 200 { // a small store is always listed
		w.check(os.WriteFile(filepath.Join(filepath.Dir(long.path), fmt.Sprint("note", i)), nil, 0o600))
	}
	w.build()
	events := func(cached bool) []thread.Event {
		c := w.cache(reader.Ignore)
		counting := &countingCache{Index: c.Use()}
		defer counting.Close(t.Context())
		if cached {
			c.Catalog.Cache = counting
		}
		found, err := c.Catalog.Select(t.Context(), long.id, "")
		w.check(err)
		open, err := found.Open(t.Context(), nil, reader.Options{})
		w.check(err)
		defer open.Close()
		if !c.Catalog.IsUnlisted(found) || cached && counting.served.Load() != 1 {
			t.Errorf("unlisted: %v; served from the cache: %d", c.Catalog.IsUnlisted(found), counting.served.Load())
		}
		if cached && counting.sessionOf(t.Context(), c.Catalog.All(t.Context())[1]).row == nil {
			t.Error("the other sessions are not found afterwards")
		}
		return readertest.Events(t, open.Thread)
	}
	for _, when := range []string{"as built", "after an append"} {
		if diff := cmp.Diff(events(false), events(true), exactly); diff != "" {
			t.Errorf("%s (-raw +cached):\n%s", when, diff)
		}
		appends["append"](w, long)
	}
}
