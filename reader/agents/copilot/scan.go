package copilot

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A part is what a row of the skeleton stands for. A record yields one row, or one for each of its parts.
type part uint8

const (
	unknown part = iota
	bookkeeping
	extra
	prompt
	reply
	replyReasoning // the reasoningText of a reply
	reasoning      // a record of its own
	request        // one of a reply's toolRequests
	execution      // the start of a call: as a rule it repeats a request
	completion
	compaction
	failure
	abort
	notification
	attachments
	agentStarted
)

func partOf(recordType string) part {
	switch recordType {
	case "user.message":
		return prompt
	case "assistant.message":
		return reply
	case "assistant.reasoning":
		return reasoning
	case "tool.execution_start", "tool.user_requested":
		return execution
	case "tool.execution_complete":
		return completion
	case "session.compaction_complete":
		return compaction
	case "session.error", "subagent.failed":
		return failure
	case "abort":
		return abort
	case "system.notification":
		return notification
	case "subagent.started":
		return agentStarted
	case "system.message", "session.info", "session.warning", "skill.invoked":
		return extra
	case "session.start", "session.resume", "session.shutdown", "session.context_changed", "session.model_change",
		"session.mode_changed", "session.plan_changed", "session.permissions_changed", "session.compaction_start",
		"session.usage_record", "session.usage_checkpoint", "assistant.turn_start", "assistant.turn_end":
		return bookkeeping
	}
	switch family, _, _ := strings.Cut(recordType, "."); family {
	case "model", "permission", "hook", "skill", "subagent":
		return bookkeeping
	}
	return unknown
}

// A row is what the skeleton keeps of one part of a record.
type row struct {
	agent      string // the subagent whose thread it is in, or ""
	parentCall string // the call that started that subagent
	call       string
	name       string // of the tool, or the record's type
	usage      *usage
	millis     int64
	index      int32 // of a request in its reply; for reasoning, its length
	part       part
	action     thread.Action
	mayFail    bool
	screened   bool
}

// scan returns the skeleton of a transcript, with each row given to its thread.
func scan(ctx context.Context, file *jsonl.File, options reader.Options) ([]jsonl.Item[row], jsonl.Report, error) {
	rows, report, err := jsonl.Skeleton(ctx, file, jsonl.Options{Filter: options.Filter, Tuning: options.Tuning},
		func(record *jsonl.Record, rows *jsonl.Items[row]) { addRows(record, rows, options.Usage) })
	agentOfCall := map[string]string{}
	for i := range rows {
		r := &rows[i].Value
		if r.part == agentStarted && r.agent != "" {
			agentOfCall[r.parentCall] = r.agent
		}
		if r.agent == "" && r.parentCall != "" {
			r.agent = cmp.Or(agentOfCall[r.parentCall], r.parentCall)
		}
	}
	return rows, report, err
}

func anyKnown(rows []jsonl.Item[row]) bool {
	return slices.ContainsFunc(rows, func(item jsonl.Item[row]) bool { return item.Value.part != unknown })
}

func addRows(record *jsonl.Record, rows *jsonl.Items[row], withUsage bool) {
	r := row{screened: record.CannotMatch}
	var data, timestamp jsonl.Value
	for field := record.Root().Fields(); field.Next(); {
		switch string(field.Key) {
		case "type":
			r.name = field.Value().String()
		case "data":
			data = field.Value()
		case "agentId":
			r.agent = field.Value().String()
		case "timestamp":
			timestamp = field.Value()
		}
	}
	r.part, r.parentCall = partOf(r.name), data.Get("parentToolCallId").String()
	if withUsage {
		if used := readUsage(r.name, record); used != nil {
			rows.Add(row{part: bookkeeping, agent: r.agent, parentCall: r.parentCall, usage: used})
		}
	}
	if r.part == bookkeeping && r.name != "session.start" {
		return
	}
	r.millis = kit.ParseMillis(timestamp.String())
	switch r.part {
	case prompt:
		addPrompt(r, data, rows)
		return
	case reply:
		addReply(r, data, rows)
		return
	case reasoning:
		if r.index = int32(len(data.Get("content").Escaped())); data.Get("content").IsBlank() {
			return
		}
	case execution:
		r.setCall(data, "toolName")
	case completion:
		exit := data.Get("shellExecution", "exitCode")
		r.call = data.Get("toolCallId").String()
		r.mayFail = !data.Get("success").IsTrue() || exit.Peek().Int() != 0 || data.Get("error").Exists() ||
			!exit.Exists() && bytes.Contains(data.Get("result", "content").Escaped(), []byte(exitWords))
	case compaction:
		if !data.Get("success").IsTrue() {
			r.part = extra
		}
	case agentStarted:
		r.parentCall = data.Get("toolCallId").String()
	}
	rows.Add(r)
}

func (r *row) setCall(call jsonl.Value, nameKey string) {
	r.call, r.name = call.Get("toolCallId").String(), cmp.Or(call.Get(nameKey).String(), "unknown")
	r.action = actionOf(r.name, call.Get("arguments", "command"))
}

func addPrompt(r row, data jsonl.Value, rows *jsonl.Items[row]) {
	if isInjected(data, r.agent == "" && r.parentCall == "") {
		r.part = extra
	}
	rows.Add(r)
	if list := data.Get("attachments").Objects(); list.Next() {
		r.part, r.name = attachments, "attachments"
		rows.Add(r)
	}
}

// isInjected reports whether a user.message was written by the client, a skill or another agent.
// In a subagent's thread the agent that instructs it is the user.
func isInjected(data jsonl.Value, inMain bool) bool {
	from := data.Get("source").String()
	return strings.HasPrefix(from, "skill-") || inMain && strings.HasPrefix(from, "agent-") || data.Get("isAutopilotContinuation").IsTrue()
}

func addReply(r row, data jsonl.Value, rows *jsonl.Items[row]) {
	if text := data.Get("reasoningText"); !text.IsBlank() {
		r.part, r.index = replyReasoning, int32(len(text.Escaped()))
		rows.Add(r)
	}
	if !data.Get("content").IsBlank() {
		r.part = reply
		rows.Add(r)
	}
	r.part, r.index = request, 0
	for requests := data.Get("toolRequests").Objects(); requests.Next(); r.index++ {
		r.setCall(requests.Value(), "name")
		rows.Add(r)
	}
}
