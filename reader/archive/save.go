package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/parallel"
	"clew/reader/sqlite"
	"clew/thread"
)

// A Summary counts what Save did.
type Summary struct {
	Added, Updated, Unchanged int // sessions
	Kept                      int // sessions with a copy that holds more than its original
	Skipped                   int // sessions that cannot be told from the others of their file
	Failed                    int // sessions that could not be read, in whole or in part
	Files                     int // those written
	Bytes, Stored             int64
}

// A saver is one run of Save.
type saver struct {
	*Archive
	catalog *catalog.Catalog
	records []*record
	plans   []*plan
	tasks   map[string]*task // by copyKey
	changed map[identity]bool
	summary Summary

	obsolete []*record // versions whose folders go once the index no longer has them
}

// Save copies what is new in sessions of a catalog that has no Archive. Trouble with an original is
// reported to the catalog and counted; trouble in writing ends the run, with all that was done kept.
func (a *Archive) Save(ctx context.Context, c *catalog.Catalog, sessions []*catalog.Session, progress func(done, total int64)) (Summary, error) {
	s := &saver{Archive: a, catalog: c, tasks: map[string]*task{}, changed: map[identity]bool{}}
	s.plan(ctx, sessions)
	if _, err := a.readIndex(); len(s.plans) == 0 && !isLost(err) {
		return s.summary, ctx.Err()
	}
	err := a.edit(ctx, c.Warn, func(records []*record) error {
		s.records = records
		return s.run(ctx, progress)
	})
	return s.summary, err
}

func (s *saver) plan(ctx context.Context, sessions []*catalog.Session) {
	p := newPlanner(ctx, s.catalog)
	sessions = p.withEarlierParts(ctx, sessions)
	plans, failures := make([]*plan, len(sessions)), make([]error, len(sessions))
	parallel.Each(len(sessions), func(i int) { plans[i], failures[i] = p.plan(ctx, sessions[i]) })
	for i, planned := range plans {
		switch {
		case failures[i] != nil:
			sessions[i].Warn(failures[i])
			s.summary.Failed++
		case planned == nil:
			s.summary.Skipped++
		default:
			s.plans = append(s.plans, planned)
		}
	}
}

func (s *saver) run(ctx context.Context, progress func(done, total int64)) error {
	if s.hasUnlistedCopies() {
		s.records = s.adopt(ctx, s.records, s.catalog.Warn)
	}
	if err := s.settle(ctx); err != nil { // what a killed run left
		return err
	}
	tasks := s.assignTasks()
	parallel.Each(len(tasks), func(i int) { tasks[i].action, tasks[i].err = tasks[i].decide(ctx) })
	if err := ctx.Err(); err != nil {
		return err
	}
	s.align()
	if slices.ContainsFunc(tasks, (*task).writes) {
		if err := s.prepare(tasks); err != nil {
			return err
		}
	}
	err := s.write(ctx, tasks, progress)
	s.enterAll()
	if err == nil {
		s.confirm(ctx)
		err = s.settle(ctx)
	}
	s.count()
	return cmp.Or(err, s.commit())
}

func copyKey(dir string, f file) string { return jsonl.PlainName(mirror(dir, f.Path)) }

// hasUnlistedCopies reports whether the run would overwrite a copy that the index does not know of.
func (s *saver) hasUnlistedCopies() bool {
	dir, listed := s.dirOf(&record{}), map[string]bool{}
	for _, r := range s.records {
		for _, f := range r.Files {
			listed[copyKey(s.dirOf(r), f)] = true
		}
	}
	return slices.ContainsFunc(s.plans, func(p *plan) bool {
		return slices.ContainsFunc(p.Files, func(f file) bool {
			if listed[copyKey(dir, f)] || f.isDatabase() {
				return false
			}
			_, found := jsonl.Locate(copyKey(dir, f))
			return found
		})
	})
}

// assignTasks gives each plan its folder, and a task for each of its files.
func (s *saver) assignTasks() (tasks []*task) {
	held := map[string]file{}
	for _, r := range s.records {
		for _, f := range r.Files {
			held[copyKey(s.dirOf(r), f)] = f
		}
	}
	versions := versionsOf(s.records)
	for _, p := range s.plans {
		ownFolder := slices.ContainsFunc(p.Files, file.isDatabase)
		if old := latestAt(versions[p.identity()], p.Transcript, ownFolder); old != nil {
			p.Folder = old.Folder
		} else if ownFolder {
			p.Folder = s.freeFolder(p.identity(), 0)
		}
		for _, f := range p.Files {
			key := copyKey(s.dirOf(p.record), f)
			if s.tasks[key] == nil {
				s.tasks[key] = &task{dir: s.dirOf(p.record), wanted: f, rows: p.rows[f.Path], appendOnly: p.appendOnly, held: held[key]}
				tasks = append(tasks, s.tasks[key])
			}
			p.tasks = append(p.tasks, s.tasks[key])
		}
	}
	return tasks
}

