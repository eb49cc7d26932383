package copilot

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

func (s session) Describe(ctx context.Context) (thread.Session, error) {
	file, err := jsonl.Open(s.location.Path)
	if err != nil {
		return thread.Session{}, err
	}
	defer file.Close()
	d := description{Session: thread.Session{ID: s.location.ID, Transcript: file.Path, Size: file.Size}}
	report, err := file.Each(ctx, jsonl.Options{}, d.fromHead)
	if err != nil {
		return thread.Session{}, err
	}
	// A file that is damaged or not understood is listed, so that opening it says so.
	if !d.spoken && !d.strange && !report.Skipped() {
		return thread.Session{}, reader.ErrNoSession
	}
	if err := file.Backward(ctx, d.fromTail); err != nil {
		return thread.Session{}, err
	}
	if d.LastActivity.Before(d.Created) {
		d.LastActivity = d.Created
	}
	w := readWorkspace(file.Path, reader.WarnIn(ctx))
	d.Project, d.Branch = cmp.Or(d.Project, w.Cwd), cmp.Or(w.Branch, d.Branch)
	if title := strings.TrimSpace(cmp.Or(w.Name, w.Summary)); w.UserNamed || title != d.FirstPrompt {
		d.Title = title
	}
	return d.Session, nil
}

// A description is a Session being gathered from both ends of its transcript.
type description struct {
	thread.Session
	spoken  bool // there is a conversation
	strange bool // there is a record of unknown type
}

// fromHead reads as far as the first prompt, and in a fork to the end of the copied lines.
func (d *description) fromHead(record *jsonl.Record) bool {
	kind, data := record.Get("type").String(), record.Get("data")
	at := kit.ParseTime(record.Get("timestamp").String())
	if d.Created.IsZero() {
		d.Created = at
	}
	switch kind {
	case "session.start", "session.resume":
		d.Version = cmp.Or(d.Version, data.Get("copilotVersion").String())
		d.Model = cmp.Or(d.Model, data.Get("selectedModel").String())
		d.Project = cmp.Or(d.Project, data.Get("context", "cwd").String())
		d.Branch = cmp.Or(d.Branch, data.Get("context", "branch").String())
	case "user.message":
		if d.spoken = true; d.FirstPrompt == "" && isMain(record) && !isInjected(data, true) {
			d.FirstPrompt, d.Mode = promptText(data.Peek()), data.Get("agentMode").String()
		}
	case "assistant.message", "tool.user_requested":
		d.spoken = true
	case "session.info":
		if data.Get("infoType").String() == "fork" {
			d.ForkedFrom = cmp.Or(forkedFrom(data.Get("message").String(), d.ID), d.ForkedFrom)
		}
	default:
		d.strange = d.strange || partOf(kind) == unknown
	}
	return d.FirstPrompt == "" || at.Before(d.Created)
}

// fromTail reads back to the last reply of the main thread.
func (d *description) fromTail(record *jsonl.Record) bool {
	kind := record.Get("type").String()
	switch kind {
	case "user.message", "assistant.message", "tool.execution_complete", "tool.user_requested":
		if d.LastActivity.IsZero() {
			d.LastActivity = kit.ParseTime(record.Get("timestamp").String())
		}
	}
	if kind != "assistant.message" || !isMain(record) {
		return true
	}
	d.Model = cmp.Or(record.Get("data", "model").String(), d.Model)
	return false
}

func isMain(record *jsonl.Record) bool {
	return !record.Get("agentId").Exists() && !record.Get("data", "parentToolCallId").Exists()
}

// forkedFrom returns the parent in `Forked from "TITLE" (PARENT) before event E as "TITLE" (ID).`
// A fork of a fork also holds a copy of its parent's message, which names another ID.
func forkedFrom(message, id string) string {
	if !strings.HasPrefix(message, "Forked from ") || !strings.HasSuffix(message, "("+id+").") {
		return ""
	}
	for _, rest := range strings.Split(message, " (")[1:] {
		parent, after, _ := strings.Cut(rest, ")")
		if strings.HasPrefix(after, " before event ") || strings.HasPrefix(after, " as ") {
			return parent
		}
	}
	return ""
}

type workspace struct {
	Cwd, Branch, Name, Summary string
	UserNamed                  bool `yaml:"user_named"`
}

// readWorkspace returns what it can of workspace.yaml. Only the title is recorded nowhere else,
// and the first prompt stands in for that.
func readWorkspace(transcript string, warn reader.Warn) (w workspace) {
	dir, ok := folderOf(transcript)
	if !ok {
		return w
	}
	content, path := kit.SidecarText(filepath.Join(dir, workspaceFile), warn)
	if err := yaml.Unmarshal(content, &w); err != nil {
		warn(thread.Warning{Code: thread.WarnDamaged, Path: path, Message: "the title may be missing: " + thread.OneLine(err.Error(), 200)})
	}
	return w
}
