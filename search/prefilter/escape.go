package prefilter

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapeLength is that of \uXXXX.
const escapeLength = 6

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
	start = at - escapeLength
	if start >= 0 && raw[start] == '\\' {
		if unit, end := unitAt(raw[:at], start); end == at {
			return unit, start
		}
	}
	return -1, at
}

// isTangled reports whether the "\u" at an offset belongs to an escape whose own backslash, u or
// digits were escaped in turn. That is rare enough to be met by decoding the line.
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

// unescaped returns a line with one layer of escapes decoded, and still one line.
func unescaped(line []byte) []byte {
	out := make([]byte, 0, len(line))
	for at := 0; at < len(line); {
		plain := bytes.IndexByte(line[at:], '\\')
		if plain < 0 {
			return append(out, line[at:]...)
		}
		out, at = append(out, line[at:at+plain]...), at+plain
		r, end := rune(-1), at
		switch {
		case at+1 == len(line):
		case line[at+1] == 'u':
			r, end = escapeAt(line, at)
		case strings.IndexByte(`"\/`, line[at+1]) >= 0:
			r, end = rune(line[at+1]), at+2
		case strings.IndexByte("bfnrt", line[at+1]) >= 0:
			r, end = ' ', at+2
		}
		if end == at {
			out, at = append(out, line[at]), at+1
		} else {
			out, at = utf8.AppendRune(out, max(r, ' ')), end
		}
	}
	return out
}
