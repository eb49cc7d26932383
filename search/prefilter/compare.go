package prefilter

import (
	"bytes"
	"strings"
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

// compareAt judges a place that a probe found.
func (n *needle) compareAt(raw []byte, at int, p *probe) verdict {
	if raw[at] != '\\' {
		if at < p.lead {
			return differs
		}
		return n.compareAround(raw, at-p.lead, p.rune)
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
			r, end = escapeAt(raw, at)
			if Fold(r) != want {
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
