package cursor

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

const userBubble = 1

// recordedTime reads a time that is ISO text or milliseconds.
func recordedTime(value gjson.Result) time.Time {
	return cmp.Or(kit.ParseTime(value.Str), kit.FromMillis(value.Int()))
}

// bubbleUUID returns a bubble's id if it is long enough to be unique among chats.
func bubbleUUID(bubble gjson.Result) string {
	if id := bubble.Get("bubbleId").Str; len(id) >= 32 {
		return id
	}
	return ""
}

// bubbleEvents decodes one bubble of the editor, given its header.
func bubbleEvents(bubble, header gjson.Result) (events []thread.Event) {
	add := func(event thread.Event) {
		if event.Text = strings.TrimSpace(event.Text); event.Text != "" || event.Tool != nil {
			event.Time, event.UUID = recordedTime(bubble.Get("createdAt")), bubbleUUID(bubble)
			events = append(events, event)
		}
	}
	text := bubble.Get("text").Str
	if cmp.Or(bubble.Get("type").Int(), header.Get("type").Int()) == userBubble {
		text += strings.Repeat(" "+thread.Placeholder("image"), len(bubble.Get("images").Array()))
		add(thread.Event{Kind: thread.Message, Role: thread.User, Text: text})
		return events
	}
	add(thread.Event{Kind: thread.Thinking, Text: bubble.Get("thinking.text").Str})
	add(thread.Event{Kind: thread.Message, Role: thread.Assistant, Text: text})
	if data := bubble.Get("toolFormerData"); firstOf(data, "name", "rawArgs", "params", "result").Exists() {
		add(bubbleCall(data))
	}
	return events
}

func bubbleCall(data gjson.Result) thread.Event {
	name, id := data.Get("name").Str, data.Get("toolCallId").Str
	call := newCall(name, id, firstOf(data, "rawArgs", "params").String())
	tool := call.Tool
	// The model's own arguments can be cut or empty where the editor's reading of them is whole.
	if params := data.Get("params").String(); params != "" && len(tool.Files) == 0 && tool.Command == "" {
		if parsed := newCall(name, id, params).Tool; len(parsed.Files) > 0 || parsed.Command != "" || string(tool.Input) == "{}" {
			call.Tool, tool = parsed, parsed
		}
	}

	status, result, cause := data.Get("status").Str, data.Get("result").String(), data.Get("error").String()
	fields := validJSON([]byte(result))
	tool.Denied = fields.Get("rejected").Bool() || data.Get("userDecision").Str == "rejected"
	code := int(firstOf(fields, "exitCode", "exitCodeV2").Int())
	failed := status == "error" || status == "failed" || tool.Denied || code != 0
	if result == "" && cause == "" && !failed {
		return call
	}
	text := cmp.Or(firstOf(fields, "contents", "output").Str, fields.Str, result)
	if cause != "" {
		text = strings.TrimSpace(text + "\n" + cmp.Or(firstOf(validJSON([]byte(cause)), "clientVisibleErrorMessage", "modelVisibleErrorMessage").Str, cause))
	}
	tool.Result = &thread.Result{Text: text, Error: failed, ExitCode: code}
	if contents := fields.Get("contents"); tool.Action == thread.Read && len(tool.Files) == 1 && contents.Type == gjson.String {
		tool.Files[0].Content, tool.Files[0].Partial = &contents.Str, true
	}
	if tool.Action == thread.Ask && !failed {
		tool.UserWords = text
	}
	return call
}
