package readertest

import (
	"fmt"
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

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Tokens prints a thread's usage, one string for each request: its model, its input, output, cache read
// and cache write, and its cost.
func Tokens(th *thread.Thread) (requests []string) {
	for _, u := range th.Usage {
		requests = append(requests, fmt.Sprintf("%s %d %d %d %d $%.2f", u.Model, u.Input, u.Output, u.CacheRead, u.CacheWrite, u.Cost))
	}
	return requests
}

// Facts prints what a listing says of a session: title, project, branch, model, and what it was forked from.
func Facts(s *thread.Session) string {
	return strings.Join([]string{s.Title, s.Project, s.Branch, s.Model, s.ForkedFrom}, " | ")
}

// Roots returns those of a source in the Linux home /h, with the given variables set.
func Roots(source reader.Source, variables map[string]string) []string {
	return source.Roots(reader.Env{Home: "/h", OS: "linux", Vars: func(name string) string { return variables[name] }})
}
