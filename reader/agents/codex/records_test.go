package codex

import (
	"runtime"
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/readertest"
	"clew/thread"
)

type list = []string

const (
	image    = `{"type":"input_image","image_url":"data:image/png;base64,AAAA"}`
	scriptOK = "Script completed\nWall time 0.1 seconds\nOutput:\n"
)

func labelled(label, text string) string {
	return response("message", `"role":"user","content":[`+part(text)+`],"internal_chat_message_metadata_passthrough":{"content_item_kinds":["`+label+`"]}`)
}

func ran(id, command, status, code string) string {
	return completed("CommandExecution", `"id":"`+id+`","command":["sh","-c","`+command+`"],"status":"`+status+`","exit_code":`+code)
}

type recordCase struct {
	name        string
	lines, want list
}

func checkRecords(t *testing.T, cases []recordCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			home := homeWith(t, "", c.lines...)
			same(t, printed(t, openThread(t, find(t, home, 1))), c.want)
			readertest.Conform(t, New(), home)
		})
	}
}

func TestMessages(t *testing.T) {
	checkRecords(t, []recordCase{
		{"each part is judged alone", list{message("user", part("<skill>x</skill>"), part("Go on."))}, list{"extra skill", "user Go on."}},
		{"a label marks an injection", list{labelled("hooks.context", "Be calm."), labelled("unknown", "Hello")}, list{"extra hooks.context", "user Hello"}},
		{"a label marks typed text", list{labelled("user.text", "<skill> is a tag")}, list{"user <skill> is a tag"}},
		{"image", list{message("user", part("See."), part("<image name=[Image #1]>"), image, part("</image>"))}, list{"user See. [image]"}},
		{"unknown part", list{message("assistant", `{"type":"hologram"}`, part("Done."))}, list{"assistant [hologram] Done."}},
		{"editor preamble", list{user("# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nExplain.")}, list{"user Explain."}},
		{"desktop preamble", list{user("\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nWhy?\n"), user("<in-app-browser-context a=\"b\">\nx\n</in-app-browser-context>\n\n## My request:\nBlue.")},
			list{"user Why?", "user Blue."}},
		{"the heading in a typed prompt", list{user("Why\n## My request for Codex:\nthere?")}, list{"user Why ## My request for Codex: there?"}},
		{"developer", list{message("developer", part("Rules.")), user("Hi")}, list{"extra developer", "user Hi"}},
		{"shell line", list{user("<user_shell_command>\n<command>\npwd\n</command>\n<result>\nExit code: 0\nDuration: 1 seconds\nOutput:\n/p\n</result>\n</user_shell_command>")},
			list{"notice shell pwd", "notice shell_output Exit code: 0 /p"}},
		{"notification", list{user("<subagent_notification>\n{\"agent_id\":\"a-77\",\"status\":{\"completed\":\"All well.\"}}\n</subagent_notification>")}, list{"notice handback All well. @77"}},
		{"only the display's copies", list{event("user_message", `"message":"Hi"`), completed("AgentMessage", `"content":[{"type":"Text","text":"Hello"}]`)}, list{"user Hi", "assistant Hello"}},
		{"both of the display's copies", list{event("user_message", `"message":"Hi"`), completed("UserMessage", `"content":[{"type":"text","text":"Hi"}]`),
			completed("AgentMessage", `"content":[{"type":"Text","text":"Hello"}]`), event("agent_message", `"message":"Hello"`), event("agent_message", `"message":"More"`)},
			list{"user Hi", "assistant Hello", "assistant More"}},
		{"a turn of copies among whole ones", list{user("1"), event("user_message", `"message":"1"`), event("agent_message", `"message":"2"`), message("assistant", part("2")),
			turn(2), completed("UserMessage", `"content":[{"type":"text","text":"3"}]`), completed("AgentMessage", `"content":[{"type":"Text","text":"4"}]`),
			event("user_message", `"message":"5"`), user("5"), message("assistant", part("6")), turn(3), event("agent_message", `"message":"Compact task completed"`)},
			list{"user 1", "assistant 2", "user 3", "assistant 4", "user 5", "assistant 6"}},
		{"a review under way", list{user("1"), message("assistant", part("2")), event("entered_review_mode", `"user_facing_hint":"all"`), event("user_message", `"message":"Review all."`)},
			list{"user 1", "assistant 2", "notice command [review] all"}},
		{"encrypted thinking", list{user("Hi"), response("reasoning", `"summary":[],"encrypted_content":"gAAAA"`)}, list{"user Hi"}},
		{"interruption", list{user("<turn_aborted>x</turn_aborted>"), event("turn_aborted", `"reason":"interrupted"`)}, list{"extra turn_aborted", "notice interrupt interrupted"}},
		{"refused request", list{turn(2), event("error", `"message":"Too long."`), event("task_complete", `"error":{"message":"Too long."}`),
			turn(3), event("task_complete", `"error":{"message":`+quote(`{"error":{"message":"No quota."}}`)+`}`)}, list{"notice api_error Too long.", "notice api_error No quota."}},
		{"a summary is shown once", list{strings.Replace(message("assistant", part("So far.")), `"type"`, `"metadata":{"compaction_output":true},"type"`, 1),
			line("compacted", `{"message":"So far."}`), line("compacted", `{"message":""}`)}, list{"compaction So far.", "compaction"}},
		{"rollbacks count standing prompts", list{user("a"), user("b"), user("c"), event("thread_rolled_back", `"num_turns":1`), user("d"), user("<skill>"), event("thread_rolled_back", `"num_turns":2`), user("e")},
			list{"user a", "~user b", "~user c", "~user d", "~extra skill", "user e"}},
		{"rollback past the start", list{user("a"), event("thread_rolled_back", `"num_turns":9`)}, list{"~user a"}},
	})
}

