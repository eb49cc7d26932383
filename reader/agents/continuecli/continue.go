// Package continuecli reads the sessions of Continue, whose name is a keyword of Go.
//
// A session is one JSON document, sessions/ID.json, without any time: its start is in the index
// sessions.json, and its last activity is that of the file. A compaction in the terminal client discards
// the earlier messages, so refs move when one happens. Reasoning, refused requests and the threads of
// subagents are not stored.
//
// Dropped: the second copies of prompts, calls and results.
package continuecli

import (
	"context"
	"errors"
	"path/filepath"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const indexName = "sessions.json"

// New returns the source.
func New() reader.Source {
	index := &kit.Index{File: filepath.Join("sessions", indexName), Key: "sessionId"}
	describe := func(_ context.Context, s *kit.Session, d *kit.Description) error {
		if !d.HasEvents && d.Damaged {
			return errors.New("it is cut or damaged before its first message")
		}
		d.Created, d.LastActivity = kit.FromMillis(index.Entry(indexOf(s), s.ID).Get("dateCreated").Int()), s.Modified.UTC()
		return nil
	}
	return kit.New(kit.Agent{Name: "continue", Roots: roots, Client: client(), Layouts: []kit.Layout{kit.Files{
		Globs:    []string{"sessions/*.json"},
		ID:       idOf,
		Own:      func(root string) bool { return filepath.Base(root) == ".continue" },
		Identify: identify,
		Index:    index,
		Records:  kit.Document{List: []string{"history"}},
		Format: &kit.Format{
			Header: decodeHeader, Decode: decodeItem, Fix: keepUncountedUsage, Tools: &toolNames,
			Describe: describe, ReadBack: kit.UntilModel, Files: sidecars,
		},
	}}})
}

func roots(env reader.Env) []string { return []string{env.Dir("CONTINUE_GLOBAL_DIR", ".continue")} }

// client has no Resume: the client can only reopen its latest session, or a copy of another.
func client() reader.Client {
	return reader.Client{
		Launches: []reader.Launch{{
			Program: "cn",
			Fork:    []string{"cn", "--fork", "{id}"}, ForkVerified: true,
			Start: []string{"cn", "{prompt}"},
		}},
		Setup: reader.Setup{
			Instructions: "~/.continue/rules/clew.md",
			MCP: reader.Snippet{
				File: "~/.continue/config.yaml", Language: "yaml",
				Text: "mcpServers:\n  - name: clew\n    command: clew\n    args: [mcp]",
			},
		},
		SharedFiles: []string{indexName},
	}
}

func idOf(path string) string {
	if jsonl.PlainBase(path) == indexName {
		return ""
	}
	return jsonl.Stem(path)
}

func identify(root kit.Value, s *kit.Session) bool {
	s.ID = root.Get("sessionId").Str()
	return s.ID != "" && root.Get("workspaceDirectory").IsString() && root.Get("history").IsArray()
}

func indexOf(s *kit.Session) string { return filepath.Join(filepath.Dir(s.Path), indexName) }

func sidecars(s *kit.Session, scope reader.Scope) []string {
	if !scope.Sidecars {
		return nil
	}
	return kit.Existing(indexOf(s))
}

// totalTag marks the session's running total of tokens.
const totalTag = "total"

func decodeHeader(root kit.Value, out *kit.Out) {
	out.First(func(s *thread.Session) {
		s.Project = kit.PathOfURL(root.Get("workspaceDirectory").Str())
		if title := root.Get("title").Str(); title != "Untitled Session" && title != "New Session" {
			s.Title = title
		}
	})
	total := root.Get("usage")
	out.Usage(func() thread.Usage {
		return thread.Usage{
			Input: total.Get("promptTokens").Int(), Output: total.Get("completionTokens").Int(), Cost: total.Get("totalCost").Float(),
		}
	}).Tag = totalTag
}

// keepUncountedUsage reduces the running total to what no reply accounts for: the requests of
// subagents, and those that a compaction has erased.
func keepUncountedUsage(sk *kit.Skeleton) error {
	var total *kit.Item
	var counted thread.Usage
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Part != kit.IsUsage:
		case item.Tag == totalTag:
			total = item
		default:
			counted.Input += item.Usage.Input + item.Usage.CacheRead
			counted.Output += item.Usage.Output
			counted.Cost += item.Usage.Cost
		}
	}
	switch {
	case total == nil:
	case total.Usage.Input <= counted.Input:
		total.Drop()
	default:
		total.Usage = &thread.Usage{
			Input:  total.Usage.Input - counted.Input,
			Output: max(total.Usage.Output-counted.Output, 0),
			Cost:   max(total.Usage.Cost-counted.Cost, 0),
		}
	}
	return nil
}
