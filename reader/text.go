package reader

import (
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
