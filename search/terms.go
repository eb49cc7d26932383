package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clew/search/prefilter"
)

// maxTerms lets a set of terms be one word of bits. A query's further terms are passed over.
const maxTerms = 64

// A term is a word, a prefix or a phrase of a ranked query.
type term struct {
	text    string // folded
	prefix  bool
	literal *literal
}

// parseTerms reads a ranked query. Any text is one: a quote that is not closed and a star that
// follows no word are punctuation, and a query of punctuation alone is a phrase.
func parseTerms(query string) (terms []term) {
	add := func(text string, prefix bool) {
		text = prefilter.FoldString(strings.TrimSpace(text))
		if text != "" && len(terms) < maxTerms && !slices.ContainsFunc(terms, func(t term) bool { return t.text == text && t.prefix == prefix }) {
			terms = append(terms, term{text, prefix, newLiteral(text, false)})
		}
	}
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(query), `"`)
	for i, part := range parts {
		if quoted := i%2 == 1 && i+1 < len(parts); quoted {
			add(part, strings.HasPrefix(parts[i+1], "*"))
		} else {
			eachWord(part, add)
		}
	}
	if len(terms) == 0 {
		add(query, false)
	}
	return terms
}

// eachWord visits the words of text, each with whether a star follows it. In a script that does not
// part its words, every two characters in a row are one.
func eachWord(text string, visit func(word string, starred bool)) {
	for runes := []rune(text); len(runes) > 0; {
		class := classOf(runes[0])
		end := slices.IndexFunc(runes, func(r rune) bool { return classOf(r) != class })
		if end < 0 {
			end = len(runes)
		}
		switch {
		case class == spaced, class == unspaced && end == 1:
			visit(string(runes[:end]), end < len(runes) && runes[end] == '*')
		case class == unspaced:
			for i := range end - 1 {
				visit(string(runes[i:i+2]), false)
			}
		}
		runes = runes[end:]
	}
}

type runeClass uint8

const (
	punctuation runeClass = iota
	spaced                // a letter or digit of a script that parts its words
	unspaced
)

func classOf(r rune) runeClass {
	switch {
	case r >= '\u0e00' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
		return spaced
	}
	return punctuation
}

// isBoundary reports whether a word may begin or end at an offset. The humps of camelCase are words.
func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, size := utf8.DecodeRuneInString(text[at:])
	next, _ := utf8.DecodeRuneInString(text[at+size:])
	return classOf(before) != spaced || classOf(after) != spaced ||
		unicode.IsUpper(after) && (!unicode.IsUpper(before) || unicode.IsLower(next))
}

// places yields the bounds of the term's occurrences in text.
func (t *term) places(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; ; {
			start, end := t.literal.find(text[from:])
			if start < 0 {
				return
			}
			start, end = from+start, from+end
			if from = start + 1; isBoundary(text, start) && (t.prefix || isBoundary(text, end)) {
				if from = end; !yield(start, end) {
					return
				}
			}
		}
	}
}
