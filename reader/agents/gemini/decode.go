package gemini

import (
	"cmp"
	"strings"
	"time"

	"clew/reader/kit"
	"clew/thread"
)

// The marks. That of a message comes before its items, and has the fingerprint of its text.
const (
	markMessage = "message"
	markKept    = "kept"    // a prompt in $set.messages
	markContext = "context" // a $set.messages begins
	markRewind  = "rewind"
)

// An item's Number names its slot, which is the same in each copy of its message.
const (
	contextSlot = iota
	thinkingSlot
	textSlot
	usageSlot
	firstCallSlot
)

const snapshotTag = "state_snapshot"

func decode(record kit.Value, out *kit.Out) {
	_, isLog := out.Session.Records.(kit.Lines)
	switch {
	case !record.Get("type").IsBlank():
		decodeMessage(record, out)
	case record.Get("$set").IsObject():
		setTitle(record.Get("$set"), out)
		decodeContext(record.Get("$set", "messages"), out)
	case !record.Get("$rewindTo").IsBlank():
		out.Key = record.Get("$rewindTo").Str()
		out.Mark(markRewind)
	case !record.Get("sessionId").IsBlank():
		decodeHeader(record, out)
	case isLog:
		out.Spoken = true
		out.Mark(markMessage)
		out.Unknown("(untyped)")
		out.Event(thread.Extra, "unknown", rawText(record))
	}
}

func rawText(record kit.Value) kit.Fill {
	return func(e *thread.Event) { e.Text = cmp.Or(textOf(record.Get("content")), record.Raw()) }
}

func decodeHeader(header kit.Value, out *kit.Out) {
	out.First(func(s *thread.Session) { s.Created = header.Get("startTime").Time() })
	setTitle(header, out)
}

func setTitle(fields kit.Value, out *kit.Out) {
	if !fileOf(out.Session).subagent { // a subagent's summary is its result
		out.Latest(func(s *thread.Session) { s.Title = strings.TrimSpace(fields.Get("summary").Str()) })
	}
}

// begin makes the items that follow those of a message.
func begin(message kit.Value, out *kit.Out) {
	const shortestUnique = 32
	id := message.Get("id")
	out.Key, out.Time, out.UUID = id.Str(), message.Get("timestamp").Time(), kit.Value{}
	if id.Size() >= shortestUnique {
		out.UUID = id
	}
}

// addText adds the event of a slot, unless its text is empty.
func addText(slot int64, entry thread.Entry, text string, out *kit.Out) {
	if text != "" {
		item := out.Event(entry.Kind, entry.Name, kit.Literal(text))
		item.Role, item.Number = entry.Role, slot
	}
}

func addSummary(text string, out *kit.Out) {
	summary, _ := kit.Tagged(text, snapshotTag)
	out.Event(thread.Compaction, "", kit.Literal(summary)).Number = textSlot
}

func decodeMessage(message kit.Value, out *kit.Out) {
	begin(message, out)
	switch kind := message.Get("type").Str(); kind {
	case "user":
		decodePrompt(message, out)
	case "gemini":
		decodeReply(message, out)
	case "info", "warning", "error":
		out.Mark(markMessage)
		text := textOf(message.Get("content"))
		addText(textSlot, noticeOf(kind, text), text, out)
		return
	default:
		out.Spoken = true
		out.Mark(markMessage)
		out.Unknown(kind)
		out.Event(thread.Extra, kind, rawText(message)).Number = textSlot
	}
	out.Latest(func(s *thread.Session) { s.LastActivity = out.Time })
}

func noticeOf(kind, text string) thread.Entry {
	switch {
	case kind == "error":
		return thread.Entry{Kind: thread.Notice, Name: thread.NoticeAPIError}
	case text == "Request cancelled." || text == "User cancelled the request.":
		return thread.Entry{Kind: thread.Notice, Name: thread.NoticeInterrupt}
	}
	return thread.Entry{Name: kind}
}

func decodePrompt(message kit.Value, out *kit.Out) {
	p := splitPrompt(message)
	out.Mark(markMessage).Number = kit.Fingerprint(p.sent)
	out.Spoken = out.Spoken || p.typed != ""
	if strings.HasPrefix(p.typed, "<"+snapshotTag+">") && strings.HasSuffix(p.typed, "</"+snapshotTag+">") {
		addSummary(p.typed, out)
	} else {
		addText(textSlot, thread.Entry{Kind: thread.Message, Role: thread.User}, p.typed, out)
	}
	addText(contextSlot, thread.Entry{Name: "context"}, p.added, out)
}

func decodeReply(message kit.Value, out *kit.Out) {
	text, thinking := splitReply(message)
	out.Mark(markMessage)
	out.Spoken = true
	out.Latest(func(s *thread.Session) { s.Model = message.Get("model").Str() })
	addText(thinkingSlot, thread.Entry{Kind: thread.Thinking}, thinking, out)
	addText(textSlot, thread.Entry{Kind: thread.Message, Role: thread.Assistant}, text, out)
	slot := int64(firstCallSlot)
	for call := range message.Get("toolCalls").Objects() {
		addCall(call, out).Number = slot
		slot++
	}
	if tokens := message.Get("tokens"); tokens.IsObject() {
		out.Usage(func() thread.Usage {
			cached := tokens.Get("cached").Int()
			return thread.Usage{
				Key: out.UUID.Str(), Model: message.Get("model").Str(), CacheRead: cached,
				Input:  max(tokens.Get("input").Int()-cached, 0) + tokens.Get("tool").Int(),
				Output: tokens.Get("output").Int() + tokens.Get("thoughts").Int(),
			}
		}).Number = usageSlot
	}
}

func addCall(call kit.Value, out *kit.Out) *kit.Item {
	out.First(func(s *thread.Session) {
		if s.Project == "" && out.Session.Known.Project == "" {
			s.Project = projectInCall(call, fileOf(out.Session).projectHash)
		}
	})
	name := call.Get("name").Str()
	item := out.Call(call.Get("id").Str(), name, toolNames.ActionOf(name), func(e *thread.Event) {
		e.Tool = newTool(e.Name, call.JSON(), out.Detail)
	})
	item.MayFail, item.Subagent = true, call.Get("agentId").Str()
	return item
}

// decodeContext adds the summary in a $set.messages: the first prompt if it has a snapshot anywhere, or
// else the first that opens with one. The rest are kept messages, which may only speak of the tag.
func decodeContext(messages kit.Value, out *kit.Out) {
	if !messages.IsArray() {
		return
	}
	out.Mark(markContext)
	leading, summarised := true, false
	for message := range messages.Objects() {
		if !message.Get("type").Is("user") {
			continue
		}
		begin(message, out)
		p := splitPrompt(message)
		out.Mark(markKept).Number = kit.Fingerprint(p.sent)
		opens := strings.Index(p.typed, "<"+snapshotTag+">")
		if !summarised && (leading && opens >= 0 || opens == 0 && strings.Contains(p.typed, "</"+snapshotTag+">")) {
			summarised = true
			addSummary(p.typed, out)
		}
		leading = leading && p.typed == ""
	}
	out.Time = time.Time{}
}
