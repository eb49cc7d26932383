package corpus

import (
	"fmt"
	"path"
	"strings"
	"time"
)

var documentSources = []Source{
	{Name: "gemini", Path: ".gemini/tmp", Write: writeGemini},
	{Name: "vscode", Path: ".config/Code/User", Write: writeVSCodeLog},
	{Name: "vscode json", Path: ".config/Code/User", Write: writeVSCodeDocument},
	{Name: "codebuff", Path: ".config/manicode", Write: writeCodebuff},
	{Name: "antigravity", Path: ".gemini/antigravity-ide", Write: writeAntigravity},
	{Name: "copilot", Path: ".copilot", Write: writeCopilot},
	{Name: "nyzhi", Path: ".local/share/nyzhi", Write: writeNyzhi},
}

func writeGemini(s *Store, c *Chat) {
	folder := path.Base(c.Project)
	s.document(folder+"/.project_root", "%s", c.Project)
	s.file(folder+"/chats/session-"+c.ID+".jsonl", func(line func(string, ...any)) {
		message := func(id string, at time.Time, members string) {
			line(`{"id":%q,"timestamp":%q,%s}`+"\n"+`{"$set":{"lastUpdated":%[2]q}}`, id, timestamp(at), members)
		}
		const reply = `"type":"gemini","model":"large","tokens":{"input":900,"output":90,"cached":400},"content":`
		line(`{"sessionId":%q,"projectHash":"0","startTime":%q,"kind":"main"}`, c.ID, timestamp(c.Start))
		for _, t := range c.Turns {
			message(t.ID, t.At, `"type":"user","content":[{"text":`+t.Prompt+"}]")
			for _, call := range t.Calls {
				message(call.ID, call.At, reply+`""`)
				message(call.ID, call.At, fmt.Sprintf(reply+`"","toolCalls":[{"id":%q,"name":"run_shell_command","args":{"command":%s},`+
					`"status":"success","result":[{"functionResponse":{"id":%[1]q,"response":{"output":%[3]s}}}]}]`, call.ID, call.Command, call.Output))
			}
			message(t.ID+"-reply", t.End, reply+t.Reply)
		}
	})
}

// vscodeRequest returns the first members of a request, its response and its result.
func vscodeRequest(t Turn) (opening, response, result string) {
	opening = fmt.Sprintf(`"requestId":"request_%s","timestamp":%d,"modelId":"copilot/large","message":{"text":%s}`, t.ID, t.At.UnixMilli(), t.Prompt)
	response = strings.TrimPrefix(list(t.Calls, func(c Call) string {
		return fmt.Sprintf(`{"kind":"toolInvocationSerialized","toolId":"run_in_terminal","toolCallId":%q,"isComplete":true,`+
			`"toolSpecificData":{"kind":"terminal","commandLine":{"original":%s}}}`, c.ID, c.Command)
	})+`,{"value":`+t.Reply+"}", ",")
	rounds := list(t.Calls, func(c Call) string {
		return fmt.Sprintf(`{"toolCalls":[{"id":%q,"name":"run_in_terminal","arguments":%s}]}`, c.ID, quote(`{"command":`+c.Command+"}"))
	})
	results := list(t.Calls, func(c Call) string { return fmt.Sprintf(`%q:{"content":[{"value":%s}]}`, c.ID, c.Output) })
	return opening, "[" + response + "]", `{"metadata":{"toolCallRounds":[` + rounds + `],"toolCallResults":{` + results + "}}}"
}

// vscodeFolder writes the workspace of a chat, and returns the folder of its chats.
func vscodeFolder(s *Store, c *Chat) string {
	workspace := "workspaceStorage/" + path.Base(c.Project)
	s.document(workspace+"/workspace.json", `{"folder":"file://%s"}`, c.Project)
	return workspace + "/chatSessions/"
}

func writeVSCodeLog(s *Store, c *Chat) {
	s.file(vscodeFolder(s, c)+c.ID+".jsonl", func(line func(string, ...any)) {
		line(`{"kind":0,"v":{"version":3,"creationDate":%d,"sessionId":%q,"requests":[]}}`, c.Start.UnixMilli(), c.ID)
		for i, t := range c.Turns {
			opening, response, result := vscodeRequest(t)
			line(`{"kind":2,"k":["requests"],"v":[{%s,"response":[]}]}`, opening)
			line(`{"kind":2,"k":["requests",%d,"response"],"v":%s}`, i, response)
			line(`{"kind":1,"k":["requests",%d,"result"],"v":%s}`, i, result)
			line(`{"kind":1,"k":["requests",%d,"modelState"],"v":{"value":1,"completedAt":%d}}`, i, t.End.UnixMilli())
		}
	})
}

