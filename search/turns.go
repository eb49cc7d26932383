package search

import (
	"cmp"
	"context"
	"time"

	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/thread"
)

// A turn is a prompt and what follows it, as far as its events hold terms.
type turn struct {
	thread    *Candidate
	counts    []float32 // of each term, weighted by who wrote it
	length    int       // in bytes
	unixMilli int64
	events    []termEvent
}

// A termEvent is an event that holds terms.
type termEvent struct {
	identity uint64
	terms    uint64 // a bit for each
	ref      int32
	byUser   bool
}

// sessionTurns is what a worker found in one session.
type sessionTurns struct {
	found   *catalog.Session
	session *thread.Session
	title   []float32 // counts of the terms, or nil
	turns   []turn
	total   int // the turns of the threads that hold terms, with or without any
	ownTurn int
}

func (r *ranking) readSession(ctx context.Context, f *catalog.Session) (*sessionTurns, bool) {
	s := &sessionTurns{found: f}
	r.eachThread(ctx, f, r.candidates(ctx, f), func(c Candidate, open *catalog.Thread, ownTurn int) {
		if err := r.readThread(ctx, s, &c, open.Thread, ownTurn); err != nil {
			f.Warn(err)
		}
	})
	var err error
	if s.session, err = f.Describe(ctx); err != nil {
		return nil, false
	}
	// A title that only repeats the first prompt has been counted as that.
	if title := make([]float32, len(r.terms)); r.fields&Messages != 0 && s.session.Title != s.session.FirstPrompt && r.count(s.session.Title, titleWeight, title) != 0 {
		s.title = title
	}
	if len(s.turns) == 0 && s.title != nil && !r.isCaller(f) && r.admits(ctx, f) {
		s.turns, s.total = []turn{{counts: make([]float32, len(r.terms))}}, 1
	}
	return s, len(s.turns) > 0 || s.ownTurn > 0
}

func (r *ranking) readThread(ctx context.Context, s *sessionTurns, c *Candidate, t *thread.Thread, ownTurn int) error {
	current, before, total := turn{thread: c}, len(s.turns), 0
	finish := func() {
		if len(current.events) > 0 {
			s.turns, current = append(s.turns, current), turn{thread: c}
		}
	}
	for ref := 1; ref <= t.Len() && ctx.Err() == nil; ref++ {
		entry := t.Entry(ref)
		if entry.IsPrompt() || ref == ownTurn {
			finish()
			total++
		}
		if entry.CannotMatch || !r.covers(entry) {
			continue
		}
		event, err := t.Load(ref, r.detail())
		if err != nil {
			return err
		}
		if ref < ownTurn {
			r.addEvent(&current, &event)
		} else if r.addEvent(&turn{}, &event) {
			s.ownTurn++
		}
	}
	if finish(); len(s.turns) > before {
		s.total += max(total, len(s.turns)-before)
	}
	return nil
}

// addEvent counts an event's terms into its turn, and reports whether it has any.
func (r *ranking) addEvent(t *turn, e *thread.Event) bool {
	if t.counts == nil {
		t.counts = make([]float32, len(r.terms))
	}
	held := termEvent{ref: int32(e.Ref)}
	for text, byUser := range r.texts(e) {
		if terms := r.count(text, weightOf(byUser), t.counts); terms != 0 {
			held.terms, held.byUser = held.terms|terms, held.byUser || byUser
			t.length += len(text)
		}
	}
	if held.terms != 0 {
		held.identity = r.identity(e)
		t.events, t.unixMilli = append(t.events, held), cmp.Or(kit.Millis(e.Time), t.unixMilli)
	}
	return held.terms != 0
}

// count adds a weight for each occurrence of a term in text, and returns the set of those it met.
func (r *ranking) count(text string, weight float32, counts []float32) (terms uint64) {
	for i := range r.terms {
		for range r.terms[i].places(text) {
			counts[i] += weight
			terms |= 1 << i
		}
	}
	return terms
}

func (t *turn) identity() uint64 {
	if len(t.events) == 0 {
		return 0
	}
	return t.events[0].identity
}

func (s *sessionTurns) timeOf(t *turn) time.Time {
	if t.unixMilli == 0 {
		return s.session.LastActivity
	}
	return time.UnixMilli(t.unixMilli)
}
