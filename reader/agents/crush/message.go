package crush

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Read:   []string{"view"},
	Search: []string{"ls", "sourcegraph"},
	Spawn:  []string{"agent", "agentic_fetch"},
	Todo:   []string{"todos"},
}

// resumption opens the message with which the client carries on after a compaction.
const resumption = "The previous session was interrupted because it got too long"

func decodeRow(row kit.Value, out *kit.Out) {
	if !row.Get("parts").IsArray() {
		out.Damaged()
		return
	}
	out.Time, out.UUID = kit.FromMillis(row.Get("created_at").Int()*1000), row.Get("id")
	out.Latest(func(s *thread.Session) { s.Model = row.Get("model").Str() })
	var typed []string
	for part := range row.Get("parts").Objects() {
		switch kind, data := part.Get("type").Str(), part.Get("data"); {
		case kind == "text" && row.Get("is_summary_message").Int() != 0:
			out.Text(thread.Entry{Kind: thread.Compaction}, data.Get("text"))
		case kind == "text" && row.Get("role").Is("user"):
			typed = append(typed, data.Get("text").Str())
		case kind == "binary" || kind == "image_url":
			typed = append(typed, thread.Placeholder("attachment"))
		default:
			addPart(kind, data, out)
		}
	}
	if text := strings.Join(typed, "\n"); strings.HasPrefix(text, resumption) {
		out.Event(thread.Extra, "continuation", kit.Literal(text))
	} else {
		out.Said(thread.User, text)
	}
}

func addPart(kind string, data kit.Value, out *kit.Out) {
	switch kind {
	case "text":
		out.Text(thread.Entry{Kind: thread.Message, Role: thread.Assistant}, data.Get("text"))
	case "reasoning":
		out.Text(thread.Entry{Kind: thread.Thinking}, data.Get("thinking"))
	case "tool_call":
		id, name := data.Get("id").Str(), data.Get("name").Str()
		out.Call(id, name, toolNames.ActionOf(name), func(e *thread.Event) { e.Tool = toolNames.New(name, id, data.Get("input").Str()) })
	case "tool_result":
		out.Result(data.Get("tool_call_id").Str(), func(e *thread.Event) { setResult(e.Tool, data) }).Name = data.Get("name").Str()
	case "shell_command":
		out.Notice(thread.NoticeShell, data.Get("command"))
		out.Notice(thread.NoticeShellOutput, data.Get("output"))
	case "finish":
		addFinish(data, out)
	default:
		out.Unknown(cmp.Or(kind, "part"))
	}
}

func addFinish(finish kit.Value, out *kit.Out) {
	words := func(e *thread.Event) {
		e.Text = thread.JoinNonEmpty("\n", finish.Get("message").Str(), finish.Get("details").Str())
	}
	switch finish.Get("reason").Str() {
	case "error":
		out.Event(thread.Notice, thread.NoticeAPIError, words)
	case "canceled":
		out.Event(thread.Notice, thread.NoticeInterrupt, words)
	}
}

// exited matches the end of a failing command's result, which is not stored as an error.
var exited = kit.Pattern(`(?:^|\n)Exit code \d+\s*(?:<cwd>[^\n]*</cwd>\s*)?$`)

func setResult(tool *thread.Tool, data kit.Value) {
	const longestEnding = 4096
	text := data.Get("content").Str()
	tool.Result.Text, tool.Result.Error = text, data.Get("is_error").IsTrue()
	tool.Denied = tool.Result.Error && strings.HasPrefix(text, "User denied permission")
	if tool.Action == thread.Shell && exited().MatchString(text[max(len(text)-longestEnding, 0):]) {
		tools.SetExitCode(tool, "Exit code ")
	}
	tools.SetListing(tool, "|")
	if tool.Action == thread.Edit && len(tool.Files) == 1 {
		if before := kit.Parse(data.Get("metadata").Str()).Get("old_content"); before.IsString() {
			tool.Files[0].Before = new(before.Str())
		}
	}
}
