// Package codebuff reads the chats of Codebuff and Freebuff, which share one store.
//
// A chat is the folder projects/NAME/chats/ID, where ID is its start time. chat-messages.json is
// the thread: one array, replaced whole during a run, whose replies are lists of blocks. A tool
// block holds a call and its result, and an agent block a subagent's whole thread. The 2025 client
// wrote messages.json instead, with calls inside the replies' text.
//
// No result has a flag or an exit code beside it, so failures are told from their wording.
// run-state.json gives the directory. Its copy of the thread, the copies in older messages, and the
// debug log are dropped. The client stores no title, model, branch or token counts.
package codebuff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const (
	messagesFile = "chat-messages.json"
	legacyFile   = "messages.json"
	runStateFile = "run-state.json"
)

// New returns the source.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "codebuff", Roots: roots, Client: client(), Layouts: []kit.Layout{layout{
		current: &kit.Format{
			Decode: decodeMessage, Fix: nameAgents, Tools: &toolNames, InlineSubagents: true,
			Describe: describe, ReadBack: readBack, Files: sidecars,
		},
		legacy: &kit.Format{
			Header: decodeLegacyHeader, Decode: decodeLegacy, Fix: pairLegacy, Tools: &toolNames,
			Describe: describe, Files: sidecars,
		},
	}}})
}

// roots is the same on every system, and the client ignores XDG_CONFIG_HOME.
func roots(env reader.Env) []string {
	usual := env.InHome(".config", "manicode")
	roots := []string{usual, usual + "-dev", usual + "-test"}
	if moved := env.Var("FREEBUFF_CONFIG_DIR"); filepath.IsAbs(moved) {
		roots = append(roots, moved)
	}
	return roots
}

type layout struct{ current, legacy *kit.Format }

func (l layout) Find(_ context.Context, root string, warn reader.Warn) (sessions []*kit.Session) {
	listed := ""
	for _, path := range kit.Glob(root, "projects/*/chats/*/*"+legacyFile, warn) { // the current file sorts first
		dir, name := filepath.Dir(path), jsonl.PlainBase(path)
		if dir != listed && (name == messagesFile || name == legacyFile) {
			listed = dir
			sessions = append(sessions, l.session(filepath.Base(dir), path, name == legacyFile))
		}
	}
	return sessions
}

func (l layout) Detect(_ context.Context, path string) ([]*kit.Session, error) {
	head, err := kit.Head(path)
	if err != nil {
		return nil, err
	}
	id, root := filepath.Base(filepath.Dir(path)), gjson.Parse(head)
	switch first := root.Get("0"); {
	case root.IsArray() && slices.Contains([]string{"user", "ai", "agent", "error"}, first.Get("variant").Str):
		if startOf(id).IsZero() { // a copy outside its folder
			id = cmp.Or(first.Get("id").Str, id)
		}
	case root.IsObject() && root.Get("messages").IsArray() && !startOf(root.Get("id").Str).IsZero():
		id = root.Get("id").Str
	default:
		return nil, nil
	}
	return []*kit.Session{l.session(id, path, root.IsObject())}, nil
}

func (l layout) session(id, path string, isLegacy bool) *kit.Session {
	s := kit.FileSession(id, path, kit.Document{}, l.current)
	if isLegacy {
		s.Records, s.Format = kit.Document{List: []string{"messages"}}, l.legacy
	}
	s.Key, s.Known.Created = "codebuff:"+id, startOf(id)
	return s
}

// startOf returns the time that a chat's id spells, such as 2026-01-02T03-04-05.678Z.
func startOf(id string) time.Time {
	start, _ := time.Parse("2006-01-02T15-04-05Z", id)
	return start
}

func beside(s *kit.Session, name string) string { return filepath.Join(filepath.Dir(s.Path), name) }

func sidecars(s *kit.Session, scope reader.Scope) []string {
	if !scope.Sidecars {
		return nil
	}
	return kit.Existing(beside(s, runStateFile), beside(s, "chat-meta.json"))
}

// readBack looks near the end for a change of mode.
func readBack(tail *thread.Session, bytes int) bool { return tail.Mode == "" && bytes < 48<<10 }

func describe(ctx context.Context, s *kit.Session, d *kit.Description) error {
	if !d.Spoken && d.Damaged {
		return errors.New("it is cut or damaged before its first message")
	}
	d.Empty = !d.Spoken
	if d.Spoken {
		d.Project = projectOf(s, reader.WarnIn(ctx))
	}
	return nil
}

// projectOf reads of a large run state only as much of one end as holds the directory. A quote inside
// a string is escaped, so the key cannot be part of the conversation.
func projectOf(s *kit.Session, warn reader.Warn) (dir string) {
	const key = `"fileContext":`
	find := func(window []byte) bool {
		_, after, _ := bytes.Cut(window, []byte(key))
		fileContext, _ := jsonl.ParseCut(after[:min(len(after), 8<<10)])
		dir = fileContext.Get("projectRoot").String()
		return dir != ""
	}
	path := beside(s, runStateFile)
	head, _ := kit.Head(path)
	if find([]byte(head)) || kit.EachWindow(path, true, find) {
		return dir
	}
	state, _ := kit.Sidecar(path, warn)
	for _, key := range []string{"fileContext.projectRoot", "fileContext.cwd", "projectRoot", "cwd"} {
		if dir := state.Get("sessionState." + key).Str; dir != "" {
			return strings.Clone(dir)
		}
	}
	return ""
}

func traceID(handle reader.Handle) string {
	s := kit.SessionOf(handle)
	if s == nil {
		return ""
	}
	state, _ := kit.Sidecar(beside(s, runStateFile), reader.Ignore)
	return state.Get("traceSessionId").Str
}
