package codex

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

// maxFolderDepth is that of sessions/YYYY/MM/DD. It also ends links that loop.
const maxFolderDepth = 4

const titlesFile = "session_index.jsonl"

// A store is the rollouts below one root, which refer to each other by id.
type store struct {
	rollouts  map[string]*rollout   // by rollout id
	threads   map[string][]*rollout // by thread id, oldest first
	threadIDs []string
	titles    func() titles
	family    family
}

func listStore(ctx context.Context, root string, warn reader.Warn) *store {
	s := &store{rollouts: map[string]*rollout{}, threads: map[string][]*rollout{}}
	s.titles = sync.OnceValue(func() titles { return readTitles(root, warn) })
	s.walk(ctx, root, 0, warn)
	for _, file := range s.rollouts {
		s.threads[file.threadID] = append(s.threads[file.threadID], file)
	}
	for id, files := range s.threads {
		slices.SortFunc(files, byAge)
		s.threadIDs = append(s.threadIDs, id)
	}
	slices.Sort(s.threadIDs)
	return s
}

func (s *store) walk(ctx context.Context, dir string, depth int, warn reader.Warn) {
	for _, entry := range kit.ReadDir(dir, warn) {
		switch name := entry.Name(); {
		case ctx.Err() != nil:
			return
		case strings.HasPrefix(name, "rollout-") && strings.HasSuffix(jsonl.PlainName(name), ".jsonl"):
			if err := s.add(ctx, filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				warn(reader.Unreadable(filepath.Join(dir, name), err))
			}
		case depth == 0 && isSessionsFolder(name), depth < maxFolderDepth && isDateFolder(name):
			s.walk(ctx, filepath.Join(dir, name), depth+1, warn)
		}
	}
}

// add takes in a file. Of two with one id it keeps a plain one over a packed one, then the longer.
func (s *store) add(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	file := newRollout(path, info)
	if file.threadID == "" {
		if err := file.identify(ctx); err != nil || file.threadID == "" {
			return err
		}
	}
	switch rival := s.rollouts[file.id]; {
	case rival == nil, rival.packed() && !file.packed(), rival.packed() == file.packed() && file.size > rival.size:
		s.rollouts[file.id] = file
	}
	return nil
}

func isSessionsFolder(name string) bool { return name == "sessions" || name == "archived_sessions" }

func isDateFolder(name string) bool {
	return (len(name) == 2 || len(name) == 4) && strings.Trim(name, "0123456789") == ""
}

// titles are the names that threads were given.
type titles struct {
	path string
	byID map[string]string
}

// readTitles reads the index of names, in which the last line of an id wins.
func readTitles(root string, warn reader.Warn) titles {
	path, _ := jsonl.Locate(filepath.Join(root, titlesFile))
	t := titles{path: path, byID: map[string]string{}}
	// The result is shared, so no one caller's context may cut it short.
	report, err := jsonl.EachIn(context.Background(), path, jsonl.Options{SkipValues: bulk}, func(r *jsonl.Record) bool {
		if name := r.Get("thread_name"); name.IsString() {
			t.byID[r.Get("id").String()] = name.String()
		}
		return true
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warn(reader.Unreadable(path, err))
	} else if report.Skipped() {
		warn(report.Warnings(path)[0])
	}
	return t
}
