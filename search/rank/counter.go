package rank

import (
	"encoding/binary"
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
	sieve         sieve
	short         [MaxTerms]shortWord
}

// NewCounter takes at most MaxTerms terms.
func NewCounter(terms []Term) *Counter {
	c := &Counter{terms: terms}
	for i, term := range terms {
		c.short[i] = shortWordOf(term.Text)
		for _, form := range prefilter.FoldedForms(term.Text) {
			c.addStart(i, []rune(form))
		}
	}
	c.fillSieve()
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
		for possible := c.possibleAt(text, at); possible != 0; possible &= possible - 1 {
			i := bits.TrailingZeros64(possible)
			end := at + c.lengthAt(i, text[at:])
			if end > at && at >= ends[i] && c.terms[i].isWhole(text, at, end) {
				counts[i] += weight
				met |= 1 << i
				ends[i] = end
			}
		}
	}
	return met
}

// possibleAt returns the set of the terms that may begin at an offset.
func (c *Counter) possibleAt(text string, at int) uint64 {
	if at+1 == len(text) {
		return c.first[text[at]]
	}
	return c.first[text[at]] & c.second[text[at+1]]
}

// lengthAt is a term's Literal.LengthAt, in one comparison where a short word meets ASCII.
func (c *Counter) lengthAt(term int, text string) int {
	if w := &c.short[term]; w.mask != 0 && len(text) >= 8 {
		const topBits = 0x8080808080808080
		if start := binary.LittleEndian.Uint64([]byte(text[:8])) & w.mask; start|w.caseBits == w.bytes {
			return len(c.terms[term].Text)
		} else if start&topBits == 0 {
			return 0
		}
	}
	return c.terms[term].literal.LengthAt(text)
}

// A shortWord is a folded term of up to eight bytes of ASCII, as a number. The mask of any other term is 0.
type shortWord struct{ bytes, mask, caseBits uint64 }

func shortWordOf(text string) (w shortWord) {
	for i, b := range []byte(text) {
		if b >= utf8.RuneSelf || i == 8 {
			return shortWord{}
		}
		w.bytes |= uint64(b) << (8 * i)
		w.mask |= 0xff << (8 * i)
		w.caseBits |= ifLower[b] & 0x20 << (8 * i)
	}
	return w
}

// A sieve has for each byte three sets of 16 groups of terms: those that cannot have it before them, in the
// first place, and in the second. The terms that begin in lower case are groups apart, since none of
// them begins after another lower-case letter.
type sieve [256]uint64

const (
	allGroups   = 0xffff
	lowerGroups = 0x00ff
)

func (c *Counter) fillSieve() {
	groupsOf := func(terms uint64) (groups uint64) {
		for ; terms != 0; terms >>= 8 {
			groups |= terms & 0xff * 0x0101
		}
		return groups
	}
	for b := range c.sieve {
		lower := ifLower[b] & allGroups
		first := groupsOf(c.first[b]) &^ lowerGroups
		if lower != 0 {
			first >>= 8
		}
		c.sieve[b] = lower&lowerGroups | (allGroups&^first)<<16 | (allGroups&^groupsOf(c.second[b]))<<32
	}
}

// skip passes over the offsets at which no term can begin. Each byte's sets are shifted onto those of the next.
func (c *Counter) skip(text string, at int) int {
	if at >= len(text) {
		return at
	}
	var ruledOut uint64
	if at > 0 {
		ruledOut = c.sieve[text[at-1]]
	}
	ruledOut = ruledOut<<16 | c.sieve[text[at]]
	for at++; at < len(text); at++ {
		ruledOut = ruledOut<<16 | c.sieve[text[at]]
		if uint16(ruledOut>>32) != allGroups {
			break
		}
	}
	return at - 1
}

// ifLower has all bits set for a lower-case letter.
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
