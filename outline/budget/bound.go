package budget

import (
	"slices"
	"unicode/utf8"
)

// A Bound limits a whole output. A field that is 0 does not.
type Bound struct{ Tokens, Chars, Bytes int }

// Holds reports whether text takes at most the given part of the bound: 1 is all, 4 a quarter.
func (b Bound) Holds(text string, part int) bool {
	return (b.Bytes == 0 || len(text) <= b.Bytes/part) &&
		(b.Chars == 0 || utf8.RuneCountInString(text) <= b.Chars/part) &&
		(b.Tokens == 0 || Cost(text) <= b.Tokens/part)
}

// MostChars returns about how many characters the bound holds, or 0 if it has no limit.
func (b Bound) MostChars() int {
	limits := slices.DeleteFunc([]int{b.Tokens * MostCharsPerToken, b.Chars, b.Bytes}, func(n int) bool { return n == 0 })
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}
