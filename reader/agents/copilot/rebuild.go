package copilot

import (
	"clew/reader/jsonl"
	"clew/thread"
)

// A step is where one event is recorded.
type step struct {
	span, result jsonl.Span // result is zero until a call completes
	subagent     string     // that a call started
	index        int32
	part         part
}

// A builder turns the rows of one thread into its entries and steps.
type builder struct {
	entries []thread.Entry
	steps   []step
	unknown thread.Counts
	calls   map[string]int // the latest step with each call id; some providers reuse ids
	thought *row           // the last reasoning since a prompt or a result
}

// rebuild returns the thread of one agent, which takes over the file.
func rebuild(file *jsonl.File, rows []jsonl.Item[row], agent string) *thread.Thread {
	b := builder{calls: map[string]int{}}
	agents := map[string]bool{}
	for i := range rows {
		r := &rows[i].Value
		if r.agent == agent {
			b.add(r, rows[i].Span)
		}
		if r.agent != "" && !agents[r.agent] {
			agents[r.agent] = true
			b.link(r)
		}
	}
	return &thread.Thread{
		Entries: b.entries, Unknown: b.unknown,
		Loader: &loader{file: file, entries: b.entries, steps: b.steps, agents: agents},
	}
}

// link ties a subagent, given its first row, to the call that started it.
func (b *builder) link(first *row) {
	if at, ok := b.calls[first.parentCall]; ok && first.parentCall != "" && b.steps[at].subagent == "" {
		b.steps[at].subagent = first.agent
	}
}

func (b *builder) running(call string) (at int, ok bool) {
	at, ok = b.calls[call]
	return at, ok && b.steps[at].result.Length == 0
}

func (b *builder) add(r *row, span jsonl.Span) {
	entry := thread.Entry{UnixMilli: r.millis, CannotMatch: r.screened}
	switch r.part {
	case bookkeeping, agentStarted:
		return
	case prompt:
		entry.Kind, entry.Role, b.thought = thread.Message, thread.User, nil
	case reply:
		entry.Kind, entry.Role = thread.Message, thread.Assistant
	case reasoning, replyReasoning:
		if b.thought != nil && b.thought.part != r.part && b.thought.index == r.index {
			return // the same reasoning in its other form
		}
		entry.Kind, b.thought = thread.Thinking, r
	case request, execution:
		if _, ok := b.running(r.call); ok && r.part == execution {
			return
		}
		entry.Kind, entry.Name, entry.Action = thread.ToolCall, r.name, r.action
		b.calls[r.call] = len(b.steps)
	case completion:
		b.thought = nil
		if at, ok := b.running(r.call); ok {
			b.steps[at].result = span
			b.entries[at].MayFail, b.entries[at].CannotMatch = r.mayFail, b.entries[at].CannotMatch && r.screened
			return
		}
		entry.Name = r.name // its call is lost
	case compaction:
		entry.Kind = thread.Compaction
	case failure:
		entry.Kind, entry.Name = thread.Notice, thread.NoticeAPIError
	case abort:
		entry.Kind, entry.Name = thread.Notice, thread.NoticeInterrupt
	case notification:
		entry.Kind, entry.Name = thread.Notice, thread.NoticeNotification
	case unknown:
		b.unknown.Add(r.name)
		entry.Name = r.name
	default:
		entry.Name = r.name
	}
	b.entries = append(b.entries, entry)
	b.steps = append(b.steps, step{span: span, index: r.index, part: r.part})
}
