package codebuff

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

// describeLegacy is describeMessages for the 2025 layout.
func describeLegacy(doc gjson.Result, s *thread.Session) (listed bool) {
	events := decode("", doc).main.events
	s.FirstPrompt, s.LastActivity = kit.FirstPrompt(events), kit.ParseTime(doc.Get("updatedAt").Str)
	return len(events) > 0
}

// legacy decodes the messages of the 2025 layout. Calls have no ids, so a result answers the oldest
// waiting call of its tool in the same turn.
func (d *decoder) legacy(messages []gjson.Result) {
	waiting := map[string][]*thread.Tool{}
	for _, message := range messages {
		role, content := message.Get("role").Str, message.Get("content")
		switch role {
		case "user":
			if d.legacyPrompt(legacyText(content)) {
				clear(waiting)
			}
		case "assistant":
			d.legacyReply(legacyText(content), waiting)
		case "system":
			d.say(&d.main, thread.Event{Name: role}, legacyText(content))
		case "tool":
			for _, result := range content.Array() {
				name := result.Get("toolName").Str
				if len(waiting[name]) == 0 {
					call := newCall(name, "", "")
					d.add(&d.main, call)
					waiting[name] = append(waiting[name], call.Tool)
				}
				tool := waiting[name][0]
				waiting[name], tool.CallID = waiting[name][1:], result.Get("toolCallId").Str
				setResult(tool, result.Str, result.Get("output"))
			}
		default:
			d.skip(&d.main, cmp.Or(role, "message"), message)
			continue
		}
		d.understood = true
	}
}

func legacyText(content gjson.Result) string {
	var texts []string
	for _, part := range content.Array() {
		if kind := part.Get("type").Str; kind != "" && kind != "text" {
			texts = append(texts, thread.Placeholder(kind))
		} else {
			texts = append(texts, cmp.Or(part.Str, part.Get("text").Str))
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// legacyPrompt adds a message of the user's role, and reports whether the person wrote it.
func (d *decoder) legacyPrompt(text string) bool {
	for _, tag := range []string{"system", "system_instructions", "system_reminder"} {
		if strings.HasPrefix(text, "<"+tag+">") && !strings.HasSuffix(text, "</user_message>") {
			inside, _ := kit.Tagged(text, tag)
			d.say(&d.main, thread.Event{Name: tag}, inside)
			return false
		}
	}
	if inside, found := kit.Tagged(text, "user_message"); found {
		text = inside
	}
	d.say(&d.main, asPrompt, text)
	return true
}

func (d *decoder) legacyReply(text string, waiting map[string][]*thread.Tool) {
	for text != "" {
		said, rest, _ := strings.Cut(text, "<codebuff_tool_call>")
		d.say(&d.main, asReply, said)
		input, after, _ := strings.Cut(rest, "</codebuff_tool_call>")
		if input = strings.TrimSpace(input); input != "" {
			call := newCall(gjson.Get(input, "cb_tool_name").Str, "", input)
			d.add(&d.main, call)
			waiting[call.Name] = append(waiting[call.Name], call.Tool)
		}
		text = after
	}
}
