package cursor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const userBubble, replyBubble = 1, 2

// recordedTime reads a time that is ISO text or milliseconds.
func recordedTime(value kit.Value) time.Time {
	return cmp.Or(kit.ParseTime(value.Str()), kit.FromMillis(value.Int()))
}

// decodeBubble reads one bubble of the editor, in a record of composer.walk.
func decodeBubble(record kit.Value, out *kit.Out) {
	if addGap(record, out) {
		return
	}
	bubble := record.Get("bubble")
	created, model := recordedTime(bubble.Get("createdAt")), bubble.Get("modelInfo", "modelName").Str()
	const shortestUnique = 32 // among chats
	if id := bubble.Get("bubbleId"); id.Size() >= shortestUnique {
		out.UUID = id
	}
	out.Latest(func(s *thread.Session) {
		s.Project = kit.PathOfURL(cmp.Or(bubble.Get("workspaceProjectDir").Str(), bubble.Get("workspaceUris").First().Str()))
		s.Model = chosenModel(model)
	})
	if model != "" {
		out.Mark(modelTag).Name = model
	}
	tokens := bubble.Get("tokenCount")
	if input, output := tokens.Get("inputTokens").Int(), tokens.Get("outputTokens").Int(); input+output > 0 {
		out.Usage(func() thread.Usage {
			return thread.Usage{Key: out.UUID.Str(), Time: created, Input: input, Output: output}
		})
	}
	// A bubble without events does not date the chat.
	dated := func() *kit.Out {
		out.Time = created
		return out
	}
	text := bubble.Get("text")
	kind := cmp.Or(bubble.Get("type").Int(), record.Get("type").Int(), replyBubble)
	if kind != userBubble && kind != replyBubble {
		out.Unknown("bubble " + strconv.FormatInt(kind, 10))
	}
	if kind == userBubble {
		images := strings.Repeat(" "+thread.Placeholder("image"), len(slices.Collect(bubble.Get("images").Elements())))
		switch typed := strings.TrimSpace(text.Str() + images); {
		case typed == "":
		case strings.HasPrefix(typed, notificationTag):
			addEvent(dated(), userEvent(typed, false))
		default:
			dated().Message(thread.User, kit.Literal(typed))
		}
		return
	}
	if thinking := bubble.Get("thinking", "text"); !thinking.IsBlank() {
		dated().Event(thread.Thinking, "", kit.Trimmed(thinking))
	}
	if !text.IsBlank() {
		dated().Message(thread.Assistant, kit.Trimmed(text))
	}
	if data := bubble.Get("toolFormerData"); firstOf(data, "name", "rawArgs", "params", "result").Exists() {
		addBubbleCall(dated(), data)
	}
}

func addBubbleCall(out *kit.Out, data kit.Value) {
	name := data.Get("name").Str()
	call := out.Call(data.Get("toolCallId").Str(), name, toolNames.ActionOf(name), func(e *thread.Event) {
		e.Tool = bubbleCall(data)
		if out.Detail&thread.FileContent != 0 {
			formOf(out.Session).composer.editor.addVersions(e.Tool, data.Get("result"))
		}
	})
	call.MayFail = true
	if call.Action == thread.Spawn {
		call.Subagent = embedded(data.Get("result").Text()).Get("agentId").Str()
	}
}

func bubbleCall(data kit.Value) *thread.Tool {
	name, id := data.Get("name").Str(), data.Get("toolCallId").Str()
	tool := toolNames.New(name, id, firstOf(data, "rawArgs", "params").Text())
	// The model's own arguments can be cut or empty where the editor's reading of them is whole.
	if params := data.Get("params").Text(); params != "" && len(tool.Files) == 0 && tool.Command == "" {
		parsed := toolNames.New(name, id, params)
		if len(parsed.Files) > 0 || parsed.Command != "" || string(tool.Input) == "{}" {
			tool = parsed
		}
	}

	status, result, cause := data.Get("status").Str(), data.Get("result").Text(), data.Get("error").Text()
	fields := embedded(result)
	tool.Denied = fields.Get("rejected").IsTrue() || data.Get("userDecision").Is("rejected")
	code := int(firstOf(fields, "exitCode", "exitCodeV2").Int())
	failed := status == "error" || status == "failed" || tool.Denied || code != 0
	if result == "" && cause == "" && !failed {
		return tool
	}
	text := cmp.Or(firstOf(fields, "contents", "output").Str(), fields.Str(), result)
	if cause != "" {
		message := firstOf(embedded(cause), "clientVisibleErrorMessage", "modelVisibleErrorMessage").Str()
		text = strings.TrimSpace(text + "\n" + cmp.Or(message, cause))
	}
	tool.Result = &thread.Result{Text: text, Error: failed, ExitCode: code}
	if contents := fields.Get("contents"); tool.Action == thread.Read && len(tool.Files) == 1 && contents.IsString() {
		tool.Files[0].Content, tool.Files[0].Partial = new(contents.Str()), true
	}
	if tool.Action == thread.Ask && !failed {
		tool.UserWords = text
	}
	return tool
}

// embedded returns the JSON value that a string holds, or a missing one.
func embedded(text string) kit.Value {
	if !jsonl.Valid(text) {
		return kit.Value{}
	}
	return kit.Parse("[" + text + "]").First()
}
