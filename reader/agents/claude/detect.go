package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
)

// sniffedRecords bounds the side records that may come before the first that gives a file away.
const sniffedRecords = 500

// signature is what the first chain record of a file says of it.
type signature struct {
	ours      bool
	subagent  bool
	sessionID string
}

func sniff(ctx context.Context, path string) (found signature, err error) {
	seen := 0
	_, err = jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
		var e envelope
		e.read(r)
		if !e.isLinked() || !e.uuid().IsString() || e.kind == unknownRecord || e.kind > progressRecord {
			seen++
			return seen < sniffedRecords && r.Get("type").Exists()
		}
		// A fork of Gemini's client has the same envelope around a message of "parts".
		found = signature{
			ours:      !e.message().Get("parts").Exists(),
			subagent:  e.sidechain && r.Get("agentId").Exists(),
			sessionID: r.Get("sessionId").String(),
		}
		return false
	})
	return found, err
}

// Detect takes a session's transcript or a subagent's, of any name and in any place.
func (source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return nil, err
	}
	signature, err := sniff(ctx, path)
	if err != nil || !signature.ours {
		return nil, err
	}
	dir, name := filepath.Dir(path), filepath.Base(stem(path))
	dirs := []string{dir}
	if above := filepath.Dir(dir); filepath.Base(above) == projectsFolder {
		dirs = subfolders(above, reader.Ignore)
	}
	st := listStore(ctx, dirs, reader.Ignore)
	for _, s := range st.sessions {
		if s.path == path && !signature.subagent {
			return []reader.Handle{s}, nil
		}
	}
	s := &session{id: name, path: path, modified: info.ModTime(), hasFolder: true, project: &project{dir: dir}, store: st}
	s.isSubagent = signature.subagent || strings.HasPrefix(name, agentPrefix) && readMeta(path, reader.Ignore) != nil
	if s.isSubagent {
		s.store = &store{}
	} else if !isUUID(name) {
		s.id = cmp.Or(signature.sessionID, name)
	}
	return []reader.Handle{s}, nil
}
