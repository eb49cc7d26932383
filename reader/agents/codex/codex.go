// Package codex reads the rollouts of Codex CLI.
//
// A rollout is sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl below $CODEX_HOME. It may be packed
// as .zst or moved to archived_sessions, and session_index.jsonl or state_N.sqlite holds
// the names of threads. One store can hold three layouts:
//
//   - Bare (0.25): a header line, then the model's items as they are, without times.
//   - Legacy (0.42 on): each line is {timestamp, type, payload}. A fork copies its parent's
//     records, and a rewind appends a thread_rolled_back event.
//   - Paginated (0.169 on): lines also have an ordinal, and a file holds only what follows a cut
//     in another, its history_base. A fork starts a new thread that way, and a rewind starts a new
//     file of the same thread, rollout-TIME-THREAD_ROLLOUT.jsonl.
//
// Events come from the response_item and compacted records. The event_msg records mostly repeat
// them for the display. They tell typed prompts from injected text. They supply goals,
// interruptions, API errors, token counts and facts about calls, above all what a code-mode script
// ran, and supply messages only in a file that has no others. Each subagent is a rollout of its
// own, which names its parent.
//
// Dropped: the history that a compaction repeats, the parent's history that a subagent begins
// with, tool definitions, world state, ciphertext and the bytes of images. Of the client's databases,
// which are derived from the rollouts, only the names of threads are read.
package codex

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"clew/reader"
	"clew/reader/kit"
)

type source struct{}

// New returns the source named "codex".
func New() reader.Source { return source{} }

func (source) Name() string { return "codex" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	roots := []string{env.Dir("CODEX_HOME", ".codex")}
	if env.Var("CODEX_SQLITE_HOME") != "" {
		roots = append(roots, env.Dir("CODEX_SQLITE_HOME"))
	}
	return roots
}

// Find goes by the names of files. Only a file's head tells a subagent from a session, so that is
// left to Describe.
func (source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	s := listStore(ctx, root, warn)
	if len(s.threadIDs) == 0 && stateDatabase(root) != "" {
		return []reader.Handle{kit.SideFolder(root)}
	}
	handles := make([]reader.Handle, len(s.threadIDs))
	for i, id := range s.threadIDs {
		handles[i] = &handle{store: s, files: s.threads[id]}
	}
	return handles
}

// mergeRoots lets every store find titles in a database that was moved to a folder of its own.
func mergeRoots(handles []reader.Handle) []reader.Handle {
	handles, dirs := kit.SideFolders(handles)
	for _, found := range handles {
		if h, ok := found.(*handle); ok && len(dirs) > 0 {
			h.store.stateDirs = append(h.store.stateDirs[:1], dirs...)
		}
	}
	return handles
}

// Detect returns the thread as far as the file at path takes it, be it a session's or a subagent's.
func (source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return nil, err
	}
	file := newRollout(path, reader.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()})
	if err := file.identify(ctx); err != nil || file.threadID == "" {
		return nil, err
	}
	s := listStore(ctx, enclosingRoot(path), reader.Ignore)
	earlier := slices.DeleteFunc(slices.Clone(s.threads[file.threadID]), func(other *rollout) bool {
		return byAge(other, file) >= 0
	})
	return []reader.Handle{&handle{store: s, files: append(earlier, file), named: true}}, nil
}

// enclosingRoot returns the store that path lies in, or else its folder.
func enclosingRoot(path string) string {
	dir := filepath.Dir(path)
	for isDateFolder(filepath.Base(dir)) {
		dir = filepath.Dir(dir)
	}
	if isSessionsFolder(filepath.Base(dir)) {
		return filepath.Dir(dir)
	}
	return filepath.Dir(path)
}
