package cache

import (
	"unicode/utf8"

	"clew/search/prefilter"
)

// A trigram stands for three bytes of one word, as package prefilter cuts and folds words. Those
// of ASCII letters and digits have a number each, and all others share the remaining numbers.
type trigram = uint16

const (
	trigrams = 1 << 16
	// symbols counts the letters, the digits, and 0 for what parts words.
	symbols       = 26 + 10 + 1
	asciiTrigrams = symbols * symbols * symbols
)

// A cutter finds the distinct trigrams of texts.
type cutter struct {
	symbol [utf8.RuneSelf]uint8
	// unseen is 1 for a trigram not yet found. One that spans two words is never unseen, which
	// spares the loop a branch that cannot be predicted.
	unseen [trigrams]uint8
	found  [trigrams]trigram
	count  uint16

	lastRune, lastFolded rune
}

func newCutter() *cutter {
	c := &cutter{}
	for i, letter := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		for _, r := range prefilter.Cases(letter) {
			if r < utf8.RuneSelf {
				c.symbol[r] = uint8(i + 1)
			}
		}
	}
	for t := range c.unseen {
		if t >= asciiTrigrams || t%symbols != 0 && t/symbols%symbols != 0 && t/symbols/symbols != 0 {
			c.unseen[t] = 1
		}
	}
	return c
}

// add finds the trigrams of one more text.
func (c *cutter) add(text string) {
	var x, y uint32 // the two symbols before; a byte beyond ASCII is its own symbol
	for at := 0; at < len(text); {
		if x|y < utf8.RuneSelf {
			if at, x, y = c.addASCII(text, at, x, y); at == len(text) {
				return
			}
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if at += size; r != c.lastRune {
			c.lastRune, c.lastFolded = r, prefilter.Fold(r)
		}
		var folded [utf8.UTFMax]byte
		if size = 1; r != prefilter.Gap {
			size = utf8.EncodeRune(folded[:], c.lastFolded)
		}
		for _, z := range folded[:size] {
			if z < utf8.RuneSelf {
				z = c.symbol[z]
			}
			t := trigramOf(x, y, uint32(z))
			c.found[c.count] = t
			c.count += uint16(c.unseen[t])
			c.unseen[t], x, y = 0, y, uint32(z)
		}
	}
}

// addASCII is the loop of add, for as long as the text is ASCII.
func (c *cutter) addASCII(text string, at int, x, y uint32) (int, uint32, uint32) {
	count := c.count
	for ; at < len(text) && text[at] < utf8.RuneSelf; at++ {
		z := uint32(c.symbol[text[at]%utf8.RuneSelf])
		t := trigram(x*symbols*symbols + y*symbols + z)
		c.found[count] = t
		count += uint16(c.unseen[t])
		c.unseen[t], x, y = 0, y, z
	}
	c.count = count
	return at, x, y
}

func trigramOf(x, y, z uint32) trigram {
	switch {
	case x == 0 || y == 0 || z == 0:
		return 0
	case x|y|z < utf8.RuneSelf:
		return trigram(x*symbols*symbols + y*symbols + z)
	}
	const scatter = 0x9e3779b1
	return trigram(asciiTrigrams + (x<<16|y<<8|z)*scatter>>8%(trigrams-asciiTrigrams))
}

// take appends the trigrams found so far, and forgets them.
func (c *cutter) take(dst []trigram) []trigram {
	found := c.found[:c.count]
	for _, t := range found {
		c.unseen[t] = 1
	}
	c.count = 0
	return append(dst, found...)
}
