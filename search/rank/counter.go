package rank

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"clew/search/prefilter"
)

// A Counter counts all terms in one pass over a text. It is safe for concurrent use.
type Counter struct {
	terms []Term
	// The sets of the terms whose occurrences may have a byte in the first place, and in the second.
	first, second [256]uint64
}

// NewCounter takes at most MaxTerms terms.
func NewCounter(terms []Term) *Counter {
	c := &Counter{terms: terms}
	for i, term := range terms {
		for _, form := range prefilter.FoldedForms(term.Text) {
			c.addStart(i, []rune(form))
		}
	}
	return c
}

func (c *Counter) addStart(term int, runes []rune) {
	for _, r := range prefilter.Cases(runes[0]) {
		c.first[string(r)[0]] |= 1 << term
	}
	for b := range c.second {
		if len(runes) == 1 || runes[0] == utf8.RuneError || b >= utf8.RuneSelf || prefilter.Fold(rune(b)) == runes[1] {
			c.second[b] |= 1 << term
		}
	}
}

// Count adds a weight for each occurrence of a term in text, and returns the set of those it met.
func (c *Counter) Count(text string, weight float32, counts []float32) (met uint64) {
	var ends [MaxTerms]int // of the last occurrence of each term, which the next may not overlap
	for at := c.skip(text, 0); at < len(text); at = c.skip(text, at+1) {
		for possible := c.first[text[at]]; possible != 0; possible &= possible - 1 {
			i := bits.TrailingZeros64(possible)
			end := at + c.terms[i].literal.LengthAt(text[at:])
			if end > at && at >= ends[i] && c.terms[i].isWhole(text, at, end) {
				counts[i] += weight
				met |= 1 << i
				ends[i] = end
			}
		}
	}
	return met
}

// skip passes over the offsets at which no term can begin.
func (c *Counter) skip(text string, at int) int {
	var before uint64
	if 0 < at && at <= len(text) {
		before = ifLower[text[at-1]]
	}
	for ; at+1 < len(text); at++ {
		here := ifLower[text[at]]
		if c.first[text[at]]&c.second[text[at+1]]&^(before&here) != 0 { // one branch, which is seldom taken
			break
		}
		before = here
	}
	return at
}

// ifLower has all bits set for a lower-case letter. No term begins at one that follows another.
var ifLower = func() (masks [256]uint64) {
	for b := 'a'; b <= 'z'; b++ {
		masks[b] = math.MaxUint64
	}
	return masks
}()

// CountPlainly is Count by a pass for each term, and the reference for it.
func (c *Counter) CountPlainly(text string, weight float32, counts []float32) (met uint64) {
	for i := range c.terms {
		for range c.terms[i].Places(text) {
			counts[i] += weight
			met |= 1 << i
		}
	}
	return met
}
