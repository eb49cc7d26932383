package kit

import (
	"context"

	"clew/reader"
	"clew/thread"
)

// A SideFolder is a root that holds no session, but facts about those of other roots, such as their
// titles. Find returns it as a handle, and the source's Merge takes it out again.
type SideFolder string

// SideFolders separates them from the handles of sessions.
func SideFolders(handles []reader.Handle) (sessions []reader.Handle, dirs []string) {
	sessions = handles[:0]
	for _, handle := range handles {
		if dir, ok := handle.(SideFolder); ok {
			dirs = append(dirs, string(dir))
		} else {
			sessions = append(sessions, handle)
		}
	}
	return sessions, dirs
}

// Location names the folder.
func (dir SideFolder) Location() reader.Location { return reader.Location{Path: string(dir)} }

// Describe returns reader.ErrNoSession.
func (SideFolder) Describe(context.Context) (thread.Session, error) {
	return thread.Session{}, reader.ErrNoSession
}

// Files returns none.
func (SideFolder) Files(context.Context, reader.Scope) []string { return nil }

// Open returns reader.ErrNoSession.
func (SideFolder) Open(context.Context, reader.Options) (*thread.Thread, error) {
	return nil, reader.ErrNoSession
}
