package copilot

import (
	"cmp"
	"strings"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// The tags of items, for fix. Reasoning may be recorded in both ways, and Number is its length.
const (
	reasoningInReply = "reply"
	reasoningAlone   = "alone"
	agentStarted     = "started"
	// The final answer of autopilot is in a call, and as a rule in a record of its own too.
	answerInCall = "task_complete"
	answerAlone  = "session.task_complete"
)

var envelope = jsonl.KeysOf("type", "data", "agentId", "id", "timestamp")

func decode(record kit.Value, out *kit.Out) {
	var recordType, data, agent, timestamp kit.Value
	record.Pick(envelope, &recordType, &data, &agent, &out.UUID, &timestamp)
	kind := recordType.Str()
	out.Agent, out.Time = agent.Str(), timestamp.Time()
	out.StartedBy = data.Get("parentToolCallId").Str()
	addUsage(kind, data, out)
	out.Spoken = kind == "user.message" || kind == "assistant.message"
	if out.Spoken || kind == "tool.execution_complete" || kind == "tool.user_requested" {
		out.Latest(func(s *thread.Session) { s.LastActivity = out.Time })
	}
	plain := func(e *thread.Event) { e.Text = textOf(data, record) }

	switch kind {
	case "user.message":
		addPrompt(data, out, plain)
	case "assistant.message":
		addReply(data, out)
	case "assistant.reasoning":
		addReasoning(data.Get("content"), reasoningAlone, out)
	case "tool.execution_start", "tool.user_requested":
		addCall(data, "toolName", out).Echo = true
	case "tool.execution_complete":
		result := out.Result(data.Get("toolCallId").Str(), func(e *thread.Event) {
			complete(e.Name, e.Tool, data)
			if shell := runningShell(e.Tool); shell != "" {
				e.Tool.Background, e.Task = true, shell
			}
			if e.Kind != thread.ToolCall { // its call is lost
				plain(e)
			}
		})
		result.Name, result.MayFail = kind, mayFail(data)
	case "session.compaction_complete":
		if data.Get("success").IsTrue() {
			out.Event(thread.Compaction, "", func(e *thread.Event) { e.Text = summaryOf(data) })
		} else {
			out.Event(thread.Extra, kind, plain)
		}
	case answerAlone:
		addAnswer(data.Get("summary"), answerAlone, out)
	case "session.error", "subagent.failed":
		out.Event(thread.Notice, thread.NoticeAPIError, plain)
	case "abort":
		out.Event(thread.Notice, thread.NoticeInterrupt, kit.Trimmed(data.Get("reason")))
	case "system.notification":
		addNotification(data, out)
	case "subagent.started":
		out.StartedBy = data.Get("toolCallId").Str()
		out.Subagent(func(agent *thread.Subagent) {
			agent.AgentType, agent.Description = data.Get("agentName").Str(), data.Get("agentDescription").Str()
		}).Tag = agentStarted
	case "session.start", "session.resume":
		out.Mark(kind)
		out.First(func(s *thread.Session) {
			s.Version, s.Model = data.Get("copilotVersion").Str(), data.Get("selectedModel").Str()
			s.Project, s.Branch = data.Get("context", "cwd").Str(), data.Get("context", "branch").Str()
		})
	case "system.message", "session.info", "session.warning", "skill.invoked", "session.truncation", "session.handoff",
		"session.snapshot_rewind", "session.workspace_file_changed", "session.title_changed":
		out.Event(thread.Extra, kind, plain)
		if data.Get("infoType").Is("fork") {
			out.First(func(s *thread.Session) { s.ForkedFrom = forkedFrom(data.Get("message").Str(), out.Session.ID) })
		}
	default:
		if !isBookkeeping(kind) {
			out.Unknown(kind)
			out.Event(thread.Extra, kind, plain)
		}
	}
}

func isBookkeeping(kind string) bool {
	switch kind {
	case "session.shutdown", "session.context_changed", "session.model_change", "session.mode_changed",
		"session.plan_changed", "session.permissions_changed", "session.compaction_start",
		"session.usage_record", "session.usage_checkpoint", "assistant.turn_start", "assistant.turn_end":
		return true
	}
	family, _, _ := strings.Cut(kind, ".")
	return family == "model" || family == "permission" || family == "hook" || family == "skill" || family == "subagent"
}

func inMainThread(out *kit.Out) bool { return out.Agent == "" && out.StartedBy == "" }

func addReply(data kit.Value, out *kit.Out) {
	if inMainThread(out) {
		out.Latest(func(s *thread.Session) { s.Model = data.Get("model").Str() })
	}
	addReasoning(data.Get("reasoningText"), reasoningInReply, out)
	if content := data.Get("content"); !content.IsBlank() {
		out.Message(thread.Assistant, kit.Trimmed(content))
	}
	for request := range data.Get("toolRequests").Objects() {
		addCall(request, "name", out)
	}
	for request := range data.Get("toolRequests").Objects() {
		if request.Get("name").Is(answerInCall) {
			addAnswer(request.Get("arguments", "summary"), answerInCall, out)
		}
	}
}

func addAnswer(summary kit.Value, tag string, out *kit.Out) {
	if !summary.IsBlank() {
		out.Message(thread.Assistant, kit.Trimmed(summary)).Tag = tag
	}
}

func addReasoning(text kit.Value, tag string, out *kit.Out) {
	if !text.IsBlank() {
		item := out.Event(thread.Thinking, "", kit.Trimmed(text))
		item.Tag, item.Number = tag, int64(text.Size())
	}
}

func addNotification(data kit.Value, out *kit.Out) {
	about := data.Get("kind")
	task := cmp.Or(about.Get("agentId").Str(), about.Get("shellId").Str())
	item := out.Event(thread.Notice, thread.NoticeNotification, func(e *thread.Event) {
		status := strings.TrimPrefix(strings.TrimPrefix(about.Get("type").Str(), "agent_"), "shell_")
		e.Task, e.Status = task, cmp.Or(about.Get("status").Str(), status)
		text := strings.TrimPrefix(strings.TrimSpace(data.Get("content").Str()), "<system_notification>")
		e.Text = strings.TrimSpace(strings.TrimSuffix(text, "</system_notification>"))
	})
	item.Subagent = task
}

// summaryOf opens a summary with its gist. The tags of the other sections serve as their headings.
func summaryOf(data kit.Value) string {
	return strings.TrimSpace(strings.NewReplacer("<overview>", " ", "</overview>", "").Replace(data.Get("summaryContent").Str()))
}

// textOf returns the words of a record that has no form of its own.
func textOf(data, record kit.Value) string {
	paths := [][]string{{"content"}, {"message"}, {"result", "content"}, {"error", "message"}, {"error"}, {"transformedContent"}}
	for _, path := range paths {
		if text := data.Get(path...).Str(); text != "" {
			return text
		}
	}
	return cmp.Or(data.Raw(), record.Raw())
}

// fix gives each item to its thread, and drops what is recorded twice.
func fix(sk *kit.Skeleton) error {
	agentOfCall := map[string]string{}
	thought := map[string]*kit.Item{} // by agent, the last reasoning since a prompt or a result
	answered := map[string]bool{}     // by agent, whether its last message is an answerInCall
	for i := range sk.Items {
		item := &sk.Items[i]
		if item.Tag == agentStarted && item.Agent != "" {
			agentOfCall[item.StartedBy] = item.Agent
		}
		if item.Agent == "" && item.StartedBy != "" {
			item.Agent = cmp.Or(agentOfCall[item.StartedBy], item.StartedBy)
		}
		if item.Kind == thread.Message {
			if item.Tag == answerAlone && answered[item.Agent] {
				item.Drop()
			}
			answered[item.Agent] = item.Tag == answerInCall
		}
		switch last := thought[item.Agent]; {
		case item.IsPrompt() || item.Part == kit.IsResult:
			delete(thought, item.Agent)
		case item.Kind != thread.Thinking:
		case last != nil && last.Tag != item.Tag && last.Number == item.Number:
			item.Drop()
		default:
			thought[item.Agent] = item
		}
	}
	fixUsage(sk.Items)
	return nil
}
