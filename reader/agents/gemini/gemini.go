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
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
)

type source struct{}

// New returns the source "gemini".
func New() reader.Source { return source{} }

func (source) Name() string { return "gemini" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	env.Home = env.Dir("GEMINI_CLI_HOME")
	if env.OS == "darwin" {
		return []string{env.InHome(".gemini"), env.InHome(".cache", ".gemini")} // the second in the sandbox
	}
	return []string{env.InHome(".gemini")}
}

func (source) Find(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	var paths []string
	for _, project := range kit.ReadDir(filepath.Join(root, "tmp"), warn) {
		for _, path := range transcriptsIn(filepath.Join(root, "tmp", project.Name(), "chats"), warn) {
			if strings.HasPrefix(filepath.Base(path), "session-") {
				paths = append(paths, path)
			}
		}
	}
	headers := make([]*header, len(paths))
	parallel.Each(len(paths), func(i int) {
		if h, err := readHeader(ctx, paths[i]); err == nil {
			headers[i] = h
		} else if ctx.Err() == nil && !os.IsNotExist(err) {
			warn(reader.Unreadable(paths[i], err))
		}
	})
	copies := map[string][]*header{}
	var ids []string
	for _, h := range headers {
		if h == nil || h.subagent {
			continue
		}
		if copies[h.id] == nil {
			ids = append(ids, h.id)
		}
		copies[h.id] = append(copies[h.id], h)
	}
	known := newProjects(root, warn)
	handles = make([]reader.Handle, len(ids))
	parallel.Each(len(ids), func(i int) {
		handles[i] = &session{copies: fullestFirst(ctx, copies[ids[i]]), projects: known}
	})
	return handles
}

func (source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	h, err := readHeader(ctx, path)
	if err != nil || !h.recognised {
		return nil, err
	}
	return []reader.Handle{&session{copies: []*header{h}, projects: newProjects(filepath.Dir(filepath.Dir(h.projectDir())), reader.Ignore)}}, nil
}

// transcriptsIn lists the logs and documents in a folder. Of a plain and a packed one, the plain wins.
func transcriptsIn(dir string, warn reader.Warn) (paths []string) {
	listed := map[string]bool{}
	for _, entry := range kit.ReadDir(dir, warn) {
		name := jsonl.PlainName(entry.Name())
		if ext := filepath.Ext(name); (ext == ".jsonl" || ext == ".json") && !entry.IsDir() && !listed[name] {
			listed[name] = true
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// fullestFirst orders the files of one id: those with a conversation, of these the one that goes on
// longest, and at a tie the log. An older release may carry on a document after a log was made of it.
func fullestFirst(ctx context.Context, copies []*header) []*header {
	if len(copies) == 1 {
		return copies
	}
	rank := map[*header]int64{}
	for _, h := range copies {
		if s, _ := summarise(ctx, h, ""); s.spoken {
			rank[h] = 2 + 2*max(kit.Millis(s.LastActivity), 0)
			if !h.document {
				rank[h]++
			}
		}
	}
	slices.SortStableFunc(copies, func(a, b *header) int { return cmp.Compare(rank[b], rank[a]) })
	return copies
}
