package copilot

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

func addPrompt(data kit.Value, out *kit.Out, plain kit.Fill) {
	if isInjected(data, inMainThread(out)) {
		out.Event(thread.Extra, "user.message", plain)
	} else {
		out.Message(thread.User, func(e *thread.Event) { e.Text = promptText(data) })
		out.First(func(s *thread.Session) { s.Mode = data.Get("agentMode").Str() })
	}
	attachments := data.Get("attachments")
	if !attachments.First().IsObject() {
		return
	}
	out.Event(thread.Extra, "attachments", func(e *thread.Event) {
		var names []string
		for item := range attachments.Elements() {
			names = append(names, cmp.Or(item.Get("path").Str(), item.Get("displayName").Str(), item.Get("type").Str()))
		}
		e.Text = strings.Join(names, "\n")
	})
}

// isInjected reports whether a user.message was not written by the person: it has a source other than
// the user or one of their commands. In a subagent's thread the agent that instructs it is the user.
func isInjected(data kit.Value, inMain bool) bool {
	if data.Get("isAutopilotContinuation").IsTrue() {
		return true
	}
	from, _, _ := strings.Cut(data.Get("source").Str(), "-")
	switch from {
	case "user", "command":
		return false
	case "agent":
		return inMain
	case "": // older releases record none
		return strings.HasPrefix(strings.TrimSpace(typed(data)), "<skill-context") || isOnlyContext(data)
	}
	return true
}

// typed returns the words of a user.message. Some have them only as they were rewritten for the model.
func typed(data kit.Value) string {
	if content := data.Get("content"); !content.IsBlank() {
		return content.Str()
	}
	return withoutTaggedBlocks(data.Get("transformedContent").Str())
}

func isOnlyContext(data kit.Value) bool {
	return data.Get("content").IsBlank() && !data.Get("transformedContent").IsBlank() &&
		!data.Get("attachments").First().Exists() && typed(data) == ""
}

// withoutTaggedBlocks drops the blocks, such as <reminder>, that stand before and after the words.
func withoutTaggedBlocks(text string) string {
	for {
		text = strings.TrimSpace(text)
		opening := text[:max(strings.IndexAny(text, " >"), 0)]
		_, after, closes := strings.Cut(text, "</"+strings.TrimPrefix(opening, "<")+">")
		closing := text[max(strings.LastIndex(text, "</"), 0):]
		start := strings.LastIndex(text, "\n<"+strings.Trim(closing, "</>")+">")
		switch {
		case strings.HasPrefix(opening, "<") && closes && (after == "" || after[0] == '\n'):
			text = after
		case strings.HasPrefix(closing, "</") && strings.HasSuffix(closing, ">") && start >= 0:
			text = text[:start]
		default:
			return text
		}
	}
}

// promptText returns what was typed, with a placeholder for each pasted image.
func promptText(data kit.Value) string {
	text := typed(data)
	for item := range data.Get("attachments").Elements() {
		if strings.HasPrefix(item.Get("mimeType").Str(), "image/") {
			text += " " + thread.Placeholder("image")
		} else if strings.TrimSpace(text) == "" {
			text = thread.Placeholder("attachment")
		}
	}
	return strings.TrimSpace(text)
}
