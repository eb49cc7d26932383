package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/reader/parallel"
	"clew/thread"
)

// checkpoint is how often a long run writes the index.
const checkpoint = 2 * time.Second

// A Summary counts what Save did.
type Summary struct {
	Added, Updated, Unchanged int // sessions
	Kept                      int // sessions with a copy that is better than its original
	Skipped                   int // sessions that are only rows of a database or shared file
	Failed                    int // sessions that could not be read, in whole or in part
	Files                     int // those written
	Bytes, Stored             int64
}

// A saver is one run of Save.
type saver struct {
	*Archive
	catalog  *catalog.Catalog
	progress func(done, total int64)
	known    map[string]file // by plain path
	total    int64

	mutex   sync.Mutex
	records []*record
	byID    map[identity][]int // places in records
	files   map[string]func() (stored, error)
	changed map[identity]*record
	done    int64
	written time.Time
	summary Summary
}

// Save copies what is new in sessions of a catalog that has no Archive. Trouble with an original is
// reported to the catalog and counted; trouble in writing ends the run, with all that was done kept.
func (a *Archive) Save(ctx context.Context, c *catalog.Catalog, sessions []*catalog.Session, progress func(done, total int64)) (Summary, error) {
	s := &saver{
		Archive: a, catalog: c, progress: progress, written: time.Now(), known: map[string]file{},
		byID: map[identity][]int{}, files: map[string]func() (stored, error){}, changed: map[identity]*record{},
	}
	plans := s.plan(ctx, sessions)
	if len(plans) == 0 {
		return s.summary, ctx.Err()
	}
	err := a.edit(func(records []*record) error {
		s.records = records
		for i, r := range records {
			s.byID[r.identity()] = append(s.byID[r.identity()], i)
			for _, f := range r.Files {
				s.known[jsonl.PlainName(f.Path)] = f
			}
		}
		return s.run(ctx, plans)
	})
	return s.summary, err
}

func (s *saver) plan(ctx context.Context, sessions []*catalog.Session) (plans []*record) {
	p := newPlanner(ctx, s.catalog)
	sessions = p.withPredecessors(ctx, sessions)
	all, failures := make([]*record, len(sessions)), make([]error, len(sessions))
	parallel.Each(len(sessions), func(i int) { all[i], failures[i] = p.plan(ctx, sessions[i]) })
	for i, r := range all {
		switch {
		case failures[i] != nil:
			sessions[i].Warn(failures[i])
			s.summary.Failed++
		case r == nil:
			s.summary.Skipped++
		default:
			plans = append(plans, r)
			for _, f := range r.Files {
				s.total += f.Size
			}
		}
	}
	return plans
}

func (s *saver) run(ctx context.Context, plans []*record) error {
	work, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	parallel.Each(len(plans), func(i int) {
		if err := s.save(work, plans[i]); err != nil {
			stop(err)
		}
	})
	if len(s.changed) == 0 {
		return context.Cause(work)
	}
	if work.Err() == nil {
		s.confirm(ctx)
	}
	s.align()
	slices.SortStableFunc(s.records, func(a, b *record) int { return cmp.Compare(a.Transcript, b.Transcript) })
	return cmp.Or(context.Cause(work), s.writeIndex(s.records))
}

// An outcome is what became of the files of one session.
type outcome struct{ written, kept, failed, stale bool }

// save copies the files of a planned record, and enters it.
func (s *saver) save(ctx context.Context, r *record) error {
	var o outcome
	planned := r.Files
	r.Files = nil
	for i, wanted := range planned {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		result, err := s.storeOnce(ctx, wanted)
		if _, theirs := errors.AsType[originalError](err); theirs {
			s.catalog.Warn(reader.Unreadable(wanted.Path, err))
			if o.failed = true; i > 0 {
				continue
			}
			r.Files = nil
			break
		} else if err != nil {
			return err
		}
		r.Files = append(r.Files, result.file)
		kept := result.Refused != stamp{}
		o.written, o.kept, o.stale = o.written || result.written, o.kept || kept, o.stale || kept && samePath(wanted.Path, r.Transcript)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.enter(r, o)
	if len(s.changed) == 0 || time.Since(s.written) < checkpoint {
		return nil
	}
	s.written = time.Now()
	return s.writeIndex(s.records)
}

// storeOnce stores a file the first time that a session asks for it.
func (s *saver) storeOnce(ctx context.Context, wanted file) (stored, error) {
	name := jsonl.PlainName(wanted.Path)
	s.mutex.Lock()
	if s.files[name] == nil {
		s.files[name] = sync.OnceValues(func() (stored, error) {
			result, err := s.store(ctx, wanted, s.known[name])
			if err == nil {
				s.report(result)
			}
			return result, err
		})
	}
	store := s.files[name]
	s.mutex.Unlock()
	result, err := store()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done += wanted.Size
	s.progress(s.done, s.total)
	return result, err
}

func (s *saver) report(result stored) {
	warning := thread.Warning{Code: thread.WarnDamaged, Path: result.Path, Message: "it is shorter than its archived copy or damaged, so the copy stays"}
	switch {
	case result.refused && result.aside != "":
		warning.Message += "; its present state is saved as " + result.aside
	case result.aside != "":
		warning.Code, warning.Message = thread.WarnMissingHistory, "it was rewritten; the earlier copy is saved as "+result.aside
	}
	if result.refused || result.aside != "" {
		s.catalog.Warn(warning)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if result.written {
		s.summary.Files, s.summary.Bytes, s.summary.Stored = s.summary.Files+1, s.summary.Bytes+result.Size, s.summary.Stored+result.Stored
	}
}
