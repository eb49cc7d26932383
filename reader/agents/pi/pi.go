// Package pi reads the sessions of pi, in versions 1 to 3 of its format.
//
// A session is sessions/PROJECT/TIME_ID.jsonl: a header, and then entries that each name their parent.
// The thread is the path from the last entry to its root, and all others are abandoned. Version 1 has
// no ids, and is read in order.
//
// Dropped: the system prompt that a compaction repeats, the details of results, and the base64 of images.
package pi

import (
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
	return kit.New(kit.Agent{Name: "pi", Roots: roots, Client: client(), Layouts: []kit.Layout{kit.Files{
		Globs:    []string{"*/*.jsonl", "*.jsonl"},
		ID:       idOf,
		Own:      isOwn,
		Identify: identify,
		Records:  kit.Lines{},
		Format: &kit.Format{
			Decode: decode, Fix: abandonBranches, Tools: &toolNames,
			Describe: describe, Anywhere: []string{`"session_info"`},
		},
	}}})
}

func roots(env reader.Env) []string {
	usual := filepath.Join(env.Dir("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions")
	if env.Var("PI_CODING_AGENT_SESSION_DIR") == "" {
		return []string{usual}
	}
	return []string{env.Dir("PI_CODING_AGENT_SESSION_DIR"), usual}
}

func isOwn(root string) bool {
	return strings.HasSuffix(filepath.ToSlash(root), "/.pi/agent/sessions")
}

func client() reader.Client {
	return reader.Client{
		Relatives: func(env reader.Env) []reader.Relative {
			return []reader.Relative{
				{Program: "oh-my-pi", Path: env.InHome(".omp")},
				{Program: "oh-my-pi", Path: filepath.Join(env.Dir("XDG_DATA_HOME", ".local", "share"), "omp")},
				{Program: "OpenClaw", Path: env.Dir("OPENCLAW_STATE_DIR", ".openclaw")},
			}
		},
		Launches: []reader.Launch{{
			Program: "pi",
			Resume:  []string{"pi", "--session", "{id}"},
			Fork:    []string{"pi", "--fork", "{id}"},
			Start:   []string{"pi", "{prompt}"},
		}},
		Calling: reader.Calling{SessionVar: "PI_SESSION_ID", Marks: []string{"PI_CODING_AGENT", "PI_SESSION_FILE"}},
		Setup:   reader.Setup{Instructions: "~/.pi/agent/AGENTS.md"},
	}
}

func idOf(path string) string {
	stem := jsonl.Stem(thread.Base(path))
	if _, id, dated := strings.Cut(stem, "Z_"); dated {
		return id
	}
	return stem
}

func identify(header kit.Value, s *kit.Session) bool {
	if !header.Get("type").Is("session") || !header.Get("cwd").IsString() || header.Get("timestamp").Time().IsZero() {
		return false
	}
	s.ID = header.Get("id").Str()
	return s.ID != ""
}

// clearedTitle stands for an empty name, which takes an earlier one away.
const clearedTitle = "\x00"

func describe(_ context.Context, _ *kit.Session, d *kit.Description) error {
	if d.Title == clearedTitle {
		d.Title = ""
	}
	return nil
}

// node tags the mark that each entry leaves. Its Key is the entry's id, and its ID the parent's.
const node = "node"

// abandonBranches abandons what is not on the path to the last entry. Where a parent is lost to
// damage, the path goes on with the line before.
func abandonBranches(sk *kit.Skeleton) error {
	var nodes []*kit.Item
	indexOf := map[string]int{}
	for i := range sk.Items {
		if item := &sk.Items[i]; item.Tag == node {
			indexOf[item.Key], nodes = len(nodes), append(nodes, item)
		}
	}
	live := map[string]bool{"": true}
	for at := len(nodes) - 1; at >= 0; {
		live[nodes[at].Key] = true
		switch parent, found := indexOf[nodes[at].ID]; {
		case nodes[at].ID == "":
			at = -1
		case found && parent < at:
			at = parent
		default:
			at--
		}
	}
	for i := range sk.Items {
		sk.Items[i].Abandoned = !live[sk.Items[i].Key]
	}
	return nil
}
