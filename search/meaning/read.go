package meaning

import (
	"context"
	"strings"

	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

// A session is what a worker found in one.
type session struct {
	owner       *catalog.Session
	description *thread.Session
	frequencies frequencies
	total       statistics // of its passages
	turns       []turn     // until they have been merged
	passages    pool       // likewise
	ownTurn     int
	best        *passage // once all are scored
}

// A turn is a prompt and what follows it. Forks share whole turns, which count once.
type turn struct {
	identity uint64
	statistics
}

// A passage is a stretch of an event that matches some term.
type passage struct {
	session     *session
	thread      *search.Candidate
	identity    uint64 // of its event
	unixMilli   int64
	ref, number int32 // the event, and the passage among all of the event's
	words       int32
	frequencies frequencies
	text        string // dropped once it is too weak to be compared with the whole question
	score       Score
}

// readSession is the part of a search that runs on all cores.
func (r *run) readSession(ctx context.Context, owner *catalog.Session) (*session, bool) {
	m := r.takeMatcher()
	defer r.returnMatcher(m)
	s := &session{owner: owner, frequencies: make(frequencies, r.terms()), total: newStatistics(r.terms())}
	s.passages.room = r.room
	r.scan.EachThread(ctx, owner, func(c search.Candidate, open *catalog.Thread, ownTurn int) {
		s.description = open.Session
		if err := r.readThread(ctx, m, s, &c, open.Thread, ownTurn); err != nil {
			owner.Warn(err)
		}
	})
	return s, s.description != nil
}

func (r *run) readThread(
	ctx context.Context, m *matcher, s *session, c *search.Candidate, t *thread.Thread, ownTurn int,
) error {
	newTurn := true
	var event thread.Event
	var err error
	for ref := 1; ref <= t.Len() && ctx.Err() == nil; ref++ {
		entry := t.Entry(ref)
		newTurn = newTurn || entry.IsPrompt()
		if !r.scan.Covers(entry) {
			continue
		}
		event, err = t.Load(ref, r.scan.DetailToCount(entry))
		if err != nil {
			return err
		}
		if ref >= ownTurn {
			if r.hasExactMatch(m, &event) {
				s.ownTurn++
			}
			continue
		}
		template := passage{
			session: s, thread: c, ref: int32(ref), identity: r.scan.Identity(&event), unixMilli: entry.UnixMilli,
		}
		if newTurn {
			s.turns, newTurn = append(s.turns, turn{template.identity, newStatistics(r.terms())}), false
		}
		for text := range r.scan.Texts(&event) {
			m.eachPassage(text, func(found *stretch) {
				r.addPassage(s, &template, text, found)
				template.number++
			})
		}
	}
	return nil
}

func (r *run) addPassage(s *session, template *passage, text string, found *stretch) {
	var f frequencies
	if len(found.occurrences) > 0 {
		f = found.frequencies(r.terms())
	}
	s.total.add(float64(found.words), f)
	s.turns[len(s.turns)-1].add(float64(found.words), f)
	for term, frequency := range f {
		s.frequencies.add(term, frequency)
	}
	if f == nil || r.required != 0 && f.exact()&r.required == 0 {
		return
	}
	p := *template
	p.words, p.frequencies = int32(found.words), f
	p.text = strings.Clone(text[found.start:min(found.end, found.start+passageBytes)])
	s.passages.add(&p, &s.total)
}

func (r *run) hasExactMatch(m *matcher, e *thread.Event) bool {
	var exact uint64
	for text := range r.scan.Texts(e) {
		m.eachPassage(text, func(found *stretch) { exact |= found.frequencies(r.terms()).exact() })
	}
	return exact != 0 && exact&r.required == r.required
}

// takeMatcher returns an idle matcher, with what it remembers, or else a new one.
func (r *run) takeMatcher() *matcher {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	last := len(r.idle) - 1
	if last < 0 {
		return newMatcher(r.question)
	}
	m := r.idle[last]
	r.idle = r.idle[:last]
	return m
}

func (r *run) returnMatcher(m *matcher) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.idle = append(r.idle, m)
}
