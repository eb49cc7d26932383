package antigravity

import (
	"cmp"
	"strings"
	"unicode"

	"clew/reader/kit"
	"clew/thread"
)

var clippedMark = " " + thread.Placeholder("clipped")

// markClipped ends the text of a field with a placeholder if the client clipped it.
func markClipped(text string, step kit.Value, field string) string {
	for name := range step.Get("truncated_fields").Elements() {
		if name.Is(field) {
			return text + clippedMark
		}
	}
	return text
}

// request returns what the person typed in a USER_INPUT step.
func request(content string) string {
	if inside, found := kit.Tagged(content, "USER_REQUEST"); found {
		return inside
	}
	content, _, _ = strings.Cut(content, "<ADDITIONAL_METADATA>")
	content, _, _ = strings.Cut(content, "<USER_SETTINGS_CHANGE>")
	return strings.TrimSpace(content)
}

// selectedModel returns the model that a USER_INPUT step switches to, or "".
func selectedModel(content string) string {
	settings, _ := kit.Tagged(content, "USER_SETTINGS_CHANGE")
	_, change, _ := strings.Cut(settings, "`Model Selection` from ")
	_, model, _ := strings.Cut(change, " to ")
	model, _, _ = strings.Cut(strings.Join(strings.Fields(model), " ")+" ", ". ")
	return strings.TrimSpace(model)
}

// systemMessage returns the text of a SYSTEM_MESSAGE step, and the conversation that sent it, if one did.
func systemMessage(content string) (sender, text string) {
	// The sentence that introduces the wrapper names it too.
	if _, wrapped, found := strings.Cut(content, "not actually sent by the user"); found && strings.Contains(wrapped, "<SYSTEM_MESSAGE>") {
		content = wrapped
	}
	if inside, found := kit.Tagged(content, "SYSTEM_MESSAGE"); found {
		content = inside
	}
	header, body, found := strings.Cut(content, "content=")
	if !found || !strings.Contains(header, "[Message]") {
		return "", content
	}
	_, sender, _ = strings.Cut(header, "sender=")
	if end := strings.IndexFunc(sender, unicode.IsSpace); end >= 0 {
		sender = sender[:end]
	}
	if sender == "system" || strings.Contains(sender, "/") { // no conversation has such an id
		sender = ""
	}
	return sender, body
}

// isCompaction tells a real checkpoint from the one that opens every conversation.
func isCompaction(content string) bool {
	isFirst := strings.HasPrefix(strings.TrimSpace(content), "{{ CHECKPOINT 0 }}")
	return !isFirst || strings.Contains(content, "# Resuming from a compaction")
}

func summaryOf(checkpoint string) string {
	return withoutLines(checkpoint,
		"{{ CHECKPOINT ", "**The earlier parts of this conversation have been truncated", "# Resuming from a compaction")
}

// output returns the text of a result step.
func output(step kit.Value) string {
	return withoutLines(cmp.Or(step.Get("content").Str(), step.Get("error").Str()), "Created At:", "Completed At:")
}

// withoutLines drops the first lines of text if they have the given openings, in that order.
func withoutLines(text string, openings ...string) string {
	for _, opening := range openings {
		if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, opening) {
			_, text, _ = strings.Cut(rest, "\n")
		}
	}
	return text
}
