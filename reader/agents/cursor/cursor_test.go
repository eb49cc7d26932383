package cursor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clew/reader/readertest"
	"clew/thread"
)

const home, transcripts = "testdata/home", ".cursor/projects/srv-my-app/agent-transcripts/"

func open(t *testing.T, home, id string) *thread.Thread {
	t.Helper()
	return readertest.OpenThread(t, New(), home, id, "")
}

func copyOfHome(t testing.TB) string {
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(home)); err != nil {
		t.Fatal(err)
	}
	return copied
}

// listing returns the title and directory of each session in a home.
func listing(t *testing.T, home string) map[string]string {
	rows := map[string]string{}
	for id, s := range readertest.Listed(t, New(), home) {
		rows[id] = s.Title + " in " + s.Project
	}
	return rows
}

func fullHome(t testing.TB) string {
	full := copyOfHome(t)
	buildCompactedStore(t, full)
	buildEditor(t, full)
	return full
}

func TestConform(t *testing.T) { readertest.Conform(t, New(), fullHome(t)) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, transcripts+"log/log.jsonl", transcripts+"plain.txt", ".cursor/chats/0/typed/meta.json", ".cursor/chats/0/typed/prompt_history.json")
}

func TestListing(t *testing.T) {
	readertest.Same(t, listing(t, home), map[string]string{
		"log": "Audit the routes. [image] in /srv/my_app", "plain": "What does this print? assistant: in /srv/my_app", "typed": "Rename the flag. in /srv/my_app",
	})
	readertest.Same(t, readertest.Listed(t, New(), home)["log"].Created, time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC))
}

func TestLogTranscript(t *testing.T) {
	readertest.Expect(t, open(t, home, "log"),
		"user: Audit the routes. [image]",
		"assistant: Asking a helper.",
		"Task",
		"Task @helper",
		"ApplyPatch delete:old.go -> ok: Patched.",
		"user: Thanks.",
		"notice api_error: Usage limit")
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "log", "helper"), "user: List the routes.", "assistant: There are four.")
}

func TestTextTranscript(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(home, transcripts, "plain.txt"))
	if err != nil {
		t.Fatal(err)
	}
	loose := readertest.WriteHome(t, map[string]string{"saved": "\uFEFF" + strings.ReplaceAll(string(content), "\n", "\r\n")})
	for _, name := range []string{"plain", filepath.Join(loose, "saved")} {
		read := open(t, home, name)
		readertest.Expect(t, read,
			"user: What does this print?\nassistant:",
			"thinking: A marker,\nquoted.",
			"assistant: Checking.",
			"thinking: Run it\n  first.",
			"Shell `go run .`",
			"Write write:out.txt",
			"assistant: It prints a colon.")
		readertest.Same(t, readertest.Events(t, read)[5].Tool.Files, []thread.FileOp{{Path: "out.txt", Op: thread.OpWrite, Content: new("one\n  two"), Partial: true}})
	}
}

func TestPromptsAlone(t *testing.T) {
	readertest.Expect(t, open(t, home, "typed"), "user: Rename the flag.", "user: And its test.", "!missing_history")
}

func TestStamps(t *testing.T) {
	for stamp, want := range map[string]time.Time{
		"Sunday, Mar 1, 2026, 9:05 AM (UTC)":        time.Date(2026, 3, 1, 9, 5, 0, 0, time.UTC),
		"Sunday, March 1, 2026, 9:05 PM (UTC-3:30)": time.Date(2026, 3, 2, 0, 35, 0, 0, time.UTC),
		"yesterday": {},
	} {
		readertest.Same(t, parseStamp(stamp), want)
	}
}

func TestProbeFindsEveryDirectoryOfASlug(t *testing.T) {
	root := readertest.WriteHome(t, map[string]string{"a/b-c/f": "", "a_b/c/f": "", "a/b/c": "", "x/My App/f": ""})
	readertest.Same(t, probe(root, "x-my-app"), []string{filepath.Join(root, "x", "My App")})
	readertest.Same(t, len(probe(root, "a-b-c")), 2)
}

func TestTheClientsOwnMessages(t *testing.T) {
	said := func(text string) string { return fmt.Sprintf(`{"role":"user","message":{"content":%q}}`+"\n", text) }
	const task = "status: error\ntask_id: 7\ntitle: Build"
	home := readertest.WriteHome(t, map[string]string{
		transcripts + "../.workspace-trusted": `{"workspacePath":"/srv/my.app"}`,
		transcripts + "s.jsonl": said("<user_query>What is <system_notification>?</user_query>") +
			said("<system_notification>Ended.<task>\n"+task+"\n</task></system_notification><user_query>Tell the user.</user_query>") +
			`{"type":"turn_ended","status":"error","error":"User aborted request"}` + "\n",
	})
	read := open(t, home, "s")
	readertest.Expect(t, read, "user: What is <system_notification>?", "notice notification: "+task, "notice interrupt: User aborted request")
	notice := readertest.Events(t, read)[1]
	readertest.Same(t, []string{notice.Task, notice.Status, readertest.Listed(t, New(), home)["s"].Project}, []string{"7", "error", "/srv/my.app"})
}
