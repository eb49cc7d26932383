package cache

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/search"
	"clew/thread"
)

// Decoding an event costs about as much as scanning scansPerLoad of them raw, and opening a thread
// as much as decoding loadsPerOpen.
const (
	scansPerLoad = 8
	loadsPerOpen = 4
)

// An Index is one use of the cache, by one command. It is closed after that.
type Index struct {
	cache            *Cache
	mapping, loading sync.Once
	file             *file // nil if there is none to use
	sessions         map[*catalog.Session]*session
	// The session that was found without a listing needs none here either.
	findingUnlisted sync.Once
	unlisted        session

	damaged  atomic.Bool
	readOnly bool // an update has failed, or is another process's

	mutex sync.Mutex
	plans map[*search.Request]func() []candidates
}

// A session is one of the catalog's, as this use finds it.
type session struct {
	found      *catalog.Session
	row        *row // nil if the cache lacks it
	transcript stamp
	behind     atomic.Int64 // the weight of what had to be scanned raw, if that is worth an update
	family     atomic.Pointer[head]
}

// load maps the file anew, and finds the catalog's sessions in it.
func (s *Index) load(ctx context.Context) (err error) {
	s.file, err = mapFile(s.cache.Path, s.cache.rulesID())
	s.findAll(ctx)
	return err
}

func (s *Index) findAll(ctx context.Context) {
	all := s.cache.Catalog.All(ctx)
	sessions := make([]session, len(all))
	s.sessions = make(map[*catalog.Session]*session, len(all))
	for i, found := range all {
		s.find(found, &sessions[i])
		s.sessions[found] = &sessions[i]
	}
}

// find looks a session up, and lets its reader recall what the file knows of a transcript that is unchanged.
func (s *Index) find(found *catalog.Session, each *session) {
	each.found = found
	if s.file != nil {
		each.row = s.file.byName[nameOf(found)]
	}
	if keeper, ok := found.Handle.(reader.Cacheable); ok {
		each.transcript = stamp(keeper.Stamp())
		if each.row != nil && each.row.transcript == each.transcript.hash() {
			keeper.LoadLinks(each.row.memo)
		}
	}
}

// sessionOf returns nil for a session that was named by its path. That is not the catalog's, and
// may be read in another way.
func (s *Index) sessionOf(ctx context.Context, found *catalog.Session) *session {
	if s.cache.Catalog.IsUnlisted(found) {
		s.mapOnce()
		s.findingUnlisted.Do(func() { s.find(found, &s.unlisted) })
		return &s.unlisted
	}
	s.Load(ctx)
	return s.sessions[found]
}

// Load implements catalog.Cache.
func (s *Index) Load(ctx context.Context) {
	s.mapOnce()
	s.loading.Do(func() { s.findAll(ctx) })
}

func (s *Index) mapOnce() {
	s.mapping.Do(func() { s.file, _ = mapFile(s.cache.Path, s.cache.rulesID()) }) // without a file, every session falls behind
}

// hasSameOthers reports whether the cache has the session, with all files in scope but its transcript
// as they are now. If not, the session has fallen behind.
func (each *session) hasSameOthers(ctx context.Context, files scope) bool {
	r := each.row
	if r != nil && r.others[files] == stampOthers(ctx, each.found, files, stampOf) {
		return true
	}
	if r == nil || r.others[files] != 0 {
		each.fallBehind(ctx)
	}
	return false
}

// appendedTo opens a transcript that has changed, if all that happened is that it grew, and else returns nil.
func (each *session) appendedTo(ctx context.Context, h *head) *jsonl.File {
	_, isCacheable := each.found.Handle.(reader.Cacheable)
	if isCacheable && h.inode == each.transcript.Inode && h.size < each.transcript.Size && h.edges != 0 {
		f, err := jsonl.Open(h.path)
		if err == nil && hashEdges(f, h.size) == h.edges {
			if f.Size-h.size > h.size/4 { // from here on, reading it all again pays
				each.fallBehind(ctx)
			}
			return f
		} else if err == nil {
			_ = f.Close()
		}
	}
	each.fallBehind(ctx)
	return nil
}

// plan returns the candidates in each segment, or nil if the cache cannot narrow a search.
func (s *Index) plan(want *search.Request) []candidates {
	s.mutex.Lock()
	if s.plans[want] == nil {
		s.plans[want] = sync.OnceValue(func() []candidates {
			q := queryFor(want.Required)
			if q == nil || want.Fields&^search.AllFields != 0 {
				return nil
			}
			found := make([]candidates, len(s.file.segments))
			for i, segment := range s.file.segments {
				var err error
				found[i], err = s.file.candidates(segment, q, want.Fields)
				if !s.sound(err) {
					return nil
				}
			}
			return found
		})
	}
	plan := s.plans[want]
	s.mutex.Unlock()
	return plan()
}

