package codebuff

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

type chat struct {
	stub reader.Stub
	size int64
}

func newChat(id, path string) *chat {
	stub, size := reader.FileStub(id, path)
	stub.Key = "codebuff:" + id
	return &chat{stub, size}
}

// startOf returns the time that a chat's id spells, such as 2026-01-02T03-04-05.678Z.
func startOf(id string) time.Time {
	start, _ := time.Parse("2006-01-02T15-04-05Z", id)
	return start
}

func (c *chat) Stub() reader.Stub { return c.stub }

func (c *chat) beside(name string) string { return filepath.Join(filepath.Dir(c.stub.Path), name) }

func (c *chat) Files(_ context.Context, scope reader.Scope) []string {
	files := []string{c.stub.Path}
	if scope.Sidecars {
		files = append(files, reader.Existing(c.beside("run-state.json"), c.beside("chat-meta.json"))...)
	}
	return files
}

func (c *chat) MayMatch(ctx context.Context, filter reader.Prefilter, _ reader.Scope) (bool, error) {
	return jsonl.Contains(ctx, c.stub.Path, filter)
}

func (c *chat) Describe(ctx context.Context) (thread.Session, error) {
	doc, warnings, err := jsonl.ReadValue(c.stub.Path)
	if err != nil {
		return thread.Session{}, err
	}
	s := thread.Session{ID: c.stub.ID, Size: c.size, Created: startOf(c.stub.ID)}
	describe := describeMessages
	if doc.IsObject() {
		describe = describeLegacy
	}
	if !describe(doc, &s) {
		if len(warnings) > 0 {
			return s, errors.New("it is cut or damaged before its first message")
		}
		return s, reader.ErrNoSession
	}
	state := c.runState(reader.WarnIn(ctx)).Get("sessionState")
	for _, key := range []string{"fileContext.projectRoot", "fileContext.cwd", "projectRoot", "cwd"} {
		if s.Project = strings.Clone(state.Get(key).Str); s.Project != "" {
			break
		}
	}
	s.FirstPrompt, s.Mode = strings.Clone(s.FirstPrompt), strings.Clone(s.Mode) // or they keep the document in memory
	return s, nil
}

// runState returns run-state.json, or nothing: a chat is whole without it.
func (c *chat) runState(warn reader.Warn) gjson.Result {
	state, _ := reader.Sidecar(c.beside("run-state.json"), warn)
	return state
}

func (c *chat) Alias() string { return c.runState(reader.Ignore).Get("traceSessionId").Str }

func (c *chat) decode() (*decoder, error) {
	doc, warnings, err := jsonl.ReadValue(c.stub.Path)
	d := decode(c.stub.Path, doc)
	d.warnings = warnings
	return d, err
}

func (c *chat) Open(context.Context, reader.Options) (*thread.Thread, error) {
	d, err := c.decode()
	if err != nil {
		return nil, err
	}
	t := thread.FromEvents(d.main.events)
	t.Warnings, t.Unknown = d.warnings, d.unknown
	if !d.understood && len(d.unknown) > 0 {
		t.Warnings = append(t.Warnings, reader.NotUnderstood(c.stub.Path))
	}
	return t, nil
}

func (c *chat) Subagents(_ context.Context, warn reader.Warn) (agents []thread.Subagent) {
	d, err := c.decode()
	if err != nil {
		warn(reader.Unreadable(c.stub.Path, err))
		return nil
	}
	for _, agent := range d.agents {
		agents = append(agents, agent.Subagent)
	}
	return agents
}

func (c *chat) OpenSubagent(_ context.Context, agent thread.Subagent, _ reader.Options) (*thread.Thread, error) {
	d, err := c.decode()
	if err != nil {
		return nil, err
	}
	if own := d.byID[agent.ID]; own != nil {
		return thread.FromEvents(own.events), nil
	}
	return nil, jsonl.ErrChanged
}
