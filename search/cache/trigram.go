package cache

import (
	"encoding/binary"
	"math/bits"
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
	// A sweeping cutter does not list trigrams as it meets them, but looks through all of unseen when
	// they are taken, which is quicker after several kilobytes. blank is unseen before any text.
	sweeping bool
	blank    [trigrams]uint8

	lastRune, lastFolded rune
}

func newCutter(sweeping bool) *cutter {
	c := &cutter{sweeping: sweeping}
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
	c.blank = c.unseen
	return c
}

// add finds the trigrams of one more text.
func (c *cutter) add(text string) {
	var x, y uint32 // the two symbols before; a byte beyond ASCII is its own symbol
	for at := 0; at < len(text); {
		if x|y < utf8.RuneSelf {
			at, x, y = c.addASCII(text, at, x, y)
			if at == len(text) {
				return
			}
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		at += size
		var folded [utf8.UTFMax]byte
		size = 1
		if r < utf8.RuneSelf {
			folded[0] = byte(r)
		} else if r != prefilter.Gap {
			if r != c.lastRune {
				c.lastRune, c.lastFolded = r, prefilter.Fold(r)
			}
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
	if c.sweeping {
		for ; at < len(text) && text[at] < utf8.RuneSelf; at++ {
			z := uint32(c.symbol[text[at]%utf8.RuneSelf])
			c.unseen[trigram(x*symbols*symbols+y*symbols+z)], x, y = 0, y, z
		}
		return at, x, y
	}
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
	if c.sweeping {
		c.sweep()
	}
	found := c.found[:c.count]
	for _, t := range found {
		c.unseen[t] = 1
	}
	c.count = 0
	return append(dst, found...)
}

// sweep lists all that has been seen, 64 trigrams at a time.
func (c *cutter) sweep() {
	const gather = 0x0102040810204080 // moves the lowest bit of each byte into the top byte
	var count uint16
	for first := 0; first < trigrams; first += 64 {
		unseen, blank := (*[64]uint8)(c.unseen[first:]), (*[64]uint8)(c.blank[first:])
		var seen uint64
		for i := 0; i < 64; i += 8 {
			seen = seen>>8 | (binary.LittleEndian.Uint64(unseen[i:])^binary.LittleEndian.Uint64(blank[i:]))*gather&(0xff<<56)
		}
		for ; seen != 0; seen &= seen - 1 {
			c.found[count] = trigram(first + bits.TrailingZeros64(seen))
			count++
		}
	}
	c.count = count
}