// sound reports whether there was no error, and notes damage to the file.
func (s *Index) sound(err error) bool {
	if errors.Is(err, errDamaged) {
		s.damaged.Store(true)
	}
	return err == nil
}

// Candidates implements search.CandidateSource.
func (s *Index) Candidates(ctx context.Context, found *catalog.Session, want *search.Request) []search.Candidate {
	if each := s.sessionOf(ctx, found); each != nil && s.file != nil {
		if plan := s.plan(want); plan != nil {
			if threads, sure := s.sift(ctx, each, want, plan); sure {
				return threads
			}
		}
	}
	return search.RawSource{}.Candidates(ctx, found, want)
}

// sift is not sure where a raw scan is the only way, or the quicker one.
func (s *Index) sift(ctx context.Context, each *session, want *search.Request, plan []candidates) (threads []search.Candidate, sure bool) {
	var files scope
	if want.Fields&search.Tools != 0 {
		files |= withSpilled
	}
	if want.Subagents {
		files |= withSubagents
	}
	r := each.row
	_, isCacheable := each.found.Handle.(reader.Cacheable)
	if !isCacheable {
		each.transcript = stampOf(each.found.Location.Path)
	}
	if !each.hasSameOthers(ctx, files) {
		return nil, false
	}
	if r.transcript != each.transcript.hash() {
		return s.siftChanged(ctx, each, want, plan[r.segment].within(r.first, r.events))
	}
	if all := plan[r.segment].within(r.first, r.docs); all.docs() == 0 {
		return nil, true
	}
	h, err := s.file.head(r)
	if !s.sound(err) {
		return nil, false
	}
	main := plan[r.segment].within(r.first, r.events)
	switch {
	case main.docs() == 0:
	case isCacheable && isSparse(main, r):
		threads = append(threads, s.kept(each, want, main, func(ctx context.Context) (*thread.Thread, error) {
			t, err := s.reopen(ctx, each, h, false)
			if err == nil {
				setCannotMatch(t.Entries, true)
			}
			return t, err
		}))
	case want.Subagents:
		threads = append(threads, search.RawCandidate(each.found, nil, want))
	default:
		return nil, false
	}
	if want.Subagents {
		threads = append(threads, siftSubagents(ctx, each, h, want, &plan[r.segment])...)
	}
	return threads, true
}

func isSparse(main candidates, r *row) bool {
	return main.docs() <= loadsPerOpen+r.events/scansPerLoad
}

func siftSubagents(ctx context.Context, each *session, h *head, want *search.Request, all *candidates) (threads []search.Candidate) {
	mayMatch := map[string]bool{}
	first := each.row.first + wholeBlocks(each.row.events)
	for _, agent := range h.subagents {
		if own := all.within(first, agent.events); own.docs() > 0 {
			mayMatch[agent.id] = true
		}
		first += wholeBlocks(agent.events)
	}
	if len(mayMatch) == 0 {
		return nil
	}
	for _, agent := range each.found.Subagents(ctx) {
		if mayMatch[agent.ID] {
			threads = append(threads, search.RawCandidate(each.found, &agent, want))
		}
	}
	return threads
}

// siftChanged is sift for a session whose transcript alone has changed.
func (s *Index) siftChanged(ctx context.Context, each *session, want *search.Request, main candidates) (threads []search.Candidate, sure bool) {
	r := each.row
	h, err := s.file.head(r)
	if !s.sound(err) || want.Subagents {
		each.fallBehind(ctx)
		return nil, false
	}
	f := each.appendedTo(ctx, h)
	if f == nil {
		return nil, false
	}
	defer f.Close()
	// A new result may name spilled output that was there before it.
	spills := want.Fields&search.Tools != 0 && r.others[withSpilled] != r.others[0]
	if h.sealed && !spills && main.docs() == 0 {
		screened := true
		_, err := f.Each(ctx, jsonl.Options{From: h.size, Filter: want.Filter}, func(record *jsonl.Record) bool {
			screened = record.CannotMatch
			return screened
		})
		if screened && err == nil {
			return nil, true
		}
	}
	if h.state.length == 0 || !isSparse(main, r) {
		return nil, false
	}
	return []search.Candidate{s.kept(each, want, main, func(ctx context.Context) (*thread.Thread, error) {
		return s.extend(ctx, each, h, want.Options())
	})}, true
}
