package search

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"
	"math"
	"slices"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/search/prefilter"
	"clew/thread"
)

// A Scope says where to search. The zero value covers the messages and commands of the main threads
// of all listed sessions.
type Scope struct {
	Filter catalog.Filter
	// Session, if set, is searched alone, whatever Filter says.
	Session *catalog.Session
	// Subagent, if set, is the id of the one thread of Session to search.
	Subagent string
	// In is by default DefaultFields, or what the kinds and tools named by Selection imply.
	In        Fields
	Selection thread.Selection
	Subagents bool
	// Caller, if set, is the session whose current turn is left out.
	Caller *catalog.Session
	// Unsearched, if set, is told of what was past a limit or unreadable in the threads that were
	// opened, with hits or without. Which those are depends on the candidate source.
	Unsearched reader.Warn

	// The rest changes only the time taken.
	Candidates CandidateSource // RawSource by default
	Tuning     jsonl.Tuning
	Plain      bool // decode every event, one session after another: the reference for the faster ways
}

// Fields returns the fields that are searched.
func (s *Scope) Fields() Fields { return newTarget(s.In, s.Selection).fields }

// A Scan is what plain and ranked searches share: the way from a catalog to the events to test.
type Scan struct {
	Scope
	target
	catalog *catalog.Catalog
	want    Request
	seed    maphash.Seed
}

// NewScan prepares to look for texts that hold one of the folded phrases. An empty one rules nothing out.
func NewScan(catalog *catalog.Catalog, scope Scope, phrases []string) *Scan {
	s := &Scan{Scope: scope, target: newTarget(scope.In, scope.Selection), catalog: catalog, seed: maphash.MakeSeed()}
	s.want = Request{Required: requiredOf(phrases), Fields: s.fields, Subagents: s.Subagents || s.Subagent != "", Tuning: s.Tuning}
	if s.Candidates == nil || s.Plain {
		s.Candidates = RawSource{}
	}
	if s.Plain {
		s.want.Tuning, s.want.plain = jsonl.Tuning{Workers: 1, Portable: true}, true
	} else {
		s.want.Filter = filterFor(phrases)
	}
	return s
}

// A WordFilter is a prefilter that also tells a cache which words it looks for, in any field.
type WordFilter struct {
	reader.Prefilter
	Request Request
}

// Screen returns the WordFilter for texts that hold one of the phrases, or nil if it rules nothing out.
func Screen(phrases []string) reader.Prefilter {
	filter := filterFor(phrases)
	if filter == nil {
		return nil
	}
	folded := make([]string, len(phrases))
	for i, phrase := range phrases {
		folded[i] = prefilter.FoldString(phrase)
	}
	return &WordFilter{filter, Request{Required: requiredOf(folded), Fields: AllFields}}
}

func filterFor(phrases []string) reader.Prefilter {
	if filter := prefilter.New(phrases); filter != nil {
		return filter
	}
	return nil
}

// DetailToCount is Detail for an event whose texts are only counted, and not shown. It lasts only
// until the next is loaded.
func (s *Scan) DetailToCount(e *thread.Entry) thread.Detail {
	_, sure := s.selection.Check(e)
	if sure && !s.Plain && s.fields&Tools == 0 && !e.MaySpeak() {
		return thread.TextOnly
	}
	return s.Detail()
}

// EndScreening says that threads are from now on opened only to show an event or two, which is
// quicker without the preparations for testing them all.
func (s *Scan) EndScreening() { s.want.Filter, s.want.plain = nil, true }

// EachSession runs work on the sessions that the scope may admit, and yields what it keeps, newest first.
func EachSession[T any](ctx context.Context, s *Scan, work func(context.Context, *catalog.Session) (T, bool)) iter.Seq2[*catalog.Session, T] {
	found := []*catalog.Session{s.Session}
	if s.Session == nil {
		found = s.catalog.Candidates(ctx, s.Filter)
	}
	if !s.Plain {
		return catalog.Newest(ctx, found, work)
	}
	return func(yield func(*catalog.Session, T) bool) {
		for f := range catalog.Newest(ctx, found, func(context.Context, *catalog.Session) (_ struct{}, keep bool) { return struct{}{}, true }) {
			if result, keep := work(ctx, f); keep && !yield(f, result) {
				return
			}
		}
	}
}

