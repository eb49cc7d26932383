package search

import (
	"context"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/thread"
)

// A CandidateSource says which threads of a session may match, and which events in them. It may keep too
// much and never too little, so the choice of a candidate source changes only the time that a search takes.
// It is safe for concurrent use.
type CandidateSource interface {
	// Candidates returns the main thread and then the subagents in their order, less those that cannot match.
	Candidates(ctx context.Context, session *catalog.Session, want *Request) []Candidate
}

// A Request is what a search asks of a candidate source.
type Request struct {
	Required  Required
	Filter    reader.Prefilter // finds Required in raw bytes; nil if it rules nothing out
	Fields    Fields
	Subagents bool
	Tuning    jsonl.Tuning
	plain     bool
}

// Options returns the way to open a thread for the search.
func (w *Request) Options() reader.Options {
	return reader.Options{
		Filter: w.Filter, Spilled: w.Fields&Tools != 0, Tuning: w.Tuning,
		DefaultFieldsOnly: w.Fields&^DefaultFields == 0 && !w.plain, NoCommands: w.Fields&Commands == 0,
	}
}

// A Candidate is a thread that may match.
type Candidate struct {
	Subagent *thread.Subagent // nil for the main thread
	// Open returns the whole thread, in which the entries that cannot match may be marked CannotMatch.
	// It may be called again after the thread is closed.
	Open func(ctx context.Context) (*catalog.Thread, error)
}

// RawSource finds candidates by running the prefilter over the stores themselves.
type RawSource struct{}

// Candidates implements CandidateSource.
func (RawSource) Candidates(ctx context.Context, session *catalog.Session, want *Request) []Candidate {
	if prefilterer, ok := session.Handle.(reader.Prefilterer); ok && want.Filter != nil {
		options := want.Options()
		scope := reader.Scope{Subagents: want.Subagents, Spilled: options.Spilled, DefaultFieldsOnly: options.DefaultFieldsOnly}
		// What cannot be screened is opened, which salvages it or says what is wrong.
		if may, err := prefilterer.MayMatch(session.Reporting(ctx), want.Filter, scope); !may && err == nil {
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

// RawCandidate returns a subagent's thread, or with nil the main one, as the store has it. A search
// matches the recorded text, and its hits are masked afterwards.
func RawCandidate(session *catalog.Session, subagent *thread.Subagent, want *Request) Candidate {
	return Candidate{subagent, func(ctx context.Context) (*catalog.Thread, error) {
		return session.OpenUnmasked(ctx, subagent, want.Options())
	}}
}
