package cursor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// A piece is an event of one message, or a result in it. A result has the form of a call without
// input, which is how it is shown if no call waits for it.
type piece struct {
	thread.Event
	isResult bool
	unknown  string // the type, if it is not known
}

// piecesOf decodes a message of the CLI's database or a line of a transcript, which differ only in
// their names for things.
func piecesOf(message gjson.Result) (pieces []piece) {
	role, content := message.Get("role").Str, message.Get("message.content")
	if !content.Exists() {
		content = message.Get("content")
	}
	if role == "" {
		return sideRecord(message)
	}
	var texts []string
	flush := func() {
		for _, event := range textEvents(role, strings.Join(texts, "\n"), isSummary(message)) {
			pieces = append(pieces, piece{Event: event})
		}
		texts = nil
	}
	for _, part := range content.Array() {
		switch kind := part.Get("type").Str; {
		case part.Type == gjson.String || kind == "text":
			texts = append(texts, cmp.Or(part.Str, part.Get("text").Str))
		case kind == "image" || kind == "file":
			texts = append(texts, thread.Placeholder(kind))
		default:
			if role != "user" { // a prompt's wrappers may span its parts
				flush()
			}
			pieces = append(pieces, blockPieces(kind, part, message)...)
		}
	}
	flush()
	return pieces
}

func isSummary(message gjson.Result) bool {
	return message.Get("providerOptions.cursor.isSummary").Bool()
}

// sideRecord decodes a line without a role. The end of a turn is an event only if it failed.
func sideRecord(record gjson.Result) []piece {
	kind, cause := cmp.Or(record.Get("type").Str, "record"), record.Get("error").Str
	switch {
	case kind != "turn_ended":
		return []piece{{Event: thread.Event{Name: kind, Text: record.Raw}, unknown: kind}}
	case cause != "":
		return []piece{{Event: thread.Event{Kind: thread.Notice, Name: thread.NoticeAPIError, Text: cause}}}
	}
	return nil
}

// firstOf returns the first of an object's keys that has a value.
func firstOf(object gjson.Result, keys ...string) gjson.Result {
	for _, key := range keys {
		if value := object.Get(key); value.String() != "" {
			return value
		}
	}
	return gjson.Result{}
}

func blockPieces(kind string, part, message gjson.Result) []piece {
	call := func(input string) thread.Event {
		return newCall(firstOf(part, "toolName", "name").Str, firstOf(part, "toolCallId", "tool_use_id", "tool_call_id", "id").Str, input)
	}
	switch kind {
	case "reasoning", "thinking", "redacted-reasoning":
		if text := strings.TrimSpace(firstOf(part, "text", "thinking").Str); text != "" {
			return []piece{{Event: thread.Event{Kind: thread.Thinking, Text: text}}}
		}
		return nil
	case "tool-call", "tool_call", "tool_use":
		return []piece{{Event: call(firstOf(part, "args", "input", "arguments").String())}}
	case "tool-result", "tool_result":
		result := call("")
		outcome := message.Get("providerOptions.cursor.highLevelToolCallResult")
		refusal := outcome.Get("output.rejected")
		result.Tool.Denied, result.Tool.UserWords = refusal.IsObject(), refusal.Get("reason").Str
		failed := refusal.IsObject() || outcome.Get("isError").Bool() || firstOf(part, "isError", "is_error").Bool()
		result.Tool.Result = &thread.Result{Text: resultText(part), Error: failed}
		return []piece{{Event: result, isResult: true}}
	}
	kind = cmp.Or(kind, "block")
	return []piece{{Event: thread.Event{Name: kind, Text: thread.Placeholder(kind)}, unknown: kind}}
}

func newCall(name, id, input string) thread.Event {
	name = cmp.Or(name, "unknown")
	return thread.Event{Kind: thread.ToolCall, Name: name, Tool: tools.New(name, id, input)}
}

