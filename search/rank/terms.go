package rank

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"clew/search/prefilter"
)

// MaxTerms lets a set of terms be one word of bits. A query's further terms are passed over.
const MaxTerms = 64

// A Term is a word, a prefix or a phrase of a ranked query.
type Term struct {
	Text    string // folded
	Prefix  bool
	Quoted  bool
	literal *prefilter.Literal
}

// ParseTerms reads a ranked query. Any text is one: a quote that is not closed and a star that
// follows no word are punctuation, and a query of punctuation alone is a phrase.
func ParseTerms(query string) (terms []Term) {
	quoted := false
	add := func(text string, prefix bool) {
		text = prefilter.FoldString(strings.TrimSpace(text))
		known := slices.IndexFunc(terms, func(t Term) bool { return t.Text == text && t.Prefix == prefix })
		if known >= 0 {
			terms[known].Quoted = terms[known].Quoted || quoted
		} else if text != "" && len(terms) < MaxTerms {
			terms = append(terms, Term{text, prefix, quoted, prefilter.NewLiteral(text, false)})
		}
	}
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(norm.NFC.String(query)), `"`)
	for i, part := range parts {
		quoted = i%2 == 1 && i+1 < len(parts)
		if quoted {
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
		class := ClassOf(runes[0])
		end := slices.IndexFunc(runes, func(r rune) bool { return ClassOf(r) != class })
		if end < 0 {
			end = len(runes)
		}
		switch {
		case class == Spaced, class == Unspaced && end == 1:
			visit(string(runes[:end]), end < len(runes) && runes[end] == '*')
		case class == Unspaced:
			for i := range end - 1 {
				visit(string(runes[i:i+2]), false)
			}
		}
		runes = runes[end:]
	}
}

// A Class says what part a character takes in words.
type Class uint8

// The classes.
const (
	Punctuation Class = iota
	Spaced            // a letter or digit of a script that parts its words
	Unspaced
)

// ClassOf returns the class of a character.
func ClassOf(r rune) Class {
	switch {
	case r >= '\u0e00' && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return Unspaced
	case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
		return Spaced
	}
	return Punctuation
}

// IsBoundary reports whether a word may begin or end at an offset. The humps of camelCase are words.
func IsBoundary(text string, at int) bool {
	if at == 0 || at == len(text) || partsWords[text[at-1]] || partsWords[text[at]] {
		return true
	}
	return isBoundaryByRunes(text, at)
}

// partsWords is true of the punctuation and white space of ASCII.
var partsWords = func() (parts [256]bool) {
	for b := range rune(utf8.RuneSelf) {
		parts[b] = ClassOf(b) == Punctuation
	}
	return parts
}()

func isBoundaryByRunes(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, size := utf8.DecodeRuneInString(text[at:])
	next, _ := utf8.DecodeRuneInString(text[at+size:])
	return ClassOf(before) != Spaced || ClassOf(after) != Spaced ||
		unicode.IsUpper(after) && (!unicode.IsUpper(before) || unicode.IsLower(next))
}

// Places yields the bounds of the term's occurrences in text.
func (t *Term) Places(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; ; {
			start, end := t.literal.Find(text[from:])
			if start < 0 {
				return
			}
			start, end = from+start, from+end
			from = start + 1
			if !t.isWhole(text, start, end) {
				continue
			}
			if !yield(start, end) {
				return
			}
			from = end
		}
	}
}

func (t *Term) isWhole(text string, start, end int) bool {
	return IsBoundary(text, start) && (t.Prefix || IsBoundary(text, end))
}
