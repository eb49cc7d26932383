package vscode

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

// threads holds the events of a chat, by the id of their subagent.
type threads struct {
	events  map[string][]thread.Event
	agents  []thread.Subagent
	usage   []thread.Usage
	unknown thread.Counts
	summary string       // the last compaction
	shared  thread.Event // what the events of the current request have in common
	added   int          // how many it has
}

func convert(c *chat, path string) *threads {
	t := &threads{events: map[string][]thread.Event{}, unknown: maps.Clone(c.unknown)}
	for _, r := range c.requests {
		t.added, t.shared = 0, thread.Event{
			UUID: r.get("requestId").Str, Time: kit.FromMillis(r.get("timestamp").Int()),
			Origin: thread.Origin{Path: path, Line: r.line}, Abandoned: r.undone(),
		}
		if len(t.shared.UUID) < 32 { // a counter
			t.shared.UUID = ""
		}
		result := r.get("result")
		if r.get("isSystemInitiated").Bool() {
			t.add("", thread.Event{Kind: thread.Notice, Name: thread.NoticeNotification, Text: promptOf(r.node)})
		} else {
			t.say("", thread.User, promptOf(r.node))
		}
		t.addReply(r.get("response"), result.Get("metadata"))
		t.addEnding(r, result)
		t.addUsage(r, result)
	}
	return t
}

// add appends an event to a thread, unless it is empty.
func (t *threads) add(agent string, e thread.Event) {
	if e.Text = strings.TrimSpace(e.Text); e.Text != "" || e.Tool != nil {
		e.UUID, e.Time, e.Origin, e.Abandoned = t.shared.UUID, t.shared.Time, t.shared.Origin, t.shared.Abandoned
		// Parts have no ids of their own, and one reply can say the same thing twice.
		if t.added++; e.UUID != "" && t.added > 1 {
			e.UUID += "/" + strconv.Itoa(t.added)
		}
		t.events[agent] = append(t.events[agent], e)
	}
}

func (t *threads) say(agent string, role thread.Role, text string) {
	t.add(agent, thread.Event{Kind: thread.Message, Role: role, Text: text})
}

func promptOf(request *node) string {
	message := request.get("message")
	text := cmp.Or(message.Str, message.Get("text").Str)
	for _, variable := range request.get("variableData").Get("variables").Array() {
		if variable.Get("kind").Str == "image" {
			text += " " + thread.Placeholder("image")
		}
	}
	return strings.TrimSpace(text)
}

func modelOf(request *node) string { return strings.TrimPrefix(request.get("modelId").Str, "copilot/") }

func (t *threads) addEnding(r *request, result gjson.Result) {
	const cancelled = 2
	failure := result.Get("errorDetails.message").Str
	if r.get("isCanceled").Bool() || r.get("modelState").Get("value").Int() == cancelled {
		t.add("", thread.Event{Kind: thread.Notice, Name: thread.NoticeInterrupt, Text: cmp.Or(failure, thread.Placeholder("cancelled"))})
	} else {
		t.add("", thread.Event{Kind: thread.Notice, Name: thread.NoticeAPIError, Text: failure})
	}
	for _, summary := range append(result.Get("metadata.summaries").Array(), result.Get("metadata.summary")) {
		if text := summary.Get("text").Str; text != "" && text != t.summary {
			t.summary = text
			t.add("", thread.Event{Kind: thread.Compaction, Text: text})
		}
	}
}

func (t *threads) addUsage(r *request, result gjson.Result) {
	usage := thread.Usage{
		Key: t.shared.UUID, Model: modelOf(r.node), Time: t.shared.Time,
		Input:  cmp.Or(result.Get("metadata.promptTokens").Int(), result.Get("usage.promptTokens").Int()),
		Output: cmp.Or(result.Get("metadata.outputTokens").Int(), result.Get("usage.completionTokens").Int()),
	}
	if usage.Input+usage.Output > 0 {
		t.usage = append(t.usage, usage)
	}
}
