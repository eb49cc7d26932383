package prefilter

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxRunes bounds the work on a long phrase, whose beginning is rare enough.
	maxRunes = 128
	// maxAnchor is the most runes that the three bytes of a probe are spread over.
	maxAnchor = 8
	// passCost is the share of false places at which comparing them costs as much as one more pass.
	passCost = 1e-3
)

// A needle is one line of a folded phrase, with the means to find it.
type needle struct {
	runes []rune
	// The anchor is runes[first:last+1], part of one word. The first probe finds it where its runes
	// are unescaped and of their usual length; the others each find one case of another length.
	first, last int
	probes      []probe
	words       []*needle // empty if the needle is a single word
}

func newNeedle(runes []rune) *needle {
	n := &needle{runes: runes}
	least := math.Inf(1)
	for first := range runes {
		var spots []spot
		var odd []probe
		for last, offset := first, 0; last < min(first+maxAnchor, len(runes)) && isWord(runes[last]); last++ {
			spots = append(spots, spotsOf(runes[last], last, offset)...)
			odd = append(odd, oddProbes(runes[last], last)...)
			offset += utf8.RuneLen(runes[last])
			if p, share := rarestProbe(spots); share+passCost*float64(len(odd)) < least {
				least = share + passCost*float64(len(odd))
				n.first, n.last, n.probes = first, last, append([]probe{p}, odd...)
			}
		}
	}
	if slices.ContainsFunc(runes, func(r rune) bool { return !isWord(r) }) {
		words := Words(string(runes))
		slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(rarity(b), rarity(a)) })
		for _, word := range slices.Compact(words) {
			n.words = append(n.words, newNeedle([]rune(word)))
		}
	}
	return n
}

// rarestLine returns the line of a phrase to look for. Its other lines may be in other records.
func rarestLine(phrase string) []rune {
	line := slices.MaxFunc(strings.Split(phrase, "\n"), func(a, b string) int { return cmp.Compare(rarity(a), rarity(b)) })
	runes := []rune(line)
	return runes[:min(len(runes), maxRunes)]
}

// A spot is one byte of an anchor: a text's byte c agrees with it if c|mask == value.
type spot struct {
	mask, value byte
	offset      int // from the start of the anchor
	rune, lead  int // which rune of the needle it is in, and how many bytes into it
}

// spotsOf returns the bytes of r, each masked to agree with all of its cases of the same length.
func spotsOf(r rune, index, offset int) []spot {
	usual := string(r)
	spots := make([]spot, len(usual))
	for i := range spots {
		var mask byte
		for _, other := range Cases(r) {
			if utf8.RuneLen(other) == len(usual) {
				mask |= string(other)[i] ^ usual[i]
			}
		}
		spots[i] = spot{mask: mask, value: usual[i] | mask, offset: offset + i, rune: index, lead: i}
	}
	return spots
}

// oddProbes returns a probe for each case of r that has another length, as the Kelvin sign of k has.
func oddProbes(r rune, index int) (probes []probe) {
	for _, other := range Cases(r) {
		if utf8.RuneLen(other) != utf8.RuneLen(r) {
			p, _ := rarestProbe(spotsOf(other, index, 0))
			probes = append(probes, p)
		}
	}
	return probes
}

// rarestProbe returns the probe for the three rarest spots, and the share of places it will find.
func rarestProbe(spots []spot) (p probe, share float64) {
	spots = slices.Clone(spots)
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(frequency(a.value), frequency(b.value)) })
	spots = spots[:min(len(spots), len(p.values))]
	slices.SortFunc(spots, func(a, b spot) int { return a.offset - b.offset })
	p.rune, p.lead, share = spots[0].rune, spots[0].lead, 1
	for i := range p.values {
		s := spots[min(i, len(spots)-1)]
		p.offsets[i], p.masks[i], p.values[i] = s.offset-spots[0].offset, s.mask, s.value
		if i < len(spots) {
			share *= frequency(s.value)
		}
	}
	return p, share
}

// frequency guesses the share of a folded byte in transcripts, which are prose, code and ids.
// Whoever searches in another script has text in it, where the leading bytes are few and common.
func frequency(c byte) float64 {
	const commonestFirst = "etarsniocdlupfmbhgyvwxkjqz"
	if rank := strings.IndexByte(commonestFirst, c); rank >= 0 {
		return 0.2 / float64(rank*rank/8+3)
	}
	if c >= 0xc0 {
		return 0.06
	}
	return 0.012
}

// rarity grows as the words of a folded phrase get less likely.
func rarity(phrase string) (bits float64) {
	const inBase64 = 1.0 / 32 // images and signatures leave no letter rarer than this
	for _, c := range []byte(strings.Join(Words(phrase), "")) {
		if c < utf8.RuneSelf {
			bits -= math.Log2(max(frequency(c), inBase64))
		} else {
			bits -= math.Log2(frequency(c))
		}
	}
	return bits
}
