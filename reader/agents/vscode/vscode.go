// Package vscode reads the sessions of Copilot Chat in VS Code and its variants.
//
// A session is a file in workspaceStorage/HASH/chatSessions, beside which workspace.json names the
// directory, or in a folder of globalStorage if the window had none. A .json file holds the session
// object (version 3); a .jsonl file is a log of operations that builds it. The object is a list of
// requests, each a prompt with a reply made of parts. The arguments and results of tool calls are
// apart from the reply, in result.metadata. Subagents' calls lie among their parent's parts.
//
// Dropped: unsent and queued input, the prompt as it was rendered for the model, the client's own
// step after an insertEdit, and parts that only show progress.
package vscode

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// New returns the source "vscode".
func New() reader.Source {
	return kit.New(kit.Agent{Name: "vscode", Roots: roots, Client: client(), Layouts: []kit.Layout{layout{&kit.Format{
		Decode: decode, Fix: dropRepeatedSummaries, Tools: &toolNames, InlineSubagents: true, Assembled: true,
		Describe: describe, ReadBack: readBack, Files: sidecars, MayMatch: mayMatch,
	}}}})
}

func roots(env reader.Env) (roots []string) {
	if env.Var("VSCODE_PORTABLE") != "" {
		roots = append(roots, filepath.Join(env.Dir("VSCODE_PORTABLE"), "user-data", "User"))
	}
	base := env.ConfigHome()
	if env.Var("VSCODE_APPDATA") != "" {
		base = env.Dir("VSCODE_APPDATA")
	}
	for _, product := range []string{"Code", "Code - Insiders", "Code - Exploration", "VSCodium"} {
		roots = append(roots, filepath.Join(base, product, "User"))
	}
	return append(roots,
		env.InHome(".vscode-server", "data", "User"), env.InHome(".vscode-server-insiders", "data", "User"))
}

const chatSessions = "chatSessions"

type layout struct{ format *kit.Format }

// A form is the Data of a session.
type form struct{ isLog bool }

func isLog(s *kit.Session) bool { return s.Data.(form).isLog }

func (l layout) session(id, path string, isLog bool) *kit.Session {
	s := kit.FileSession(id, path, kit.Replay{Read: readChat, Ends: readEnds}, l.format)
	s.Data = form{isLog}
	return s
}

// Find takes a User folder, or the folder above it that --user-data-dir names.
func (l layout) Find(ctx context.Context, root string, warn reader.Warn) (sessions []*kit.Session) {
	at := map[string]int{}
	for _, path := range append(chatFiles(root, warn), chatFiles(filepath.Join(root, "User"), warn)...) {
		extension := filepath.Ext(jsonl.PlainBase(path))
		if extension != ".jsonl" && extension != ".json" {
			continue
		}
		s := l.session(jsonl.Stem(path), path, extension == ".jsonl")
		if i, twice := at[s.ID]; !twice {
			at[s.ID], sessions = len(sessions), append(sessions, s)
		} else if supersedes(ctx, s, sessions[i]) {
			sessions[i] = s
		}
	}
	return sessions
}

func chatFiles(user string, warn reader.Warn) (paths []string) {
	for _, dir := range []string{
		"workspaceStorage/*/" + chatSessions, "globalStorage/emptyWindowChatSessions", "globalStorage/transferredChatSessions",
	} {
		found := kit.Glob(user, dir+"/?*.json*", warn)
		present := map[string]bool{}
		for _, path := range found {
			present[jsonl.PlainName(path)] = true
		}
		replacedByLog := func(path string) bool { return present[jsonl.PlainName(path)+"l"] }
		paths = append(paths, slices.DeleteFunc(found, replacedByLog)...)
	}
	return paths
}

// supersedes compares two copies of one chat, by their files' times only if they end alike.
func supersedes(ctx context.Context, s, other *kit.Session) bool {
	mine, _ := s.Describe(ctx)
	theirs, _ := other.Describe(ctx)
	switch {
	case !mine.LastActivity.Equal(theirs.LastActivity):
		return mine.LastActivity.After(theirs.LastActivity)
	case (mine.Project == "") != (theirs.Project == ""):
		return mine.Project != ""
	}
	return s.Modified.After(other.Modified)
}

func (l layout) Detect(ctx context.Context, path string) ([]*kit.Session, error) {
	head, err := kit.Head(path)
	if err != nil {
		return nil, err
	}
	root := gjson.Parse(head)
	isLog := root.Get("kind").Exists()
	if isLog {
		root = root.Get("v")
	}
	first := root.Get("requests.0")
	isChat := root.Get("responderUsername").Exists() || root.Get("creationDate").Exists() ||
		first.Get("requestId").Exists() && first.Get("message").Exists()
	if !isChat || !root.Get("requests").IsArray() {
		return nil, nil
	}
	s := l.session(root.Get("sessionId").Str, path, isLog)
	if s.ID == "" { // it may follow the requests
		c, err := load(ctx, s)
		if err != nil {
			return nil, err
		}
		s.ID = strings.Clone(c.root.get("sessionId").Str)
	}
	if s.ID == "" { // an export has none
		s.ID = jsonl.Stem(path)
		s.Key = "vscode:" + s.ID + ":" + first.Get("requestId").Str
	}
	return []*kit.Session{s}, nil
}

func sidecars(s *kit.Session, scope reader.Scope) []string {
	dir := filepath.Dir(s.Path)
	if !scope.Sidecars || filepath.Base(dir) != chatSessions {
		return nil
	}
	return kit.Existing(filepath.Join(filepath.Dir(dir), "workspace.json"))
}

func readBack(tail *thread.Session, _ int) bool { return tail.Model == "" || tail.Mode == "" }

func describe(ctx context.Context, s *kit.Session, d *kit.Description) error {
	d.LastActivity = kit.Later(d.LastActivity, d.Created)
	if dir := filepath.Dir(s.Path); !d.Empty && filepath.Base(dir) == chatSessions {
		d.Project = kit.WorkspaceDir(filepath.Dir(dir), reader.WarnIn(ctx))
	}
	return nil
}
