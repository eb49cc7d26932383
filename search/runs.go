package search

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"clew/search/prefilter"
)

// A byteRun is what every match of an expression holds: at least so many bytes in a row from a set.
// Looking for one is many times quicker than running the expression.
type byteRun struct {
	set    [256]bool
	length int
	// isWhole says that a match is nothing but such a run, and does not depend on what stands before it.
	isWhole bool
}

// mostParts bounds the work of choosing among the parts of a long expression.
const mostParts = 32

// requiredRun returns the rarest run that the matches of a simplified expression are known to hold.
func requiredRun(re *syntax.Regexp) *byteRun {
	for re.Op == syntax.OpCapture {
		re = re.Sub[0]
	}
	best := &byteRun{isWhole: !looksBack(re)}
	best.length = best.add(re)
	if re.Op != syntax.OpConcat {
		return best
	}
	parts := re.Sub[:min(len(re.Sub), mostParts)]
	for first := range parts {
		var run byteRun
		for _, part := range parts[first:] {
			run.length += run.add(part)
			if run.rarity() > best.rarity() {
				*best = run
			}
		}
	}
	return best
}

func looksBack(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginLine, syntax.OpBeginText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return true
	}
	return slices.ContainsFunc(re.Sub, looksBack)
}

// add puts in the set each byte that a match of re can have, and returns the least length of one.
func (r *byteRun) add(re *syntax.Regexp) (least int) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, char := range re.Rune {
			for _, other := range prefilter.Cases(char) {
				r.addRange(other, other)
			}
		}
		return len(re.Rune)
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			r.addRange(bounds[0], bounds[1])
		}
		return 1
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		r.addRange(0, utf8.MaxRune)
		return 1
	case syntax.OpAlternate:
		least = math.MaxInt
		for _, sub := range re.Sub {
			least = min(least, r.add(sub))
		}
		return least
	}
	for _, sub := range re.Sub {
		least += r.add(sub)
	}
	if re.Op == syntax.OpConcat || re.Op == syntax.OpCapture || re.Op == syntax.OpPlus {
		return least
	}
	return 0
}

// addRange takes any character beyond ASCII for all the bytes of all of them.
func (r *byteRun) addRange(low, high rune) {
	last := high
	if high >= utf8.RuneSelf {
		low, last = min(low, utf8.RuneSelf), math.MaxUint8
	}
	for b := low; b <= last; b++ {
		r.set[b] = true
	}
}

// rarity grows as a text gets less likely to hold the run.
func (r *byteRun) rarity() float64 {
	share := 0.0
	for b, member := range r.set {
		switch {
		case !member:
		case b == ' ':
			share += 0.15
		case 'a' <= b && b <= 'z':
			share += 0.025
		case b < utf8.RuneSelf:
			share += 0.0018
		default:
			share += 0.0001
		}
	}
	return float64(r.length) * -math.Log(max(share, 1e-4))
}

// searchFrom returns an offset before which no match starts, or -1 if text has none.
func (r *byteRun) searchFrom(text string) int {
	// The run would lie at start, and is tried from its end, so that most bytes are never looked at.
	for start, known := 0, 0; start+r.length <= len(text); {
		end := start + r.length
		at := end
		for at > known && r.set[text[at-1]] {
			at--
		}
		switch {
		case at > known:
			start, known = at, end
		case r.isWhole:
			return start
		default:
			return 0
		}
	}
	return -1
}
