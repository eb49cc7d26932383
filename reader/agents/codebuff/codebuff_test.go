package codebuff

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"clew/reader/readertest"
	"clew/thread"
)

const (
	home, chats     = "testdata/home", ".config/manicode/projects/shop/chats/"
	current, legacy = "2026-03-01T10-00-00.000Z", "2025-08-01T09-00-00.000Z"
)

func open(t *testing.T, home, id string) *thread.Thread {
	t.Helper()
	return readertest.OpenThread(t, New(), home, id, "")
}

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, chats+current+"/chat-messages.json", chats+current+"/run-state.json", chats+legacy+"/messages.json")
}

func TestBlocks(t *testing.T) {
	chat := open(t, home, current)
	readertest.Expect(t, chat,
		"extra mode-divider: MAX",
		"user: Fix the basket.\n\n[image]\n\nTypeError at line 4",
		"thinking: A null price?",
		"reviewer @outer -> ok: Looks wrong.",
		"extra context-pruner: ",
		"run_terminal_command `npm test` -> exit 1: 1 failed",
		"write_file write:basket.ts -> ok: message: Updated file",
		"ask_user -> ok (euro, yen, and pounds): euro, yen, and pounds",
		"assistant: 1. Default the price.",
		"read_files read:a.ts read:b.ts",
		"extra hologram: [hologram]",
		"notice api_error: Out of credits",
		"notice api_error: Network down",
		"notice command: Logged out.")
	readertest.Same(t, readertest.Events(t, chat)[6].Tool.Files[0].Partial, true)
}

func TestNestedAgents(t *testing.T) {
	readertest.Expect(t, readertest.OpenThread(t, New(), home, current, "outer"), "user: Review it", "basher @agent-2 -> error: No runner.", "assistant: Looks wrong.")
	readertest.Expect(t, readertest.OpenThread(t, New(), home, current, "agent-2"), "user: Run the tests", "assistant: No runner.")
}

func TestListing(t *testing.T) {
	s := readertest.Listed(t, New(), home)[current]
	start := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	readertest.Same(t, []time.Time{s.Created, s.LastActivity}, []time.Time{start, start.Add(time.Minute)})
	readertest.Same(t, []string{s.Project, s.Mode}, []string{"/srv/shop", "max"})
}

func TestTraceIDIsAnAlias(t *testing.T) {
	readertest.Same(t, readertest.Brief(t, open(t, home, "0b7e6f0c-1111-4222-8333-444455556666")), readertest.Brief(t, open(t, home, current)))
}

func TestLegacyLayout(t *testing.T) {
	readertest.Expect(t, open(t, home, legacy),
		"user: Count the orders.",
		"extra system: Be short.",
		"assistant: Counting.",
		"run_terminal_command `wc a` -> ok: 7 a",
		"run_terminal_command `wc b` -> error: timed out",
		"assistant: Wait.")
}

func TestOddChats(t *testing.T) {
	odd := readertest.WriteHome(t, map[string]string{
		chats + "cut/chat-messages.json":     "\uFEFF[\r\n" + `{"id":"u","variant":"user","content":"Hello"},{"id":"a","variant":"ai","content":"Hal`,
		chats + "newer/chat-messages.json":   `[{"id":"u","variant":"person"}]`,
		chats + "notices/chat-messages.json": `[{"id":"sys-1","variant":"ai","content":"Welcome"}]`,
		chats + "launch/log.jsonl":           "{}\n",
	})
	readertest.Same(t, len(readertest.Listed(t, New(), odd)), 2)
	readertest.Expect(t, open(t, odd, "cut"), "user: Hello", "!damaged")
	readertest.Expect(t, open(t, odd, "newer"), "extra person: [person]", "!not_understood")
}

func callOf(t *testing.T, name, input, output string) *thread.Tool {
	chat := fmt.Sprintf(`[{"id":"a","variant":"ai","blocks":[{"type":"tool","toolName":%q,"input":%s,"output":%q}]}]`, name, input, output)
	return readertest.Events(t, open(t, readertest.WriteHome(t, map[string]string{chats + "c/" + messagesFile: chat}), "c"))[0].Tool
}