func resultText(part gjson.Result) string {
	result := part.Get("result")
	if result.Type == gjson.String {
		return result.Str
	}
	var texts []string
	for _, block := range firstOf(part, "experimental_content", "content").Array() {
		if kind := block.Get("type").Str; kind != "" && kind != "text" {
			texts = append(texts, thread.Placeholder(kind))
		} else {
			texts = append(texts, cmp.Or(block.Str, block.Get("text").Str))
		}
	}
	return cmp.Or(strings.Join(texts, "\n"), result.String())
}

// answer gives a call the outcome that a result piece holds.
func answer(call, outcome *thread.Tool) {
	call.Result, call.Denied, call.UserWords = outcome.Result, outcome.Denied, outcome.UserWords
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

const summaryMark = "[Previous conversation summary]"

func textEvents(role, text string, summary bool) []thread.Event {
	event := thread.Event{Name: role, Text: strings.TrimSpace(text)}
	switch {
	case event.Text == "":
	case role == "assistant":
		return replyEvents(event.Text)
	case role != "user":
	case summary || strings.HasPrefix(event.Text, summaryMark):
		event = thread.Event{Kind: thread.Compaction, Text: strings.TrimLeft(strings.TrimPrefix(event.Text, summaryMark), ": \r\n")}
	default:
		event = promptEvent(event.Text)
	}
	if event.Text == "" {
		return nil
	}
	return []thread.Event{event}
}

// replyEvents drops the mark that stands for hidden reasoning.
func replyEvents(text string) []thread.Event {
	for more := true; more; {
		text, more = strings.CutSuffix(strings.TrimSpace(text), "[REDACTED]")
	}
	if text == "" {
		return nil
	}
	return []thread.Event{{Kind: thread.Message, Role: thread.Assistant, Text: text}}
}

// promptEvent returns what the person typed in a message of the user's role, or an extra if the
// client wrote all of it.
func promptEvent(text string) thread.Event {
	event := thread.Event{Kind: thread.Message, Role: thread.User, Text: text}
	before, _, _ := strings.Cut(text, "<user_query>")
	if query, found := kit.Tagged(text, "user_query"); found {
		if image := thread.Placeholder("image"); !strings.Contains(query, image) {
			query += strings.Repeat(" "+image, strings.Count(text, image))
		}
		event.Text = strings.TrimSpace(query)
	} else if strings.HasPrefix(text, "<user_info>") {
		return thread.Event{Name: "user_info", Text: text}
	} else if _, rest, closed := strings.Cut(text, "</timestamp>"); closed && strings.HasPrefix(text, "<timestamp>") {
		event.Text = strings.TrimSpace(rest)
	}
	if start := strings.LastIndex(before, "<timestamp>"); start >= 0 {
		stamp, _ := kit.Tagged(before[start:], "timestamp")
		event.Time = parseStamp(stamp)
	}
	return event
}

// parseStamp reads a time such as "Monday, Jan 5, 2026, 3:04 PM (UTC+5:30)".
func parseStamp(stamp string) time.Time {
	clock, zone, _ := strings.Cut(strings.Join(strings.Fields(stamp), " "), " (UTC")
	hours, minutes, _ := strings.Cut(strings.TrimSuffix(zone, ")"), ":")
	offset, err := time.ParseDuration(cmp.Or(hours, "0") + "h" + cmp.Or(minutes, "0") + "m")
	for _, layout := range []string{"Monday, Jan 2, 2006, 3:04 PM", "Monday, January 2, 2006, 3:04 PM"} {
		if local, wrong := time.Parse(layout, clock); wrong == nil && err == nil {
			return kit.FromMillis(local.Add(-offset).UnixMilli())
		}
	}
	return time.Time{}
}

// promptIn returns the prompt among a message's pieces.
func promptIn(message gjson.Result) (thread.Event, bool) {
	if message.Get("role").Str == "user" {
		for _, p := range piecesOf(message) {
			if p.Role == thread.User {
				return p.Event, true
			}
		}
	}
	return thread.Event{}, false
}
