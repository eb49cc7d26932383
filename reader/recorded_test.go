package reader_test

import (
	"testing"
	"time"

	"clew/reader"
)

func TestPathOfURL(t *testing.T) {
	for url, want := range map[string]string{
		"file:///srv/my%20app":                     "/srv/my app",
		"file://localhost/srv/app":                 "/srv/app",
		"file:///c%3A/src":                         "c:/src",
		"file:///srv/100%":                         "/srv/100%",
		"file://nas/share/app":                     `\\nas\share\app`,
		"vscode-remote://ssh-remote%2Bbox/srv/a+b": "/srv/a+b",
		"/srv/a%20b":                               "/srv/a%20b",
	} {
		if got := reader.PathOfURL(url); got != want {
			t.Errorf("PathOfURL(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestRecordedTimes(t *testing.T) {
	if got := reader.Millis(reader.ParseTime("1970-01-01T01:00:01.5+01:00")); got != 1500 {
		t.Errorf("a time with a zone is %d ms, want 1500", got)
	}
	for i, missing := range []time.Time{reader.ParseTime("noon"), reader.FromMillis(0), reader.FromMillis(1 << 60)} {
		if !missing.IsZero() || reader.Millis(missing) != 0 {
			t.Errorf("case %d: got %v, want no time", i, missing)
		}
	}
}
