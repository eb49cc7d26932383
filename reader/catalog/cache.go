package catalog

import (
	"context"

	"clew/reader"
	"clew/thread"
)

// A Cache remembers sessions from earlier calls. It changes only the time taken, and is safe for
// concurrent use.
type Cache interface {
	// Load lets the readers recall what it knows, ahead of describing many sessions. The rest do it when they need it.
	Load(ctx context.Context)
	// Open returns the thread that the store would give, or nil if the store is the quicker way.
	Open(ctx context.Context, f *Session, subagent *thread.Subagent, options reader.Options) *thread.Thread
	// RulesOut is true only if no event in scope holds what the filter looks for.
	RulesOut(ctx context.Context, f *Session, filter reader.Prefilter, scope reader.Scope) bool
}

// RuledOut reports whether the cache, if there is one, knows that no event in scope passes a filter.
func (f *Session) RuledOut(ctx context.Context, filter reader.Prefilter, scope reader.Scope) bool {
	return f.catalog.Cache != nil && f.catalog.Cache.RulesOut(ctx, f, filter, scope)
}

// Rebuild reads a thread from the store alone: not masked, and whether hidden or not. It is for a
// Cache, which hands it to OpenWith or returns it from Open.
func (f *Session) Rebuild(ctx context.Context, subagent *thread.Subagent, options reader.Options) (*thread.Thread, error) {
	if subagent == nil {
		return f.Handle.Open(ctx, options)
	}
	return f.Handle.(reader.Spawner).OpenSubagent(ctx, *subagent, options)
}
