package claude

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/readertest"
	"clew/thread"
)

func notice(task, rest string) string {
	return "<task-notification>\n<task-id>" + task + "</task-id>\n<status>completed</status>\n" + rest + "\n</task-notification>"
}

func of(want string, records ...string) threadCase { return threadCase{want, records} }

type threadCase struct {
	want    string
	records []string
}

const absorbedRow = `,"reason":"absorbed_mid_turn"`

var threadCases = []threadCase{
	// What is recorded as the user's.
	of("user: Hi | user: <b>bold</b> | user: [x] done", user(" Hi\n"), user("<b>bold</b>"), user("[x] done"), user(" \n")),
	of("user: Look\n[image] | user: [image]", userWith("["+textBlock("Look")+","+picture+"]"), userWith("["+picture+"]")),
	of("user: Fix it", userWith("["+textBlock("<ide_opened_file>a.go</ide_opened_file>")+","+textBlock("Fix it")+"]")),
	of("user: Go", user("<system-reminder>a</system-reminder>\nGo\n<system-reminder>b</system-reminder>")),
	of("extra meta: <system-reminder>a</system-reminder> | extra meta: Body", user("<system-reminder>a</system-reminder>"), user("Body")+meta),
	of("user: Read\nlog\nplease", user("Read \n\n<pasted_content id=\"a\">\nlog\n</pasted_content id=\"a\">\nplease")),
	of("user command: /tidy all | command: Done", user("<command-message>tidy</command-message>\n<command-name>/tidy</command-name><command-args>all</command-args>"), user("<local-command-stdout>Done</local-command-stdout>")),
	of("user: <command-name> is what? | user: <bash-input> too", user("<command-name> is what?"), user("<bash-input> too")),
	of("command: /cd x", `"type":"system","subtype":"local_command","content":"<command-name>/cd</command-name><command-args>x</command-args>"`),
	of("shell: ls | shell_output: a\nb", user("<bash-input>ls</bash-input>"), user("<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>")),
	of("interrupt: [Request interrupted by user]", user("[Request interrupted by user]")),
	of("handback: Found it", user("Another Claude session sent a message:\n<agent-message from=\"x\">\nFound it\n</agent-message>\nTake care.")+meta+`,"origin":{"kind":"peer"}`),
	of("user: More", user("The coordinator sent a message while you were working:\nMore\n\nAddress this before completing your current task.")+meta+`,"origin":{"kind":"coordinator"}`),
	of("extra meta: [Workflow harness — user request] x:\n  Why | user: Do\nthis", user("[Workflow harness — user request] x:\n  Why"), user("[Workflow harness — computed task] x:\n  Do\n  this")),

	// Whose words they are.
	of("extra timer: Wake up | user: Go", user("Wake up")+origin("timer"), user("Go")+origin("human")),
	of("extra meta: Wake up", row("enqueue", "Wake up", ""), row("remove", "Wake up", absorbedRow), queued("Wake up", origin("timer"))),
	of("user: One\nTwo", user(`<channel source="chat" user="a>b">`+"\nOne\n</channel>\n"+`<channel source="chat">Two</channel>`)+meta+origin("channel")),
	of("user: One", row("remove", `<channel source="chat">One</channel>`, absorbedRow), queued(`<channel source="chat">One</channel>`, meta+origin("channel"))),
	of("handback: Done", user(`<cross-session-message from="a" name="B">Done</cross-session-message>`)),
	of("extra meta: Stop hook feedback:\nNo | extra meta: SubagentStop hook feedback: no", queued("Stop hook feedback:\nNo", ""), user("SubagentStop hook feedback: no")),
	of("user: Stop hook feedback: why? | user: Give hook feedback: now", user("Stop hook feedback: why?")+origin("human"), user("Give hook feedback: now")),
	of("command: /model opus | user command: /goal Ship it | command: /tidy", user("<command-name>/model</command-name><command-args>opus</command-args>"),
		user("<command-name>/goal</command-name><command-args>Ship it</command-args>"), user("<command-message>tidy</command-message><command-args> </command-args>")),
	of("user command: /tidy a | command: /tidy b", user("<command-name>/tidy</command-name><command-args>a</command-args>")+origin("human"),
		user("<command-message>tidy</command-message><command-args>b</command-args>")+origin("timer")),

	// The model's blocks.
	of("thinking: Hm | assistant: A | extra prism: [prism] | assistant: B", blocks(`{"type":"thinking","thinking":"Hm"},{"type":"thinking","thinking":""},7,`+textBlock("A")+`,{"type":"prism"},`+textBlock("\n\n")+","+textBlock("B"))),
	of("api_error: API Error: 529", says("API Error: 529")+`,"isApiErrorMessage":true`),
	of("extra synthetic: No response requested.", strings.Replace(says("No response requested."), "opus", "<synthetic>", 1)),
	of("advisor: -> Fine | advisor: -> overloaded !0", blocks(`{"type":"server_tool_use","id":"s","name":"advisor"},{"type":"advisor_tool_result","tool_use_id":"s","content":{"text":"Fine"}}`),
		blocks(`{"type":"server_tool_use","id":"t","name":"advisor"}`), blocks(`{"type":"advisor_tool_result","tool_use_id":"t","content":{"error_code":"overloaded"}}`)),

	// Calls and results.
	of("A: -> 1 | B: -> 2 | C:", calls("a", "A", "{}"), calls("b", "B", "{}"), returns("b", "2"), returns("a", "1")+`,"parentUuid":"u0"`, calls("c", "C", "{}")),
	of("extra tool_result: 1 | A: -> 1", returns("a", "1"), calls("a", "A", "{}")),
	of("Bash: -> Exit code 2\nno !2", calls("a", "Bash", `{"command":"x"}`), fails("a", "Exit code 2\nno")),
	of("A: -> Bad !0 | B: -> text", calls("a", "A", "{}"), fails("a", "<tool_use_error>Bad</tool_use_error>"), calls("b", "B", "{}"), returns("b", "text\n\n<system-reminder>\nx\n</system-reminder>\n")),
	of("A: -> 1 | extra meta: Tool loaded.", calls("a", "A", "{}"), strings.Replace(returns("a", "1"), "}]", "},"+textBlock("Tool loaded.")+"]", 1)),
	of("A: -> "+refusals[0]+", the user said:\nUse B !0 denied said=Use B", calls("a", "A", "{}"), fails("a", refusals[0]+", the user said:\nUse B")),
	of("AskUserQuestion: Port? -> ok said=81", calls("a", "AskUserQuestion", `{"questions":[{"question":"Port?"}]}`), returns("a", "ok")+`,"toolUseResult":{"answers":{"Port?":"81"}}`),
	of(`AskUserQuestion: -> "P"="81", "Q"="no". Go. said=81`+"\nno", calls("a", "AskUserQuestion", "{}"), returns("a", `"P"="81", "Q"="no". Go.`)),
	of("ExitPlanMode: # Plan -> ok", calls("a", "ExitPlanMode", "{}"), returns("a", "ok")+`,"toolUseResult":{"plan":"# Plan"}`),
	of("Agent: -> One\n  two", calls("a", "Agent", "{}"), returns("a", "  note\n[Subagent hand-back] It follows:\n  One\n    two\nagentId: x (y)")),
	of("TaskCreate: Ship -> ok | TaskUpdate: completed: Ship | TaskUpdate: task 2", calls("a", "TaskCreate", `{"subject":"Ship"}`), returns("a", "ok")+`,"toolUseResult":{"task":{"id":"1"}}`,
		calls("b", "TaskUpdate", `{"taskId":"1","status":"completed"}`), calls("c", "TaskUpdate", `{"taskId":"2"}`)),

	// Background work.
	of("Bash: -> ok & task=b1 | notification: Built\n\n<result>x</result> task=b1 completed", calls("a", "Bash", `{"command":"x"}`), returns("a", "ok")+`,"toolUseResult":{"backgroundTaskId":"b1"}`,
		user(notice("b1", "<summary>Built</summary><result><result>x</result></result>"))),
	of("Workflow: n: s -> ok & run=wf_1 task=w1 | notification: End run=wf_1 task=w1 completed", calls("a", "Workflow", "{}"),
		returns("a", "ok")+`,"toolUseResult":{"runId":"wf_1","taskId":"w1","workflowName":"n","summary":"s"}`, queued(notice("w1", "<summary>End</summary>"), "")),
	of("Workflow: (inline script) -> No\nBad !0", calls("a", "Workflow", "{}"), returns("a", "No")+`,"toolUseResult":{"runId":"wf_1","error":"Bad"}`),

	// Compactions.
	of("compaction: S | extra date: day: 2", compacted, `"type":"attachment","attachment":{"type":"date","day":2}`,
		user("This session is being continued from a previous conversation.\n\n<system-reminder>x</system-reminder>\nSummary:\nS\n\nIf you need specific details from before compaction, read.\nContinue the conversation from where it left off.")+isSummary),
	of("compaction: S | compaction:", user("This session is being continued from a previous conversation:\nAnalysis:\nA\n\nSummary:\nS")+isSummary, compacted),

	// A prompt typed in mid-turn, in each mix of its forms.
	of("user: P", row("enqueue", "P", ""), row("remove", "P", absorbedRow)),
	of("user: P", `{`+queued("P", `,"timestamp":"2026-01-02T03:04:05Z"`)+`}`),
	of("A: -> 1 | user: P", calls("a", "A", "{}"), row("enqueue", "P", ""), row("remove", "P", absorbedRow), returns("a", "1"), queued("P", "")),
	of("user: P", row("enqueue", "P", ""), queued("P", ""), row("remove", "", "")),
	of("user: P | assistant: A", row("remove", "P", absorbedRow), user("P"), says("A")),
	of("user: P long | assistant: A", row("remove", "P", `,"commandUuid":"c"`), queued("P long", `,"source_uuid":"c"`), says("A"), user("P long")+`,"uuid":"c"`),
	of("user: P | user: P", row("remove", "P", absorbedRow), row("remove", "P", absorbedRow), queued("P", ""), queued("P", "")),
	of("user: P | assistant: A | user: P", queued("P", ""), says("A"), user("P")),
	of("user: Go | user: P", row("enqueue", "Lost", ""), user("Go"), row("enqueue", "P", ""), row("remove", "", "")),
	of("user: P | user: Q", row("enqueue", "P", ""), row("enqueue", "Q", ""), row("dequeue", "", ""), user("P"), row("remove", "", "")),
	of("user: Go", user("Go"), row("enqueue", "P", ""), row("remove", "P", `,"reason":"cancelled"`), row("enqueue", "Q", "")),

	// Branches and damage.
	of("assistant: A | side user: Mine | user: Yours | side assistant: B | assistant: C | warn branches",
		says("A"), user("Mine"), user("Yours")+`,"parentUuid":"u0"`, says("B")+`,"parentUuid":"u1"`, says("C")+`,"parentUuid":"u2"`),
	of("assistant: A | abandoned user: Old | abandoned user: P | user: New", says("A"), user("Old"), row("remove", "P", absorbedRow), user("New")+`,"parentUuid":"u0"`),
	of("user: P | extra x: y | gap assistant: A | warn gap", user("P"), `"type":"system","subtype":"x","content":"y","parentUuid":"lost"`, says("A")),
	of("user: P | assistant: A", user("P"), `"type":"progress","data":{"message":{"type":"user"}}`, user("Side")+`,"isSidechain":true`, says("A")+`,"parentUuid":"u1"`),
	of("user: P | extra vane: wind: 3 | warn damaged", user("P"), `{"type":"news"}`, `{"type":"us`, `"type":"vane","wind":3`),
	of("", `{"type":"api-request-route"}`, `{"type":"call-started","name":"Bash"}`),
	of("warn not_understood", `{"type":"news"}`),
}

