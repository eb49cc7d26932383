package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"clew/thread"
)

// titleLength bounds a listed title or first prompt, in characters.
const titleLength = 200

// A Found is one session of a catalog. It is safe for concurrent use.
type Found struct {
	Source Source
	Handle Handle
	Stub   Stub
	// An Archive sets these before the session is first read.
	Archived    *thread.Session  // the description of a copy; nil for an original
	ContinuedIn string           // a successor that its own store does not know of
	Warnings    []thread.Warning // are added to those of each thread

	catalog *Catalog
	mutex   sync.Mutex
	session *thread.Session
	err     error
}

// ErrHidden says that the user has hidden a session.
var ErrHidden = errors.New("is hidden")

func (f *Found) key() string { return cmp.Or(f.Stub.Key, f.Stub.ID) }

// HexID returns the session's short id without reading it.
func (f *Found) HexID() string { return thread.HexID(f.key()) }

// Session describes the session, once, with the user's labels. The result is shared and must not
// be changed. A session that cannot be read is reported to the catalog's Warn.
func (f *Found) Session(ctx context.Context) (*thread.Session, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.session != nil || f.err != nil {
		return f.session, f.err
	}
	session, err := f.describe(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil && !errors.Is(err, ErrNoSession) && !errors.Is(err, ErrHidden) {
		f.Warn(err)
	}
	f.session, f.err = session, err
	return session, err
}

// Recorded reads the description as the source gives it: without labels, masking or fallbacks.
func (f *Found) Recorded(ctx context.Context) (s thread.Session, err error) {
	if f.Archived != nil {
		return *f.Archived, nil
	}
	err = guard(func() (err error) {
		s, err = f.Handle.Describe(f.Reporting(ctx))
		return err
	})
	return s, err
}

func (f *Found) describe(ctx context.Context) (*thread.Session, error) {
	s, err := f.Recorded(ctx)
	if err != nil {
		return nil, err
	}
	s.ContinuedIn = cmp.Or(s.ContinuedIn, f.ContinuedIn)
	s.Source, s.HexID = f.Source.Name(), f.HexID()
	s.ID, s.Transcript = cmp.Or(s.ID, f.Stub.ID), cmp.Or(s.Transcript, f.Stub.Path)
	if mask := f.catalog.Mask; mask != nil {
		s.Title, s.FirstPrompt = mask(s.Title), mask(s.FirstPrompt)
	}
	s.FirstPrompt = thread.OneLine(s.FirstPrompt, titleLength)
	s.Title = cmp.Or(thread.OneLine(s.Title, titleLength), s.FirstPrompt)
	if s.LastActivity.IsZero() {
		s.LastActivity = f.Stub.Modified
	}
	if labels := f.catalog.Labels; labels != nil && !labels.Apply(&s) {
		return nil, ErrHidden
	}
	return &s, nil
}

// FullSession is Session with the facts that a listing in text does without.
func (f *Found) FullSession(ctx context.Context) (*thread.Session, error) {
	session, err := f.Session(ctx)
	if continuer, ok := f.Handle.(Continuer); ok && err == nil {
		full := *session
		full.Continues = continuer.Predecessors(ctx)
		return &full, nil
	}
	return session, err
}

// Warn reports that the session could not be read. A command over many sessions then goes on.
func (f *Found) Warn(err error) {
	if !errors.Is(err, context.Canceled) {
		f.catalog.Warn(Unreadable(f.Stub.Path, err))
	}
}

// Subagents lists the session's subagents, if it can have any.
func (f *Found) Subagents(ctx context.Context) []thread.Subagent {
	spawner, ok := f.Handle.(Spawner)
	if !ok {
		return nil
	}
	agents := slices.Clone(spawner.Subagents(ctx, f.catalog.Warn))
	for i := 0; i < len(agents) && f.catalog.Mask != nil; i++ {
		agents[i].Description = f.catalog.Mask(agents[i].Description)
	}
	return agents
}

// Threads returns all that Open takes: nil for the main thread, and then the subagents.
func (f *Found) Threads(ctx context.Context) []*thread.Subagent {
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
