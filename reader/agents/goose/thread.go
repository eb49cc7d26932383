package goose

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// A place is where an event is recorded.
type place struct {
	block, result spot
	answered      bool
	subagent      string
}

// A spot is one block of a message, or with allText all that the message says.
type spot struct {
	at    locator
	index int
}

const allText = -1

// A builder makes the skeleton of a thread from its messages.
type builder struct {
	options    reader.Options
	thread     thread.Thread
	places     []place
	waiting    map[string]int    // by call id, the position of a call without a result
	summary    int               // the position of the last message if it may be a summary, and else -1
	startedBy  map[string]string // by subagent, the id of its call
	understood bool
}

func newBuilder(options reader.Options) *builder {
	return &builder{options: options, waiting: map[string]int{}, summary: -1}
}

func (b *builder) add(m *message) {
	screened := b.options.Filter != nil && b.options.Filter.Index([]byte(m.content.Raw)) < 0
	put := func(index int, entry thread.Entry) {
		entry.UnixMilli, entry.CannotMatch = kit.Millis(m.time), screened
		b.thread.Entries, b.places = append(b.thread.Entries, entry), append(b.places, place{block: spot{m.at, index}})
	}
	summary := b.summary
	b.summary = -1
	if m.role != "user" && m.role != "assistant" {
		b.thread.Unknown.Add("role:" + m.role)
		put(allText, thread.Entry{Name: strings.Clone(m.role)})
		return
	}
	said := false
	for i, block := range m.content.Array() {
		switch kind := block.Get("type").Str; {
		case kind == "toolResponse" && b.answer(block, spot{m.at, i}, screened):
		case !isSaid(kind):
			if isCall(kind) {
				b.waiting[strings.Clone(block.Get("id").Str)] = len(b.places)
			}
			put(i, b.entryOf(kind, block))
		case m.role == "assistant" && !m.hidden():
			if b.understood = true; strings.TrimSpace(itemText(block)) != "" {
				put(i, thread.Entry{Kind: thread.Message, Role: thread.Assistant})
			}
		case !said:
			if said, b.understood = true, true; m.hidden() {
				b.noteCompaction(m, summary)
				put(allText, thread.Entry{Name: "hidden"})
			} else if m.prompt() != "" {
				put(allText, thread.Entry{Kind: thread.Message, Role: thread.User})
			}
		}
	}
}

// noteCompaction finds one in a hidden user message that a hidden reply follows, both plain text.
func (b *builder) noteCompaction(hidden *message, summary int) {
	switch text, plain := hidden.text(); {
	case !plain || hidden.metadata.Get("turnContext").Bool() || strings.HasPrefix(text, "<turn-context>"):
	case hidden.role == "user":
		b.summary = len(b.places)
	case summary >= 0:
		b.thread.Entries[summary].Kind, b.thread.Entries[summary].Name = thread.Compaction, ""
	}
}

func (b *builder) answer(block gjson.Result, result spot, screened bool) bool {
	id := block.Get("id").Str
	call, ok := b.waiting[id]
	if ok {
		delete(b.waiting, id)
		b.places[call].result, b.places[call].answered = result, true
		entry := &b.thread.Entries[call]
		entry.CannotMatch = entry.CannotMatch && screened
		entry.MayFail = entry.MayFail || mayFail(block, entry.Action)
	}
	return ok
}

func (b *builder) entryOf(kind string, block gjson.Result) (entry thread.Entry) {
	switch kind {
	case "toolRequest", "frontendToolRequest":
		name, arguments := callOf(block)
		entry = thread.Entry{Kind: thread.ToolCall, Name: strings.Clone(name), Action: tools.ActionOf(commonName(name, arguments)), MayFail: isMalformed(block)}
	case "toolResponse": // its call is lost
		entry = thread.Entry{Kind: thread.ToolCall, Name: unnamed, MayFail: true}
	case "thinking", "reasoning", "redactedThinking":
		entry.Kind = thread.Thinking
	case "conversationCompacted":
		entry.Kind = thread.Compaction
	case "error":
		entry = thread.Entry{Kind: thread.Notice, Name: thread.NoticeAPIError}
	case "systemNotification":
		entry = thread.Entry{Kind: thread.Notice, Name: thread.NoticeNotification}
	case "toolConfirmationRequest", "actionRequired":
		entry.Name = strings.Clone(kind)
	default:
		entry.Name = strings.Clone(cmp.Or(kind, "untyped"))
		b.thread.Unknown.Add(entry.Name)
		return entry
	}
	b.understood = true
	return entry
}

func (b *builder) finish(path string, fetch func(locator) (*message, error), closer func() error) *thread.Thread {
	if len(b.thread.Unknown) > 0 && !b.understood {
		b.thread.Warnings = append(b.thread.Warnings, reader.NotUnderstood(path))
	}
	b.thread.Loader = &loader{path: path, entries: b.thread.Entries, places: b.places, fetch: fetch, close: closer}
	return &b.thread
}