// savedAgain writes records as a script would: sorted, spaced, with more escapes and CRLF.
func savedAgain(file string) string {
	saved := "\ufeff"
	for line := range strings.Lines(file) {
		var record any
		if json.Unmarshal([]byte(line), &record) == nil {
			spaced, _ := json.MarshalIndent(record, "", "")
			line = strings.NewReplacer("\n", " ", "/", `\/`, "—", `\u2014`, `"[R`, `"\u005bR`).Replace(string(spaced))
		}
		saved += strings.TrimSpace(line) + "\r\n"
	}
	return saved
}

func TestThreads(t *testing.T) {
	for i, c := range threadCases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			file := transcript(c.records...)
			h := newHome(t, map[string]string{"-shop/$1.jsonl": file, "-shop/$2.jsonl": savedAgain(file), "-shop/$3.jsonl": transcript(user("Hi"))})
			h.equal("as written", h.print(h.open(1)), c.want)
			h.equal("saved again", h.print(h.open(2)), c.want)
			for _, entry := range h.open(1).Entries {
				if entry.UnixMilli == 0 {
					t.Errorf("no time: %+v", entry)
				}
			}
			readertest.Conform(t, New(), h.dir)
		})
	}
}

func TestFileContent(t *testing.T) {
	const edit = `{"file_path":"a","old_string":"x","new_string":"y"}`
	for _, c := range []struct{ tool, input, shown, outcome, want string }{
		{"Read", `{"file_path":"a"}`, "", `{"file":{"content":"x\n","startLine":1,"numLines":2,"totalLines":2}}`, `content "x\n"`},
		{"Read", `{"file_path":"a"}`, "", `{"file":{"content":"x","startLine":1,"numLines":1,"totalLines":9}}`, `content "x" partial`},
		{"Read", `{"file_path":"a"}`, "     1→x\n     2→\ty", `null`, `content "x\n\ty" partial`},
		{"Read", `{"file_path":"a"}`, "Unchanged", `{"type":"file_unchanged"}`, ``},
		{"Edit", edit, "", `{"originalFile":"xx","oldString":"xx","newString":"z"}`, `before "xx" [{xx z false}]`},
		{"Edit", edit, "", `{"originalFile":""}`, `[{x y false}]`},
		{"Edit", edit, "", `{"oldString":"x","newString":"","structuredPatch":[{"oldLines":2,"newLines":1}]}`, "[{x\n  false}]"},
		{"Edit", edit, "", `{"oldString":"x","newString":"","structuredPatch":[{"oldLines":2,"newLines":2}]}`, "[{x  false}]"},
		{"Edit", edit, "", `{"originalFile":"a\nx","oldString":"x","newString":"","structuredPatch":[{"oldLines":2,"newLines":1}]}`, `before "a\nx" [{x  false}]`},
		{"MultiEdit", `{"file_path":"a","edits":[` + edit + `]}`, "", `{"originalFileContents":"x"}`, `before "x" [{x y false}]`},
		{"Write", `{"file_path":"a","content":"x"}`, "", `{"originalFile":null}`, `content "x"`},
	} {
		h := newHome(t, map[string]string{"-shop/$1.jsonl": transcript(calls("a", c.tool, c.input), returns("a", c.shown)+`,"toolUseResult":`+c.outcome)})
		op := readertest.Events(t, h.open(1))[0].Tool.Files[0]
		var got []string
		if op.Before != nil {
			got = append(got, fmt.Sprintf("before %q", *op.Before))
		}
		if op.Content != nil {
			got = append(got, fmt.Sprintf("content %q", *op.Content))
		}
		if op.Partial {
			got = append(got, "partial")
		}
		if op.Replacements != nil {
			got = append(got, fmt.Sprint(op.Replacements))
		}
		h.equal(c.outcome, strings.Join(got, " "), c.want)
	}
}

