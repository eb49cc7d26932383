package search

import (
	"context"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// A Sieve says which threads of a session may match, and which events in them. It may keep too
// much and never too little, so the choice of a sieve changes only the time that a search takes.
// It is safe for concurrent use.
type Sieve interface {
	// Sift returns the main thread and then the subagents in their order, less those that cannot match.
	Sift(ctx context.Context, session *reader.Found, want *Want) []Candidate
}

// A Want is what a search asks of a sieve.
type Want struct {
	Required  Required
	Filter    reader.Prefilter // finds Required in raw bytes; nil if it rules nothing out
	Fields    Fields
	Subagents bool
	Tuning    jsonl.Tuning
}

// Options returns the way to open a thread for the search.
func (w *Want) Options() reader.Options {
	return reader.Options{Filter: w.Filter, Spilled: w.Fields&Tools != 0, Tuning: w.Tuning}
}

// A Candidate is a thread that may match.
type Candidate struct {
	Subagent *thread.Subagent // nil for the main thread
	// Open returns the whole thread, in which the entries that cannot match may be marked Screened.
	// It may be called again after the thread is closed.
	Open func(ctx context.Context) (*reader.Conversation, error)
}

// RawSieve sifts by running the prefilter over the stores themselves.
type RawSieve struct{}

// Sift implements Sieve.
func (RawSieve) Sift(ctx context.Context, session *reader.Found, want *Want) []Candidate {
	if screener, ok := session.Handle.(reader.Screener); ok && want.Filter != nil {
		scope := reader.Scope{Subagents: want.Subagents, Spilled: want.Options().Spilled, OnlyTalk: want.Fields&^DefaultFields == 0}
		// What cannot be screened is opened, which salvages it or says what is wrong.
		if may, err := screener.MayMatch(session.Reporting(ctx), want.Filter, scope); !may && err == nil {
			return nil
		}
	}
	candidates := []Candidate{RawCandidate(session, nil, want)}
	if want.Subagents {
		for _, subagent := range session.Subagents(ctx) {
			candidates = append(candidates, RawCandidate(session, &subagent, want))
		}
	}
	return candidates
}

// RawCandidate returns a subagent's thread, or with nil the main one, as the store has it.
func RawCandidate(session *reader.Found, subagent *thread.Subagent, want *Want) Candidate {
	return Candidate{subagent, func(ctx context.Context) (*reader.Conversation, error) {
		return session.Open(ctx, subagent, want.Options())
	}}
}
