package reader

import (
	"context"
	"time"

	"clew/thread"
)

// A Prefilterer is a Handle that can rule out a search without rebuilding its thread.
type Prefilterer interface {
	// MayMatch is false only if no event in scope can match. See ScreenFiles.
	MayMatch(ctx context.Context, filter Prefilter, scope Scope) (bool, error)
}

// A Dater is a Handle whose Location.Modified may be that of a file which many sessions share.
type Dater interface {
	// Latest returns a closer bound on its last activity, for less than it takes to describe it.
	Latest(ctx context.Context) time.Time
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

// A Continuer is a Handle whose earlier transcripts are expensive to find, so that its Describe leaves
// Session.Continues empty.
type Continuer interface {
	Predecessors(ctx context.Context) []thread.Predecessor
}

// A Continuation is a Continuer that can be told what an archive knows, before it is first read.
type Continuation interface {
	// AssumeSuccessor gives the id of the session that continues it, or "", which spares a look at its end.
	AssumeSuccessor(id string)
	// Inherit gives another handle of the same session, whose earlier transcripts stand in for missing ones.
	Inherit(twin Handle)
}
