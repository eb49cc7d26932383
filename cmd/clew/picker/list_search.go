package picker

import (
	"context"
	"time"

	"clew/reader/catalog"
	"clew/search"
)

// typingPause is how long after a key the search of content begins.
const typingPause = 80 * time.Millisecond

func (l *list) searchContent() {
	if question, isQuestion := l.question(); isQuestion {
		l.searchByMeaning(question)
		return
	}
	query := literal(l.query)
	if query == nil || len(l.admitted) == 0 {
		return
	}
	admitted := setOf(l.admitted)
	l.start(&l.searching, typingPause, func(ctx context.Context, apply applier) error {
		candidates := among{admitted, search.RawSource{}}
		if l.Candidates != nil {
			// The cache's first build outlasts the key that began it.
			source, done := l.Candidates(l.ctx)
			defer done()
			candidates.source = source
		}
		options := search.Options{Scope: search.Scope{Candidates: candidates}, MaxCount: 1, Copies: true}
		running := search.New(l.Catalog, query, options)
		gather(func(yield func(*passage) bool) {
			for hit := range running.Hits(ctx) {
				yield(l.passageOf(hit, query))
			}
		}, apply, l.addPassages)
		return running.Err
	})
}

func (l *list) addPassages(passages []*passage) {
	if l.passages == nil {
		l.passages = map[*catalog.Session]*passage{}
	}
	for _, p := range passages {
		l.passages[p.found] = p
	}
	l.show()
}

// among is a candidate source that looks only at some sessions.
type among struct {
	sessions map[*catalog.Session]bool
	source   search.CandidateSource
}

// Candidates implements search.CandidateSource.
func (a among) Candidates(ctx context.Context, session *catalog.Session, want *search.Request) []search.Candidate {
	if !a.sessions[session] {
		return nil
	}
	return a.source.Candidates(ctx, session, want)
}
