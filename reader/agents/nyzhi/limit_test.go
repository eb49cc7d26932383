package nyzhi

import (
	"fmt"
	"testing"

	"clew/reader/catalog"
	"clew/reader/readertest"
)

// The workers of a listing wait while its backlog is full, and must be woken when it stops.
func TestListingEndsWhenItsConsumerStops(t *testing.T) {
	files := map[string]string{}
	for i := range 100 {
		files[fmt.Sprint(sessions, i, ".json")] = `{"meta":{"updated_at":"2020-01-01T00:00:00Z"},"thread":{"messages":[{"role":"user","content":"Hi"}]}}`
	}
	stores := readertest.Catalog(t, New(), readertest.WriteHome(t, files))
	for range 20 {
		first := ""
		for _, session := range stores.Sessions(t.Context(), catalog.Filter{}) {
			first = session.Title
			break
		}
		readertest.Same(t, first, "Hi")
	}
}
