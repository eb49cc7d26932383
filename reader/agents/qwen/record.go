package qwen

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Edit:   []string{"replace"},
	Shell:  []string{"run_shell_command"},
	Search: []string{"grep_search", "search_file_content"},
	Spawn:  []string{"agent"},
	Plan:   []string{"exit_plan_mode"},
	Ask:    []string{"ask_user_question"},
}

func decode(record kit.Value, out *kit.Out) {
	out.Time, out.UUID = record.Get("timestamp").Time(), record.Get("uuid")
	out.Key = out.UUID.Str()
	out.Mark(recordMark)
	out.First(func(s *thread.Session) {
		s.Project, s.ForkedFrom = record.Get("cwd").Str(), record.Get("forkedFrom", "sessionId").Str()
	})
	out.Latest(func(s *thread.Session) {
		s.Branch, s.Version, s.Model = record.Get("gitBranch").Str(), record.Get("version").Str(), record.Get("model").Str()
	})
	switch kind := record.Get("type").Str(); kind {
	case "user":
		addUser(record, out)
	case "assistant":
		addReply(record, out)
	case "tool_result":
		addResults(record, out)
	case "system":
		addSystem(record, out)
	default:
		out.Unknown(cmp.Or(kind, "record"))
	}
}

const referencedFiles = "--- Content from referenced files ---"

func addUser(record kit.Value, out *kit.Out) {
	var typed, attached []string
	for part := range record.Get("message", "parts").Objects() {
		text := part.Get("text").Str()
		if !part.Get("text").Exists() {
			text = thread.Placeholder("attachment")
		}
		if len(attached) > 0 || strings.HasPrefix(strings.TrimSpace(text), referencedFiles) {
			attached = append(attached, text)
		} else {
			typed = append(typed, text)
		}
	}
	text := strings.TrimSpace(strings.Join(typed, "\n"))
	switch subtype := record.Get("subtype").Str(); subtype {
	case "", "mid_turn_user_message":
		out.Said(thread.User, cmp.Or(record.Get("systemPayload", "displayText").Str(), text))
	case "notification":
		addNotification(text, out)
	default:
		out.Event(thread.Notice, subtype, kit.Literal(text))
	}
	if len(attached) > 0 {
		out.Event(thread.Extra, "attachment", kit.Literal(strings.TrimSpace(strings.Join(attached, "\n"))))
	}
}

func addNotification(text string, out *kit.Out) {
	head, _, _ := strings.Cut(text, "<result>")
	task, _ := kit.Tagged(head, "task-id")
	notice := out.Event(thread.Notice, thread.NoticeNotification, func(e *thread.Event) {
		summary, _ := kit.Tagged(head, "summary")
		result, _ := kit.Tagged(text, "result")
		e.Text, e.Task = cmp.Or(thread.JoinNonEmpty("\n\n", summary, result), text), task
		e.Status, _ = kit.Tagged(head, "status")
	})
	notice.Subagent = task
}

func addReply(record kit.Value, out *kit.Out) {
	if usage := record.Get("usageMetadata"); usage.IsObject() {
		out.Usage(func() thread.Usage {
			return kit.WithoutCached(thread.Usage{
				Key: out.Key, Model: record.Get("model").Str(), Input: usage.Get("promptTokenCount").Int(),
				Output: usage.Get("candidatesTokenCount").Int(), CacheRead: usage.Get("cachedContentTokenCount").Int(),
			})
		})
	}
	for part := range record.Get("message", "parts").Objects() {
		switch call := part.Get("functionCall"); {
		case call.IsObject():
			out.ToolCall(call.Get("id").Str(), call.Get("name").Str(), call.Get("args"))
		case part.Get("thought").IsTrue():
			out.Text(thread.Entry{Kind: thread.Thinking}, part.Get("text"))
		default:
			out.Text(thread.Entry{Kind: thread.Message, Role: thread.Assistant}, part.Get("text"))
		}
	}
}

func addResults(record kit.Value, out *kit.Out) {
	status := record.Get("toolCallResult", "status").Str()
	for part := range record.Get("message", "parts").Objects() {
		answer := part.Get("functionResponse")
		if !answer.IsObject() {
			continue
		}
		response := answer.Get("response")
		failed := response.Get("error").Exists() || status == "error" || status == "cancelled"
		result := out.Result(answer.Get("id").Str(), func(e *thread.Event) {
			setResult(e, thread.JoinNonEmpty("\n", response.Get("output").Text(), response.Get("error").Text()), failed)
		})
		result.Name = answer.Get("name").Str()
	}
}

func setResult(e *thread.Event, text string, failed bool) {
	tool := e.Tool
	tool.Result.Text, tool.Result.Error = text, failed
	tool.Denied = failed && strings.Contains(text, "User did not allow tool call")
	tools.SetExitCode(tool, "\nExit Code: ")
	if tool.Action == thread.Shell {
		tool.Result.Text = shellOutput(text)
	}
	tools.SetSeen(tool, text)
	if tool.Action == thread.Ask && !failed {
		tool.UserWords = text
	}
	if rest, launched := strings.CutPrefix(text, "Background agent launched successfully.\ntask_id: "); launched {
		tool.Background = true
		e.Task, _, _ = strings.Cut(rest, " ")
	}
}

// shellOutput leaves of the client's report on a command its output, and the later lines that say something.
func shellOutput(report string) string {
	_, rest, hasOutput := strings.Cut(report, "\nOutput: ")
	end := strings.LastIndex(rest, "\nExit Code: ")
	if !strings.HasPrefix(report, "Command: ") || !hasOutput || end < 0 {
		return report
	}
	output := strings.TrimSuffix(rest[:end], "\nError: (none)")
	if output == "(empty)" {
		output = ""
	}
	lines := []string{output}
	for line := range strings.SplitSeq(rest[end:], "\n") {
		if !strings.HasSuffix(line, ": (none)") && !strings.HasPrefix(line, "Process Group PGID: ") {
			lines = append(lines, line)
		}
	}
	return thread.JoinNonEmpty("\n", lines...)
}

func addSystem(record kit.Value, out *kit.Out) {
	payload := record.Get("systemPayload")
	switch subtype := record.Get("subtype").Str(); subtype {
	case "chat_compression":
		out.Event(thread.Compaction, "", func(e *thread.Event) {
			text := payload.Get("compressedHistory").First().Get("parts").First().Get("text").Str()
			summary, _ := kit.Tagged(text, "state_snapshot")
			e.Text = cmp.Or(summary, strings.TrimSpace(text))
		})
	case "rewind":
		out.Mark(rewindMark).ID = record.Get("parentUuid").Str()
	case "custom_title":
		out.Latest(func(s *thread.Session) { s.Title = payload.Get("customTitle").Str() })
	case "slash_command":
		if payload.Get("phase").Is("invocation") {
			out.Notice(thread.NoticeCommand, payload.Get("rawCommand"))
		}
	case "ui_telemetry":
		if event := payload.Get("uiEvent"); event.Get("event.name").Is("qwen-code.api_error") {
			out.Notice(thread.NoticeAPIError, event.Get("error_message"))
		}
	default:
		out.Extra(cmp.Or(subtype, "system"), payload)
	}
}
