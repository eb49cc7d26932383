package copilot

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/thread"
)

const (
	home   = "testdata/home"
	events = ".copilot/session-state/s1/events.jsonl"
)

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	const dir = ".copilot/session-state/"
	readertest.Fuzz(f, New(), home, dir+"kiln-main/events.jsonl", dir+"kiln-main/workspace.yaml", dir+"old-flat.jsonl")
}

func line(kind, data string) string { return `{"type":"` + kind + `","data":{` + data + "}}\n" }

func call(id, name, args string) string {
	return line("assistant.message", fmt.Sprintf(`"toolRequests":[{"toolCallId":%q,"name":%q,"arguments":%s}]`, id, name, args))
}

func done(id, text, more string) string {
	return line("tool.execution_complete", fmt.Sprintf(`"toolCallId":%q,"success":true,"result":{"content":%q}%s`, id, text, more))
}

func open(t *testing.T, log string) *thread.Thread {
	return readertest.OpenThread(t, New(), readertest.WriteHome(t, map[string]string{events: log}), "s1", "")
}

func TestEvents(t *testing.T) {
	hello, ls := line("user.message", `"content":"hi"`), `{"command":"ls"}`
	for _, c := range [][2]string{
		// Prompts.
		{line("user.message", `"content":"rules","source":"skill-pdf"`) + line("user.message", `"content":"go on","isAutopilotContinuation":true`), "extra user.message: rules | extra user.message: go on"},
		{line("user.message", `"content":"see","attachments":[{"type":"blob","mimeType":"image/png","data":"QUJD"},{"type":"file","path":"/a"}]`), "user: see [image] | extra attachments: blob\n/a"},
		{line("user.message", `"content":"<skill-context name=\"a\">x</skill-context>"`) + line("user.message", `"content":"Wake","source":"schedule-3"`), `extra user.message: <skill-context name="a">x</skill-context> | extra user.message: Wake`},
		{line("user.message", `"content":"Ship","source":"command-7"`) + line("user.message", `"content":"Stop","source":"system"`), "user: Ship | extra user.message: Stop"},
		{line("user.message", `"content":"","transformedContent":"<current_datetime>1</current_datetime>\n\n<b>Why</b> <i>so</i>?\n\n<tagged_files>\na\n</tagged_files>\n<reminder>\nb\n</reminder>"`), "user: <b>Why</b> <i>so</i>?"},
		{line("user.message", `"content":"","transformedContent":"<reminder>b</reminder>"`), "extra user.message: <reminder>b</reminder>"},
		// Autopilot's answer is one reply, wherever it is recorded.
		{call("a", "task_complete", `{"summary":"Done"}`) + done("a", "Done", "") + line("session.task_complete", `"summary":"Done"`), "task_complete -> ok: Done | assistant: Done"},
		{call("a", "task_complete", `{"summary":"One"}`) + hello + line("session.task_complete", `"summary":"Two"`), "task_complete | assistant: One | user: hi | assistant: Two"},
		// Reasoning in both forms is one event, and a blank reply is none.
		{line("assistant.reasoning", `"content":"hm"`) + line("assistant.message", `"reasoningText":"hm","content":"\n\n"`), "thinking: hm"},
		// Results pair by id, in any order, and an id may be used again.
		{call("a", "grep", "{}") + call("b", "glob", "{}") + done("b", "B", "") + done("a", "A", "") + call("a", "rg", "{}") + done("a", "C", ""), "grep -> ok: A | glob -> ok: B | rg -> ok: C"},
		// Exit codes, new and old.
		{call("a", "bash", ls) + done("a", "no\n<shellId: 1 completed with exit code 2>", `,"shellExecution":{"exitCode":2}`), "bash `ls` -> exit 2: no"},
		{call("a", "bash", ls) + done("a", "<exited with exit code 1>", ""), "bash `ls` -> exit 1: "},
		{call("a", "bash", ls) + done("a", "make ended with exit code 3", ""), "bash `ls` -> ok: make ended with exit code 3"},
		{line("tool.user_requested", `"toolCallId":"a","toolName":"local_shell","arguments":`+ls) + done("a", "x", ""), "local_shell `ls` -> ok: x"},
		// The person's words.
		{call("a", "bash", ls) + line("tool.execution_complete", `"toolCallId":"a","success":false,"error":{"code":"rejected","message":"No. User feedback: wait"}`), "bash `ls` -> denied (wait): No. User feedback: wait"},
		{call("a", "ask_user", `{"question":"Which?"}`) + done("a", "User selected: red", ""), "ask_user -> ok (red): User selected: red"},
		// Files.
		{call("a", "apply_patch", `"*** Begin Patch\n*** Delete File: ../x/a.go\n*** End Patch"`) + done("a", "", `,"fileEdits":[{"path":"/x/a.go","kind":"delete"},{"path":"/x/b.go","kind":"create"}]`), "apply_patch delete:../x/a.go write:/x/b.go -> ok: "},
		{call("a", "str_replace_editor", `{"command":"create","path":"/a","file_text":"x"}`), "str_replace_editor write:/a"},
		{call("a", "view", `{"path":"/x"}`) + done("a", "a.go", `,"toolTelemetry":{"properties":{"viewType":"directory"}}`), "view -> ok: a.go"},
		// Notices, and records that are no events.
		{hello + line("session.error", `"message":"400"`) + line("abort", `"reason":"user_initiated"`) + line("hook.start", ""), "user: hi | notice api_error: 400 | notice interrupt: user_initiated"},
		{hello + line("session.compaction_complete", `"success":false,"error":"timed out"`), "user: hi | extra session.compaction_complete: timed out"},
		{hello + line("session.compaction_complete", `"success":true,"summaryContent":"<overview>\nGist</overview>\n<next_steps>Go</next_steps>"`), "user: hi | compaction: Gist\n<next_steps>Go</next_steps>"},
		// Damage.
		{hello + "{\"type\":\"assist\n" + line("tool.execution_start", `"toolCallId":"a","toolName":"bash","arguments":`+ls) + done("a", "x", "") + done("b", "y", "") + `{"type":"us`, "user: hi | bash `ls` -> ok: x | extra tool.execution_complete: y | !damaged | !cut_tail"},
		{line("chat.turn", `"content":"new"`), "extra chat.turn: new | !not_understood"},
		{"\xef\xbb\xbf" + `{ "data": { "content": "h\u00e9" }, "type": "user\u002emessage" }` + "\r\n", "user: hé"},
	} {
		if got := readertest.Brief(t, open(t, c[0])); got != c[1] {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestThreadsAndUsage(t *testing.T) {
	for _, c := range []struct{ id, agent, events, usage string }{
		{"kiln-main", "", "user: Why does the kiln overshoot? | extra system.message: Be brief. | thinking: Perhaps the ramp. | assistant: Checking. | " +
			"view read:/work/kiln/ramp.py -> ok: RATE = 9\n | task @scout -> ok: Started. | notice notification @scout: Scout is idle. | " +
			"compaction: The ramp is steep. | assistant: Lower the rate.", "[large 30 7 60 10][large 50 5 0 0]"},
		{"kiln-main", "scout", "user: List the sensors. | assistant: One thermocouple.", "[small 20 2 0 0]"},
		{"old-flat", "", "user: Count the shelves. | task @t1 -> ok: Four. | assistant: There are four.", "[small 10 3 0 0][small 20 5 0 0][ 0 4 0 0]"},
		{"old-flat", "t1", "assistant: Four.", ""},
	} {
		th := readertest.OpenThread(t, New(), home, c.id, c.agent)
		var usage string
		for _, u := range th.Usage {
			usage += fmt.Sprint([]any{u.Model, u.Input, u.Output, u.CacheRead, u.CacheWrite})
		}
		if got := readertest.Brief(t, th); got != c.events || usage != c.usage {
			t.Errorf("%s@%s:\n got %q %s\nwant %q %s", c.id, c.agent, got, usage, c.events, c.usage)
		}
	}
}

func TestEachRunCountsOnce(t *testing.T) {
	reply := line("assistant.message", `"content":"So","outputTokens":1`)
	shutdown := func(requests, output int) string {
		return line("session.shutdown", fmt.Sprintf(`"modelMetrics":{"m":{"requests":{"count":%d},"usage":{"outputTokens":%d}}}`, requests, output))
	}
	for name, c := range map[string]struct {
		log  string
		want []int64
	}{
		"cumulative":                {reply + shutdown(1, 90) + reply + shutdown(2, 100) + shutdown(2, 100) + reply, []int64{90, 10, 1}},
		"started again, and less":   {reply + shutdown(1, 90) + reply + shutdown(1, 10), []int64{90, 10}},
		"started again, and larger": {reply + shutdown(1, 10) + reply + reply + shutdown(2, 90), []int64{10, 90}},
	} {
		var got []int64
		for _, usage := range open(t, c.log).Usage {
			got = append(got, usage.Output)
		}
		if !cmp.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestACommandThatOutlivesItsCall(t *testing.T) {
	for text, task := range map[string]string{
		"<command started in background with shellId: 4>":                                "4",
		"Listening\n<command with shellId: dev is still running after 30 seconds. Wait>": "dev",
		"ok\n<shellId: 4 completed with exit code 0>":                                    "",
	} {
		event := readertest.Events(t, open(t, call("a", "bash", `{"command":"serve"}`)+done("a", text, "")))[0]
		readertest.Same(t, []any{event.Task, event.Tool.Background}, []any{task, task != ""})
	}
}

func TestAnEmptyFileHidesNoSession(t *testing.T) {
	home := readertest.WriteHome(t, map[string]string{events: "", ".copilot/session-state/s1.jsonl": line("user.message", `"content":"hi"`)})
	readertest.Same(t, len(describe(t, home)), 1)
}

func TestViewIsWholeOnlyWhenSure(t *testing.T) {
	const file = `,"toolTelemetry":{"properties":{"viewType":"file"}}`
	for _, c := range []struct {
		args, text, more string
		whole            bool
	}{
		{`{"path":"/a"}`, "x\n", file, true},
		{`{"path":"/a"}`, "x\n", "", false},
		{`{"path":"/a","view_range":[2,3]}`, "x\n", file, false},
		{`{"path":"/a"}`, "1. x\n2. y", file, false},
		{`{"path":"/a"}`, "File too large to read at once", file, false},
	} {
		op := readertest.Events(t, open(t, call("a", "view", c.args)+done("a", c.text, c.more)))[0].Tool.Files[0]
		if whole := op.Content != nil && !op.Partial; whole != c.whole {
			t.Errorf("%+v: whole is %v", c, whole)
		}
	}
}

func describe(t *testing.T, home string) (sessions []thread.Session) {
	for _, s := range readertest.Catalog(t, New(), home).Sessions(t.Context(), catalog.Filter{}) {
		sessions = append(sessions, *s)
	}
	return sessions
}

func TestDescribe(t *testing.T) {
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	want := []thread.Session{
		{ID: "kiln-main", Project: "/work/kiln", Title: "Kiln: it's too hot", FirstPrompt: "Why does the kiln overshoot?", Branch: "glaze",
			Model: "large", Version: "1.0.102", Created: start, LastActivity: start.Add(15 * time.Second)},
		{ID: "old-flat", Title: "Count the shelves.", FirstPrompt: "Count the shelves.",
			Model: "small", Version: "0.0.422", Created: start, LastActivity: start.Add(7 * time.Second)},
	}
	if diff := cmp.Diff(want, describe(t, home), cmpopts.IgnoreFields(thread.Session{}, "Source", "HexID", "Size", "Transcript"),
		cmpopts.SortSlices(func(a, b thread.Session) bool { return a.ID < b.ID })); diff != "" {
		t.Error(diff)
	}
}

func TestForkOfAFork(t *testing.T) {
	at := func(second int, record string) string {
		return strings.Replace(record, "{", fmt.Sprintf(`{"timestamp":"2026-03-01T09:00:%02dZ",`, second), 1)
	}
	sessions := describe(t, readertest.WriteHome(t, map[string]string{
		".copilot/session-state/unused/workspace.yaml": "id: unused\n",
		".copilot/session-state/started/events.jsonl":  line("session.start", `"sessionId":"started"`),
		events: at(30, line("session.start", "")) + at(1, line("user.message", `"content":"hi"`)) +
			at(9, line("session.info", `"infoType":"fork","message":"Forked from \"A\" (root) before event e as \"B (2)\" (mid)."`)) +
			at(30, line("session.info", `"infoType":"fork","message":"Forked from \"B (2)\" (mid) before event f as \"C\" (s1)."`)),
	}))
	if len(sessions) != 1 || sessions[0].ForkedFrom != "mid" || sessions[0].LastActivity.Second() != 30 {
		t.Errorf("got %+v", sessions)
	}
}

func TestDetectAndRoots(t *testing.T) {
	path := filepath.Join(readertest.WriteHome(t, map[string]string{"saved.txt": line("session.start", `"sessionId":"abc"`)}), "saved.txt")
	if handles, err := New().Detect(t.Context(), path); err != nil || len(handles) != 1 || handles[0].Location().ID != "abc" {
		t.Errorf("Detect = %v, %v", handles, err)
	}
	dir := t.TempDir()
	env := reader.Env{Home: "/h", Vars: func(name string) string { return map[string]string{"COPILOT_HOME": dir}[name] }}
	if roots := New().Roots(env); len(roots) != 1 || roots[0] != dir {
		t.Errorf("Roots = %v", roots)
	}
}
