package cache

import (
	"context"
	"io/fs"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/search"
	"clew/thread"
)

// kept returns a main thread that open makes from the cache, with the old events CannotMatch but for
// the candidates. If that fails, the thread is read from the store.
func (s *Index) kept(each *session, want *search.Request, main candidates, open func(context.Context) (*thread.Thread, error)) search.Candidate {
	return search.Candidate{Open: func(ctx context.Context) (*catalog.Thread, error) {
		t, err := each.found.OpenWith(ctx, nil, open)
		if !s.sound(err) {
			return search.RawCandidate(each.found, nil, want).Open(ctx)
		}
		main.admit(t.Entries, each.row.first)
		return t, nil
	}}
}

// admit clears CannotMatch in the candidates among entries, the first of which is the given doc.
func (found *candidates) admit(entries []thread.Entry, firstDoc int) {
	for c, class := range classes {
		for _, unit := range found[c] {
			first := int(unit)*class.docs - firstDoc
			for i := first; i < min(first+class.docs, len(entries)); i++ {
				entries[i].CannotMatch = false
			}
		}
	}
}

func setCannotMatch(entries []thread.Entry, cannot bool) {
	for i := range entries {
		entries[i].CannotMatch = cannot
	}
}

// reopen makes the main thread of an unchanged session without reading any of it.
func (s *Index) reopen(ctx context.Context, each *session, h *head, withUsage bool) (*thread.Thread, error) {
	t, err := s.file.thread(each.row, &h.main, withUsage)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx) // events are loaded long after this call has returned
	l := s.newLoader(ctx, each.found, nil, t)
	if reopener, ok := each.found.Handle.(reader.Reopener); ok {
		places := &placeReader{file: s.file, row: each.row, blobs: h.places}
		l.fromCache = func() (thread.Loader, error) { return reopener.Reopen(ctx, places.at) }
	} else if h.state.length > 0 {
		l.fromCache = func() (thread.Loader, error) { return s.extend(ctx, each, h, reader.Options{}) }
	}
	t.Loader = l
	return t, nil
}

// extend makes the main thread from its stored skeleton and whatever was appended since.
func (s *Index) extend(ctx context.Context, each *session, h *head, options reader.Options) (*thread.Thread, error) {
	state, err := s.file.readIn(each.row, h.state)
	if err != nil {
		return nil, err
	}
	return each.found.Handle.(reader.Cacheable).Extend(ctx, state, options)
}

// A keptLoader opens nothing until an event is wanted. It then finds events by what the cache holds,
// and failing that by reading the thread from the store.
type keptLoader struct {
	index     *Index
	fromCache func() (thread.Loader, error) // nil if there is no such way, or it has been tried
	fromStore func() (thread.Loader, error) // likewise
	current   thread.Loader
}

func (s *Index) newLoader(ctx context.Context, found *catalog.Session, subagent *thread.Subagent, kept *thread.Thread) *keptLoader {
	return &keptLoader{index: s, fromStore: func() (thread.Loader, error) {
		t, err := found.Rebuild(ctx, subagent, reader.Options{})
		if err == nil && !beginsWith(t.Entries, kept.Entries) {
			_ = t.Close()
			return nil, &fs.PathError{Op: "read", Path: found.Location.Path, Err: jsonl.ErrChanged}
		}
		return t, err
	}}
}

// beginsWith reports whether the refs of a thread are still those that the cache gave out.
func beginsWith(entries, old []thread.Entry) bool {
	for i := range old {
		if i == len(entries) || entries[i].Kind != old[i].Kind || entries[i].UnixMilli != old[i].UnixMilli {
			return false
		}
	}
	return true
}

func (l *keptLoader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	if open := l.fromCache; open != nil {
		l.fromCache = nil
		if loader, err := open(); l.index.sound(err) {
			l.current = loader
		}
	}
	if l.current != nil {
		event, err := l.current.Load(ref, detail)
		if l.index.sound(err) || l.fromStore == nil {
			return event, err
		}
	}
	loader, err := l.fromStore()
	if err != nil {
		return thread.Event{}, err
	}
	_ = l.Close()
	l.current, l.fromStore = loader, nil
	return loader.Load(ref, detail)
}

func (l *keptLoader) Close() error {
	if l.current == nil {
		return nil
	}
	return l.current.Close()
}