func TestUsageCountsEachReplyOnce(t *testing.T) {
	counted := func(id string, output int) string {
		return strings.Replace(says("A"), `"model"`, fmt.Sprintf(`"id":%q,"usage":{"input_tokens":1,"output_tokens":%d,"cache_read_input_tokens":3,"cache_creation_input_tokens":4},"model"`, id, output), 1) + `,"requestId":"r"`
	}
	h := newHome(t, map[string]string{"-shop/$1.jsonl": transcript(counted("m", 2), counted("m", 9), counted("m", 2)+`,"uuid":"u0"`, counted("s", 5)+`,"isSidechain":true`, `{"type":"news"}`)})
	th := h.opened(h.session(1).Open(t.Context(), reader.Options{Usage: true}))
	h.equal("usage", th.Usage, []thread.Usage{{Key: "m/r", Model: "opus", Time: epoch.Add(1e9), Input: 1, Output: 9, CacheRead: 3, CacheWrite: 4}})
	h.equal("unknown", th.Unknown, thread.Counts{"news": 1})
}

// anyTranscript mixes the records of all cases, with rewinds, lost parents and copies.
func anyTranscript(t *rapid.T) string {
	var pool []string
	for _, c := range threadCases {
		pool = append(pool, c.records...)
	}
	records := rapid.SliceOfN(rapid.SampledFrom(pool), 1, 40).Draw(t, "records")
	for i, record := range records {
		key := rapid.SampledFrom([]string{"", "", "", "parentUuid", "uuid"}).Draw(t, "key")
		if key != "" && record[0] != '{' && !strings.Contains(record, `"`+key+`"`) {
			records[i] += fmt.Sprintf(`,%q:"u%d"`, key, rapid.IntRange(0, 45).Draw(t, "id"))
		}
	}
	return transcript(records...)
}

