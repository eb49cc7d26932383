package goose

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

type loader struct {
	path    string
	entries []thread.Entry
	places  []place
	fetch   func(locator) (*message, error)
	close   func() error
	// The messages last read for a call and for a result, since each may hold many blocks.
	calls, results held
}

type held struct {
	*message
	blocks []gjson.Result
}

func (l *loader) read(s spot, cache *held) (block gjson.Result, err error) {
	if cache.message == nil || cache.at != s.at {
		m, err := l.fetch(s.at)
		if err != nil {
			return block, err
		}
		*cache = held{m, m.content.Array()}
	}
	switch {
	case s.index >= len(cache.blocks):
		return block, jsonl.ErrChanged
	case s.index == allText:
		return block, nil
	}
	return cache.blocks[s.index], nil
}

func (l *loader) Load(ref int, _ thread.Detail) (thread.Event, error) {
	entry, at := l.entries[ref-1], l.places[ref-1]
	block, err := l.read(at.block, &l.calls)
	if err != nil {
		return thread.Event{}, err
	}
	m := l.calls.message
	event := thread.Event{
		Kind: entry.Kind, Role: entry.Role, Name: entry.Name, Time: m.time, Subagent: at.subagent,
		Origin: thread.Origin{Path: l.path, Line: int(m.at.span.Line)},
	}
	if m.id != "" && !m.time.IsZero() { // an import can give two messages one id
		event.UUID = fmt.Sprintf("%s.%d.%d", m.id, m.time.Unix(), max(at.block.index, 0))
	}
	switch {
	case at.block.index == allText:
		event.Text, _ = m.text()
	case entry.Kind == thread.ToolCall:
		event.Tool = toolOf(block, m.time)
	default:
		event.Text = strings.TrimSpace(blockText(block))
	}
	if at.answered {
		if block, err = l.read(at.result, &l.results); err != nil {
			return thread.Event{}, err
		}
		addResult(event.Tool, block, l.results.time)
	}
	return event, nil
}

func (l *loader) Close() error { return l.close() }

func blockText(block gjson.Result) string {
	for _, key := range []string{"text", "thinking", "msg", "message", "prompt", "toolName", "data.message", "data.toolName"} {
		if value := block.Get(key); value.Type == gjson.String {
			return value.Str
		}
	}
	return itemText(block)
}
