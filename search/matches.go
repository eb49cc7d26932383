package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"clew/reader/catalog"
	"clew/thread"
)

// maxHeld bounds the bytes of decoded events that wait for their turn. Past it only their refs
// wait, and the thread is opened a second time.
const maxHeld = 2 << 20

// A match is an event that matches or, until it is tested, may.
type match struct {
	ref      int
	identity uint64
	tested   bool
}

// threadHits is what a worker found in one thread.
type threadHits struct {
	search    *Search
	candidate Candidate
	template  Hit
	matches   []match
	messages  []int // the refs that can be context
	end       int   // the first ref that is left out
	ownTurn   int

	open     *catalog.Thread // nil while it is closed
	failed   bool
	loaded   thread.Event // the latest; a field, so that testing an event allocates nothing
	held     map[int]*Hit
	heldSize int64
}

// searchSession is the part of a search that runs on all cores.
func (s *Search) searchSession(ctx context.Context, f *catalog.Session) (threads []*threadHits, keep bool) {
	// Which hits a newer fork shows is not yet known, so these are only probably enough.
	enough := s.options.MaxCount
	if limit := s.options.Limit; limit > 0 && s.options.After.Session == "" {
		enough = min(cmp.Or(enough, limit), limit)
	}
	found := 0
	s.EachThread(ctx, f, func(c Candidate, open *catalog.Thread, ownTurn int) {
		t := &threadHits{search: s, candidate: c, open: open, end: ownTurn}
		t.template = Hit{Owner: f, Session: open.Session, Subagent: c.Subagent, Warnings: open.Warnings}
		t.collect(ctx, &found, enough)
		t.open, t.loaded = nil, thread.Event{}
		if len(t.matches) > 0 || t.ownTurn > 0 {
			threads = append(threads, t)
		}
	})
	return threads, len(threads) > 0
}

func (t *threadHits) collect(ctx context.Context, found *int, enough int) {
	s := t.search
	for ref := 1; ref <= t.open.Len() && ctx.Err() == nil; ref++ {
		entry, m := t.open.Entry(ref), match{ref: ref}
		if s.options.Context > 0 && entry.Kind == thread.Message && ref < t.end && (!entry.Abandoned || s.selection.Abandoned) {
			t.messages = append(t.messages, ref)
		}
		switch {
		case entry.CannotMatch || !s.Covers(entry):
		case ref >= t.end:
			if t.load(ctx, ref, true) != nil {
				t.ownTurn++
			}
		case reached(*found, enough):
			t.matches = append(t.matches, m)
		case t.test(ctx, &m):
			t.matches = append(t.matches, m)
			*found++
		}
	}
	for _, m := range t.matches {
		before, after := t.around(m.ref)
		for _, ref := range slices.Concat(before, after) {
			if !m.tested || s.held.Load() > maxHeld {
				return
			}
			if t.held[ref] == nil {
				t.hold(t.load(ctx, ref, false))
			}
		}
	}
}

func (t *threadHits) test(ctx context.Context, m *match) bool {
	hit := t.load(ctx, m.ref, true)
	if hit != nil {
		m.tested, m.identity = true, t.search.Identity(&hit.Event)
		t.hold(hit)
	}
	return hit != nil
}

// load decodes an event. It returns nil if that fails, or if the event must match and does not.
func (t *threadHits) load(ctx context.Context, ref int, mustMatch bool) *Hit {
	s := t.search
	if t.open == nil && !t.failed {
		var err error
		t.open, err = t.candidate.Open(ctx)
		t.check(err)
	}
	if t.failed {
		return nil
	}
	detail := s.Detail()
	if mustMatch && ref <= t.open.Len() {
		detail = s.DetailToCount(t.open.Entry(ref))
	}
	var err error
	event := &t.loaded
	*event, err = t.open.Load(ref, detail)
	if !t.check(err) {
		return nil
	}
	if !mustMatch {
		return &Hit{Event: *event}
	}
	text, start, end := s.firstMatch(event)
	switch {
	case start < 0:
		return nil
	case s.options.RefsOnly:
		return &Hit{Event: *event}
	case detail == s.Detail():
		return &Hit{Event: *event, Snippet: SnippetAt(text, start, end)}
	}
	snippet := SnippetAt(strings.Clone(text), start, end)
	*event, err = t.open.Load(ref, s.Detail())
	if !t.check(err) {
		return nil
	}
	return &Hit{Event: *event, Snippet: snippet}
}

// check reports whether there was no error. After one, no more events are loaded.
func (t *threadHits) check(err error) bool {
	if err != nil {
		t.failed = true
		t.template.Owner.Warn(err)
	}
	return err == nil
}

// firstMatch returns the first of an event's texts that matches, and where. Without one, start is -1.
func (s *Search) firstMatch(e *thread.Event) (text string, start, end int) {
	for text := range s.Texts(e) {
		if start, end := s.query.Find(text); start >= 0 {
			return text, start, end
		}
	}
	return "", -1, -1
}

// hold keeps a decoded event for its turn, if there is room.
func (t *threadHits) hold(hit *Hit) {
	if hit == nil || t.search.options.RefsOnly || t.search.held.Load() > maxHeld {
		return
	}
	// The strings of an event may be parts of its record, which can hold images and second copies.
	e := &hit.Event
	e.Text, e.UUID = strings.Clone(e.Text), strings.Clone(e.UUID)
	size := int64(1<<10 + len(e.Text))
	if e.Tool != nil {
		size += int64(3<<10 + 3*len(e.Tool.Input))
		if e.Tool.Result != nil {
			size += int64(3 * len(e.Tool.Result.Text))
		}
	}
	if t.held == nil {
		t.held = map[int]*Hit{}
	}
	t.held[e.Ref], t.heldSize = hit, t.heldSize+size
	t.search.held.Add(size)
}

// hit returns an event for yielding, or nil if the store no longer has it.
func (t *threadHits) hit(ctx context.Context, ref int, match bool) *Hit {
	hit := t.template
	hit.Event.Ref, hit.Match = ref, match
	if !t.search.options.RefsOnly {
		loaded := t.held[ref]
		if loaded == nil || match && loaded.Snippet == (Snippet{}) {
			loaded = t.load(ctx, ref, match)
			if loaded == nil {
				return nil
			}
		}
		hit.Event, hit.Snippet = loaded.Event, loaded.Snippet
		if !match {
			hit.Snippet = snippetOf(&hit.Event)
		}
	}
	t.template.Warnings = nil
	return &hit
}

// around returns the refs of the context on either side of an event.
func (t *threadHits) around(ref int) (before, after []int) {
	i, isMessage := slices.BinarySearch(t.messages, ref)
	before, after = t.messages[:i], t.messages[i:]
	if isMessage {
		after = after[1:]
	}
	context := t.search.options.Context
	return before[max(len(before)-context, 0):], after[:min(context, len(after))]
}

func (t *threadHits) address() thread.Address { return t.template.Address() }

func (t *threadHits) release() {
	if t.open != nil {
		t.open.Close()
	}
	t.search.held.Add(-t.heldSize)
	t.open, t.held, t.heldSize = nil, nil, 0
}
