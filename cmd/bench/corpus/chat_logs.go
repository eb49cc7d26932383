package corpus

import (
	"fmt"
	"path"
	"time"
)

var logSources = []Source{
	{Name: "codex", Path: ".codex/sessions", Write: writeCodex},
	{Name: "cursor", Path: ".cursor/projects", Write: writeCursorTranscript},
	{Name: "pi", Path: ".pi/agent/sessions", Write: writePi},
	{Name: "qwen", Path: ".qwen/projects", Write: writeQwen},
	{Name: "droid", Path: ".factory/sessions", Write: writeDroid},
	{Name: "cline", Path: ".cline/data/sessions", Write: writeCline},
	{Name: "continue", Path: ".continue/sessions", Write: writeContinue},
}

// eachMessage visits a chat as messages with one block each, in the form that several clients share.
func (c *Chat) eachMessage(shell string, visit func(id, role string, at time.Time, block string)) {
	for _, t := range c.Turns {
		visit(t.ID, "user", t.At, `{"type":"text","text":`+t.Prompt+"}")
		for _, call := range t.Calls {
			visit(call.ID, "assistant", call.At,
				fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{"command":%s}}`, call.ID, shell, call.Command))
			visit(call.ID+"-result", "user", call.At,
				fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s}`, call.ID, call.Output))
		}
		visit(t.ID+"-reply", "assistant", t.End, `{"type":"text","text":`+t.Reply+"}")
	}
}

func writeCodex(s *Store, c *Chat) {
	s.file(c.Start.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+c.ID+".jsonl", func(line func(string, ...any)) {
		record := func(kind string, at time.Time, payload string, args ...any) {
			line(`{"timestamp":%q,"type":%q,"payload":{%s}}`, timestamp(at), kind, fmt.Sprintf(payload, args...))
		}
		record("session_meta", c.Start, `"id":%q,"timestamp":%q,"cwd":%q`, c.ID, timestamp(c.Start), c.Project)
		for _, t := range c.Turns {
			record("turn_context", t.At, `"cwd":%q,"model":"large"`, c.Project)
			record("response_item", t.At, `"type":"message","role":"user","content":[{"type":"input_text","text":%s}]`, t.Prompt)
			record("event_msg", t.At, `"type":"user_message","message":%s`, t.Prompt)
			for _, call := range t.Calls {
				record("response_item", call.At, `"type":"function_call","name":"exec_command","call_id":%q,"arguments":%s`,
					call.ID, quote(`{"cmd":`+call.Command+"}"))
				record("response_item", call.At, `"type":"function_call_output","call_id":%q,"output":%s`, call.ID, call.Output)
			}
			record("response_item", t.End, `"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]`, t.Reply)
		}
	})
}

func writeCursorTranscript(s *Store, c *Chat) {
	s.file(path.Join(path.Base(c.Project), "agent-transcripts", c.ID, c.ID+".jsonl"), func(line func(string, ...any)) {
		c.eachMessage("Shell", func(_, role string, _ time.Time, block string) {
			line(`{"role":%q,"message":{"content":[%s]}}`, role, block)
		})
	})
}

func writePi(s *Store, c *Chat) {
	s.file(path.Base(c.Project)+c.Start.Format("/2006-01-02T15-04-05-000Z_")+c.ID+".jsonl", func(line func(string, ...any)) {
		parent := "null"
		message := func(id string, at time.Time, members string, args ...any) {
			line(`{"type":"message","id":%q,"parentId":%s,"timestamp":%q,"message":{%s}}`, id, parent, timestamp(at), fmt.Sprintf(members, args...))
			parent = quote(id)
		}
		line(`{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":%q}`, c.ID, timestamp(c.Start), c.Project)
		for _, t := range c.Turns {
			message(t.ID, t.At, `"role":"user","content":[{"type":"text","text":%s}]`, t.Prompt)
			for _, call := range t.Calls {
				message(call.ID, call.At, `"role":"assistant","content":[{"type":"toolCall","id":%q,"name":"bash","arguments":{"command":%s}}]`,
					call.ID, call.Command)
				message(call.ID+"-result", call.At, `"role":"toolResult","toolCallId":%q,"content":[{"type":"text","text":%s}]`, call.ID, call.Output)
			}
			message(t.ID+"-reply", t.End, `"role":"assistant","model":"large","content":[{"type":"text","text":%s}]`, t.Reply)
		}
	})
}

