package gemini

import (
	"cmp"
	"context"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// A slot names one of a message's events. From firstCall on they are its tool calls.
type slot int

const (
	contextSlot slot = iota
	thinkingSlot
	textSlot
	firstCall
)

// A step is where one event is recorded.
type step struct {
	place
	slot slot
}

// A message is the copies of one id, or a compression.
type message struct {
	id    string
	steps map[slot]int
	usage int // counts from 1
}

// A builder numbers events as they first appear, and points each at the last copy of its message.
type builder struct {
	thread.Thread
	transcript *transcript
	steps      []step
	standing   []*message     // those that no rewind has removed
	position   map[string]int // in standing
	met        map[string]bool
	contexts   []contextRecord
	understood bool
	lostRewind bool
}

func rebuild(ctx context.Context, h *header, options reader.Options) (*thread.Thread, error) {
	t, err := openTranscript(h)
	if err != nil {
		return nil, err
	}
	b := &builder{transcript: t, position: map[string]int{}, met: map[string]bool{}}
	if b.Warnings, err = t.each(ctx, jsonl.Options{Filter: options.Filter, Tuning: options.Tuning}, b.add); err != nil {
		t.file.Close()
		return nil, err
	}
	if b.lostRewind {
		b.Warnings = append(b.Warnings, thread.Warning{Code: thread.WarnGap, Path: h.path, Message: "a rewind names a message that is not in the file, so the turns it undid are still shown"})
	}
	if len(b.Unknown) > 0 && !b.understood {
		b.Warnings = append(b.Warnings, reader.NotUnderstood(h.path))
	}
	th := b.Thread
	th.Loader = &loader{transcript: t, entries: b.Entries, steps: b.steps}
	return &th, nil
}

func (b *builder) add(get fields, at place, screened bool) {
	switch classify(get) {
	case messageRecord:
		b.addMessage(get, at, screened)
	case setRecord:
		b.addSet(get, at, screened)
	case rewindRecord:
		b.rewind(get("$rewindTo").Str)
	case unknownRecord:
		if !b.transcript.document {
			b.Unknown.Add("(untyped)")
			b.put(b.message(""), step{at, textSlot}, thread.Entry{Name: "unknown", CannotMatch: screened})
		}
	}
}

// message returns the standing message with an id, or a new one.
func (b *builder) message(id string) *message {
	if at, ok := b.position[id]; ok {
		return b.standing[at]
	}
	m := &message{id: strings.Clone(id), steps: map[slot]int{}}
	if id != "" {
		b.position[m.id], b.met[m.id] = len(b.standing), true
	}
	b.standing = append(b.standing, m)
	return m
}

func (b *builder) put(m *message, s step, entry thread.Entry) {
	if at, ok := m.steps[s.slot]; ok {
		b.Entries[at], b.steps[at] = entry, s
		return
	}
	m.steps[s.slot] = len(b.steps)
	b.Entries, b.steps = append(b.Entries, entry), append(b.steps, s)
}

func (b *builder) addMessage(get fields, at place, screened bool) {
	m, millis := b.message(get("id").Str), kit.ParseMillis(get("timestamp").Str)
	put := func(slot slot, text string, entry thread.Entry) {
		if entry.UnixMilli, entry.CannotMatch = millis, screened; text != "" {
			b.put(m, step{at, slot}, entry)
		}
	}
	switch kind := get("type").Str; kind {
	case "user":
		prompt, injected := splitPrompt(get)
		if strings.HasPrefix(prompt, snapshotOpen) && strings.HasSuffix(prompt, snapshotClose) {
			put(textSlot, prompt, thread.Entry{Kind: thread.Compaction})
		} else {
			put(textSlot, prompt, thread.Entry{Kind: thread.Message, Role: thread.User})
		}
		put(contextSlot, injected, thread.Entry{Name: "context"})
	case "gemini":
		put(thinkingSlot, thinkingOf(get), thread.Entry{Kind: thread.Thinking})
		put(textSlot, textOf(get("content")), thread.Entry{Kind: thread.Message, Role: thread.Assistant})
		if calls := get("toolCalls"); calls.IsArray() {
			for i, call := range calls.Array() {
				name := strings.Clone(cmp.Or(call.Get("name").Str, "unknown"))
				put(firstCall+slot(i), name, thread.Entry{Kind: thread.ToolCall, Name: name, Action: tools.ActionOf(name), MayFail: true})
			}
		}
		b.addUsage(m, get)
	case "error":
		put(textSlot, textOf(get("content")), thread.Entry{Kind: thread.Notice, Name: thread.NoticeAPIError})
	case "info", "warning":
		if text := textOf(get("content")); text == "Request cancelled." || text == "User cancelled the request." {
			put(textSlot, text, thread.Entry{Kind: thread.Notice, Name: thread.NoticeInterrupt})
		} else {
			put(textSlot, text, thread.Entry{Name: strings.Clone(kind)})
		}
	default:
		kind = strings.Clone(kind)
		b.Unknown.Add(kind)
		put(textSlot, kind, thread.Entry{Name: kind})
		return
	}
	b.understood = true
}

func (b *builder) addUsage(m *message, get fields) {
	tokens := get("tokens")
	if !tokens.IsObject() {
		return
	}
	if m.usage == 0 {
		b.Usage = append(b.Usage, thread.Usage{})
		m.usage = len(b.Usage)
	}
	cached := tokens.Get("cached").Int()
	b.Usage[m.usage-1] = thread.Usage{
		Key: uuidOf(m.id), Model: strings.Clone(get("model").Str), Time: kit.ParseTime(get("timestamp").Str),
		Input:  max(tokens.Get("input").Int()-cached, 0) + tokens.Get("tool").Int(),
		Output: tokens.Get("output").Int() + tokens.Get("thoughts").Int(), CacheRead: cached,
	}
}

// A contextRecord is a $set.messages, with the number of messages that stood when it was written.
type contextRecord struct {
	place
	standing int
}

func (b *builder) addSet(get fields, at place, screened bool) {
	set := get("$set")
	if !set.Get("messages").IsArray() {
		return
	}
	b.contexts = append(b.contexts, contextRecord{at, len(b.standing)})
	first := summaryMessage(set)
	if id := first.Get("id").Str; first.Exists() && !b.met[id] {
		millis := kit.ParseMillis(first.Get("timestamp").Str)
		b.put(b.message(id), step{at, textSlot}, thread.Entry{Kind: thread.Compaction, UnixMilli: millis, CannotMatch: screened})
	}
}
