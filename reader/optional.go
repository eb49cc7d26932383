package reader

import (
	"context"
	"time"

	"clew/thread"
)

// A Screener is a Handle that can rule out a search without rebuilding its thread.
type Screener interface {
	// MayMatch is false only if no event in scope can match. See ScreenFiles.
	MayMatch(ctx context.Context, filter Prefilter, scope Scope) (bool, error)
}

// A Spawner is a Handle whose session can have subagents.
type Spawner interface {
	// Subagents lists all of them in a stable order, nested ones and those of workflows too.
	Subagents(ctx context.Context, warn Warn) []thread.Subagent
	// OpenSubagent rebuilds the thread of one that Subagents listed.
	OpenSubagent(ctx context.Context, agent thread.Subagent, options Options) (*thread.Thread, error)
}

// A WorkflowRunner is a Handle whose session can have workflow runs.
type WorkflowRunner interface {
	// Runs lists them in order of first launch, given the session's main thread.
	Runs(ctx context.Context, main *thread.Thread, warn Warn) ([]thread.Run, error)
}

// A Continuer is a Handle whose earlier transcripts are dear to find, so that its Describe leaves
// Session.Continues empty.
type Continuer interface {
	Predecessors(ctx context.Context) []thread.Predecessor
}

// An Heir is a Continuer that can be told what an archive knows, before it is first read.
type Heir interface {
	// AssumeSuccessor gives the id of the session that continues it, or "", which spares a look at its end.
	AssumeSuccessor(id string)
	// Inherit gives another handle of the same session, whose earlier transcripts stand in for missing ones.
	Inherit(twin Handle)
}

// An Aliased is a Handle whose client knows the session by a second id too.
type Aliased interface {
	// Alias returns that id, or "". It may be dear, and is asked only when nothing else matches.
	Alias() string
}

// A Merger is a Source that can keep the parts of one session below different roots.
type Merger interface {
	// Merge returns one handle for each session, given all that Find returned.
	Merge(handles []Handle) []Handle
}

// A Caller is a Source whose client tells the commands that it runs which session they are in.
type Caller interface {
	// CallingSession returns that session's native id, or "".
	CallingSession(env Env) string
}

// A Launcher is a Source whose client can be started from a command line. A Handle that is
// one too decides how its own session is reopened.
type Launcher interface {
	// Launches returns the ways to start it, the usual program first.
	Launches() []Launch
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

// A Described is a Source that a user's manifest describes.
type Described interface {
	// Manifest returns the path of that file.
	Manifest() string
	// Format returns the name of the built-in source whose reader it uses, and else its own. Sources
	// of one format list a session once between them.
	Format() string
}

// A Sharer is a Source whose client keeps something of every session in one plain file.
type Sharer interface {
	// Shares reports whether a file that one of its handles named is such a file.
	Shares(path string) bool
}

// An Expirer is a Handle whose client deletes old sessions.
type Expirer interface {
	// ExpiresBy reports whether the client may delete the session by then, if it is not used again.
	ExpiresBy(ctx context.Context, t time.Time) bool
}

// A Rememberer is a Source whose client keeps a trace of the sessions that it deletes.
type Rememberer interface {
	// Remnants returns what would be left of each session of a root, deleted or not. The root need not exist.
	Remnants(ctx context.Context, root string, warn Warn) []Handle
}
