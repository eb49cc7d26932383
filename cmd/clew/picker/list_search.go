package picker

import (
	"context"
	"time"

	"clew/reader"
	"clew/search"
)

// typingPause is how long after a key the search of content begins.
const typingPause = 80 * time.Millisecond

func (l *list) searchContent() {
	query := literal(l.query)
	if query == nil || len(l.admitted) == 0 {
		return
	}
	options := search.Options{Scope: search.Scope{Sieve: among(setOf(l.admitted))}, MaxCount: 1, Copies: true}
	l.start(&l.searching, typingPause, func(ctx context.Context, apply applier) error {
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
		l.passages = map[*reader.Found]*passage{}
	}
	for _, p := range passages {
		l.passages[p.found] = p
	}
	l.show()
}

// among is a sieve that looks only at some sessions.
type among map[*reader.Found]bool

// Sift implements search.Sieve.
func (a among) Sift(ctx context.Context, session *reader.Found, want *search.Want) []search.Candidate {
	if !a[session] {
		return nil
	}
	return search.RawSieve{}.Sift(ctx, session, want)
}
