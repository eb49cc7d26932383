package cline

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// answers names, for the tools with which the model only speaks, the parameter that holds its words.
var answers = map[string]string{"attempt_completion": "result", "plan_mode_respond": "response"}

func decodeTaskMessage(message kit.Value, out *kit.Out) {
	out.Time = kit.FromMillis(message.Get("ts").Int())
	switch role := message.Get("role").Str(); {
	case message.Get("say").Exists():
		addAnswer(strings.TrimSuffix(message.Get("text").Str(), "HAS_CHANGES"), shownAnswer, out)
	case role == "assistant":
		addTaskReply(message, out)
	case role == "user":
		addTaskUser(message.Get("content"), out)
	default:
		out.Unknown(cmp.Or(role, "message"))
	}
}

func addAnswer(text, tag string, out *kit.Out) {
	text = strings.TrimSpace(text)
	if text != "" {
		answer := out.Message(thread.Assistant, kit.Literal(text))
		answer.Tag, answer.Number = tag, kit.Fingerprint(text)
	}
}

func addTaskReply(message kit.Value, out *kit.Out) {
	model := message.Get("modelInfo", "modelId").Str()
	out.Latest(func(s *thread.Session) { s.Model = model })
	if tokens := message.Get("metrics", "tokens"); tokens.IsObject() {
		out.Usage(func() thread.Usage {
			return kit.WithoutCached(thread.Usage{
				Model: model, Cost: message.Get("metrics", "cost").Float(),
				Input: tokens.Get("prompt").Int(), Output: tokens.Get("completion").Int(), CacheRead: tokens.Get("cached").Int(),
			})
		})
	}
	for block := range message.Get("content").Elements() {
		switch kind := block.Get("type").Str(); {
		case kind == "tool_use":
			addTaskCall(block.Get("id").Str(), block.Get("name").Str(), block.Get("input").Raw(), out)
		case kind == "text" || block.IsString():
			text, name, input := cutXMLCall(kit.Words(block))
			out.Said(thread.Assistant, text)
			if name != "" {
				addTaskCall(name, name, input, out) // its result names only the tool
			}
		default:
			out.Reply(block)
		}
	}
}

func addTaskCall(id, name, input string, out *kit.Out) {
	switch parameter, speaks := answers[name]; {
	case speaks:
		addAnswer(gjson.Get(input, parameter).Str, calledAnswer, out)
	case name == "summarize_task" || name == "condense":
		out.Event(thread.Compaction, "", kit.Literal(gjson.Get(input, "context").Str))
	default:
		addCall(id, name, func() string { return input }, out)
	}
}

var resultHeading = kit.Pattern(`(?s)^\[([a-z_]+)(?: [^\n].*?)?\] Result:\n?`)

func addTaskUser(content kit.Value, out *kit.Out) {
	heading := "" // of a result whose text is the next block
	for block := range content.Elements() {
		id, text := block.Get("tool_use_id").Str(), heading+kit.Words(block)
		if id != "" {
			text = kit.Words(block.Get("content"))
		}
		heading = ""
		name, body := "", text
		if match := resultHeading().FindStringSubmatch(text); match != nil {
			name, body = match[1], text[len(match[0]):]
		}
		switch {
		case name != "" && body == "" && id == "":
			heading = text
		case name == "" && id == "", answers[name] != "":
			addTaskText(body, out)
		default:
			out.Result(cmp.Or(id, name), func(e *thread.Event) { setTaskResult(e.Tool, body) }).Name = name
		}
	}
}

// addTaskText adds a block as a prompt if it wraps the person's words, and else as an extra.
func addTaskText(text string, out *kit.Out) {
	text = strings.TrimSpace(text)
	if words := personsWords(text); words != "" && !kit.HasAnyPrefix(text, "<environment_details>", "#") {
		out.Message(thread.User, kit.Literal(words))
		if _, attached, found := strings.Cut(text, "\n<file_content "); found {
			out.Event(thread.Extra, "attachment", kit.Literal("<file_content "+attached))
		}
	} else if text != "" {
		out.Event(thread.Extra, "context", kit.Literal(text))
	}
}

var personsTag = kit.Pattern(`<(task|user_message|feedback|answer)>`)

func personsWords(text string) string {
	tag := personsTag().FindStringSubmatch(text)
	if tag == nil {
		return ""
	}
	text, _, _ = strings.Cut(text, "\n<file_content ")
	words, _ := kit.Tagged(text, tag[1])
	return words
}

const toolFailed = "The tool execution failed"

func setTaskResult(tool *thread.Tool, text string) {
	tool.Denied = strings.HasPrefix(text, "The user denied this operation")
	tool.Result.Text = text
	tool.Result.Error = tool.Denied || kit.HasAnyPrefix(text, toolFailed, "Command failed with exit code")
	if tool.Result.Error {
		tools.SetExitCode(tool, "Command failed with exit code ")
	}
	if reason, tagged := kit.Tagged(text, "error"); tagged && strings.HasPrefix(text, toolFailed) {
		tool.Result.Text = reason
	}
	if tool.Denied || tool.Action == thread.Ask {
		tool.UserWords = personsWords(text)
	}
	tools.SetListing(tool, " | ")
}