// candidates returns the threads of a session that are in scope and may match, making the cheaper
// of the two tests first.
func (s *Scan) candidates(ctx context.Context, f *catalog.Session) []Candidate {
	if s.Session == nil && s.Filter.Narrows() {
		if session, err := f.Describe(ctx); err != nil || !s.Filter.AdmitsDescription(f, session) {
			return nil
		}
	}
	candidates := slices.DeleteFunc(s.Candidates.Candidates(ctx, f, &s.want), func(c Candidate) bool {
		return s.Subagent != "" && (c.Subagent == nil || c.Subagent.ID != s.Subagent)
	})
	if len(candidates) == 0 || !s.admits(ctx, f) {
		return nil
	}
	return candidates
}

func (s *Scan) admits(ctx context.Context, f *catalog.Session) bool {
	return s.Session != nil || s.Filter.Admits(ctx, f)
}

func (s *Scan) isCaller(f *catalog.Session) bool {
	return s.Caller != nil && s.Caller.Location.ID == f.Location.ID && s.Caller.Source.Name() == f.Source.Name()
}

// EachThread opens a session's candidates in turn. With each it passes the first ref that belongs to
// the caller's current turn, which is past the end for any other session.
func (s *Scan) EachThread(ctx context.Context, f *catalog.Session, visit func(c Candidate, open *catalog.Thread, ownTurn int)) {
	calling := s.isCaller(f)
	var turnBegan int64
	for _, c := range s.candidates(ctx, f) {
		open, err := c.Open(ctx)
		if err != nil {
			f.Warn(err)
			continue
		}
		for _, w := range open.Warnings {
			if s.Unsearched != nil && w.Unread() {
				s.Unsearched(w)
			}
		}
		ownTurn := math.MaxInt
		if calling && c.Subagent == nil {
			ownTurn = currentTurn(open.Entries)
		} else if calling {
			if turnBegan == 0 {
				turnBegan = currentTurnTime(ctx, f)
			}
			if i := slices.IndexFunc(open.Entries, func(e thread.Entry) bool { return e.UnixMilli >= turnBegan }); i >= 0 {
				ownTurn = i + 1
			}
		}
		visit(c, open, ownTurn)
		open.Close()
	}
}

// currentTurn returns the ref of the last prompt. If the context was compacted since, it returns the
// ref after that: what the caller can no longer see is what it is looking for.
func currentTurn(entries []thread.Entry) int {
	for i := range slices.Backward(entries) {
		switch e := &entries[i]; {
		case e.Abandoned:
		case e.Kind == thread.Compaction:
			return i + 2
		case e.IsPrompt(), e.Kind == thread.Notice && e.Name == thread.NoticeCommand:
			return i + 1
		}
	}
	return math.MaxInt
}

func currentTurnTime(ctx context.Context, f *catalog.Session) int64 {
	main, err := f.OpenUnmasked(ctx, nil, reader.Options{})
	if err != nil {
		return math.MaxInt64
	}
	defer main.Close()
	if ref := currentTurn(main.Entries); ref <= main.Len() && main.Entry(ref).UnixMilli != 0 {
		return main.Entry(ref).UnixMilli
	}
	return math.MaxInt64
}

// Identity is equal for the copies of an event in forks, and 0 for one that cannot be told again.
// One record may hold several events, so its id is not enough.
func (s *Scan) Identity(e *thread.Event) uint64 {
	id := cmp.Or(e.Birth, e.UUID)
	if id == "" {
		return 0
	}
	parts := [...]string{id, e.Name, e.Text, ""}
	if e.Tool != nil {
		parts[3] = e.Tool.CallID
	}
	return maphash.Comparable(s.seed, parts) | 1
}
