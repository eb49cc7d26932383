package history

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A Query names a file, or a directory, whose operations are wanted.
type Query struct {
	Paths []string // its absolute spellings, as catalog.Spellings gives them
	Below bool     // it is a directory, and stands for every file below it
	Ops   Ops
	// Screen returns a prefilter for phrases, or nil; see search.Screen. It changes only the time
	// taken, and may itself be nil.
	Screen func(phrases []string) reader.Prefilter
	Warn   reader.Warn // takes the damage to threads that touched the file; may be nil
}

func (q *Query) covers(path string) bool {
	return path != "" && slices.ContainsFunc(q.Paths, func(own string) bool {
		return q.Below && thread.Within(path, own) || thread.PathKey(path) == thread.PathKey(own)
	})
}

func (q *Query) matches(op *thread.FileOp) bool {
	return q.Ops.has(op.Op) && (q.covers(op.Path) || q.covers(op.MovedTo))
}

// phrase returns what a record must hold to name a path, however it is spelled: the last element,
// with a gap for each character that a file URL may have percent-encoded.
func phrase(path string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '-' || r == '_' {
			return r
		}
		return utf8.RuneError
	}, thread.Base(thread.PathKey(path)))
}

// A scan is a query that is ready to be put to sessions. It is safe for concurrent use.
type scan struct {
	Query
	filter reader.Prefilter // nil if it rules nothing out
	byName reader.Prefilter // filter, but for all files of that name
}

func newScan(q Query) *scan {
	s := &scan{Query: q}
	if q.Screen != nil {
		var phrases []string
		for _, path := range q.Paths {
			phrases = append(phrases, phrase(path))
		}
		s.byName = q.Screen(phrases)
	}
	s.filter = s.byName
	if s.filter != nil && !q.Below {
		s.filter = withoutSameNames(s.byName, q.Paths)
	}
	return s
}

// mayHold is false only if the session has no operation that matches.
func (s *scan) mayHold(ctx context.Context, f *catalog.Session) bool {
	prefilterer, ok := f.Handle.(reader.Prefilterer)
	if !ok || s.filter == nil {
		return true
	}
	// A session that runs inside a directory need never name it.
	if s.Below {
		if session, err := f.Describe(ctx); err != nil || s.covers(session.Project) {
			return err == nil
		}
	}
	within := reader.Scope{Subagents: true}
	if f.RuledOut(ctx, s.byName, within) {
		return false
	}
	may, err := prefilterer.MayMatch(ctx, s.filter, within)
	return may || err != nil // opening it salvages it, or says what is wrong
}

// admits makes the cheaper of the two tests first.
func (s *scan) admits(ctx context.Context, f *catalog.Session, filter *catalog.Filter) bool {
	if filter.Narrows() {
		if session, err := f.Describe(ctx); err != nil || !filter.AdmitsDescription(f, session) {
			return false
		}
	}
	return s.mayHold(ctx, f) && filter.Admits(ctx, f)
}

// eachThread opens the main thread and then each subagent's. What cannot be read is reported.
func (s *scan) eachThread(ctx context.Context, f *catalog.Session, visit func(*catalog.Thread) error) {
	var options reader.Options
	if !s.Below { // a call may name a file without its directory
		options.Filter = s.filter
	}
	for _, subagent := range f.Threads(ctx) {
		c, err := f.OpenUnmasked(ctx, subagent, options)
		if err == nil {
			err = visit(c)
			c.Close()
		}
		if err != nil {
			f.Warn(err)
		}
	}
}

// operations returns in order those of a session that keep picks.
func (s *scan) operations(ctx context.Context, f *catalog.Session, keep func(*thread.FileOp) bool) (ops []Operation) {
	s.eachThread(ctx, f, func(c *catalog.Thread) error {
		before := len(ops)
		err := eachCall(ctx, c, thread.Plain, mayTouch, func(e *thread.Event, when moment) {
			ops = append(ops, operationsOf(c, e, when, keep)...)
		})
		if len(ops) > before {
			report(c.Warnings, s.Warn)
		}
		return err
	})
	inOrder(ops)
	return ops
}

// Touched returns the test, for catalog.Filter.Also, of whether a session has a matching operation.
func Touched(q Query) func(context.Context, *catalog.Session) bool {
	s := newScan(q)
	return func(ctx context.Context, f *catalog.Session) bool {
		return s.mayHold(ctx, f) && len(s.operations(ctx, f, s.matches)) > 0
	}
}

// A visit is what one session did to the files of a query.
type visit struct {
	found   *catalog.Session
	session *thread.Session
	ops     []Operation
}

// visits returns the sessions that have an operation which keep picks, in the order of byOrigin.
func (s *scan) visits(ctx context.Context, stores *catalog.Catalog, filter catalog.Filter, keep func(*thread.FileOp) bool) []visit {
	var all []visit
	for f, ops := range catalog.Newest(ctx, stores.Candidates(ctx, filter), func(ctx context.Context, f *catalog.Session) (ops []Operation, _ bool) {
		if s.admits(ctx, f, &filter) {
			ops = s.operations(ctx, f, keep)
		}
		return ops, len(ops) > 0
	}) {
		all = append(all, visit{f, ops[0].Session, ops})
	}
	slices.SortFunc(all, func(a, b visit) int { return byOrigin(a.session, b.session) })
	return all
}