func writeQwen(s *Store, c *Chat) {
	s.file(path.Base(c.Project)+"/chats/"+c.ID+".jsonl", func(line func(string, ...any)) {
		parent := "null"
		record := func(id, kind string, at time.Time, part string, args ...any) {
			line(`{"uuid":%q,"parentUuid":%s,"sessionId":%q,"timestamp":%q,"cwd":%q,"type":%q,"model":"large","message":{"parts":[{%s}]}}`,
				id, parent, c.ID, timestamp(at), c.Project, kind, fmt.Sprintf(part, args...))
			parent = quote(id)
		}
		for _, t := range c.Turns {
			record(t.ID, "user", t.At, `"text":%s`, t.Prompt)
			for _, call := range t.Calls {
				record(call.ID, "assistant", call.At, `"functionCall":{"id":%q,"name":"run_shell_command","args":{"command":%s}}`, call.ID, call.Command)
				record(call.ID+"-result", "tool_result", call.At, `"functionResponse":{"id":%q,"response":{"output":%s}}`, call.ID, call.Output)
			}
			record(t.ID+"-reply", "assistant", t.End, `"text":%s`, t.Reply)
		}
	})
}

func writeDroid(s *Store, c *Chat) {
	s.file(path.Base(c.Project)+"/"+c.ID+".jsonl", func(line func(string, ...any)) {
		line(`{"type":"session_start","id":%q,"cwd":%q}`, c.ID, c.Project)
		c.eachMessage("Execute", func(id, role string, at time.Time, block string) {
			line(`{"type":"message","id":%q,"timestamp":%q,"message":{"role":%q,"modelId":"large","content":[%s]}}`, id, timestamp(at), role, block)
		})
	})
}

func writeCline(s *Store, c *Chat) {
	var messages []string
	c.eachMessage("execute_command", func(id, role string, at time.Time, block string) {
		messages = append(messages,
			fmt.Sprintf("\n"+`{"id":%q,"ts":%d,"role":%q,"modelInfo":{"id":"large"},"content":[%s]}`, id, at.UnixMilli(), role, block))
	})
	stem := c.ID + "/" + c.ID
	s.document(stem+".json", `{"session_id":%q,"started_at":%q,"cwd":%q}`, c.ID, timestamp(c.Start), c.Project)
	s.document(stem+".messages.json", `{"version":1,"agent":"lead","sessionId":%q,"messages":[%s]}`,
		c.ID, list(messages, func(message string) string { return message }))
}

func writeContinue(s *Store, c *Chat) {
	history := list(c.Turns, func(t Turn) string {
		calls := list(t.Calls, func(call Call) string {
			return fmt.Sprintf(`{"toolCallId":%q,"toolCall":{"id":%[1]q,"function":{"name":"Bash"}},"status":"done",`+
				`"parsedArgs":{"command":%s},"output":[{"content":%s}]}`, call.ID, call.Command, call.Output)
		})
		return "\n" + `{"message":{"role":"user","content":` + t.Prompt + "}},\n" +
			`{"message":{"role":"assistant","content":""},"toolCallStates":[` + calls + "]},\n" +
			`{"message":{"role":"assistant","usage":{"model":"large"},"content":` + t.Reply + "}}"
	})
	s.document(c.ID+".json", `{"sessionId":%q,"workspaceDirectory":%q,"history":[%s]}`, c.ID, c.Project, history)
}
