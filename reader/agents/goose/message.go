package goose

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A message is a row of the database or a line of a file.
type message struct {
	at       locator
	id, role string
	time     time.Time
	content  gjson.Result
	metadata gjson.Result
}

// A locator is a rowid or a span.
type locator struct {
	row  int64
	span jsonl.Span
}

func (m *message) hidden() bool { return m.metadata.Get("userVisible").Type == gjson.False }

// text returns what a message says, and whether that is all that it holds.
func (m *message) text() (text string, plain bool) {
	var pieces []string
	plain = true
	for _, block := range m.content.Array() {
		if !isSaid(block.Get("type").Str) {
			plain = false
		} else if piece := strings.TrimSpace(itemText(block)); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	return strings.Join(pieces, "\n\n"), plain
}

// prompt returns what the person typed, if this is their message.
func (m *message) prompt() string {
	if m.role != "user" || m.hidden() {
		return ""
	}
	text, _ := m.text()
	return text
}

func (m *message) model() string {
	return cmp.Or(m.metadata.Get("inference.resolvedModel").Str, m.metadata.Get("inference.requestedModel").Str)
}

func isSaid(blockType string) bool {
	return blockType == "text" || blockType == "image" || blockType == "document"
}

// itemText returns the text of a block, or of an item of a result.
func itemText(item gjson.Result) string {
	kind := item.Get("type").Str
	if kind == "text" {
		return item.Get("text").Str
	}
	return cmp.Or(item.Get("resource.text").Str, thread.Placeholder(cmp.Or(kind, "unknown")))
}

// parseTime reads seconds or milliseconds since 1970, RFC 3339, and SQLite's own form.
func parseTime(text string) time.Time {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		const year5000 = 1e11
		if number < year5000 {
			number *= 1000
		}
		return kit.FromMillis(int64(number))
	}
	return kit.ParseDate(text)
}

// keyOf mixes in the start, since ids are only dates and names.
func keyOf(id string, start time.Time) string {
	return "goose:" + id + ":" + strconv.FormatInt(start.Unix(), 10)
}

func title(recorded ...string) string {
	for _, text := range recorded {
		switch text {
		case "", "CLI Session", "ACP Session", "New Chat":
		default:
			return text
		}
	}
	return ""
}
