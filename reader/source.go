// Package reader is the contract between clew and each agent's store: a Source finds sessions, and a
// Handle describes and opens one. Each agent's format is known only to its own package below agents.
// Commands reach sessions through package catalog.
//
// Nothing here creates, changes or locks a file in an agent's store.
package reader

import (
	"context"
	"errors"
	"time"

	"clew/reader/jsonl"
	"clew/thread"
)

// A Source is one agent's way of storing sessions.
type Source interface {
	// Name is the value of --source.
	Name() string
	// Client returns what is known of the agent apart from its format. It does no I/O.
	Client() Client
	// Roots returns the folders or files in which the client keeps its store, whether they exist
	// or not. It does no I/O.
	Roots(env Env) []string
	// Find lists the sessions below a root that exists, reading as little as it can. Subagents are
	// not sessions. The root may be any folder that the user named, so what is another agent's
	// is passed over in silence; what is this one's and cannot be read is reported to warn.
	Find(ctx context.Context, root string, warn Warn) []Handle
	// Detect returns the sessions of the transcript or database at path, judged by its content,
	// or none if it is not this agent's.
	Detect(ctx context.Context, path string) ([]Handle, error)
}

// A Handle is one session that was found and not yet read. It holds no open file, and is safe for
// concurrent use.
type Handle interface {
	// Location does no I/O.
	Location() Location
	// Describe reads only what a listing needs: as a rule a head and a tail. It leaves Source and
	// HexID to the catalog, and returns ErrNoSession if there is nothing to list.
	Describe(ctx context.Context) (thread.Session, error)
	// Files returns the files that the main thread is read from, earlier ones included, and those
	// that scope adds.
	Files(ctx context.Context, scope Scope) []string
	// Open rebuilds the main thread.
	Open(ctx context.Context, options Options) (*thread.Thread, error)
}

// ErrNoSession says that a file or row holds no conversation: it is empty, a stub or a subagent's.
var ErrNoSession = errors.New("holds no conversation")

// A Location is what is known of a session from finding it.
type Location struct {
	ID string // the client's own id
	// Key is hashed for the Hex ID in place of ID, where ids are only counters, dates or names.
	Key      string
	Path     string    // the file or database
	Modified time.Time // no earlier than the session's last activity
}

// Scope widens an operation from a session's main thread to its other files.
type Scope struct {
	Subagents bool
	Spilled   bool // tool output that the client moved to files of its own, which are plain text
	Sidecars  bool // all else that the session owns: titles, metadata, workflow snapshots
	// DefaultFieldsOnly tells a Prefilterer that only messages, shell commands and Tool.UserWords are searched.
	DefaultFieldsOnly bool
}

// Options tunes how a thread is opened. It never changes an event.
type Options struct {
	// Filter, if set, lets the reader mark entries as CannotMatch. A reader may ignore it.
	Filter Prefilter
	// Spilled says that spilled output will be searched, so a call that has some is not CannotMatch.
	Spilled bool
	// DefaultFieldsOnly says that only messages, shell commands and Tool.UserWords will be searched, with
	// thread.TextOnly. A reader may keep those as it scans, and mark what matches elsewhere as CannotMatch.
	// The thread's Entries then last only until it is closed.
	DefaultFieldsOnly bool
	// NoCommands takes the shell commands from those.
	NoCommands bool
	// Usage asks for Thread.Usage.
	Usage bool
	// Tuning is passed on to the JSONL scanner.
	Tuning jsonl.Tuning
}

// A Prefilter finds in raw bytes the places where a query may match once they are decoded.
//
// It accepts too much and never too little, provided that every word (a run of letters, digits
// and non-ASCII characters) of a searched text stands whole on one line of the record, escaped as
// JSON any number of times. So a reader may drop wrappers and join what is left with white space,
// which must hold a newline where the pieces come from different lines.
// One that makes up words, or assembles them from pieces, must not use the prefilter for them.
type Prefilter = jsonl.Prefilter
