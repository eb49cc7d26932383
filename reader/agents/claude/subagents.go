package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

const subagentFolder = "subagents"

// An agent is a subagent, with the name that messages may address it by.
type agent struct {
	thread.Subagent
	name, model string
	described   bool // by a meta file
}

func isAgentFile(path string) bool {
	name := jsonl.PlainBase(path)
	return strings.HasPrefix(name, agentPrefix) && strings.HasSuffix(name, extension)
}

// readMeta returns the meta file beside a subagent's transcript, or nil.
func readMeta(transcript string, warn reader.Warn) *gjson.Result {
	if meta, _ := readDocument(stem(transcript)+".meta.json", warn); meta.IsObject() {
		return &meta
	}
	return nil
}

func describeAgent(path string, meta *gjson.Result) agent {
	id := strings.TrimPrefix(filepath.Base(stem(path)), agentPrefix)
	a := agent{Subagent: thread.Subagent{ID: id, Transcript: path}}
	if dir := filepath.Dir(path); filepath.Base(filepath.Dir(dir)) == workflowFolder {
		a.RunID = filepath.Base(dir)
	}
	if meta != nil {
		a.AgentType, a.Description = meta.Get("agentType").Str, meta.Get("description").Str
		a.ToolUseID = meta.Get("toolUseId").Str
		a.Phase, a.name, a.model = meta.Get("workflowPhase").Str, meta.Get("name").Str, meta.Get("model").Str
		a.described = a.ToolUseID != "" || a.RunID != ""
	}
	return a
}

func (s *session) Subagents(ctx context.Context, warn reader.Warn) (all []thread.Subagent) {
	for _, a := range s.agents(ctx, warn) {
		all = append(all, a.Subagent)
	}
	return all
}

// agents lists the subagents of each file of the thread. One that was copied along with a
// continued session is listed where it is newest.
func (s *session) agents(ctx context.Context, warn reader.Warn) (all []agent) {
	if s.isSubagent {
		return nil
	}
	places := map[string]int{}
	for _, part := range s.parts(ctx) {
		for _, a := range part.ownAgents(ctx, warn) {
			if i, seen := places[a.ID]; seen {
				all[i] = a
			} else if a.ID != "" {
				places[a.ID], all = len(all), append(all, a)
			}
		}
	}
	return all
}

func (s *session) ownAgents(ctx context.Context, warn reader.Warn) (all []agent) {
	paths := slices.Clone(s.looseAgents(ctx))
	if s.hasFolder {
		paths = append(paths, filesBelow(filepath.Join(s.folder(), subagentFolder), warn)...)
	}
	for _, path := range paths {
		if isAgentFile(path) {
			all = append(all, describeAgent(path, readMeta(path, warn)))
		}
	}
	if slices.ContainsFunc(all, func(a agent) bool { return !a.described }) || s.mayHoldSidechains(ctx) {
		completed, err := s.completeFromCalls(ctx, all)
		if err == nil {
			return completed
		}
		warn(reader.Unreadable(s.path, err))
	}
	return all
}

func (s *session) OpenSubagent(ctx context.Context, a thread.Subagent, options reader.Options) (*thread.Thread, error) {
	holdsIt := func(part *session) bool { return part.path == a.Transcript }
	inline := !s.isSubagent && slices.ContainsFunc(s.parts(ctx), holdsIt)
	scan := inOnePart(func(_ int, f *jsonl.File) (*skeleton, error) { return scanFile(ctx, f, options) })
	t, _, err := s.openThread(ctx, []string{a.Transcript}, a.ID, options, scan, func(_ int, all items) items {
		if inline {
			return inlineThread(all, a.ID)
		}
		return fromCall(all, a.ToolUseID)
	})
	return t, err
}

// fromCall drops the parent's history, which a fork's file may copy up to the call that made it.
func fromCall(all items, callID string) items {
	key := hash([]byte(callID))
	start := slices.IndexFunc(all, func(it jsonl.Item[item]) bool { return it.Value.form == call && it.Value.key == key })
	if start < 0 || key == 0 {
		return all
	}
	all[start].Value.flags &^= laterBlock
	return all[start:]
}

// An agentIndex finds the ids of the subagents that a thread's events name.
type agentIndex struct {
	byName, byCall map[string]string
}

// indexAgents leaves out the agent whose own thread is being read.
func indexAgents(agents []agent, own string) *agentIndex {
	index := &agentIndex{byName: map[string]string{}, byCall: map[string]string{}}
	agents = slices.DeleteFunc(agents, func(a agent) bool { return a.ID == own })
	for _, a := range agents {
		index.byName[cmp.Or(a.name, a.ID)] = a.ID
		if a.ToolUseID != "" {
			index.byCall[a.ToolUseID] = a.ID
		}
	}
	for _, a := range agents {
		index.byName[a.ID] = a.ID
	}
	return index
}

// named returns the id of the subagent with that id or name, or "".
func (x *agentIndex) named(idOrName string) string { return x.byName[idOrName] }
