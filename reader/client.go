package reader

import (
	"context"
	"time"
)

// A Client is what clew knows of an agent's program. Any field may be left out. Being data, it
// loses nothing when a manifest copies it.
type Client struct {
	// Launches are the ways to start it, the usual program first.
	Launches []Launch
	// Resumable, if set, reports whether a launch can reopen this session.
	Resumable func(Handle) bool
	Profile   Profile
	Calling   Calling
	// Hook reads the input of its hooks, and reports false for another client's. A client whose
	// hooks are like Claude Code's needs none.
	Hook  func(input []byte) (HookEvent, bool)
	Setup Setup

	// Relatives returns the folders of programs with a format like its own, which clew does not read.
	Relatives func(Env) []Relative

	// Alias returns a second id by which it knows a session, or "". It may be expensive, and is asked
	// only when nothing else matches.
	Alias func(Handle) string

	// FindOne, if set, is Source.Find for the session with a native id, at a cost that does not grow with the
	// number of sessions. It is not sure where it takes the other sessions to tell.
	FindOne func(ctx context.Context, root, id string) (handles []Handle, sure bool)
	// Merge, if set, is given what was found below all roots, and returns one handle for each session.
	Merge func([]Handle) []Handle
	// SharedFiles are the plain names of the files in which it keeps something of every session.
	SharedFiles []string
	// AppendOnly says that what it appends to a transcript never takes an event away. The archive
	// then need not compare the events of a transcript that has only grown.
	AppendOnly bool
	// ExpiresBy reports whether it may delete a session by then, if that is not used again.
	ExpiresBy func(ctx context.Context, session Handle, t time.Time) bool
	// DeletedSessions returns what it would remember of each session of a root, deleted or not.
	// The root need not exist.
	DeletedSessions func(ctx context.Context, root string, warn Warn) []Handle

	// Manifest is the path of the user's file that describes the source.
	Manifest string
	// Format names the built-in source whose reader a manifest borrows. Sources of one format list
	// a session once between them.
	Format string
}

// A Launch holds one program's argument lists. Each begins with the program's name, may hold
// {id}, {cwd} and {prompt}, and is nil where the program cannot do that.
type Launch struct {
	Program string   // the value of --with and --to
	Resume  []string // reopens a session
	Fork    []string // opens a copy of one
	Start   []string // starts a new session with a prompt
	// Which of the three have been run against the real client.
	ResumeVerified, ForkVerified, StartVerified bool
	// Where the program runs, with the same placeholders; empty for the session's directory.
	ResumeDir, StartDir string
}

// A Profile is the folder with a client's settings and store, of which a user may have several.
type Profile struct {
	Var     string   // the variable that chooses one
	Default string   // the one used without it, below the home folder
	Stores  []string // the folders in it that hold transcripts
}

// Dir returns the profile that env chooses.
func (p Profile) Dir(env Env) string { return env.Dir(p.Var, p.Default) }

// A Relative is where another program would keep its sessions.
type Relative struct{ Program, Path string }
