package picker

import (
	"context"
	"strings"

	"clew/search"
	"clew/search/meaning"
)

// meaningMark opens a query that is a question.
const meaningMark = "~"

// mostByMeaning bounds the results, since nearly every session holds some word of a question.
const mostByMeaning = 30

func (l *list) question() (string, bool) {
	return strings.CutPrefix(strings.TrimSpace(l.query), meaningMark)
}

// searchByMeaning lists the sessions that fit a question, the best first.
func (l *list) searchByMeaning(question string) {
	if strings.TrimSpace(question) == "" || len(l.admitted) == 0 {
		return
	}
	admitted := setOf(l.admitted)
	l.start(&l.searching, 4*typingPause, func(ctx context.Context, apply applier) (err error) {
		options := meaning.Options{RankOptions: search.RankOptions{Limit: mostByMeaning}}
		options.Candidates = among{admitted, search.RawSource{}}
		if l.TokenTable != nil {
			options.Table, err = l.TokenTable()
			if err != nil {
				return err
			}
		}
		ranking, err := meaning.Search(ctx, l.Catalog, question, options)
		var passages []*passage
		for _, result := range ranking.Results {
			if word := literal(result.Snippet.Match); word != nil {
				passages = append(passages, l.passageOf(&result.Hit, word))
			}
		}
		apply(func() {
			l.ranked, l.passages = passages, nil
			l.addPassages(passages)
		})
		return err
	})
}

// rankedRows returns the rows of the latest search by meaning that are still admitted.
func (l *list) rankedRows() (rows []*row) {
	admitted := setOf(l.admitted)
	for _, p := range l.ranked {
		if admitted[p.found] {
			rows = append(rows, l.rowOf[p.found])
		}
	}
	return rows
}
