package codex

import (
	"context"
	"errors"
	"io/fs"
	"maps"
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

// A store is the rollouts below one root, which refer to each other by id.
type store struct {
	rollouts  map[string]*rollout   // by rollout id
	threads   map[string][]*rollout // by thread id, oldest first
	threadIDs []string
	index     func() index
	database  func() map[string]threadRow
	stateDirs []string // where the client's database may be; a later one wins
	family    family
}

func listStore(ctx context.Context, root string, warn reader.Warn) *store {
	s := &store{rollouts: map[string]*rollout{}, threads: map[string][]*rollout{}}
	s.stateDirs = []string{root}
	s.index = sync.OnceValue(func() index { return readIndex(root, warn) })
	s.database = sync.OnceValue(func() map[string]threadRow {
		rows := map[string]threadRow{}
		for _, dir := range s.stateDirs {
			maps.Copy(rows, readDatabase(dir, warn))
		}
		return rows
	})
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

// add takes in a file, unless it has a better one with the same id.
func (s *store) add(ctx context.Context, path string) error {
	stamp, err := reader.StampOf(path)
	if err != nil {
		return err
	}
	file := newRollout(path, stamp)
	if file.threadID == "" {
		if err := file.identify(ctx); err != nil || file.threadID == "" {
			return err
		}
	}
	if rival := s.rollouts[file.id]; rival == nil || file.isBetterCopy(rival) {
		s.rollouts[file.id] = file
	}
	return nil
}

// isBetterCopy prefers a plain file to a packed one, unless it is empty, and then the longer.
func (r *rollout) isBetterCopy(rival *rollout) bool {
	if r.packed() != rival.packed() && r.size > 0 && rival.size > 0 {
		return rival.packed()
	}
	return r.size > rival.size
}

func isSessionsFolder(name string) bool { return name == "sessions" || name == "archived_sessions" }

func isDateFolder(name string) bool {
	return (len(name) == 2 || len(name) == 4) && strings.Trim(name, "0123456789") == ""
}
