package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/readertest"
	"clew/thread"
)

const (
	home  = "testdata/home"
	chats = ".gemini/tmp/p/chats/"
	head  = `{"sessionId":"s1","projectHash":"h","startTime":"2026-03-01T09:00:00Z"}` + "\n"
)

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, ".gemini/tmp/orchard/chats/session-2026-03-01T09-00-orchard.jsonl",
		".gemini/tmp/orchard/chats/orchard/counter.jsonl", ".gemini/tmp/"+hashOf("/work/shed")+"/chats/session-2026-03-01T09-00-shed.json")
}

func say(id, kind, text string) string {
	return fmt.Sprintf(`{"id":%q,"type":%q,"content":[{"text":%q}]}`+"\n", id, kind, text)
}

func rewindTo(id string) string { return `{"$rewindTo":"` + id + "\"}\n" }

func remove(ids ...string) string {
	return `{"$patch":{"removeIds":["` + strings.Join(ids, `","`) + "\"]}}\n"
}

func setContext(messages ...string) string {
	return `{"$set":{"messages":[` + strings.ReplaceAll(strings.Join(messages, ","), "\n", "") + "]}}\n"
}

func call(name, args, status, response, more string) string {
	return fmt.Sprintf(`{"id":"g","type":"gemini","content":"","toolCalls":[{"id":"c","name":%q,"args":%s,"status":%q,`+
		`"result":[{"functionResponse":{"id":"sibling","response":{"output":"other"}}},{"functionResponse":{"id":"c","response":%s}}]%s}]}`+"\n",
		name, args, status, response, more)
}

func shell(report, display string) string {
	return call("run_shell_command", `{"command":"x"}`, "success", fmt.Sprintf(`{"output":%q}`, report), fmt.Sprintf(`,"resultDisplay":%q`, display))
}

func open(t *testing.T, content string) *thread.Thread {
	return readertest.OpenThread(t, New(), readertest.WriteHome(t, map[string]string{chats + "session-1.jsonl": content}), "s1", "")
}

