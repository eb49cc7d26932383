package cache

import (
	"context"
	"slices"

	"clew/reader"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

// bytesPerLoad is about how much can be scanned raw in the time that it takes to decode one event.
const bytesPerLoad = 16 << 10

var _ catalog.Cache = (*Index)(nil)

// Open implements catalog.Cache.
func (s *Index) Open(ctx context.Context, found *catalog.Session, subagent *thread.Subagent, options reader.Options) *thread.Thread {
	known := s.sessionOf(ctx, found)
	if known == nil {
		return nil
	}
	// The picker and --follow open a thread long after it was listed.
	each := &session{found: found, row: known.row, transcript: stampOf(found.Location.Path)}
	defer func() { known.behind.CompareAndSwap(0, each.behind.Load()) }()
	var t *thread.Thread
	var err error
	if subagent != nil {
		t, err = s.openSubagent(ctx, known, subagent, options)
	} else {
		known.family.Store(nil)
		t, err = s.openMain(ctx, each, options)
	}
	if !s.sound(err) {
		return nil
	}
	return t
}

func (s *Index) openMain(ctx context.Context, each *session, options reader.Options) (*thread.Thread, error) {
	var files scope
	if options.Spilled {
		files = withSpilled
	}
	if !each.hasSameOthers(ctx, files) {
		return nil, nil
	}
	h, err := s.file.head(each.row)
	if err != nil {
		return nil, err
	}
	if each.row.transcript != each.transcript.hash() {
		return s.openAppended(ctx, each, h, options)
	}
	main, narrowed := s.sparseCandidates(each.row, options.Filter)
	if !narrowed && !isQuickerThanAScan(each, options) {
		return nil, nil
	}
	t, err := s.reopen(ctx, each, h, options.Usage)
	if err == nil && narrowed {
		setCannotMatch(t.Entries, true)
		main.admit(t.Entries, each.row.first)
	}
	return t, err
}

// isQuickerThanAScan is false where a scan's prefilter would spare much decoding.
func isQuickerThanAScan(each *session, options reader.Options) bool {
	return options.Filter == nil || int64(each.row.events)*bytesPerLoad < each.transcript.Size
}

// sparseCandidates returns the events of a main thread that may pass a filter, if they are known and few.
func (s *Index) sparseCandidates(r *row, filter reader.Prefilter) (main candidates, ok bool) {
	want := requestFor(filter)
	if want == nil || s.plan(want) == nil {
		return main, false
	}
	main = s.plan(want)[r.segment].within(r.first, r.events)
	return main, isSparse(main, r)
}

func (s *Index) openAppended(ctx context.Context, each *session, h *head, options reader.Options) (*thread.Thread, error) {
	f := each.appendedTo(ctx, h)
	if f == nil {
		return nil, nil
	}
	_ = f.Close()
	if h.state.length == 0 || options.Usage || !isQuickerThanAScan(each, options) {
		return nil, nil
	}
	t, err := s.extend(ctx, each, h, reader.Options{Tuning: options.Tuning})
	if err == nil {
		setCannotMatch(t.Entries, false)
	}
	return t, err
}

// openSubagent serves only those who count, since no places are kept for a subagent's events.
func (s *Index) openSubagent(ctx context.Context, each *session, agent *thread.Subagent, options reader.Options) (*thread.Thread, error) {
	if !options.Usage {
		return nil, nil
	}
	h := each.headWithSubagents(ctx, s)
	if h == nil {
		return nil, nil
	}
	i := slices.IndexFunc(h.subagents, func(kept subagent) bool { return kept.id == agent.ID })
	if i < 0 {
		return nil, nil
	}
	t, err := s.file.thread(each.row, &h.subagents[i].summary, true)
	if err == nil {
		t.Loader = s.newLoader(context.WithoutCancel(ctx), each.found, agent, t)
	}
	return t, err
}

// headWithSubagents returns the head of a session none of whose threads has changed, and else nil.
// A session may have thousands, so the answer holds until its main thread is opened again.
func (each *session) headWithSubagents(ctx context.Context, s *Index) *head {
	if h := each.family.Load(); h != nil {
		return h
	}
	if !each.hasSameOthers(ctx, withSubagents) || each.row.transcript != stampOf(each.found.Location.Path).hash() {
		return nil
	}
	h, err := s.file.head(each.row)
	if !s.sound(err) {
		return nil
	}
	each.family.Store(h)
	return h
}

// RulesOut implements catalog.Cache.
func (s *Index) RulesOut(ctx context.Context, found *catalog.Session, filter reader.Prefilter, within reader.Scope) bool {
	each := s.sessionOf(ctx, found)
	want := requestFor(filter)
	if each == nil || want == nil {
		return false
	}
	files := withSpilled
	if within.Subagents {
		files |= withSubagents
	}
	if !each.hasSameOthers(ctx, files) || each.row.transcript != stampOf(found.Location.Path).hash() {
		return false
	}
	plan := s.plan(want)
	if plan == nil {
		return false
	}
	all := plan[each.row.segment].within(each.row.first, each.row.docs)
	return all.docs() == 0
}

// requestFor returns the search that a filter of search.Screen stands for, and nil for any other.
func requestFor(filter reader.Prefilter) *search.Request {
	if screen, ok := filter.(*search.WordFilter); ok {
		return &screen.Request
	}
	return nil
}
