// Package gemini reads the sessions of Gemini CLI.
//
// A session is tmp/PROJECT/chats/session-*.jsonl, or in older releases (0.20) a .json document of
// the same messages; subagents are chats/SESSION/AGENT.jsonl. The log holds headers, messages,
// {"$set"} changes of the header, {"$rewindTo"} marks and, from 0.64, {"$patch"} changes of the
// model's context. A message is written again as its tool calls finish, and the last copy counts.
// Upgrades and resumes leave several files with one id. No session records its directory, only a
// hash of it.
//
// The client restates the model's context: whole in $set.messages, or from 0.64 as message lines with
// new ids before a $patch that removes the old ones. Of that only a compression's summary is kept, and
// messages that are recorded nowhere else. Also dropped: the user messages that repeat tool results,
// and the display copy of a result.
package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// New returns the source "gemini".
func New() reader.Source {
	return kit.New(kit.Agent{Name: "gemini", Roots: roots, Client: client(), Layouts: []kit.Layout{layout{&kit.Format{
		Decode: decode, Header: decodeHeader, Fix: fix, Tools: &toolNames,
		Describe: describe, ReadOn: readOn, ReadBack: readBack,
		Anywhere: []string{`"summary"`}, AnywhereIf: mayHideTitle,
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

func readBack(tail *thread.Session, bytes int) bool { return tail.Model == "" && bytes < 1<<20 }

// mayHideTitle reports whether the middle of a log is worth a look. A later run of the client appends
// the title, so it is at the end unless the session was resumed after that.
func mayHideTitle(s *kit.Session, known *thread.Session) bool {
	const smallFile, oneSitting = 256 << 10, time.Hour
	_, isLog := s.Records.(kit.Lines)
	mayBeResumed := len(fileOf(s).twins) > 0 || known.LastActivity.Sub(known.Created) > oneSitting
	return isLog && (known.Size <= smallFile || known.Title == "" && mayBeResumed)
}

func describe(ctx context.Context, s *kit.Session, d *kit.Description) error {
	d.Empty = !d.Spoken && !d.Damaged
	d.Created, d.LastActivity = d.Earliest, cmp.Or(d.LastActivity, d.Earliest)
	if head, _ := kit.Head(s.Path); strings.Contains(head, `"$rewindTo"`) {
		prompt, err := s.StandingPrompt(ctx)
		if err != nil {
			return err
		}
		d.FirstPrompt = cmp.Or(prompt, d.FirstPrompt)
	}
	return nil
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