func writeVSCodeDocument(s *Store, c *Chat) {
	requests := list(c.Turns, func(t Turn) string {
		opening, response, result := vscodeRequest(t)
		return fmt.Sprintf("\n{%s,\n"+`"response":%s,`+"\n"+`"result":%s}`, opening, response, result)
	})
	s.document(vscodeFolder(s, c)+c.ID+".json", `{"version":3,"requests":[%s],"sessionId":%q,"creationDate":%d}`, requests, c.ID, c.Start.UnixMilli())
}

func writeCodebuff(s *Store, c *Chat) {
	folder := "projects/" + path.Base(c.Project) + "/chats/" + c.Start.Format("2006-01-02T15-04-05.000Z")
	s.document(folder+"/run-state.json", `{"sessionState":{"fileContext":{"projectRoot":%q}}}`, c.Project)
	s.document(folder+"/chat-messages.json", "[%s]", list(c.Turns, func(t Turn) string {
		blocks := ""
		for _, call := range t.Calls {
			blocks += fmt.Sprintf(`{"type":"tool","toolCallId":%q,"toolName":"run_terminal_command","input":{"command":%s},"output":%s},`,
				call.ID, call.Command, call.Output)
		}
		return fmt.Sprintf(`{"id":"user-%d","variant":"user","content":%s},{"id":"ai-%d","variant":"ai","blocks":[%s{"type":"text","content":%s}]}`,
			t.At.UnixMilli(), t.Prompt, t.End.UnixMilli(), blocks, t.Reply)
	}))
}

func writeAntigravity(s *Store, c *Chat) {
	s.file("brain/"+c.ID+"/.system_generated/logs/transcript_full.jsonl", func(line func(string, ...any)) {
		index := 0
		step := func(kind string, at time.Time, members string) {
			line(`{"step_index":%d,"type":%q,"status":"DONE","created_at":%q,%s}`, index, kind, timestamp(at), members)
			index++
		}
		for _, t := range c.Turns {
			step("USER_INPUT", t.At, `"content":`+t.Prompt)
			for _, call := range t.Calls {
				step("PLANNER_RESPONSE", call.At, `"model":"large","tool_calls":[{"name":"run_command","args":{"CommandLine":`+call.Command+"}}]")
				step("GENERIC", call.At, `"content":`+call.Output)
			}
			step("PLANNER_RESPONSE", t.End, `"model":"large","content":`+t.Reply)
		}
	})
}

func writeCopilot(s *Store, c *Chat) {
	s.file("session-state/"+c.ID+"/events.jsonl", func(line func(string, ...any)) {
		event := func(kind string, at time.Time, data string, args ...any) {
			line(`{"type":%q,"data":{%s},"id":%q,"timestamp":%q}`, kind, fmt.Sprintf(data, args...), s.uuid(), timestamp(at))
		}
		event("session.start", c.Start, `"sessionId":%q,"context":{"cwd":%q}`, c.ID, c.Project)
		for _, t := range c.Turns {
			event("user.message", t.At, `"content":%s`, t.Prompt)
			for _, call := range t.Calls {
				event("assistant.message", call.At, `"toolRequests":[{"toolCallId":%q,"name":"bash","arguments":{"command":%s}}]`, call.ID, call.Command)
				event("tool.execution_complete", call.At, `"toolCallId":%q,"success":true,"result":{"content":%s}`, call.ID, call.Output)
			}
			event("assistant.message", t.End, `"model":"large","content":%s`, t.Reply)
		}
	})
}

func writeNyzhi(s *Store, c *Chat) {
	messages := list(c.Turns, func(t Turn) string {
		calls := ""
		for _, call := range t.Calls {
			calls += fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":"bash","input":{"command":%s}}]},`+
				`{"role":"user","content":[{"type":"tool_result","tool_use_id":%[1]q,"content":%[3]s}]},`, call.ID, call.Command, call.Output)
		}
		return `{"role":"user","content":` + t.Prompt + "}," + calls + `{"role":"assistant","content":` + t.Reply + "}"
	})
	s.document("sessions/"+c.ID+".json", `{"meta":{"id":%q,"created_at":%q,"updated_at":%q},"thread":{"messages":[%s]}}`,
		c.ID, timestamp(c.Start), timestamp(c.End), messages)
}
