// Package droid reads the sessions of Factory's Droid.
//
// A session is sessions/PROJECT/ID.jsonl, read in order: a "session_start" record, and then messages made
// of Anthropic's blocks. ID.settings.json beside it has the token totals. A subagent is a session that
// names its caller.
//
// Dropped: the outcomes of turns, and the second copies of reasoning and of injected context.
package droid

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
	return kit.New(kit.Agent{Name: "droid", Roots: roots, Client: client(), Layouts: []kit.Layout{kit.Files{
		Globs:          []string{"*/*.jsonl", "*.jsonl"},
		Own:            func(root string) bool { return filepath.Base(filepath.Dir(root)) == ".factory" },
		Identify:       identify,
		AlwaysIdentify: true,
		Records:        kit.Lines{},
		Format:         &kit.Format{Decode: decode, Fix: addTotals, Tools: &toolNames, Describe: describe, Files: sidecars},
	}}})
}

func roots(env reader.Env) []string {
	return []string{filepath.Join(env.Dir("FACTORY_HOME_OVERRIDE"), ".factory", "sessions")}
}

func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "droid", Resume: []string{"droid", "--resume", "{id}"}, Start: []string{"droid", "{prompt}"},
		}},
		Setup:      reader.Setup{Instructions: "~/.factory/AGENTS.md", MCP: reader.MCPServers("~/.factory/mcp.json")},
		AppendOnly: true,
	}
}

// identify also takes a file in the client's folder whose first line is lost.
func identify(record kit.Value, s *kit.Session) bool {
	if !record.Get("type").Is("session_start") {
		return strings.Contains(filepath.ToSlash(s.Path), "/.factory/sessions/")
	}
	s.Parent, s.Subagent.ToolUseID = record.Get("callingSessionId").Str(), record.Get("callingToolUseId").Str()
	return record.Get("id").IsString()
}

func describe(_ context.Context, _ *kit.Session, d *kit.Description) error {
	start := strings.TrimSuffix(d.Title, "...")
	if d.Title == "New Session" || strings.HasPrefix(d.FirstPrompt, start) {
		d.Title = ""
	}
	return nil
}

func settingsOf(s *kit.Session) string {
	return strings.TrimSuffix(jsonl.PlainName(s.Path), ".jsonl") + ".settings.json"
}

func sidecars(s *kit.Session, _ reader.Scope) []string { return kit.Existing(settingsOf(s)) }

// addTotals adds the session's tokens, dated by its last message.
func addTotals(sk *kit.Skeleton) error {
	if !sk.WithUsage {
		return nil
	}
	settings, _ := kit.Sidecar(settingsOf(sk.Session), func(w thread.Warning) { sk.Warnings = append(sk.Warnings, w) })
	tokens := settings.Get("tokenUsage")
	if !tokens.IsObject() {
		return nil
	}
	var last int64
	for i := range sk.Items {
		last = cmp.Or(sk.Items[i].UnixMilli, last)
	}
	sk.AddUsage(thread.Usage{
		Model: settings.Get("model").Str, Time: kit.FromMillis(last),
		Input: tokens.Get("inputTokens").Int(), Output: tokens.Get("outputTokens").Int(),
		CacheRead: tokens.Get("cacheReadTokens").Int(), CacheWrite: tokens.Get("cacheCreationTokens").Int(),
	})
	return nil
}
