package vscode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// A turn adds the events of one request.
type turn struct {
	out    *kit.Out
	id     string // empty if it is only a counter
	undone bool
	added  int
}

var (
	asPrompt = thread.Entry{Kind: thread.Message, Role: thread.User}
	asReply  = thread.Entry{Kind: thread.Message, Role: thread.Assistant}
)

func asNotice(name string) thread.Entry { return thread.Entry{Kind: thread.Notice, Name: name} }

// decode takes the records of chat.give.
func decode(record kit.Value, out *kit.Out) {
	for key, value := range record.Fields() {
		switch key {
		case "chat":
			out.First(func(s *thread.Session) {
				s.Title = cmp.Or(value.Get("customTitle").Str(), value.Get("computedTitle").Str())
				s.Mode = value.Get("inputState", "mode", "id").Str()
				s.Created = kit.FromMillis(value.Get("creationDate").Int())
				s.LastActivity = kit.FromMillis(value.Get("lastMessageDate").Int())
			})
		case "unknown":
			out.Unknown(value.Str())
		default:
			t := turn{out: out, undone: key == "undone"}
			t.decode(value)
		}
	}
}

func (t *turn) decode(request kit.Value) {
	const shortestUnique = 32
	if id := request.Get("requestId").Str(); len(id) >= shortestUnique {
		t.id = id
	}
	out, result := t.out, request.Get("result")
	out.Spoken, out.Time = true, kit.FromMillis(request.Get("timestamp").Int())
	out.Latest(func(s *thread.Session) {
		s.Model, s.Mode = modelOf(request), request.Get("modeInfo", "modeId").Str()
		s.LastActivity = kit.Later(out.Time, kit.FromMillis(request.Get("modelState", "completedAt").Int()))
	})
	opening := asPrompt
	switch {
	case request.Get("isSystemInitiated").IsTrue():
		opening = asNotice(thread.NoticeNotification)
	case !request.Get("confirmation").IsBlank(): // the client's words for a button that was pressed
		opening = asNotice(thread.NoticeCommand)
	}
	t.say("", opening, promptOf(request))
	t.addReply(request.Get("response"), result.Get("metadata"))
	t.addEnding(request)
	t.addUsage(request)
}

// add adds an event to the thread of an agent.
func (t *turn) add(agent string, entry thread.Entry, fill kit.Fill) *kit.Item {
	t.added++
	uuid := t.id
	if uuid != "" && t.added > 1 { // parts have no ids of their own, and one reply can say the same thing twice
		uuid += "/" + strconv.Itoa(t.added)
	}
	t.out.Agent = agent
	item := t.out.Event(entry.Kind, entry.Name, func(e *thread.Event) {
		e.UUID = uuid
		fill(e)
	})
	t.out.Agent = ""
	item.Role, item.Action, item.MayFail, item.Abandoned = entry.Role, entry.Action, entry.MayFail, t.undone
	return item
}

// say is add for a text, which is left out if it is blank.
func (t *turn) say(agent string, entry thread.Entry, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		t.add(agent, entry, kit.Literal(text))
	}
}

func promptOf(request kit.Value) string {
	message := request.Get("message")
	text := cmp.Or(message.Str(), message.Get("text").Str())
	for variable := range request.Get("variableData", "variables").Objects() {
		if variable.Get("kind").Is("image") {
			text += " " + thread.Placeholder("image")
		}
	}
	return text
}

func modelOf(request kit.Value) string {
	model := strings.TrimPrefix(request.Get("modelId").Str(), "copilot/")
	if model == "" || model == "auto" {
		return cmp.Or(request.Get("result", "metadata", "resolvedModel").Str(), model)
	}
	return model
}

func (t *turn) addEnding(request kit.Value) {
	const cancelled = 2
	failure := request.Get("result", "errorDetails", "message").Str()
	if request.Get("isCanceled").IsTrue() || request.Get("modelState", "value").Int() == cancelled {
		t.say("", asNotice(thread.NoticeInterrupt), cmp.Or(failure, thread.Placeholder("cancelled")))
	} else {
		t.say("", asNotice(thread.NoticeAPIError), failure)
	}
	metadata := request.Get("result", "metadata")
	for _, summary := range append(slices.Collect(metadata.Get("summaries").Objects()), metadata.Get("summary")) {
		if text := summary.Get("text"); !text.IsBlank() {
			t.add("", thread.Entry{Kind: thread.Compaction}, kit.Trimmed(text)).Number = kit.Fingerprint(text.Str())
		}
	}
}

// dropRepeatedSummaries leaves a compaction to the first request that holds it.
func dropRepeatedSummaries(sk *kit.Skeleton) error {
	var last int64
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Kind != thread.Compaction:
		case item.Number == last:
			item.Drop()
		default:
			last = item.Number
		}
	}
	return nil
}

// addUsage counts one of the forms that a request may have its tokens in, the newest first.
func (t *turn) addUsage(request kit.Value) {
	result := request.Get("result")
	usage := thread.Usage{Key: t.id, Model: modelOf(request)}
	for _, counts := range [...]kit.Value{request, result.Get("metadata"), result.Get("usage")} {
		usage.Input = cmp.Or(usage.Input, counts.Get("promptTokens").Int())
		usage.Output = cmp.Or(usage.Output, counts.Get("completionTokens").Int(), counts.Get("outputTokens").Int())
	}
	if usage.Input+usage.Output > 0 {
		t.out.Usage(func() thread.Usage { return usage })
	}
}
