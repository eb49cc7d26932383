package claude

import (
	"context"
	"slices"
	"sync"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/parallel"
	"clew/thread"
)

// Only the earlier file records that a session was continued, so finding it means looking at
// the ends of other files.

type lineage struct {
	predecessorOnce sync.Once
	predecessor     *session
	startOnce       sync.Once
	start           time.Time

	assumed *string // the successor, if it is known without a probe
	twin    *session
}

func (s *session) AssumeSuccessor(id string) { s.lineage.assumed = &id }

func (s *session) Inherit(twin reader.Handle) { s.lineage.twin, _ = twin.(*session) }

func (s *session) successor(ctx context.Context) string {
	if s.lineage.assumed != nil {
		return *s.lineage.assumed
	}
	s.endOnce.Do(func() { s.probed.successor = s.probeEnds(ctx, false, true).successor })
	return s.probed.successor
}

// started returns the time of the first record of the chain, or the zero time.
func (s *session) started(ctx context.Context) time.Time {
	s.lineage.startOnce.Do(func() {
		_, _ = jsonl.EachIn(context.WithoutCancel(ctx), s.path, jsonl.Options{}, func(r *jsonl.Record) bool {
			if r.Get("uuid").Exists() {
				s.lineage.start = parseTime(r.Get("timestamp").Bytes())
			}
			return s.lineage.start.IsZero()
		})
	})
	return s.lineage.start
}

// linkAll probes every file of the store, once, after which no session needs a search of its own.
func (st *store) linkAll(ctx context.Context) {
	st.linksOnce.Do(func() {
		links := map[string][]*session{}
		parallel.Each(len(st.sessions), func(i int) {
			if s := st.sessions[i]; s.lineage.assumed == nil {
				s.probe(ctx) // its head will be asked about too, and one opening serves for both
			}
		})
		for _, s := range st.sessions {
			if id := s.successor(ctx); id != "" {
				links[id] = append(links[id], s)
			}
		}
		st.links.Store(&links)
	})
}

// parts returns the sessions whose files hold the thread, oldest first and s last.
func (s *session) parts(ctx context.Context) []*session {
	parts := []*session{s}
	earlier := s.predecessor(ctx)
	for earlier != nil && !slices.Contains(parts, earlier) {
		parts = append(parts, earlier)
		earlier = earlier.predecessor(ctx)
	}
	slices.Reverse(parts)
	return parts
}

func (s *session) Predecessors(ctx context.Context) (earlier []thread.Predecessor) {
	parts := s.parts(ctx)
	for _, part := range parts[:len(parts)-1] {
		earlier = append(earlier, thread.Predecessor{ID: part.id, Transcript: part.path})
	}
	return earlier
}

func (s *session) predecessor(ctx context.Context) *session {
	s.lineage.predecessorOnce.Do(func() {
		ctx := context.WithoutCancel(ctx)
		s.lineage.predecessor = s.endsInThis(ctx)
		if s.lineage.predecessor == nil && s.probe(ctx).background {
			s.lineage.predecessor = s.wentOnAfterThis(ctx)
		}
		if s.lineage.predecessor == nil && s.lineage.twin != nil {
			s.lineage.predecessor = s.lineage.twin.predecessor(ctx)
		}
	})
	return s.lineage.predecessor
}

// endsInThis returns the session whose last records say that it is continued in s.
func (s *session) endsInThis(ctx context.Context) *session {
	// Each search goes through the whole store, so a command over many sessions links them all instead.
	if s.store.searches.Add(1) > mostSearches {
		s.store.linkAll(ctx)
	}
	candidates := s.store.sessions
	if links := s.store.links.Load(); links != nil {
		candidates = (*links)[s.id]
	}
	if len(candidates) == 0 {
		return nil
	}
	var since time.Time
	if len(s.store.sessions) > smallStore && !s.probe(ctx).background {
		since = s.earliestPredecessor(ctx)
	}
	return s.firstOf(candidates, since, func(other *session) bool { return other.successor(ctx) == s.id })
}

// earliestPredecessor returns a time before which no file that s continues was last written.
func (s *session) earliestPredecessor(ctx context.Context) time.Time {
	if since := s.started(ctx).Add(-clockSlack); s.modified.After(since) {
		return since
	}
	return time.Time{} // the times of these files cannot be believed
}

// wentOnAfterThis returns the session that was continued in s and then resumed as well. It reads
// whole files, but only those that were in use when the first record of s was written.
func (s *session) wentOnAfterThis(ctx context.Context) *session {
	start := s.started(ctx)
	return s.firstOf(s.store.sessions, s.earliestPredecessor(ctx), func(other *session) (names bool) {
		if other.started(ctx).After(start) {
			return false
		}
		_, _ = jsonl.EachIn(ctx, other.path, jsonl.Options{}, func(r *jsonl.Record) bool {
			names = r.Span.Length < probeSize && string(r.Get("continuedInSessionId").Bytes()) == s.id
			return !names
		})
		return names
	})
}

// firstOf tests, on all cores, the other sessions that were written since a time.
func (s *session) firstOf(sessions []*session, since time.Time, test func(*session) bool) *session {
	var candidates []*session
	for _, other := range sessions {
		if other.id != s.id && other.stamp.Size > 0 && !other.modified.Before(since) {
			candidates = append(candidates, other)
		}
	}
	passed := make([]bool, len(candidates))
	parallel.Each(len(candidates), func(i int) { passed[i] = test(candidates[i]) })
	if i := slices.Index(passed, true); i >= 0 {
		return candidates[i]
	}
	return nil
}

// carriedOnBy reports whether the session with that id can be listed in place of s: it has
// messages, and the line does not lead back.
func (s *session) carriedOnBy(ctx context.Context, id string) bool {
	successor := s.store.byID(id)
	var line []*session
	for next := successor; next != nil && !slices.Contains(line, next); next = s.store.byID(next.successor(ctx)) {
		line = append(line, next)
		if next.id == s.id {
			return false
		}
	}
	hasMessage := false
	if successor != nil {
		_, _ = jsonl.EachIn(ctx, successor.path, jsonl.Options{}, func(r *jsonl.Record) bool {
			var e envelope
			e.read(r)
			hasMessage = e.isMessage() && !e.sidechain
			return !hasMessage
		})
	}
	return hasMessage
}

// byID returns the session with an id, or nil. Of a transcript and a stub of it, it returns the longer.
func (st *store) byID(id string) (found *session) {
	for _, s := range st.sessions {
		if s.id == id && (found == nil || s.stamp.Size > found.stamp.Size) {
			found = s
		}
	}
	return found
}
