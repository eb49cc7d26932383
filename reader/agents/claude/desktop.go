package claude

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/parallel"
)

// The desktop app has two folders of its own, each with ORGANISATION/ACCOUNT/local_ID.json for a
// session. The transcript of a coding session is in the usual store, and that of a Cowork task in a
// store of its own, local_ID/.claude.
const (
	desktopFolder = "claude-code-sessions"
	coworkFolder  = "local-agent-mode-sessions"
)

// A desktopSession is what the app's file says of a session.
type desktopSession struct {
	id, title string
	folder    string // the first that the person gave to a Cowork task, which itself runs in a sandbox
}

func readDesktopSession(plainPath string, warn reader.Warn) desktopSession {
	document, _ := readDocument(plainPath, warn)
	return desktopSession{
		id: document.Get("cliSessionId").Str, title: document.Get("title").Str,
		folder: document.Get("userSelectedFolders.0").Str,
	}
}

// findCowork lists the stores of all tasks. Those of an account may be in a subfolder.
func findCowork(ctx context.Context, root string, warn reader.Warn) (sessions []*session) {
	var tasks []string
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		const deepest = 4
		for _, below := range subfolders(dir, warn) {
			if strings.HasPrefix(filepath.Base(below), "local_") {
				tasks = append(tasks, below)
			} else if depth < deepest {
				walk(below, depth+1)
			}
		}
	}
	walk(root, 1)
	for _, task := range tasks {
		st := listStore(ctx, subfolders(filepath.Join(task, ".claude", projectsFolder), warn), warn)
		st.coworkTask = task
		sessions = append(sessions, st.sessions...)
	}
	return sessions
}

// mergeRoots lets the sessions of every store find their titles in the desktop app's folders.
func mergeRoots(handles []reader.Handle) []reader.Handle {
	handles, dirs := kit.SideFolders(handles)
	if len(dirs) == 0 {
		return handles
	}
	titles := sync.OnceValue(func() map[string]string { return readDesktopTitles(dirs) })
	for _, handle := range handles {
		if s, ok := handle.(*session); ok {
			s.store.desktopTitles = titles
		}
	}
	return handles
}

// readDesktopTitles returns the titles by session id. A file that cannot be read costs only a title.
func readDesktopTitles(dirs []string) map[string]string {
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, kit.Glob(dir, "*/*/local_*.json", reader.Ignore)...)
	}
	sessions := make([]desktopSession, len(paths))
	parallel.Each(len(paths), func(i int) { sessions[i] = readDesktopSession(jsonl.PlainName(paths[i]), reader.Ignore) })
	titles := map[string]string{}
	for _, s := range sessions {
		if s.title != "" {
			titles[s.id] = s.title
		}
	}
	return titles
}

// inDesktopApp returns what the app keeps of the session, if anything.
func (s *session) inDesktopApp(ctx context.Context) desktopSession {
	switch {
	case s.store.coworkTask != "":
		task := readDesktopSession(s.store.coworkTask+".json", reader.WarnIn(ctx))
		if task.id != "" && task.id != s.id {
			task.title = "" // an earlier session of the same task
		}
		return task
	case s.store.desktopTitles != nil:
		return desktopSession{title: s.store.desktopTitles()[s.id]}
	}
	return desktopSession{}
}
