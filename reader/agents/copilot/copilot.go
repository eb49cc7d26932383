// Package copilot reads the sessions of GitHub Copilot CLI.
//
// A session is the folder session-state/ID, whose events.jsonl is the transcript and whose
// workspace.yaml holds the title. Older releases wrote the same events to session-state/ID.jsonl.
// Each line is {type, data, id, timestamp, parentId}. File order is the thread: parentId only
// names some earlier line, and a rewind removes lines. A fork starts with copies of its parent's
// lines. Subagents write into the same file, marked with agentId, or in older releases only with
// data.parentToolCallId.
//
// Dropped: the model.* records, which copy the conversation during a compaction; the prompt as it
// was rewritten for the model, unless that is the only copy; the display copy of a result; bookkeeping
// of turns, hooks and permissions; and session-store.db, the client's lossy index, which keeps rewound turns.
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

const (
	eventsFile    = "events.jsonl"
	workspaceFile = "workspace.yaml"
)

// New returns the source "copilot".
func New() reader.Source {
	roots := func(env reader.Env) []string { return []string{env.Dir("COPILOT_HOME", ".copilot")} }
	return kit.New(kit.Agent{Name: "copilot", Roots: roots, Client: client(), Layouts: []kit.Layout{kit.Files{
		Globs:    []string{"session-state/*/" + eventsFile, "session-state/*.jsonl"},
		ID:       idOfPath,
		Identify: identify,
		Records:  kit.Lines{},
		Format: &kit.Format{
			Decode: decode, Fix: fix, Tools: &toolNames, Orphans: kit.OrphanIsExtra,
			Describe: addWorkspace, Files: sidecars, InlineSubagents: true,
		},
	}}})
}

// folderOf returns the session's own folder, which a flat transcript lacks.
func folderOf(transcript string) (dir string, ok bool) {
	return filepath.Dir(transcript), jsonl.PlainBase(transcript) == eventsFile
}

func idOfPath(transcript string) string {
	if dir, ok := folderOf(transcript); ok {
		return filepath.Base(dir)
	}
	return strings.TrimSuffix(jsonl.PlainBase(transcript), ".jsonl")
}

func identify(record kit.Value, s *kit.Session) bool {
	kind, data := record.Get("type").Str(), record.Get("data")
	if !data.IsObject() || kind != "session.start" && kind != "user.message" && kind != "assistant.message" {
		return false
	}
	s.ID = cmp.Or(data.Get("sessionId").Str(), s.ID)
	return true
}

func sidecars(s *kit.Session, scope reader.Scope) []string {
	dir, ok := folderOf(s.Path)
	if !ok || !scope.Sidecars {
		return nil
	}
	files := kit.Existing(filepath.Join(dir, workspaceFile), filepath.Join(dir, "plan.md"))
	for _, entry := range kit.ReadDir(filepath.Join(dir, "checkpoints"), reader.Ignore) {
		if entry.Type().IsRegular() {
			files = append(files, filepath.Join(dir, "checkpoints", entry.Name()))
		}
	}
	return files
}

// addWorkspace adds what it can of workspace.yaml. Only the title is recorded nowhere else, and the
// first prompt stands in for that.
func addWorkspace(ctx context.Context, s *kit.Session, d *kit.Description) error {
	d.LastActivity = kit.Later(d.LastActivity, d.Created)
	dir, ok := folderOf(s.Path)
	if !ok || d.Empty {
		return nil
	}
	var workspace struct {
		Cwd, Branch, Name, Summary string
		UserNamed                  bool `yaml:"user_named"`
	}
	warn := reader.WarnIn(ctx)
	content, path := kit.SidecarText(filepath.Join(dir, workspaceFile), warn)
	if err := yaml.Unmarshal(content, &workspace); err != nil {
		message := "the title may be missing: " + thread.OneLine(err.Error(), 200)
		warn(thread.Warning{Code: thread.WarnDamaged, Path: path, Message: message})
	}
	d.Project, d.Branch = cmp.Or(d.Project, workspace.Cwd), cmp.Or(workspace.Branch, d.Branch)
	title := strings.TrimSpace(cmp.Or(workspace.Name, workspace.Summary))
	if workspace.UserNamed || title != d.FirstPrompt {
		d.Title = title
	}
	return nil
}

// forkedFrom returns the parent in `Forked from "TITLE" (PARENT) before event E as "TITLE" (ID).`
// A fork of a fork also holds a copy of its parent's message, which names another ID.
func forkedFrom(message, id string) string {
	if !strings.HasPrefix(message, "Forked from ") || !strings.HasSuffix(message, "("+id+").") {
		return ""
	}
	for _, rest := range strings.Split(message, " (")[1:] {
		parent, after, _ := strings.Cut(rest, ")")
		if kit.HasAnyPrefix(after, " before event ", " as ") {
			return parent
		}
	}
	return ""
}
