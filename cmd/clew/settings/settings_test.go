package settings

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"clew/thread"
)

func TestRules(t *testing.T) {
	for _, c := range []struct {
		kind, value, project string
		hides                bool
	}{
		{HideDirectory, "/work/acme", "/work/acme", true},
		{HideDirectory, "/work/acme", "/work/acme/api", true},
		{HideDirectory, "/work/acme", "/work/acme-two", false},
		{HideDirectory, `C:\Work`, `c:\work\api`, true},
		{HideGlob, "/work/client-*", "/work/client-a/api", true},
		{HideGlob, "/work/client-*", "/work/client-a", true},
		{HideGlob, "/work/client-*", "/old/work/client-a", false},
		{HideGlob, "*secret*", "/work/top-secret/api", true},
		{HideGlob, "*secret*", "/work/api", false},
		{HideGlob, "*secret*", "/work/secret", true},
		{HideGlob, "*secret*", "/work/top-secret", true},
		{HideGlob, "/work/acme*", "/work/acme", true},
		{HideGlob, "/work/acme*/", "/work/acme/api", true},
		{HideGlob, "/work/acme*/**", "/work/acme", true},
		{HideGlob, `C:\Work\acme*`, `c:\work\acme`, true},
		{HideGlob, "/work/**/tmp?", "/work/a/b/tmp1", true},
		{HideGlob, "*", "", false},
	} {
		if got := (Rule{c.kind, c.value}).Hides(&thread.Session{Project: c.project}); got != c.hides {
			t.Errorf("%s %s hides %q: %v", c.kind, c.value, c.project, got)
		}
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	path, session := filepath.Join(t.TempDir(), "labels.json"), &thread.Session{Source: "codex", HexID: "0123456789abcd"}
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() {
			if _, err := Retag(path, session, []string{strconv.Itoa(i)}, nil); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	var labels Labels
	if err := Load(path, &labels); err != nil || len(labels.Sessions[Key(session)].Tags) != 16 {
		t.Errorf("%+v, %v", labels, err)
	}
}

func TestAFileThatCannotBeParsedIsKept(t *testing.T) {
	for content, cause := range map[string]string{
		"{\n\"sessions\": {,}}":          "line 2",
		`{"version": 2, "sessions": []}`: "upgrade clew",
		`{"sesions": {}}`:                `unknown field "sesions"`,
		`{} {}`:                          "after top-level value",
	} {
		path := filepath.Join(t.TempDir(), "labels.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Retitle(path, &thread.Session{}, "New")
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) || string(kept) != content {
			t.Errorf("%q: %v, and the file holds %q", content, err, kept)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"version":1,"rules":[{"kind":"glob","value":"/a/**/[b"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var marks Marks
		if decode(text, &marks.Hidden) == nil && !marks.Apply(&thread.Session{Project: "/a/b"}) && len(marks.Hidden.Rules) == 0 {
			t.Error("an empty list hides a session")
		}
	})
}