func TestCalls(t *testing.T) {
	running := "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"
	patch := "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** End Patch\n"
	checkRecords(t, []recordCase{
		{"parallel calls", list{invoke("1", "exec_command", `{"cmd":"a"}`), invoke("2", "shell_command", `{"command":"b"}`),
			output("2", "Exit code: 3\nWall time: 0 seconds\nOutput:\nno"), output("1", "Chunk ID: f\nProcess exited with code 0\nOutput:\nExit code: 1\naborted by user")},
			list{"tool exec_command (shell) a -> Process exited with code 0 Exit code: 1 aborted by user", "tool shell_command (shell) b -> Exit code: 3 no ERROR(3)"}},
		{"a header that repeats the command", list{invoke("1", "exec_command", `{"cmd":"a"}`),
			output("1", "Command: sh -c 'cat <<E\nChunk ID: 0\n"+strings.Repeat("long line\n", 99)+"Output:\nE'\nChunk ID: f\nWall time: 1 seconds\nProcess exited with code 4\nOutput:\nno")},
			list{"tool exec_command (shell) a -> Process exited with code 4 no ERROR(4)"}},
		{"an unknown header", list{invoke("1", "exec_command", `{"cmd":"a"}`), ran("1", "a", "failed", "5"), output("1", "Ran: a")}, list{"tool exec_command (shell) a -> Ran: a ERROR(5)"}},
		{"a spawn that only an event links", list{invoke("1", "spawn_agent", `{"message":"Look."}`), event("sub_agent_activity", `"event_id":"1","agent_thread_id":"a-77"`)}, list{"tool spawn_agent (spawn) Look. @77"}},
		{"an interrupted command claims success later", list{invoke("1", "exec_command", `{"cmd":"a"}`), output("1", "Wall time: 1 seconds\naborted by user"), ran("1", "a", "completed", "0")},
			list{"tool exec_command (shell) a -> Wall time: 1 seconds aborted by user ERROR(0)"}},
		{"stopped after some output", list{invoke("1", "shell", `{"command":["a"]}`), output("1", "half\naborted by user after 2s")}, list{"tool shell (shell) a -> half aborted by user after 2s ERROR(0)"}},
		{"refusal", list{invoke("1", "shell", `{"command":["rm","a"]}`), output("1", "exec command rejected by user")}, list{"tool shell (shell) rm a -> exec command rejected by user ERROR(0) DENIED"}},
		{"still running", list{invoke("1", "exec_command", `{"cmd":"a"}`), output("1", running)}, list{"tool exec_command (shell) a -> Process running with session ID 7 BACKGROUND"}},
		{"polled to its end", list{invoke("1", "exec_command", `{"cmd":"a"}`), output("1", running), invoke("2", "write_stdin", `{"session_id":7}`), output("2", "Process exited with code 2\nOutput:\n")},
			list{"tool exec_command (shell) a -> Process running with session ID 7", "tool write_stdin (other) process 7 -> Process exited with code 2 ERROR(2)"}},
		{"a patch follows the turn's folder", list{line("turn_context", `{"cwd":"/q"}`), invoke("1", "apply_patch", patch), output("1", "apply_patch verification failed: x")},
			list{"tool apply_patch (edit) edit:/q/a /q/b -> apply_patch verification failed: x ERROR(0)"}},
		{"a patch through the shell", list{invoke("1", "shell", `{"command":["bash","-lc",`+quote("apply_patch <<'E'\n"+patch+"E")+`]}`)}, list{"tool shell (edit) edit:/p/a /p/b"}},
		{"a script fails by what it ran", list{script("1", "run()"), ran("exec-1", "a", "completed", "0"), ran("exec-2", "b", "failed", "2"), output("1", scriptOK)},
			list{"tool exec (shell) a; b -> Script completed ERROR(2)"}},
		{"a script's late command", list{script("1", "run()"), output("1", scriptOK), ran("exec-1", "a", "failed", "2")}, list{"tool exec (shell) a -> Script completed"}},
		{"a late command keeps to its turn", list{turn(2), script("1", "one()"), output("1", scriptOK), turn(3), script("2", "two()"),
			strings.Replace(ran("exec-1", "a", "failed", "2"), `"item":`, `"turn_id":"`+uuid(2)+`","item":`, 1), output("2", scriptOK)},
			list{"tool exec (shell) a -> Script completed", "tool exec (other) two() -> Script completed"}},
		{"a slow script", list{script("1", "run()"), output("1", "Script running with cell ID 4\nOutput:\n"), invoke("2", "wait", `{"cell_id":"4"}`), ran("exec-1", "a", "failed", "1"), output("2", scriptOK)},
			list{"tool exec (other) run() -> Script running with cell ID 4", "tool wait (shell) a -> Script completed ERROR(1)"}},
		{"a script with no record of its commands", list{script("1", `await tools.exec_command({cmd: "echo \"a\""})`), output("1", "Script failed\nOutput:\nx")},
			list{`tool exec (shell) echo "a" -> Script failed x ERROR(0)`}},
		{"a server's tool", list{response("function_call", `"name":"read_file","namespace":"mcp__disk","call_id":"1","arguments":"{\"path\":\"a\"}"`),
			completed("McpToolCall", `"id":"1","status":"failed"`), output("1", "Wall time: 0 seconds\nOutput:\ngone")}, list{"tool read_file (other) a -> gone ERROR(0)"}},
		{"an image as output", list{invoke("1", "view_image", `{"path":"a.png"}`), response("function_call_output", `"call_id":"1","output":[`+image+`]`)}, list{"tool view_image (other) a.png -> [image]"}},
		{"question", list{invoke("1", "request_user_input", `{"questions":[{"question":"Which?"}]}`), output("1", `{"answers":{"q":{"answers":["Red"]}}}`)},
			list{`tool request_user_input (ask) Which? -> {"answers":{"q":{"answers":["Red"]}}} SAID Red`}},
		{"first-generation spawn", list{invoke("1", "spawn_agent", `{"message":"Look."}`), output("1", `{"agent_id":"a-77"}`)}, list{`tool spawn_agent (spawn) Look. -> {"agent_id":"a-77"} @77`}},
		{"web search", list{response("web_search_call", `"action":{"type":"search","query":"pears"}`)}, list{"tool web_search (search) pears"}},
		{"an output without its call", list{output("1", "late")}, list{"extra tool_output"}},
	})
}

