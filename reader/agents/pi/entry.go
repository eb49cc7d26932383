package pi

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{Search: []string{"find", "ls"}}

func decode(entry kit.Value, out *kit.Out) {
	kind := entry.Get("type").Str()
	out.Time = entry.Get("timestamp").Time()
	if kind == "session" {
		out.First(func(s *thread.Session) {
			s.Project = entry.Get("cwd").Str()
			if original := entry.Get("parentSession").Str(); original != "" {
				s.ForkedFrom = idOf(original)
			}
		})
		return
	}
	out.UUID = entry.Get("id")
	out.Key = out.UUID.Str()
	if out.Key != "" {
		out.Mark(node).ID = entry.Get("parentId").Str()
	}
	switch kind {
	case "message":
		addMessage(entry.Get("message"), out)
	case "compaction":
		out.Event(thread.Compaction, "", kit.Trimmed(entry.Get("summary")))
		addUsage(entry, out)
	case "branch_summary":
		out.Event(thread.Notice, kind, func(e *thread.Event) { e.Text = branchSummary(entry.Get("summary").Str()) })
		addUsage(entry, out)
	case "usage":
		addUsage(entry, out)
	case "session_info":
		out.Latest(func(s *thread.Session) { s.Title = cmp.Or(entry.Get("name").Str(), clearedTitle) })
	case "custom_message":
		addCustom(entry, out)
	case "model_change", "thinking_level_change":
	case "custom", "label", "context_edit":
		out.Extra(kind, entry)
	default:
		out.Unknown(cmp.Or(kind, "entry"))
	}
}

// branchSummary drops the paragraph with which the client opens the summary of a branch that was left.
func branchSummary(text string) string {
	if _, summary, found := strings.Cut(text, "\n\n"); found && strings.HasPrefix(text, "The user explored a different") {
		text = summary
	}
	return strings.TrimSpace(text)
}

func addMessage(message kit.Value, out *kit.Out) {
	switch role := message.Get("role").Str(); role {
	case "user":
		addPrompt(kit.Words(message.Get("content")), out)
	case "assistant":
		addReply(message, out)
	case "toolResult":
		addResult(message, out)
	case "bashExecution":
		out.Notice(thread.NoticeShell, message.Get("command"))
		out.Notice(thread.NoticeShellOutput, message.Get("output"))
	case "custom", "hookMessage":
		addCustom(message, out)
	case "system":
		out.Extra(role, message)
	default:
		out.Unknown(cmp.Or(role, "message"))
	}
}

// attached matches a skill or a file that the client puts in front of the typed words.
var attached = kit.Pattern(`(?s)^\s*(?:<skill name=".*?</skill>|<file name=".*?</file>)`)

func addPrompt(text string, out *kit.Out) {
	if attached().MatchString(text) {
		for block := attached().FindString(text); block != ""; block = attached().FindString(text) {
			out.Event(thread.Extra, "attachment", kit.Literal(strings.TrimSpace(block)))
			text = text[len(block):]
		}
		text = cmp.Or(strings.TrimSpace(text), thread.Placeholder("attachment"))
	}
	out.Said(thread.User, text)
}

func addReply(reply kit.Value, out *kit.Out) {
	out.Latest(func(s *thread.Session) { s.Model = reply.Get("model").Str() })
	addUsage(reply, out)
	for block := range reply.Get("content").Elements() {
		if block.Get("type").Is("toolCall") {
			out.ToolCall(block.Get("id").Str(), block.Get("name").Str(), block.Get("arguments"))
		} else {
			out.Reply(block)
		}
	}
	switch reply.Get("stopReason").Str() {
	case "error":
		out.Event(thread.Notice, thread.NoticeAPIError, kit.Trimmed(reply.Get("errorMessage")))
	case "aborted":
		out.Event(thread.Notice, thread.NoticeInterrupt, kit.Trimmed(reply.Get("errorMessage")))
	}
}

func addResult(message kit.Value, out *kit.Out) {
	failed := message.Get("isError").IsTrue()
	result := out.Result(message.Get("toolCallId").Str(), func(e *thread.Event) {
		e.Tool.Result.Text, e.Tool.Result.Error = kit.Words(message.Get("content")), failed
		if failed {
			tools.SetExitCode(e.Tool, "Command exited with code ")
		}
		tools.SetSeen(e.Tool, e.Tool.Result.Text)
	})
	result.Name, result.MayFail = message.Get("toolName").Str(), failed
}

// addCustom adds an extension's text, which is a notice if the person saw it.
func addCustom(message kit.Value, out *kit.Out) {
	kind := thread.Extra
	if message.Get("display").IsTrue() {
		kind = thread.Notice
	}
	out.Event(kind, "extension", func(e *thread.Event) { e.Text = strings.TrimSpace(kit.Words(message.Get("content"))) })
}

func addUsage(holder kit.Value, out *kit.Out) {
	usage := holder.Get("usage")
	if usage.Get("input").Int()+usage.Get("output").Int()+usage.Get("cacheRead").Int() == 0 {
		return
	}
	out.Usage(func() thread.Usage {
		return thread.Usage{
			Key:   out.Key + "@" + out.Time.String(), // an id is unique only within its file
			Model: holder.Get("model").Str(), Cost: usage.Get("cost", "total").Float(),
			Input: usage.Get("input").Int(), Output: usage.Get("output").Int(),
			CacheRead: usage.Get("cacheRead").Int(), CacheWrite: usage.Get("cacheWrite").Int(),
		}
	})
}