func (h home) eventsOf(file string, tuning jsonl.Tuning) (*thread.Thread, []thread.Event) {
	h.write("-shop/$1.jsonl", file)
	th, err := h.session(1).Open(h.Context(), reader.Options{Tuning: tuning, Usage: true})
	h.must(err)
	defer th.Close()
	return th, readertest.Events(h, th)
}

func TestAppendingNeverChangesARef(t *testing.T) {
	h := newHome(t, nil)
	midTurn := regexp.MustCompile(`queue-operation|queued_command`)
	rapid.Check(t, func(t *rapid.T) {
		file := anyTranscript(t)
		lines := slices.Collect(strings.Lines(file))
		_, before := h.eventsOf(file[:rapid.IntRange(0, len(file)).Draw(t, "cut")], jsonl.Tuning{})
		_, after := h.eventsOf(file, jsonl.Tuning{})
		if len(after) < len(before) {
			t.Fatalf("%d events became %d", len(before), len(after))
		}
		for i, was := range before {
			now := after[i]
			same := was.Kind == now.Kind && was.Name == now.Name && was.UUID == now.UUID && (was.Kind == thread.Compaction || was.Origin == now.Origin && was.Text == now.Text)
			// A later form of a mid-turn prompt stands in for the first.
			if !same && (!midTurn.MatchString(lines[was.Origin.Line-1]) || !strings.HasPrefix(now.Text, was.Text) && !strings.HasPrefix(was.Text, now.Text)) {
				t.Fatalf("#%d was %+v, and is %+v", i+1, was, now)
			}
		}
	})
}

