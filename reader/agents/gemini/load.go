package gemini

import (
	"cmp"
	"strconv"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

type loader struct {
	transcript *transcript
	entries    []thread.Entry
	steps      []step
}

func (l *loader) Close() error { return l.transcript.file.Close() }

func (l *loader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	step, entry := &l.steps[ref-1], &l.entries[ref-1]
	record, err := l.transcript.fetch(step.place)
	if err != nil {
		return thread.Event{}, err
	}
	event := thread.Event{
		Kind: entry.Kind, Role: entry.Role, Name: entry.Name, Time: kit.FromMillis(entry.UnixMilli),
		Origin: thread.Origin{Path: l.transcript.file.Path, Line: int(step.span.Line)},
	}
	switch {
	case step.slot >= firstCall:
		call := record.Get("toolCalls." + strconv.Itoa(int(step.slot-firstCall)))
		// In a malformed record whose brackets balance, gjson may miss what the scanner saw.
		if !call.Exists() && jsonl.Valid(record.Raw) {
			return event, jsonl.ErrChanged
		}
		event.Tool, event.Subagent = newTool(entry.Name, call, detail), call.Get("agentId").Str
	case step.slot == thinkingSlot:
		event.Text = thinkingOf(record.Get)
	case step.slot == contextSlot:
		_, event.Text = splitPrompt(record.Get)
	case entry.Kind == thread.Compaction:
		if classify(record.Get) == setRecord {
			record = summaryMessage(record.Get("$set"))
		}
		event.Text, _ = snapshotIn(textOf(record.Get("content")))
	case entry.Role == thread.User:
		event.Text, _ = splitPrompt(record.Get)
	default:
		event.Text = cmp.Or(textOf(record.Get("content")), record.Raw)
	}
	event.UUID = uuidOf(record.Get("id").Str)
	return event, nil
}

// uuidOf returns an id if it is long enough to be unique across sessions.
func uuidOf(id string) string {
	if len(id) < 32 {
		return ""
	}
	return id
}
