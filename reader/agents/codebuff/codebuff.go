// Package codebuff reads the chats of Codebuff and Freebuff, which share one store.
//
// A chat is the folder projects/NAME/chats/ID, where ID is its start time. chat-messages.json is
// the thread: one array, replaced whole during a run, whose replies are lists of blocks. A tool
// block holds a call and its result, and an agent block a subagent's whole thread. The 2025 client
// wrote messages.json instead, with calls inside the replies' text.
//
// run-state.json gives the directory. Its copy of the thread, the copies in older messages, and the
// debug log are dropped. The client stores no title, model, branch or token counts.
package codebuff

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

type source struct{}

// New returns the source.
func New() reader.Source { return source{} }

func (source) Name() string { return "codebuff" }

func (source) Client() reader.Client { return client() }

// Roots is the same on every system, and the client ignores XDG_CONFIG_HOME.
func (source) Roots(env reader.Env) []string {
	usual := env.InHome(".config", "manicode")
	roots := []string{usual, usual + "-dev", usual + "-test"}
	if moved := env.Var("FREEBUFF_CONFIG_DIR"); filepath.IsAbs(moved) {
		roots = append(roots, moved)
	}
	return roots
}

func (source) Find(_ context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	projects := filepath.Join(root, "projects")
	for _, project := range kit.ReadDir(projects, warn) {
		chats := filepath.Join(projects, project.Name(), "chats")
		for _, entry := range kit.ReadDir(chats, warn) {
			dir := filepath.Join(chats, entry.Name())
			names := map[string]bool{}
			for _, file := range kit.ReadDir(dir, warn) {
				names[jsonl.PlainName(file.Name())] = true
			}
			for _, name := range []string{"chat-messages.json", "messages.json"} {
				if names[name] {
					path, _ := jsonl.Locate(filepath.Join(dir, name))
					handles = append(handles, newChat(entry.Name(), path))
					break
				}
			}
		}
	}
	return handles
}

func (source) Detect(_ context.Context, path string) ([]reader.Handle, error) {
	head, err := kit.Head(path)
	if err != nil {
		return nil, err
	}
	id := filepath.Base(filepath.Dir(path))
	switch first := gjson.Get(head, "0"); {
	case strings.HasPrefix(head, "[") && slices.Contains([]string{"user", "ai", "agent", "error"}, first.Get("variant").Str):
		if startOf(id).IsZero() { // a copy outside its folder
			id = cmp.Or(first.Get("id").Str, id)
		}
	case strings.HasPrefix(head, "{") && gjson.Get(head, "messages").IsArray() && !startOf(gjson.Get(head, "id").Str).IsZero():
		id = gjson.Get(head, "id").Str
	default:
		return nil, nil
	}
	return []reader.Handle{newChat(id, path)}, nil
}
