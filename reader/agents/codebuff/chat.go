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
	"clew/reader/kit"
	"clew/thread"
)

type chat struct {
	location reader.Location
	size     int64
}

func newChat(id, path string) *chat {
	location, size := kit.FileLocation(id, path)
	location.Key = "codebuff:" + id
	return &chat{location, size}
}

// startOf returns the time that a chat's id spells, such as 2026-01-02T03-04-05.678Z.
func startOf(id string) time.Time {
	start, _ := time.Parse("2006-01-02T15-04-05Z", id)
	return start
}

func (c *chat) Location() reader.Location { return c.location }

func (c *chat) beside(name string) string { return filepath.Join(filepath.Dir(c.location.Path), name) }

func (c *chat) Files(_ context.Context, scope reader.Scope) []string {
	files := []string{c.location.Path}
	if scope.Sidecars {
		files = append(files, kit.Existing(c.beside("run-state.json"), c.beside("chat-meta.json"))...)
	}
	return files
}

func (c *chat) MayMatch(ctx context.Context, filter reader.Prefilter, _ reader.Scope) (bool, error) {
	return jsonl.Contains(ctx, c.location.Path, filter)
}

func (c *chat) Describe(ctx context.Context) (thread.Session, error) {
	doc, warnings, err := jsonl.ReadValue(c.location.Path)
	if err != nil {
		return thread.Session{}, err
	}
	s := thread.Session{ID: c.location.ID, Size: c.size, Created: startOf(c.location.ID)}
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
	state, _ := kit.Sidecar(c.beside("run-state.json"), warn)
	return state
}

func (c *chat) Alias() string { return c.runState(reader.Ignore).Get("traceSessionId").Str }

func (c *chat) decode() (*decoder, error) {
	doc, warnings, err := jsonl.ReadValue(c.location.Path)
	d := decode(c.location.Path, doc)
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
		t.Warnings = append(t.Warnings, reader.NotUnderstood(c.location.Path))
	}
	return t, nil
}

func (c *chat) Subagents(_ context.Context, warn reader.Warn) (agents []thread.Subagent) {
	d, err := c.decode()
	if err != nil {
		warn(reader.Unreadable(c.location.Path, err))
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
