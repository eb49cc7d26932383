package secrets

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A span is the bytes of one credential. The zero span is none.
type span struct{ from, to int }

func (s span) empty() bool { return s.to <= s.from }

// A rule finds the credentials that a piece of text announces: a vendor's prefix, a telling word, a command.
//
// To keep the scan linear, find may read a bounded stretch around the cue, and further only in what it hides.
type rule struct {
	cue  string // three bytes or more; ASCII letters match in either case
	find func(s *scanner, start, end int)
	// tells and alone are those of a telling word.
	tells secrecy
	alone bool
}

// A scanner collects the credentials of one text.
type scanner struct {
	text  string
	found []span
}

// hide records a credential, and reports whether there was one.
func (s *scanner) hide(secret span) bool {
	if !secret.empty() && strings.HasSuffix(s.text[secret.from:secret.to], Redacted) {
		return true // an earlier pass has found its end
	}
	if secret.empty() {
		return false
	}
	s.found = append(s.found, secret)
	return true
}

// findSecrets returns the credentials of a text, in order and apart.
func findSecrets(text string) []span { return scan(text, allRules().next, allRules().at) }

// scan applies the rules whose cues stand in a text. Its functions may offer too many places and rules, never too few.
func scan(text string, next func(text string, from int) int, rulesAt func(text string, at int) []rule) []span {
	s := scanner{text: text}
	var ahead []span // found, and not yet passed
	for at := next(text, 0); at < len(text); at = next(text, at+1) {
		ahead = slices.DeleteFunc(ahead, func(secret span) bool { return secret.to <= at })
		if i := slices.IndexFunc(ahead, func(secret span) bool { return secret.from < at && at < skipEnd(text, secret) }); i >= 0 {
			at = skipEnd(text, ahead[i]) - 1
			continue
		}
		known := len(s.found)
		for _, r := range rulesAt(text, at) {
			if hasPrefixFold(text[at:], r.cue) {
				r.find(&s, at, at+len(r.cue))
			}
		}
		ahead = append(ahead, s.found[known:]...)
	}
	return merge(s.found)
}

// skipEnd returns where the scan goes on after a credential: at its end, unless that may be the name of another.
func skipEnd(text string, secret span) int {
	const reach = 24
	next := runEnd(upTo(text, secret.to, reach), secret.to, isBlank)
	if oneOf(byteAt(text, next), "=:") {
		return secret.to - reach
	}
	return secret.to
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.from <= merged[last].to {
			merged[last].to = max(merged[last].to, next.to)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

const (
	shortestCue = 3
	bucketBits  = 13
)

// A ruleIndex finds cues at one table look-up for each byte. It files them by a hash of their first three bytes.
type ruleIndex struct {
	fourth  [1 << bucketBits]uint32 // bit n: a cue goes on with a byte whose low five bits are n
	buckets map[uint32][]rule
	rules   []rule
}

var allRules = sync.OnceValue(func() *ruleIndex {
	return indexOf(slices.Concat(vendorRules(), shapeRules(), urlRules(), commandRules(), nameRules()))
})

func indexOf(rules []rule) *ruleIndex {
	index := &ruleIndex{buckets: map[uint32][]rule{}, rules: rules}
	for _, r := range index.rules {
		window := windowAt(r.cue, 0)
		bucket := bucketOf(window)
		index.buckets[bucket] = append(index.buckets[bucket], r)
		if len(r.cue) == shortestCue {
			index.fourth[bucket] = ^uint32(0)
		} else {
			index.fourth[bucket] |= 1 << (window >> 24 & 31)
		}
	}
	return index
}

// windowAt returns four bytes of a text, the first lowest, with zeros past its end.
func windowAt(text string, at int) (window uint32) {
	for i := range min(4, len(text)-at) {
		window |= uint32(text[at+i]) << (8 * i)
	}
	return window
}

// bucketOf hashes the first three bytes of a window without their case.
func bucketOf(window uint32) uint32 {
	return (window | 0x202020) * (0x9e3779 << 8) >> (32 - bucketBits)
}

// next returns the first place at or after from where a cue may begin, or the text's length.
func (x *ruleIndex) next(text string, from int) int {
	for at := from; at+4 <= len(text); at++ {
		b := text[at : at+4]
		window := uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
		if x.fourth[bucketOf(window)]&(1<<(window>>24&31)) != 0 {
			return at
		}
	}
	if last := len(text) - shortestCue; from <= last && x.fourth[bucketOf(windowAt(text, last))] != 0 {
		return last
	}
	return len(text)
}

// at returns the rules whose cues may begin at a place.
func (x *ruleIndex) at(text string, at int) []rule { return x.buckets[bucketOf(windowAt(text, at))] }
