package vscode

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A session is the handle of one chat file.
type session struct {
	location reader.Location
	isLog    bool
}

func (s session) Location() reader.Location { return s.location }

func (s session) read(ctx context.Context, tuning jsonl.Tuning, headOnly bool) (c *chat, err error) {
	file, err := jsonl.Open(s.location.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if s.isLog {
		c, err = replay(ctx, file, tuning, headOnly)
	} else {
		c, err = readDocument(file)
	}
	c.size = file.Size
	return c, err
}

func (s session) Describe(ctx context.Context) (thread.Session, error) {
	c, err := s.read(ctx, jsonl.Tuning{}, true)
	if err != nil {
		return thread.Session{}, err
	}
	// A file that is damaged or not understood is listed, so that opening it says so.
	if len(c.requests) == 0 && !slices.ContainsFunc(c.warnings, func(w thread.Warning) bool { return w.Code != thread.WarnCutTail }) {
		return thread.Session{}, reader.ErrNoSession
	}
	d := thread.Session{
		ID: s.location.ID, Transcript: s.location.Path, Size: c.size, Project: s.project(reader.WarnIn(ctx)),
		Title:   cmp.Or(c.root.get("customTitle").Str, c.root.get("computedTitle").Str),
		Mode:    c.root.get("inputState").Get("mode.id").Str,
		Created: kit.FromMillis(c.root.get("creationDate").Int()),
	}
	var last int64
	for _, r := range c.requests {
		if d.Created.IsZero() {
			d.Created = kit.FromMillis(r.get("timestamp").Int())
		}
		last = max(last, r.get("timestamp").Int(), r.get("modelState").Get("completedAt").Int())
		if d.FirstPrompt == "" && !r.undone() {
			d.FirstPrompt = promptOf(r.node)
		}
		d.Model, d.Mode = cmp.Or(modelOf(r.node), d.Model), cmp.Or(r.get("modeInfo").Get("modeId").Str, d.Mode)
	}
	d.LastActivity = kit.FromMillis(cmp.Or(last, c.root.get("lastMessageDate").Int(), kit.Millis(d.Created)))
	// A listing keeps these, and must not keep the whole file with them.
	for _, text := range []*string{&d.Title, &d.Mode, &d.Model, &d.FirstPrompt} {
		*text = strings.Clone(*text)
	}
	return d, nil
}

func (s session) workspaceFile() (path string, found bool) {
	if dir := filepath.Dir(s.location.Path); filepath.Base(dir) == chatSessions {
		return jsonl.Locate(filepath.Join(filepath.Dir(dir), "workspace.json"))
	}
	return "", false
}

// project returns the window's folder, or that of its .code-workspace file.
func (s session) project(warn reader.Warn) string {
	path, found := s.workspaceFile()
	if !found {
		return ""
	}
	return kit.WorkspaceDir(filepath.Dir(path), warn)
}

func (s session) Files(_ context.Context, scope reader.Scope) []string {
	files := []string{s.location.Path}
	if scope.Sidecars {
		if path, found := s.workspaceFile(); found {
			files = append(files, path)
		}
	}
	return files
}

func (s session) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return s.OpenSubagent(ctx, thread.Subagent{}, options)
}

// OpenSubagent also serves the main thread, which is that of the agent without an id.
func (s session) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	c, err := s.read(ctx, options.Tuning, false)
	if err != nil {
		return nil, err
	}
	all := convert(c, s.location.Path)
	th := thread.FromEvents(all.events[agent.ID])
	th.Warnings, th.Unknown = c.warnings, all.unknown
	if agent.ID == "" {
		th.Usage = all.usage
	}
	return th, nil
}

func (s session) Subagents(ctx context.Context, warn reader.Warn) []thread.Subagent {
	c, err := s.read(ctx, jsonl.Tuning{}, false)
	if err == nil {
		return convert(c, s.location.Path).agents
	}
	if ctx.Err() == nil {
		warn(reader.Unreadable(s.location.Path, err))
	}
	return nil
}
