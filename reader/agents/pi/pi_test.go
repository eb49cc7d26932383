package pi

import (
	"testing"

	"clew/reader/readertest"
	"clew/thread"
)

const home, project = "testdata/home", ".pi/agent/sessions/--srv-mill--/"

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, project+"2026-03-01T10-00-00-000Z_wheel.jsonl", project+"2026-03-02T10-00-00-000Z_sluice.jsonl")
}

func TestThreads(t *testing.T) {
	wheel := readertest.OpenThread(t, New(), home, "wheel", "")
	readertest.Expect(t, wheel,
		`extra attachment: <file name="log.txt">creak</file> | user: Why does the wheel creak? | thinking: The axle, maybe.`,
		"read read:axle.ini -> ok: grease=0 | bash `make spin` -> exit 2: axle is dry\n\nCommand exited with code 2",
		"~user: Replace the wheel. | notice branch_summary: A new wheel is too costly.",
		"user: Grease it. | edit edit:axle.ini -> ok: Replaced. | compaction: The axle is greased.",
		"notice shell: make spin | notice shell_output: quiet | assistant: It turns quietly.")
	readertest.Same(t, readertest.Events(t, wheel)[8].Tool.Files[0].Replacements, []thread.Replacement{{Old: "=0", New: "=3"}})
	readertest.Same(t, readertest.Tokens(wheel), []string{"small-1 100 10 50 5 $0.25", " 30 3 0 0 $0.00"})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "sluice", ""),
		"user: Open the sluice.\n[image] | notice api_error: 429 Slow down | notice extension: The river is high.",
		"assistant: Lifting the | notice interrupt: Stopped")
}

func TestListing(t *testing.T) {
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, readertest.Facts(all["wheel"]), "The creaking wheel | /srv/mill |  | large-2 | ")
	readertest.Same(t, readertest.Facts(all["sluice"]), "Open the sluice. [image] | /srv/mill |  |  | wheel")
}

func TestTree(t *testing.T) {
	say := func(link, text string) string {
		return `{"type":"message",` + link + `"message":{"role":"user","content":"` + text + `"}}` + "\n"
	}
	node := func(id, parent string) string { return say(`"id":"`+id+`","parentId":`+parent+",", id) }
	for _, c := range []struct{ name, entries, want string }{
		{"version 1", say("", "a") + say("", "b"), "user: a | user: b"},
		{"back on an old branch", node("a", "null") + node("b", `"a"`) + node("c", `"a"`) + node("d", `"b"`), "user: a | user: b | ~user: c | user: d"},
		{"a second root", node("a", "null") + node("b", "null"), "~user: a | user: b"},
		{"a lost parent", node("a", "null") + node("c", `"b"`), "user: a | user: c"},
		{"a loop", node("a", `"b"`) + node("b", `"a"`), "user: a | user: b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			written := readertest.WriteHome(t, map[string]string{project + "tree.jsonl": c.entries})
			readertest.Expect(t, readertest.OpenThread(t, New(), written, "tree", ""), c.want)
		})
	}
}

func TestRoots(t *testing.T) {
	moved := map[string]string{"PI_CODING_AGENT_DIR": "/agent", "PI_CODING_AGENT_SESSION_DIR": "/flat"}
	readertest.Same(t, readertest.Roots(New(), moved), []string{"/flat", "/agent/sessions"})
}
