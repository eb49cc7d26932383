package meaning

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"clew/search/rank"
)

// maxWordLength is in bytes. What is longer is data, and has neither a stem nor a vector.
const maxWordLength = 32

// A kind is a set of the kinds of bytes in a word.
type kind uint8

const (
	lower kind = 1 << iota
	upper
	digit
	beyondASCII
)

var kindOf = func() (kinds [256]kind) {
	for b := range kinds {
		switch {
		case 'a' <= b && b <= 'z':
			kinds[b] = lower
		case 'A' <= b && b <= 'Z':
			kinds[b] = upper
		case '0' <= b && b <= '9':
			kinds[b] = digit
		case b >= utf8.RuneSelf:
			kinds[b] = beyondASCII
		}
	}
	return kinds
}()

// A word is a run of letters and digits, or one hump of a run in camelCase. In a script that does
// not part its words, it is two characters.
type word struct {
	start, end int
	kinds      kind
}

// isPlain reports whether the word is short and in ASCII. Others are matched only as literals.
func (w word) isPlain() bool { return w.kinds&beyondASCII == 0 && w.end-w.start <= maxWordLength }

func (w word) in(text string) string { return strings.ToLower(text[w.start:w.end]) }

// ones has a 1 in each of eight bytes.
const ones = 0x0101010101010101

// hashIn returns the same for a plain word in any case.
func (w word) hashIn(text string) (hash uint64) {
	for at := w.start; at < w.end; at += 8 {
		// The bit that is set makes a letter lower case, and a digit has it.
		own := (eightAt(text, at) | 0x20*ones) << (8 * max(at+8-w.end, 0) & 63)
		high, low := bits.Mul64(hash^own, 0x9e3779b97f4a7c15)
		hash = high ^ low
	}
	return hash
}

// eightAt returns the bytes from an offset on as a number, with zeros for those past the end.
func eightAt(text string, at int) uint64 {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64([]byte(text[at : at+8]))
	}
	var last [8]byte
	copy(last[:], text[at:])
	return binary.LittleEndian.Uint64(last[:])
}

// nextWord returns the first word at or after an offset. After the last, its kinds are 0.
func nextWord(text string, at int) word {
	for at < len(text) && kindOf[text[at]] == 0 {
		at++
	}
	w := word{start: at}
	for ; at < len(text); at++ {
		next := kindOf[text[at]]
		if next == beyondASCII {
			return nextWordByRunes(text, w.start)
		}
		if next == 0 || next == upper && at > w.start && rank.IsBoundary(text, at) {
			break
		}
		w.kinds |= next
	}
	w.end = at
	return w
}

// nextWordByRunes is nextWord for any script, and the reference for it.
func nextWordByRunes(text string, at int) word {
	w := word{start: at, end: at}
	for characters := 0; w.end < len(text); {
		r, size := utf8.DecodeRuneInString(text[w.end:])
		class := rank.ClassOf(r)
		if characters == 0 && class == rank.Punctuation {
			w.start, w.end = w.end+size, w.end+size
			continue
		}
		first, _ := utf8.DecodeRuneInString(text[w.start:])
		isPair := characters == 1 && class == rank.Unspaced && rank.ClassOf(first) == rank.Unspaced
		if characters > 0 && !isPair && rank.IsBoundary(text, w.end) {
			break
		}
		w.kinds |= kindOf[text[w.end]]
		w.end += size
		characters++
	}
	return w
}

// joined returns the word that a run of humps makes, such as "GitHub".
func joined(text string, start, end int) word {
	w := word{start: start, end: end}
	for i := start; i < min(end, start+maxWordLength); i++ {
		w.kinds |= kindOf[text[i]]
	}
	return w
}

// isLetters reports whether a text is a word of the letters a to z.
func isLetters(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}

func isStopWord(word string) bool {
	switch word {
	case "a", "an", "the", "and", "or", "but", "if", "of", "to", "in", "on", "at", "by", "for", "with", "from", "as",
		"is", "are", "was", "were", "be", "been", "being", "do", "does", "did", "have", "has", "had",
		"i", "me", "my", "we", "our", "us", "you", "your", "he", "she", "his", "her", "it", "its", "they", "them", "their",
		"this", "that", "these", "those", "what", "which", "who", "when", "where", "why", "how",
		"not", "no", "so", "than", "then", "there", "can", "could", "would", "should", "will", "s", "t":
		return true
	}
	return false
}
