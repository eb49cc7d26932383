package thread

import "strings"

// placeholderMark opens and closes a placeholder. It is a Unicode noncharacter, which is set
// aside for such use, so that our "[image]" differs from one that somebody typed.
const placeholderMark = "\uFDD0"

// Placeholder returns the text that stands for content that is not text, such as "image".
// It prints as "[image]" and is never searched. Readers part it from its neighbours by white space.
func Placeholder(what string) string {
	return placeholderMark + "[" + what + "]" + placeholderMark
}

// Shown returns text as it is printed, with each placeholder in brackets.
func Shown(text string) string {
	if !strings.Contains(text, placeholderMark) {
		return text
	}
	return strings.NewReplacer(placeholderMark+"[", "[", "]"+placeholderMark, "]").Replace(text)
}

// CutPlaceholder returns the text before and after its first placeholder.
func CutPlaceholder(text string) (before, after string, found bool) {
	before, rest, opened := strings.Cut(text, placeholderMark+"[")
	_, after, closed := strings.Cut(rest, "]"+placeholderMark)
	if !opened || !closed {
		return text, "", false
	}
	return before, after, true
}

// Recorded returns the stretches of text between its placeholders.
func Recorded(text string) (parts []string) {
	for more := true; more; {
		var part string
		part, text, more = CutPlaceholder(text)
		parts = append(parts, part)
	}
	return parts
}
