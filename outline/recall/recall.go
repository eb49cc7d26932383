// Package recall answers questions from the outcomes of many sessions: what fixed an error, who
// made a commit, how a command is run. Each asks the prefilter first, and judges only the calls that
// it leaves.
package recall

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"clew/outline/outcome"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

// A Scope says where to look.
type Scope struct {
	Catalog *catalog.Catalog
	Filter  catalog.Filter
	// Screen returns a prefilter for phrases, or nil; see search.Screen. It changes only the time
	// taken, and may itself be nil.
	Screen func(phrases []string) reader.Prefilter
	Warn   reader.Warn // takes the damage to threads in which something was found; may be nil
}

// A Place is an event in one of many sessions.
type Place struct {
	Owner   *catalog.Session
	Session *thread.Session
	Address thread.Address
	Time    time.Time

	identity string // equal for the copies of an event in forks; "" if it cannot be told again
}

func placeOf(t *catalog.Thread, e *thread.Event) Place {
	p := Place{Owner: t.Owner, Session: t.Session, Address: t.Address(e.Ref), Time: e.Time}
	if id := cmp.Or(e.Birth, e.UUID); id != "" && e.Tool != nil {
		p.identity = id + " " + e.Tool.CallID
	} else {
		p.identity = strings.Clone(id)
	}
	return p
}

// when returns the time of the event, or failing that of its session.
func (p *Place) when() time.Time {
	if p.Time.IsZero() {
		return p.Session.LastActivity
	}
	return p.Time
}

// seen holds the identities of events that a newer fork has shown.
type seen map[string]bool

// isNew reports whether an event is met for the first time, and remembers it.
func (s seen) isNew(p *Place) bool {
	known := s[p.identity]
	s[p.identity] = true
	return !known || p.identity == ""
}

// inOrder returns the phrase for a line that holds some words in this order, with anything between them.
func inOrder(words []string) string { return strings.Join(words, string(utf8.RuneError)) }

// eachSession runs find on every thread that may hold one of the phrases, and yields what it found
// in each session, the newest first. Trouble with a session is reported, and costs only that.
func eachSession[T any](
	ctx context.Context, s Scope, phrases []string, within reader.Scope, find func(*catalog.Thread) ([]T, error),
) iter.Seq2[*catalog.Session, []T] {
	options := reader.Options{Spilled: within.Spilled}
	if s.Screen != nil {
		options.Filter = s.Screen(phrases)
	}
	within.Subagents = true
	candidates := s.Catalog.Candidates(ctx, s.Filter)
	return catalog.Newest(ctx, candidates, func(ctx context.Context, session *catalog.Session) (all []T, _ bool) {
		if !s.admits(ctx, session, options.Filter, within) {
			return nil, false
		}
		for _, subagent := range session.Threads(ctx) {
			t, err := session.Open(ctx, subagent, options)
			if err != nil && ctx.Err() != nil {
				return nil, false // the consumer has enough
			}
			if err != nil {
				session.Warn(err)
				continue
			}
			found, err := find(t)
			err = cmp.Or(err, t.Close())
			if err != nil {
				session.Warn(err)
			}
			for _, w := range t.Warnings {
				if s.Warn != nil && (len(found) > 0 || w.Unread()) {
					s.Warn(w)
				}
			}
			all = append(all, found...)
		}
		return all, len(all) > 0
	})
}

// admits makes the cheaper of its tests first.
func (s *Scope) admits(ctx context.Context, session *catalog.Session, filter reader.Prefilter, within reader.Scope) bool {
	if s.Filter.Narrows() {
		described, err := session.Describe(ctx)
		if err != nil || !s.Filter.AdmitsDescription(session, described) {
			return false
		}
	}
	if session.RuledOut(ctx, filter, within) {
		return false
	}
	if prefilterer, ok := session.Handle.(reader.Prefilterer); ok && filter != nil {
		// What cannot be screened is opened, which salvages it or says what is wrong.
		may, err := prefilterer.MayMatch(session.Reporting(ctx), filter, within)
		if !may && err == nil {
			return false
		}
	}
	return s.Filter.Admits(ctx, session)
}

// mayBeCommand reports whether an event may be a command or a poll that the prefilter left.
func mayBeCommand(e *thread.Entry) bool {
	return e.Kind == thread.ToolCall && !e.CannotMatch && (e.Action == thread.Shell || e.Action == thread.Other)
}

// commandOf returns the call that an event is or polls, with the event that started it. The call is
// nil if there is none.
func commandOf(t *thread.Thread, e thread.Event) (*outcome.Call, thread.Event, error) {
	starter, err := outcome.Starter(t, &e)
	if err == nil && starter != 0 {
		e, err = t.Load(starter, thread.Plain)
	}
	if err != nil {
		return nil, e, err
	}
	call, err := outcome.OfCall(t, &e)
	return call, e, err
}