func TestFailuresAreToldFromWording(t *testing.T) {
	const diff = "unifiedDiff: |\n  @@ -1 +1 @@\n  +Failed to write to file\n"
	for _, c := range [][3]string{
		{"write_file", "file: a\nmessage: Created file successfully.", "ok"},
		{"write_file", "Failed to write to file: read-only", "error"},
		{"apply_patch", "errorMessage: \"Failed to apply patch.\"", "error"},
		{"str_replace", "file: a\nerrorMessage: The file does not exist, skipping.", "error"},
		{"str_replace", "The old string \"a\nb\" was not found in the file, skipping.", "error"},
		{"str_replace", "Found 2 occurrences of \"a\" in the file.", "error"},
		{"str_replace", "file: a\n" + diff + "message: String replace applied successfully.", "ok"},
		{"str_replace", "file: a\n" + diff + "message: The old string \"b\" was not found", "error, applied"},
		{"run_terminal_command", "command: false\nstdout: \nexitCode: 1", "error 1"},
		{"run_terminal_command", "command: true\nstdout: \nexitCode: 0", "ok"},
		{"run_terminal_command", "command: sleep 99\nerrorMessage: Command timed out", "error"},
		{"run_terminal_command", "log follows\nexitCode: 3", "ok"},
		{"read_files", "- path: a\n  content: |\n    errorMessage: Failed to write to file", "ok"},
		{"web_search", "errorMessage: No credits", "error"},
	} {
		tool, got := callOf(t, c[0], `{"path":"a"}`, c[1]), "ok"
		if tool.Result.Error {
			got = strings.TrimSuffix(fmt.Sprint("error ", tool.Result.ExitCode), " 0")
		}
		if len(tool.Files) > 0 && tool.Files[0].Applied {
			got += ", applied"
		}
		if got != c[2] {
			t.Errorf("%s %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestFileOperations(t *testing.T) {
	for _, c := range []struct {
		name, input string
		want        thread.FileOp
	}{
		{"apply_patch", `{"operation":{"type":"update_file","path":"a","diff":"@@\n-x\n+y\n"}}`, thread.FileOp{Op: thread.OpEdit, Hunks: "@@\n-x\n+y\n"}},
		{"apply_patch", `{"operation":{"type":"create_file","path":"a","diff":"@@\n+x\n+y"}}`, thread.FileOp{Op: thread.OpWrite, Content: new("x\ny\n")}},
		{"apply_patch", `{"operation":{"type":"delete_file","path":"a"}}`, thread.FileOp{Op: thread.OpDelete}},
		{"read_files", `{"paths":[{"path":"a","offset":10,"limit":5}]}`, thread.FileOp{Op: thread.OpRead, FromLine: 10, Lines: 5}},
	} {
		c.want.Path = "a"
		readertest.Same(t, callOf(t, c.name, c.input, "done").Files, []thread.FileOp{c.want})
	}
}

func TestListingOfALargeChat(t *testing.T) {
	filler := strings.Repeat(`,{"id":"ai-1788256801000","variant":"ai","content":"`+strings.Repeat("x", 1000)+`"}`, 500)
	history := fmt.Sprintf(`"mainAgentState":{"history":%q}`, `"fileContext":{"projectRoot":"/no"}`+filler)
	const context = `"fileContext":{"projectRoot":"/srv/kiln"}`
	for _, state := range []string{context + "," + history, history + "," + context, history + "," + context + "," + history} {
		s := readertest.Listed(t, New(), readertest.WriteHome(t, map[string]string{
			chats + "c/" + runStateFile: `{"sessionState":{` + state + "}}",
			chats + "c/" + messagesFile: `[{"id":"divider-1","variant":"ai","blocks":[{"type":"mode-divider","mode":"MAX"}]},{"id":"u","variant":"user","content":"Fire"}` +
				filler + `,{"id":"ai-1788256809000","variant":"ai","content":"Done"}]`,
		}))["c"]
		readertest.Same(t, []any{s.Project, s.Title, s.Mode, s.LastActivity.Second()}, []any{"/srv/kiln", "Fire", "max", 9})
	}
}
