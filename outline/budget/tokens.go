// Package budget estimates the tokens of a text.
package budget

import "unicode/utf8"

// Bounds of a token budget.
const (
	Least   = 300
	Default = 8000
)

// MostCharsPerToken bounds how many characters a budget can hold for each of its tokens.
const MostCharsPerToken = 4

// hundredths returns a character's cost in hundredths of a token. The weights were fitted to
// recent Claude models, which cut text finer than others: four characters a token undercounts
// them by 20 to 75%.
func hundredths(r rune) int {
	switch {
	case 'a' <= r && r <= 'z':
		return 28
	case r == ' ' || r == '\t':
		return 21
	case 'A' <= r && r <= 'Z':
		return 156
	case '0' <= r && r <= '9':
		return 120
	case r < utf8.RuneSelf:
		return 68
	case r < 0x800:
		return 40
	}
	return 93
}

func weight(text string) (sum int) {
	for _, r := range text {
		sum += hundredths(r)
	}
	return sum
}

// Estimate returns about how many tokens text has.
func Estimate(text string) int { return (weight(text) + 99) / 100 }

// Cost returns what text takes of a budget: its estimate with a margin of a quarter. The costs of
// the parts of a text add up to no less than its own.
func Cost(text string) int { return (weight(text) + 79) / 80 }

// Most returns a large n from 1 to limit that fits, or 0 if 1 does not. If all below the largest
// such n fit too, it is that one. It tries small n first, and none above twice the answer.
func Most(limit int, fits func(n int) bool) int {
	good, bad := 0, limit+1
	for n := min(1, limit); good < limit; n = min(2*n, limit) {
		if !fits(n) {
			bad = n
			break
		}
		good = n
	}
	for bad-good > 1 {
		if middle := (good + bad) / 2; fits(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
	return good
}
