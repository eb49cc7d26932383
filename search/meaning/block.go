package meaning

import (
	"encoding/binary"
	"math/bits"
)

// blockLength is the number of bytes whose words are found at once, with a bit for each and no branch.
const blockLength = 64

// wordBounds returns the offsets at which the next words of a text start, and end, as bits. It finds only
// those that a block of ASCII settles, which may be none. The text does not begin within a word.
func wordBounds(text string) (starts, ends uint64) {
	var block [blockLength]byte
	copy(block[:], text)
	var lowers, uppers, digits, others uint64
	for at := blockLength - 8; at >= 0; at -= 8 {
		eight := binary.LittleEndian.Uint64(block[at:])
		low := eight & (0x7f * ones)
		lowers = lowers<<8 | topBits(between(low, 'a', 'z'))
		uppers = uppers<<8 | topBits(between(low, 'A', 'Z'))
		digits = digits<<8 | topBits(between(low, '0', '9'))
		others = others<<8 | topBits(eight)
	}
	inWord := lowers | uppers | digits
	humps := uppers & (inWord << 1) & (^(uppers << 1) | lowers>>1)
	starts, ends = inWord&^(inWord<<1)|humps, inWord<<1&^inWord|humps
	// Whether a word ends at a byte may depend on the next one.
	settled := (others&-others - 1) >> 1
	return starts, ends & settled
}

// between sets the top bit of each of eight bytes of ASCII that lies within a range.
func between(eight, first, last uint64) uint64 {
	return (eight + (0x80-first)*ones) &^ (eight + (0x7f-last)*ones)
}

// topBits gathers the top bits of eight bytes into one byte.
func topBits(eight uint64) uint64 { return eight & (0x80 * ones) * 0x0002040810204081 >> 56 }

// A hashedWord is the bounds of a word, with its key in a matcher's memo. That is 0 unless it is plain.
type hashedWord struct {
	start, end int
	key        uint64
}

func hashed(text string, w word) hashedWord {
	if !w.isPlain() {
		return hashedWord{w.start, w.end, 0}
	}
	return hashedWord{w.start, w.end, w.hashIn(text) | 1}
}

// appendWords appends the words that nextWord would find one after another, while there is room for a block of them.
func appendWords(words []hashedWord, text string, at int) []hashedWord {
	for cap(words)-len(words) >= blockLength && at < len(text) {
		starts, ends := wordBounds(text[at:])
		if ends == 0 {
			w := nextWord(text, at)
			if w.kinds == 0 {
				break
			}
			words, at = append(words, hashed(text, w)), w.end
			continue
		}
		for base := at; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
			at = base + bits.TrailingZeros64(ends)
			words = append(words, hashed(text, word{start: base + bits.TrailingZeros64(starts), end: at}))
		}
	}
	return words
}
