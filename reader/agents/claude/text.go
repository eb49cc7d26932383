package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// contextTags enclose what the client or an editor adds to a prompt.
var contextTags = [...]struct{ open, close string }{
	{"<system-reminder>", "</system-reminder>"},
	{"<ide_opened_file>", "</ide_opened_file>"},
	{"<ide_selection>", "</ide_selection>"},
	{"<ide_diagnostics>", "</ide_diagnostics>"},
}

// withoutContext trims text of white space, and of the injected context at either end.
func withoutContext(text string) string {
	for before := -1; before != len(text); {
		before, text = len(text), strings.TrimSpace(text)
		for _, tag := range contextTags {
			if strings.HasPrefix(text, tag.open) {
				if _, rest, closed := strings.Cut(text, tag.close); closed {
					text = rest
				}
			} else if strings.HasSuffix(text, tag.close) {
				if at := strings.LastIndex(text, "\n"+tag.open); at >= 0 {
					text = text[:at]
				}
			}
		}
	}
	return text
}

// inTag returns the trimmed text of the first element of that name.
func inTag(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inner, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inner)
}

// inOuterTag is inTag for an element with any attributes, whose text may hold its closing tag.
func inOuterTag(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name)
	_, rest, _ = strings.Cut(rest, ">")
	if end := strings.LastIndex(rest, "</"+name+">"); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSpace(rest)
}

// textOf returns content, a string or a list of blocks, with clean applied to each text in it.
// Tool results among the blocks are left out.
func textOf(content gjson.Result, clean func(string) string) string {
	if !content.IsArray() {
		return clean(content.Str)
	}
	var parts []string
	for _, block := range content.Array() {
		switch blockType := block.Get("type").Str; blockType {
		case "text":
			parts = append(parts, clean(jsonl.StringAt(block, "text")))
		case "tool_result":
		case "tool_reference":
			parts = append(parts, block.Get("tool_name").Str)
		case "web_search_result":
			parts = append(parts, thread.JoinNonEmpty(" ", block.Get("title").Str, block.Get("url").Str))
		default:
			parts = append(parts, cmp.Or(block.Str, placeholderFor(blockType)))
		}
	}
	return thread.JoinNonEmpty("\n", parts...)
}

func placeholderFor(blockType string) string { return thread.Placeholder(cmp.Or(blockType, "unknown")) }

func asRecorded(text string) string { return text }

// wordsOf returns the content of a user's record without the wrappers that its form has.
func wordsOf(f form, content gjson.Result) string {
	switch f {
	case prompt:
		return textOf(content, promptOf)
	case notification:
		return textOf(content, notificationOf)
	case injected:
		return textOf(content, strings.TrimSpace)
	case summary:
		return summaryOf(textOf(content, strings.TrimSpace))
	}
	text := textOf(content, withoutContext)
	switch f {
	case channelMessage:
		return channelWords(text)
	case relayedPrompt:
		return relayedOf(text)
	case forkDirective:
		_, rest, _ := strings.Cut(text, "</fork-boilerplate>")
		if _, directive, ok := strings.Cut(cmp.Or(rest, text), "Your directive: "); ok {
			return strings.TrimSpace(strings.TrimSuffix(directive, "</fork-boilerplate>"))
		}
		return cmp.Or(strings.TrimSpace(rest), text)
	case workflowTask:
		_, task, _ := strings.Cut(text, "\n")
		return cmp.Or(indented(task), text)
	case handback:
		return handbackOf(text)
	case command, request:
		return commandOf(text)
	case shellLine:
		return inOuterTag(text, "bash-input")
	case commandOutput, shellOutput:
		return outputOf(text)
	}
	return text
}

// promptOf puts what was pasted in place of its tags.
func promptOf(text string) string {
	text = withoutContext(text)
	var plain strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "<pasted_content")
		_, rest, _ = strings.Cut(rest, ">")
		pasted, rest, _ := strings.Cut(rest, "</pasted_content")
		_, rest, closed := strings.Cut(rest, ">")
		if !opened || !closed {
			return thread.JoinNonEmpty("\n", strings.TrimSpace(plain.String()), strings.TrimSpace(text))
		}
		plain.WriteString(thread.JoinNonEmpty("\n", strings.TrimSpace(before), strings.Trim(pasted, "\n")) + "\n")
		text = rest
	}
}