func TestTuningNeverChangesAnAnswer(t *testing.T) {
	h := newHome(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		file := anyTranscript(t)
		plain, want := h.eventsOf(file, jsonl.Tuning{Workers: 1, Portable: true})
		tuned, got := h.eventsOf(file, jsonl.Tuning{
			Workers: rapid.IntRange(1, 4).Draw(t, "workers"), BufferSize: rapid.IntRange(1, 2000).Draw(t, "buffer"), PartSize: rapid.IntRange(50, 2000).Draw(t, "part"),
		})
		if diff := cmp.Diff([]any{want, plain.Entries, plain.Warnings, plain.Unknown}, []any{got, tuned.Entries, tuned.Warnings, tuned.Unknown}); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestDemoConforms(t *testing.T) { readertest.Conform(t, New(), demo) }

func FuzzRead(f *testing.F) {
	const projects = ".claude/projects/-home-dev-code-"
	const review = projects + "storefront/f435a573-4fe0-4d94-ad07-f7d1df75c883"
	readertest.Fuzz(f, New(), demo, projects+"payments/6b4013ef-88da-45e8-a9c1-519090fbbd11.jsonl", review+".jsonl",
		review+"/workflows/wf_5b1e90c4-2a7.json", review+"/subagents/workflows/wf_5b1e90c4-2a7/journal.jsonl")
}
