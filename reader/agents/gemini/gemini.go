// Package gemini reads the sessions of Gemini CLI.
//
// A session is tmp/PROJECT/chats/session-*.jsonl, or in older releases (0.20) a .json document of
// the same messages; subagents are chats/SESSION/AGENT.jsonl. The log holds headers, messages,
// {"$set"} changes of the header and {"$rewindTo"} marks. A message is written again as its tool
// calls finish, and the last copy counts. Upgrades and resumes leave several files with one id.
// No session records its directory, only a hash of it.
//
// Dropped: $set.messages, the model's current context, but for the summary that a compression puts
// at its head; the user messages that repeat tool results; and the display copy of a result.
package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// New returns the source "gemini".
func New() reader.Source {
	return kit.New(kit.Agent{Name: "gemini", Roots: roots, Client: client(), Layouts: []kit.Layout{layout{&kit.Format{
		Decode: decode, Header: decodeHeader, Fix: fix, Tools: &toolNames,
		Describe: describe, ReadOn: readOn, ReadBack: readBack, Anywhere: []string{`"summary"`},
		Files: sidecars, Children: subagents,
	}}}})
}

func roots(env reader.Env) []string {
	env.Home = env.Dir("GEMINI_CLI_HOME")
	if env.OS == "darwin" {
		return []string{env.InHome(".gemini"), env.InHome(".cache", ".gemini")} // the second in the sandbox
	}
	return []string{env.InHome(".gemini")}
}

// readOn looks for the directory among the paths of the tool calls, where the store does not name it.
func readOn(known *thread.Session, _ int) bool { return known.FirstPrompt == "" || known.Project == "" }

func readBack(tail *thread.Session, _ int) bool { return tail.Model == "" }

func describe(ctx context.Context, s *kit.Session, d *kit.Description) (err error) {
	d.Empty = !d.Spoken && !d.Damaged
	d.Created, d.LastActivity = d.Earliest, cmp.Or(d.LastActivity, d.Earliest)
	if head, _ := kit.Head(s.Path); strings.Contains(head, `"$rewindTo"`) {
		d.FirstPrompt, err = standingPrompt(ctx, s, d.FirstPrompt)
	}
	return err
}

// standingPrompt returns the first prompt that no rewind has undone, or else fallback.
func standingPrompt(ctx context.Context, s *kit.Session, fallback string) (string, error) {
	t, err := s.Open(ctx, reader.Options{})
	if err != nil {
		return "", err
	}
	defer t.Close()
	for i, entry := range t.Entries {
		if entry.IsPrompt() && !entry.Abandoned {
			event, err := t.Load(i+1, thread.Plain)
			return event.Text, err
		}
	}
	return fallback, nil
}

func sidecars(s *kit.Session, scope reader.Scope) (files []string) {
	if !scope.Sidecars || fileOf(s).subagent {
		return nil
	}
	for _, each := range append([]*kit.Session{s}, fileOf(s).twins...) {
		files = append(files, each.Path)
		files = append(files, kit.Existing(filepath.Join(projectDir(each), projectRootFile))...)
	}
	return files
}
