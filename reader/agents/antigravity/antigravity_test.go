package antigravity

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

const home, root, logs = "testdata/home", ".gemini/antigravity-cli/", "/.system_generated/logs/"

// withSummaries returns a copy of the home with a live catalogue.
func withSummaries(t *testing.T) string {
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(home)); err != nil {
		t.Fatal(err)
	}
	sqlitetest.BuildWAL(t, filepath.Join(copied, root, summariesName),
		`CREATE TABLE conversation_summaries (conversation_id text, title text, preview text, last_modified_time datetime, workspace_uris text, parent_conversation_id text);`,
		`INSERT INTO conversation_summaries VALUES
			('main', 'Build speed', 'x', '2026-09-01 10:05:00+00:00', '["file:///srv/my%20app"]', ''),
			('child', '', 'Profile', '2026-09-01 10:01:00+00:00', '[]', 'main'),
			('locked', '', 'The map', '2026-06-01 12:00:00.5+02:00', '', '');`)
	return copied
}

func TestConform(t *testing.T) { readertest.Conform(t, New(), withSummaries(t)) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, root+"brain/main"+logs+fullName, root+"brain/old"+logs+clippedName, root+"history.jsonl")
}

func TestFullTranscript(t *testing.T) {
	main := readertest.OpenThread(t, New(), home, "main", "")
	readertest.Expect(t, main,
		"user: Speed up the build.",
		"thinking: Caching?",
		"assistant: Measuring.",
		"run_command `make` -> exit 2: no rule",
		"write_to_file write:/srv/app/n.txt -> ok: Created.",
		"extra CHECKPOINT: {{ CHECKPOINT 0 }}\nroutine",
		"invoke_subagent @child -> ok: Created the following subagents:\n"+`{"conversationId": "child"}{"conversationId":"../brain/old"}`,
		"list_dir",
		"notice handback @child: The linker is slow.",
		"compaction: Goal: a faster build",
		"user: Go on.",
		"notice api_error: Quota exceeded")
	readertest.Same(t, *readertest.Events(t, main)[4].Tool.Files[0].Content, `"42"`)
	readertest.Same(t, main.Usage, []thread.Usage{{Model: "Large 2.5 (Low)", Time: time.Date(2026, 9, 1, 10, 0, 1, 0, time.UTC), Input: 30, Output: 10, CacheRead: 20}})
}

func TestClippedTranscriptWithAMissingResult(t *testing.T) {
	old := readertest.OpenThread(t, New(), home, "old", "")
	readertest.Expect(t, old,
		"user: Tidy the notes [clipped]",
		"view_file read:/srv/notes/a.md -> ok: Total Lines: 3\n3: eggs: 12",
		"write_to_file write:/srv/notes/b.md",
		"run_command `ls` -> ok: a.md")
	events := readertest.Events(t, old)
	readertest.Same(t, events[1].Tool.Files, []thread.FileOp{{Path: "/srv/notes/a.md", Op: thread.OpRead, FromLine: 3, Content: new("eggs: 12"), Partial: true}})
	readertest.Same(t, []bool{events[2].Tool.Files[0].Partial, events[3].Tool.Background}, []bool{true, true})
}

func TestListing(t *testing.T) {
	list := func(home string) map[string]string {
		rows := map[string]string{}
		for id, s := range readertest.Listed(t, New(), home) {
			rows[id] = s.Title + ", " + s.Project + ", " + s.Model
		}
		return rows
	}
	const old = "Tidy the notes, /srv/notes, "
	readertest.Same(t, list(home), map[string]string{"main": "Speed up the build., , Large 2.5 (Low)", "old": old})
	summarised := withSummaries(t)
	readertest.Same(t, list(summarised), map[string]string{"main": "Build speed, /srv/my app, Large 2.5 (Low)", "old": old, "locked": "The map, /srv/maps, "})
	readertest.Same(t, readertest.Listed(t, New(), summarised)["locked"].LastActivity, time.Date(2026, 6, 1, 10, 0, 0, 5e8, time.UTC))
	readertest.Expect(t, readertest.OpenThread(t, New(), summarised, "locked", ""), "user: Draw the map", "!missing_history")
}

func TestSubagentsStayInTheirFolders(t *testing.T) {
	found, err := readertest.Catalog(t, New(), home).Select(t.Context(), "main", "")
	if err != nil {
		t.Fatal(err)
	}
	child, _ := filepath.Abs(filepath.Join(home, root, "brain/child", logs, fullName))
	readertest.Same(t, found.Subagents(t.Context()), []thread.Subagent{{ID: "child", AgentType: "research", Description: "Profiler", Transcript: child}})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, child, ""), "user: Profile it.", "assistant: The linker is slow.")
}
