package antigravity

import (
	"cmp"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// The classes of step. Each step begins with a mark that has its class, and as Number its index or -1.
const (
	untypedStep    = "untyped"
	resultStep     = "result"
	promptStep     = "prompt"
	replyStep      = "reply"
	systemStep     = "system"
	checkpointStep = "checkpoint"
	noiseStep      = "noise"
)

const errorType = "ERROR_MESSAGE"

// classOf returns what a step's type means. The types of results are an open set.
func classOf(stepType string) string {
	switch stepType {
	case "":
		return untypedStep
	case "USER_INPUT":
		return promptStep
	case "PLANNER_RESPONSE":
		return replyStep
	case "SYSTEM_MESSAGE":
		return systemStep
	case "CHECKPOINT":
		return checkpointStep
	case "CONVERSATION_HISTORY", "EPHEMERAL_MESSAGE":
		return noiseStep
	}
	return resultStep
}

func isKnown(class string) bool { return class != untypedStep && class != resultStep }

func decode(step kit.Value, out *kit.Out) {
	stepType, content := step.Get("type").Str(), step.Get("content")
	class := classOf(stepType)
	out.Spoken, out.Time = true, step.Get("created_at").Time()
	mark := out.Mark(class)
	mark.Number = -1
	if index := step.Get("step_index"); index.Exists() {
		mark.Number = index.Int()
	}
	// fill gives an event the text of a field, less what clean takes away.
	fill := func(field string, clean func(string) string) kit.Fill {
		return func(e *thread.Event) {
			e.Text = markClipped(strings.TrimSpace(clean(step.Get(field).Str())), step, field)
		}
	}
	switch class {
	case promptStep:
		setModel(mark, selectedModel(content.Str()), out)
		if step.Get("source").Is("SYSTEM") && mark.Number > 0 { // the first step may be a subagent's task
			out.Event(thread.Notice, thread.NoticeNotification, fill("content", request))
		} else {
			out.Message(thread.User, fill("content", request))
		}
	case replyStep:
		setModel(mark, step.Get("model").Str(), out)
		if !step.Get("thinking").IsBlank() {
			out.Event(thread.Thinking, "", fill("thinking", strings.TrimSpace))
		}
		if !content.IsBlank() {
			out.Message(thread.Assistant, fill("content", strings.TrimSpace))
		}
		addCalls(step, out)
		addUsage(step, out)
	case resultStep:
		addCalls(step, out) // a result may carry its own call
		addResult(step, out)
	case systemStep:
		addSystemMessage(step, out)
	case untypedStep:
		out.Unknown("step")
		out.Event(thread.Extra, "step", fill("content", func(text string) string { return cmp.Or(text, step.Raw()) }))
	default:
		if class == checkpointStep && isCompaction(content.Str()) {
			out.Event(thread.Compaction, "", fill("content", summaryOf))
		} else {
			out.Event(thread.Extra, stepType, fill("content", strings.TrimSpace))
		}
	}
}

// setModel notes the model that a prompt or reply names, as the Name of its mark.
func setModel(mark *kit.Item, model string, out *kit.Out) {
	mark.Name = model
	out.Latest(func(s *thread.Session) { s.Model, s.LastActivity = model, out.Time })
}

func addUsage(step kit.Value, out *kit.Out) {
	usage := thread.Usage{
		Input: step.Get("input_tokens").Int(), Output: step.Get("output_tokens").Int(),
		CacheRead: step.Get("cache_read_tokens").Int(),
	}
	if usage != (thread.Usage{}) {
		out.Usage(func() thread.Usage { return usage })
	}
}

func addSystemMessage(step kit.Value, out *kit.Out) {
	sender, text := systemMessage(step.Get("content").Str())
	name := thread.NoticeNotification
	if sender != "" {
		name = thread.NoticeHandback
	}
	out.Event(thread.Notice, name, func(e *thread.Event) {
		e.Subagent, e.Text = sender, markClipped(strings.TrimSpace(text), step, "content")
	})
}
