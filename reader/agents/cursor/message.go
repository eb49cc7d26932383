package cursor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = tools.Table{
	Read:  []string{"ReadFile", "read_file_v2"},
	Edit:  []string{"StrReplace", "ApplyPatch", "Delete", "edit_file_v2", "search_replace"},
	Shell: []string{"run_terminal_cmd", "run_terminal_command_v2"},
	Search: []string{
		"LS", "rg", "SemanticSearch", "codebase_search", "file_search", "glob_file_search", "grep_search", "list_dir_v2",
		"ripgrep_raw_search",
	},
	Spawn: []string{"task_v2"},
	Plan:  []string{"CreatePlan", "create_plan"},
	Ask:   []string{"AskQuestion", "ask_question"},
}

// decodeMessage reads a message of the CLI's database or a line of a transcript, which differ only
// in their names for things.
func decodeMessage(message kit.Value, out *kit.Out) {
	role, content := message.Get("role").Str(), message.Get("message", "content")
	if role == "" {
		decodeSideRecord(message, out)
		return
	}
	if !content.Exists() {
		content = message.Get("content")
	}
	var texts []kit.Value
	for part := range content.Elements() {
		kind := part.Get("type").Str()
		if part.IsString() || kind == "text" || kind == "image" || kind == "file" {
			texts = append(texts, part)
			continue
		}
		if role != "user" { // a prompt's wrappers may span its parts
			addText(out, role, texts, false)
			texts = nil
		}
		addBlock(out, kind, part, message)
	}
	addText(out, role, texts, isSummary(message))
}

func isSummary(message kit.Value) bool {
	return message.Get("providerOptions", "cursor", "isSummary").IsTrue()
}

// isPreamble reports whether a message is the context that the client puts in front of a chat.
func isPreamble(record string) bool {
	role := gjson.Get(record, "role").Str
	if role != "user" {
		return role == "system"
	}
	message := kit.Parse(record)
	text := joinTexts(slices.Collect(message.Get("content").Elements()))
	return userEvent(text, isSummary(message)).Name == "user_info"
}

// decodeSideRecord reads a line without a role. The end of a turn is an event only if it failed.
func decodeSideRecord(record kit.Value, out *kit.Out) {
	if addGap(record, out) {
		return
	}
	kind, cause := cmp.Or(record.Get("type").Str(), "record"), record.Get("error").Str()
	switch {
	case kind != "turn_ended":
		out.Unknown(kind)
		out.Event(thread.Extra, kind, func(e *thread.Event) { e.Text = record.Raw() })
	case cause == "":
	case strings.HasPrefix(cause, "User aborted") || record.Get("status").Is("aborted"):
		out.Event(thread.Notice, thread.NoticeInterrupt, kit.Literal(cause))
	default:
		out.Event(thread.Notice, thread.NoticeAPIError, kit.Literal(cause))
	}
}

// joinTexts returns the text of strings, text blocks and the placeholders of other blocks.
func joinTexts(parts []kit.Value) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		if kind := part.Get("type").Str(); kind != "" && kind != "text" {
			texts[i] = thread.Placeholder(kind)
		} else {
			texts[i] = cmp.Or(part.Str(), part.Get("text").Str())
		}
	}
	return strings.Join(texts, "\n")
}

// addText adds the event that consecutive parts of a message make, unless it has no text.
func addText(out *kit.Out, role string, parts []kit.Value, summary bool) {
	event := thread.Event{Name: role, Text: strings.TrimSpace(joinTexts(parts))}
	switch role {
	case "user":
		event = userEvent(event.Text, summary)
	case "assistant":
		event = thread.Event{Kind: thread.Message, Role: thread.Assistant, Text: withoutRedacted(event.Text)}
	}
	if event.Text != "" {
		out.Time = event.Time
		addEvent(out, event)
	}
}

func addEvent(out *kit.Out, event thread.Event) {
	out.Event(event.Kind, event.Name, func(e *thread.Event) {
		e.Text, e.Task, e.Status = event.Text, event.Task, event.Status
	}).Role = event.Role
}

