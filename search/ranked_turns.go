package search

import (
	"cmp"
	"context"

	"clew/reader/catalog"
	"clew/reader/kit"
	"clew/search/rank"
	"clew/thread"
)

// A turnPlace says where the events of a turn are that hold terms.
type turnPlace struct {
	thread *Candidate // nil for a session that only its title speaks for
	events []termEvent
}

type turn struct {
	rank.Turn
	turnPlace
}

// A termEvent is an event that holds terms.
type termEvent struct {
	terms  uint64 // a bit for each
	ref    int32
	byUser bool
}

// sessionTurns is what a worker found in one session.
type sessionTurns struct {
	rank.Session
	owner   *catalog.Session
	places  []turnPlace // of each of Turns
	ownTurn int
}

func (s *sessionTurns) add(t turn) {
	s.Turns, s.places = append(s.Turns, t.Turn), append(s.places, t.turnPlace)
}

func (r *ranking) readSession(ctx context.Context, f *catalog.Session) (*sessionTurns, bool) {
	s := &sessionTurns{owner: f}
	r.EachThread(ctx, f, func(c Candidate, open *catalog.Thread, ownTurn int) {
		if err := r.readThread(ctx, s, &c, open.Thread, ownTurn); err != nil {
			f.Warn(err)
		}
	})
	session, err := f.Describe(ctx)
	if err != nil {
		return nil, false
	}
	s.Session.Session = session
	// A title that only repeats the first prompt has been counted as that.
	if r.fields&Messages != 0 && session.Title != session.FirstPrompt {
		counts := make([]float32, len(r.terms))
		held := r.count(session.Title, rank.TitleWeight, counts)
		if held != 0 {
			s.TitleCounts = counts
		}
	}
	if len(s.Turns) == 0 && s.TitleCounts != nil && !r.isCaller(f) && r.admits(ctx, f) {
		s.add(turn{Turn: rank.Turn{Counts: make([]float32, len(r.terms))}})
		s.TurnCount = 1
	}
	return s, len(s.Turns) > 0 || s.ownTurn > 0
}

func (r *ranking) readThread(ctx context.Context, s *sessionTurns, c *Candidate, t *thread.Thread, ownTurn int) error {
	current, before, total := turn{turnPlace: turnPlace{thread: c}}, len(s.Turns), 0
	finish := func() {
		if len(current.events) > 0 {
			s.add(current)
			current = turn{turnPlace: turnPlace{thread: c}}
		}
	}
	var event thread.Event
	var err error
	for ref := 1; ref <= t.Len() && ctx.Err() == nil; ref++ {
		entry := t.Entry(ref)
		if entry.IsPrompt() || ref == ownTurn {
			finish()
			total++
		}
		if entry.CannotMatch || !r.Covers(entry) {
			continue
		}
		event, err = t.Load(ref, r.DetailToCount(entry))
		if err != nil {
			return err
		}
		if ref < ownTurn {
			r.addEvent(&current, &event)
		} else if r.addEvent(&turn{}, &event) {
			s.ownTurn++
		}
	}
	finish()
	if len(s.Turns) > before {
		s.TurnCount += max(total, len(s.Turns)-before)
	}
	return nil
}

// addEvent counts an event's terms into its turn, and reports whether it has any.
func (r *ranking) addEvent(t *turn, e *thread.Event) bool {
	if t.Counts == nil {
		t.Counts = make([]float32, len(r.terms))
	}
	held := termEvent{ref: int32(e.Ref)}
	for text, byUser := range r.Texts(e) {
		if terms := r.count(text, rank.WeightOf(byUser), t.Counts); terms != 0 {
			held.terms, held.byUser = held.terms|terms, held.byUser || byUser
			t.Length += len(text)
		}
	}
	if held.terms != 0 {
		if len(t.events) == 0 {
			t.Identity = r.Identity(e)
		}
		t.events, t.UnixMilli = append(t.events, held), cmp.Or(kit.Millis(e.Time), t.UnixMilli)
	}
	return held.terms != 0
}

// count adds a weight for each occurrence of a term in text, and returns the set of those it met.
func (r *ranking) count(text string, weight float32, counts []float32) (terms uint64) {
	if r.Plain {
		return r.counter.CountPlainly(text, weight, counts)
	}
	return r.counter.Count(text, weight, counts)
}
