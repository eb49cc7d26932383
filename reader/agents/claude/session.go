package claude

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

// A session is one transcript file.
type session struct {
	id, path   string
	stamp      reader.Stamp // zero unless it was listed
	modified   time.Time
	hasFolder  bool // false if there is surely no folder of its name beside it
	isSubagent bool // a subagent's file, named by its path and read as a session
	project    *project
	store      *store

	headOnce, endOnce sync.Once // for the two parts of probed
	probed            probe
	lineage           lineage
	lacksSidechains   atomic.Bool  // as the cache knows
	shortestTail      atomic.Int64 // as the cache knows it for the file that stamp describes, or 0
}

func (s *session) Location() reader.Location {
	return reader.Location{ID: s.id, Path: s.path, Modified: s.modified}
}

// folder returns where the session's subagents, workflows and spilled output are.
func (s *session) folder() string {
	if !s.isSubagent {
		return stem(s.path)
	}
	separator := string(filepath.Separator)
	if at := strings.LastIndex(s.path, separator+subagentFolder+separator); at >= 0 {
		return s.path[:at]
	}
	return stem(s.path)
}

func (s *session) Files(ctx context.Context, scope reader.Scope) (paths []string) {
	s.store.linkAll(ctx) // whoever asks this of one session asks it of all
	for _, part := range s.parts(ctx) {
		paths = append(paths, part.path)
		if scope.Subagents {
			paths = append(paths, part.looseAgents(ctx)...)
		}
		if !part.hasFolder || scope == (reader.Scope{}) {
			continue
		}
		for _, path := range filesBelow(part.folder(), reader.WarnIn(ctx)) {
			below, _, _ := strings.Cut(path[len(part.folder())+1:], string(filepath.Separator))
			wanted := scope.Sidecars && !part.isSubagent
			if below == spillFolder {
				wanted = scope.Spilled
			} else if below == subagentFolder && isAgentFile(path) {
				wanted = scope.Subagents && !part.isSubagent
			}
			if wanted {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// filesBelow lists the files in a folder and its subfolders, without the packed twins of plain ones.
func filesBelow(dir string, warn reader.Warn) (paths []string) {
	entries := kit.ReadDir(dir, warn)
	plain := make(map[string]bool, len(entries))
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			paths = append(paths, filesBelow(path, warn)...)
		} else if name := jsonl.PlainName(entry.Name()); !plain[name] && isFile(path, entry, warn) {
			paths, plain[name] = append(paths, path), true
		}
	}
	return paths
}

// isFile reports whether an entry is a regular file or a link to one. What cannot be read is reported.
func isFile(path string, entry fs.DirEntry, warn reader.Warn) bool {
	if entry.Type().IsRegular() {
		return true
	}
	f, err := jsonl.Open(path)
	if err != nil {
		warn(reader.Unreadable(path, err))
		return false
	}
	_ = f.Close()
	return true
}
