package reader

import (
	"context"

	"clew/thread"
)

// A Cacheable is a Handle that can hand the cache what it has learnt of its files, and later
// take that in place of reading them. What it hands over is private to one build of clew, and
// holds no transcript text. "The transcript" is the file at Location.Path.
type Cacheable interface {
	// Stamp returns that of the transcript when Find met it. It does no I/O.
	Stamp() Stamp
	// SaveLinks reads what Files, here or on another handle, needs to know of the transcript, and whatever
	// else spares reading its ends.
	SaveLinks(ctx context.Context) []byte
	// LoadLinks takes the SaveLinks of a transcript that has not changed since.
	LoadLinks(memo []byte)

	// Keep is Open with usage, and also returns the thread's skeleton. An event lasts only until the next is
	// loaded, and may lack what no search reads.
	Keep(ctx context.Context) (*thread.Thread, Skeleton, error)
	// Extend is Open for a thread whose only change since Keep is that the transcript was appended
	// to. It reads only the new bytes. The events that they leave as they were are CannotMatch,
	// whether they match or not, and keep their refs.
	Extend(ctx context.Context, state []byte, options Options) (*thread.Thread, error)
}

// A Reopener is a Cacheable that can load one event without rebuilding its thread.
type Reopener interface {
	// Reopen returns the loader of a main thread whose files have not changed since Keep. It is
	// given what Skeleton.Place wrote for a ref.
	Reopen(ctx context.Context, place func(ref int) ([]byte, error)) (thread.Loader, error)
}

// A Skeleton is what a Cacheable needs to open a thread again without reading it.
type Skeleton struct {
	// Place appends to dst where one event lies, until the thread is closed. Only a Reopener sets it.
	Place func(dst []byte, ref int) []byte
	// State is for Extend. It is nil if the thread cannot be extended, as after damage.
	State []byte
	// Sealed says that whatever text appended records bring to the thread stands in those records.
	Sealed bool
}

// A Digester is a Handle whose files hold other sessions too, as a database does.
type Digester interface {
	// Digest returns a hash of all that the session's threads are made of, or 0 if it cannot. It
	// tells the cache that a change to those files was another session's.
	Digest(ctx context.Context) uint64
}

// A Defined is a Source whose rules are not all in clew's code.
type Defined interface {
	// Definition returns those rules. The cache forgets the source's sessions when they change.
	Definition() []byte
}
