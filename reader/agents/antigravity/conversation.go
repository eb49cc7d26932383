package antigravity

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A conversation is a session that has a transcript.
type conversation struct {
	store    *store
	location reader.Location
	size     int64
	named    bool // the user gave its path, so it is shown even if it is a subagent
}

func (s *store) conversation(id, path string) *conversation {
	location, size := kit.FileLocation(id, path)
	return &conversation{store: s, location: location, size: size}
}

func (c *conversation) Location() reader.Location { return c.location }

func (c *conversation) Describe(ctx context.Context) (thread.Session, error) {
	if !c.named && c.store.isSubagent(ctx, c.location.ID) {
		return thread.Session{}, reader.ErrNoSession
	}
	f, err := jsonl.Open(c.location.Path)
	if err != nil {
		return thread.Session{}, err
	}
	defer f.Close()
	s := c.store.describe(ctx, c.location.ID)
	s.Size = c.size
	report, err := f.Each(ctx, jsonl.Options{}, func(r *jsonl.Record) bool {
		if s.Created.IsZero() {
			s.Created = timeOf(r)
		}
		if classOf(r.Get("type").String()) == promptStep {
			s.FirstPrompt = request(r.Get("content").String())
		}
		return s.FirstPrompt == ""
	})
	if err != nil {
		return s, err
	}
	if report.Records == 0 && !report.Skipped() {
		return s, reader.ErrNoSession
	}
	err = f.Backward(ctx, func(r *jsonl.Record) bool {
		switch classOf(r.Get("type").String()) {
		case promptStep:
			s.Model = cmp.Or(s.Model, selectedModel(r.Get("content").String()))
		case replyStep:
			s.Model = cmp.Or(s.Model, r.Get("model").String())
		default:
			return true
		}
		if s.LastActivity.IsZero() {
			s.LastActivity = timeOf(r)
		}
		return s.Model == "" || s.LastActivity.IsZero()
	})
	return s, err
}

func (c *conversation) Files(ctx context.Context, scope reader.Scope) []string {
	transcripts := []string{c.location.Path}
	if scope.Subagents {
		for _, agent := range c.Subagents(ctx, reader.Ignore) {
			transcripts = append(transcripts, agent.Transcript)
		}
	}
	files := slices.Clone(transcripts)
	if !scope.Sidecars || c.store.root == "" {
		return files
	}
	for _, transcript := range transcripts {
		if !isClipped(transcript) {
			files = append(files, kit.Existing(filepath.Join(filepath.Dir(transcript), clippedName))...)
		}
		folder := filepath.Join(transcript, "..", "..", "..")
		for _, entry := range kit.ReadDir(folder, reader.Ignore) {
			if strings.HasSuffix(jsonl.PlainName(entry.Name()), ".md") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return files
}

func (c *conversation) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	return kit.ScreenFiles(ctx, filter, c.Files(ctx, scope))
}

func (c *conversation) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return openTranscript(ctx, c.location.Path, options)
}

func (c *conversation) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	return openTranscript(ctx, agent.Transcript, options)
}

func (c *conversation) Subagents(ctx context.Context, warn reader.Warn) []thread.Subagent {
	all, seen := []thread.Subagent{{ID: c.location.ID, Transcript: c.location.Path}}, map[string]bool{c.location.ID: true}
	for i := 0; i < len(all); i++ {
		children, err := spawnedIn(ctx, all[i].Transcript)
		if err != nil {
			warn(reader.Unreadable(all[i].Transcript, err))
		}
		for _, child := range append(children, c.store.childrenOf(all[i].ID)...) {
			if child.Transcript = c.store.transcript(child.ID); child.Transcript != "" && !seen[child.ID] {
				all, seen[child.ID] = append(all, child), true
			}
		}
	}
	return all[1:]
}

// childrenOf returns the subagents that the summaries give a conversation.
func (s *store) childrenOf(parent string) []thread.Subagent {
	children := map[string]string{}
	for id, row := range s.summaries {
		if row.parent == parent {
			children[id] = row.title
		}
	}
	var agents []thread.Subagent
	for _, id := range slices.Sorted(maps.Keys(children)) {
		agents = append(agents, thread.Subagent{ID: id, Description: children[id]})
	}
	return agents
}

// spawnedIn returns the subagents that the calls of a transcript started.
func spawnedIn(ctx context.Context, path string) (agents []thread.Subagent, err error) {
	t, err := openTranscript(ctx, path, reader.Options{})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	for i, entry := range t.Entries {
		if entry.Action != thread.Spawn {
			continue
		}
		call, err := t.Load(i+1, thread.Plain)
		if err != nil {
			return agents, err
		}
		asked := gjson.GetBytes(call.Tool.Input, "Subagents").Array()
		for n, id := range createdIDs(call.Tool.Result) {
			agent := thread.Subagent{ID: id}
			if n < len(asked) {
				agent.AgentType, agent.Description = asked[n].Get("TypeName").Str, taskOf(asked[n])
			}
			agents = append(agents, agent)
		}
	}
	return agents, nil
}
