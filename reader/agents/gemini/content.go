package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"clew/thread"
)

type recordKind uint8

const (
	unknownRecord recordKind = iota
	headerRecord
	messageRecord
	setRecord
	rewindRecord
)

func classify(get fields) recordKind {
	switch {
	case get("type").Str != "":
		return messageRecord
	case get("$set").IsObject():
		return setRecord
	case get("$rewindTo").Str != "":
		return rewindRecord
	case get("sessionId").Str != "":
		return headerRecord
	}
	return unknownRecord
}

// textsOf returns the texts in a content, which is a string, a part or a list of either. Thoughts
// come apart from the rest; calls and their results are left out.
func textsOf(content gjson.Result) (texts, thoughts []string) {
	for _, part := range content.Array() {
		text, isThought := part.Str, false
		if part.IsObject() {
			part.ForEach(func(key, value gjson.Result) bool {
				switch key.Str {
				case "text":
					text = value.Str
				case "thought":
					isThought = value.Bool()
				case "inlineData", "fileData":
					text = mediaPlaceholder(value)
				case "executableCode", "codeExecutionResult":
					text = value.Get("code").Str + value.Get("output").Str
				}
				return true
			})
		}
		if text = strings.TrimSpace(text); text != "" && isThought {
			thoughts = append(thoughts, text)
		} else if text != "" {
			texts = append(texts, text)
		}
	}
	return texts, thoughts
}

func mediaPlaceholder(media gjson.Result) string {
	if strings.HasPrefix(media.Get("mimeType").Str, "image/") {
		return thread.Placeholder("image")
	}
	return thread.Placeholder("file")
}

func textOf(content gjson.Result) string {
	texts, _ := textsOf(content)
	return strings.Join(texts, "\n")
}

// thinkingOf returns the reasoning of a reply.
func thinkingOf(get fields) string {
	_, thoughts := textsOf(get("content"))
	for _, thought := range get("thoughts").Array() {
		if text := strings.TrimSpace(thought.Get("subject").Str + "\n" + thought.Get("description").Str); text != "" {
			thoughts = append(thoughts, text)
		}
	}
	return strings.Join(thoughts, "\n\n")
}

// referencedFiles begins the contents of the files that a prompt names with "@".
const referencedFiles = "--- Content from referenced files ---"

// splitPrompt parts a user message into what the person typed and what the client added.
func splitPrompt(get fields) (prompt, injected string) {
	texts, _ := textsOf(get("content"))
	var typed, added []string
	for _, text := range texts {
		context, rest := cutContext(text)
		if context != "" {
			added = append(added, context)
		}
		if rest != "" {
			typed = append(typed, rest)
		}
	}
	prompt = strings.Join(typed, "\n")
	if at := strings.Index(prompt, referencedFiles); at > 0 {
		prompt, added = strings.TrimSpace(prompt[:at]), append(added, prompt[at:])
	}
	// A custom command is shown as typed and sent expanded.
	if shown := textOf(get("displayContent")); shown != "" && !strings.HasPrefix(prompt, shown+"\n"+thread.Placeholder("image")) {
		if rest := strings.TrimSpace(strings.TrimPrefix(prompt, shown)); rest != "" {
			added = append(added, rest)
		}
		prompt = shown
	}
	return prompt, strings.Join(added, "\n")
}

// cutContext cuts the blocks of injected context from the front of a text.
func cutContext(text string) (context, rest string) {
	if text == "System: Please continue." {
		return text, ""
	}
	for rest = text; ; {
		tag, _, _ := strings.Cut(rest, ">")
		if tag != "<session_context" && tag != "<loaded_context" && tag != "<hook_context" {
			return strings.TrimSpace(text[:len(text)-len(rest)]), rest
		}
		// The last closing tag, since the context may quote one.
		closing := "</" + tag[1:] + ">"
		end := strings.LastIndex(rest, closing)
		if end < 0 {
			return text, ""
		}
		rest = strings.TrimSpace(rest[end+len(closing):])
	}
}

const snapshotOpen, snapshotClose = "<state_snapshot>", "</state_snapshot>"

// snapshotIn returns the summary of a compression, without the model's notes around it.
func snapshotIn(text string) (summary string, found bool) {
	_, summary, found = strings.Cut(text, snapshotOpen)
	if end := strings.LastIndex(summary, snapshotClose); end >= 0 {
		summary = summary[:end]
	}
	return strings.TrimSpace(summary), found
}

// summaryMessage returns the message of $set.messages that a compression wrote, if there is one:
// the first prompt if it has a snapshot anywhere, or else the first that opens with one. The rest
// are kept messages, which may only speak of the tag.
func summaryMessage(set gjson.Result) (message gjson.Result) {
	leading := true
	set.Get("messages").ForEach(func(_, m gjson.Result) bool {
		if m.Get("type").Str != "user" {
			return true
		}
		text, _ := splitPrompt(m.Get)
		if leading && strings.Contains(text, snapshotOpen) || strings.HasPrefix(text, snapshotOpen) && strings.Contains(text, snapshotClose) {
			message = m
		}
		leading = leading && text == ""
		return !message.Exists()
	})
	return message
}
