package reader

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"
)

// MatchTitles returns the sessions whose title fuzzily matches every word, in any order, the best
// match first and else in the order given.
func MatchTitles(ctx context.Context, found []*Found, words string) []*Found {
	return rankTitles(ctx, found, words, len(strings.Fields(words)))
}

// NearestTitles returns the few sessions whose title matches the most of the words.
func NearestTitles(ctx context.Context, found []*Found, words string) []*Found {
	nearest := rankTitles(ctx, found, words, 1)
	return nearest[:min(len(nearest), 3)]
}

func rankTitles(ctx context.Context, found []*Found, words string, leastWords int) []*Found {
	type rank struct {
		found               *Found
		words, whole, score int
	}
	ranks, titles := make([]rank, len(found)), make([]string, len(found))
	for i, f := range found {
		if s, err := f.Session(ctx); err == nil {
			titles[i] = strings.ReplaceAll(s.Title, "\x00", " ") // the matcher takes NUL for the end
		}
		ranks[i].found = f
	}
	for word := range strings.FieldsSeq(words) {
		for _, match := range fuzzy.FindNoSort(word, titles) {
			r := &ranks[match.Index]
			spread := match.MatchedIndexes[len(match.MatchedIndexes)-1] - match.MatchedIndexes[0]
			if containsFold(match.Str, word) {
				r.whole++
			} else if spread > 3*len(word) {
				continue // any long title holds a word's letters somewhere
			}
			r.words++
			r.score += match.Score
		}
	}
	ranks = slices.DeleteFunc(ranks, func(r rank) bool { return r.words < leastWords })
	slices.SortStableFunc(ranks, func(a, b rank) int { return cmp.Or(b.words-a.words, b.whole-a.whole, b.score-a.score) })
	best := make([]*Found, len(ranks))
	for i, r := range ranks {
		best[i] = r.found
	}
	return best
}
