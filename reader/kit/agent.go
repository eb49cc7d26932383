// Package kit is what every agent's reader would otherwise write again.
//
// An agent supplies where its sessions are (Layout), how their records are stored (Lines, Document,
// Rows or Replay) and one pure decoder of a record (Format). The kit runs that decoder for three ends:
//
//	describe   over the head and the tail, for a listing
//	scan       over every record, keeping a small Item of each event: the skeleton
//	load       over the records of one event, running the Fill of its items
//
// It owns listing, the pairing of results with calls, subagent trees, usage, unknown records,
// screening and snapshots for the cache. docs/adding-an-agent.md has a whole reader.
package kit

import (
	"context"

	"clew/reader"
)

// An Agent is one client's way of storing sessions.
type Agent struct {
	// Name, Roots and Client are those of reader.Source.
	Name   string
	Roots  func(reader.Env) []string
	Client reader.Client
	// Layouts are the ways in which it has stored them. The first to find an id wins, unless with an empty file.
	Layouts []Layout
}

// A Layout finds sessions. Its methods have the contracts of those of reader.Source, but may also
// return subagents and sessions that are not listed.
type Layout interface {
	Find(ctx context.Context, root string, warn reader.Warn) []*Session
	Detect(ctx context.Context, path string) ([]*Session, error)
}

// New returns the source that an agent describes.
func New(agent Agent) reader.Source { return &source{agent} }

type source struct{ agent Agent }

func (s *source) Name() string                  { return s.agent.Name }
func (s *source) Roots(env reader.Env) []string { return s.agent.Roots(env) }
func (s *source) Client() reader.Client         { return s.agent.Client }

func (s *source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	var sessions []*Session
	taken := map[string]bool{}
	for _, layout := range s.agent.Layouts {
		earlier := len(sessions)
		for _, session := range layout.Find(ctx, root, warn) {
			if !taken[session.ID] {
				sessions = append(sessions, session)
			}
		}
		for _, session := range sessions[earlier:] {
			taken[session.ID] = taken[session.ID] || !session.isEmptyFile()
		}
	}
	return Handles(Tree(sessions))
}

func (s *source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	for _, layout := range s.agent.Layouts {
		if sessions, err := layout.Detect(ctx, path); len(sessions) > 0 || err != nil {
			return Handles(Tree(sessions)), err
		}
	}
	return nil, nil
}

// Handles returns the handles of sessions, for a source that is not made by New.
func Handles(sessions []*Session) (handles []reader.Handle) {
	for _, s := range sessions {
		if s.stamp == (reader.Stamp{}) {
			handles = append(handles, s)
		} else {
			handles = append(handles, fileHandle{s})
		}
	}
	return handles
}

// SessionOf returns the session of a handle that the kit made, and else nil.
func SessionOf(handle reader.Handle) *Session {
	if file, ok := handle.(fileHandle); ok {
		return file.Session
	}
	session, _ := handle.(*Session)
	return session
}
