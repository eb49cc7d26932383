// Package prefilter finds in raw JSON or plain text the lines in which a phrase may stand once
// they are decoded.
//
// It accepts too much and never too little, under the terms of reader.Prefilter: whatever the
// case, however often and by whatever escapes the text was written as JSON, and wherever a reader
// dropped a wrapper between two words.
//
// A vector kernel looks for three rare bytes of one word of the phrase, and in the same pass for
// "\u", which may stand for any of them. Each place that it finds is compared with the phrase
// outward from there, so that few lines are accepted in vain.
package prefilter

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Gap stands in a phrase for any text without a newline. It is the replacement character, which
// decoding puts in the place of any damaged bytes.
const Gap = utf8.RuneError

const (
	// maxPhrases is the number from which a pass for each costs more than decoding does.
	maxPhrases = 64
	// window keeps the text of one pass in the first-level cache for the next.
	window = 16 << 10
	// maxLayers is how often a line is decoded before it is accepted unseen.
	maxLayers = 4
)

// A Filter accepts the lines that may hold any of its phrases. It is safe for concurrent use.
type Filter struct {
	needles []*needle
}

// New returns the filter for texts that hold one of the phrases, in any case. It returns nil if no
// line can be ruled out, as when a phrase has no word.
func New(phrases []string) *Filter {
	if len(phrases) == 0 || len(phrases) > maxPhrases {
		return nil
	}
	f := &Filter{}
	for _, phrase := range phrases {
		runes := rarestLine(FoldString(phrase))
		if !slices.ContainsFunc(runes, isWord) {
			return nil
		}
		if !slices.ContainsFunc(f.needles, func(n *needle) bool { return slices.Equal(n.runes, runes) }) {
			f.needles = append(f.needles, newNeedle(runes))
		}
	}
	return f
}

// Index returns an offset within the first line of raw that may match, or -1.
func (f *Filter) Index(raw []byte) int {
	passes := make([]pass, 0, 4)
	for _, n := range f.needles {
		passes = append(passes, pass{needle: n, raw: raw})
	}
	for from := 0; from < len(raw); from += window {
		end := min(from+window, len(raw))
		first, mayHaveEscapes := end, true
		for i := range passes {
			first, mayHaveEscapes = passes[i].index(from, first, mayHaveEscapes)
		}
		if first < end {
			return first
		}
	}
	return -1
}

// A pass looks for one needle in one text. It remembers enough to judge each line once.
type pass struct {
	*needle
	raw      []byte
	layers   int // of escapes that have been decoded to get raw
	ruledOut int // the end of the last line that lacks one of the words
	decoded  int // the end of the last text that was tried decoded
}

// index returns the first offset in [from, to) on a line that may hold the needle, or else to. It is told,
// and tells the next pass, whether there may be a "\u" up to there.
func (s *pass) index(from, to int, mayHaveEscapes bool) (first int, stillMay bool) {
	raw := s.raw
	isPlain := s.ruledOut <= from // and so it stays while the pass sees every byte, and no escape
	for i := range s.probes {
		find := func(from int) int { return s.probes[i].find(raw, max(from, s.ruledOut), to, mayHaveEscapes && i == 0) }
		for at := find(from); at < to; at = find(at + 1) {
			if raw[at] == '\\' && i > 0 {
				continue // the first probe has met this escape
			}
			verdict := s.compareAt(raw, at, &s.probes[i])
			isPlain = isPlain && raw[at] != '\\' && verdict != unsure
			switch {
			case verdict == same, raw[at] == '\\' && at >= s.decoded && isTangled(raw, at) && s.inDecodedLine(at):
				to = at
			case verdict == unsure:
				if start, end := lineAround(raw, at); s.hasWords(raw[start:end]) {
					to = at
				} else if len(s.probes) == 1 || start <= max(from, s.ruledOut) {
					s.ruledOut = end
				} else {
					at = end // the next probe has yet to see the lines before this one
				}
			}
		}
	}
	return to, mayHaveEscapes && !isPlain
}

func (s *pass) hasWords(line []byte) bool {
	return !slices.ContainsFunc(s.words, func(word *needle) bool { return !word.in(line, s.layers) })
}

// inDecodedLine judges the line of a tangled escape. No escape holds a space, so the line is decoded only if
// what lies between the nearest two hides one of the words.
func (s *pass) inDecodedLine(at int) bool {
	if s.layers == maxLayers {
		return true
	}
	start, end := bytes.LastIndexAny(s.raw[:at], " \n")+1, len(s.raw)
	if i := bytes.IndexAny(s.raw[at:], " \n"); i >= 0 {
		end = at + i
	}
	s.decoded = end
	near := unescaped(s.raw[start:end])
	isNear := func(word *needle) bool { return word.in(near, s.layers+1) }
	if len(s.words) == 0 {
		return isNear(s.needle)
	}
	if !slices.ContainsFunc(s.words, isNear) {
		return false
	}
	start, s.decoded = lineAround(s.raw, at)
	return s.in(unescaped(s.raw[start:s.decoded]), s.layers+1)
}

func (n *needle) in(line []byte, layers int) bool {
	s := pass{needle: n, raw: line, layers: layers}
	first, _ := s.index(0, len(line), true)
	return first < len(line)
}

func lineAround(raw []byte, at int) (start, end int) {
	start, end = bytes.LastIndexByte(raw[:at], '\n')+1, len(raw)
	if i := bytes.IndexByte(raw[at:], '\n'); i >= 0 {
		end = at + i
	}
	return start, end
}

// Fold returns the one rune that stands for all cases of r, as regexp's (?i) groups them.
func Fold(r rune) rune {
	const firstUncased, lastUncased = '\u2e00', '\ua63f' // Chinese and Japanese lie between
	if r >= utf8.RuneSelf && (r < firstUncased || r > lastUncased) {
		for other, first := unicode.SimpleFold(r), r; other != first; other = unicode.SimpleFold(other) {
			r = min(r, other)
		}
	}
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// FoldString folds each rune of text.
func FoldString(text string) string { return strings.Map(Fold, text) }

// Cases returns r and its other cases.
func Cases(r rune) []rune {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	return cases
}

// Words returns the runs of letters, digits and non-ASCII characters in a phrase.
func Words(phrase string) []string {
	return strings.FieldsFunc(phrase, func(r rune) bool { return !isWord(r) })
}

func isWord(r rune) bool {
	return r >= utf8.RuneSelf && r != Gap || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
}