func TestTodoLists(t *testing.T) {
	home := homeWith(t, "",
		invoke("1", "update_plan", `{"plan":[{"step":"Dig","status":"completed"},{"step":"Sow","status":"in_progress"}]}`),
		script("2", `await tools.update_plan({plan: [{step: "Dig", status: "completed"}, {"step":"Sow","status":"in_progress"}]})`))
	events := readertest.Events(t, openThread(t, find(t, home, 1)))
	want := []thread.TodoItem{{Text: "Dig", Done: true}, {Text: "Sow", Active: true}}
	same(t, [][]thread.TodoItem{events[0].Tool.Todos, events[1].Tool.Todos}, [][]thread.TodoItem{want, want})
}

func TestScriptErrorIsOneLine(t *testing.T) {
	same(t, parseOutput("Script failed\nWall time 0.0 seconds\nOutput:\nScript error:\nTypeError: x\n").text, "Script failed\nScript error: TypeError: x\n")
}

func TestFileContent(t *testing.T) {
	home := homeWith(t, "", script("1", "run()"),
		completed("FileChange", `"id":"exec-1","status":"completed","changes":{"/p/c":{"type":"delete","content":"old\n"},"/p/a":{"type":"add","content":"new\n"},`+
			`"/p/b":{"type":"update","unified_diff":"@@ -1 +1 @@\n-x\n+y\n\n\nMoved to: /p/d","move_path":"/p/d"}}`),
		completed("CommandExecution", `"id":"exec-2","cwd":"file:///p","parsed_cmd":[{"type":"read","cmd":"cat e","path":"e"}],"aggregated_output":"seen\n"`),
		output("1", "Script failed\nOutput:\n"))
	same(t, readertest.Events(t, openThread(t, find(t, home, 1)))[0].Tool.Files, []thread.FileOp{
		{Path: "/p/a", Op: thread.OpWrite, Applied: true, Content: new("new\n")},
		{Path: "/p/b", Op: thread.OpEdit, Applied: true, MovedTo: "/p/d", Hunks: "@@ -1 +1 @@\n-x\n+y\n"},
		{Path: "/p/c", Op: thread.OpDelete, Applied: true, Before: new("old\n")},
		{Path: "/p/e", Op: thread.OpRead, Applied: true, Content: new("seen\n"), Partial: true},
	})
}

