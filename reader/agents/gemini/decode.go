package gemini

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// The marks. That of a message comes before its items, and has as Number the fingerprint of its text.
// It is an Echo if the message has nothing that a restated one lacks.
const (
	markMessage = "message"
	markSummary = "summary" // a message of the user's role that holds a snapshot
	markStock   = "stock"   // the reply that the client puts after a summary
	markContext = "context" // the messages of a $set follow
	markRemoved = "removed" // one of the removeIds of a $patch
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
		if decodeMessage(record, out) {
			out.Latest(func(s *thread.Session) { s.LastActivity = out.Time })
		}
	case record.Get("$set").IsObject():
		setTitle(record.Get("$set"), out)
		decodeContext(record.Get("$set", "messages"), out)
	case record.Get("$patch").IsObject():
		for id := range record.Get("$patch", "removeIds").Elements() {
			out.Key = id.Str()
			out.Mark(markRemoved)
		}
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

// decodeMessage reports whether the message shows the session at work.
func decodeMessage(message kit.Value, out *kit.Out) (isActivity bool) {
	begin(message, out)
	switch kind := message.Get("type").Str(); kind {
	case "user":
		return decodePrompt(message, out)
	case "gemini":
		decodeReply(message, out)
	case "info", "warning", "error":
		out.Mark(markMessage)
		text := textOf(message.Get("content"))
		addText(textSlot, noticeOf(kind, text), text, out)
		return false
	default:
		out.Spoken = true
		out.Mark(markMessage)
		out.Unknown(kind)
		out.Event(thread.Extra, kind, rawText(message)).Number = textSlot
	}
	return true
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

func decodePrompt(message kit.Value, out *kit.Out) (isActivity bool) {
	p := splitPrompt(message)
	mark := out.Mark(markMessage)
	mark.Number, mark.Echo = kit.Fingerprint(p.sent), true
	out.Spoken = out.Spoken || p.typed != ""
	summary, hasTag := kit.Tagged(p.typed, snapshotTag)
	isClosed := strings.HasSuffix(p.typed, "</"+snapshotTag+">")
	if hasTag && strings.Contains(p.typed, "</"+snapshotTag+">") {
		mark.Tag = markSummary
	}
	switch line, isShell := shellLine(p.typed); {
	case isShell:
		addText(textSlot, thread.Entry{Kind: thread.Notice, Name: thread.NoticeShellOutput}, line, out)
	case isClosed && strings.HasPrefix(p.typed, "<"+snapshotTag+">"):
		out.Event(thread.Compaction, "", kit.Literal(summary)).Number = textSlot
	case p.typed != "":
		out.Message(thread.User, func(e *thread.Event) {
			e.Text = p.typed
			if hasTag && e.Kind == thread.Compaction { // with the model's notes around it, so only Fix could tell
				e.Text = summary
			}
		}).Number = textSlot
	}
	addText(contextSlot, thread.Entry{Name: "context"}, p.added, out)
	return p.typed != "" || p.added == ""
}

func decodeReply(message kit.Value, out *kit.Out) {
	text, thinking := splitReply(message)
	model := message.Get("model")
	mark := out.Mark(markMessage)
	mark.Number = kit.Fingerprint(text)
	mark.Echo = !model.Exists() && !message.Get("tokens").Exists() && !message.Get("toolCalls").First().Exists()
	out.Latest(func(s *thread.Session) { s.Model = cmp.Or(model.Str(), s.Model) })
	said, thought := thread.Entry{Kind: thread.Message, Role: thread.Assistant}, thread.Entry{Kind: thread.Thinking}
	switch {
	case !mark.Echo:
	case text == "Got it. Thanks for the additional context!":
		mark.Tag, said = markStock, thread.Entry{Name: "context"}
	case text == "Got it. Thanks for the context!":
		said = thread.Entry{Name: "context"}
	case text == "[The previous response was interrupted before it completed.]":
		said = thread.Entry{Kind: thread.Notice, Name: thread.NoticeInterrupt}
	case thinking == "Binary content received. Proceeding with analysis.":
		thought = thread.Entry{Name: "context"}
	}
	out.Spoken = out.Spoken || said.Kind == thread.Message
	addText(thinkingSlot, thought, thinking, out)
	addText(textSlot, said, text, out)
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

func decodeContext(messages kit.Value, out *kit.Out) {
	if !messages.IsArray() {
		return
	}
	out.Mark(markContext)
	for message := range messages.Objects() {
		kind := message.Get("type")
		if !kind.Is("user") && !kind.Is("gemini") {
			continue
		}
		decodeMessage(message, out)
		if message.Get("model").Exists() { // the others may bear the time of their restating
			out.Latest(func(s *thread.Session) { s.LastActivity = out.Time })
		}
	}
}
