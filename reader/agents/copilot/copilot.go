// Package copilot reads the sessions of GitHub Copilot CLI.
//
// A session is the folder session-state/ID, whose events.jsonl is the transcript and whose
// workspace.yaml holds the title. Older releases wrote the same events to session-state/ID.jsonl.
// Each line is {type, data, id, timestamp, parentId}. File order is the thread: parentId only
// names some earlier line, and a rewind removes lines. A fork starts with copies of its parent's
// lines. Subagents write into the same file, marked with agentId, or in older releases only with
// data.parentToolCallId.
//
// Dropped: the model.* records, which copy the conversation during a compaction; the prompt as it
// was rewritten for the model; the display copy of a result; bookkeeping of turns, hooks and
// permissions; and session-store.db, the client's lossy index, which keeps rewound turns.
package copilot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

const (
	eventsFile    = "events.jsonl"
	workspaceFile = "workspace.yaml"
)

type source struct{}

// New returns the source "copilot".
func New() reader.Source { return source{} }

func (source) Name() string { return "copilot" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	return []string{env.Dir("COPILOT_HOME", ".copilot")}
}

func (source) Find(_ context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	dir := filepath.Join(root, "session-state")
	// In order of name a folder comes before its flat twin, and a plain file before its packed one.
	found := map[string]bool{}
	for _, entry := range kit.ReadDir(dir, warn) {
		path := filepath.Join(dir, entry.Name())
		id, flat := strings.CutSuffix(jsonl.PlainName(entry.Name()), ".jsonl")
		if found[id] {
			continue
		}
		if !flat {
			plain := filepath.Join(path, eventsFile)
			if located, ok := jsonl.Locate(plain); ok {
				plain = located
			}
			path = plain
		}
		info, err := os.Stat(path)
		if err == nil {
			found[id] = true
			handles = append(handles, session{reader.Location{ID: id, Path: path, Modified: info.ModTime()}})
		} else if !kit.IsMissing(err) {
			warn(reader.Unreadable(path, err))
		}
	}
	return handles
}

func (source) Detect(ctx context.Context, path string) (handles []reader.Handle, err error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const headSize = 1 << 16
	_, err = file.Each(ctx, jsonl.Options{To: headSize}, func(record *jsonl.Record) bool {
		kind, data := record.Get("type").String(), record.Get("data")
		if data.IsObject() && (kind == "session.start" || kind == "user.message" || kind == "assistant.message") {
			id := cmp.Or(data.Get("sessionId").String(), idOfPath(path))
			handles = append(handles, session{reader.Location{ID: id, Path: path, Modified: file.ModTime}})
		}
		return handles == nil
	})
	return handles, err
}

// folderOf returns the session's own folder, which a flat transcript lacks.
func folderOf(transcript string) (dir string, ok bool) {
	return filepath.Dir(transcript), jsonl.PlainBase(transcript) == eventsFile
}

func idOfPath(transcript string) string {
	if dir, ok := folderOf(transcript); ok {
		return filepath.Base(dir)
	}
	return strings.TrimSuffix(jsonl.PlainBase(transcript), ".jsonl")
}
