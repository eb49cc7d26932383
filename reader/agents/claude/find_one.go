package claude

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

// findOne is the Client.FindOne: it asks each project's folder for one name. It leaves a small store to Find.
func findOne(ctx context.Context, root, id string) (handles []reader.Handle, sure bool) {
	if filepath.Base(root) != projectsFolder || !isUUID(id) {
		return nil, false
	}
	dirs := subfolders(root, reader.Ignore)
	if !holdsMany(dirs) {
		return nil, false
	}
	var found *session
	for _, dir := range dirs {
		path, exists := jsonl.Locate(filepath.Join(dir, id+extension))
		if exists && found != nil {
			return nil, false
		} else if exists {
			found = &session{id: id, path: path, project: &project{dir: dir}, store: &store{}}
		}
	}
	if found == nil || !found.standsAlone(ctx) {
		return nil, false
	}
	return []reader.Handle{found}, true
}

// holdsMany reports whether folders hold more names than a small store has, and reads no more than that many.
func holdsMany(dirs []string) bool {
	left := 2 * smallStore
	for _, path := range dirs {
		dir, err := openFolder(path)
		if err != nil {
			continue
		}
		names, _ := dir.Readdirnames(left)
		_ = dir.Close()
		left -= len(names)
		if left == 0 {
			return true
		}
	}
	return false
}

// standsAlone stamps the session, and reports whether it can be read without the rest of its store. It then opens
// as a new conversation does, and not with the copy or the compaction of one that it continues; it is
// not continued; and its client is one that keeps nothing of a session in other sessions' files.
func (s *session) standsAlone(ctx context.Context) bool {
	dir, err := openFolder(s.project.dir)
	if err != nil {
		return false
	}
	defer dir.Close()
	s.stamp, err = reader.StampIn(dir, filepath.Base(s.path))
	if err != nil || s.probe(ctx) != (probe{}) {
		return false
	}
	s.modified, s.hasFolder = time.Unix(0, s.stamp.Modified), len(kit.Existing(stem(s.path))) > 0
	isNew, isRecent := false, false
	_, _ = jsonl.EachIn(ctx, s.path, jsonl.Options{}, func(r *jsonl.Record) bool {
		var e envelope
		e.read(r)
		isNew = e.uuid().Exists() && !e.parent().Exists() && e.kind != systemRecord && !e.summary &&
			string(r.Get("sessionKind").Bytes()) != "bg"
		isRecent = keepsToItsOwnFiles(r.Get("version").String())
		return !e.uuid().Exists()
	})
	// Older ones may have their title or their subagents in other files of the folder.
	return isNew && (isRecent || s.project.list(s.store, reader.Ignore) == nil)
}

// keepsToItsOwnFiles reports whether a version is 2.1.100 or later.
func keepsToItsOwnFiles(version string) bool {
	patch, isOfSeries := strings.CutPrefix(version, "2.1.")
	number, _ := strconv.Atoi(patch) // 0 if it is none
	return number >= 100 || !isOfSeries && version > "2.2"
}
