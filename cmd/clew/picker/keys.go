package picker

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"clew/format"
)

// edit returns a typed line after a key.
func edit(text string, key tea.Key) string {
	switch key.String() {
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(text)
		return text[:len(text)-size]
	case "ctrl+w", "alt+backspace":
		return strings.TrimRightFunc(strings.TrimRight(text, " "), func(r rune) bool { return !unicode.IsSpace(r) })
	case "ctrl+u":
		return ""
	}
	return text + format.Clean(key.Text)
}

// motion returns how many lines a key moves by, or 0.
func motion(key string, page int) int {
	const far = 1 << 30
	switch key {
	case "up", "ctrl+p", "ctrl+k":
		return -1
	case "down", "ctrl+n", "ctrl+j":
		return 1
	case "pgup":
		return -max(page, 1)
	case "pgdown":
		return max(page, 1)
	case "home":
		return -far
	case "end":
		return far
	}
	return 0
}

// pagerKey turns the letters that pagers use into the keys that they stand for.
func pagerKey(key tea.Key) string {
	same := map[string]string{
		"k": "up", "j": "down", "b": "pgup", "space": "pgdown", "g": "home", "G": "end", "q": "esc", "h": "left",
		"l": "right",
	}
	if name, ok := same[key.String()]; ok {
		return name
	}
	return key.String()
}
