package droid

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Edit:   []string{"ApplyPatch"},
	Write:  []string{"Create"},
	Shell:  []string{"Execute"},
	Search: []string{"LS"},
	Plan:   []string{"ExitSpecMode"},
}

func decode(record kit.Value, out *kit.Out) {
	out.Time = record.Get("timestamp").Time()
	switch kind := record.Get("type").Str(); kind {
	case "session_start":
		out.First(func(s *thread.Session) {
			s.Project, s.Title = record.Get("cwd").Str(), cmp.Or(record.Get("sessionTitle").Str(), record.Get("title").Str())
		})
	case "message":
		out.UUID = record.Get("id")
		addMessage(record.Get("message"), out)
	case "compaction_state":
		out.Event(thread.Compaction, "", kit.Trimmed(record.Get("summaryText")))
	case "todo_state":
		out.Extra(kind, record)
	case "agent_turn_outcome":
	default:
		out.Unknown(cmp.Or(kind, "record"))
	}
}

func addMessage(message kit.Value, out *kit.Out) {
	content := message.Get("content")
	words := func(e *thread.Event) { e.Text = strings.TrimSpace(kit.Words(content)) }
	switch visibility := message.Get("visibility").Str(); {
	case visibility == "llm_only":
		out.Event(thread.Extra, "context", words)
	case visibility == "user_only" && content.Mentions("Error"):
		out.Event(thread.Notice, thread.NoticeAPIError, words)
	case visibility == "user_only":
		out.Event(thread.Notice, "info", words)
	case message.Get("role").Is("assistant"):
		addReply(message, out)
	default:
		addUser(content, out)
	}
}

func addReply(message kit.Value, out *kit.Out) {
	out.Latest(func(s *thread.Session) { s.Model = message.Get("modelId").Str() })
	for block := range message.Get("content").Elements() {
		if block.Get("type").Is("tool_use") {
			out.ToolCall(block.Get("id").Str(), block.Get("name").Str(), block.Get("input"))
		} else {
			out.Reply(block)
		}
	}
}

func addUser(content kit.Value, out *kit.Out) {
	var typed []string
	for block := range content.Elements() {
		if block.Get("type").Is("tool_result") {
			addResult(block, out)
			continue
		}
		text := strings.TrimSpace(kit.Words(block))
		if strings.HasPrefix(text, "<system-reminder>") {
			out.Event(thread.Extra, "context", kit.Literal(text))
		} else {
			typed = append(typed, text)
		}
	}
	out.Said(thread.User, strings.Join(typed, "\n"))
}

func addResult(block kit.Value, out *kit.Out) {
	out.Result(block.Get("tool_use_id").Str(), func(e *thread.Event) {
		e.Tool.Result.Text, e.Tool.Result.Error = kit.Words(block.Get("content")), block.Get("is_error").IsTrue()
		if e.Tool.Action == thread.Shell {
			unwrapOutput(e.Tool)
		}
		tools.SetSeen(e.Tool, e.Tool.Result.Text)
	})
}

// unwrapOutput takes the exit code from the lines that the client puts around a command's output, and drops them.
func unwrapOutput(tool *thread.Tool) {
	const opening, closing = "Error: Command failed (exit code: ", "[Process exited with code "
	text := strings.TrimRight(tool.Result.Text, "\n")
	last := strings.LastIndexByte(text, '\n') + 1
	if !strings.HasPrefix(text[last:], closing) {
		return
	}
	tools.SetExitCode(tool, closing)
	text = text[:last]
	if tool.Result.Error && strings.HasPrefix(text, opening) {
		_, text, _ = strings.Cut(text, "\n")
	}
	tool.Result.Text = strings.TrimRight(text, "\n")
}