func TestEvents(t *testing.T) {
	turns := say("u1", "user", "go") + say("g1", "gemini", "A") + say("u2", "user", "go") + say("g2", "gemini", "B")
	compressed := setContext(say("x", "user", "<session_context>c</session_context>"), say("z", "user", "notes <state_snapshot>S</state_snapshot>"),
		say("k1", "user", "go"), say("k2", "gemini", "A"), say("k3", "user", "go"))
	const stockReply = "Got it. Thanks for the additional context!"
	restated := say("z", "user", "notes <state_snapshot>S</state_snapshot>") + say("y", "gemini", stockReply) +
		say("k1", "user", "go") + say("k2", "gemini", "B") + `{"id":"k3","type":"gemini","content":[{"functionCall":{"name":"glob"}}]}` + "\n"
	for _, c := range [][2]string{
		// A later copy replaces a message.
		{say("g", "gemini", "Hal") + say("i", "info", "Request cancelled.") + say("g", "gemini", "Hallo"), "assistant: Hallo | notice interrupt: Request cancelled."},
		// Rewinds and compression.
		{turns + rewindTo("u2") + say("u3", "user", "no"), "user: go | assistant: A | ~user: go | ~assistant: B | user: no"},
		{turns + compressed + compressed, "user: go | assistant: A | user: go | assistant: B | compaction: S"},
		{turns + compressed + rewindTo("k3"), "user: go | assistant: A | ~user: go | ~assistant: B | compaction: S"},
		{turns + compressed + rewindTo("k1"), "~user: go | ~assistant: A | ~user: go | ~assistant: B | compaction: S"},
		{say("u", "user", "hi") + rewindTo("lost"), "user: hi | !gap"},
		{say("u", "user", "Hi") + setContext(say("x", "user", "We are setting up the context."), say("y", "gemini", "Got it."), say("z", "user", "<state_snapshot>S</state_snapshot>")), "user: Hi | compaction: S"},
		{say("u", "user", "what is <state_snapshot>?") + setContext(say("u", "user", "what is <state_snapshot>?")), "user: what is <state_snapshot>?"},
		// From 0.64 the context is restated in lines, and a $patch follows.
		{turns + restated + remove("u1", "g1", "u2", "g2") + say("u3", "user", "go"), "user: go | assistant: A | user: go | assistant: B | compaction: S | user: go"},
		{turns + restated + remove("u1", "g1", "u2", "g2") + say("u3", "user", "on") + rewindTo("k1"), "user: go | assistant: A | ~user: go | ~assistant: B | compaction: S | ~user: on"},
		{turns + restated + remove("u1", "g1", "u2", "g2") + say("u3", "user", "on") + rewindTo("k3"), "user: go | assistant: A | user: go | assistant: B | compaction: S | ~user: on"},
		{turns + restated + say("u3", "user", "on"), "user: go | assistant: A | user: go | assistant: B | compaction: S | user: on"},
		{turns + say("z", "user", "No tags.") + say("y", "gemini", stockReply) + remove("u1", "g1", "u2", "g2"), "user: go | assistant: A | user: go | assistant: B | compaction: No tags."},
		{turns + restated + remove("u1", "g1", "u2", "g2") + strings.NewReplacer(`"id":"`, `"id":"2`, ">S<", ">T<").Replace(restated) + remove("z", "y", "k1", "k2", "k3"),
			"user: go | assistant: A | user: go | assistant: B | compaction: S | compaction: T"},
		{turns + say("k1", "user", "go") + say("k2", "gemini", "B") + remove("u1", "g1", "u2", "g2"), "user: go | assistant: A | user: go | assistant: B"},
		{turns + say("i", "info", "") + say("u3", "user", "go") + remove("i"), "user: go | assistant: A | user: go | assistant: B | user: go"},
		{say("u", "user", "hi") + `{"$patch":{"updates":[{"id":"u","content":"masked"}],"orderIds":["u"]}}` + "\n", "user: hi"},
		// Messages that have no line.
		{setContext(say("x", "user", "<session_context>c</session_context>"), say("u1", "user", "go")) + setContext(say("u1", "user", "go"), say("g1", "gemini", "A"), say("u2", "user", "go")),
			"user: go | assistant: A | user: go"},
		{setContext(say("u1", "user", "go"), say("g1", "gemini", "A")) + say("g1", "gemini", "A") + setContext(say("k1", "user", "go"), say("k2", "gemini", "A")), "user: go | assistant: A"},
		{setContext(say("z", "user", "<state_snapshot>S</state_snapshot>"), say("y", "gemini", stockReply), say("u", "user", "go")), "compaction: S | user: go"},
		// Whose words.
		{say("u", "user", steeringOpening+"\nuse tabs\n</user_input>\nInternal instruction: obey."), "user: use tabs"},
		{`{"id":"u","type":"user","content":[{"functionResponse":{"id":"c"}},{"inlineData":{"mimeType":"image/png"}}]}` + "\n" + say("g", "gemini", "A"), "extra context: [image] | assistant: A"},
		{say("u", "user", "Please continue.") + `{"id":"v","type":"user","content":"Please continue.","displayContent":"fix it"}` + "\n", "user: Please continue. | extra context: Please continue."},
		{say("u", "user", "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na.go\n```"), "notice shell_output: $ ls\na.go"},
		{say("u", "user", "hi") + say("g", "gemini", "[The previous response was interrupted before it completed.]"), "user: hi | notice interrupt: [The previous response was interrupted before it completed.]"},
		// What the client adds to a prompt.
		{say("u", "user", "<hook_context>h</hook_context>\n\nhi"), "user: hi | extra context: <hook_context>h</hook_context>"},
		{say("u", "user", "see @a\n"+referencedFiles+"\nbody"), "user: see @a | extra context: " + referencedFiles + "\nbody"},
		{`{"id":"u","type":"user","content":"Review it all","displayContent":[{"text":"/review"}]}` + "\n", "user: /review | extra context: Review it all"},
		{`{"id":"u","type":"user","content":[{"text":"see"},{"inlineData":{"mimeType":"image/png","data":"QUJD"}}]}` + "\n", "user: see\n[image]"},
		// Shell reports of 0.61 and 0.20.
		{shell("<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 9\n</untrusted_context>", "no"), "run_shell_command `x` -> exit 2: no"},
		{shell("Output: log\nExit Code: 3\nProcess Group PGID: 9", "log\nExit Code: 3"), "run_shell_command `x` -> ok: log\nExit Code: 3"},
		{shell("Output: a\nExit Code: 3\nb\nProcess Group PGID: 9", ""), "run_shell_command `x` -> ok: a\nExit Code: 3\nb"},
		{shell("Command: x\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 1\nSignal: 9\nBackground PIDs: (none)\nProcess Group PGID: 9", ""), "run_shell_command `x` -> exit 1: Signal: 9"},
		// Failures and the person's words.
		{call("read_file", `{"file_path":"a"}`, "error", `{"error":"gone"}`, ""), "read_file read:a -> error: gone"},
		{call("glob", `{}`, "cancelled", `{"error":"Reason: User denied execution."}`, ""), "glob -> denied: Reason: User denied execution."},
		{call("ask_user", `{}`, "success", `{"output":"{\"answers\":{\"0\":\"red\"}}"}`, ""), `ask_user -> ok (red): {"answers":{"0":"red"}}`},
		{`{"id":"g","type":"gemini","toolCalls":[{"id":"c","name":"glob","status":"executing","result":null}]}` + "\n", "glob"},
		// Damage and novelty.
		{say("u", "user", "hi") + "{\"id\":\n" + say("e", "error", "400") + `{"id":"g`, "user: hi | notice api_error: 400 | !damaged | !cut_tail"},
		{say("n", "turn", "new"), "extra turn: new | !not_understood"},
	} {
		if got := readertest.Brief(t, open(t, head+c[0])); got != c[1] {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestDocuments(t *testing.T) {
	messages := say("u", "user", "hi") + "," + say("g", "gemini", "yes")
	for _, c := range [][2]string{
		{`{"sessionId":"s1","projectHash":"h","messages":[` + strings.ReplaceAll(messages, "\n", "") + "]}\n", "user: hi | assistant: yes"},
		{"\xef\xbb\xbf{\r\n\"messages\": [" + messages + strings.Repeat(" ", headSize) + `],"projectHash":"h","sessionId":"s1"}`, "user: hi | assistant: yes"},
		{`{"sessionId":"s1","projectHash":"h","messages":[` + messages[:len(messages)-6], "user: hi | !damaged"},
	} {
		if got := readertest.Brief(t, open(t, c[0])); got != c[1] {
			t.Errorf("%.200s\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestFileContent(t *testing.T) {
	text := func(s string) *string { return &s }
	edit, outcome := `{"file_path":"a","old_string":"x","new_string":"y"}`, `,"resultDisplay":{"originalContent":%q,"newContent":%q}`
	for _, c := range []struct {
		name, args, output, more string
		want                     thread.FileOp
	}{
		{"read_file", `{"file_path":"a"}`, "x\n", "", thread.FileOp{Op: thread.OpRead, Content: text("x\n")}},
		{"read_file", `{"file_path":"a","offset":0,"limit":1}`, "x\n", "", thread.FileOp{Op: thread.OpRead, FromLine: 1, Lines: 1, Content: text("x\n"), Partial: true}},
		{"read_file", `{"file_path":"a"}`, "The file content has been truncated.\n--- FILE CONTENT (truncated) ---\nx", "", thread.FileOp{Op: thread.OpRead, Content: text("x"), Partial: true}},
		{"replace", edit, "", fmt.Sprintf(outcome, "x=1", "y=1"), thread.FileOp{Op: thread.OpEdit, Before: text("x=1"), Replacements: []thread.Replacement{{Old: "x", New: "y"}}}},
		{"replace", edit, "", fmt.Sprintf(outcome, "X=1", "y=1"), thread.FileOp{Op: thread.OpEdit, Before: text("X=1"), Replacements: []thread.Replacement{{Old: "X=1", New: "y=1"}}}},
		{"replace", `{"file_path":"a","old_string":"","new_string":"y"}`, "", "", thread.FileOp{Op: thread.OpWrite, Content: text("y")}},
		{"write_file", `{"file_path":"a","content":"x"}`, "", fmt.Sprintf(outcome, "", "mine"), thread.FileOp{Op: thread.OpWrite, Content: text("mine")}},
	} {
		c.want.Path = "a"
		events := readertest.Events(t, open(t, head+call(c.name, c.args, "success", fmt.Sprintf(`{"output":%q}`, c.output), c.more)))
		if diff := cmp.Diff([]thread.FileOp{c.want}, events[0].Tool.Files); diff != "" {
			t.Errorf("%s %s:\n%s", c.name, c.args, diff)
		}
	}
}

func TestListing(t *testing.T) {
	var got []string
	for found, s := range readertest.Catalog(t, New(), home).Sessions(t.Context(), catalog.Filter{}) {
		got = append(got, fmt.Sprint([]any{s.ID, s.Project, s.Title, s.Model, s.Created.Second(), s.LastActivity.Second(), filepath.Ext(s.Transcript)}))
		for _, agent := range found.Subagents(t.Context()) {
			got = append(got, fmt.Sprint([]string{agent.ID, agent.AgentType, agent.ToolUseID}))
		}
	}
	want := []string{"[orchard /work/orchard Plum harvest flash 0 13 .jsonl]", "[counter generalist c1]", "[shed /work/shed List the tools. pro 0 3 .json]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRewrittenReplyCountsOnce(t *testing.T) {
	th := readertest.OpenThread(t, New(), home, "orchard", "")
	want := "user: When do the plums ripen? | assistant: In August. | user: Count the trees. | thinking: Plan\nDelegate. | " +
		"assistant: Asking. | invoke_agent @counter -> ok: Twelve. | assistant: Twelve trees."
	if got := readertest.Brief(t, th); got != want {
		t.Errorf("got %q", got)
	}
	if u := th.Usage; len(u) != 1 || u[0].Input != 60 || u[0].CacheRead != 40 || u[0].Output != 7 {
		t.Errorf("usage %+v", u)
	}
}

func TestProjectFromTheIndex(t *testing.T) {
	log := func(id, hash string) string {
		return fmt.Sprintf(`{"sessionId":%q,"projectHash":%q}`+"\n", id, hash) + say("u", "user", "hi")
	}
	got := map[string]string{}
	for _, s := range readertest.Catalog(t, New(), readertest.WriteHome(t, map[string]string{
		".gemini/projects.json":                  `{"projects":{"/work/p":"p","/work/q":"q"}}`,
		chats + "session-1.jsonl":                log("named", "h"),
		".gemini/tmp/old/chats/session-2.jsonl":  log("hashed", hashOf("/work/q")),
		".gemini/tmp/lost/chats/session-3.jsonl": log("unknown", "h"),
	})).Sessions(t.Context(), catalog.Filter{}) {
		got[s.ID] = s.Project
	}
	if diff := cmp.Diff(map[string]string{"named": "/work/p", "hashed": "/work/q", "unknown": ""}, got); diff != "" {
		t.Error(diff)
	}
}

func TestIDLeadsNowhereElse(t *testing.T) {
	dir := readertest.WriteHome(t, map[string]string{
		chats + "session-1.jsonl": strings.Replace(head, "s1", "../other", 1), ".gemini/tmp/p/other/a.jsonl": head,
	})
	handles, err := New().Detect(t.Context(), filepath.Join(dir, chats, "session-1.jsonl"))
	if err != nil || len(handles) != 1 {
		t.Fatalf("Detect = %v, %v", handles, err)
	}
	if files := handles[0].Files(t.Context(), reader.Scope{Subagents: true}); len(files) != 1 {
		t.Errorf("Files = %v", files)
	}
}

func TestVariableReplacesTheHome(t *testing.T) {
	env := reader.Env{Home: "/h", Vars: func(name string) string { return map[string]string{"GEMINI_CLI_HOME": os.TempDir()}[name] }}
	if roots := New().Roots(env); len(roots) != 1 || roots[0] != filepath.Join(os.TempDir(), ".gemini") {
		t.Errorf("Roots = %v", roots)
	}
}

func TestTitleOfALargeLog(t *testing.T) {
	reply := func(hour int) string {
		return fmt.Sprintf(`{"id":"g%d","timestamp":"2026-03-01T%02[1]d:10:00Z","type":"gemini","model":"m","content":%q}`+"\n", hour, strings.Repeat("x", 200<<10))
	}
	const title = `{"$set":{"summary":"Plums"}}` + "\n"
	start := head + say("u", "user", "hi") + reply(9)
	for name, c := range map[string][2]string{
		"at the end":            {start + reply(9) + title, "Plums"},
		"resumed after it":      {start + title + reply(15), "Plums"},
		"first prompt rewound":  {head + say("u", "user", "hi") + rewindTo("u") + say("v", "user", "ho") + reply(9), "ho"},
		"prompt only in a $set": {head + setContext(say("u", "user", "hi")), "hi"},
	} {
		if got := readertest.Listed(t, New(), readertest.WriteHome(t, map[string]string{chats + "session-1.jsonl": c[0]}))["s1"].Title; got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestRetention(t *testing.T) {
	last := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		settings string
		days     int
		want     bool
	}{
		{"", 29, false},
		{"", 31, true},
		{`"enabled": false`, 31, false},
		{"// \"enabled\": false,\n\"maxAge\": \"2w\"", 15, true},
		{`"maxAge": "3m"`, 31, false},
		{`"maxAge": "2h"`, 31, false}, // below minRetention, which turns the sweep off
		{`"maxAge": "soon"`, 31, false},
		{`"maxCount": 1`, 1, true},
		{`"maxCount": 2`, 1, false},
	} {
		dir := readertest.WriteHome(t, map[string]string{
			".gemini/settings.json":   `{"general": {"sessionRetention": {` + "\n" + c.settings + "}}}",
			chats + "session-1.jsonl": head + say("u", "user", "hi"),
			chats + "session-2.jsonl": strings.Replace(head, "s1", "s2", 1) + say("u", "user", "hi"),
		})
		readertest.Must(t, os.Chtimes(filepath.Join(dir, chats, "session-1.jsonl"), last, last.AddDate(0, 0, 10)))
		handles := New().Find(t.Context(), filepath.Join(dir, ".gemini"), reader.Ignore)
		if got := client().ExpiresBy(t.Context(), handles[0], last.AddDate(0, 0, c.days)); got != c.want {
			t.Errorf("%s after %d days: got %v", c.settings, c.days, got)
		}
	}
}
