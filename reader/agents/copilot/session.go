package copilot

import (
	"context"
	"path/filepath"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A session is the handle of one transcript.
type session struct{ location reader.Location }

func (s session) Location() reader.Location { return s.location }

func (s session) Files(_ context.Context, scope reader.Scope) []string {
	files := []string{s.location.Path}
	dir, ok := folderOf(s.location.Path)
	if !ok || !scope.Sidecars {
		return files
	}
	for _, name := range []string{workspaceFile, "plan.md"} {
		if path, found := jsonl.Locate(filepath.Join(dir, name)); found {
			files = append(files, path)
		}
	}
	for _, entry := range kit.ReadDir(filepath.Join(dir, "checkpoints"), reader.Ignore) {
		if entry.Type().IsRegular() {
			files = append(files, filepath.Join(dir, "checkpoints", entry.Name()))
		}
	}
	return files
}

func (s session) MayMatch(ctx context.Context, filter reader.Prefilter, _ reader.Scope) (bool, error) {
	return jsonl.Contains(ctx, s.location.Path, filter)
}

func (s session) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return s.OpenSubagent(ctx, thread.Subagent{}, options)
}

// OpenSubagent also serves the main thread, which is that of the agent without an id.
func (s session) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	file, err := jsonl.Open(s.location.Path)
	if err != nil {
		return nil, err
	}
	rows, report, err := scan(ctx, file, options)
	if err != nil {
		file.Close()
		return nil, err
	}
	th := rebuild(file, rows, agent.ID)
	th.Usage = usageOf(rows, agent.ID)
	th.Warnings = report.Warnings(file.Path)
	if report.Records > 0 && !anyKnown(rows) {
		th.Warnings = append(th.Warnings, reader.NotUnderstood(file.Path))
	}
	return th, nil
}

func (s session) Subagents(ctx context.Context, warn reader.Warn) []thread.Subagent {
	agents, err := s.subagents(ctx)
	if err != nil && ctx.Err() == nil {
		warn(reader.Unreadable(s.location.Path, err))
	}
	return agents
}

func (s session) subagents(ctx context.Context) (agents []thread.Subagent, err error) {
	file, err := jsonl.Open(s.location.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, _, err := scan(ctx, file, reader.Options{})
	listed := map[string]bool{"": true}
	for _, item := range rows {
		if listed[item.Value.agent] {
			continue
		}
		listed[item.Value.agent] = true
		agent := thread.Subagent{ID: item.Value.agent, ToolUseID: item.Value.parentCall, Transcript: file.Path}
		if item.Value.part == agentStarted {
			record, err := file.Fetch(item.Span)
			if err != nil {
				return agents, err
			}
			agent.AgentType, agent.Description = record.Get("data.agentName").Str, record.Get("data.agentDescription").Str
		}
		agents = append(agents, agent)
	}
	return agents, err
}
