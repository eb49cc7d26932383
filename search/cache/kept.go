package cache

import (
	"context"

	"clew/reader"
	"clew/reader/catalog"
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
		for c, class := range classes {
			for _, unit := range main[c] {
				first := int(unit)*class.docs - each.row.first
				for i := first; i < min(first+class.docs, t.Len()); i++ {
					t.Entries[i].CannotMatch = false
				}
			}
		}
		return t, nil
	}}
}

// reopen makes the thread of an unchanged session without reading any of it.
func (s *Index) reopen(ctx context.Context, each *session, h *head) (*thread.Thread, error) {
	entries, err := s.file.entries(each.row, h)
	if err != nil {
		return nil, err
	}
	loader, err := each.found.Handle.(reader.Cacheable).Reopen(ctx, func(ref int) ([]byte, error) { return s.file.place(each.row, h, ref) })
	if err != nil {
		return nil, err
	}
	fromStore := func() (*thread.Thread, error) { return each.found.Handle.Open(ctx, reader.Options{}) }
	return &thread.Thread{Entries: entries, Warnings: h.warnings, Loader: &keptLoader{loader, s, fromStore}}, nil
}

// A keptLoader loads events by their places in the cache, and from the store once those fail.
type keptLoader struct {
	thread.Loader
	index     *Index
	fromStore func() (*thread.Thread, error) // nil once it has been called
}

func (l *keptLoader) Load(ref int, detail thread.Detail) (thread.Event, error) {
	event, err := l.Loader.Load(ref, detail)
	if l.index.sound(err) || l.fromStore == nil {
		return event, err
	}
	t, err := l.fromStore()
	if err != nil {
		return thread.Event{}, err
	}
	_ = l.Close()
	l.Loader, l.fromStore = t, nil
	return t.Load(ref, detail)
}
