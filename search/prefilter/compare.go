package prefilter

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A verdict says whether a needle stands at one place. Both sides of the place must allow it, so
// the verdict on the whole is the lesser of theirs.
type verdict uint8

const (
	differs verdict = iota
	unsure          // it agrees up to a seam, and the rest may be anywhere on the line
	same
)

// escapeLength is that of \uXXXX.
const escapeLength = 6

// compareAt judges a place that a probe found.
func (n *needle) compareAt(raw []byte, at int, p *probe) verdict {
	if raw[at] != '\\' {
		if at < p.lead {
			return differs
		}
		return n.compareAround(raw, at-p.lead, p.rune)
	}
	if isTangled(raw, at) {
		return unsure
	}
	best := differs
	if r, end := escapeAt(raw, at); end > at {
		r = Fold(r)
		for i := n.first; i <= n.last; i++ {
			if n.runes[i] == r {
				best = max(best, n.compareAround(raw, at, i))
			}
		}
	}
	return best
}

// compareAround compares the needle with raw, given that its rune i would start at an offset.
func (n *needle) compareAround(raw []byte, at, i int) verdict {
	after := n.compareAfter(raw, at, i)
	if after == differs {
		return differs
	}
	return min(after, n.compareBefore(raw, at, i-1))
}

func (n *needle) compareAfter(raw []byte, at, i int) verdict {
	for start := i; i < len(n.runes); i++ {
		want := n.runes[i]
		between := !isWord(want) || i > start && !isWord(n.runes[i-1])
		r, size := utf8.DecodeRune(raw[at:])
		switch {
		case want == Gap, between && r == '\\':
			return unsure
		case r == '\\':
			var end int
			if r, end = escapeAt(raw, at); Fold(r) != want {
				return differs
			}
			at = end
		case Fold(r) == want:
			at += size
		case between && isSeam(r):
			return unsure
		default:
			return differs
		}
	}
	return same
}

func (n *needle) compareBefore(raw []byte, at, i int) verdict {
	best := differs
	for ; i >= 0; i-- {
		want := n.runes[i]
		between := !isWord(want) || !isWord(n.runes[i+1])
		if !between && raw[at] == '\\' {
			at = len(bytes.TrimRight(raw[:at], `\`))
		}
		escaped, start := escapeBefore(raw, at)
		if want == Gap || between && (start < at || at >= 2 && raw[at-2] == '\\') {
			return max(best, unsure)
		}
		// What looks like an escape may be the text of one, so both readings are tried.
		if start < at && Fold(escaped) == want {
			best = max(best, n.compareBefore(raw, start, i-1))
		}
		r, size := utf8.DecodeLastRune(raw[:at])
		switch {
		case Fold(r) == want:
			at -= size
		case between && isSeam(r):
			return max(best, unsure)
		default:
			return best
		}
	}
	return same
}

// isSeam reports whether a reader may have cut or joined text at r: at the end of a string or of
// the input, at an escape, a tag or an entity, or at white space.
func isSeam(r rune) bool {
	return r <= ' ' || r == utf8.RuneError || strings.ContainsRune(`"\<>&;`, r)
}

// escapeAt decodes the \uXXXX, or the pair of them, that starts with any number of backslashes at
// an offset. If there is none it returns -1 and that offset.
func escapeAt(raw []byte, at int) (r rune, end int) {
	r, end = unitAt(raw, at)
	if utf16.IsSurrogate(r) {
		low, lowEnd := unitAt(raw, end)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, lowEnd
		}
	}
	return r, end
}

// escapeBefore is escapeAt for the escape that ends at an offset. It takes one leading backslash.
func escapeBefore(raw []byte, at int) (r rune, start int) {
	r, start = unitBefore(raw, at)
	if utf16.IsSurrogate(r) {
		high, highStart := unitBefore(raw, len(bytes.TrimRight(raw[:start], `\`)))
		if pair := utf16.DecodeRune(high, r); pair != utf8.RuneError {
			return pair, highStart
		}
	}
	return r, start
}

func unitAt(raw []byte, at int) (unit rune, end int) {
	u := skipBackslashes(raw, at)
	if u > at && u < len(raw) && raw[u] == 'u' {
		if unit, digits := hexAt(raw, u+1); digits == 4 {
			return unit, u + 5
		}
	}
	return -1, at
}

func unitBefore(raw []byte, at int) (unit rune, start int) {
	if start = at - escapeLength; start >= 0 && raw[start] == '\\' {
		if unit, end := unitAt(raw[:at], start); end == at {
			return unit, start
		}
	}
	return -1, at
}

// isTangled reports whether the "\u" at an offset belongs to an escape whose own backslash, u or
// digits were escaped in turn. No client writes that, so it is left to the reader to decode.
func isTangled(raw []byte, at int) bool {
	unit, digits := hexAt(raw, at+2)
	if digits == 4 {
		return unit == '\\' || unit == 'u' && at > 0 && raw[at-1] == '\\'
	}
	next := at + 2 + digits
	u := skipBackslashes(raw, next)
	return u > next && bytes.HasPrefix(raw[u:], []byte("u00"))
}

func skipBackslashes(raw []byte, at int) int {
	for at < len(raw) && raw[at] == '\\' {
		at++
	}
	return at
}

// hexAt reads up to four hexadecimal digits.
func hexAt(raw []byte, at int) (value rune, digits int) {
	for ; digits < 4 && at+digits < len(raw); digits++ {
		switch c := rune(raw[at+digits]); {
		case '0' <= c && c <= '9':
			value = value<<4 | (c - '0')
		case 'a' <= c|0x20 && c|0x20 <= 'f':
			value = value<<4 | (c | 0x20 - 'a' + 10)
		default:
			return value, digits
		}
	}
	return value, digits
}
