package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/sahilm/fuzzy"
)

// MatchTitles returns the sessions whose title fuzzily matches every word, in any order. Titles that
// hold the words come before those that only have their letters. With keepOrder nothing else changes
// the order given, and without it the best match is first.
func MatchTitles(ctx context.Context, sessions []*Session, words string, keepOrder bool) []*Session {
	matches := matchTitles(ctx, sessions, words, len(strings.Fields(words)))
	if keepOrder {
		return sortedSessions(matches, func(a, b titleMatch) int { return b.held - a.held })
	}
	return sortedSessions(matches, bestFirst)
}

// nearestTitles returns the few sessions whose title matches the most of the words.
func nearestTitles(ctx context.Context, sessions []*Session, words string) []*Session {
	nearest := sortedSessions(matchTitles(ctx, sessions, words, 1), bestFirst)
	return nearest[:min(len(nearest), 3)]
}

// A titleMatch counts the words that a title matches, by how well.
type titleMatch struct {
	session *Session
	matched int // in any way
	held    int // as they were typed
	whole   int // as words of the title
	early   int // where a table, which cuts the title, still shows them
	score   int // the fuzzy matcher's
}

const earlyLength = 40

func bestFirst(a, b titleMatch) int {
	return cmp.Or(b.matched-a.matched, b.held-a.held, b.whole-a.whole, b.early-a.early, b.score-a.score)
}

func sortedSessions(matches []titleMatch, order func(a, b titleMatch) int) []*Session {
	slices.SortStableFunc(matches, order)
	sessions := make([]*Session, len(matches))
	for i, match := range matches {
		sessions[i] = match.session
	}
	return sessions
}

func matchTitles(ctx context.Context, sessions []*Session, words string, leastWords int) (matches []titleMatch) {
	for _, session := range sessions {
		described, err := session.Describe(ctx)
		if err != nil {
			continue
		}
		if match := matchTitle(described.Title, words); match.matched >= leastWords {
			match.session = session
			matches = append(matches, match)
		}
	}
	return matches
}

func matchTitle(title, words string) (match titleMatch) {
	// Any long title holds a word's letters somewhere, so they must lie within one of its words, or
	// be its initials. The matcher takes NUL for the end of a text.
	parts, initials := strings.Fields(strings.ReplaceAll(title, "\x00", " ")), ""
	for _, part := range parts {
		initials += string([]rune(part)[0])
	}
	lower := strings.ToLower(title)
	for word := range strings.FieldsSeq(words) {
		within := fuzzy.Find(word, parts)
		at := strings.Index(lower, strings.ToLower(word))
		if at < 0 && len(within) == 0 && !containsFold(initials, word) && !spansWords(word, title) {
			continue
		}
		match.matched++
		if len(within) > 0 {
			match.score += within[0].Score
		}
		if at < 0 {
			continue
		}
		match.held++
		isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		if slices.Contains(strings.FieldsFunc(lower, isBreak), strings.ToLower(word)) {
			match.whole++
		}
		if at < earlyLength {
			match.early++
		}
	}
	return match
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
