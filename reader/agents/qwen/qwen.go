// Package qwen reads the sessions of Qwen Code.
//
// A session is projects/PROJECT/chats/ID.jsonl, and its subagents are in projects/PROJECT/subagents/ID.
// The records look like Claude Code's and hold Gemini's parts. They are read in order, and only a
// "rewind" record abandons any.
//
// Dropped: telemetry but for refused requests, since it repeats replies and holds those of hidden
// agents; the copies of results that are meant for the screen; and the context that follows a summary.
package qwen

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// New returns the source.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "qwen", Roots: roots, Client: client(), Layouts: []kit.Layout{kit.Files{
		Globs:    []string{"projects/*/chats/*.jsonl", "projects/*/chats/archive/*.jsonl"},
		Own:      func(root string) bool { return filepath.Base(root) == ".qwen" },
		Identify: identify,
		Records:  kit.Lines{},
		Format: &kit.Format{
			Decode: decode, Fix: applyRewinds, Tools: &toolNames,
			Children: subagents, Anywhere: []string{`"custom_title"`},
		},
	}}})
}

func roots(env reader.Env) []string {
	if env.Var("QWEN_RUNTIME_DIR") != "" {
		return []string{env.Dir("QWEN_RUNTIME_DIR")}
	}
	return []string{env.Dir("QWEN_HOME", ".qwen")}
}

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "qwen",
			Resume:  []string{"qwen", "--resume", "{id}"},
			Fork:    []string{"qwen", "--resume", "{id}", "--fork-session"},
			Start:   []string{"qwen", "-i", "{prompt}"},
		}},
		Calling: reader.Calling{SessionVar: "QWEN_CODE_SESSION_ID"},
		Setup:   reader.Setup{Instructions: "~/.qwen/QWEN.md", MCP: reader.MCPServers("~/.qwen/settings.json")},
	}
}

func identify(record kit.Value, _ *kit.Session) bool {
	hasPayload := record.Get("message", "parts").IsArray() || record.Get("systemPayload").IsObject()
	return hasPayload && record.Get("sessionId").IsString() && record.Get("uuid").IsString()
}

var subagentFormat = kit.Format{Decode: decode, Tools: &toolNames, Files: metaFiles}

func metaOf(transcript string) string {
	return strings.TrimSuffix(jsonl.PlainName(transcript), ".jsonl") + ".meta.json"
}

func metaFiles(s *kit.Session, scope reader.Scope) []string {
	if !scope.Sidecars {
		return nil
	}
	return kit.Existing(metaOf(s.Path))
}

func subagents(_ context.Context, s *kit.Session, warn reader.Warn) (children []*kit.Session) {
	chats := filepath.Dir(s.Path)
	if filepath.Base(chats) == "archive" {
		chats = filepath.Dir(chats)
	}
	for _, path := range kit.Glob(filepath.Join(filepath.Dir(chats), "subagents", s.ID), "agent-*.jsonl", warn) {
		meta, _ := kit.Sidecar(metaOf(path), warn)
		id := cmp.Or(meta.Get("agentId").Str, strings.TrimPrefix(jsonl.Stem(path), "agent-"))
		child := kit.FileSession(id, path, kit.Lines{}, &subagentFormat)
		child.Subagent = thread.Subagent{
			AgentType: meta.Get("agentType").Str, Description: meta.Get("description").Str, ToolUseID: meta.Get("toolUseId").Str,
		}
		children = append(children, child)
	}
	return children
}

// The tags of marks. Every record leaves one with its uuid as Key; a rewind's ID is the last record that is kept.
const (
	recordMark = "record"
	rewindMark = "rewind"
)

// applyRewinds abandons what lies between each rewind and its parent.
func applyRewinds(sk *kit.Skeleton) error {
	ends := map[string]int{"": 0} // by uuid, the index after a record's items
	for i := range sk.Items {
		item := &sk.Items[i]
		if from, known := ends[item.ID]; item.Tag == rewindMark && known {
			for undone := from; undone < i; undone++ {
				sk.Items[undone].Abandoned = true
			}
		}
		if item.Key != "" {
			ends[item.Key] = i + 1
		}
	}
	return nil
}