// withoutRedacted drops the mark that stands for hidden reasoning.
func withoutRedacted(text string) string {
	for more := true; more; {
		text, more = strings.CutSuffix(strings.TrimSpace(text), "[REDACTED]")
	}
	return text
}

// firstOf returns the first of an object's keys that has a value.
func firstOf(object kit.Value, keys ...string) kit.Value {
	for _, key := range keys {
		if value := object.Get(key); value.Exists() && (!value.IsString() || value.Size() > 0) {
			return value
		}
	}
	return kit.Value{}
}

func addBlock(out *kit.Out, kind string, part, message kit.Value) {
	name, id := firstOf(part, "toolName", "name").Str(), firstOf(part, "toolCallId", "tool_use_id", "tool_call_id", "id").Str()
	switch kind {
	case "reasoning", "thinking", "redacted-reasoning":
		if text := firstOf(part, "text", "thinking"); !text.IsBlank() {
			out.Event(thread.Thinking, "", kit.Trimmed(text))
		}
	case "tool-call", "tool_call", "tool_use":
		out.Call(id, name, toolNames.ActionOf(name), func(e *thread.Event) {
			e.Tool = toolNames.New(name, id, firstOf(part, "args", "input", "arguments").Text())
		})
	case "tool-result", "tool_result":
		outcome := message.Get("providerOptions", "cursor", "highLevelToolCallResult")
		refusal := outcome.Get("output", "rejected")
		failed := refusal.IsObject() || outcome.Get("isError").IsTrue() || firstOf(part, "isError", "is_error").IsTrue()
		result := out.Result(id, func(e *thread.Event) {
			e.Tool.Denied, e.Tool.UserWords = refusal.IsObject(), refusal.Get("reason").Str()
			e.Tool.Result.Text, e.Tool.Result.Error = resultText(part), failed
			readResult(e.Tool)
		})
		result.Name, result.MayFail = name, failed
	default:
		kind = cmp.Or(kind, "block")
		out.Unknown(kind)
		out.Event(thread.Extra, kind, kit.Literal(thread.Placeholder(kind)))
	}
}

func resultText(part kit.Value) string {
	result := part.Get("result")
	if result.IsString() {
		return result.Str()
	}
	return cmp.Or(joinTexts(slices.Collect(firstOf(part, "experimental_content", "content").Elements())), result.Text())
}

// readResult adds to a call what only the text of its result says.
func readResult(call *thread.Tool) {
	result := call.Result
	if call.Action == thread.Shell {
		_, _ = fmt.Sscanf(result.Text, "Exit code: %d", &result.ExitCode) // most results have none
		result.Error = result.Error || result.ExitCode != 0
	}
	if call.Action == thread.Ask && !result.Error {
		call.UserWords = result.Text
	}
	tools.SetListing(call, "|")
}

// fixMessages pairs results with calls. One that answers none is shown as a call without input.
func fixMessages(sk *kit.Skeleton) error {
	var waiting []*kit.Item
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.IsPrompt():
			waiting = nil
		case item.IsCall():
			waiting = append(waiting, item)
		case item.Part == kit.IsResult:
			call := item
			if at := answered(waiting, item); at >= 0 {
				call = waiting[at]
				waiting = slices.Delete(waiting, at, at+1)
				call.Join(item)
			} else {
				call.Part, call.Kind, call.Name = kit.IsEvent, thread.ToolCall, cmp.Or(item.Name, "unknown")
				call.Action = toolNames.ActionOf(call.Name)
			}
			call.MayFail = call.MayFail || call.Action == thread.Shell
		}
	}
	return markGaps(sk)
}

// answered returns the position of the call with a result's id, or where either has none of the oldest
// of its tool. One without a name too answers the latest message, since most calls never get a result.
func answered(waiting []*kit.Item, result *kit.Item) int {
	return slices.IndexFunc(waiting, func(call *kit.Item) bool {
		if call.ID != "" && result.ID != "" {
			return call.ID == result.ID
		}
		return call.Name == result.Name || result.Name == "" && call.SameRecord(waiting[len(waiting)-1])
	})
}
