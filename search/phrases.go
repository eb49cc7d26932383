package search

import (
	"regexp/syntax"
	"slices"
	"strings"

	"clew/search/prefilter"
)

// Each phrase costs the prefilter a pass, so choices are spelled out only while they are few.
const (
	maxClass        = 4
	maxProduct      = 8
	maxAlternatives = 64
)

const gap = string(prefilter.Gap)

// phrasesOf returns folded phrases of which every match of a simplified expression holds one. What
// is not spelled out stands in them as a gap, or as a newline if it may hold one.
func phrasesOf(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return []string{""}
	case syntax.OpLiteral:
		return []string{prefilter.FoldString(string(re.Rune))}
	case syntax.OpCapture:
		return phrasesOf(re.Sub[0])
	case syntax.OpCharClass:
		if letters := lettersOf(re.Rune); letters != nil {
			return letters
		}
	case syntax.OpQuest:
		if once := phrasesOf(re.Sub[0]); len(once) == 1 && slices.Equal(prefilter.Words(once[0]), once) {
			return append(once, "")
		}
	case syntax.OpPlus:
		// The first round adjoins what comes before, and the last what comes after.
		once := phrasesOf(re.Sub[0])
		if len(once) == 1 && len(once[0]) < 64 {
			return []string{once[0] + unknown(re) + once[0]}
		}
		return product(once, []string{unknown(re)})
	case syntax.OpConcat:
		return phrasesInTurn(re.Sub)
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			all = append(all, phrasesOf(sub)...)
		}
		if len(all) <= maxAlternatives {
			return all
		}
	}
	return []string{unknown(re)}
}

func phrasesInTurn(parts []*syntax.Regexp) []string {
	phrases := []string{""}
	for _, part := range parts {
		next := phrasesOf(part)
		if len(phrases) > 1 && len(next) > 1 && len(phrases)*len(next) > maxProduct {
			next = []string{unknown(part)}
		}
		phrases = product(phrases, next)
	}
	return phrases
}

func product(heads, tails []string) (phrases []string) {
	for _, head := range heads {
		for _, tail := range tails {
			phrases = append(phrases, head+tail)
		}
	}
	return phrases
}

// lettersOf returns the folded members of a class of a few word characters, and else nil.
func lettersOf(ranges []rune) (letters []string) {
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			letter := string(prefilter.Fold(r))
			if !slices.Contains(letters, letter) {
				letters = append(letters, letter)
			}
			if len(letters) > maxClass || len(prefilter.Words(letter)) == 0 {
				return nil
			}
		}
	}
	return letters
}

func unknown(re *syntax.Regexp) string {
	if spansLines(re) {
		return "\n"
	}
	return gap
}

func spansLines(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar:
		return true
	case syntax.OpLiteral:
		return strings.ContainsRune(string(re.Rune), '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, spansLines)
}
