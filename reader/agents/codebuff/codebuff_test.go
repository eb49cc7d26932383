package codebuff

import (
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
