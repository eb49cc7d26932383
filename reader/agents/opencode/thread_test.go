package opencode

import (
	"errors"
	"strings"
	"testing"

	"clew/reader/jsonl"
	"clew/reader/readertest"
	"clew/reader/sqlite/sqlitetest"
	"clew/thread"
)

func TestEvents(t *testing.T) {
	ask := turn{user, text("Why?")}
	reply := func(parts ...string) []turn { return []turn{append(turn{assistant}, parts...)} }
	for name, c := range map[string]struct {
		turns     []turn
		sql, want string
	}{
		"a prompt is one event, without injected text": {
			turns: []turn{{user, text("See"), `{"type":"text","synthetic":true,"text":"injected"}`, `{"type":"file","mime":"image/png","url":"data:image/png;base64,QUJD"}`}},
			want:  "user: See\n\n[image] | extra synthetic: injected",
		},
		"steps take no ref, text that is still empty does": {
			turns: reply(`{"type":"step-start"}`, `{"type":"reasoning","text":"Hm"}`, text(""), `{"type":"step-finish"}`, `{"type":"patch","files":["/a"]}`),
			want:  "thinking: Hm | extra text:  | extra patch: /a",
		},
		"results": {
			turns: reply(
				tool("bash", `{"command":"make"}`, `"status":"completed","output":"no rule","metadata":{"exit":2}`),
				tool("bash", `{"command":"sleep 9"}`, `"status":"running"`),
				tool("read", `{"filePath":"/a"}`, `"status":"error","error":"not found"`),
				tool("read", `{"filePath":"/d"}`, `"status":"completed","output":"<path>/d</path>\n<type>directory</type>"`),
				tool("edit", `{"filePath":"/n","oldString":"","newString":"x"}`, `"status":"completed","output":"done"`)),
			want: "bash `make` -> exit 2: no rule | bash `sleep 9` | read read:/a -> error: not found | " +
				"read -> ok: <path>/d</path>\n<type>directory</type> | edit write:/n -> ok: done",
		},
		"the person speaks in results": {
			turns: reply(
				tool("bash", `{"command":"rm x"}`, `"status":"error","error":"Error: `+refused+withFeedback+` keep it"`),
				tool("question", `{}`, `"status":"completed","output":"answered","metadata":{"answers":[["red"],["blue"]]}`)),
			want: "bash `rm x` -> denied (keep it): Error: " + refused + withFeedback + " keep it | question -> ok (red\nblue): answered",
		},
		"failed replies": {
			turns: []turn{
				{`{"role":"assistant","error":{"name":"APIError","data":{"message":"quota"}}}`},
				{`{"role":"assistant","error":{"name":"MessageAbortedError","data":{"message":"Aborted"}}}`, text("So")},
				{`{"role":"assistant","summary":true,"error":{"name":"APIError"}}`, text("half")},
			},
			want: "notice api_error: quota | assistant: So | notice interrupt: Aborted | extra text: half | notice api_error: APIError",
		},
		"after an overflow the prompt is stored again, once": {
			turns: []turn{ask, {user, `{"type":"compaction","overflow":true}`}, {summary, text("a"), text("b")}, ask, ask},
			want:  "user: Why? | extra compaction_request:  | compaction: a\n\nb | extra replayed_prompt: Why? | user: Why?",
		},
		"after any other compaction it is the person who repeats it": {
			turns: []turn{ask, {user, `{"type":"compaction"}`}, {summary, text("a")}, ask},
			want:  "user: Why? | extra compaction_request:  | compaction: a | user: Why?",
		},
		"revert to a message": {
			turns: []turn{ask, {user, text("No")}, {assistant, text("Oh")}},
			sql:   `UPDATE session SET revert = '{"messageID":"s.1"}'`,
			want:  "user: Why? | ~user: No | ~assistant: Oh",
		},
		"revert to a part": {
			turns: []turn{{assistant, text("a"), `{"type":"step-start"}`, text("b")}, ask},
			sql:   `UPDATE session SET revert = '{"messageID":"s.0","partID":"s.0.01"}'`,
			want:  "assistant: a | ~assistant: b | ~user: Why?",
		},
		"time orders messages, since ids wrap": {
			turns: []turn{{assistant, text("Because")}, ask},
			sql:   `UPDATE message SET time_created = 1 WHERE id = 's.1'`,
			want:  "user: Why? | assistant: Because",
		},
		"damage costs one row": {
			turns: []turn{{`{"ro`, text("Why?")}, {assistant, `{"type":"text","text":"cut`, `{"a":` + strings.Repeat("[", 20000) + strings.Repeat("]", 20000) + "}", text("So")}},
			want:  "user: Why? | assistant: So | !damaged",
		},
		"a plugin's banner is not the person's": {
			turns: []turn{{user, `{"type":"text","ignored":true,"text":"pruned"}`, `{"type":"text","ignored":true,"text":"3 tools"}`}, ask},
			want:  "extra ignored: pruned\n\n3 tools | user: Why?",
		},
		"failures that are recorded as completed": {
			turns: reply(
				tool("invalid", `{"tool":"reed","error":"no such tool"}`, `"status":"completed","output":"unavailable"`),
				tool("bash", `{"command":"sleep 9"}`, `"status":"completed","output":"timeout","metadata":{"exit":null}`)),
			want: "invalid -> error: unavailable | bash `sleep 9` -> error: timeout",
		},
		"nothing known": {turns: reply(`{"type":"hologram"}`), want: "extra hologram: [hologram] | !not_understood"},
		"session_message": {
			turns: []turn{
				{"user", `{"text":"Hi"}`},
				{"assistant", `{"content":[{"type":"text","text":"On it"},
					{"type":"tool","id":"1","name":"read","state":{"status":"completed","input":{"path":"a"},"content":[],"structured":{"content":"body"}}},
					{"type":"tool","id":"2","name":"bash","state":{"status":"completed","input":{"command":"x"},"content":[{"type":"text","text":"no"}],"structured":{"exit":127}}},
					{"type":"tool","id":"3","name":"read","state":{"status":"error","input":{"path":"b"},"structured":{},"error":{"message":"gone"}}}]}`},
				{"compaction", `{"summary":"so far"}`}, {"shell", `{"command":"pwd","output":"/"}`}, {"system", `{"text":"note"}`},
			},
			want: "user: Hi | assistant: On it | read read:a -> ok: body | bash `x` -> exit 127: no | read read:b -> error: gone | " +
				"compaction: so far | notice shell: pwd | notice shell_output: / | extra system: note",
		},
		"both layouts, without the copies": {
			turns: []turn{{"user", `{"text":"Why?"}`}, ask, {assistant, text("So")}, {"assistant", `{"content":[` + text("So") + `]}`}, {"user", `{"text":"Go on"}`}},
			want:  "user: Why? | assistant: So | user: Go on",
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := homeWith(t, inlineSchema+session("s", c.turns...)+c.sql)
			readertest.Expect(t, readertest.OpenThread(t, New(), home, "s", ""), c.want)
			readertest.Conform(t, New(), home)
		})
	}
}

