package thread

import (
	"fmt"
	"strings"
	"unicode"
)

// OneLine collapses the white space of text to single spaces and cuts it to at most limit
// characters, the last of them an ellipsis. It reads no more of text than it needs.
func OneLine(text string, limit int) string {
	line := make([]rune, 0, min(limit, len(text))+2)
	spaced := false
	for _, r := range text {
		if unicode.IsSpace(r) {
			spaced = len(line) > 0
			continue
		}
		if string(r) == placeholderMark {
			continue
		}
		if spaced {
			line, spaced = append(line, ' '), false
		}
		line = append(line, r)
		if len(line) > limit {
			return strings.TrimRight(string(line[:max(limit-1, 0)]), " ") + "…"
		}
	}
	return string(line)
}

// Plural returns a number with its noun, which takes an "s" unless the number is 1.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// JoinNonEmpty joins the parts that are not empty.
func JoinNonEmpty(separator string, parts ...string) string {
	kept := make([]string, 0, 4)
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// ControlSequenceLength returns the length of the whole "ESC [" sequence that text begins with, or
// 0. Other sequences can hold words, and an unfinished one would swallow them, so they stay visible.
func ControlSequenceLength(text string) int {
	parameters, ok := strings.CutPrefix(text, "\x1b[")
	if rest := strings.TrimLeft(parameters, "0123456789;:?"); ok && rest != "" && rest[0] >= '@' && rest[0] <= '~' {
		return len(text) - len(rest) + 1
	}
	return 0
}
