package antigravity

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

// steps returns a transcript. A step is "INDEX TYPE CONTENT", and then "@SECOND" unless that is its index.
// A reply calls list_dir once for each letter after a "+".
func steps(written string) string {
	types := map[string]string{"user": "USER_INPUT", "reply": "PLANNER_RESPONSE", "result": "GENERIC", "noise": "EPHEMERAL_MESSAGE"}
	var lines strings.Builder
	for each := range strings.SplitSeq(written, ", ") {
		var index, second int
		var kind, content string
		if n, _ := fmt.Sscanf(each, "%d %s %s @%d", &index, &kind, &content, &second); n < 4 {
			second = index
		}
		content, letters, _ := strings.Cut(content, "+")
		calls := strings.TrimSuffix(strings.Repeat(`{"name":"list_dir"},`, len(letters)), ",")
		fmt.Fprintf(&lines, `{"step_index":%d,"type":%q,"created_at":"2026-09-01T10:00:%02dZ","content":%q,"tool_calls":[%s]}`+"\n",
			index, types[kind], second, content, calls)
	}
	return lines.String()
}

func homeWith(t *testing.T, transcript string) string {
	return readertest.WriteHome(t, map[string]string{".gemini/antigravity-ide/brain/s" + logs + fullName: transcript})
}

func TestOrder(t *testing.T) {
	for written, want := range map[string]string{
		"0 user a, 2 result x, 1 reply +xy, 3 result y":                               "user: a | list_dir -> ok: x | list_dir -> ok: y",
		"0 user a, 1 reply +xy, 3 result y, 2 result x":                               "user: a | list_dir -> ok: x | list_dir -> ok: y",
		"0 user a, 1 reply +xy, 3 result y, 4 reply A":                                "user: a | list_dir | list_dir -> ok: y | assistant: A",
		"0 user a, 1 reply +xy, 3 result x, 4 result y":                               "user: a | list_dir -> ok: x | list_dir -> ok: y",
		"0 user a, 1 reply +xyz, 2 noise n, 3 result x, 5 result z":                   "user: a | list_dir -> ok: x | list_dir | list_dir -> ok: z | extra EPHEMERAL_MESSAGE: n",
		"0 user a, 1 reply +x, 2 reply A, 3 result late":                              "user: a | list_dir | assistant: A | notice notification: late",
		"0 user a, 1 reply A, 3 reply B, 2 user b":                                    "user: a | assistant: A | user: b | assistant: B",
		"0 user a, 1 reply A, 2 user b, 3 reply B, 2 user c @9, 3 reply C @10":        "user: a | assistant: A | ~user: b | ~assistant: B | user: c | assistant: C",
		"0 user a, 1 reply A, 3 user b, 2 user c @9":                                  "user: a | assistant: A | ~user: b | user: c",
		"0 user a, 1 reply A, 2 user b, 2 user c @8, 0 user d @9":                     "~user: a | ~assistant: A | ~user: b | ~user: c | user: d",
		"0 user a, 1 reply A, 0 user a, 1 reply A, 2 user b":                          "user: a | assistant: A | user: b",
		"0 user a, 1 reply +x, 2 result x, 1 reply +y @8, 2 result y @9":              "user: a | list_dir -> ok: x | list_dir -> ok: y",
		"0 user a, 1 reply +x, 2 result x, 1 user b @8, 3 result y @9, 2 reply +y @9": "user: a | ~list_dir -> ok: x | user: b | list_dir -> ok: y",
	} {
		if got := readertest.Brief(t, readertest.OpenThread(t, New(), homeWith(t, steps(written)), "s", "")); got != want {
			t.Errorf("%s\n got %q\nwant %q", written, got, want)
		}
	}
	readertest.Same(t, readertest.Listed(t, New(), homeWith(t, steps("0 user a, 0 user b @9")))["s"].Title, "b")
}

func TestFailures(t *testing.T) {
	const times = `Created At: x\nCompleted At: y\n\n\t\t`
	for _, c := range [][3]string{
		{"run_command", `"content":"` + times + `The command failed with exit code: 2\nno"`, "exit 2"},
		{"run_command", `"content":"` + times + `The command exited with code 130.\nno"`, "exit 130"},
		{"run_command", `"content":"` + times + `The command exited with code 0.\nThe command failed with exit code: 2"`, "ok"},
		{"view_file", `"content":"The command failed with exit code: 2"`, "ok"},
		{"write_to_file", `"status":"ERROR","content":"no"`, "error"},
	} {
		transcript := `{"step_index":0,"type":"PLANNER_RESPONSE","tool_calls":[{"name":"` + c[0] + `"}]}` + "\n" + `{"step_index":1,"type":"GENERIC",` + c[1] + "}\n"
		th := readertest.OpenThread(t, New(), homeWith(t, transcript), "s", "")
		if got := readertest.Brief(t, th); !strings.HasPrefix(got, c[0]+" -> "+c[2]+":") || c[2] != "ok" && !th.Entry(1).MayFail {
			t.Errorf("%s: got %q, want %s", c[1], got, c[2])
		}
	}
}
