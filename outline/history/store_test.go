package history

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

const (
	project = "/work/shop"
	file    = project + "/src/cart.go"
)

func second(n int) time.Time { return time.Date(2026, 3, 1, 9, 0, n, 0, time.UTC) }

// A session is held in memory. Its Hex ID is shown as its id by plain.
type session struct {
	id, dir, forkedFrom string
	events              []thread.Event
	subagents           map[string][]thread.Event
	warnings            []thread.Warning
}

func (s *session) Location() reader.Location                    { return reader.Location{ID: s.id, Path: s.id} }
func (s *session) Files(context.Context, reader.Scope) []string { return nil }

func (s *session) Describe(context.Context) (thread.Session, error) {
	described := thread.Session{Project: project, ForkedFrom: s.forkedFrom, Created: second(0), LastActivity: second(59)}
	if s.dir != "" {
		described.Project = s.dir
	}
	return described, nil
}

func (s *session) Open(context.Context, reader.Options) (*thread.Thread, error) {
	t := thread.FromEvents(s.events)
	t.Warnings = s.warnings
	return t, nil
}

func (s *session) Subagents(context.Context, reader.Warn) (all []thread.Subagent) {
	for _, id := range slices.Sorted(maps.Keys(s.subagents)) {
		all = append(all, thread.Subagent{ID: id})
	}
	return all
}

func (s *session) OpenSubagent(_ context.Context, agent thread.Subagent, _ reader.Options) (*thread.Thread, error) {
	return thread.FromEvents(s.subagents[agent.ID]), nil
}

type source struct {
	root     string
	sessions []*session
}

func (source) Name() string                                            { return "test" }
func (source) Client() reader.Client                                   { return reader.Client{} }
func (s source) Roots(reader.Env) []string                             { return []string{s.root} }
func (source) Detect(context.Context, string) ([]reader.Handle, error) { return nil, nil }

func (s source) Find(context.Context, string, reader.Warn) (handles []reader.Handle) {
	for _, one := range s.sessions {
		handles = append(handles, one)
	}
	return handles
}

func catalogOf(t *testing.T, sessions ...*session) *catalog.Catalog {
	return &catalog.Catalog{Sources: []reader.Source{source{t.TempDir(), sessions}}, Warn: func(w thread.Warning) { t.Error(w) }}
}

func in(id string, events ...thread.Event) *session { return &session{id: id, events: events} }

// plain returns an address with the session's own id, which is one letter.
func plain(address thread.Address) string {
	for id := 'a'; id <= 'z'; id++ {
		if thread.HexID(string(id)) == address.Session {
			address.Session = string(id)
		}
	}
	return address.String()
}

func prompt(at int, text string) thread.Event {
	return thread.Event{Kind: thread.Message, Role: thread.User, Text: text, Time: second(at)}
}

// call returns a call that took a millisecond. Its operations are on the file unless they name another.
func call(at int, action thread.Action, ops ...thread.FileOp) thread.Event {
	for i := range ops {
		if ops[i].Path == "" {
			ops[i].Path = "src/cart.go"
		}
	}
	input, _ := json.Marshal(ops)
	tool := &thread.Tool{Action: action, Files: ops, Input: input, Result: &thread.Result{Time: second(at).Add(time.Millisecond)}}
	return thread.Event{Kind: thread.ToolCall, Time: second(at), Tool: tool}
}

func do(at int, op thread.FileOp) thread.Event { return call(at, thread.Edit, op) }

func write(at int, text string) thread.Event {
	return do(at, thread.FileOp{Op: thread.OpWrite, Content: &text})
}

func read(at int, text string) thread.Event {
	return do(at, thread.FileOp{Op: thread.OpRead, Content: &text})
}

func glimpse(at, from, lines int, text string) thread.Event {
	return do(at, thread.FileOp{Op: thread.OpRead, Content: &text, Partial: true, FromLine: from, Lines: lines})
}

func edit(at int, old, replacement string) thread.Event {
	return do(at, thread.FileOp{Op: thread.OpEdit, Replacements: []thread.Replacement{{Old: old, New: replacement}}})
}

func ran(at int, command string) thread.Event {
	e := call(at, thread.Shell)
	e.Tool.Command = command
	return e
}

func with(e thread.Event, change func(*thread.Event)) thread.Event {
	change(&e)
	return e
}

func failed(e *thread.Event)    { e.Tool.Result.Error = true }
func abandoned(e *thread.Event) { e.Abandoned = true }
func copied(e *thread.Event)    { e.UUID = fmt.Sprint("record-", e.Time.Second()) }

func on(path string) func(*thread.Event) {
	return func(e *thread.Event) { e.Tool.Files[0].Path = path }
}

func from(before string) func(*thread.Event) {
	return func(e *thread.Event) { e.Tool.Files[0].Before = &before }
}

func spawn(at int, subagent string) thread.Event {
	return with(call(at, thread.Spawn), func(e *thread.Event) { e.Subagent = subagent })
}