func TestFileContent(t *testing.T) {
	home := homeWith(t, inlineSchema+session("s", turn{assistant,
		tool("read", `{"filePath":"/a"}`, `"status":"completed","output":"<path>/a</path>\n<content>1: x\n2: 3: y\n\n(End of file)\n</content>\n4: reminder"`),
		tool("edit", `{"filePath":"/a","oldString":"x ","newString":"z"}`, `"status":"completed","metadata":{"filediff":{"before":"x\n","after":"z\n"}}`),
	}, turn{"user", `{"text":"More"}`}, turn{"assistant", `{"content":[
		{"type":"tool","name":"read","state":{"status":"completed","input":{"path":"b"},"structured":{"content":"all","encoding":"utf8"}}},
		{"type":"tool","name":"read","state":{"status":"completed","input":{"path":"b","limit":1},"structured":{"content":"a","encoding":"utf8"}}}]}`}))
	var got []thread.FileOp
	for _, event := range readertest.Events(t, readertest.OpenThread(t, New(), home, "s", "")) {
		if event.Tool != nil {
			got = append(got, event.Tool.Files...)
		}
	}
	readertest.Same(t, got, []thread.FileOp{
		{Path: "/a", Op: thread.OpRead, Content: new("x\n3: y\n"), Partial: true},
		{Path: "/a", Op: thread.OpEdit, Before: new("x\n"), Replacements: []thread.Replacement{{Old: "x\n", New: "z\n"}}},
		{Path: "b", Op: thread.OpRead, Content: new("all")},
		{Path: "b", Op: thread.OpRead, Lines: 1, Content: new("a"), Partial: true},
	})
}

func TestUsageIsOfOwnStepsAndEqualInAFork(t *testing.T) {
	const step = `{"type":"step-finish","cost":0.25,"tokens":{"input":5,"output":2,"reasoning":1,"cache":{"read":7,"write":3}}}`
	reply := turn{`{"role":"assistant","modelID":"big","cost":9,"tokens":{"input":5}}`, step, step}
	home := homeWith(t, session("s", reply)+session("fork", reply, turn{assistant}))
	usage := readertest.OpenThread(t, New(), home, "s", "").Usage
	readertest.Same(t, readertest.OpenThread(t, New(), home, "fork", "").Usage, usage)
	u := usage[0]
	readertest.Same(t, []any{u.Model, u.Input, u.Output, u.CacheRead, u.CacheWrite, u.Cost, u.Key != ""}, []any{"big", int64(10), int64(6), int64(14), int64(6), 0.5, true})
}

func TestLoadingADeletedMessageFails(t *testing.T) {
	home := homeWith(t, session("s", turn{user, text("Why?")}))
	th := readertest.OpenThread(t, New(), home, "s", "")
	sqlitetest.Build(t, databaseIn(home), "DELETE FROM message; DELETE FROM part; CREATE TABLE grown(x)")
	if _, err := th.Load(1, thread.Plain); !errors.Is(err, jsonl.ErrChanged) {
		t.Errorf("error: %v", err)
	}
}
