// Package vscode reads the sessions of Copilot Chat in VS Code and its variants.
//
// A session is a file in workspaceStorage/HASH/chatSessions, beside which workspace.json names the
// directory, or in a folder of globalStorage if the window had none. A .json file holds the session
// object (version 3); a .jsonl file is a log of operations that builds it. The object is a list of
// requests, each a prompt with a reply made of parts. The arguments and results of tool calls are
// apart from the reply, in result.metadata. Subagents' calls lie among their parent's parts.
//
// Text is assembled from pieces, so this source uses no prefilter. Dropped: unsent and queued
// input, the prompt as it was rendered for the model, and parts that only show progress.
package vscode

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

type source struct{}

// New returns the source "vscode".
func New() reader.Source { return source{} }

func (source) Name() string { return "vscode" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) (roots []string) {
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
	return append(roots, env.InHome(".vscode-server", "data", "User"), env.InHome(".vscode-server-insiders", "data", "User"))
}

// Find takes a User folder, or the folder above it that --user-data-dir names.
func (source) Find(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	at := map[string]int{}
	for _, dir := range append(chatFolders(root, warn), chatFolders(filepath.Join(root, "User"), warn)...) {
		for _, s := range sessionsIn(dir, warn) {
			if i, twice := at[s.location.ID]; !twice {
				at[s.location.ID], handles = len(handles), append(handles, s)
			} else if s.isNewerThan(ctx, handles[i].(session)) {
				handles[i] = s
			}
		}
	}
	return handles
}

const chatSessions = "chatSessions"

func chatFolders(user string, warn reader.Warn) (dirs []string) {
	storage := filepath.Join(user, "workspaceStorage")
	for _, workspace := range kit.ReadDir(storage, warn) {
		dirs = append(dirs, filepath.Join(storage, workspace.Name(), chatSessions))
	}
	global := filepath.Join(user, "globalStorage")
	return append(dirs, filepath.Join(global, "emptyWindowChatSessions"), filepath.Join(global, "transferredChatSessions"))
}

// sessionsIn lists a folder's sessions. A log wins over a document, and a plain file over a packed one.
func sessionsIn(dir string, warn reader.Warn) (sessions []session) {
	entries := kit.ReadDir(dir, warn)
	listed := map[string]bool{}
	for _, suffix := range []string{".jsonl", ".json"} {
		for _, entry := range entries {
			id, ok := strings.CutSuffix(jsonl.PlainName(entry.Name()), suffix)
			if !ok || id == "" || listed[id] || entry.IsDir() {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			if info, err := os.Stat(path); err == nil {
				listed[id] = true
				sessions = append(sessions, session{location: reader.Location{ID: id, Path: path, Modified: info.ModTime()}, isLog: suffix == ".jsonl"})
			} else if !os.IsNotExist(err) {
				warn(reader.Unreadable(path, err))
			}
		}
	}
	return sessions
}

// isNewerThan compares two copies of one chat, by their files' times only if they end alike.
func (s session) isNewerThan(ctx context.Context, other session) bool {
	mine, _ := s.Describe(ctx)
	theirs, _ := other.Describe(ctx)
	switch {
	case !mine.LastActivity.Equal(theirs.LastActivity):
		return mine.LastActivity.After(theirs.LastActivity)
	case (mine.Project == "") != (theirs.Project == ""):
		return mine.Project != ""
	}
	return s.location.Modified.After(other.location.Modified)
}

func (source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var chat gjson.Result
	s := session{location: reader.Location{Path: path, Modified: file.ModTime}}
	_, err = file.Each(ctx, jsonl.Options{To: 1}, func(first *jsonl.Record) bool {
		if s.isLog = first.Get("kind").Exists(); s.isLog {
			chat = first.JSON().Get("v")
		} else {
			chat = first.JSON()
		}
		return false
	})
	if err == nil && !chat.Exists() && opensDocument(file) {
		chat, _, err = jsonl.ReadDocument(path)
	}
	if err != nil || !isChat(chat) {
		return nil, err
	}
	if s.location.ID = strings.Clone(chat.Get("sessionId").Str); s.location.ID == "" { // an export has none
		s.location.ID = jsonl.Stem(path)
		s.location.Key = "vscode:" + s.location.ID + ":" + chat.Get("requests.0.requestId").Str
	}
	return []reader.Handle{s}, nil
}

// opensDocument reports whether a file's head could be a chat's, so that others are not read whole.
func opensDocument(file *jsonl.File) bool {
	head := make([]byte, 1<<16)
	n, _ := file.ReadAt(head, 0)
	members := gjson.Parse(strings.TrimPrefix(string(head[:n]), "\ufeff")).Map()
	return members["requests"].Exists() || members["responderUsername"].Exists() || members["creationDate"].Exists()
}

func isChat(chat gjson.Result) bool {
	return chat.Get("requests").IsArray() &&
		(chat.Get("responderUsername").Exists() || chat.Get("creationDate").Exists() || chat.Get("requests.0.requestId").Exists() && chat.Get("requests.0.response").Exists())
}
