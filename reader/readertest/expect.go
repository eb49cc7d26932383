package readertest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/thread"
)

// Same fails the test unless got equals want.
func Same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Expect fails the test unless the Brief of a thread is made of the given parts.
func Expect(t *testing.T, th *thread.Thread, parts ...string) {
	t.Helper()
	Same(t, strings.Split(Brief(t, th), " | "), strings.Split(strings.Join(parts, " | "), " | "))
}

// Listed returns the sessions that are listed in a home, by id.
func Listed(t testing.TB, source reader.Source, home string) map[string]*thread.Session {
	t.Helper()
	listed := map[string]*thread.Session{}
	for _, found := range Catalog(t, source, home).All(t.Context()) {
		if session, err := found.Session(t.Context()); err == nil {
			listed[session.ID] = session
		}
	}
	return listed
}
