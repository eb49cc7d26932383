package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"clew/reader"
	"clew/reader/parallel"
	"clew/thread"
)

// titleLength bounds a listed title or first prompt, in characters.
const titleLength = 200

// A Session is one session of a catalog. It is safe for concurrent use.
type Session struct {
	Source   reader.Source
	Handle   reader.Handle
	Location reader.Location
	// An Archive sets these before the session is first read.
	Archived    *thread.Session // the description of a session whose original is gone; else nil
	Original    reader.Handle   // the source's own, where Handle reads it together with its copies
	ContinuedIn string          // a successor that its own store does not know of

	catalog *Catalog
	mutex   sync.Mutex
	session *thread.Session
	err     error
}

// ErrHidden says that the user has hidden a session.
var ErrHidden = errors.New("is hidden")

func (f *Session) key() string { return cmp.Or(f.Location.Key, f.Location.ID) }

// SourceHandle returns the handle to give to the functions of the source's Client. For a session
// whose original is gone it is not one of the source's.
func (f *Session) SourceHandle() reader.Handle {
	if f.Original != nil {
		return f.Original
	}
	return f.Handle
}

// HexID returns the session's short id without reading it.
func (f *Session) HexID() string { return thread.HexID(f.key()) }

// Describe describes the session, once, with the user's labels. The result is shared and must not
// be changed. A session that cannot be read is reported to the catalog's Warn.
func (f *Session) Describe(ctx context.Context) (*thread.Session, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.session != nil || f.err != nil {
		return f.session, f.err
	}
	session, err := f.describe(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil && !errors.Is(err, reader.ErrNoSession) && !errors.Is(err, ErrHidden) {
		f.Warn(err)
	}
	f.session, f.err = session, err
	return session, err
}

// Recorded reads the description as the source gives it: without labels, masking or fallbacks.
func (f *Session) Recorded(ctx context.Context) (s thread.Session, err error) {
	if f.Archived != nil {
		return *f.Archived, nil
	}
	err = guard(func() (err error) {
		s, err = f.Handle.Describe(f.Reporting(ctx))
		return err
	})
	return s, err
}

func (f *Session) describe(ctx context.Context) (*thread.Session, error) {
	s, err := f.Recorded(ctx)
	if err != nil {
		return nil, err
	}
	s.ContinuedIn = cmp.Or(s.ContinuedIn, f.ContinuedIn)
	s.Source, s.HexID = f.Source.Name(), f.HexID()
	s.ID, s.Transcript = cmp.Or(s.ID, f.Location.ID), cmp.Or(s.Transcript, f.Location.Path)
	s.Title, s.FirstPrompt = f.catalog.Mask(s.Title), f.catalog.Mask(s.FirstPrompt)
	s.FirstPrompt = thread.OneLine(s.FirstPrompt, titleLength)
	s.Title = cmp.Or(thread.OneLine(s.Title, titleLength), s.FirstPrompt)
	if s.LastActivity.IsZero() {
		s.LastActivity = f.Location.Modified
	}
	if labels := f.catalog.Labels; labels != nil && !labels.Apply(&s) {
		return nil, ErrHidden
	}
	return &s, nil
}

// DescribeFully is Describe with the facts that a listing in text does without.
func (f *Session) DescribeFully(ctx context.Context) (*thread.Session, error) {
	session, err := f.Describe(ctx)
	if continuer, ok := f.Handle.(reader.Continuer); ok && err == nil {
		full := *session
		full.Continues = continuer.Predecessors(ctx)
		return &full, nil
	}
	return session, err
}

// Warn reports that the session could not be read. A command over many sessions then goes on.
func (f *Session) Warn(err error) {
	if !errors.Is(err, context.Canceled) {
		f.catalog.Warn(reader.Unreadable(f.Location.Path, err))
	}
}

// Subagents lists the session's subagents, if it can have any.
func (f *Session) Subagents(ctx context.Context) []thread.Subagent {
	spawner, ok := f.Handle.(reader.Spawner)
	if !ok {
		return nil
	}
	agents := slices.Clone(spawner.Subagents(ctx, f.catalog.Warn))
	for i := range agents {
		agents[i].Description = f.catalog.Mask(agents[i].Description)
	}
	return agents
}

// Threads returns all that Open takes: nil for the main thread, and then the subagents.
func (f *Session) Threads(ctx context.Context) []*thread.Subagent {
	threads := []*thread.Subagent{nil}
	for _, agent := range f.Subagents(ctx) {
		threads = append(threads, &agent)
	}
	return threads
}

// guard turns a reader's panic into an error, so that a shape it never met costs one session.
func guard(read func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in clew's reader, please report it: %v", fault)
		}
	}()
	return read()
}

// DescribeAll describes sessions on all cores, so that their Describe calls return at once.
func DescribeAll(ctx context.Context, found []*Session) {
	parallel.Each(len(found), func(i int) {
		if ctx.Err() == nil {
			_, _ = found[i].Describe(ctx) // it reports and keeps its own error
		}
	})
}

// Reporting returns a context in which the session's handle finds the catalog's Warn.
func (f *Session) Reporting(ctx context.Context) context.Context {
	return reader.WithWarn(ctx, f.catalog.Warn)
}
