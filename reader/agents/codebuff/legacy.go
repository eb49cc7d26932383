package codebuff

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/thread"
)

func decodeLegacyHeader(root kit.Value, out *kit.Out) {
	out.First(func(s *thread.Session) { s.LastActivity = root.Get("updatedAt").Time() })
}

// decodeLegacy decodes a message of the 2025 layout.
func decodeLegacy(message kit.Value, out *kit.Out) {
	out.Spoken = true
	switch role, content := message.Get("role").Str(), message.Get("content"); role {
	case "user":
		addLegacyPrompt(legacyText(content), out)
	case "assistant":
		addLegacyReply(legacyText(content), out)
	case "system":
		say(thread.Entry{Name: role}, legacyText(content), out)
	case "tool":
		for result := range content.Elements() {
			out.Result("", func(e *thread.Event) {
				e.Tool.CallID = result.Get("toolCallId").Str()
				setResult(e.Tool, result.Str(), result.Get("output").JSON())
			}).Name = cmp.Or(result.Get("toolName").Str(), "unknown")
		}
	default:
		addUnknown(cmp.Or(role, "message"), message, out)
	}
}

func legacyText(content kit.Value) string {
	var texts []string
	for part := range content.Elements() {
		if kind := part.Get("type").Str(); kind != "" && kind != "text" {
			texts = append(texts, thread.Placeholder(kind))
		} else {
			texts = append(texts, cmp.Or(part.Str(), part.Get("text").Str()))
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

func addLegacyPrompt(text string, out *kit.Out) {
	for _, tag := range []string{"system", "system_instructions", "system_reminder"} {
		if strings.HasPrefix(text, "<"+tag+">") && !strings.HasSuffix(text, "</user_message>") {
			inside, _ := kit.Tagged(text, tag)
			say(thread.Entry{Name: tag}, inside, out)
			return
		}
	}
	if inside, found := kit.Tagged(text, "user_message"); found {
		text = inside
	}
	say(asPrompt, text, out)
}

func addLegacyReply(text string, out *kit.Out) {
	for text != "" {
		said, rest, _ := strings.Cut(text, "<codebuff_tool_call>")
		say(asReply, said, out)
		input, after, _ := strings.Cut(rest, "</codebuff_tool_call>")
		input = strings.TrimSpace(input)
		if input != "" {
			name := gjson.Get(input, "cb_tool_name").Str
			out.Call("", name, toolNames.ActionOf(name), func(e *thread.Event) { e.Tool = newTool(name, "", input) })
		}
		text = after
	}
}

// pairLegacy has a result answer the oldest waiting call of its tool in the same turn, since calls have no ids.
func pairLegacy(sk *kit.Skeleton) error {
	waiting := map[string][]*kit.Item{}
	for i := range sk.Items {
		item := &sk.Items[i]
		switch calls := waiting[item.Name]; {
		case item.IsPrompt():
			clear(waiting)
		case item.IsCall():
			waiting[item.Name] = append(calls, item)
		case item.Part == kit.IsResult && len(calls) > 0:
			waiting[item.Name] = calls[1:]
			calls[0].Join(item)
		case item.Part == kit.IsResult:
			item.Part, item.Kind, item.Action = kit.IsEvent, thread.ToolCall, toolNames.ActionOf(item.Name)
		}
	}
	return nil
}
