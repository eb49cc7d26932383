package gemini

import (
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// textsOf returns the texts in a content, which is a string, a part or a list of either. Thoughts
// come apart from the rest; calls and their results are left out.
func textsOf(content kit.Value) (texts, thoughts []string) {
	for part := range content.Elements() {
		text, isThought := part.Str(), false
		for key, value := range part.Fields() {
			switch key {
			case "text":
				text = value.Str()
			case "thought":
				isThought = value.IsTrue()
			case "inlineData", "fileData":
				text = mediaPlaceholder(value)
			case "executableCode", "codeExecutionResult":
				text = value.Get("code").Str() + value.Get("output").Str()
			}
		}
		text = strings.TrimSpace(text)
		switch {
		case text == "":
		case isThought:
			thoughts = append(thoughts, text)
		default:
			texts = append(texts, text)
		}
	}
	return texts, thoughts
}

func mediaPlaceholder(media kit.Value) string {
	if strings.HasPrefix(media.Get("mimeType").Str(), "image/") {
		return thread.Placeholder("image")
	}
	return thread.Placeholder("file")
}

func textOf(content kit.Value) string {
	texts, _ := textsOf(content)
	return strings.Join(texts, "\n")
}

// splitReply returns the text of a reply and its reasoning.
func splitReply(message kit.Value) (text, thinking string) {
	texts, thoughts := textsOf(message.Get("content"))
	for thought := range message.Get("thoughts").Objects() {
		if text := strings.TrimSpace(thought.Get("subject").Str() + "\n" + thought.Get("description").Str()); text != "" {
			thoughts = append(thoughts, text)
		}
	}
	return strings.Join(texts, "\n"), strings.Join(thoughts, "\n\n")
}

// referencedFiles begins the contents of the files that a prompt names with "@".
const referencedFiles = "--- Content from referenced files ---"

// A prompt is a message of the user's role, taken apart.
type prompt struct {
	typed string // by the person
	sent  string // to the model in its place, which differs for a custom command
	added string // by the client
}

func splitPrompt(message kit.Value) prompt {
	content := message.Get("content")
	texts, _ := textsOf(content)
	shown := textOf(message.Get("displayContent"))
	answersCall := false
	for part := range content.Objects() {
		answersCall = answersCall || part.Get("functionResponse").Exists()
	}
	var own, added []string
	for _, text := range texts {
		context, rest := cutContext(text)
		switch {
		case strings.HasPrefix(rest, steeringOpening):
			rest, _ = kit.Tagged(rest, "user_input")
			shown = ""
		case answersCall || isClientsText(rest, shown):
			context, rest = text, ""
		}
		own, added = append(own, rest), append(added, context)
	}
	sent := thread.JoinNonEmpty("\n", own...)
	if at := strings.Index(sent, referencedFiles); at > 0 {
		sent, added = strings.TrimSpace(sent[:at]), append(added, sent[at:])
	}
	typed := sent
	// The client's own follow-ups repeat the displayContent of the prompt that began the turn.
	isFollowUp := sent == "" && len(texts) > 0
	if shown != "" && !isFollowUp && !strings.HasPrefix(sent, shown+"\n"+thread.Placeholder("image")) {
		typed, added = shown, append(added, strings.TrimSpace(strings.TrimPrefix(sent, shown)))
	}
	return prompt{typed, sent, thread.JoinNonEmpty("\n", added...)}
}

// steeringOpening begins the wrapper of what the person typed while a turn ran.
const steeringOpening = "User steering update:\n<user_input>"

// isClientsText knows by their openings the texts that the client sends in the user's role.
func isClientsText(text, shown string) bool {
	if text == "Please continue." { // which a person may type too
		return shown != "" && shown != text
	}
	return kit.HasAnyPrefix(text,
		"System: Please continue.", "System: Potential loop detected.", "[System: You previously ",
		"This is the Gemini CLI. We are setting up the context",
		"Here is the user's editor context as a JSON object.", "Here is a summary of changes in the user's editor context")
}

// shellLine returns the command and output of a shell line that the person ran, in place of the
// client's report of it.
func shellLine(text string) (line string, ok bool) {
	rest, isReport := strings.CutPrefix(text, "I ran the following shell command:\n```sh\n")
	command, output, whole := strings.Cut(rest, "\n```\n\nThis produced the following result:\n```\n")
	if !isReport || !whole {
		return "", false
	}
	return strings.TrimSpace("$ " + command + "\n" + strings.TrimSuffix(output, "```")), true
}

// cutContext cuts the blocks of injected context from the front of a text.
func cutContext(text string) (context, rest string) {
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
