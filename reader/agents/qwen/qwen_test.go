package qwen

import (
	"testing"

	"clew/reader/readertest"
)

const home, project = "testdata/home", ".qwen/projects/-srv-loom/"

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	const agent = project + "subagents/warp/agent-general-c2"
	readertest.Fuzz(f, New(), home, project+"chats/warp.jsonl", agent+".jsonl", agent+".meta.json")
}

func TestThreads(t *testing.T) {
	warp := readertest.OpenThread(t, New(), home, "warp", "")
	readertest.Expect(t, warp,
		"user: Is @warp.txt tight? | extra attachment: --- Content from referenced files ---\nslack | thinking: Tension first.",
		"run_shell_command `make weave` -> exit 2: thread snapped\nExit Code: 2",
		"~user: Burn the loom. | ~assistant: Surely not. | user: Have the heddles counted.",
		"agent @general-c2 -> ok: Background agent launched successfully.\ntask_id: general-c2 (keep it)",
		"write_file write:/srv/loom/warp.txt -> denied: User did not allow tool call",
		"notice notification @general-c2: Counted.\n\nForty heddles. | compaction: The warp is slack.",
		"notice command: /compress | notice api_error: 429 Slow down | assistant: There are forty.")
	events := readertest.Events(t, warp)
	readertest.Same(t, []any{events[7].Tool.Background, events[7].Task, events[9].Task, events[9].Status}, []any{true, "general-c2", "general-c2", "completed"})
	readertest.Same(t, readertest.Tokens(warp), []string{"coder-1 100 10 50 0 $0.00"})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "warp", "general-c2"), "user: Count the heddles. | assistant: Forty heddles.")
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "weft", ""), "user: Dye the weft. | assistant: Indigo, then.")
}

func TestListing(t *testing.T) {
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, len(all), 2)
	readertest.Same(t, readertest.Facts(all["warp"]), "The slack warp | /srv/loom | main | coder-1 | ")
	readertest.Same(t, readertest.Facts(all["weft"]), "Dye the weft. | /srv/loom | main | coder-1 | warp")
}

func TestShellOutput(t *testing.T) {
	const opening = "Command: x\nDirectory: (root)\nOutput: "
	for report, want := range map[string]string{
		opening + "(empty)\nError: (none)\nExit Code: 1\nSignal: (none)\nProcess Group PGID: (none)": "Exit Code: 1",
		opening + "a\nExit Code: 3\nError: (none)\nExit Code: 0\nSignal: (none)":                     "a\nExit Code: 3\nExit Code: 0",
		opening + "a\nError: spawn failed\nExit Code: (none)\nSignal: 9":                             "a\nError: spawn failed\nSignal: 9",
		"Timed out.\nOutput: a": "Timed out.\nOutput: a",
	} {
		readertest.Same(t, shellOutput(report), want)
	}
}

func TestRoots(t *testing.T) {
	readertest.Same(t, readertest.Roots(New(), map[string]string{"QWEN_HOME": "/q"}), []string{"/q"})
	readertest.Same(t, readertest.Roots(New(), map[string]string{"QWEN_HOME": "/q", "QWEN_RUNTIME_DIR": "/run"}), []string{"/run"})
}
