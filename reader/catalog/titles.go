package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"
)

// MatchTitles returns the sessions whose title fuzzily matches every word, in any order, the best
// match first and else in the order given.
func MatchTitles(ctx context.Context, found []*Session, words string) []*Session {
	return rankTitles(ctx, found, words, len(strings.Fields(words)))
}

// nearestTitles returns the few sessions whose title matches the most of the words.
func nearestTitles(ctx context.Context, found []*Session, words string) []*Session {
	nearest := rankTitles(ctx, found, words, 1)
	return nearest[:min(len(nearest), 3)]
}

func rankTitles(ctx context.Context, found []*Session, words string, leastWords int) []*Session {
	type rank struct {
		found               *Session
		words, whole, score int
	}
	var ranks []rank
	for _, f := range found {
		s, err := f.Describe(ctx)
		if err != nil {
			continue
		}
		r := rank{found: f}
		// Any long title holds a word's letters somewhere, so they must lie within one of its
		// words, or be its initials. The matcher takes NUL for the end of a text.
		parts, initials := strings.Fields(strings.ReplaceAll(s.Title, "\x00", " ")), ""
		for _, part := range parts {
			initials += string([]rune(part)[0])
		}
		for word := range strings.FieldsSeq(words) {
			matches := fuzzy.Find(word, parts)
			if len(matches) > 0 {
				r.score += matches[0].Score
			}
			if containsFold(s.Title, word) {
				r.words, r.whole = r.words+1, r.whole+1
			} else if len(matches) > 0 || containsFold(initials, word) || spansWords(word, s.Title) {
				r.words++
			}
		}
		if r.words >= leastWords {
			ranks = append(ranks, r)
		}
	}
	slices.SortStableFunc(ranks, func(a, b rank) int { return cmp.Or(b.words-a.words, b.whole-a.whole, b.score-a.score) })
	best := make([]*Session, len(ranks))
	for i, r := range ranks {
		best[i] = r.found
	}
	return best
}

// spansWords reports whether a word's letters stand close together in a title, as "retrybdgt" does
// in "retry budget".
func spansWords(word, title string) bool {
	const leastLength = 5
	if len(word) < leastLength || strings.ContainsRune(title, 0) {
		return false
	}
	var starts []string
	for at := range title {
		if at == 0 || title[at-1] == ' ' {
			starts = append(starts, title[at:min(at+2*len(word), len(title))])
		}
	}
	return slices.ContainsFunc(fuzzy.FindNoSort(word, starts), func(m fuzzy.Match) bool { return m.MatchedIndexes[0] == 0 })
}