// prepare makes it safe to be killed while writing. It keeps an earlier version of each session that
// may lose events, and takes out of the index the checksums that will be out of date.
func (s *saver) prepare(tasks []*task) error {
	versions := versionsOf(s.records)
	planned := map[string]int{} // the folders that are yet to be made
	for _, p := range s.plans {
		planned[s.sessionDir(p.identity())] = p.Folder
	}
	for _, r := range slices.Clone(s.records) {
		isReplaced := func(f file) bool {
			t := s.tasks[copyKey(s.dirOf(r), f)]
			return t != nil && t.writes() && t.action == replace
		}
		if !slices.ContainsFunc(r.Files, isReplaced) {
			continue
		}
		earlier, err := s.keepVersion(r, s.freeFolder(r.identity(), planned[s.sessionDir(r.identity())]))
		if err != nil {
			return err
		}
		r.Order, s.records = nextOrder(versions[r.identity()]), append(s.records, earlier)
		s.changed[r.identity()] = true
	}
	for _, t := range tasks {
		if t.writes() && t.held.isDatabase() {
			t.held.Rows = unknownRows
		}
		if t.writes() {
			t.held.Sum = 0
		}
	}
	s.align()
	return s.writeIndex(s.records)
}

func (s *saver) write(ctx context.Context, tasks []*task, progress func(done, total int64)) error {
	work, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var mutex sync.Mutex
	var done, total int64
	for _, t := range tasks {
		total += t.wanted.Size + 1
	}
	parallel.Each(len(tasks), func(i int) {
		t := tasks[i]
		if t.writes() {
			t.err = work.Err()
		}
		if t.writes() {
			t.err = t.write(work)
		}
		if _, theirs := errors.AsType[originalError](t.err); theirs && work.Err() == nil {
			s.catalog.Warn(sqlite.Warning(t.wanted.Path, t.err))
		} else if t.err != nil {
			stop(t.err)
		}
		mutex.Lock()
		defer mutex.Unlock()
		done += t.wanted.Size + 1
		progress(done, total)
	})
	return context.Cause(work)
}

// count fills in the summary, and tells what the user would not expect.
func (s *saver) count() {
	versions := versionsOf(s.records)
	for _, t := range s.tasks {
		if t.written || t.mended {
			s.summary.Files++
			s.summary.Bytes += t.held.copiedSize()
			s.summary.Stored += t.held.Stored
		}
		if t.refused {
			s.catalog.Warn(refusalWarning(t.wanted.Path))
		}
		if t.mended {
			s.catalog.Warn(thread.Warning{Code: thread.WarnDamaged, Path: t.held.in(t.dir), Message: "it was damaged, and has been copied again"})
		}
	}
	for _, p := range s.plans {
		r := latestAt(versions[p.identity()], p.Transcript, p.Folder != 0)
		switch {
		case r == nil || p.failed || slices.ContainsFunc(p.tasks, func(t *task) bool { return t.err != nil }):
			s.summary.Failed++
		case r.ContinuedIn != "": // it is listed as part of its successor
		case slices.ContainsFunc(r.Files, func(f file) bool { return f.Refused != stamp{} }):
			s.summary.Kept++
		case p.isNew:
			s.summary.Added++
		case s.changed[p.identity()]:
			s.summary.Updated++
		default:
			s.summary.Unchanged++
		}
	}
}

// copiedSize is that of the original, or of the rows that were taken from it.
func (f file) copiedSize() int64 {
	if f.isDatabase() {
		return f.Stored
	}
	return f.Size
}

func refusalWarning(path string) thread.Warning {
	return thread.Warning{Code: thread.WarnDamaged, Path: path, Message: "it is shorter than its archived copy or damaged, so the copy stays"}
}

// commit writes the records, and then removes the folders that none of them needs.
func (s *saver) commit() error {
	for _, r := range s.records {
		if s.changed[r.identity()] {
			if err := s.writeRecord(r); err != nil {
				return err
			}
		}
	}
	if err := s.writeIndex(s.records); err != nil {
		return err
	}
	var failures []error
	for _, r := range s.obsolete {
		failures = append(failures, s.removeFolder(r))
	}
	return errors.Join(failures...)
}

// confirm has the sources find what was written. A copy may build on earlier files that only the
// archive still holds, and then counts them as its own.
func (s *saver) confirm(ctx context.Context) {
	l, versions := s.newLocator(s.catalog, s.records), versionsOf(s.records)
	byCopy := map[string]file{}
	for _, r := range s.records {
		for _, f := range r.Files {
			byCopy[f.in(s.dirOf(r))] = f
		}
	}
	for _, p := range s.plans {
		r := latestAt(versions[p.identity()], p.Transcript, p.Folder != 0)
		if r == nil || !s.changed[p.identity()] {
			continue
		}
		handle := l.handleOf(ctx, r)
		if handle == nil {
			p.failed = true
			s.catalog.Warn(reader.Unreadable(s.transcriptOf(r), errors.New("the reader for "+r.Source+" does not find this copy")))
			continue
		}
		if r.Files[0].Refused != (stamp{}) { // after a kill, the copy may be ahead of its description
			if own, err := handle.Describe(ctx); err == nil && own.LastActivity.After(r.LastActivity) {
				r.LastActivity, r.Size = storable(own.LastActivity), r.Files[0].Size
			}
		}
		var earlier []file
		for _, path := range handle.Files(ctx, eventScope) {
			if f, known := byCopy[path]; known {
				earlier = append(earlier, f)
			}
		}
		r.include(earlier)
	}
}
