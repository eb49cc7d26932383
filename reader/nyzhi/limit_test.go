package nyzhi

import (
	"fmt"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
)

// The workers of a listing wait while its backlog is full, and must be woken when it stops.
func TestListingEndsWhenItsConsumerStops(t *testing.T) {
	files := map[string]string{}
	for i := range 100 {
		files[fmt.Sprint(sessions, i, ".json")] = `{"meta":{"updated_at":"2020-01-01T00:00:00Z"},"thread":{"messages":[{"role":"user","content":"Hi"}]}}`
	}
	catalog := readertest.Catalog(t, New(), readertest.WriteHome(t, files))
	for range 20 {
		first := ""
		for _, session := range catalog.Sessions(t.Context(), reader.Filter{}) {
			first = session.Title
			break
		}
		readertest.Same(t, first, "Hi")
	}
}
