package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExportAWindow(t *testing.T) {
	home := demoHome(t)
	for window, want := range map[string]struct {
		refs     []int
		subagent bool
	}{
		"--first 2 --no-thinking --no-extra": {refs: []int{1, 3}},
		"--last 1":                           {refs: []int{22}},
		"--after 17 --before 20":             {refs: []int{18, 19}},
		"--after 13 --tool spawn":            {refs: []int{15}, subagent: true},
	} {
		var got struct {
			Events    []struct{ Ref int }
			Subagents []any
		}
		succeed(t, json.Unmarshal([]byte(clewIn(home, strings.Fields("export -f json "+demoSession+" "+window)...).stdout), &got))
		var refs []int
		for _, event := range got.Events {
			refs = append(refs, event.Ref)
		}
		if !slices.Equal(refs, want.refs) || len(got.Subagents) > 0 != want.subagent {
			t.Errorf("%s: events %v and %d subagents", window, refs, len(got.Subagents))
		}
	}
}

func TestAnonymizedExport(t *testing.T) {
	home := filepath.Join(t.TempDir(), "accounts", "mwren")
	for number, c := range []struct{ project, said, want string }{
		{"/Users/ada.quill/shop", "Ada.Quill@example.com is in -Users-ada-quill-shop", "user@example.com is in -Users-user-shop"},
		{`C:\Users\quill\shop`, `quill:staff owns it, not quills`, `user:staff owns it, not quills`},
		{"/home/dev/shop", "run pnpm dev in /home/dev, not /home/devon", "run pnpm dev in /home/user, not /home/devon"},
		{"/srv/site/home/views", "the views are in /srv/site/home/.cache", "the views are in /srv/site/home/.cache"},
		{filepath.Join(home, "shop"), "mwren keeps it in " + home, "user keeps it in /home/user"},
	} {
		s := newTranscript(t, home, number+1, c.project)
		s.prompt(c.said)
		s.call("Write", object{"file_path": c.project + "/a.txt", "content": c.project})("Wrote to "+c.project, false)
		s.line(object{"type": "user", "uuid": "x", "parentUuid": "gone", "message": object{"role": "user", "content": "After a gap."}})
		for _, form := range []string{"markdown", "html", "json", "ndjson"} {
			got := clewIn(home, "export", s.hexID(), "--anonymize", "--format", form).stdout
			rest := strings.ToLower(strings.ReplaceAll(got, c.want, ""))
			private := []string{"quill", "mwren", "accounts", "/home/dev"}
			if !strings.Contains(got, c.want) || slices.ContainsFunc(private, func(word string) bool { return strings.Contains(rest, word) }) {
				t.Errorf("%s as %s:\n%s", c.project, form, got)
			}
		}
	}
}
