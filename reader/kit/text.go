package kit

import (
	"slices"
	"strings"

	"clew/thread"
)

// Tagged returns the trimmed text between the first <tag> and the last </tag>, or up to the end
// of a text that was cut before that.
func Tagged(text, tag string) (inside string, found bool) {
	_, inside, found = strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(inside, "</"+tag+">"); end >= 0 {
		inside = inside[:end]
	}
	return strings.TrimSpace(inside), found
}

// FirstPrompt returns the text of the first message of the user among events.
func FirstPrompt(events []thread.Event) string {
	for i := range events {
		if events[i].Role == thread.User {
			return events[i].Text
		}
	}
	return ""
}

// HasAnyPrefix reports whether text begins with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// ContainsAny reports whether text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
