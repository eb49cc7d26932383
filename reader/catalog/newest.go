package catalog

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"clew/reader"
	"clew/reader/parallel"
	"clew/thread"
)

const (
	// Up to this many sessions are all described before they are ordered, so that file times play no part.
	fewSessions = 64
	// clockSlack allows for file systems that round times.
	clockSlack = 2 * time.Second
	// backlog is how many results may wait for a slow consumer before the workers do.
	backlog = 4
)

// Newest runs work on sessions, on all cores, and yields those that it keeps, in order of last
// activity, newest first. found is in the order of Catalog.All.
//
// A result is yielded as soon as no session still unread can be newer, which file times tell. Work
// stops when the consumer does. The order does not depend on the number of workers. A panic
// in work costs that session, and is reported.
func Newest[T any](ctx context.Context, found []*Session, work func(context.Context, *Session) (result T, keep bool)) iter.Seq2[*Session, T] {
	return func(yield func(*Session, T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		m := newMerger[T](ctx, found)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()
		context.AfterFunc(ctx, m.wakeAll) // never stopped: the cancel above must wake workers that wait for room
		for range min(parallel.Workers(), len(found)) {
			workers.Go(func() {
				defer parallel.Occupy()()
				for i := m.take(ctx); i >= 0; i = m.take(ctx) {
					done := &outcome[T]{found: m.found[i]}
					err := guard(func() error {
						var keep bool
						done.result, keep = work(ctx, done.found)
						if keep {
							done.session, _ = done.found.Describe(ctx)
						}
						return nil
					})
					if err != nil {
						done.found.Warn(err)
					}
					m.finish(i, done)
				}
			})
		}
		for next := m.next(ctx); next != nil && yield(next.found, next.result); next = m.next(ctx) {
		}
	}
}

type outcome[T any] struct {
	found   *Session
	session *thread.Session // nil if it was not kept
	result  T
}

// A merger turns results that finish in any order into a stream by last activity.
type merger[T any] struct {
	found  []*Session
	bounds []time.Time // no session from this one on was active later

	mutex          sync.Mutex
	hasReady, room sync.Cond
	taken, settled int
	finished       []*outcome[T]
	held           []*outcome[T] // settled, but maybe older than one still unread; the newest is last
	ready          []*outcome[T]
	dated          bool // the bounds are as close as they get
	untimely       bool // a file's time has proved older than its content, so none is trusted
}

func newMerger[T any](ctx context.Context, found []*Session) *merger[T] {
	m := &merger[T]{found: slices.Clone(found), bounds: make([]time.Time, len(found)), finished: make([]*outcome[T], len(found))}
	m.hasReady.L, m.room.L = &m.mutex, &m.mutex
	bound := func(f *Session) time.Time { return f.Location.Modified.Add(clockSlack) }
	if len(found) <= fewSessions {
		DescribeAll(ctx, found)
		bound = func(f *Session) time.Time {
			if session, err := f.Describe(ctx); err == nil {
				return session.LastActivity
			}
			return time.Time{}
		}
		m.dated = true
		slices.SortStableFunc(m.found, func(a, b *Session) int { return bound(b).Compare(bound(a)) })
	}
	for i, f := range m.found {
		m.bounds[i] = bound(f)
	}
	return m
}

func (m *merger[T]) wakeAll() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.hasReady.Broadcast()
	m.room.Broadcast()
}

// take returns the index of the next session to work on, or -1.
func (m *merger[T]) take(ctx context.Context) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for len(m.ready) > backlog && ctx.Err() == nil {
		m.room.Wait()
	}
	if m.taken == len(m.found) || ctx.Err() != nil {
		return -1
	}
	if _, isDater := m.found[m.taken].Handle.(reader.Dater); isDater && !m.dated {
		m.date(ctx)
	}
	m.taken++
	return m.taken - 1
}

// date orders the sessions that are not yet taken by their own times where they share a file, whose
// time would make each of them wait for all the others.
func (m *merger[T]) date(ctx context.Context) {
	type bounded struct {
		found *Session
		bound time.Time
	}
	rest := make([]bounded, len(m.found)-m.taken)
	parallel.Each(len(rest), func(i int) {
		rest[i] = bounded{m.found[m.taken+i], m.bounds[m.taken+i]}
		dater, isDater := rest[i].found.Handle.(reader.Dater)
		if !isDater {
			return
		}
		_ = guard(func() error { // reading the session reports a fault
			if bound := dater.Latest(ctx).Add(clockSlack); bound.Before(rest[i].bound) {
				rest[i].bound = bound
			}
			return nil
		})
	})
	slices.SortStableFunc(rest, func(a, b bounded) int { return b.bound.Compare(a.bound) })
	for i, next := range rest {
		m.found[m.taken+i], m.bounds[m.taken+i] = next.found, next.bound
	}
	m.dated = true
}

func (m *merger[T]) finish(i int, done *outcome[T]) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for m.finished[i] = done; m.settled < len(m.found) && m.finished[m.settled] != nil; {
		if o := m.finished[m.settled]; o.session != nil {
			m.untimely = m.untimely || o.session.LastActivity.After(m.bounds[m.settled])
			at, _ := slices.BinarySearchFunc(m.held, o, func(a, b *outcome[T]) int { return ByActivity(b.session, a.session) })
			m.held = slices.Insert(m.held, at, o)
		}
		m.finished[m.settled] = nil
		m.settled++
		for last := len(m.held) - 1; last >= 0 && m.isNewest(m.held[last]); last-- {
			m.ready, m.held[last], m.held = append(m.ready, m.held[last]), nil, m.held[:last]
		}
	}
	if len(m.ready) > 0 || m.settled == len(m.found) {
		m.hasReady.Signal()
	}
}

func (m *merger[T]) isNewest(o *outcome[T]) bool {
	return m.settled == len(m.found) || !m.untimely && o.session.LastActivity.After(m.bounds[m.settled])
}

// next waits for the next result, and returns nil after the last.
func (m *merger[T]) next(ctx context.Context) *outcome[T] {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for len(m.ready) == 0 && m.settled < len(m.found) && ctx.Err() == nil {
		m.hasReady.Wait()
	}
	if len(m.ready) == 0 || ctx.Err() != nil {
		return nil
	}
	first := m.ready[0]
	m.ready[0], m.ready = nil, m.ready[1:]
	if len(m.ready) == backlog {
		m.room.Broadcast()
	}
	return first
}