// channelWords takes off the tag around each of the messages that came through a channel.
func channelWords(text string) string {
	var words []string
	for rest, more := text, true; more; {
		var before, message string
		before, rest, more = strings.Cut(rest, "<channel source=")
		_, rest, _ = strings.Cut(rest, `">`)
		message, rest, _ = strings.Cut(rest, "</channel>")
		words = append(words, strings.TrimSpace(before), strings.TrimSpace(message))
	}
	return cmp.Or(thread.JoinNonEmpty("\n", words...), text)
}

func relayedOf(text string) string {
	opening, rest, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(opening, "The coordinator sent a message") && rest != "" {
		text = strings.TrimSuffix(rest, "Address this before completing your current task.")
	}
	return strings.TrimSpace(text)
}

func commandOf(text string) string {
	name := cmp.Or(inTag(text, "command-name"), inTag(text, "command-message"))
	if name == "" {
		return text
	}
	return thread.JoinNonEmpty(" ", "/"+strings.TrimPrefix(name, "/"), inOuterTag(text, "command-args"))
}

func outputOf(text string) string {
	output := thread.JoinNonEmpty("\n", inTag(text, "local-command-stdout"), inTag(text, "local-command-stderr"),
		inTag(text, "bash-stdout"), inTag(text, "bash-stderr"))
	if output == "(no content)" {
		return ""
	}
	return output
}

func notificationOf(text string) string {
	head, _, _ := strings.Cut(text, "<result>")
	result := inOuterTag(text[len(head):], "result")
	gist := thread.JoinNonEmpty("\n\n", inTag(head, "summary"), inTag(head, "event"), result)
	return cmp.Or(gist, inOuterTag(text, "task-notification"), withoutContext(text))
}

func handbackOf(text string) string {
	for _, tag := range [...]string{"agent-message", "teammate-message", "cross-session-message"} {
		if report := inOuterTag(text, tag); report != "" {
			return reportOf(report)
		}
	}
	return reportOf(text)
}

// taskOf returns the gist of another agent's message: the summary that a team's lead gave, or its text.
func taskOf(text string) string {
	tag, _, _ := strings.Cut(text, "\n")
	_, summary, _ := strings.Cut(tag, ` summary="`)
	summary, _, _ = strings.Cut(summary, `"`)
	return cmp.Or(summary, handbackOf(text))
}

// senderOf returns the id or name of the agent that a hand-back is from.
func senderOf(text string) string {
	_, rest, _ := strings.Cut(text, `<agent-message from="`)
	sender, _, _ := strings.Cut(rest, `"`)
	return sender
}

// reportOf returns what a subagent reported, without the frame that the client puts around it.
func reportOf(text string) string {
	if _, framed, ok := strings.Cut(text, "[Subagent hand-back]"); ok {
		_, report, _ := strings.Cut(framed, "\n")
		return cmp.Or(indented(report), text)
	}
	if at := strings.LastIndex(text, "\nagentId: "); at > 0 && strings.Contains(text[at:], " (") {
		return strings.TrimSpace(text[:at])
	}
	return text
}

// indented returns the indented lines that text opens with, without their indent.
func indented(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(text) {
		rest, ok := strings.CutPrefix(line, "  ")
		if !ok && strings.TrimSpace(line) != "" {
			break
		}
		plain.WriteString(rest)
	}
	return strings.TrimSpace(plain.String())
}

// summaryClosings open the instructions that follow a summary.
var summaryClosings = [...]string{
	"\nIf you need specific details from before compaction",
	"\nPlease continue the conversation from where",
	"\nContinue the conversation from where it left off",
	"\nThe messages after this summary are",
}

func summaryOf(text string) string {
	if strings.HasPrefix(text, "This session is being continued from a previous conversation") {
		_, rest, _ := strings.Cut(text, "\n")
		text = cmp.Or(withoutContext(rest), text)
	}
	_, rest, found := strings.Cut("\n"+text, "\nSummary:\n")
	if found && (strings.HasPrefix(text, "Summary:") || strings.HasPrefix(text, "Analysis:")) {
		text = rest
	}
	for _, closing := range summaryClosings {
		if at := strings.LastIndex(text, closing); at >= 0 {
			text = text[:at]
		}
	}
	return strings.TrimSpace(text)
}
