package claude

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
)

const (
	projectsFolder = "projects"
	extension      = ".jsonl"
	agentPrefix    = "agent-"
	uuidLength     = 36
)

// A store is the sessions that were found together, among which one may continue another.
type store struct {
	sessions []*session

	coworkTask    string                   // the folder of the task whose store it is
	desktopTitles func() map[string]string // by session id; nil without the app

	retentionOnce sync.Once
	retention     retention

	searches  atomic.Int32 // for a predecessor
	linksOnce sync.Once
	links     atomic.Pointer[map[string][]*session] // by the id that their last records say they are continued in
}

// A project is one folder of sessions.
type project struct {
	dir      string
	sessions []*session
	// looseAgents are the paths of the subagents that version 2.0 keeps beside the sessions.
	looseAgents []string

	ownersOnce    sync.Once
	agentsByOwner map[string][]string
	summariesOnce sync.Once
	summaries     map[uint64]string
}

func (source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	var found []*session
	switch filepath.Base(root) {
	case desktopFolder:
		return []reader.Handle{kit.SideFolder(root)}
	case coworkFolder:
		found = findCowork(ctx, root, warn)
	default:
		found = findStore(ctx, root, warn).sessions
	}
	handles := make([]reader.Handle, len(found))
	for i, s := range found {
		handles[i] = s
	}
	return handles
}

// findStore takes the configuration folder, its projects folder, or the folder of one project.
func findStore(ctx context.Context, root string, warn reader.Warn) *store {
	if filepath.Base(root) == projectsFolder {
		return listStore(ctx, subfolders(root, warn), warn)
	}
	if st := listStore(ctx, subfolders(filepath.Join(root, projectsFolder), warn), warn); len(st.sessions) > 0 {
		return st
	}
	// Other agents too name files by a UUID, so in a folder of any other name content decides.
	st := listStore(ctx, append(subfolders(root, reader.Ignore), root), reader.Ignore)
	foreign := make([]bool, len(st.sessions))
	parallel.Each(len(foreign), func(i int) {
		signature, err := sniff(ctx, st.sessions[i].path)
		foreign[i] = err != nil || !signature.ours
	})
	all := st.sessions
	st.sessions = nil
	for i, s := range all {
		if !foreign[i] {
			st.sessions = append(st.sessions, s)
		}
	}
	return st
}

func subfolders(dir string, warn reader.Warn) (dirs []string) {
	for _, entry := range kit.ReadDir(dir, warn) {
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 {
			dirs = append(dirs, filepath.Join(dir, entry.Name()))
		}
	}
	return dirs
}

func listStore(ctx context.Context, dirs []string, warn reader.Warn) *store {
	st := &store{}
	projects := make([]project, len(dirs))
	parallel.Each(len(dirs), func(i int) {
		projects[i].dir = dirs[i]
		if ctx.Err() != nil {
			return
		}
		if err := projects[i].list(st, warn); err != nil && !kit.IsMissing(err) {
			warn(reader.Unreadable(dirs[i], err))
		}
	})
	for i := range projects {
		st.sessions = append(st.sessions, projects[i].sessions...)
	}
	return st
}

func (p *project) list(st *store, warn reader.Warn) error {
	dir, err := openFolder(p.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	// In this order a session's folder comes just before its file, and a plain file before a packed one.
	slices.Sort(names)
	sessions := make([]session, 0, len(names))
	var folder, taken string
	for _, name := range names {
		stem, isTranscript := strings.CutSuffix(jsonl.PlainName(name), extension)
		switch {
		case isUUID(name):
			folder = name
		case !isTranscript || stem == taken:
		case strings.HasPrefix(stem, agentPrefix):
			p.looseAgents, taken = append(p.looseAgents, filepath.Join(p.dir, name)), stem
		case isUUID(stem):
			path := p.dir + string(os.PathSeparator) + name
			stamp, err := reader.StampIn(dir, name)
			if err != nil {
				if !errors.Is(err, fs.ErrNotExist) {
					warn(reader.Unreadable(path, err))
				}
				continue
			}
			sessions = append(sessions, session{
				id: stem, path: path, stamp: stamp, modified: time.Unix(0, stamp.Modified),
				hasFolder: folder == stem, project: p, store: st,
			})
			p.sessions = append(p.sessions, &sessions[len(sessions)-1])
			if stamp.Size > 0 { // an empty file does not hide its packed twin
				taken = stem
			}
		}
	}
	return err
}

func isUUID(name string) bool {
	if len(name) != uuidLength {
		return false
	}
	for i := range len(name) {
		c := name[i]
		if dash := i == 8 || i == 13 || i == 18 || i == 23; dash != (c == '-') || !dash && c-'0' > 9 && (c|0x20)-'a' > 5 {
			return false
		}
	}
	return true
}

// stem returns the path of a transcript without its extensions.
func stem(path string) string { return strings.TrimSuffix(jsonl.PlainName(path), extension) }
