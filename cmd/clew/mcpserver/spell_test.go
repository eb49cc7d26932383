package mcpserver

import (
	"testing"

	"clew/cmd/clew/app"
)

func TestNotesAreWordedForTools(t *testing.T) {
	search := toolNamed("search").newCall()
	for note, want := range map[string]string{
		"No match. Try --all (every project), --in all (more), --subagents.": `No match. Try all=true (every project), in=["all"] (more), subagents=true.`,
		"Leave out --project.":                                   "Leave out `project`.",
		"Try --role user, without --case-sensitive.":             `Try role="user", without case_sensitive=true.`,
		"Left out 2 hits; --self includes them.":                 "Left out 2 hits.",
		"Name a store with --root DIR. `clew doctor` says more.": "`list_sources` says more.",
		"Error: --root /x: no such file.":                        "Error: `root` /x: no such file.",
		"Error: It is hidden. See `clew hide --list`.":           "Error: It is hidden.",
		"Use `clew handoff`.":                                    "Use `clew handoff`.",
		"`clew search --all --in commands NAME` finds it.":       "`" + `search {"query":"NAME","in":["commands"],"all":true}` + "` finds it.",
		"`clew tag 0123 TAG` adds one.":                          "`" + `tags {"session":"0123","tags":["TAG"]}` + "` adds one.",
		`No title matches "a. --force; b". Try /x/--all or a-b.`: `No title matches "a. --force; b". Try /x/--all or a-b.`,
		"  0123  a title. About --force":                         "  0123  a title. About --force",
	} {
		if got := search.reword(note + "\n"); got != want+"\n" {
			t.Errorf("%s\n got %swant %s", note, got, want)
		}
	}
}

func TestARequestWithoutAToolIsNotSuggested(t *testing.T) {
	if got := toolNamed("recap").newCall().Suggestion(app.Hide{List: true}); got != "" {
		t.Errorf("got %s", got)
	}
}
