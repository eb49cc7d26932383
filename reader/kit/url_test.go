package kit

import (
	"testing"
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
		if got := PathOfURL(url); got != want {
			t.Errorf("PathOfURL(%q) = %q, want %q", url, got, want)
		}
	}
}
