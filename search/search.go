// Package search finds the events that match a query, in the sessions of a catalog. It yields
// hits and never prints.
//
// Work is ordered by cost. A CandidateSource rules out sessions and events by their raw bytes; the rest are
// decoded and tested on all cores; and one goroutine puts the hits in order, drops those that a
// newer fork has shown, and adds their context. Rank scores the same events by BM25 instead.
package search

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"clew/reader/catalog"
	"clew/thread"
)

// Options says where to search and how much to yield.
type Options struct {
	Scope
	Context  int // messages before and after each hit
	MaxCount int // hits in each session; 0 is all
	Limit    int // hits in all; 0 is all
	// After, if set, leaves out what the same search yields up to and including this event.
	// Its Session is a Hex ID.
	After thread.Address
	// RefsOnly leaves out the snippet of each hit, and all of its event but the ref.
	RefsOnly bool
	// Copies yields an event that forks share under each of them, not only the newest.
	Copies bool
}

// A Hit is an event that matches, or one that is shown beside it.
type Hit struct {
	Owner    *catalog.Session
	Session  *thread.Session
	Subagent *thread.Subagent // nil in the main thread
	Event    thread.Event
	Snippet  Snippet
	Match    bool // false for context
	Adjoins  bool // no message lies between it and the hit before; set only with Options.Context
	// Warnings tells of damage to the thread, on the first hit in it.
	Warnings []thread.Warning
}

// Address returns the address of the hit's event.
func (h *Hit) Address() thread.Address {
	address := thread.Address{Session: h.Session.HexID, Ref: h.Event.Ref}
	if h.Subagent != nil {
		address.Subagent = h.Subagent.ID
	}
	return address
}

// A Search is one run of a query.
type Search struct {
	// OwnTurn counts the matches that were left out for being in the caller's current turn.
	OwnTurn int
	// Err says, once the hits have ended, why they are not all that was asked for.
	Err error

	*Scan
	query   *Query
	options Options
	held    atomic.Int64 // bytes of the events that wait to be yielded

	shown    map[uint64]struct{} // the identities of the hits in earlier threads
	skipping bool                // Options.After is yet to come
	yielded  int
}

// New prepares a search.
func New(catalog *catalog.Catalog, query *Query, options Options) *Search {
	return &Search{
		Scan: NewScan(catalog, options.Scope, query.phrases), query: query, options: options,
		shown: map[uint64]struct{}{}, skipping: options.After.Session != "",
	}
}

// Hits runs the search, once. Sessions come newest first, a main thread before its subagents, and
// events in order. Work stops when the consumer does.
func (s *Search) Hits(ctx context.Context) iter.Seq[*Hit] {
	return func(yield func(*Hit) bool) {
		for _, threads := range EachSession(ctx, s.Scan, s.searchSession) {
			if !s.yieldSession(ctx, threads, yield) {
				break
			}
		}
		s.Err = ctx.Err()
		if s.Err == nil && s.skipping {
			s.Err = CannotContinue(s.options.After)
		}
	}
}

// CannotContinue is the error of a search that never came to the place that it was to follow.
func CannotContinue(after thread.Address) error {
	return catalog.NotFound("This search has no hit in the thread of %s, so it cannot continue after it. Run it without --after.", after)
}

func (s *Search) yieldSession(ctx context.Context, threads []*threadHits, yield func(*Hit) bool) bool {
	for _, t := range threads {
		s.OwnTurn += t.ownTurn
	}
	inSession := 0
	for _, t := range threads {
		more := s.yieldThread(ctx, t, &inSession, yield)
		t.release()
		if !more {
			return false
		}
	}
	return true
}

func (s *Search) yieldThread(ctx context.Context, t *threadHits, inSession *int, yield func(*Hit) bool) bool {
	w := window{search: s, thread: t, yield: yield}
	if address := t.address(); s.skipping && address.Session == s.options.After.Session && address.Subagent == s.options.After.Subagent {
		s.skipping, w.skipThrough = false, s.options.After.Ref
	}
	var identities []uint64
	for i := range t.matches {
		m := &t.matches[i]
		if reached(*inSession, s.options.MaxCount) || reached(s.yielded, s.options.Limit) || ctx.Err() != nil {
			break
		}
		if !m.tested && !t.test(ctx, m) {
			continue
		}
		if _, shown := s.shown[m.identity]; shown && !s.options.Copies {
			continue
		}
		*inSession++
		if m.identity != 0 {
			identities = append(identities, m.identity)
		}
		if !s.skipping && !w.addMatch(ctx, m.ref) {
			return false
		}
	}
	for _, identity := range identities {
		s.shown[identity] = struct{}{}
	}
	return w.addTrail(ctx, t.end) && !reached(s.yielded, s.options.Limit)
}

func reached(count, limit int) bool { return limit > 0 && count >= limit }

// A window yields the matches of one thread with the messages around them.
type window struct {
	search      *Search
	thread      *threadHits
	yield       func(*Hit) bool
	skipThrough int
	lastMatch   int
	last        int // the last ref that was yielded or skipped
}

func (w *window) addMatch(ctx context.Context, ref int) bool {
	if !w.addTrail(ctx, ref) {
		return false
	}
	before, _ := w.thread.around(ref)
	for _, neighbour := range before {
		if neighbour > w.last && !w.add(ctx, neighbour, false) {
			return false
		}
	}
	w.lastMatch = ref
	return w.add(ctx, ref, true)
}

// addTrail yields the context that follows the last match, as far as it lies before a ref.
func (w *window) addTrail(ctx context.Context, end int) bool {
	if w.lastMatch == 0 {
		return true
	}
	_, after := w.thread.around(w.lastMatch)
	return !slices.ContainsFunc(after, func(ref int) bool { return ref < end && !w.add(ctx, ref, false) })
}

func (w *window) add(ctx context.Context, ref int, match bool) bool {
	previous := w.last
	w.last = ref
	if ref <= w.skipThrough {
		return true
	}
	hit := w.thread.hit(ctx, ref, match)
	if hit == nil {
		return true
	}
	if before, _ := w.thread.around(ref); previous > 0 && w.search.options.Context > 0 {
		hit.Adjoins = len(before) == 0 || before[len(before)-1] <= previous
	}
	if match {
		w.search.yielded++
	}
	return w.yield(hit)
}
