package app

import (
	"context"
	"iter"

	"clew/format"
	"clew/search"
	"clew/search/meaning"
	"clew/thread/secrets"
)

func (r *searchRun) hitsByMeaning(ctx context.Context) iter.Seq2[*format.Hit, error] {
	return func(yield func(*format.Hit, error) bool) {
		table, err := r.app.TokenTable()
		if err != nil {
			yield(nil, err)
			return
		}
		ranking, err := meaning.Search(ctx, r.app.Catalog, r.query.Text, meaning.Options{RankOptions: r.rankOptions(), Table: table})
		if err != nil {
			yield(nil, err)
			return
		}
		r.ownTurn, r.weak, r.withoutTable = ranking.OwnTurn, ranking.Weak, table == nil
		for _, result := range ranking.Results {
			hit, score := r.printable(ctx, &result.Hit, nil), result.Score
			hit.Score = &search.Score{Total: score.Total, Text: score.Total / score.Recency, Recency: score.Recency}
			hit.Passage = &format.Passage{Excerpt: result.Excerpt, Score: score, Weak: ranking.Weak}
			hit.Forks = result.Forks
			if r.app.Catalog.Redact {
				hit.Passage.Excerpt = result.Excerpt.Masked(secrets.MaskWithin(&result.Event))
			}
			if !yield(hit, nil) {
				return
			}
		}
	}
}

// noteMeaning says what the results of a search by meaning are worth.
func (r *searchRun) noteMeaning() {
	if r.weak {
		r.app.Note("Even the best result is weak: it holds little of the question, so what you look for may not be here.")
	}
	if r.withoutTable {
		r.app.Note("No token table is installed, so only words of the same stem match. " +
			"In a shell, \"clew model install\" fetches one (4 MB).")
	}
}