func TestUnknownRecords(t *testing.T) {
	th := openThread(t, find(t, homeWith(t, "", user("Hi"), line("weather", `{}`), response("dream", `"a":1`), event("chime", `"a":1`)), 1))
	same(t, printed(t, th), list{"user Hi", "extra weather", "extra dream"})
	same(t, th.Unknown, thread.Counts{"weather": 1, "dream": 1, "event_msg/chime": 1})
	same(t, warningCodes(th), list(nil))

	same(t, warningCodes(openThread(t, find(t, homeWith(t, "", line("weather", `{}`)), 1))), list{thread.WarnNotUnderstood})
}

func TestImagesAndRepeatedHistoryAreNeverHeld(t *testing.T) {
	const imageSize = 8 << 20
	large := strings.Replace(image, "AAAA", strings.Repeat("A", imageSize), 1)
	h := find(t, homeWith(t, "", message("user", large, part("See.")),
		line("compacted", `{"replacement_history":[`+large+`],"message":"Seen."}`),
		invoke("1", "view_image", "{}"), response("function_call_output", `"call_id":"1","output":[`+large+`]`)), 1)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := h.Describe(t.Context())
	readertest.Must(t, err)
	th, err := h.Open(t.Context(), reader.Options{Tuning: jsonl.Tuning{Workers: 1}})
	readertest.Must(t, err)
	defer th.Close()
	same(t, printed(t, th), list{"user [image] See.", "compaction Seen.", "tool view_image (other) -> [image]"})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > imageSize/2 {
		t.Errorf("reading allocated %d bytes", allocated)
	}
}
