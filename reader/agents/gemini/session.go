package gemini

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A session is the handle of the files that share an id.
type session struct {
	copies   []*header // only the first is read
	projects projects
}

func (s *session) main() *header { return s.copies[0] }

func (s *session) Location() reader.Location {
	return reader.Location{ID: s.main().id, Path: s.main().path, Modified: s.main().modified}
}

func (s *session) Files(ctx context.Context, scope reader.Scope) []string {
	files := []string{s.main().path}
	if scope.Subagents {
		files = append(files, s.subagentFiles(reader.WarnIn(ctx))...)
	}
	if !scope.Sidecars {
		return files
	}
	for _, h := range s.copies {
		if h != s.main() {
			files = append(files, h.path)
		}
		if path, found := jsonl.Locate(filepath.Join(h.projectDir(), projectRootFile)); found && !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	return files
}

func (s *session) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	return kit.ScreenFiles(ctx, filter, s.Files(ctx, reader.Scope{Subagents: scope.Subagents}))
}

func (s *session) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	return rebuild(ctx, s.main(), options)
}

func (s *session) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	h, err := readHeader(ctx, agent.Transcript)
	if err != nil {
		return nil, err
	}
	return rebuild(ctx, h, options)
}

// subagentFiles returns the transcripts in chats/SESSION, and in chats/AGENT for each agent found.
func (s *session) subagentFiles(warn reader.Warn) (paths []string) {
	chats := filepath.Dir(s.main().path)
	parents, seen := []string{s.main().id}, map[string]bool{s.main().id: true}
	for i := 0; i < len(parents); i++ {
		// The id is text from the transcript, and must not lead elsewhere.
		if id := parents[i]; id == "." || !filepath.IsLocal(id) || filepath.Base(id) != id {
			continue
		}
		for _, path := range transcriptsIn(filepath.Join(chats, parents[i]), warn) {
			if id := jsonl.Stem(path); !seen[id] && id != "" {
				seen[id], parents, paths = true, append(parents, id), append(paths, path)
			}
		}
	}
	return paths
}

// Subagents lists them in the order of the calls that started them, and then those of no known call.
func (s *session) Subagents(ctx context.Context, warn reader.Warn) (agents []thread.Subagent) {
	paths := s.subagentFiles(warn)
	if len(paths) == 0 {
		return nil
	}
	unlisted := map[string]string{}
	for _, path := range paths {
		unlisted[jsonl.Stem(path)] = path
	}
	list := func(agent thread.Subagent) {
		if agent.Transcript = unlisted[agent.ID]; agent.Transcript != "" {
			delete(unlisted, agent.ID)
			agents = append(agents, agent)
		}
	}
	for _, parent := range append([]string{s.main().path}, paths...) {
		if len(unlisted) > 0 {
			eachSpawn(ctx, parent, list)
		}
	}
	for _, path := range paths {
		list(thread.Subagent{ID: jsonl.Stem(path)})
	}
	return agents
}

// eachSpawn visits the subagents that a transcript's calls name. Opening its thread reports any trouble.
func eachSpawn(ctx context.Context, path string, visit func(thread.Subagent)) {
	h, err := readHeader(ctx, path)
	if err != nil {
		return
	}
	t, err := openTranscript(h)
	if err != nil {
		return
	}
	defer t.file.Close()
	_, _ = t.each(ctx, jsonl.Options{}, func(get fields, _ place, _ bool) {
		for _, call := range get("toolCalls").Array() {
			if id := call.Get("agentId").Str; id != "" {
				visit(thread.Subagent{
					ID: strings.Clone(id), ToolUseID: strings.Clone(call.Get("id").Str),
					AgentType:   strings.Clone(call.Get("args.agent_name").Str),
					Description: strings.Clone(call.Get("args.prompt").Str),
				})
			}
		}
	})
}
