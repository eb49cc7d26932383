package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

type loader struct {
	file    *jsonl.File
	entries []thread.Entry
	steps   []step
	agents  map[string]bool // the ids of the session's subagents
}

func (l *loader) Close() error { return l.file.Close() }

func (l *loader) Load(ref int, _ thread.Detail) (thread.Event, error) {
	step, entry := &l.steps[ref-1], &l.entries[ref-1]
	record, err := l.file.Fetch(step.span)
	if err != nil {
		return thread.Event{}, err
	}
	event := thread.Event{
		Kind: entry.Kind, Role: entry.Role, Name: entry.Name,
		UUID:   record.Get("id").Str,
		Time:   kit.FromMillis(entry.UnixMilli),
		Origin: thread.Origin{Path: l.file.Path, Line: int(step.span.Line)},
	}
	data := record.Get("data")
	switch step.part {
	case request:
		return event, l.fillCall(&event, step, nthObject(data.Get("toolRequests"), step.index))
	case execution:
		return event, l.fillCall(&event, step, data)
	case notification:
		event.Task = cmp.Or(data.Get("kind.agentId").Str, data.Get("kind.shellId").Str)
		event.Status = cmp.Or(data.Get("kind.status").Str, strings.TrimPrefix(strings.TrimPrefix(data.Get("kind.type").Str, "agent_"), "shell_"))
		if l.agents[event.Task] {
			event.Subagent = event.Task
		}
	}
	event.Text = textOf(step.part, data, record)
	return event, nil
}

func (l *loader) fillCall(event *thread.Event, step *step, call gjson.Result) error {
	args := call.Get("arguments")
	event.Tool = newTool(event.Name, call.Get("toolCallId").Str, args)
	if event.Subagent = step.subagent; event.Tool.Background {
		event.Task = cmp.Or(step.subagent, args.Get("shellId").Str)
	}
	if addressed := args.Get("agent_id").Str; l.agents[addressed] {
		event.Subagent = addressed
	}
	if step.result.Length == 0 {
		return nil
	}
	record, err := l.file.Fetch(step.result)
	if err == nil {
		complete(event.Name, event.Tool, record)
	}
	return err
}

// nthObject counts as jsonl.Objects does.
func nthObject(list gjson.Result, n int32) (found gjson.Result) {
	list.ForEach(func(_, value gjson.Result) bool {
		if value.IsObject() {
			found, n = value, n-1
		}
		return n >= 0
	})
	return found
}

func textOf(part part, data, record gjson.Result) string {
	switch part {
	case prompt:
		return promptText(data)
	case reply, reasoning:
		return strings.TrimSpace(data.Get("content").Str)
	case replyReasoning:
		return strings.TrimSpace(data.Get("reasoningText").Str)
	case compaction:
		// The summary opens with its gist; the tags of the other sections serve as their headings.
		return strings.TrimSpace(strings.NewReplacer("<overview>", " ", "</overview>", "").Replace(data.Get("summaryContent").Str))
	case abort:
		return data.Get("reason").Str
	case notification:
		text := strings.TrimPrefix(strings.TrimSpace(data.Get("content").Str), "<system_notification>")
		return strings.TrimSpace(strings.TrimSuffix(text, "</system_notification>"))
	case attachments:
		var names []string
		for _, item := range data.Get("attachments").Array() {
			names = append(names, cmp.Or(item.Get("path").Str, item.Get("displayName").Str, item.Get("type").Str))
		}
		return strings.Join(names, "\n")
	}
	for _, key := range []string{"content", "message", "result.content", "error.message", "error"} {
		if text := data.Get(key).Str; text != "" {
			return text
		}
	}
	return cmp.Or(data.Raw, record.Raw)
}

// promptText returns a copy of what was typed, with a placeholder for each pasted image.
func promptText(data gjson.Result) string {
	text := strings.Clone(data.Get("content").Str)
	for _, item := range data.Get("attachments").Array() {
		if strings.HasPrefix(item.Get("mimeType").Str, "image/") {
			text += " " + thread.Placeholder("image")
		} else if strings.TrimSpace(text) == "" {
			text = thread.Placeholder("attachment")
		}
	}
	return strings.TrimSpace(text)
}
