package readertest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
