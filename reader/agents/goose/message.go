package goose

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

// decodeMessage decodes a row of the database or a line of a file.
func decodeMessage(message kit.Value, out *kit.Out) {
	role, content, metadata := message.Get("role").Str(), message.Get("content"), message.Get("metadata")
	out.Time = parseTime(message.Get("created").Text())
	out.Spoken = true
	allText := func(e *thread.Event) {
		e.UUID = uuidOf(message, e, 0)
		e.Text, _ = said(content)
	}
	if role != "user" && role != "assistant" {
		out.Unknown("role:" + role)
		out.Event(thread.Extra, role, allText)
		return
	}
	hidden, spoken := metadata.Get("userVisible").IsFalse(), false
	blocks := slices.Collect(content.Elements())
	for index, block := range blocks {
		switch kind := block.Get("type").Str(); {
		case isThought(block):
			if index == 0 || !isThought(blocks[index-1]) {
				addThought(message, blocks, index, out)
			}
		case !isSaid(kind) || role == "assistant" && !hidden:
			addBlock(message, block, index, out)
		case spoken:
		case hidden:
			spoken = true
			item := out.Event(thread.Extra, "hidden", allText)
			text, plain := said(content)
			if plain && !metadata.Get("turnContext").IsTrue() && !strings.HasPrefix(text, "<turn-context>") {
				item.Tag = role
			}
		case kind != "text" || !block.Get("text").IsBlank():
			spoken = true
			out.Message(thread.User, func(e *thread.Event) {
				allText(e)
				e.Text = strings.TrimPrefix(e.Text, "Subagent ID: "+out.Session.ID+"\n\n") // in front of a subagent's task
			})
		}
	}
}

// uuidOf mixes in the time, since an import can give two messages one id.
func uuidOf(message kit.Value, e *thread.Event, index int) string {
	id := message.Get("id").Text()
	if id == "" || e.Time.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s.%d.%d", id, e.Time.Unix(), index)
}

func isThought(block kit.Value) bool {
	kind := block.Get("type")
	return kind.Is("thinking") || kind.Is("reasoning")
}

// addThought adds the run of thinking blocks that begins at first. Streaming makes one of each token.
func addThought(message kit.Value, blocks []kit.Value, first int, out *kit.Out) {
	end := first + 1
	for end < len(blocks) && isThought(blocks[end]) {
		end++
	}
	item := out.Event(thread.Thinking, "", func(e *thread.Event) {
		var text strings.Builder
		for _, block := range blocks[first:end] {
			text.WriteString(cmp.Or(block.Get("thinking").Str(), block.Get("text").Str()))
		}
		e.UUID, e.Text = uuidOf(message, e, first), strings.TrimSpace(text.String())
	})
	item.Assembled = end > first+1
}

// mayHoldRun reports whether raw JSON may have two thinking blocks. "thinking" is both the type of
// one and its key.
func mayHoldRun(raw []byte) bool {
	return bytes.Count(raw, []byte(`"thinking"`))+2*bytes.Count(raw, []byte(`"reasoning"`)) > 2
}

func addBlock(message, block kit.Value, index int, out *kit.Out) {
	identify := func(e *thread.Event) { e.UUID = uuidOf(message, e, index) }
	text := func(e *thread.Event) {
		identify(e)
		e.Text = strings.TrimSpace(blockText(block))
	}
	switch kind := block.Get("type").Str(); kind {
	case "text", "image", "document":
		if kind != "text" || !block.Get("text").IsBlank() {
			out.Message(thread.Assistant, text)
		}
	case "toolRequest", "frontendToolRequest":
		addCall(block, out, identify)
	case "toolResponse":
		addResult(block, out, identify)
	case "redactedThinking":
		out.Event(thread.Thinking, "", text)
	case "conversationCompacted":
		out.Event(thread.Compaction, "", text)
	case "error":
		out.Event(thread.Notice, thread.NoticeAPIError, text)
	case "systemNotification":
		out.Event(thread.Notice, thread.NoticeNotification, text)
	case "toolConfirmationRequest", "actionRequired":
		out.Event(thread.Extra, kind, text)
	default:
		kind = cmp.Or(kind, "untyped")
		out.Unknown(kind)
		out.Event(thread.Extra, kind, text)
	}
}

func isSaid(blockType string) bool {
	return blockType == "text" || blockType == "image" || blockType == "document"
}

// said returns what the blocks of a message say, and whether that is all that they hold.
func said(content kit.Value) (text string, plain bool) {
	var pieces []string
	plain = true
	for block := range content.Elements() {
		switch kind := block.Get("type").Str(); {
		case !isSaid(kind):
			plain = false
		case kind != "text":
			pieces = append(pieces, thread.Placeholder(kind))
		case !block.Get("text").IsBlank():
			pieces = append(pieces, strings.TrimSpace(block.Get("text").Str()))
		}
	}
	return strings.Join(pieces, "\n\n"), plain
}

func blockText(block kit.Value) string {
	fields := block.JSON()
	for _, key := range []string{"text", "thinking", "msg", "message", "prompt", "toolName", "data.message", "data.toolName"} {
		if value := fields.Get(key); value.Type == gjson.String {
			return value.Str
		}
	}
	return itemText(fields)
}

// findCompactions finds one in a hidden user message that a hidden reply follows, both plain text.
func findCompactions(items []kit.Item) {
	var previous *kit.Item
	for i := range items {
		item := &items[i]
		if item.Part != kit.IsEvent && item.Part != kit.IsResult {
			continue
		}
		if previous != nil && previous.Tag == "user" && item.Tag == "assistant" {
			previous.Kind, previous.Name = thread.Compaction, ""
		}
		previous = item
	}
}
